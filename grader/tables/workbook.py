"""XLSX workbooks. Calamine reads the values; the package is opened here for what calamine does not tell."""

import datetime
import io
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from xml.etree import ElementTree

from grader.common import limits
from grader.language import Message
from grader.tables.archives import damaged, expands_too_far, open_zip, read_member
from grader.tables.grid import Grid, Row, StoredDate, StoredNumber, UnreadableFile, check_extent

Parts = Mapping[str, bytes]

_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["']""")
_EMPTY_CELL = re.compile(rb"<c [^<>]*/>")
_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
_ROW = re.compile(rb"<(?:\w+:)?row[\s>/]")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[ >/]")
_STRING_USE = re.compile(rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")
_BUILT_IN_PERCENT_FORMATS = {"9", "10"}


def read_workbook(content: bytes, *, percentages: bool = False) -> list[Grid]:
    """The visible sheets that hold anything. With `percentages`, a cell shown as 27% reads `27%`."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    parts = _parts(content)
    _check_size(parts)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets: dict[str, list[list[Any]]] = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
        shown_as_percent = _percent_cells(parts) if percentages else {}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in calamine is no `Exception`.
        raise damaged() from None
    grids = []
    for name, values in sheets.items():
        rows = [Row(number, list(map(_text, cells))) for number, cells in enumerate(values, 1)]
        for row, column in shown_as_percent.get(name, ()):
            if 0 < row <= len(rows) and isinstance(cell := rows[row - 1].cell(column - 1), StoredNumber):
                rows[row - 1].cells[column - 1] = StoredNumber(f"{Decimal(cell.rstrip('%')).scaleb(2):f}%")
        grids.append(Grid([row for row in rows if any(row.cells)], sheet=name))
    return [grid for grid in grids if grid.rows]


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


def _parts(content: bytes) -> Parts:
    with open_zip(io.BytesIO(content)) as archive:
        # Calamine would fall back on other formats, whose size is not checked here.
        kinds = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist())
        if kinds != {"xl/workbook.xml"}:
            raise UnreadableFile(Message("This is not an XLSX workbook. Save it as XLSX or CSV."))
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.WORKBOOK_EXPANDED_BYTES:
            raise expands_too_far(limits.WORKBOOK_EXPANDED_BYTES)
        return {member.filename: read_member(archive, member) for member in members}


def _check_size(parts: Parts) -> None:
    """Calamine fills the rectangle out to a sheet's farthest cell, and copies a string for each use."""
    strings = _SHARED_STRING.split(parts.get("xl/sharedStrings.xml", b""))[1:]
    cells = copied = 0
    for xml in parts.values():
        if b"sheetData" in xml:
            check_extent(0, xml.count(b"</c>"))
            check_extent(xml.count(b"</row>") - 1, 0)
            rows, columns = _extent(_EMPTY_CELL.sub(b"", xml))
            cells += rows * columns
            check_extent(rows - 1, cells)
            copied += sum(len(strings[i]) for i in map(int, _STRING_USE.findall(xml)) if i < len(strings))
    if copied > limits.WORKBOOK_EXPANDED_BYTES:
        raise expands_too_far(limits.WORKBOOK_EXPANDED_BYTES)


def _extent(xml: bytes) -> tuple[int, int]:
    """No fewer rows and columns than the sheet's values span."""
    places = _PLACE.findall(xml)
    letters = [column[:8] for column, _ in places if column]
    columns = max(map(_column, set(letters)), default=0)
    if len(letters) >= len(_CELL.findall(xml)):
        return max((int(row[:12]) for column, row in places if column), default=0), columns
    # A cell or row that states no place follows the one before it.
    rows = _ROW.split(xml)
    last = max((int(row[:12]) for _, row in places), default=0)
    return last + len(rows) - 1, columns + max(len(_CELL.findall(row)) for row in rows)


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _percent_cells(parts: Parts) -> dict[str, list[tuple[int, int]]]:
    """By sheet, the row and column of each cell with a percent format."""
    styles = _percent_styles(parts)
    if not styles:
        return {}
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
    found = {}
    for sheet in ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind("{*}sheets/*"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        cells = ElementTree.fromstring(parts[f"xl/{targets[link]}"]).iterfind(".//{*}c")
        places = [cell.get("r", "") for cell in cells if cell.get("s", "0") in styles]
        matches = filter(None, (re.fullmatch(r"([A-Z]+)(\d+)", place) for place in places))
        found[sheet.get("name", "")] = [(int(match[2]), _column(match[1].encode())) for match in matches]
    return found


def _percent_styles(parts: Parts) -> set[str]:
    styles = ElementTree.fromstring(parts.get("xl/styles.xml", b"<none/>"))
    formats = _BUILT_IN_PERCENT_FORMATS | {
        own.get("numFmtId", "")
        for own in styles.iterfind("{*}numFmts/*")
        # A quoted or escaped sign is only text beside the number.
        if "%" in re.sub(r'"[^"]*"|\\.', "", own.get("formatCode", ""))
    }
    return {str(i) for i, xf in enumerate(styles.iterfind("{*}cellXfs/*")) if xf.get("numFmtId") in formats}
