"""`grader grade`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.console import progress_bars, show, tell_runner
from grader.cli.options import AnyFolder
from grader.cli.outcomes import tell_each
from grader.common.errors import GraderError

if TYPE_CHECKING:
    from grader.workflows.grade import Graded


def grade(
    folder: AnyFolder,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Files, folders or zips to add, besides DIR/submissions."),
    ] = None,
    no_feedback: Annotated[
        bool, typer.Option("--no-feedback", help="Skip the feedback pages and the report.")
    ] = False,
    fail_under: Annotated[
        float,
        typer.Option(
            metavar="PERCENT", min=0, max=100, help="Exit with 1 if a graded student is under this."
        ),
    ] = 0,
) -> None:
    """Grade the class, and write feedback and a report.

    Files from earlier runs still count. The exit status is 1 if something needs your attention.
    """
    from grader.assignment.course import is_course, open_course
    from grader.workflows import grade as workflow

    tell = partial(_tell, paths=paths or (), fail_under=fail_under)
    if not is_course(folder):
        with progress_bars() as progress:
            graded = workflow.grade(folder, paths or (), feedback=not no_feedback, progress=progress)
        raise typer.Exit(tell(folder, graded))
    if paths:
        raise GraderError(f"{folder} is a whole course. To add files, give the folder of their assignment.")
    from grader.workflows.whole_course import grade_course

    with progress_bars() as progress:
        outcomes = list(grade_course(open_course(folder), feedback=not no_feedback, progress=progress))
    status = tell_each(outcomes, tell)
    show(f"For the term's totals, run: grader term {folder}")
    raise typer.Exit(status)


def _tell(folder: Path, graded: "Graded", paths: Sequence[Path], fail_under: float) -> int:
    from grader.views.report.class_table import change_lines, class_lines, untimed_lines
    from grader.views.report.history import attention_lines
    from grader.workflows.github_actions import announce_grades

    show(*class_lines(graded.results))
    if graded.has_deadline:
        show(*untimed_lines(graded.results))
    if graded.changes is not None:
        show(*change_lines(graded.changes))
    show(*graded.notes, *attention_lines(graded.results.attention, folder))
    if under := graded.under(fail_under):
        show("", f"Under {fail_under:g} %: {', '.join(student.id for student in under)}")
    show("", f"Results are in {folder / 'results'}")
    tell_runner(announce_grades(folder, graded.results, under, paths or [folder / "submissions"]))
    return 1 if graded.results.attention or under else 0
