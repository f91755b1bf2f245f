"""What is timed, and what each run is held against."""

import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.timing import Timing, fastest, run_once

GRADER = (sys.executable, "-m", "grader")
ANSWER = (sys.executable, "-m", "benchmarks.speed.students")
HERE = Path(__file__).parent
ROWS_A_STUDENT = 100  # in the table for `solve`


@dataclass(frozen=True)
class Row:
    name: str
    timing: Timing
    against: Timing | None = None
    aim: float | None = None  # the most times `against` that it should take


@dataclass(frozen=True)
class Bench:
    """The runs that several groups need are made once, when first asked for."""

    scratch: Path
    students: int
    repeats: int
    earlier_release: Path | None  # its `grader` command

    def time(self, *command: object, clear: tuple[Path, ...] = ()) -> Timing:
        def run() -> Timing:
            for folder in clear:
                shutil.rmtree(folder, ignore_errors=True)
            return run_once(*command)

        return fastest(run, self.repeats)

    def new(self, name: str, *exercises: str) -> Path:
        return inputs.new_assignment(self.scratch / name, *exercises or [inputs.EXERCISE])

    def generate(self, folder: Path, students: int, *options: str) -> Timing:
        made = (folder / "private", folder / "handouts")
        return self.time(*GRADER, "generate", folder, "--count", students, "--seed", 1, *options, clear=made)

    def grade(self, folder: Path, *options: str) -> Timing:
        return self.time(*GRADER, "grade", folder, *options, clear=(folder / "results", folder / "record"))

    def grade_after(self, change: Callable[[int], object]) -> Timing:
        """Each run follows another change to the graded class."""
        numbers = count(1)

        def run() -> Timing:
            change(next(numbers))
            return run_once(*GRADER, "grade", self.answered)

        return fastest(run, self.repeats)

    @cached_property
    def generated(self) -> Timing:
        return self.generate(self.new("class"), self.students)

    @cached_property
    def answered(self) -> Path:
        assert self.generated
        run_once(*ANSWER, self.scratch / "class")
        return self.scratch / "class"

    @cached_property
    def baseline(self) -> Timing:
        return self.time(sys.executable, HERE / "baseline.py", self.answered)

    @cached_property
    def graded(self) -> Timing:
        return self.grade(self.answered)


def marking(bench: Bench) -> Iterator[Row]:
    folder = bench.scratch / "no-feedback"
    shutil.copytree(bench.answered, folder, ignore=shutil.ignore_patterns("results"))
    yield Row("`grade --no-feedback`", bench.grade(folder, "--no-feedback"), bench.baseline, 1)


def grading(bench: Bench) -> Iterator[Row]:
    yield Row("`grade`, with feedback and report", bench.graded, bench.baseline, 3)
    correction, overrides = bench.answered / "submissions" / "late.txt", bench.answered / "overrides.csv"
    again = bench.grade_after(lambda n: correction.write_text(f"student = s001\n1.b1 = {n}\n", "utf-8"))
    yield Row("`grade` again, after one hand-in", again, bench.baseline, 0.5)
    again = bench.grade_after(lambda n: overrides.write_text(f"student,part,score\ns002,1a,{n}%\n", "utf-8"))
    yield Row("`grade` again, after one decision", again, bench.baseline, 0.5)
    correction.unlink()


def generating(bench: Bench) -> Iterator[Row]:
    yield Row("`generate`", bench.generated, bench.baseline, 2)
    for name, exercises in ("plots", inputs.WITH_PLOTS), ("several predictors", inputs.SEVERAL_PREDICTORS):
        timing = bench.generate(bench.new(name, *exercises), bench.students)
        yield Row(f"`generate`, with {name}", timing, bench.baseline, 3)


def solving(bench: Bench) -> Iterator[Row]:
    rows = ROWS_A_STUDENT * bench.students
    table = inputs.long_table(bench.scratch / "long.csv", rows)
    script = bench.time(sys.executable, HERE / "baseline_fit.py", table, inputs.MODEL)
    yield Row(f"statsmodels script, {rows:,} rows", script)
    yield Row("`solve --model`", bench.time(*GRADER, "solve", table, "--model", inputs.MODEL), script, 3)


def starting(bench: Bench) -> Iterator[Row]:
    earlier = _starts(bench, "earlier", bench.earlier_release) if bench.earlier_release else {}
    for name, timing in _starts(bench, "start", *GRADER).items():
        if earlier:
            yield Row(f"{name}, earlier release", earlier[name])
        yield Row(name, timing, earlier.get(name), 1 if earlier else None)


def _starts(bench: Bench, name: str, *grader: object) -> dict[str, Timing]:
    folder = bench.new(name)
    run_once(*grader, "generate", folder, "--count", 1, "--seed", 1)
    answers = folder / "handouts" / "s001" / "answers.txt"
    inputs.fill_in(answers)
    commands = {"`--help`": ("--help",), "`check`": ("check", answers)}
    # So short a run is repeated more often, since a moment's other load is much of it.
    return {
        name: min((bench.time(*grader, *command) for _ in range(3)), key=lambda timing: timing.seconds)
        for name, command in commands.items()
    }


def scaling(bench: Bench) -> Iterator[Row]:
    folder, students = bench.new("large"), 10 * bench.students
    yield Row(f"`generate`, {students:,} students", bench.generate(folder, students), bench.generated, 11)
    run_once(*ANSWER, folder)
    yield Row(f"`grade`, {students:,} students", bench.grade(folder), bench.graded, 11)


def printing(bench: Bench) -> Iterator[Row]:
    yield Row("`generate --pdf`", bench.generate(bench.new("pdf"), bench.students, "--pdf"), bench.baseline)


GROUPS = {
    group.__name__: group for group in (marking, grading, generating, solving, starting, scaling, printing)
}
USUAL = [name for name in GROUPS if name != "printing"]
