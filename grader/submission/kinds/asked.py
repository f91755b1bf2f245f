"""What a reader is told, and how it gives up."""

from dataclasses import dataclass
from typing import Literal

from grader.assignment.sheet import SheetPart, SheetProblem
from grader.language import Message, Notation

CommaUse = Literal["decimal", "thousands"]


@dataclass(frozen=True)
class Asked:
    part: SheetPart
    problem: SheetProblem
    notation: Notation = "b0-b1"
    comma: CommaUse = "decimal"  # how to take a comma that could be either mark

    @property
    def name(self) -> str:
        """The part's id without its problem number."""
        return self.part.id.partition(".")[2]


class Doubt(Exception):
    """The text has no single sure reading. The cause tells the student what to write."""

    def __init__(self, cause: Message) -> None:
        super().__init__(cause)
        self.cause = cause
