"""Spreading per-student work over the machine's cores."""

import gc
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from grader.common.progress import Progress, no_progress

T = TypeVar("T")
R = TypeVar("R")

BATCH = 25
FEWEST_BATCHES = 24  # so that no process idles while another finishes
WORTH_A_PROCESS = 20
MOST_PROCESSES = 8

_work: Callable[[int], Any]


def map_all(
    work: Callable[[T], R], items: Sequence[T], task: str = "", progress: Progress = no_progress
) -> list[R]:
    """`work` on every item, in order. Results must be picklable."""
    return map_batches(lambda batch: list(map(work, batch)), items, task, progress)


def map_batches(
    work: Callable[[Sequence[T]], list[R]],
    items: Sequence[T],
    task: str = "",
    progress: Progress = no_progress,
) -> list[R]:
    """The same, for `work` that is quicker on several neighbouring items at once."""
    # The first item warms every cache and lazy import once, before any fork.
    size = min(BATCH, len(items) // FEWEST_BATCHES + 1)
    rest = (items[start : start + size] for start in range(1, len(items), size))
    batches = [items[:1], *rest] if items else []
    results: list[R] = []
    for found in _mapped(lambda index: work(batches[index]), len(batches), len(items) // WORTH_A_PROCESS):
        results += found
        progress(task, len(results), len(items))
    return results


def _mapped(work: Callable[[int], R], count: int, worthwhile: int) -> Iterator[R]:
    # Only a fork shares the loaded book and libraries, and only Linux forks safely.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    processes = min(cores, MOST_PROCESSES, worthwhile)
    # Nor is a fork safe beside other threads, such as a server's.
    if processes < 2 or threading.active_count() > 1:
        yield from map(work, range(count))
        return
    yield work(0)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _adopt, (work,)) as pool:
        yield from pool.map(_run, range(1, count))


def _adopt(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    gc.freeze()  # or the first collection would touch, and so copy, all the memory shared with the parent
    threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()


def _exit_with(parent: int) -> None:
    """A worker that outlived a killed run would hold the assignment's lock for ever."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run(index: int) -> Any:
    return _work(index)
