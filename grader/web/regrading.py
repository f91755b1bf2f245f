"""Keeping results in step with the record, away from the threads that take hand-ins."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from pathlib import Path
from typing import ParamSpec, TypeVar

from grader.common.errors import GraderError, explained
from grader.grading.results import Results
from grader.workflows.grade import up_to_date

P = ParamSpec("P")
T = TypeVar("T")

QUIET_SECONDS = 2  # without a change, before grading starts
LONGEST_WAIT_SECONDS = 60  # if changes keep coming

log = logging.getLogger("grader.web")


def own_process() -> Executor:
    """Grading in a thread would take turns with every request."""
    # For the helper that Python starts with the pool. It tidies up after a kill, and need not say so.
    sys.warnoptions.append("ignore:resource_tracker:UserWarning")
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _serve_the_parent)


def _serve_the_parent() -> None:
    def exit_with_it() -> None:
        """A worker that outlived a killed server could hold an assignment's lock."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(3)  # after hand-ins, but not by so much that staff wait minutes on a busy machine
    threading.Thread(target=exit_with_it, daemon=True).start()


class Regrader:
    def __init__(self, new_worker: Callable[[], Executor]) -> None:
        self.faults: dict[Path, str] = {}  # why an assignment's last grading failed, for staff
        self.listeners: list[Callable[[Path, Results], None]] = []  # called after each grading
        self.graded_at: dict[Path, float] = {}  # the stored results hold all from before this time
        self._new_worker, self._worker = new_worker, new_worker()
        self._due: dict[Path, tuple[float, float]] = {}  # the times of the first and the last change
        self._changed, self._closed = threading.Condition(), False
        threading.Thread(target=self._keep_up, daemon=True).start()

    def soon(self, folder: Path, *, postpone: bool = True) -> None:
        """Returns at once. Each call puts off a grading that is due, unless `postpone` is false."""
        now = time.monotonic()
        with self._changed:
            first, last = self._due.get(folder, (now, now))
            self._due[folder] = first, now if postpone else last
            if first == now:
                self._changed.notify()

    def now(self, folder: Path) -> Results:
        """Results that are up to date. It waits for them, and grades only if something has changed."""
        with self._changed:
            self._due.pop(folder, None)
        started = time.time()
        try:
            results = self.run(up_to_date, folder)
        except (GraderError, OSError) as error:
            self.faults[folder] = explained(error) if isinstance(error, OSError) else str(error)
            raise
        self.faults.pop(folder, None)
        self.graded_at[folder] = started
        for listener in self.listeners:
            listener(folder, results)
        return results

    def run(self, work: Callable[P, T], *args: P.args, **keywords: P.kwargs) -> T:
        """Wait for any long workflow, such as an export. Its arguments and result must be picklable."""
        worker = self._worker
        try:
            return worker.submit(work, *args, **keywords).result()
        except BrokenExecutor:
            with self._changed:
                if self._worker is worker:
                    self._worker = self._new_worker()
            raise GraderError("The grading process was stopped. Nothing is lost: try again.") from None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._worker.shutdown(cancel_futures=True)

    def _keep_up(self) -> None:
        while folder := self._next_due():
            try:
                self.now(folder)
            except (GraderError, OSError):
                log.warning("%s could not be graded: %s", folder, self.faults.get(folder, ""))
            except Exception:
                if not self._closed:
                    log.exception("%s could not be graded, through a fault in grader.", folder)

    def _next_due(self) -> Path | None:
        with self._changed:
            while not self._closed:
                waits = [
                    (min(first + LONGEST_WAIT_SECONDS, last + QUIET_SECONDS) - time.monotonic(), folder)
                    for folder, (first, last) in self._due.items()
                ]
                if waits and min(waits)[0] <= 0:
                    return min(waits)[1]
                self._changed.wait(min(waits)[0] if waits else None)
        return None
