"""Reading observations from an instructor's table: a pair of columns, or any that are named."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from grader.common.errors import GraderError
from grader.tables.files import read_grids
from grader.tables.grid import Grid, Row, StoredDate
from grader.tables.layout import WITH_UNIT, Layout, NoColumns, find_layout
from grader.tables.numbers import (
    BadCell,
    all_plain,
    is_missing,
    is_number,
    meanings,
    punctuation_of,
    read_decimal,
)
from grader.tables.records import Data, DataColumn, DataColumns, DataFile

Read = TypeVar("Read")

# Among levels, `none` and `-` are levels like any other.
_NO_LEVEL = frozenset(["", ".", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "#I/T", "#SAKNAS!"])


def read_table(path: Path, x: str | None = None, y: str | None = None) -> DataFile:
    """The columns named `x` and `y`, else the two numeric ones. A row that lacks a value is left out."""
    return _from_first_sheet(path, lambda grid: _pair(grid, x, y))


def read_columns(path: Path, names: Sequence[str], *, factors: Collection[str] = ()) -> DataColumns:
    """Each column as numbers or as levels. A missing cell is refused.

    A column that mixes words and numbers is refused too, unless it is one of `factors`.
    """
    return _from_first_sheet(path, lambda grid: _named(grid, list(dict.fromkeys(names)), factors))


def _from_first_sheet(path: Path, read: Callable[[Grid], Read]) -> Read:
    """From the first sheet that has the columns."""
    grids = read_grids(path, spaces=True)
    faults = []
    for grid in grids:
        place = f"{path}, sheet `{grid.sheet}`" if len(grids) > 1 else path
        try:
            return read(grid)
        except NoColumns as error:
            faults.append((len(grid.rows), f"{place}: {error}"))
        except GraderError as error:
            raise GraderError(f"{place}: {error}") from None
    raise GraderError(max(faults)[1])


def _pair(grid: Grid, x: str | None, y: str | None) -> DataFile:
    layout = find_layout(grid, (x, y))
    xs, ys = _decimals(layout.rows, list(zip(layout.names, _cells(layout), strict=True)), grid.separator)
    whole = [bool(a and b) for a, b in zip(xs, ys, strict=True)]
    if not any(whole):
        raise GraderError("no row has a number for both `{}` and `{}`.".format(*layout.names))
    skipped = tuple(row.number for row, kept in zip(layout.rows, whole, strict=True) if not kept)
    data = Data(*(tuple(cell for cell, kept in zip(each, whole, strict=True) if kept) for each in (xs, ys)))
    return DataFile(layout.names[0], layout.names[1], data, skipped, _numbers(layout.foot))


def _named(grid: Grid, names: Sequence[str], factors: Collection[str]) -> DataColumns:
    layout = find_layout(grid, names)
    if not layout.rows:
        raise NoColumns("there are no rows of numbers.")
    typed = dict(zip(names, zip(layout.names, _cells(layout), strict=True), strict=True))
    numeric = [name for name in names if _holds_numbers(typed[name][1], is_factor=name in factors)]
    decimals = _decimals(layout.rows, [typed[name] for name in numeric], grid.separator)
    numbers = dict(zip(numeric, decimals, strict=True))
    columns = {}
    for name, (header, cells) in typed.items():
        values = numbers[name] if name in numbers else _levels(layout.rows, header, cells)
        _refuse_missing(layout.rows, header, values)
        columns[name] = DataColumn(header, tuple(values), name in numbers)
    return DataColumns(columns, _numbers(layout.rows), _numbers(layout.foot))


def _numbers(rows: Sequence[Row]) -> tuple[int, ...]:
    return tuple(row.number for row in rows)


def _cells(layout: Layout) -> list[list[str]]:
    width = max(layout.columns) + 1
    full = [row.cells if len(row.cells) >= width else row.cells + [""] * width for row in layout.rows]
    return [[cells[column] for cells in full] for column in layout.columns]


def _holds_numbers(cells: Sequence[str], *, is_factor: bool) -> bool:
    """One number is enough, so that a typo or a unit never turns a column into levels unasked."""
    if is_factor:
        return all(is_number(cell) or cell in _NO_LEVEL for cell in set(cells))
    if is_number(cells[0]):
        return True
    given = {cell for cell in cells if not is_missing(cell)}
    return any(is_number(cell) or isinstance(cell, StoredDate) for cell in given) or all(
        WITH_UNIT.fullmatch(cell[:100]) for cell in given
    )


def _decimals(
    rows: Sequence[Row], columns: Sequence[tuple[str, list[str]]], separator: str
) -> list[list[str]]:
    """Each headed column as plain decimals. A missing value becomes empty."""
    marks = [punctuation_of(cells) for _, cells in columns]
    return [
        _column_of_decimals(rows, header, cells, meanings(own, marks, separator))
        for (header, cells), own in zip(columns, marks, strict=True)
    ]


def _column_of_decimals(
    rows: Sequence[Row], header: str, cells: Sequence[str], settled: dict[str, str]
) -> list[str]:
    if all_plain(cells, "".join(mark for mark, meaning in settled.items() if meaning == ".")):
        return "\n".join(cells).replace(",", ".").split("\n")
    decimals = []
    for row, cell in zip(rows, cells, strict=True):
        try:
            decimals.append("" if is_missing(cell) else read_decimal(cell, settled))
        except BadCell as why:
            raise GraderError(f"row {row.number}, column `{header}`: `{cell[:60]}` {why}.") from None
    return decimals


def _levels(rows: Sequence[Row], header: str, cells: Sequence[str]) -> list[str]:
    """A missing level becomes empty."""
    levels: dict[str, str] = {}
    by_spelling: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        level = levels[cell] = "" if cell in _NO_LEVEL else " ".join(cell.split())
        first = by_spelling.setdefault(normalize("NFKC", level).casefold().rstrip(".,;"), level)
        # Genotypes such as `AA` and `Aa` do differ by case alone.
        if first != level and max(len(level), len(first)) > 2:
            raise GraderError(
                f"row {rows[cells.index(cell)].number}, column `{header}`: `{level[:60]}` is nearly the"
                f" same as `{first[:60]}`. Spell one level in one way."
            )
    return [levels[cell] for cell in cells]


def _refuse_missing(rows: Sequence[Row], header: str, values: Sequence[str]) -> None:
    if "" in values:
        count = values.count("")
        more = f", like {count - 1} more in that column" * (count > 1)
        raise GraderError(
            f"row {rows[values.index('')].number}, column `{header}`: the value is missing{more}."
            " Fill it in, or delete the row."
        )
