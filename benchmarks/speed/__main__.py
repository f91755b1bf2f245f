"""usage: python -m benchmarks.speed [--students N] [--repeats N] [--only WORD]

Times whole processes and prints a Markdown table. Linux only, and best on an idle machine.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import inputs

GRADER = (sys.executable, "-m", "grader")


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # the peak of the largest single process


def run_once(*command: object) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command} failed")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Bench:
    scratch: Path
    students: int
    repeats: int

    def time(self, *command: object, clear: tuple[Path, ...] = ()) -> Timing:
        """The fastest run, since other load on the machine can only add time."""
        timings = []
        for _ in range(self.repeats):
            for folder in clear:
                shutil.rmtree(folder, ignore_errors=True)
            timings.append(run_once(*command))
        return Timing(min(t.seconds for t in timings), max(t.megabytes for t in timings))

    def generate(self, folder: Path, count: int, *options: str) -> Timing:
        made = (folder / "private", folder / "handouts")
        return self.time(*GRADER, "generate", folder, "--count", count, "--seed", 1, *options, clear=made)

    def grade(self, folder: Path, *options: str) -> Timing:
        return self.time(*GRADER, "grade", folder, *options, clear=(folder / "results", folder / "record"))

    def grade_again(self, folder: Path) -> Timing:
        """Of a folder that has been graded."""
        correction, timings = folder / "submissions" / "correction.txt", []
        for number in range(self.repeats):
            correction.write_text(f"student = s001\n1.b1 = {number}\n", "utf-8")
            timings.append(run_once(*GRADER, "grade", folder))
        correction.unlink()
        return min(timings, key=lambda timing: timing.seconds)

    def new(self, name: str, *exercises: str) -> Path:
        return inputs.new_assignment(self.scratch / name, *exercises or ["full-analysis"])

    @cached_property
    def answered(self) -> Path:
        folder = self.new("class")
        run_once(*GRADER, "generate", folder, "--count", self.students, "--seed", 1)
        inputs.answer_all(folder)
        return folder


Rows = Iterator[tuple[str, Timing]]


def grading(bench: Bench) -> Rows:
    yield "`grade --no-feedback`", bench.grade(bench.answered, "--no-feedback")
    yield "`grade`, with feedback and report", bench.grade(bench.answered)
    yield "`grade` again, after one new hand-in", bench.grade_again(bench.answered)


def generating(bench: Bench) -> Rows:
    yield "`generate`", bench.generate(bench.new("html"), bench.students)


def printing(bench: Bench) -> Rows:
    yield "`generate --pdf`", bench.generate(bench.new("pdf"), bench.students, "--pdf")


def scaling(bench: Bench) -> Rows:
    folder, count = bench.new("large"), 10 * bench.students
    yield f"`generate`, {count:,} students", bench.generate(folder, count)
    inputs.answer_all(folder)
    yield f"`grade --no-feedback`, {count:,} students", bench.grade(folder, "--no-feedback")
    yield f"`grade`, {count:,} students", bench.grade(folder)


def plotting(bench: Bench) -> Rows:
    folder = bench.new("plots", *inputs.WITH_PLOTS)
    yield "`generate`, three problems with plots", bench.generate(folder, bench.students)
    inputs.guess_all(folder)
    yield "`grade`, three problems with plots", bench.grade(folder)


def starting(bench: Bench) -> Rows:
    yield "`--help`", bench.time(*GRADER, "--help")
    sheet = bench.answered / "handouts" / "s001" / "sheet.json"
    yield (
        "`check`",
        bench.time(*GRADER, "check", bench.answered / "submissions" / "s001.txt", "--sheet", sheet),
    )


def solving(bench: Bench) -> Rows:
    for rows in 25_000, 100_000:
        table = inputs.long_table(bench.scratch / f"{rows}.csv", rows)
        yield f"`solve`, {rows:,} rows", bench.time(*GRADER, "solve", table)
        yield f"`solve --json`, {rows:,} rows", bench.time(*GRADER, "solve", table, "--json")


GROUPS: list[Callable[[Bench], Rows]] = [grading, generating, printing, scaling, plotting, starting, solving]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", action="append", choices=[group.__name__ for group in GROUPS])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.students, options.repeats)
        baseline = bench.time(sys.executable, Path(__file__).with_name("baseline.py"), bench.answered)

        def report(name: str, timing: Timing) -> None:
            ratio = timing.seconds / baseline.seconds
            print(f"| {name} | {timing.seconds:.2f} | {ratio:.2f} | {timing.megabytes:.0f} |", flush=True)

        print("| Run | Seconds | × baseline | Peak MB |\n| --- | ---: | ---: | ---: |")
        report("baseline script", baseline)
        for group in GROUPS:
            for name, timing in group(bench) if group.__name__ in (options.only or [group.__name__]) else ():
                report(name, timing)


if __name__ == "__main__":
    main()
