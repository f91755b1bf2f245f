"""One zip for each student, and a mail-merge table that says where each is."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.assignment.handout_paths import SHEET_PDF, has_pdfs
from grader.common.storage import write_whole
from grader.common.text import inert
from grader.exports.request import Exported, ExportRequest
from grader.exports.zips import zipped
from grader.tables.records import Student
from grader.views.print.pdf import compile_all
from grader.views.print.sheet import sheet_pdf
from grader.views.report.grade_tables import spreadsheet_text
from grader.views.sheet.handouts import handout_files
from grader.views.sheet.page import shown_sheet

_HEADER = ("email", "name", "student", "attachment")
_MOST_NAMED = 10


def export(request: ExportRequest) -> Exported:
    assignment, with_pdf = request.assignment, has_pdfs(request.folder)
    out = request.place("handouts").resolve()

    def pack(student: str) -> Path:
        # Made anew, since the instructor may have tried out a handout and left the answers in it.
        paper, path = assignment.paper(student), out / f"{student}.zip"
        files: dict[str, str | bytes] = {**handout_files(assignment, paper)}
        if with_pdf:
            files[SHEET_PDF] = sheet_pdf(shown_sheet(assignment, paper), assignment.language)
        write_whole(path, zipped(files))
        return path

    zips = compile_all(pack, list(assignment.enrolments), "Packing handouts", request.progress)
    students = assignment.students
    rows = [
        _HEADER,
        *((_email(s), inert(s.name), s.id, str(path)) for s, path in zip(students, zips, strict=True)),
    ]
    write_whole(out / "mail-merge.csv", _csv(rows))
    write_whole(out / "mail-merge.xlsx", _workbook(rows))
    return Exported((out, out / "mail-merge.csv", out / "mail-merge.xlsx"), tuple(_notes(students)))


def _email(student: Student) -> str:
    return inert(student.email or (student.id if "@" in student.id else ""))


def _notes(students: Sequence[Student]) -> Iterator[str]:
    yield "There is one zip for each student. Send each student only their own."
    if lacking := [student.id for student in students if not _email(student)]:
        named = ", ".join(lacking[:_MOST_NAMED]) + ", ..." * (len(lacking) > _MOST_NAMED)
        yield f"The roster gave no e-mail address for {len(lacking)} of {len(students)}: {named}"


def _csv(rows: Sequence[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_text, row) for row in rows)
    # Without the byte-order mark Excel and Word read the file in the computer's legacy code page.
    return f"\ufeff{text.getvalue()}"


def _workbook(rows: Sequence[Sequence[str]]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Handouts")
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write_string(number, column, cell)
        sheet.autofit()
    return content.getvalue()
