"""What a reader is told, and how it gives up."""

from dataclasses import dataclass
from typing import Literal

from grader.assignment.sheet import SheetPart, SheetProblem
from grader.formulas.spellings import Spelling
from grader.language import Message, Notation
from grader.submission.kinds.names import bare_name, names_of, symbol_pattern

CommaUse = Literal["decimal", "thousands"]

_PLAIN = Spelling()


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

    @property
    def spelling(self) -> Spelling:
        return self.problem.spellings.get(self.name.partition(".")[0], _PLAIN)

    @property
    def symbols(self) -> str:
        """A pattern for any symbol of the book."""
        return symbol_pattern(self.problem.spellings)

    def is_called(self, text: str) -> bool:
        return bare_name(text) in names_of(self.name, self.notation, self.problem.spellings)

    def is_any_name(self, text: str) -> bool:
        """Whether anything in the book goes by this name."""
        spellings, word = self.problem.spellings, bare_name(text)
        return any(word in names_of(name, self.notation, spellings) for name in spellings)


class Doubt(Exception):
    """The text has no single sure reading. The cause tells the student what to write."""

    def __init__(self, cause: Message) -> None:
        super().__init__(cause)
        self.cause = cause
