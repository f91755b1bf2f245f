"""`grader init`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder for the assignment.")],
    template: Annotated[
        str | None,
        typer.Option(help="A ready-made assignment: starter (the default), intro, inference or replicates."),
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
) -> None:
    """Start an assignment with a commented assignment.toml."""
    from grader.workflows import init as workflow

    started = workflow.init(folder, template, ci=ci, source=source)
    show(*(f"Wrote {path}" for path in started.paths), *started.notes)
