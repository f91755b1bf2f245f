"""Checking work before it is handed in: causes and hints, and nothing that would find a key by trial.

An answer with few possible values is left out before marking, so it cannot colour what is said of the
others either. That holds for choices and decisions, and for a p-value given as a bound: being told that
`p < 0.05` is true would settle the decision.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.part_labels import with_labels
from grader.assignment.sheet import Sheet, SheetPart
from grader.grading.record.typed import entries_of
from grader.marking.claims import R_FLOOR
from grader.marking.marker import mark_problem
from grader.marking.outcome import Rules
from grader.marking.verdicts import Verdict
from grader.submission.answers import Answer, Blank, Number, Unreadable
from grader.submission.reading import read_answers

_NEVER_CHECKED = ("choice", "multiple-choice", "decision", "written")
_FEWEST_FIGURES_OF_P = 2


@dataclass(frozen=True)
class Checked:
    """All that a student is told of one answer."""

    verdict: Verdict
    message: str


def read_typed(sheet: Sheet, typed: Mapping[str, str]) -> Mapping[str, Answer]:
    """As `grade` will read them. `typed` is by part id."""
    return read_answers(entries_of(typed), sheet).by_part


def checkable(sheet: Sheet, typed: Mapping[str, str]) -> dict[str, Answer]:
    """The answers that a check is about, with any of them that cannot be read."""
    answers = read_typed(sheet, typed)
    return {part.id: answers[part.id] for part in sheet.parts if _is_checkable(part, answers[part.id])}


def _is_checkable(part: SheetPart, answer: Answer) -> bool:
    reading = answer.reading
    if part.kind in _NEVER_CHECKED or isinstance(reading, Blank):
        return False
    if part.kind != "p-value" or isinstance(reading, Unreadable):
        return True
    return (
        isinstance(reading, Number) and reading.figures >= _FEWEST_FIGURES_OF_P and reading.value != R_FLOOR
    )


def checked(assignment: Assignment, paper: Paper, answers: Mapping[str, Answer]) -> dict[str, Checked]:
    """By part id, for those of `answers` that get a verdict."""
    return dict(_verdicts(assignment, paper, answers))


def _verdicts(
    assignment: Assignment, paper: Paper, answers: Mapping[str, Answer]
) -> Iterator[tuple[str, Checked]]:
    for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1):
        rules = Rules(worths, assignment.language, number, assignment.spec.follow_through)
        for part in mark_problem(variant, answers, rules).parts:
            if part.verdict != "blank":
                yield part.id, Checked(part.verdict, with_labels(part.message, paper.sheet.labels))
