"""Excel's older format. Calamine would fill every sheet before its size is known, and tells no formats."""

import io
import struct

import olefile
import xlrd

from grader.common import limits
from grader.tables.archives import damaged, expands_too_far
from grader.tables.grid import check_extent
from grader.tables.workbooks.cells import Survey, is_percent_format

_SECTOR_COUNTS = (44, 64, 72)


def read(content: bytes) -> tuple[dict[str, list[list[object]]], Survey]:
    """The values of each visible sheet."""
    book = xlrd.open_workbook(
        file_contents=_stream(content),
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    percent = [is_percent_format(book.format_map[style.format_key].format_str) for style in book.xf_list]
    sheets, survey, cells = {}, Survey(), 0
    for sheet in map(book.sheet_by_index, range(book.nsheets)):
        cells += sum(map(sheet.row_len, range(sheet.nrows)))
        check_extent(sheet.nrows - 1, cells)
        if not sheet.visibility:
            rows = list(sheet.get_rows())
            sheets[sheet.name] = [[_value(cell, book.datemode) for cell in row] for row in rows]
            survey.percent[sheet.name] += (
                (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if percent[cell.xf_index]
            )
    texts = (value for rows in sheets.values() for row in rows for value in row if isinstance(value, str))
    if sum(map(len, texts)) > limits.WORKBOOK_EXPANDED_BYTES:
        raise expands_too_far(limits.WORKBOOK_EXPANDED_BYTES)
    return sheets, survey


def _stream(content: bytes) -> bytes:
    """Left to find it, xlrd follows a damaged file's chain of sectors in a circle until memory runs out."""
    # The header counts the sectors of each table, and olefile reads as many as it says.
    if max(struct.unpack_from("<I", content, place)[0] for place in _SECTOR_COUNTS) > len(content) // 512:
        raise damaged()
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        name = "Workbook" if file.exists("Workbook") else "Book"
        if max(file.get_size(name), file.root.size) > len(content):
            raise damaged()
        return bytes(file.openstream(name).read())


def _value(cell: xlrd.sheet.Cell, datemode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, datemode)
        return moment if cell.value % 1 else moment.date()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
