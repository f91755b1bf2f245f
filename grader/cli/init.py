"""`grader init`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show
from grader.common.errors import GraderError


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder for the assignment.")],
    template: Annotated[
        str | None,
        typer.Option(help="A ready assignment from `grader list`. By default, starter."),
    ] = None,
    ci: Annotated[
        str | None,
        typer.Option(
            metavar="github|gitlab", help="Also write CI workflows. The assignment may exist already."
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="GIT_URL", help="Where the workflows install grader from.")
    ] = None,
    course: Annotated[
        bool, typer.Option("--course", help="Start a whole course from the ready assignments.")
    ] = False,
) -> None:
    """Start an assignment or a course.

    This writes DIR/assignment.toml. Edit it, and then run `grader generate`.
    """
    from grader.workflows import init as workflow
    from grader.workflows.whole_course import init_course

    if course and (template or ci or source):
        raise GraderError(
            "--template, --ci and --source are for one assignment, so they do not go with --course."
        )
    started = init_course(folder) if course else workflow.init(folder, template, ci=ci, source=source)
    show(*(f"Wrote {path}" for path in started.paths), *started.notes)
