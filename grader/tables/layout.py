"""Where a data table's header and rows are, and which columns are the ones asked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.common.errors import GraderError, suggestion
from grader.tables.foot import labelled_foot, refuse_doubtful_rows
from grader.tables.grid import Grid, Row, refuse_uncalculated
from grader.tables.headers import folded, without_brackets
from grader.tables.numbers import is_missing, is_number

SAMPLE_ROWS = 200
HEADER_ROWS = 30

_ROW_NAMES = {"", "unnamed0", "rownames", "1"}  # as R, pandas and readr head them
_STARTS_AS_NUMBER = re.compile(r"[-+−<>~$€£]?\s*\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
WITH_UNIT = re.compile(r"[-+−$€£(]{0,2}\s*\d[\d., ]*[^\d]*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%]|units?|[kcmµd]?[mgls][²³23]?|°[CF]|h|min|days?|years?|dage|dagar|år|kr|mmHg|\w+/\w+"
)


class NoColumns(GraderError):
    """This sheet does not hold the table. Another may."""


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    columns: tuple[int, ...]
    rows: Sequence[Row]
    foot: Sequence[Row]


def find_layout(grid: Grid, wanted: Sequence[str | None]) -> Layout:
    """A column that `wanted` leaves unnamed is one of those that hold numbers."""
    rows = [row for row in grid.rows if not row.cells[0].startswith("# ")] or grid.rows
    if None in wanted:
        refuse_uncalculated(rows)
    start, header = _header(rows, wanted)
    body = rows[start:]
    names = _names(header, body, grid.separator)
    numeric = _numeric_columns(body[: len(body) - labelled_foot(body, (0, 1))] or body, len(names))
    if header is None:
        _refuse_split_numbers(body, numeric)
        if len(numeric) == 2:
            names[numeric[0]], names[numeric[1]] = "x", "y"
    elif len(numeric) > 2 and folded(names[numeric[0]]) in _ROW_NAMES and not any(names[: numeric[0]]):
        numeric = numeric[1:]
    shown = [name or f"column {column}" for column, name in enumerate(names, 1)]
    columns = _choose(shown, numeric, wanted)
    end = len(body) - labelled_foot(body, columns)
    refuse_uncalculated(rows[max(0, start - 1) : start + end], columns)
    if body:
        _refuse_header_as_data(body[:end] or body, columns, headed=header is not None)
    if grid.separator:
        _refuse_shifted_cells(body[:end], len(names), columns, numeric, grid.separator)
    refuse_doubtful_rows(body[:end], columns)
    return Layout(tuple(shown[column] for column in columns), columns, body[:end], body[end:])


def _header(rows: Sequence[Row], wanted: Sequence[str | None]) -> tuple[int, Row | None]:
    """The index of the first data row, and the header if there is one."""
    named = _named_start(rows, [name for name in wanted if name is not None])
    if named and None not in wanted:
        return named
    start, header = _start(rows)
    return named if named and header is None else (start, header)


def _named_start(rows: Sequence[Row], names: Sequence[str]) -> tuple[int, Row] | None:
    """The data start below the row that has all the names, and below a row of units."""
    for index, row in enumerate(rows[: HEADER_ROWS if names else 0]):
        if all(_matching(name, row.cells) for name in names):
            return index + 1 + any(map(_is_units, rows[index + 1 : index + 2])), row
    return None


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row.filled if cell != "-"]
    return not any(_STARTS_AS_NUMBER.match(cell) or is_number(cell) or is_missing(cell) for cell in cells)


def _start(rows: Sequence[Row]) -> tuple[int, Row | None]:
    """The data start at the first row of numbers."""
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
        if any(map(is_number, cells)) or all(map(WITH_UNIT.fullmatch, cells))
    ]


def _choose(names: list[str], numeric: list[int], wanted: Sequence[str | None]) -> tuple[int, ...]:
    chosen = [None if name is None else _column_named(name, names) for name in wanted]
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
    columns = tuple(free.pop(0) if column is None else column for column in chosen)
    for column in columns:
        if columns.count(column) > 1:
            raise GraderError(f"two variables are the same column, `{names[column]}`.")
    return columns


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


def _refuse_header_as_data(body: Sequence[Row], columns: Sequence[int], *, headed: bool) -> None:
    """Years, doses and times head columns too, as in `country,2010,2020`."""
    first, *below = body[:SAMPLE_ROWS]

    def are_years(row: Row) -> bool:
        return all(_YEAR.fullmatch(row.cell(column)) for column in columns)

    years = are_years(first) and len(below) > 1 and not any(map(are_years, below))
    beside = [*first.cells, *(cell for row in below for cell in row.cells[: min(columns)])]
    words = any(cell[:1].isalpha() and not is_missing(cell) for cell in beside)
    if (years and len(columns) > 1) or (words and not headed):
        raise GraderError(
            f"row {first.number} (`{', '.join(first.filled)[:60]}`) could be a header or data."
            " If it is the header, name the columns by it. If it is data, "
            + ("move it further down." if headed else "put a header of words above it.")
        )


def _refuse_shifted_cells(
    body: Sequence[Row], width: int, columns: Sequence[int], numeric: Sequence[int], separator: str
) -> None:
    """With a cell too many or too few, nothing shows which column the others belong to."""
    for row in (row for row in body if len(row.cells) != width):
        if any(row.cells[width:]):
            hint = " Decimal commas need semicolons between the cells." * (separator == ",")
            raise GraderError(f"row {row.number} has more cells than the header.{hint}")
        # Where only notes at the end are absent, or the row is left out anyway, nothing can go wrong.
        lacks_a_number = max(columns) < len(row.cells) <= max(numeric, default=0)
        if separator == " " or lacks_a_number:
            raise GraderError(
                f"row {row.number} has {len(row.cells)} of {width} cells, so it is unclear which are missing."
                " Write NA for a missing value, or save the table as CSV."
            )


def _refuse_split_numbers(body: Sequence[Row], numeric: Sequence[int]) -> None:
    """With no header, `1,5 2,5` must not pass as the numbers 1 and 5 around some text."""
    for row in body:
        for column, cell in enumerate(row.cells):
            if column not in numeric and re.fullmatch(r"[-\d\s.,;]*\d", cell[:100]) and cell.count("-") < 2:
                raise GraderError(f"row {row.number}: it is unclear where the cells part. Add a header row.")
