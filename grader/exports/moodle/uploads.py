"""The uploads of an assignment. Sheets and feedback both reach students as Moodle's feedback files."""

import re
from collections.abc import Mapping

from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.exports import gradebook, returning
from grader.exports.gradebook import Gradebook
from grader.exports.handouts import each_handout
from grader.exports.moodle.grades import grade_file
from grader.exports.request import Exported, ExportRequest
from grader.exports.scores import ScoreColumn, note
from grader.exports.zips import zipped
from grader.tables import platforms
from grader.tables.grid import Row
from grader.tables.platforms import MOODLE_PARTICIPANT

_UPLOAD_ZIP = "For the zip, choose Upload multiple feedback files in a zip."
_WORKFLOW = "This assignment has a marking workflow, so students see nothing until you set it to Released."


def export_sheets(request: ExportRequest) -> Exported:
    path = request.destination("moodle-sheets.zip")
    book = gradebook.read_gradebook(request.into) if request.into else None
    if book is None or not _is_worksheet(book):
        raise GraderError(
            "Moodle hands out files by the participant numbers in the assignment's grading worksheet."
            " In the assignment, choose Download grading worksheet, and give that file (--into)."
        )
    students = request.assignment.students
    linked = {student.aliases.get(MOODLE_PARTICIPANT) for student in students}
    if platforms.is_anonymous(book.header) and linked.isdisjoint(
        map(platforms.participant_number, book.body)
    ):
        raise GraderError(
            f"{book.path} is anonymous, so it does not say who is who. Use one that was downloaded before"
            " anonymous submissions were turned on, or generate a new assignment with this one as its roster."
        )
    numbers = _numbers(book.rows_of(students, {}))
    handouts = each_handout(request, list(numbers), lambda _, files: files)
    members = {
        _place(student, numbers[student], name): content
        for student, files in zip(numbers, handouts, strict=True)
        for name, content in files.items()
    }
    write_whole(path, zipped(members))
    known = set(numbers.values())
    strangers = [row.cells[0] for row in book.body if platforms.participant_number(row) not in known]
    notes = (
        f"Packed {len(numbers)} sheets. In the assignment, choose Upload multiple feedback files in a zip.",
        *note(f"Not in {book.path.name}", [s for s in request.assignment.enrolments if s not in numbers]),
        *note("No sheet until you run generate with the worksheet as the roster", strangers),
        *_workflow_notes(book),
    )
    return Exported((path,), notes)


def export_grades(request: ExportRequest) -> Exported:
    column = returning.score_column(request)
    book = gradebook.read_gradebook(request.into) if request.into else None
    # Not the roster's numbers: they may be from another assignment's worksheet.
    numbers = {s: a.number for s, a in column.uploaders.items() if a.kind == MOODLE_PARTICIPANT}
    notes = []
    if book and _is_worksheet(book):
        uploaded, numbers = numbers, _numbers(book.rows_of(column.students, column.uploaders))
        notes += [*_misfits(book, uploaded, numbers), *_workflow_notes(book)]
    grades, files = grade_file(column, book, request.column), _feedback(request, column, numbers)
    notes += [
        *[_UPLOAD_ZIP] * bool(files),
        *returning.left_out(request),
        *note(
            "No feedback is packed without a participant number, which the grading worksheet gives (--into)",
            [student for student in column.scores if student not in numbers],
        ),
    ]
    return gradebook.write(request, column, "moodle-grades.csv", grades, files, notes)


def _feedback(request: ExportRequest, column: ScoreColumn, numbers: Mapping[str, str]) -> dict[str, bytes]:
    pages = returning.feedback_pages(request, [student for student in column.scores if student in numbers])
    return {_place(student, numbers[student], "feedback.html"): page for student, page in pages.items()}


def _place(student: str, number: str, name: str) -> str:
    """Moodle splits the folder's name at underscores. The last one suits its old versions and its new."""
    label = re.sub(r"[\W_]+", " ", student, flags=re.ASCII).strip() or "Participant"
    return f"{label}_{number}_assignsubmission_file_/{name}"


def _is_worksheet(book: Gradebook) -> bool:
    return platforms.is_worksheet(book.header, book.body)


def _numbers(rows: Mapping[str, Row]) -> dict[str, str]:
    return {student: platforms.participant_number(row) for student, row in rows.items()}


def _workflow_notes(book: Gradebook) -> list[str]:
    return [_WORKFLOW] * (platforms.worksheet_columns(book.header).workflow is not None)


def _misfits(book: Gradebook, uploaded: Mapping[str, str], listed: Mapping[str, str]) -> list[str]:
    """Those whose number differs between the zip and the worksheet. If all do, it is the wrong worksheet."""
    both = [student for student in uploaded if student in listed]
    misfits = [student for student in both if uploaded[student] != listed[student]]
    if misfits and misfits == both:
        student = misfits[0]
        raise GraderError(
            f"{book.path} is another assignment's worksheet: {student} is participant {listed[student]}"
            f" there, but {uploaded[student]} in the files that were graded."
            " Download the worksheet from the same assignment as the zip."
        )
    return note("Graded from the upload of another participant number than the worksheet's", misfits)
