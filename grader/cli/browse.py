"""`grader list` and `grader show`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import console

Folder = Annotated[
    Path | None, typer.Option("--dir", help="A folder with your own exercises/ and solutions/.")
]


def list_bank(folder: Folder = None) -> None:
    """List the exercises and the scenarios that they can draw on."""
    from grader.workflows.browse import bank_lines

    console.show(*bank_lines(folder), "", "Preview one with: grader show EXERCISE")


def show(
    exercise: Annotated[str, typer.Argument(help="A name from `grader list`, or a TOML file.")],
    seed: Annotated[int, typer.Option(min=0, help="Another number gives another variant.")] = 1,
    language: Annotated[str, typer.Option(help="en, da or sv.")] = "en",
    scenario: Annotated[str | None, typer.Option(help="A scenario from `grader list`.")] = None,
    folder: Folder = None,
    answers: Annotated[bool, typer.Option("--answers", help="Add the worked solution.")] = False,
    page: Annotated[Path | None, typer.Option(help="Also write the plots to this HTML file.")] = None,
) -> None:
    """Preview one variant of an exercise."""
    from grader.workflows import browse
    from grader.workflows.solve import language_named

    voice = language_named(language)
    drawn = browse.preview(exercise, seed, scenario, folder)
    console.show(*browse.preview_lines(drawn.variant, voice, answers=answers))
    console.warn(*(f"Note: {flaw}" for flaw in drawn.flaws))
    if page:
        browse.write_preview(drawn.variant, voice, page)
        console.show("", f"Wrote {page}")
