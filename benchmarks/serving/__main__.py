"""`python -m benchmarks.serving`: times, rates and memory of a class at the server. It needs Linux.

Students come in waves. All of a wave open their sheets at once, then save, then hand in, and then send the
same answers to the bare route, so that both rates are measured under the same conditions.
"""

import argparse
import csv
import statistics
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.serving.visitor import Connection, Failed, Visitor, serving
from grader.assignment.assignment import open_assignment
from grader.common.limits import MEGABYTE
from grader.grading.results import load_results
from grader.views.worked.parts import typed_answer
from grader.web.links import export_links
from grader.workflows.generate import generate, numbered_students

ASSIGNMENT = 'late = { deadline = 2999-01-01 }\n[[problem]]\nexercise = "full-analysis"\n'
SAVES = 3
MOST_MEGABYTES, LEAST_SHARE = 500, 1 / 3
GRADING_SECONDS = 300


@dataclass
class Step:
    times: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    seconds: float = 0

    @property
    def rate(self) -> float:
        return len(self.times) / self.seconds


class Student:
    def __init__(self, link: str, answers: dict[str, str], bare: str) -> None:
        self._link, self._answers, self._bare = link, answers, Connection(bare)
        self._unsaved = [dict(list(answers.items())[start::SAVES]) for start in range(SAVES)]

    def open(self) -> None:
        self._visitor = Visitor(self._link)
        self._visitor.open_sheet("hw")

    def save(self) -> None:
        self._visitor.save(self._unsaved.pop())

    def hand_in(self) -> None:
        self._visitor.hand_in()

    def bare(self) -> None:
        self._bare.post("/", answers=self._answers)

    def leave(self) -> None:
        self._bare.close()
        self._visitor.close()


def run_wave(students: Sequence[Student], steps: dict[str, Step]) -> None:
    # The first call of the bare route opens its connection, as a student's is open by then.
    calls = [("open", Student.open), *[("save", Student.save)] * SAVES, ("", Student.bare)]
    with ThreadPoolExecutor(len(students)) as pool:
        for name, call in [*calls, ("hand in", Student.hand_in), ("bare route", Student.bare)]:
            step, start = steps[name], time.perf_counter()
            list(pool.map(_timed, [step] * len(students), [call] * len(students), students))
            step.seconds += time.perf_counter() - start
    for student in students:
        student.leave()


def _timed(step: Step, call: Callable[[Student], None], student: Student) -> None:
    start = time.perf_counter()
    try:
        call(student)
        step.times.append(time.perf_counter() - start)
    except (Failed, OSError) as error:
        step.errors.append(repr(error))


@contextmanager
def memory_of(process: int) -> Iterator[list[int]]:
    """Samples of the resident bytes of a process and its children, which include the one that grades."""
    samples, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            with suppress(OSError):  # a thread has just ended
                samples.append(_resident(process))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()


def _resident(process: int) -> int:
    own = Path(f"/proc/{process}")
    children = (int(child) for path in own.glob("task/*/children") for child in path.read_text().split())
    lines = (own / "status").read_text().splitlines()
    kilobytes = next((int(line.split()[1]) for line in lines if line.startswith("VmRSS")), 0)
    return 1024 * kilobytes + sum(map(_resident, children))


def prepared(folder: Path, count: int) -> dict[str, dict[str, str]]:
    """Each student's right answers."""
    folder.mkdir()
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    generate(folder, numbered_students(count), seed=1)
    assignment = open_assignment(folder)
    return {
        student: {
            f"1.{part.name}": typed_answer(variant, part, assignment.language) for part in variant.parts
        }
        for student in assignment.enrolments
        for variant in assignment.variants(student)
    }


def with_full_marks(folder: Path, count: int) -> int:
    """As the server grades them by itself."""
    found, end = 0, time.monotonic() + GRADING_SECONDS
    while found < count and time.monotonic() < end:
        time.sleep(1)
        if (folder / "results" / "results.json").exists():
            found = sum(student.percent == 100 for student in load_results(folder).students)
    return found


def report(steps: dict[str, Step], megabytes: float, graded: int, count: int) -> bool:
    print(f"{'':12}{'calls':>7}{'errors':>8}{'a second':>10}{'median ms':>11}{'99 % ms':>9}")
    for name, step in steps.items():
        if name and len(step.times) > 1:
            cuts = statistics.quantiles(step.times, n=100, method="inclusive")
            counts = f"{len(step.times):7}{len(step.errors):8}"
            print(f"{name:12}{counts}{step.rate:10.0f}{1000 * cuts[49]:11.0f}{1000 * cuts[98]:9.0f}")
    share, errors = (
        steps["hand in"].rate / steps["bare route"].rate,
        [e for s in steps.values() for e in s.errors],
    )
    print(f"Hand-ins run at {share:.2f} of the bare route's rate. The aim is {LEAST_SHARE:.2f} or more.")
    print(f"Peak memory, with grading: {megabytes:.0f} MB. The aim is under {MOST_MEGABYTES}.")
    print(f"Graded in the background with full marks: {graded} of {count}.", *errors[:5], sep="\n")
    return not errors and graded == count and share >= LEAST_SHARE and megabytes < MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--at-once", type=int, default=200)
    options, steps = parser.parse_args(), defaultdict[str, Step](Step)
    with TemporaryDirectory() as scratch:
        folder, yardstick = Path(scratch, "hw"), (sys.executable, "-m", "benchmarks.serving.bare")
        answers = prepared(folder, options.students)
        with (
            serving(folder) as (server, link),
            serving(Path(scratch, "bare"), command=yardstick) as (_, bare),
            memory_of(server.pid) as memory,
        ):
            (table,) = export_links(folder, link.partition("/enter")[0]).paths
            rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
            students = [Student(row["link"], answers[row["student"]], bare) for row in rows]
            for start in range(0, len(students), options.at_once):
                run_wave(students[start : start + options.at_once], steps)
            graded = with_full_marks(folder, len(steps["hand in"].times))
    sys.exit(not report(steps, max(memory) / MEGABYTE, graded, options.students))


if __name__ == "__main__":
    main()
