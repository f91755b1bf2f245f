"""`grader init`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder for the assignment.")],
    template: Annotated[
        str, typer.Option(help="A ready-made assignment: starter, intro, inference or replicates.")
    ] = "starter",
) -> None:
    """Start an assignment with a commented assignment.toml."""
    from grader.workflows import init as workflow

    show(*(f"Wrote {path}" for path in workflow.init(folder, template)))
    show(f"Edit it, then run: grader generate {folder} --roster FILE")
    show(
        "The .gitignore keeps private/ and results/ out of git, and says what a private grading repository needs."
    )
