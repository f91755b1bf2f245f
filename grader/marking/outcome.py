"""What marking one problem is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.assignment.scoring import Worth
from grader.bank.variant import Part, Variant
from grader.language import Language
from grader.marking.typed import Digits
from grader.marking.verdicts import Cause, PartResult, causes_of
from grader.solver.ranges import facets


@dataclass(frozen=True)
class Rules:
    """What marking needs besides the variant and the answers."""

    worths: Mapping[str, Worth]
    language: Language
    number: int = 1
    follow_through: float = 1

    def worth(self, part: Part) -> Worth:
        return self.worths[part.name]


@dataclass(frozen=True)
class MarkedProblem:
    parts: tuple[PartResult, ...]
    undecided: tuple[str, ...] = ()  # ids of the parts that only the instructor can mark
    misread: tuple[str, ...] = ()  # ids of those whose other reading would have earned more
    unexplained: tuple[tuple[str, Digits], ...] = ()  # by part name: wrong numbers that follow from nothing

    @property
    def causes(self) -> tuple[Cause, ...]:
        return causes_of(self.parts)


def key_numbers(variant: Variant, part: Part) -> tuple[float, ...]:
    if part.kind == "line":
        return tuple(map(variant.keys.number, part.line_parts))
    if part.quantity is None or part.kind == "decision":
        return ()
    return tuple(map(float, facets(variant.keys.number(part.quantity, part.row))[:2]))
