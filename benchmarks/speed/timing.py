"""Timing whole processes."""

import os
import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

ENOUGH_SECONDS = 10  # a run is not repeated once it has taken so long in all
SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float  # with those of its workers
    megabytes: float  # at the peak, with those of its workers


def run_once(*command: object) -> Timing:
    start, ended = time.perf_counter(), Event()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as pool:
        sampled = pool.submit(_peak_kilobytes, process.pid, ended)
        try:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            ended.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):  # 1: graded, with open items
        raise SystemExit(f"{command} failed")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, max(usage.ru_maxrss, sampled.result()) / 1024)


def _peak_kilobytes(pid: int, ended: Event) -> int:
    """Of a process and its workers together. Memory that they share counts once."""
    peak = 0
    while not ended.wait(SAMPLE_SECONDS):
        with suppress(OSError):  # one of them has just ended
            family = [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
            usage = "".join(Path(f"/proc/{each}/smaps_rollup").read_text() for each in family)
            peak = max(peak, sum(map(int, re.findall(r"(?m)^Pss: +(\d+)", usage))))
    return peak


def fastest(run: Callable[[], Timing], repeats: int) -> Timing:
    """Other load on the machine can only add time."""
    timings = [run()]
    while len(timings) < repeats and sum(timing.seconds for timing in timings) < ENOUGH_SECONDS:
        timings.append(run())
    return min(timings, key=lambda timing: timing.seconds)
