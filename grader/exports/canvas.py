"""Grades and feedback for Canvas: one column of its gradebook, and a zip for "Re-Upload Submissions"."""

import re

from grader.common.errors import GraderError, suggestion
from grader.common.parallel import map_all
from grader.exports import gradebook
from grader.exports.gradebook import Gradebook, Table, graded, note, scaled
from grader.exports.request import Exported, ExportRequest
from grader.tables import platforms
from grader.tables.grid import Row
from grader.tables.headers import folded, roles_in
from grader.tables.platforms import CANVAS_ID
from grader.views.feedback.text import feedback_text

# The import reads these by position, and in English whatever the export's language.
_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_NOT_TO_BE_GRADED = ("EX", "N/A")


def export(request: ExportRequest) -> Exported:
    table, notes = _filled(request, gradebook.read_gradebook(request.into)) if request.into else _new(request)
    files, lacking = _feedback(request)
    notes += [*gradebook.ungraded_notes(request), *lacking]
    return gradebook.write(request, "canvas-grades.csv", table, files, notes)


def _filled(request: ExportRequest, book: Gradebook) -> tuple[Table, list[str]]:
    """Only graded students and one column: Canvas takes every cell, even an empty one, for a change."""
    if not platforms.is_canvas(book.header):
        raise GraderError(f"{book.path} is not a Canvas gradebook. In Canvas, open Grades and choose Export.")
    rows = gradebook.rows_of_students(request, book, CANVAS_ID)
    column = _column(request, book)
    stated = next((row.cell(column) for row in book.body if platforms.is_points_row(row)), "")
    maximum = gradebook.maximum_in(stated)
    table, absent, excused, changed = [[*_IDENTITY, book.header.cells[column]]], [], [], []
    for result in graded(request):
        row = rows.get(result.id)
        if row is None:
            absent.append(result.id)
        elif row.cell(column).upper() in _NOT_TO_BE_GRADED:
            excused.append(result.id)
        else:
            table.append([*_identity(row, book.header), scaled(result, maximum)])
            changed += [result.id] * (row.cell(column).replace(",", ".") not in ("", table[-1][-1]))
    scale = f"out of {maximum}" if maximum else "unscaled, as the column states no points"
    return table, [
        f"Wrote {len(table) - 1} grades for `{table[0][-1]}`, {scale}. In Grades, choose Import.",
        *note("The import will change the grades that Canvas has for", changed),
        *note("Left as excused or not assigned", excused),
        *note(f"Graded, but not in {book.path.name}", absent),
    ]


def _identity(row: Row, header: Row) -> list[str]:
    roles = roles_in(header.cells)
    section = next((i for i, cell in enumerate(header.cells) if folded(cell) in ("section", "sektion")), None)
    others = (roles["id"], roles.get("sis_id"), roles.get("username"), section)
    return [", ".join(row.cells[: roles["id"]]), *map(row.cell, others)]


def _column(request: ExportRequest, book: Gradebook) -> int:
    """The one that is named, else the one with the assignment's title, else the only one if it is empty."""
    headers = book.header.cells
    titles = {i: match[1] for i, cell in enumerate(headers) if (match := _ASSIGNMENT.fullmatch(cell))}
    if not titles:
        raise GraderError(f"{book.path} has no assignment columns. Publish the assignment and export again.")
    wanted = request.column or request.assignment.spec.title
    exact = [i for i, title in titles.items() if wanted in (title, headers[i])]
    # Punctuation is kept, since `Quiz 1.1` is not `Quiz 11`.
    fits = exact or [
        i for i, title in titles.items() if title.casefold().split() == wanted.casefold().split()
    ]
    if not fits and not request.column and len(titles) == 1:
        students = [row for row in book.body if platforms.is_canvas_student(row, book.header)]
        fits = [i for i in titles if all(row.cell(i).upper() in ("", *_NOT_TO_BE_GRADED) for row in students)]
    if len(fits) != 1:
        raise GraderError(
            f"{book.path}: {'several columns are' if fits else 'no column is'} called `{wanted}`. "
            "Name the one to fill in with --column. "
            f"{suggestion(wanted, [headers[i] for i in fits or titles])}"
        )
    return fits[0]


def _new(request: ExportRequest) -> tuple[Table, list[str]]:
    """From the roster alone. With no points row, an assignment that Canvas already has keeps its points."""
    title = request.column or request.assignment.spec.title
    table = [[*_IDENTITY, title]]
    for result in graded(request):
        student = request.assignment.enrolments[result.id].student
        # `ID` is Canvas's own number: any other there could be a different student's.
        number = student.aliases.get(CANVAS_ID, "")
        sis_id, login = student.aliases.get("sis_id", student.id), student.aliases.get("username", student.id)
        table.append([student.name or student.id, number, sis_id, login, "", scaled(result, None)])
    maximum = max((result.max_score for result in request.results.students), default=0)
    return table, [
        f"Wrote {len(table) - 1} grades for `{title}`, out of {maximum:g}. In Grades, choose Import.",
        "To scale them to the points set in Canvas and leave excused students alone, add --into GRADEBOOK.",
    ]


def _feedback(request: ExportRequest) -> tuple[dict[str, bytes], list[str]]:
    """Canvas finds the student by the first two numbers in a name, and only for a file that they uploaded.

    It shows the file under the name of that upload, so the feedback is plain text.
    """
    accounts = {result.id: gradebook.account_of(result, CANVAS_ID) for result in graded(request)}
    names = {
        student: f"feedback_{account.number}_{account.attachment}_feedback.txt"
        for student, account in accounts.items()
        if account and account.attachment
    }
    results = [result for result in graded(request) if result.id in names]
    texts = map_all(
        lambda result: feedback_text(request.assignment, result),
        results,
        "Writing feedback",
        request.progress,
    )
    files = {names[result.id]: text.encode("utf-8-sig") for result, text in zip(results, texts, strict=True)}
    return files, [
        *(["For the zip, choose Re-Upload Submissions on the assignment's page."] if files else []),
        *note(
            "No feedback is packed, as no file of theirs came from Canvas",
            [s for s in accounts if s not in names],
        ),
    ]
