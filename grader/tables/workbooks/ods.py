"""What calamine does not tell about an ODS workbook, and whether it is small enough to open."""

import io
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

from grader.common import limits
from grader.language import Message
from grader.tables.archives import expands_too_far
from grader.tables.grid import UnreadableFile, check_extent
from grader.tables.workbooks.cells import Parts, Survey

MAIN_PART = "content.xml"

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)


class _Block(NamedTuple):
    """A cell with the rows and columns that it is repeated over."""

    sheet: str
    rows: range
    columns: range
    cell: Element


def survey(parts: Parts) -> Survey:
    if b"opendocument.spreadsheet" not in parts.get("mimetype", b""):
        raise UnreadableFile(Message("This is no workbook that can be read. Save it as XLSX or CSV."))
    found, size = Survey(), 0
    extents: dict[str, tuple[int, int]] = {}
    for sheet, rows, columns, cell in _filled(parts[MAIN_PART]):
        extents[sheet] = rows.stop, max(columns.stop, extents.get(sheet, (0, 0))[1])
        check_extent(rows.stop - 1, sum(height * width for height, width in extents.values()))
        size += len(rows) * len(columns) * _length(cell)
        if size > limits.WORKBOOK_EXPANDED_BYTES:
            raise expands_too_far(limits.WORKBOOK_EXPANDED_BYTES)
        if cell.get(_OFFICE + "value-type") == "percentage":
            found.percent[sheet] += product(rows, columns)
        elif cell.get(_TABLE + "formula") and not cell.get(_OFFICE + "value-type") and not len(cell):
            found.uncalculated[sheet] += product(rows, columns)
    return found


def _filled(xml: bytes) -> Iterator[_Block]:
    sheet, row = "", 0
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == _TABLE + "table":
            sheet, row = element.get(_TABLE + "name", ""), 0
        elif event == "end" and element.tag == _TABLE + "table-row":
            rows, column = range(row, row + _repeats(element, "rows")), 0
            for cell in element:
                columns = range(column, column + _repeats(cell, "columns"))
                if len(cell) or cell.get(_OFFICE + "value-type") or cell.get(_TABLE + "formula"):
                    yield _Block(sheet, rows, columns, cell)
                column = columns.stop
            row = rows.stop
            element.clear()


def _repeats(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}-repeated", 1)))


def _length(cell: Element) -> int:
    """A run of spaces is stored as its length."""
    spaces = sum(abs(int(run.get(_TEXT + "c", 1))) for run in cell.iter(_TEXT + "s"))
    return spaces + sum(map(len, cell.itertext())) + len(cell.get(_OFFICE + "string-value", ""))
