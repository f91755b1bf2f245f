"""Reading paired observations from a CSV, TSV or XLSX file."""

from collections.abc import Sequence
from pathlib import Path

from grader.common.errors import GraderError
from grader.tables.files import read_grids
from grader.tables.foot import bare_foot
from grader.tables.grid import Grid, Row
from grader.tables.layout import NoColumns, find_layout
from grader.tables.numbers import BadCell, is_missing, marks_in, meanings, plain_decimal, plain_pattern
from grader.tables.records import Data, Table


def read_table(path: Path, x: str | None = None, y: str | None = None) -> Table:
    """The columns named `x` and `y`, else the two numeric ones, from the first sheet that has them."""
    grids = read_grids(path, spaces=True)
    faults = []
    for grid in grids:
        place = f"{path}, sheet `{grid.sheet}`" if len(grids) > 1 else path
        try:
            return _table(grid, x, y)
        except NoColumns as error:
            faults.append((len(grid.rows), f"{place}: {error}"))
        except GraderError as error:
            raise GraderError(f"{place}: {error}") from None
    raise GraderError(max(faults)[1])


def _table(grid: Grid, x: str | None, y: str | None) -> Table:
    layout = find_layout(grid, x, y)
    columns = [[row.cell(column) for row in layout.rows] for column in layout.columns]
    marks = [marks_in(column) for column in columns]
    xs, ys = (
        _decimals(layout.rows, cells, name, meanings(own, other, grid.separator))
        for cells, name, own, other in zip(columns, layout.names, marks, marks[::-1], strict=True)
    )
    whole = [bool(a and b) for a, b in zip(xs, ys, strict=True)]
    numbers = [row.number for row, kept in zip(layout.rows, whole, strict=True) if kept]
    skipped = tuple(row.number for row, kept in zip(layout.rows, whole, strict=True) if not kept)
    if not numbers:
        raise GraderError("no row has a number for both `{}` and `{}`.".format(*layout.names))
    xs, ys = ([cell for cell, kept in zip(column, whole, strict=True) if kept] for column in (xs, ys))
    n = len(numbers) - bare_foot(numbers, xs, ys)
    foot = (*numbers[n:], *(row.number for row in layout.foot))
    return Table(*layout.names, Data(tuple(xs[:n]), tuple(ys[:n])), skipped, foot)


def _decimals(rows: Sequence[Row], cells: Sequence[str], name: str, settled: dict[str, str]) -> list[str]:
    """A missing value becomes empty."""
    decimals = []
    is_plain = plain_pattern(settled).fullmatch
    for row, cell in zip(rows, cells, strict=True):
        try:
            if is_plain(cell):
                decimals.append(cell.replace(",", "."))
            else:
                decimals.append("" if is_missing(cell) else plain_decimal(cell, settled))
        except BadCell as why:
            raise GraderError(f"row {row.number}, column `{name}`: `{cell[:60]}` {why}.") from None
    return decimals
