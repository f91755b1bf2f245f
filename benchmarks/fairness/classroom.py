"""Handing out and grading through the ordinary workflows."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.fairness import students
from benchmarks.fairness.answers import Value
from benchmarks.fairness.handout import Handout, read_handout
from benchmarks.fairness.students import Attempt
from grader.grading.results import StudentResult
from grader.marking.verdicts import PartResult
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade

KINDS = {
    "honest": students.honest,
    "mistake carried": students.mistake_carried,
    "mistake alone": students.mistake_alone,
    "one slip": students.one_slip,
    "8 % off": students.far_off,
    "weak": students.weak,
    "copier": students.honest,
}


@dataclass(frozen=True)
class Marked:
    kind: str
    handout: Handout
    keys: dict[str, Value]  # by the students' own formulas, without rounding
    attempt: Attempt
    source: str  # whose data the answers were worked from
    result: StudentResult

    @property
    def parts(self) -> dict[str, PartResult]:
        return {part.id.partition(".")[2]: part for part in self.result.parts}


def marked_sheets(
    folder: Path, exercise: str, variants: int, seed: int, kinds: Sequence[str] = tuple(KINDS)
) -> Iterator[Marked]:
    """Each variant is answered once by each kind of student."""
    folder.mkdir(parents=True)
    (folder / "assignment.toml").write_text(f'[[problem]]\nexercise = "{exercise}"\n', "utf-8")
    enrolled = numbered_students(variants)
    generate(folder, enrolled, seed=seed)
    handouts = [read_handout(folder / "handouts" / student.id) for student in enrolled]
    keys = [students.exact(handout) for handout in handouts]
    for kind in kinds:
        rng = Random(f"{seed} {exercise} {kind}")
        sources = [*handouts[1:], handouts[0]] if kind == "copier" else handouts
        attempts = [KINDS[kind](source, rng) for source in sources]
        results = _graded(folder, handouts, attempts)
        for handout, key, attempt, source in zip(handouts, keys, attempts, sources, strict=True):
            yield Marked(kind, handout, key, attempt, source.student, results[handout.student])


def hand_in(folder: Path, handout: Handout, attempt: Attempt) -> None:
    lines = [f"1.{part} = {answer.typed}\n" for part, answer in attempt.answers.items()]
    path = folder / "submissions" / f"{handout.student}.txt"
    path.write_text("".join([f"student = {handout.student}\n", *lines]), "utf-8")


def _graded(folder: Path, handouts: list[Handout], attempts: list[Attempt]) -> dict[str, StudentResult]:
    for handout, attempt in zip(handouts, attempts, strict=True):
        hand_in(folder, handout, attempt)
    shutil.rmtree(folder / "results", ignore_errors=True)
    return {student.id: student for student in grade(folder, feedback=False).results.students}
