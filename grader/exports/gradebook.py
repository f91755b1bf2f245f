"""What filling in a Canvas gradebook and a Moodle worksheet have in common."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path

from grader.common.errors import GraderError, told_at
from grader.common.storage import write_whole
from grader.exports.request import Exported, ExportRequest
from grader.exports.scores import ScoreColumn, note
from grader.exports.sent import remember_sent
from grader.exports.zips import zipped
from grader.submission.gathering.accounts import PlatformAccount
from grader.tables.files import read_grids
from grader.tables.grid import Grid, Row
from grader.tables.records import Student
from grader.tables.register import Register
from grader.tables.roster import find_header, list_students
from grader.views.spreadsheets import spreadsheet_text

_HIGHEST_MAXIMUM = 10**6


@dataclass(frozen=True)
class Gradebook:
    """The instructor's own export."""

    path: Path
    grid: Grid
    header: Row

    @property
    def body(self) -> list[Row]:
        return [row for row in self.grid.rows if row.number > self.header.number]

    def rows_of(
        self, students: Sequence[Student], uploaders: Mapping[str, PlatformAccount]
    ) -> dict[str, Row]:
        """Each student's row: by id, e-mail address or account, else by the account their file came from."""
        register = Register(students)
        with told_at(str(self.path)):
            listed = list_students(self.grid)
        rows: dict[str, Row] = {}
        unmatched: dict[tuple[str, str], Row] = {}
        for entry in listed:
            if not (student := register.same_as(entry.student)):
                unmatched |= dict.fromkeys(entry.student.aliases.items(), entry.row)
            elif (first := rows.setdefault(student, entry.row)) is not entry.row:
                raise GraderError(
                    f"{self.path}: rows {first.number} and {entry.row.number} both match {student}."
                )
        for key, (student, *others) in _by_account(uploaders).items():
            if key in unmatched and not others:
                rows.setdefault(student, unmatched[key])
        if not rows:
            raise GraderError(f"{self.path}: no row matches a student of the class by id or e-mail address.")
        return rows


@dataclass(frozen=True)
class GradeFile:
    """The table to upload, and what to tell the instructor about it."""

    rows: Sequence[Sequence[str]]
    notes: Sequence[str]

    def text(self) -> str:
        text = io.StringIO()
        csv.writer(text).writerows(map(spreadsheet_text, row) for row in self.rows)
        return text.getvalue()


def read_gradebook(path: Path) -> Gradebook:
    grid = next(iter(read_grids(path)), None)
    if grid is None or not grid.rows:
        raise GraderError(f"{path} holds no table.")
    return Gradebook(path, grid, grid.rows[find_header(grid) or 0])


def _by_account(uploaders: Mapping[str, PlatformAccount]) -> dict[tuple[str, str], list[str]]:
    students: dict[tuple[str, str], list[str]] = {}
    for student, account in uploaders.items():
        students.setdefault((account.kind, account.number), []).append(student)
    return students


def number_in(cell: str) -> Decimal | None:
    """As both platforms do, this takes the last point or comma for the decimal mark."""
    whole, mark, decimals = "".join(cell.split()).replace(",", ".").rpartition(".")
    try:
        number = Decimal(whole.replace(".", "") + mark + decimals)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def maximum_in(cell: str) -> Decimal | None:
    number = number_in(cell)
    return number if number is not None and 0 < number < _HIGHEST_MAXIMUM else None


def replaces(grade: Decimal | str, cell: str) -> bool:
    """Whether the platform has another grade. A lone dash is Moodle's empty cell."""
    return cell not in ("", "-") and grade not in (cell, number_in(cell))


def is_platforms_own(column: ScoreColumn, student: str, cell: str, maximum: Decimal | None) -> bool:
    """Whether the platform has a grade that no export gave it, such as one that a teacher typed there."""
    if column.sent is None or cell in ("", "-"):
        return False
    scores = (*column.sent.scores.get(student, ()), *filter(None, [column.scores.get(student)]))
    grades = {score.out_of(scale) for score in scores for scale in (maximum, None)}
    return number_in(cell) not in grades | {min(grade, maximum or grade) for grade in grades}


def kept_note(platform: str, students: Sequence[str]) -> list[str]:
    remedy = (
        "To keep such a grade, set it here too (grader decide). Or export again, and replace it (--replace)."
    )
    said = note(f"Left out, since {platform} has a grade that did not come from here", students)
    return [*said, remedy] if said else []


def write(
    request: ExportRequest,
    column: ScoreColumn,
    name: str,
    grades: GradeFile,
    feedback: Mapping[str, bytes],
    notes: Sequence[str],
) -> Exported:
    """The table, and a zip of feedback beside it. An earlier zip is removed, as it may show other marks."""
    table = request.destination(name)
    archive = request.allowed(table.with_name(f"{table.stem.removesuffix('-grades')}-feedback.zip"))
    remember_sent(request.folder, column)
    write_whole(table, grades.text())
    if feedback:
        write_whole(archive, zipped(feedback))
        return Exported((table, archive), (*grades.notes, *notes))
    removed = [f"Removed {archive}, which was of earlier results."] * archive.exists()
    archive.unlink(missing_ok=True)
    return Exported((table,), (*grades.notes, *notes, *removed))
