"""Grades and feedback for Canvas: one column of its gradebook, and a zip for "Re-Upload Submissions"."""

import re
from decimal import Decimal

from grader.common.errors import GraderError, suggestion
from grader.exports import gradebook, returning
from grader.exports.gradebook import Gradebook, GradeFile
from grader.exports.request import Exported, ExportRequest
from grader.exports.scores import ScoreColumn, note
from grader.submission.gathering.accounts import PlatformAccount
from grader.tables import platforms
from grader.tables.grid import Row
from grader.tables.headers import folded, roles_in
from grader.tables.platforms import CANVAS_ID

# The import reads these by position, and in English whatever the export's language.
_IDENTITY = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_EXCUSED = "EX"
_NOT_TO_BE_GRADED = (_EXCUSED, "N/A")
# The import takes a header with these words anywhere in it for one of Canvas's own totals.
_TOTAL = re.compile("(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Points|Grade|Status)")


def export(request: ExportRequest) -> Exported:
    column = returning.score_column(request)
    book = gradebook.read_gradebook(request.into) if request.into else None
    grades = grade_file(column, book, request.column)
    names = {s: name for s in column.scores if (name := _feedback_name(column.uploaders.get(s)))}
    files = {names[student]: text for student, text in returning.feedback_texts(request, list(names)).items()}
    notes = [
        *["For the zip, choose Re-Upload Submissions on the assignment's page."] * bool(files),
        *returning.left_out(request),
        *note(
            "No feedback is packed, as no file of theirs came from Canvas",
            [student for student in column.scores if student not in names],
        ),
    ]
    return gradebook.write(request, column, "canvas-grades.csv", grades, files, notes)


def grade_file(column: ScoreColumn, book: Gradebook | None, heading: str | None = None) -> GradeFile:
    """For Grades, Import. `heading` names the gradebook's column, if the title does not."""
    grades = _filled(column, book, heading) if book else _new(column, heading or column.title)
    written = grades.rows[0][-1]
    if found := _TOTAL.search(written):
        remedy = (
            "Rename the assignment in Canvas and export again"
            if book
            else "Give the column another name (--column)"
        )
        raise GraderError(
            f"Canvas's import would skip the column `{written}`, because its name has `{found[0]}` in it."
            f" {remedy}."
        )
    return grades


def _filled(column: ScoreColumn, book: Gradebook, heading: str | None) -> GradeFile:
    """Only one column, and no student without a grade: Canvas takes even an empty cell for a change."""
    if not platforms.is_canvas(book.header):
        raise GraderError(f"{book.path} is not a Canvas gradebook. In Canvas, open Grades and choose Export.")
    rows, index = book.rows_of(column.students, column.uploaders), _index(book, column.title, heading)
    stated = next((row.cell(index) for row in book.body if platforms.is_points_row(row)), "")
    maximum = gradebook.maximum_in(stated)
    grades = {s: score.out_of(maximum) for s, score in column.scores.items()} | dict.fromkeys(
        column.excused, _EXCUSED
    )
    cells = {student: rows[student].cell(index) for student in grades if student in rows}
    kept = [s for s, cell in cells.items() if cell.upper() in _NOT_TO_BE_GRADED]
    theirs = [s for s in cells if s not in kept and gradebook.is_platforms_own(column, s, cells[s], maximum)]
    written = [student for student in cells if student not in {*kept, *theirs}]
    header = [*_IDENTITY, book.header.cells[index]]
    scale = f"out of {maximum}" if maximum else "unscaled, as the column states no points"
    notes = [
        f"Wrote {len(written)} grades for `{header[-1]}`, {scale}. In Grades, choose Import.",
        *note(
            "The import will change the grades that Canvas has for",
            [student for student in written if gradebook.replaces(grades[student], cells[student])],
        ),
        *gradebook.kept_note("Canvas", theirs),
        *note("Left as excused or not assigned", kept),
        *note(f"Graded, but not in {book.path.name}", [student for student in grades if student not in rows]),
    ]
    return GradeFile([header, *([*_identity(rows[s], book.header), str(grades[s])] for s in written)], notes)


def _identity(row: Row, header: Row) -> list[str]:
    roles = roles_in(header.cells)
    section = next((i for i, cell in enumerate(header.cells) if folded(cell) in ("section", "sektion")), None)
    others = (roles["id"], roles.get("sis_id"), roles.get("username"), section)
    return [", ".join(row.cells[: roles["id"]]), *map(row.cell, others)]


def _index(book: Gradebook, title: str, heading: str | None) -> int:
    """The column that is named, else the one with the title, else the only one if it is empty."""
    headers = book.header.cells
    titles = {i: match[1] for i, cell in enumerate(headers) if (match := _ASSIGNMENT.fullmatch(cell))}
    if not titles:
        raise GraderError(f"{book.path} has no assignment columns. Publish the assignment and export again.")
    wanted = heading or title
    exact = [i for i, found in titles.items() if wanted in (found, headers[i])]
    # Punctuation is kept, since `Quiz 1.1` is not `Quiz 11`.
    fits = exact or [
        i for i, found in titles.items() if found.casefold().split() == wanted.casefold().split()
    ]
    if not fits and not heading and len(titles) == 1:
        students = [row for row in book.body if platforms.is_canvas_student(row, book.header)]
        fits = [i for i in titles if all(row.cell(i).upper() in ("", *_NOT_TO_BE_GRADED) for row in students)]
    if len(fits) != 1:
        raise GraderError(
            f"{book.path}: {'several columns are' if fits else 'no column is'} called `{wanted}`. "
            "Name the one to fill in (--column). "
            f"{suggestion(wanted, [headers[i] for i in fits or titles])}"
        )
    return fits[0]


def _new(column: ScoreColumn, heading: str) -> GradeFile:
    """From the roster alone. The points row sets the assignment's points, so that 18 stays 18 out of 20."""
    maximum = Decimal(f"{column.maximum:g}")
    grades = {s: str(score.out_of(maximum)) for s, score in column.scores.items()}
    grades |= dict.fromkeys(column.excused, _EXCUSED)
    rows = [[*_IDENTITY, heading], *[["Points Possible", "", "", "", "", str(maximum)]] * bool(maximum)]
    for student in (student for student in column.students if student.id in grades):
        # `ID` is Canvas's own number: any other there could be a different student's.
        number = student.aliases.get(CANVAS_ID, "")
        sis_id, login = student.aliases.get("sis_id", student.id), student.aliases.get("username", student.id)
        rows.append([student.name or student.id, number, sis_id, login, "", grades[student.id]])
    if not maximum:
        return GradeFile(rows, [f"Nobody has a score for `{heading}` yet."])
    notes = [
        f"Wrote {len(grades)} grades for `{heading}`, out of {maximum}. In Grades, choose Import.",
        "The import gives the assignment those points. To keep the points and the grades that are set in"
        " Canvas, export again with its gradebook (--into).",
    ]
    return GradeFile(rows, notes)


def _feedback_name(account: PlatformAccount | None) -> str | None:
    """Canvas finds the student by their number and that of a file which they uploaded.

    It shows the file under the name of that upload, so the feedback is plain text.
    """
    if account is None or account.attachment is None:
        return None
    start = "feedback" if account.kind == CANVAS_ID else "anon"
    return f"{start}_{account.number}_{account.attachment}_feedback.txt"
