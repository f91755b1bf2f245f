"""Where a data table's header and rows are, and which columns are x and y."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.common.errors import GraderError, suggestion
from grader.tables.foot import labelled_foot, refuse_subtotals
from grader.tables.grid import Grid, Row
from grader.tables.headers import folded, without_brackets
from grader.tables.numbers import is_missing, is_number

SAMPLE_ROWS = 200
HEADER_ROWS = 30

_ROW_NAMES = {"", "unnamed0", "rownames", "1"}  # as R, pandas and readr head them
_STARTS_AS_NUMBER = re.compile(r"[-+−<>~$€£]?\s*\d")
_WITH_UNIT = re.compile(r"[-+−$€£]?\s*\d[\d., ]*[^\d]*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%]|units?|[kcmµd]?[mgls][²³23]?|°[CF]|h|min|days?|years?|dage|dagar|år|kr|mmHg|\w+/\w+"
)


class NoColumns(GraderError):
    """This sheet does not hold the table. Another may."""


@dataclass(frozen=True)
class Layout:
    names: tuple[str, str]
    columns: tuple[int, int]
    rows: Sequence[Row]
    foot: Sequence[Row]


def find_layout(grid: Grid, x: str | None, y: str | None) -> Layout:
    rows = [row for row in grid.rows if not row.cells[0].startswith("# ")] or grid.rows
    start, header = _named_start(rows, x, y) or _start(rows)
    body = rows[start:]
    names = _names(header, body, grid.separator)
    numeric = _numeric_columns(body[: len(body) - labelled_foot(body, (0, 1))] or body, len(names))
    if header is None:
        _refuse_split_numbers(body, numeric)
        if len(numeric) == 2:
            names[numeric[0]], names[numeric[1]] = "x", "y"
    elif len(numeric) > 2 and folded(names[numeric[0]]) in _ROW_NAMES and not any(names[: numeric[0]]):
        numeric = numeric[1:]
    names = [name or f"column {column}" for column, name in enumerate(names, 1)]
    first, second = _choose(names, numeric, x, y)
    end = len(body) - labelled_foot(body, (first, second))
    if len(names) > 2:
        refuse_subtotals(body[:end])
    if header is not None and grid.separator:
        _refuse_long_rows(body[:end], len(header.cells) + (len(header.cells) < len(names)), grid.separator)
    return Layout((names[first], names[second]), (first, second), body[:end], body[end:])


def _named_start(rows: Sequence[Row], x: str | None, y: str | None) -> tuple[int, Row] | None:
    """The data start below the row that has both names, and below a row of units."""
    if x is None or y is None:
        return None
    for index, row in enumerate(rows[:HEADER_ROWS]):
        if _matching(x, row.cells) and _matching(y, row.cells):
            below = rows[index + 1].filled if index + 1 < len(rows) else []
            units = not any(map(_STARTS_AS_NUMBER.match, below)) and not all(map(is_missing, below))
            return index + 1 + (units and not any(map(is_number, below))), row
    return None


def _start(rows: Sequence[Row]) -> tuple[int, Row | None]:
    """The index of the first data row, and the header if there is one."""
    for least in 2, 1:
        starts = (i for i, row in enumerate(rows) if sum(map(is_number, row.cells)) >= least)
        if (start := next(starts, None)) is not None:
            break
    else:
        raise NoColumns("there are no rows of numbers.")
    columns = [column for column, cell in enumerate(rows[start].cells) if is_number(cell)]
    while start and _is_faulty_data([rows[start - 1].cell(column) for column in columns]):
        start -= 1
    headers = [row for row in rows[:start][-2:] if sum(bool(row.cell(c)) for c in columns) >= least]
    if not headers and start and len(rows[start - 1].filled) > 1:
        return start, rows[start - 1]
    if len(headers) == 2 and all(map(_UNIT.fullmatch, headers[1].filled)):
        return start, headers[0]
    return start, headers[-1] if headers else None


def _is_faulty_data(cells: Sequence[str]) -> bool:
    """A first row with a missing or mistyped value is no header."""
    return (
        any(map(is_number, cells))
        or all(map(_STARTS_AS_NUMBER.match, cells))
        or (any(cells) and all(map(is_missing, cells)))
    )


def _names(header: Row | None, body: Sequence[Row], separator: str) -> list[str]:
    sample = body[:SAMPLE_ROWS]
    if header is None:
        return [""] * max(len(row.cells) for row in sample)
    names = [" ".join(cell.split()) for cell in header.cells]
    # R's write.table gives the row names no header cell. With commas, the extra cell may be decimals.
    one_more = all(len(row.cells) == len(names) + 1 and row.cells[-1] for row in sample)
    row_names = len({row.cells[0] for row in sample}) == len(sample)
    if sample and one_more and row_names and separator != ",":
        return ["", *names]
    return names


def _numeric_columns(body: Sequence[Row], width: int) -> list[int]:
    """Generous, so that a column of mistyped values is complained of and not passed over for another."""
    sample = body[:: len(body) // SAMPLE_ROWS + 1]
    columns: dict[int, list[str]] = {}
    for row in sample:
        for column, cell in enumerate(row.cells[:width]):
            if not is_missing(cell):
                columns.setdefault(column, []).append(cell[:100])
    return [
        column
        for column, cells in sorted(columns.items())
        if any(map(is_number, cells)) or all(map(_WITH_UNIT.fullmatch, cells))
    ]


def _choose(names: list[str], numeric: list[int], x: str | None, y: str | None) -> tuple[int, int]:
    chosen = [None if name is None else _column_named(name, names) for name in (x, y)]
    free = [column for column in numeric if column not in chosen]
    titled = {names[column].lower(): column for column in numeric}
    if (
        chosen == [None, None]
        and [name.lower() for name in names].count("x") == 1
        and {"x", "y"} <= titled.keys()
    ):
        return titled["x"], titled["y"]
    if len(free) != chosen.count(None) and None in chosen:
        listed = ", ".join(f"`{name}`" for name in names[:30])
        count = "only one column holds" if len(numeric) == 1 else f"{len(numeric)} columns hold"
        raise NoColumns(f"{count} numbers. Name the x and the y column. The columns are: {listed}.")
    first, second = (free.pop(0) if column is None else column for column in chosen)
    if first == second:
        raise GraderError(f"x and y are the same column, `{names[first]}`.")
    return first, second


def _column_named(name: str, names: Sequence[str]) -> int:
    columns = _matching(name, names)
    if not columns:
        raise NoColumns(f"there is no column `{name}`. {suggestion(name, [n[:100] for n in names[:200]])}")
    if len(columns) > 1:
        places = " and ".join(str(column + 1) for column in columns[:5])
        raise GraderError(f"`{name}` fits columns {places}. Give them different names.")
    return columns[0]


def _matching(name: str, names: Sequence[str]) -> list[int]:
    spellings: list[Callable[[str], str]] = [str.strip, folded, lambda text: folded(without_brackets(text))]
    for spell in spellings:
        wanted = name.strip() if spell is str.strip else folded(name)
        if wanted and (columns := [i for i, other in enumerate(names) if spell(other) == wanted]):
            return columns
    return []


def _refuse_long_rows(body: Sequence[Row], width: int, separator: str) -> None:
    for row in body:
        if any(row.cells[width:]):
            hint = " Decimal commas need semicolons between the cells." * (separator == ",")
            raise GraderError(f"row {row.number} has more cells than the header.{hint}")


def _refuse_split_numbers(body: Sequence[Row], numeric: Sequence[int]) -> None:
    """With no header, `1,5 2,5` must not pass as the numbers 1 and 5 around some text."""
    for row in body:
        for column, cell in enumerate(row.cells):
            if column not in numeric and re.fullmatch(r"[-\d\s.,;]*\d", cell[:100]) and cell.count("-") < 2:
                raise GraderError(f"row {row.number}: it is unclear where the cells part. Add a header row.")
