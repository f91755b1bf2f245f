"""What a label or an answer looks like in a spreadsheet cell."""

import re

from grader.language import Message
from grader.submission.answers import Entry
from grader.tables.grid import NOT_CALCULATED, UNCALCULATED, StoredDate, StoredNumber
from grader.tables.timestamps import SHORT_MONTH

# How a date that was once 1.5 or 3/4 looks after the sheet is saved as CSV.
_DATE = re.compile(
    rf"\d\d?[-. /]+(?:{SHORT_MONTH})\.?(?:[-. /]+\d+)?|(?:{SHORT_MONTH})[-. /]+\d+"
    r"|\d\d?([-./])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d-\d\d-\d\d",
    re.IGNORECASE,
)


def cell_entry(label: str, cell: str, row: int) -> Entry:
    if cell == UNCALCULATED:
        return Entry(label, cell, row, fault=NOT_CALCULATED)
    if isinstance(cell, StoredDate) or _DATE.fullmatch(cell):
        fault = Message(
            "The spreadsheet turned this answer into the date or time {value}."
            " Format the cell as text and type the answer again.",
            value=str(cell),
        )
        return Entry(label, str(cell), row, fault=fault)
    return Entry(label, str(cell), row, isinstance(cell, StoredNumber))


def pair_entry(label: str, low: str, high: str, row: int) -> Entry:
    ends = [cell_entry(label, cell, row) for cell in (low, high)]
    fault = ends[0].fault or ends[1].fault
    return Entry(label, f"[{low}; {high}]", row, all(end.stored_number for end in ends), fault)
