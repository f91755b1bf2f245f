"""What marking decided about one part."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["correct", "follow-through", "partial", "wrong", "blank", "unreadable"]


@dataclass(frozen=True)
class PartResult:
    id: str
    typed: str
    verdict: Verdict
    score: float
    max_score: float
    mistake: str | None = None
    message: str = ""  # for the student, in their language; it never holds a key
    read_as: str = ""
    follows_from: tuple[str, ...] = ()  # the parts where the slips behind a follow-through were made
    numbers: tuple[float, ...] = ()  # as read: a value, an interval's ends, or a line's intercept and slope
    key: tuple[float, ...] = ()  # likewise
    override: str | None = None  # the instructor's note, where they set the score


def points(value: float) -> float:
    """A score without float dust."""
    return round(value, 4) + 0.0
