"""Writing CSV files and workbooks in which text stays text, whatever it starts with."""

import csv
import io
import re
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import datetime
from typing import Any

OutputCell = str | float | None
OutputRow = list[OutputCell]

_HEADING = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"}
TEXT = {"num_format": "@"}
# As text, so that a spreadsheet keeps what is typed: 0.250 its last zero, 50% its sign, and 1-3 no date.
TO_FILL_IN = TEXT | {"bg_color": "#FFF9DB", "border": 1, "border_color": "#C9CED6"}
MUTED = {"font_color": "#566070"}

# A cell also starts after a comma, semicolon or tab if the file is opened with another separator than ours.
_FORMULA_START = re.compile(r"(?:^|(?<=[,;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell, with an apostrophe in front where a spreadsheet would take it for a formula."""
    return _FORMULA_START.sub("'", text)


def csv_cell(cell: OutputCell, decimal_mark: str = ".") -> str:
    if isinstance(cell, str):
        return spreadsheet_text(cell)
    return "" if cell is None else f"{cell:.12g}".replace(".", decimal_mark)


def csv_file(rows: Iterable[Sequence[OutputCell]]) -> bytes:
    return delimited(([csv_cell(cell) for cell in row] for row in rows), ",")


def delimited(lines: Iterable[Sequence[str]], separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(lines)
    # Without the byte-order mark Excel reads the file in the computer's legacy code page.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def workbook(fill: Callable[[Any], None]) -> bytes:
    """`fill` is given XlsxWriter's empty workbook."""
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that equal tables give equal bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        fill(book)
    return content.getvalue()


def table_sheet(
    book: Any,
    name: str,
    widths: Sequence[tuple[str, float]],
    rows: int,
    frozen: int,
    centred: Container[int] = (),
) -> Any:
    """A worksheet with these headings, which stay in view with the first `frozen` columns."""
    sheet = book.add_worksheet(name)
    for column, (text, width) in enumerate(widths):
        sheet.set_column(column, column, width)
        write_cell(
            sheet,
            0,
            column,
            text,
            book.add_format(_HEADING | {"align": "center" if column in centred else "left"}),
        )
    sheet.freeze_panes(1, frozen)
    sheet.autofilter(0, 0, rows, len(widths) - 1)
    sheet.set_landscape()
    sheet.set_paper(9)
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    return sheet


def notes_sheet(book: Any, name: str, paragraphs: Iterable[str]) -> None:
    sheet, wrapped = book.add_worksheet(name), book.add_format({"text_wrap": True, "valign": "top"})
    sheet.set_column(0, 0, 110)
    sheet.fit_to_pages(1, 0)
    for row, paragraph in enumerate(paragraphs):
        write_cell(sheet, row, 0, paragraph, wrapped)


def write_cell(sheet: Any, row: int, column: int, cell: OutputCell, style: Any = None) -> None:
    if isinstance(cell, str) and cell:
        # XlsxWriter takes a string of the form <r>...</r> for ready-made XML.
        sheet.write_string(row, column, f"{cell} " if cell.endswith("</r>") else cell, style)
    elif isinstance(cell, int | float):
        sheet.write_number(row, column, cell, style)
    else:
        sheet.write_blank(row, column, None, style)
