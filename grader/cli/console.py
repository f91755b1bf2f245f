"""Printing for commands: outside text stays text, and a pipe gets no decoration."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from grader.common.progress import Progress, no_progress
from grader.common.text import inert


def show(*lines: str) -> None:
    for line in lines:
        print(inert(line))


def warn(*lines: str) -> None:
    for line in lines:
        print(inert(line), file=sys.stderr)


def tell_runner(commands: Iterable[str]) -> None:
    """Commands of ours for a CI runner, which `show` would disarm."""
    for command in commands:
        print(command)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    # No refresh thread: worker processes are forked while the bars are up.
    with Bars(console=Console(stderr=True), transient=True, auto_refresh=False) as bars:
        tasks: dict[str, TaskID] = {}

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total)
            bars.update(tasks[task], completed=done, refresh=True)

        yield advance
