"""What calamine does not tell about an XLSX workbook, and whether it is small enough to open."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from grader.common import limits
from grader.tables.archives import expands_too_far
from grader.tables.grid import check_extent
from grader.tables.workbooks.cells import CellAddress, Parts, Survey, is_percent_format

MAIN_PART = "xl/workbook.xml"

_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_TO_BE_CALCULATED = re.compile(rb"""fullCalcOnLoad\s*=\s*["'](?:1|true)""")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["']""")
_EMPTY_CELL = re.compile(rb"<c [^<>]*/>")
_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
_ROW = re.compile(rb"<(?:\w+:)?row[\s>/]")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[ >/]")
_STRING_USE = re.compile(rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")
_BUILT_IN_PERCENT_FORMATS = {"9", "10"}


def survey(parts: Parts, percentages: bool) -> Survey:
    _check_size(parts)
    found, styles = Survey(), _percent_styles(parts) if percentages else set()
    # XlsxWriter stores 0 for every formula, and asks to have them worked out on opening.
    unworked = (None, "", "0") if _TO_BE_CALCULATED.search(parts[MAIN_PART]) else (None,)
    for name, xml in _sheets(parts):
        for place, cell in _cells(xml) if styles or _FORMULA.search(xml) else ():
            value = cell.findtext("{*}v") or ("" if cell.get("t") in ("str", "inlineStr") else None)
            if cell.find("{*}f") is not None and value in unworked:
                found.uncalculated[name].append(place)
            elif cell.get("s", "0") in styles:
                found.percent[name].append(place)
    return found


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


def _sheets(parts: Parts) -> Iterator[tuple[str, bytes]]:
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
    for sheet in ElementTree.fromstring(parts[MAIN_PART]).iterfind("{*}sheets/*"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        yield sheet.get("name", ""), parts.get(f"xl/{targets.get(link)}", b"<none/>")


def _cells(xml: bytes) -> Iterator[tuple[CellAddress, ElementTree.Element]]:
    """A cell or row that states no place follows the one before it."""
    number = 0
    for row in ElementTree.fromstring(xml).iterfind("{*}sheetData/{*}row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row:
            column = _column(cell.get("r", "").rstrip("0123456789").encode()) or column + 1
            if len(cell):
                check_extent(number - 1, number * column)
                yield (number - 1, column - 1), cell


def _percent_styles(parts: Parts) -> set[str]:
    styles = ElementTree.fromstring(parts.get("xl/styles.xml", b"<none/>"))
    formats = _BUILT_IN_PERCENT_FORMATS | {
        own.get("numFmtId", "")
        for own in styles.iterfind("{*}numFmts/*")
        if is_percent_format(own.get("formatCode", ""))
    }
    return {str(i) for i, xf in enumerate(styles.iterfind("{*}cellXfs/*")) if xf.get("numFmtId") in formats}
