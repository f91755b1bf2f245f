"""Rows and cells, as both delimited text and workbooks are read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from grader.common import limits
from grader.common.errors import GraderError
from grader.language import Message

OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how an XLS or a DOC starts
# Stands for a workbook's formula that has no stored value. It reads as no number, no id and no blank.
UNCALCULATED = "=?"
NOT_CALCULATED = Message(
    "A formula has no stored value. Open the file in a spreadsheet program and save it again."
)


class UnreadableFile(GraderError):
    """A file that yields nothing. A student may be the one who reads why."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class StoredNumber(str):
    """A number that a workbook or JSON stored as one: its point is a decimal point."""


class StoredDate(str):
    """A workbook's date or time, in ISO form."""


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # without the empty ones; cells have no space around them
    separator: str = ""  # none in a workbook
    sheet: str = ""


def too_large(limit: int) -> Message:
    return Message("The file is larger than the limit of {limit} MB.", limit=limit // limits.MEGABYTE)


def refuse_uncalculated(rows: Iterable[Row], columns: Collection[int] | None = None) -> None:
    for row in (row for row in rows if UNCALCULATED in row.cells):
        if columns is None or any(row.cell(column) == UNCALCULATED for column in columns):
            raise GraderError(f"row {row.number}: {NOT_CALCULATED}")


def check_extent(
    rows: int, cells: int, *, most_rows: int = limits.TABLE_ROWS, most_cells: int = limits.TABLE_CELLS
) -> None:
    if rows > most_rows:
        raise UnreadableFile(Message("The table has more rows than the limit of {limit}.", limit=most_rows))
    if cells > most_cells:
        raise UnreadableFile(Message("The table has more cells than the limit of {limit}.", limit=most_cells))
