"""What an assignment hands back: the scores that are final, and those students' feedback."""

from collections.abc import Callable

from grader.common.parallel import map_all
from grader.exports.request import ExportRequest
from grader.exports.scores import Score, ScoreColumn, note
from grader.exports.sent import load_sent
from grader.grading.results import StudentResult, feedback_path
from grader.submission.gathering.accounts import PlatformAccount, upload_in
from grader.tables.register import Register
from grader.views.feedback.page import feedback_page
from grader.views.feedback.text import feedback_text


def score_column(request: ExportRequest) -> ScoreColumn:
    results = request.results.students
    return ScoreColumn(
        request.assignment.spec.title,
        request.assignment.students,
        {result.id: Score(result.score, result.max_score) for result in results if result.score is not None},
        [result.id for result in results if result.status == "excused"],
        uploaders=_uploaders(request),
        sent=None if request.replace else load_sent(request.folder),
    )


def _uploaders(request: ExportRequest) -> dict[str, PlatformAccount]:
    """A group's file came from one member's account, which must not stand for the others."""
    uploads = {result.id: upload_in((result.file or "").split("/")) for result in request.results.students}
    accounts = {student: upload.account for student, upload in uploads.items() if upload}
    if not request.assignment.spec.groups:
        return accounts
    register = Register(request.assignment.students)
    return {
        student: account
        for student, account in accounts.items()
        if student == (register.by_account(account.kind, account.number) or register.find(account.name))
    }


def left_out(request: ExportRequest) -> list[str]:
    """Who gets no grade, and why."""
    students = request.results.students
    return [
        *note("No grade is written for missing students", [s.id for s in students if s.status == "missing"]),
        *note("No grade is written until you review", [s.id for s in students if s.status == "needs-review"]),
    ]


def feedback_pages(request: ExportRequest, students: list[str]) -> dict[str, bytes]:
    """The pages that `grade` wrote, or would have written without `--no-feedback`."""

    def page(result: StudentResult) -> bytes:
        path = feedback_path(request.folder, result.id)
        return path.read_bytes() if path.exists() else feedback_page(request.assignment, result).encode()

    return _for_each(request, students, page)


def feedback_texts(request: ExportRequest, students: list[str]) -> dict[str, bytes]:
    def text(result: StudentResult) -> bytes:
        return feedback_text(request.assignment, result).encode("utf-8-sig")

    return _for_each(request, students, text)


def _for_each(
    request: ExportRequest, students: list[str], make: Callable[[StudentResult], bytes]
) -> dict[str, bytes]:
    results = {result.id: result for result in request.results.students}
    made = map_all(make, [results[student] for student in students], "Writing feedback", request.progress)
    return dict(zip(students, made, strict=True))
