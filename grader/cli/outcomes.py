"""What `generate` and `grade` print for a whole course."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from grader.cli.console import show, warn

if TYPE_CHECKING:
    from grader.workflows.whole_course import Outcome

T = TypeVar("T")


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
