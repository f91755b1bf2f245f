"""Handing out and grading through the ordinary workflows."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.fairness.handout import read_handout
from benchmarks.fairness.methods import METHODS
from benchmarks.fairness.students import KINDS, Attempt, answer
from benchmarks.fairness.task import Task
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade


@dataclass(frozen=True)
class Homework:
    exercise: str
    keys: str = ""  # more lines for the problem in assignment.toml
    scatter: float | None = None  # of an instructor's own table, as a share of the line's rise
    drawn: bool = True


_OWN = 'data = "table.csv"\nx = "dose"\ny = "response"\n'
_SHARING_A_TABLE = 5

HOMEWORK = {exercise: Homework(exercise) for exercise in sorted(METHODS)} | {
    "own-table": Homework("full-analysis", _OWN, scatter=0.15, drawn=False),
    "own-table-near-1": Homework("full-analysis", _OWN, scatter=0.007, drawn=False),
    "own-table-summaries": Homework("prediction", _OWN, scatter=0.05, drawn=False),
    "own-table-software": Homework("full-analysis", _OWN + 'method = "software"\n', 0.007, drawn=False),
    "blood-pressure": Homework("lack-of-fit", 'scenario = "blood-pressure"\n', drawn=False),
}


@dataclass(frozen=True)
class Marked:
    homework: str
    kind: str
    task: Task
    attempt: Attempt
    result: dict[str, Any]  # the student in results.json

    @property
    def parts(self) -> dict[str, dict[str, Any]]:
        parts = {part["id"].partition(".")[2]: part for part in self.result["parts"]}
        return {name: parts[name] for name in self.attempt.answers if name in parts}


def marked_sheets(name: str, variants: int, seed: int, kinds: Sequence[str] = KINDS) -> Iterator[Marked]:
    """Each variant is answered once by each kind of student. An own table serves a few, and is made anew."""
    size = _SHARING_A_TABLE if HOMEWORK[name].scatter else variants
    for first in range(0, variants, size):
        with TemporaryDirectory() as scratch:
            folder = Path(scratch) / "handed-out"
            hand_out(folder, HOMEWORK[name], min(size, variants - first), seed + first)
            tasks = read_tasks(folder, HOMEWORK[name])
            for kind in kinds:
                rng = Random(f"{seed} {first} {name} {kind}")
                done = [(task, answer(kind, task, tasks[at - 1], rng)) for at, task in enumerate(tasks)]
                sheets = [(task, attempt) for task, attempt in done if attempt]
                results = _graded(folder, folder.with_name(kind), sheets) if sheets else {}
                for task, attempt in sheets:
                    yield Marked(name, kind, task, attempt, results[task.handout.student])


def hand_out(folder: Path, homework: Homework, students: int, seed: int) -> None:
    folder.mkdir()
    problem = f'[[problem]]\nexercise = "{homework.exercise}"\n{homework.keys}'
    (folder / "assignment.toml").write_text(problem, "utf-8")
    if homework.scatter:
        (folder / "table.csv").write_text(_own_table(homework.scatter, Random(seed)), "utf-8")
    generate(folder, numbered_students(students), seed=seed)


def read_tasks(folder: Path, homework: Homework) -> list[Task]:
    handouts = [read_handout(sheet.parent) for sheet in sorted(folder.glob("handouts/*/sheet.json"))]
    methods = map(METHODS[homework.exercise], handouts)
    return [
        Task(replace(handout, rows=handout.rows or method.rows), method, homework.drawn)
        for handout, method in zip(handouts, methods, strict=True)
    ]


def _own_table(scatter: float, rng: Random) -> str:
    """Measurements as they come: the means do not end, and nothing was chosen to keep mistakes apart."""
    start, slope = rng.uniform(0, 40), rng.choice([-1, 1]) * rng.uniform(0.5, 4)
    xs = sorted(round(start + rng.uniform(0, 50), 1) for _ in range(rng.randint(7, 14)))
    ys = [abs(slope) * 100 + slope * (x + rng.gauss(0, 50 * scatter)) for x in xs]
    return "dose,response\n" + "".join(f"{x},{y:.2f}\n" for x, y in zip(xs, ys, strict=True))


def hand_in(folder: Path, student: str, attempt: Attempt) -> None:
    lines = [f"1.{part} = {answer.typed}\n" for part, answer in attempt.answers.items()]
    (folder / "submissions" / f"{student}.txt").write_text(
        "".join([f"student = {student}\n", *lines]), "utf-8"
    )


def _graded(handed_out: Path, folder: Path, sheets: list[tuple[Task, Attempt]]) -> dict[str, dict[str, Any]]:
    """In a copy of the folder, since an assignment remembers what was handed in before."""
    shutil.copytree(handed_out, folder, ignore=shutil.ignore_patterns("handouts"))
    for task, attempt in sheets:
        hand_in(folder, task.handout.student, attempt)
    grade(folder, feedback=False)
    results = json.loads((folder / "results" / "results.json").read_bytes())
    return {student["id"]: student for student in results["students"]}
