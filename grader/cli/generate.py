"""`grader generate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.console import progress_bars, show
from grader.cli.options import AnyFolder
from grader.cli.outcomes import tell_each
from grader.common.errors import GraderError

if TYPE_CHECKING:
    from grader.assignment.enrolment import Enrolled


def generate(
    folder: AnyFolder,
    roster: Annotated[
        Path | None, typer.Option(help="A table of students, or a Canvas or Moodle export.")
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=1, help="With no roster: make this many, s001, s002, ...")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(help="Get the same sheets every time. Easy to guess, so not for a real class."),
    ] = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Also make PDF sheets and answer keys.")] = False,
    start_over: Annotated[
        bool, typer.Option("--start-over", help="Replace every sheet. Only before handing out.")
    ] = False,
    regroup: Annotated[
        bool, typer.Option("--regroup", help="Move students even if their group has handed in.")
    ] = False,
) -> None:
    """Make each student's sheet.

    Run it again to add students. Those who have a sheet keep it.
    """
    from grader.assignment.course import is_course, open_course
    from grader.tables.roster import read_roster
    from grader.workflows import generate as workflow
    from grader.workflows import whole_course

    if roster and count:
        raise GraderError("Give --roster or --count, not both.")
    students = read_roster(roster) if roster else workflow.numbered_students(count or 0)
    if is_course(folder):
        if start_over or regroup:
            raise GraderError("--start-over and --regroup are for one assignment at a time. Give its folder.")
        course = open_course(folder)
        with progress_bars() as progress:
            outcomes = list(
                whole_course.generate_course(course, students, seed=seed, pdf=pdf, progress=progress)
            )
        raise typer.Exit(tell_each(outcomes, _tell))
    with progress_bars() as progress:
        done = workflow.generate(
            folder,
            students,
            roster=roster,
            seed=seed,
            pdf=pdf,
            start_over=start_over,
            regroup=regroup,
            progress=progress,
        )
    _tell(folder, done)


def _tell(folder: Path, done: "Enrolled") -> int:
    total = len(done.assignment.enrolments)
    show(*(f"Note: {note}" for note in done.notes))
    show(f"Students: {total} ({done.added} new). Their handouts are in {folder / 'handouts'}")
    show(f"Keep {folder / 'private'} safe and to yourself: grading needs it.")
    return 0
