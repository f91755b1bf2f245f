"""The marks as tables with one row a student: for scripts, for a decimal-comma Excel, and as a workbook."""

import re
from typing import Any

from grader.grading.results import Results, StudentResult
from grader.views.spreadsheets import (
    TEXT,
    OutputRow,
    csv_cell,
    csv_file,
    delimited,
    table_sheet,
    workbook,
    write_cell,
)

TABLE_FILES = ("grades.csv", "grades-decimal-comma.csv", "grades.xlsx")

# A spreadsheet would turn these ids into another number or a date: 007, 010190-1234, 12E3, 16 digits.
_NUMBER_LIKE = re.compile(r"(?![1-9][0-9]{0,10}$)[0-9][0-9eE.,-]*")
_COLUMNS = {"student": 14, "name": 26, "status": 14, "score": 8, "max_score": 11, "percent": 9}


def grade_tables(results: Results) -> dict[str, bytes]:
    """By file name."""
    rows = grade_rows(results)
    return dict(zip(TABLE_FILES, (csv_file(rows), _decimal_comma_csv(rows), _workbook(rows)), strict=True))


def part_ids(results: Results) -> list[str]:
    """Every part that anyone was marked on, in sheet order. Variants need not ask the same parts."""
    ids = dict.fromkeys(part.id for student in results.students for part in student.parts)
    return sorted(ids, key=lambda part: int(part.partition(".")[0]))


def grade_rows(results: Results) -> list[OutputRow]:
    """The header and the students. Where there is no mark the cell is None, never 0."""
    parts = part_ids(results)
    header: OutputRow = [*_COLUMNS, *parts, "late_penalty", "override"]
    return [header, *(_row(student, parts) for student in results.students)]


def _row(student: StudentResult, parts: list[str]) -> OutputRow:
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


def _decimal_comma_csv(rows: list[OutputRow]) -> bytes:
    lines = [[csv_cell(cell, ",") for cell in row] for row in rows]
    for line in lines:
        if _NUMBER_LIKE.fullmatch(line[0]):
            line[0] = f'="{line[0]}"'
    return delimited(lines, ";")


def _workbook(rows: list[OutputRow]) -> bytes:
    def fill(book: Any) -> None:
        widths = [(str(heading), _COLUMNS.get(str(heading), 12) + 2) for heading in rows[0]]
        numbers = range(list(_COLUMNS).index("score"), len(widths) - 1)
        sheet = table_sheet(book, "Grades", widths, len(rows) - 1, frozen=1, centred=numbers)
        text, centred = book.add_format(TEXT), book.add_format({"align": "center"})
        for line, row in enumerate(rows[1:], 1):
            for column, cell in enumerate(row):
                write_cell(sheet, line, column, cell, centred if column in numbers else text)

    return workbook(fill)
