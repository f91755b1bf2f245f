"""What filling in a Canvas gradebook and a Moodle worksheet have in common."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.exports.request import Exported, ExportRequest
from grader.exports.zips import zipped
from grader.grading.results import StudentResult
from grader.submission.gathering.accounts import Account, upload_in
from grader.submission.records import some_of
from grader.tables.files import read_grids
from grader.tables.grid import Grid, Row
from grader.tables.numbers import is_number
from grader.tables.register import Register
from grader.tables.roster import find_header, list_students
from grader.views.report.grade_tables import spreadsheet_text

Table = list[list[str]]


@dataclass(frozen=True)
class Gradebook:
    """The instructor's own export."""

    path: Path
    grid: Grid
    header: Row

    @property
    def body(self) -> list[Row]:
        return [row for row in self.grid.rows if row.number > self.header.number]


def read_gradebook(path: Path) -> Gradebook:
    grid = next(iter(read_grids(path)), None)
    if grid is None or not grid.rows:
        raise GraderError(f"{path} holds no table.")
    return Gradebook(path, grid, grid.rows[find_header(grid) or 0])


def rows_of_students(request: ExportRequest, book: Gradebook, kind: str) -> dict[str, Row]:
    """Each student's row: by id, e-mail address or account, else by the account their file came from."""
    register = Register(request.assignment.students)
    try:
        listed = list_students(book.grid)
    except GraderError as error:
        raise GraderError(f"{book.path}: {error}") from None
    uploaders: dict[str, list[str]] = {}
    for result in request.results.students:
        if result.status == "graded" and (account := account_of(result, kind)):
            uploaders.setdefault(account.number, []).append(result.id)
    rows: dict[str, Row] = {}
    unmatched = []
    for entry in listed:
        if not (student := register.same_as(entry.student)):
            unmatched.append(entry)
        elif (first := rows.setdefault(student, entry.row)) is not entry.row:
            raise GraderError(
                f"{book.path}: rows {first.number} and {entry.row.number} both match {student}."
            )
    for entry in unmatched:
        if len(students := uploaders.get(entry.student.aliases.get(kind, ""), [])) == 1:
            rows.setdefault(students[0], entry.row)
    if not rows:
        raise GraderError(
            f"{book.path}: no row matches a student of this assignment by id or e-mail address."
        )
    return rows


def account_of(result: StudentResult, kind: str) -> Account | None:
    upload = upload_in((result.file or "").split("/"))
    return upload.account if upload and upload.account.kind == kind else None


def graded(request: ExportRequest) -> list[StudentResult]:
    return [result for result in request.results.students if result.score is not None]


def maximum_in(cell: str) -> Decimal | None:
    """As both platforms do, this takes the last point or comma for the decimal mark."""
    if not is_number(cell) or not cell.isascii():
        return None
    whole, _, decimals = cell.replace(",", ".").rpartition(".")
    maximum = Decimal(
        f"{''.join(filter(str.isdigit, whole))}.{decimals}" if whole else cell.replace(",", ".")
    )
    return maximum if 0 < maximum < 10**6 else None


def scaled(result: StudentResult, maximum: Decimal | None) -> str:
    """The score out of `maximum`, to the two decimals that both platforms show."""
    score = Decimal(str(result.score))
    if maximum is not None and result.max_score:
        score = score * maximum / Decimal(str(result.max_score))
    return str(score.quantize(Decimal("0.01"), ROUND_HALF_UP))


def ungraded_notes(request: ExportRequest) -> list[str]:
    students = request.results.students
    new = sorted(request.assignment.enrolments.keys() - {student.id for student in students})
    return [
        *note("No grade is written for missing students", [s.id for s in students if s.status == "missing"]),
        *note("No grade is written until you review", [s.id for s in students if s.status == "needs-review"]),
        *note("No grade is written for those enrolled since the last grading", new),
    ]


def note(what: str, students: Sequence[str]) -> list[str]:
    """One line, or none if it is about nobody."""
    return [f"{what}: {some_of(students)}."] if students else []


def write(
    request: ExportRequest, name: str, rows: Table, feedback: Mapping[str, bytes], notes: Sequence[str]
) -> Exported:
    """The table, and a zip of feedback beside it. An earlier zip is removed, as it may show other marks."""
    table = request.destination(name)
    archive = request.allowed(table.with_name(f"{table.stem.removesuffix('-grades')}-feedback.zip"))
    write_whole(table, _csv(rows))
    if feedback:
        write_whole(archive, zipped(feedback))
        return Exported((table, archive), tuple(notes))
    removed = [f"Removed {archive}, which was of earlier results."] * archive.exists()
    archive.unlink(missing_ok=True)
    return Exported((table,), (*notes, *removed))


def _csv(rows: Table) -> str:
    text = io.StringIO()
    # A lone dash is Moodle's empty cell, and no formula.
    csv.writer(text).writerows(
        [cell if cell == "-" else spreadsheet_text(cell) for cell in row] for row in rows
    )
    return text.getvalue()
