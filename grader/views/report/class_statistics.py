"""How a class did on each part, and which mistakes it made."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import correlation, fmean

from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import PartResult
from grader.views.report.grade_tables import part_ids

FEWEST_FOR_DISCRIMINATION = 10

Answered = tuple[StudentResult, PartResult]


@dataclass(frozen=True)
class MistakeCount:
    code: str
    part: str
    students: tuple[str, ...]
    message: str  # what most of them were told
    general: bool


@dataclass(frozen=True)
class PartStatistics:
    id: str
    answers: tuple[Answered, ...]
    difficulty: float | None  # the share of its points that the class earned
    discrimination: float | None  # its correlation with the score on the other parts
    verdicts: Counter[str]
    stumbled: int  # students who lost marks here by an error of their own, or by not answering
    mistakes: tuple[MistakeCount, ...]  # commonest first


def own_work(results: Results) -> list[StudentResult]:
    """The students whose answers say something about the teaching. A copied sheet does not."""
    return [s for s in results.students if s.status == "graded" and s.parts and not s.copied_from]


def went_wrong(part: PartResult) -> bool:
    restored = part.override is not None and part.score >= part.max_score
    return part.verdict in ("partial", "wrong", "blank") and not restored


def is_general(part: PartResult) -> bool:
    """Whether its cause runs through the whole problem, and so says nothing about the part that bears it."""
    return part.cause is not None and part.cause.kind in ("data", "other-problem", "digits")


def part_statistics(results: Results) -> list[PartStatistics]:
    """In sheet order."""
    answers: dict[str, list[Answered]] = defaultdict(list)
    totals = {}
    for student in own_work(results):
        totals[student.id] = sum(part.score for part in student.parts)
        for part in student.parts:
            answers[part.id].append((student, part))
    return [_statistics(part, answers[part], totals) for part in part_ids(results) if part in answers]


def _statistics(part_id: str, answers: Sequence[Answered], totals: dict[str, float]) -> PartStatistics:
    scored = [(student, part) for student, part in answers if part.max_score]
    shares = [part.score / part.max_score for _, part in scored]
    rest = [round(totals[student.id] - part.score, 6) for student, part in scored]
    return PartStatistics(
        id=part_id,
        answers=tuple(answers),
        difficulty=fmean(shares) if shares else None,
        discrimination=_discrimination(shares, rest),
        verdicts=Counter(part.verdict for _, part in answers),
        stumbled=sum(went_wrong(part) and not is_general(part) for _, part in answers),
        mistakes=_mistakes(part_id, answers),
    )


def _discrimination(shares: list[float], rest: list[float]) -> float | None:
    if len(shares) < FEWEST_FOR_DISCRIMINATION or len(set(shares)) == 1 or len(set(rest)) == 1:
        return None
    return correlation(shares, rest)


def _code(part: PartResult) -> str | None:
    """Of the error that this part bears, unless it is a slip of which no more is known."""
    cause = part.cause
    return cause.code if cause and cause.part == part.id and cause.kind != "slip" else part.mistake


def _mistakes(part_id: str, answers: Sequence[Answered]) -> tuple[MistakeCount, ...]:
    made: dict[str, list[Answered]] = defaultdict(list)
    for student, part in answers:
        if (code := _code(part)) and went_wrong(part):
            made[code].append((student, part))
    counts = (
        MistakeCount(
            code,
            part_id,
            tuple(student.id for student, _ in cases),
            Counter(part.message for _, part in cases).most_common(1)[0][0],
            is_general(cases[0][1]),
        )
        for code, cases in made.items()
    )
    return tuple(sorted(counts, key=lambda count: (-len(count.students), count.code)))
