"""Grades and feedback for Moodle: its grading worksheet filled in, or a file for the gradebook's import."""

import re
from collections.abc import Mapping

from grader.common.errors import GraderError, suggestion
from grader.exports import gradebook
from grader.exports.gradebook import Gradebook, Table, graded, note, scaled
from grader.exports.request import Exported, ExportRequest
from grader.grading.results import feedback_path
from grader.tables import platforms
from grader.tables.grid import Row
from grader.tables.headers import folded, roles_in
from grader.tables.platforms import MOODLE_PARTICIPANT

# What Moodle's import can map a column to, best first.
_KEYS = {"email": "Email address", "id_number": "ID number", "username": "Username"}
_CAN_BE_CHANGED = re.compile("canbechanged|kanændres|kanändras")


def export(request: ExportRequest) -> Exported:
    book = gradebook.read_gradebook(request.into) if request.into else None
    rows = gradebook.rows_of_students(request, book, MOODLE_PARTICIPANT) if book else {}
    if book and platforms.is_worksheet(book.header, book.body):
        numbers = {student: platforms.participant_number(row) for student, row in rows.items()}
        misfits = _misfits(request, book, numbers)
        table, notes = _worksheet(request, book, rows)
        notes += note("Graded from the upload of another participant number than the worksheet's", misfits)
    else:
        table, notes = _grade_import(request, book, rows)
        numbers = {}
    if book:
        notes += note(
            f"Graded, but not in {book.path.name}", [s.id for s in graded(request) if s.id not in rows]
        )
    pages, lacking = _feedback(request, numbers)
    notes += [*gradebook.ungraded_notes(request), *lacking]
    return gradebook.write(request, "moodle-grades.csv", table, pages, notes)


def _misfits(request: ExportRequest, book: Gradebook, numbers: Mapping[str, str]) -> list[str]:
    """Those whose number differs between the zip and the worksheet. If all do, it is the wrong worksheet."""
    uploads = {
        result.id: account.number
        for result in graded(request)
        if result.id in numbers and (account := gradebook.account_of(result, MOODLE_PARTICIPANT))
    }
    misfits = [student for student, number in uploads.items() if number != numbers[student]]
    if misfits and len(misfits) == len(uploads):
        student = misfits[0]
        raise GraderError(
            f"{book.path} is another assignment's worksheet: {student} is participant {numbers[student]}"
            f" there, but {uploads[student]} in the files that were graded."
            " Download the worksheet from the same assignment as the zip."
        )
    return misfits


def _worksheet(request: ExportRequest, book: Gradebook, rows: Mapping[str, Row]) -> tuple[Table, list[str]]:
    """Every other cell stays as it is: Moodle checks the dates, and skips an empty grade."""
    columns = platforms.worksheet_columns(book.header)
    column = _grade_column(request, book, columns.grade)
    lock = next((i for i, cell in enumerate(book.header.cells) if _CAN_BE_CHANGED.search(folded(cell))), None)
    grades, over, locked, changed = {}, [], [], []
    for result in graded(request):
        row = rows.get(result.id)
        if row and folded(row.cell(lock)) in ("no", "nej"):
            locked.append(result.id)
        elif row:
            stated = row.cell(columns.maximum or column + 1)
            if (maximum := gradebook.maximum_in(stated)) is None:
                raise GraderError(
                    f"{book.path}: row {row.number} has no maximum grade."
                    " Set the assignment's grade type to Point."
                )
            grades[row.number] = scaled(result, maximum).replace(".", "," if "," in stated[-3:] else ".")
            over += [result.id] * (result.percent is not None and result.percent > 100)
            changed += [result.id] * _replaces(grades[row.number], row.cell(column))
    table = [book.header.cells]
    for row in book.body:
        cells = [row.cell(index) for index in range(len(book.header.cells))]
        cells[column] = grades.get(row.number, cells[column])
        table.append(cells)
    done = f"Filled in {len(grades)} grades. In the assignment, choose Upload grading worksheet."
    return table, [
        done,
        *note("The upload will change the grades that Moodle has for", changed),
        *note("Not filled in, as the worksheet says that their grade cannot be changed", locked),
        *note("Moodle will skip these grades, which are above the maximum", over),
    ]


def _replaces(grade: str, cell: str) -> bool:
    try:
        return float(cell.replace(",", ".")) != float(grade.replace(",", "."))
    except ValueError:
        return cell not in ("", "-")


def _grade_column(request: ExportRequest, book: Gradebook, found: int | None) -> int:
    names = book.header.cells
    if request.column is not None:
        if request.column not in names:
            raise GraderError(
                f"{book.path}: there is no column `{request.column}`. {suggestion(request.column, names)}"
            )
        return names.index(request.column)
    if not found:
        raise GraderError(
            f"{book.path}: name the grade's column with --column. The columns are: {', '.join(names)}."
        )
    return found


def _grade_import(
    request: ExportRequest, book: Gradebook | None, rows: Mapping[str, Row]
) -> tuple[Table, list[str]]:
    """One unknown user or empty key makes Moodle drop a whole import, so the key is one that all have."""
    results = [result for result in graded(request) if book is None or result.id in rows]
    if book:
        roles = roles_in(book.header.cells)
        keys = {role: [rows[result.id].cell(roles.get(role)) for result in results] for role in _KEYS}
    else:
        students = [request.assignment.enrolments[result.id].student for result in results]
        keys = {
            "email": [s.email for s in students],
            "id_number": [s.aliases.get("id_number", s.id) for s in students],
        }
    role = next((role for role, values in keys.items() if all(values)), None)
    if role is None:
        raise GraderError(
            f"{request.into}: no column gives every student an e-mail address, ID number or username."
        )
    table = [[_KEYS[role], request.column or request.assignment.spec.title]]
    table += [[key, scaled(result, None)] for key, result in zip(keys[role], results, strict=True)]
    maximum = max((result.max_score for result in results), default=0)
    return table, [
        f"Wrote {len(results)} grades out of {maximum:g}, unscaled."
        f" Under Grades, choose Import and map by {_KEYS[role]}."
    ]


def _feedback(request: ExportRequest, numbers: Mapping[str, str]) -> tuple[dict[str, bytes], list[str]]:
    pages, unlinked, unwritten = {}, [], []
    for result in graded(request):
        account = gradebook.account_of(result, MOODLE_PARTICIPANT)
        # Not the roster's number: it may be from another assignment's worksheet.
        number = numbers.get(result.id) if numbers else account and account.number
        page = feedback_path(request.folder, result.id)
        if not number:
            unlinked.append(result.id)
        elif not page.exists():
            unwritten.append(result.id)
        else:
            # Moodle splits the name at underscores. The last one suits its old versions and its new.
            name = re.sub(r"[\W_]+", " ", result.id).strip() or "Participant"
            pages[f"{name}_{number}_assignsubmission_file_/feedback.html"] = page.read_bytes()
    return pages, [
        *(["For the zip, choose Upload multiple feedback files in a zip."] if pages else []),
        *note("No feedback is packed without a participant number, which --into WORKSHEET gives", unlinked),
        *note("No feedback page has been written; grade again without --no-feedback", unwritten),
    ]
