"""`grader list` and `grader show`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import console
from grader.cli.options import ExerciseName, LanguageCode, LibraryFolder, language_named


def list_bank(
    topic: Annotated[
        list[str] | None, typer.Argument(help="List only the exercises on this, such as `intervals`.")
    ] = None,
    folder: LibraryFolder = None,
    parts: Annotated[bool, typer.Option("--parts", help="List the parts that a problem can borrow.")] = False,
) -> None:
    """List the exercises, ready assignments and scenarios."""
    from grader.workflows.browse import bank_lines

    lines = bank_lines(folder, " ".join(topic or ()), parts=parts)
    console.show(*lines, "", "Preview one with: grader show EXERCISE")


def show(
    exercise: ExerciseName,
    seed: Annotated[int, typer.Option(min=0, help="Another number gives other data.")] = 1,
    language: LanguageCode = "en",
    scenario: Annotated[str | None, typer.Option(help="A scenario from `grader list`.")] = None,
    folder: LibraryFolder = None,
    answers: Annotated[bool, typer.Option("--answers", help="Add the worked solution.")] = False,
    page: Annotated[Path | None, typer.Option(help="Also write the plots to this HTML file.")] = None,
) -> None:
    """Preview an exercise as one student would get it."""
    from grader.workflows import browse

    spoken = language_named(language)
    drawn = browse.preview(exercise, seed, scenario, folder)
    if page:
        browse.write_preview(drawn.variant, spoken, page)
    console.show(*browse.preview_lines(drawn.variant, spoken, answers=answers))
    console.warn(*(f"Note: {flaw}" for flaw in drawn.flaws))
    if page:
        console.show("", f"Wrote {page}")
