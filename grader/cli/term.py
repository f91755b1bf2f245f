"""`grader term`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import progress_bars, show


def term(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The course's folder.")]) -> None:
    """Write a course's table of grades and totals."""
    from grader.views.term.page import PAGE_FILE, term_lines
    from grader.workflows.term import write_term

    with progress_bars() as progress:
        done = write_term(folder, progress)
    show(*term_lines(done.table), *done.notes, "", f"The term table is {folder / 'results' / PAGE_FILE}")
    raise typer.Exit(1 if done.table.has_open_items else 0)
