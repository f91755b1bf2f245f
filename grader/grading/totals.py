"""From a student's marked parts to a final score: overrides, then the deadline."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from grader.assignment.spec import Late
from grader.grading.overrides import FILE, TOTAL, Override, check_overrides
from grader.grading.results import StudentResult
from grader.grading.student import Concern, Marked
from grader.marking.verdicts import PartResult, points
from grader.submission.records import Attention, Submission


def settle(
    marked: Marked, submission: Submission | None, overrides: Mapping[str, Override], late: Late | None
) -> tuple[StudentResult, list[Concern]]:
    """The final result, and the concerns that no override has settled."""
    result = marked.result
    check_overrides(overrides, marked.max_scores, result.max_score)
    # With no usable file, a score for one part must not turn all the others into zeros.
    whole = TOTAL in overrides or overrides.keys() >= marked.max_scores.keys()
    concerns = [] if whole else [concern for concern in marked.concerns if concern.part not in overrides]
    unusable = submission is None or any(concern.blocks and concern.part is None for concern in concerns)
    if overrides and unusable and not whole:
        concerns.append(_not_yet_counted(marked, overrides))
    unmarked = (PartResult(part, "", "blank", 0, points(most)) for part, most in marked.max_scores.items())
    parts = result.parts or (unmarked if whole and TOTAL not in overrides else ())
    result = replace(result, parts=tuple(_overridden(part, overrides) for part in parts))
    share = 0.0
    if submission:
        days = _days_late(submission, late)
        share = min(late.penalty + late.per_day * days, 1) if late and days else 0
        when = submission.submitted.isoformat() if submission.submitted else None
        result = replace(result, submitted=when, late=submission.late if days is None else days > 0)
    if blocking := [concern.attention.reason for concern in concerns if concern.blocks]:
        return replace(result, status="needs-review", review=" ".join(blocking)), concerns
    if submission is None and not whole:
        return result, concerns
    result = replace(result, status="graded", review=None)
    if TOTAL in overrides:
        return replace(result, score=overrides[TOTAL].score, override=overrides[TOTAL].note), concerns
    earned = _earned(result.parts, marked.max_scores)
    return replace(result, score=points(earned * (1 - share)), penalty=points(earned * share)), concerns


def _not_yet_counted(marked: Marked, overrides: Mapping[str, Override]) -> Concern:
    unset = ", ".join(part for part in marked.max_scores if part not in overrides)
    reason = (
        f"The score set for {', '.join(overrides)} does not count yet, as there is no usable file. "
        f"Set the total (a row with an empty part), or also {unset}."
    )
    return Concern(Attention(FILE, reason, marked.result.id))


def _earned(parts: tuple[PartResult, ...], max_scores: Mapping[str, float]) -> float:
    """From unrounded points, so that 14 parts of 10/14 make exactly 10."""
    return sum(part.score / part.max_score * max_scores[part.id] for part in parts if part.max_score)


def _overridden(part: PartResult, overrides: Mapping[str, Override]) -> PartResult:
    override = overrides.get(part.id)
    return replace(part, score=override.score, override=override.note) if override else part


def _days_late(submission: Submission, late: Late | None) -> int | None:
    """Days or parts of one. None without both a deadline and a recorded time."""
    if late is None or submission.submitted is None:
        return None
    deadline, submitted = late.extensions.get(submission.student, late.deadline), submission.submitted
    if None in (deadline.tzinfo, submitted.tzinfo):
        # A time with no zone is a reading of the course's own clock.
        deadline, submitted = _on_the_clock(deadline), _on_the_clock(submitted)
    return max(math.ceil((submitted - deadline) / timedelta(days=1)), 0)


def _on_the_clock(time: datetime) -> datetime:
    return time.replace(tzinfo=None)
