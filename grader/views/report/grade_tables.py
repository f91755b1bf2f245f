"""The marks as tables with one row a student: for scripts, for a decimal-comma Excel, and as a workbook."""

import csv
import io
import re
from datetime import datetime

from grader.grading.results import Results, StudentResult

Cell = str | float | None
Row = list[Cell]

TABLE_FILES = ("grades.csv", "grades-decimal-comma.csv", "grades.xlsx")

# A spreadsheet would turn these ids into another number or a date: 007, 010190-1234, 12E3, 16 digits.
_NUMBER_LIKE = re.compile(r"(?![1-9][0-9]{0,10}$)[0-9][0-9eE.,-]*")
# A cell also starts after a comma, semicolon or tab if the file is opened with another separator than ours.
_FORMULA_START = re.compile(r"(?:^|(?<=[,;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")
_COLUMNS = {"student": 14, "name": 26, "status": 14, "score": 8, "max_score": 11, "percent": 9}


def grade_tables(results: Results) -> dict[str, bytes]:
    """By file name."""
    rows = grade_rows(results)
    return dict(zip(TABLE_FILES, (_csv(rows), _decimal_comma_csv(rows), _workbook(rows)), strict=True))


def part_ids(results: Results) -> list[str]:
    """Every part that anyone was marked on, in sheet order. Variants need not ask the same parts."""
    ids = dict.fromkeys(part.id for student in results.students for part in student.parts)
    return sorted(ids, key=lambda part: int(part.partition(".")[0]))


def grade_rows(results: Results) -> list[Row]:
    """The header and the students. Where there is no mark the cell is None, never 0."""
    parts = part_ids(results)
    header: Row = [*_COLUMNS, *parts, "late_penalty", "override"]
    return [header, *(_row(student, parts) for student in results.students)]


def _row(student: StudentResult, parts: list[str]) -> Row:
    scores = {part.id: part.score for part in student.parts if student.score is not None}
    percent = None if student.percent is None else round(student.percent, 2)
    overrides = [(part.id, part.override) for part in student.parts] + [("total", student.override)]
    notes = [f"{what}: {note}" if note else what for what, note in overrides if note is not None]
    notes += [f"adjusted by {student.adjustment:+g}"] * bool(student.adjustment)
    return [
        *(student.id, student.name or None, student.status, student.score, student.max_score, percent),
        *(scores.get(part) for part in parts),
        student.penalty or None,
        "; ".join(notes) or None,
    ]


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell, with an apostrophe in front where a spreadsheet would take it for a formula."""
    return _FORMULA_START.sub("'", text)


def _written(cell: Cell, decimal_mark: str) -> str:
    if isinstance(cell, str):
        return spreadsheet_text(cell)
    return "" if cell is None else f"{cell:.12g}".replace(".", decimal_mark)


def _csv(rows: list[Row]) -> bytes:
    return _delimited([[_written(cell, ".") for cell in row] for row in rows], ",")


def _decimal_comma_csv(rows: list[Row]) -> bytes:
    lines = [[_written(cell, ",") for cell in row] for row in rows]
    for line in lines:
        if _NUMBER_LIKE.fullmatch(line[0]):
            line[0] = f'="{line[0]}"'
    return _delimited(lines, ";")


def _delimited(lines: list[list[str]], separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(lines)
    # Without the byte-order mark Excel reads the file in the computer's legacy code page.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _workbook(rows: list[Row]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that equal marks give equal bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet("Grades")
        as_text = book.add_format({"num_format": "@"})
        for column, width in enumerate(_COLUMNS.values()):
            sheet.set_column(column, column, width, as_text if column < 2 else None)
        sheet.set_column(len(_COLUMNS), len(rows[0]) - 1, 12)
        sheet.set_row(0, None, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    # XlsxWriter takes a string of the form <r>...</r> for ready-made XML.
                    sheet.write_string(line, column, f"{cell} " if cell.endswith("</r>") else cell)
                elif cell is not None:
                    sheet.write_number(line, column, cell)
    return content.getvalue()
