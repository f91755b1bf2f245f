"""A column of scores, which is all that a gradebook needs to know of an assignment or a term."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from grader.common.text import some_of
from grader.submission.gathering.accounts import PlatformAccount
from grader.tables.records import Student


@dataclass(frozen=True)
class Score:
    points: float
    maximum: float

    def out_of(self, maximum: Decimal | None) -> Decimal:
        """To the two decimals that Canvas and Moodle show. With no `maximum` it is not scaled."""
        points = Decimal(str(self.points))
        if maximum is not None and self.maximum:
            points = points * maximum / Decimal(str(self.maximum))
        return points.quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass(frozen=True)
class Sent:
    format: int
    scores: dict[str, tuple[Score, ...]]  # by student, from every export so far


@dataclass(frozen=True)
class ScoreColumn:
    """A student who is neither scored nor excused keeps whatever the platform has."""

    title: str
    students: Sequence[Student]  # the whole class
    scores: Mapping[str, Score]  # by student id
    excused: Sequence[str] = ()
    # The account that each student's own file came from. It finds a row that has no name or id.
    uploaders: Mapping[str, PlatformAccount] = field(default_factory=dict)
    sent: Sent | None = None  # with None, a score replaces whatever grade the platform has

    @property
    def maximum(self) -> float:
        return max((score.maximum for score in self.scores.values()), default=0)


def note(what: str, students: Sequence[str]) -> list[str]:
    """One line, or none if it is about nobody."""
    return [f"{what}: {some_of(students)}."] if students else []
