"""One zip for each student, and a mail-merge table that says where each is."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from grader.assignment.handout_paths import SHEET_PDF, has_pdfs
from grader.common.storage import write_whole
from grader.exports.mail_merge import Letter, write_mail_merge
from grader.exports.request import Exported, ExportRequest
from grader.exports.zips import zipped
from grader.views.print.pdf import compile_all
from grader.views.print.sheet import sheet_pdf
from grader.views.sheet.handouts import handout_files
from grader.views.sheet.page import shown_sheet

R = TypeVar("R")
Files = Mapping[str, str | bytes]


def export(request: ExportRequest) -> Exported:
    out, students = request.place("handouts").resolve(), request.assignment.students

    def pack(student: str, files: Files) -> Path:
        write_whole(path := out / f"{student}.zip", zipped(files))
        return path

    zips = each_handout(request, [student.id for student in students], pack)
    letters = [Letter(student, path) for student, path in zip(students, zips, strict=True)]
    return write_mail_merge(out, letters, ["There is one zip for each student. Send each only their own."])


def each_handout(request: ExportRequest, students: Sequence[str], use: Callable[[str, Files], R]) -> list[R]:
    """The files are made anew, since the instructor may have tried out a handout and left answers in it."""
    assignment, with_pdf = request.assignment, has_pdfs(request.folder)

    def make(student: str) -> R:
        paper = assignment.paper(student)
        files: dict[str, str | bytes] = {**handout_files(assignment, paper)}
        if with_pdf:
            files[SHEET_PDF] = sheet_pdf(shown_sheet(assignment, paper), assignment.language)
        return use(student, files)

    return compile_all(make, students, "Packing handouts", request.progress)
