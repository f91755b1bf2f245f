"""What an answer is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from grader.formulas.tree import Node
from grader.language import Message


@dataclass(frozen=True)
class Entry:
    """One label and its text, as they stand in a file of any container."""

    label: str
    text: str
    line: int  # or spreadsheet row; 0 where the container has neither
    # A number that a workbook or JSON stored as one, or that a spreadsheet saved between semicolons.
    # Its point or comma is a decimal mark, and a point says nothing about how the student types commas.
    stored_number: bool = False
    fault: Message | None = None  # why the container cannot give the text, such as a cell turned date
    whole_line: str = field(default="", compare=False)  # in a text file, where it may be a line of prose


@dataclass(frozen=True)
class Number:
    """`0.270` has place 1/1000 and 3 figures; `1200` place 1 and 4; `27.0%` place 1/1000 and 3.

    A typed zero has 0 figures. The result of arithmetic (`177/655`) has place 0 and 15 figures.
    """

    value: Fraction
    place: Fraction
    figures: int
    unit: str = field(default="", compare=False)  # the words typed after it, which never change `value`


@dataclass(frozen=True)
class Interval:
    """`low <= high`. Typed as `centre ± margin`, the ends count as arithmetic and both numbers are kept."""

    low: Number
    high: Number
    centre: Number | None = None
    margin: Number | None = None


@dataclass(frozen=True)
class Bound:
    """A p-value given as a bracket. `<0.001` runs from 0, and `>0.25` to 1."""

    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class FittedLine:
    intercept: Number
    slope: Number


@dataclass(frozen=True)
class Choice:
    picked: frozenset[int]  # positions among the options as shown; for a decision 0 is reject


@dataclass(frozen=True)
class TypedFormula:
    tree: Node  # in the book's names, all of them allowed by the question


@dataclass(frozen=True)
class WrittenText:
    """The answer to a written part, as it was typed. Its lines end in `\\n`."""

    text: str


@dataclass(frozen=True)
class Blank:
    pass


@dataclass(frozen=True)
class Unreadable:
    cause: Message


Reading = Number | Interval | Bound | FittedLine | Choice | TypedFormula | WrittenText | Blank | Unreadable


@dataclass(frozen=True)
class Answer:
    typed: str
    line: int
    reading: Reading
    # The reading that lost where a rule had to choose: the other use of a comma, an R² above 1
    # taken at face value, or a formula with its missing brackets put elsewhere.
    other: Reading | None = None

    @property
    def unit(self) -> str:
        """The words typed after a number or an interval, such as `euros per year`."""
        read = self.reading
        numbers = (read.high, read.low, read.margin, read.centre) if isinstance(read, Interval) else (read,)
        return next((each.unit for each in numbers if isinstance(each, Number) and each.unit), "")


@dataclass(frozen=True)
class Answers:
    by_part: Mapping[str, Answer]  # every part of the sheet; an absent one is blank, on line 0
    notes: tuple[Message, ...] = ()  # unknown and twice-answered labels, each with its line
