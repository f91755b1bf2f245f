"""Excel's older format. Calamine would fill every sheet before its size is known, and tells no formats."""

import io

import xlrd

from grader.common import limits
from grader.tables.archives import expands_too_far
from grader.tables.grid import check_extent
from grader.tables.workbooks.cells import Survey, is_percent_format


def read(content: bytes) -> tuple[dict[str, list[list[object]]], Survey]:
    """The values of each visible sheet."""
    book = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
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


def _value(cell: xlrd.sheet.Cell, datemode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, datemode)
        return moment if cell.value % 1 else moment.date()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
