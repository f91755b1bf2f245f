"""What a platform's gradebook should hold for each student. Only a settled, released grade is a number."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.assignment import spec
from grader.assignment.assignment import Assignment
from grader.assignment.store import variants_path
from grader.grading import overrides
from grader.grading.availability import Timetable
from grader.grading.decisions import Standing
from grader.grading.freshness import settled_only
from grader.grading.record.entries import SUBMISSIONS
from grader.grading.record.store import DECISIONS, HAND_INS, RECORD
from grader.grading.results import Results, StudentResult, results_path


@dataclass(frozen=True)
class FinalGrade:
    score: float
    max_score: float

    def out_of(self, points: float) -> "FinalGrade":
        return FinalGrade(round(self.score * points / self.max_score, 6), points)


@dataclass(frozen=True)
class Withheld:
    reason: str
    clears: bool = False  # whether a grade that was sent earlier is known to be void


NOT_RELEASED = Withheld("The feedback is not released.")


def final_grades(
    assignment: Assignment, results: Results, standing: Standing, now: datetime
) -> dict[str, FinalGrade | Withheld]:
    """By student, for an assignment that is released. `results` must be from `now` or later."""
    timetable = Timetable(assignment, standing, results.platform_deadlines, now, released=True)

    def final(result: StudentResult) -> FinalGrade | Withheld:
        if not timetable.of(result.id).shows_feedback:
            return Withheld("An extension still runs.")
        return _settled(result)

    return {result.id: final(result) for result in settled_only(results).students}


def grade_sources(folder: Path) -> list[Path]:
    """One of these changes with every hand-in, decision, release and grading."""
    record = Path(RECORD)
    sources = spec.FILE, overrides.FILE, SUBMISSIONS, record, record / HAND_INS, record / DECISIONS
    return [*(folder / source for source in sources), variants_path(folder), results_path(folder)]


def _settled(result: StudentResult) -> FinalGrade | Withheld:
    if result.status == "needs-review":
        return Withheld(f"An item is open: {result.review}")
    if result.status == "missing":
        return Withheld("Nothing was handed in.", clears=True)
    if result.score is None or not result.max_score:
        return Withheld("The student is excused. Excuse them on the platform too.", clears=True)
    return FinalGrade(result.score, result.max_score)
