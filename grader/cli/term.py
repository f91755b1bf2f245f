"""`grader term`, and what `generate` and `grade` print for a whole course."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from grader.cli.console import progress_bars, show, warn

if TYPE_CHECKING:
    from grader.workflows.whole_course import Outcome

T = TypeVar("T")


def term(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The course's folder.")]) -> None:
    """Write a course's table of grades and totals."""
    from grader.views.term.page import PAGE_FILE, term_lines
    from grader.workflows.term import write_term

    with progress_bars() as progress:
        done = write_term(folder, progress)
    show(*term_lines(done.table), *done.notes, "", f"The term table is {folder / 'results' / PAGE_FILE}")
    raise typer.Exit(1 if done.table.has_open_items else 0)


def tell_each(outcomes: "Iterable[Outcome[T]]", tell: Callable[[Path, T], int]) -> int:
    """`tell` prints what was done for one assignment. The worst exit status is returned."""
    status = 0
    for outcome in outcomes:
        show(f"== {outcome.name} ==")
        if outcome.fault:
            warn(*f"Error: {outcome.fault}".split("\n"))
            status = 2
        elif outcome.done is None:
            show("Nothing has been handed in yet.")
        else:
            status = max(status, tell(outcome.folder, outcome.done))
        show("")
    return status
