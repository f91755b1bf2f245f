"""What marking decided about one part, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["correct", "follow-through", "partial", "wrong", "blank", "unreadable", "unmarked"]

CauseKind = Literal[
    "slip",  # at an asked part, and no named mistake
    "mistake",  # a named one, at an asked part
    "unasked",  # a slip or a named mistake in a quantity that is not asked
    "data",  # in entering the data
    "other-problem",  # the variables swapped, another level, other units
    "digits",  # too few
]

Rule = Literal[
    "in-range",
    "near-key",
    "own-rounding",
    "tolerance",
    "table-bound",
    "right-choice",
    "same-formula",
    "follows",
    "charged",
    "named-mistake",
    "few-digits",
    "loose-bound",
    "no-evidence",
    "other-calculator",
    "magnified",
    "wrong-choice",
    "no-match",
    "not-marked",
]

RULES: dict[Rule, str] = {
    "in-range": "Careful work can give this answer.",
    "near-key": "It is within 0.5 % of the key, or is the key rounded to three figures or more.",
    "own-rounding": "It is worked correctly from the student's own rounded answers.",
    "tolerance": "It was held against the tolerance that is set for this part.",
    "table-bound": "The bound is true, and as tight as a table gives.",
    "right-choice": "It is the right choice.",
    "same-formula": "The formula gives the same value as the key.",
    "follows": "It is worked correctly from an earlier error, which is charged once.",
    "charged": "It is the first answer that the error reaches, so it bears the cost.",
    "named-mistake": "It matches a named mistake.",
    "few-digits": "It is right as far as it goes, but has too few digits.",
    "loose-bound": "The bound is true, but a table gives a tighter one.",
    "no-evidence": "It agrees with a wrong answer, but a guess could have done so too.",
    "other-calculator": "Rounding could give it, but not the rounding that the other answers show.",
    "magnified": "It is near the key, but puts a later answer over 2 % off.",
    "wrong-choice": "A wrong option is chosen, or a right one is left out.",
    "no-match": "It is outside the accepted range, and follows from no other answer.",
    "not-marked": "There is no answer that can be marked.",
}


@dataclass(frozen=True)
class Cause:
    """One thing that went wrong in a problem, however many answers it moved."""

    kind: CauseKind
    code: str  # the same for every student, so that it can be counted: `divided_by_n`, `row_skipped`, `slip`
    part: str  # the id of the part that bears its cost
    message: str  # for the student, in their language; it never holds a key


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
    cause: Cause | None = None  # on the part that bears it, and on each that follows from it
    accepted: tuple[tuple[float, float], ...] = ()  # the least and greatest right value, for each of `key`
    rule: Rule | None = None  # None in results of release 0.1.0


def causes_of(parts: Iterable[PartResult]) -> tuple[Cause, ...]:
    """Each once, in the order of the parts that bear them."""
    return tuple(part.cause for part in parts if part.cause and part.cause.part == part.id)


def points(value: float) -> float:
    """A score without float dust."""
    return round(value, 4) + 0.0
