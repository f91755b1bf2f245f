"""The little of an assignment's results that a list of assignments needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from grader.grading.freshness import settled_only
from grader.grading.results import Results, Status, StudentResult


@dataclass(frozen=True, slots=True)
class Total:
    """A student with an open item has no score."""

    status: Status
    score: float | None
    max_score: float


@dataclass(frozen=True)
class ClassSummary:
    totals: Mapping[str, Total] = field(default_factory=dict)  # by student
    handed_in: frozenset[str] = frozenset()
    open_items: int = 0  # other than written answers
    waiting: int = 0  # students whose written answers wait for a marker
    platform_deadlines: Mapping[str, datetime] = field(default_factory=dict)


def summary_of(results: Results | None) -> ClassSummary:
    if results is None:
        return ClassSummary()
    written = [item.student for item in results.attention if item.kind == "written"]
    return ClassSummary(
        {each.id: Total(each.status, each.score, each.max_score) for each in settled_only(results).students},
        frozenset(each.id for each in results.students if has_handed_in(each)),
        len(results.attention) - len(written),
        len(set(written)),
        results.platform_deadlines,
    )


def has_handed_in(result: StudentResult) -> bool:
    return bool(result.file or result.parts or result.unread)
