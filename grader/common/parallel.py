"""Spreading per-student work over the machine's cores."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Told what is being done, how many are finished, and how many there are.
Progress = Callable[[str, int, int], None]

WORTH_A_PROCESS = 50
MOST_PROCESSES = 8

_work: Callable[[Any], Any]


def no_progress(task: str, done: int, total: int) -> None:
    """For callers that show nothing."""


def map_all(
    work: Callable[[T], R], items: Sequence[T], task: str = "", progress: Progress = no_progress
) -> list[R]:
    """`work` on every item, in order. Results must be picklable."""
    results = []
    for result in _mapped(work, items):
        results.append(result)
        progress(task, len(results), len(items))
    return results


def _mapped(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    # Only a fork shares the loaded book and libraries, and only Linux forks safely.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    processes = min(cores, MOST_PROCESSES, len(items) // WORTH_A_PROCESS)
    if processes < 2:
        yield from map(work, items)
        return
    # The first item warms every cache and lazy import once, before the fork.
    yield work(items[0])
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(processes, context, _adopt, (lambda index: work(items[index]),)) as pool:
        yield from pool.map(_run, range(1, len(items)), chunksize=WORTH_A_PROCESS // 2)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()


def _exit_with(parent: int) -> None:
    """A worker that outlived a killed run would hold the assignment's lock for ever."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _run(index: int) -> Any:
    return _work(index)
