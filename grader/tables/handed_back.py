"""Reading a table of ours that a person has filled in, and may have sorted or saved in another format."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.common.errors import GraderError, told_at
from grader.tables.files import grids_in, read_grids
from grader.tables.grid import Row, StoredDate, refuse_uncalculated

# The headings of the last columns, by which the two workbooks are known.
MARKING_REF, ENTRY_REF = "answer ref", "entry ref"
_COMMANDS = {MARKING_REF: "mark", ENTRY_REF: "enter"}

_HEADER_ROWS = 10


def filled_in(path: Path, needed: Sequence[str], what: str) -> tuple[list[str], list[Row]]:
    """The first line of each heading, in lower case, and the rows below them."""
    for grid in read_grids(path):
        for index, header in enumerate(grid.rows[:_HEADER_ROWS]):
            headings = [cell.partition("\n")[0].strip().casefold() for cell in header.cells]
            if set(needed) <= set(headings):
                body = grid.rows[index + 1 :]
                _refuse_lost_values(path, body, len(headings))
                return headings, body
    raise GraderError(f"{path} is not {what}: that has the columns {', '.join(f'`{n}`' for n in needed)}.")


def command_for(name: str, content: bytes) -> str | None:
    """The one that takes this file, if it is such a workbook. Its rows could pass for students' answers."""
    if name.lower().endswith((".xlsx", ".ods", ".xls")) or b" ref" in content[:5000]:
        with suppress(GraderError):
            headings = (cell for grid in grids_in(content) for cell in grid.rows[0].cells)
            return next((_COMMANDS[heading] for heading in headings if heading in _COMMANDS), None)
    return None


def _refuse_lost_values(path: Path, body: Sequence[Row], width: int) -> None:
    with told_at(str(path)):
        refuse_uncalculated(body, range(width))
    for row in body:
        if date := next((cell for cell in row.cells if isinstance(cell, StoredDate)), None):
            raise GraderError(
                f"{path}, row {row.number}: the spreadsheet has turned a cell into the date {date}."
                " Format that cell as text, and type it again."
            )
