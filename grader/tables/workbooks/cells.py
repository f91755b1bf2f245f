"""From a sheet's stored values to its cells as text."""

import datetime
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from grader.tables.grid import UNCALCULATED, Grid, Row, StoredDate, StoredNumber

Parts = Mapping[str, bytes]  # the files in a workbook's zip
CellAddress = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True)
class Survey:
    """What the values do not tell, by sheet."""

    percent: dict[str, list[CellAddress]] = field(default_factory=lambda: defaultdict(list))
    # Formulas that a script wrote, and no spreadsheet program has worked out.
    uncalculated: dict[str, list[CellAddress]] = field(default_factory=lambda: defaultdict(list))


def is_percent_format(code: str) -> bool:
    """A quoted or escaped sign is only text beside the number."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", code)


def grid_of(
    name: str,
    values: Sequence[Sequence[object]],
    percent: Sequence[CellAddress],
    uncalculated: Sequence[CellAddress],
) -> Grid:
    rows = {index: list(map(_text, cells)) for index, cells in enumerate(values)}
    for row, column in percent:
        if isinstance(cell := Row(0, rows.get(row, [])).cell(column), StoredNumber):
            rows[row][column] = StoredNumber(f"{Decimal(cell.rstrip('%')).scaleb(2):f}%")
    for row, column in uncalculated:
        cells = rows.setdefault(row, [])
        cells += [""] * (column + 1 - len(cells))
        cells[column] = UNCALCULATED
    return Grid([Row(index + 1, cells) for index, cells in sorted(rows.items()) if any(cells)], sheet=name)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A spreadsheet keeps and shows 15 digits; what follows them is binary noise.
        return StoredNumber(f"{value:.15g}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return StoredDate(value)
    return str(getattr(value, "value", value))  # an error, such as #DIV/0!
