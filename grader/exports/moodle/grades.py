"""A column of scores as Moodle takes it: a grading worksheet, or a file for the gradebook's import."""

import re
from collections.abc import Mapping
from decimal import Decimal

from grader.common.errors import GraderError, suggestion
from grader.exports import gradebook
from grader.exports.gradebook import Gradebook, GradeFile
from grader.exports.scores import ScoreColumn, note
from grader.tables import platforms
from grader.tables.grid import Row
from grader.tables.headers import folded, roles_in

# What Moodle's import can map a column to, best first.
_KEYS = {"email": "Email address", "id_number": "ID number", "username": "Username"}
_USUAL_MAXIMUM = Decimal(100)  # of a new grade item or assignment
_CAN_BE_CHANGED = re.compile("canbechanged|kanændres|kanändras")
# Moodle skips a row whose grade record is newer than this cell, and it reads the cell only in English and
# on the server's clock. Uploading sheets or feedback makes such records, so a true date loses grades.
_NEVER_STALE = "2099-12-31 23:59"


def grade_file(column: ScoreColumn, book: Gradebook | None, heading: str | None = None) -> GradeFile:
    """`heading` names a worksheet's grade column, or else the column of the file to import."""
    if book is None:
        grades, absent = _for_import(column, _keys_from_roster(column), heading), []
    else:
        rows = book.rows_of(column.students, column.uploaders)
        absent = note(f"Graded, but not in {book.path.name}", [s for s in column.scores if s not in rows])
        if platforms.is_worksheet(book.header, book.body):
            grades = _worksheet(column, book, rows, heading)
        else:
            grades = _for_import(column, _keys_from_export(column, book, rows), heading)
    excused = note(
        "Moodle cannot import an excuse, so exclude the grade in its gradebook for", column.excused
    )
    return GradeFile(grades.rows, [*grades.notes, *absent, *excused])


def _worksheet(
    column: ScoreColumn, book: Gradebook, rows: Mapping[str, Row], heading: str | None
) -> GradeFile:
    """With no comment column: Moodle would replace each comment with its cell, which has lost its links."""
    header, found = book.header, platforms.worksheet_columns(book.header)
    index = _grade_index(book, found.grade, heading)
    if found.graded is None:
        raise GraderError(f"{book.path} has no column `Last modified (grade)`. Download the worksheet again.")
    lock = next((i for i, cell in enumerate(header.cells) if _CAN_BE_CHANGED.search(folded(cell))), None)
    table = [[*header.cells[: index + 1], header.cells[found.graded]]]
    capped, locked, changed, theirs = [], [], [], []
    for student, row in ((student, rows[student]) for student in column.scores if student in rows):
        if folded(row.cell(lock)) in ("no", "nej"):
            locked.append(student)
            continue
        stated = row.cell(found.maximum or index + 1)
        maximum = _maximum(book, row, stated)
        if gradebook.is_platforms_own(column, student, row.cell(index), maximum):
            theirs.append(student)
            continue
        scaled = column.scores[student].out_of(maximum)
        grade = min(scaled, maximum)
        capped += [student] * (grade < scaled)
        changed += [student] * gradebook.replaces(grade, row.cell(index))
        written = f"{grade:.2f}".replace(".", "," if "," in stated[-3:] else ".")
        table.append([*row.cells[:index], written, _NEVER_STALE])
    notes = [
        f"Filled in {len(table) - 1} grades. In the assignment, choose Upload grading worksheet.",
        *note("The upload will change the grades that Moodle has for", changed),
        *gradebook.kept_note("Moodle", theirs),
        *note("Not filled in, as the worksheet says that their grade cannot be changed", locked),
        *note("Written as the maximum, since Moodle takes no higher grade", capped),
    ]
    return GradeFile(table, notes)


def _grade_index(book: Gradebook, found: int | None, heading: str | None) -> int:
    names = book.header.cells
    if heading is not None:
        if heading not in names:
            raise GraderError(f"{book.path}: there is no column `{heading}`. {suggestion(heading, names)}")
        return names.index(heading)
    if not found:
        raise GraderError(
            f"{book.path}: name the grade's column (--column). The columns are: {', '.join(names)}."
        )
    return found


def _maximum(book: Gradebook, row: Row, stated: str) -> Decimal:
    if (maximum := gradebook.maximum_in(stated)) is None:
        raise GraderError(
            f"{book.path}: row {row.number} has no maximum grade. Set the assignment's grade type to Point."
        )
    return maximum


# For each kind of key, each student's.
StudentsByKey = dict[str, dict[str, str]]


def _keys_from_roster(column: ScoreColumn) -> StudentsByKey:
    students = [student for student in column.students if student.id in column.scores]
    return {
        "email": {s.id: s.email for s in students},
        "id_number": {s.id: s.aliases.get("id_number", s.id) for s in students},
    }


def _keys_from_export(column: ScoreColumn, book: Gradebook, rows: Mapping[str, Row]) -> StudentsByKey:
    roles = roles_in(book.header.cells)
    keys = {role: {s: rows[s].cell(roles.get(role)) for s in column.scores if s in rows} for role in _KEYS}
    if not any(all(own.values()) for own in keys.values()):
        raise GraderError(
            f"{book.path}: no column gives every student an e-mail address, ID number or username."
        )
    return keys


def _for_import(column: ScoreColumn, keys: StudentsByKey, heading: str | None) -> GradeFile:
    """One unknown user or empty key makes Moodle drop a whole import, so the key is one that all have.

    The import does not scale, and its form asks which column to take. So each column says what it is out of.
    """
    role = next(role for role, own in keys.items() if all(own.values()))
    scales = sorted(
        {Decimal(f"{column.maximum or _USUAL_MAXIMUM:g}"), _USUAL_MAXIMUM}, key=_USUAL_MAXIMUM.__eq__
    )
    title = heading or column.title
    headers = [f"{title} (out of {scale})" for scale in scales] if len(scales) > 1 else [title]
    rows = [
        [key, *(str(column.scores[s].out_of(scale)) for scale in scales)] for s, key in keys[role].items()
    ]
    done = (
        f"Wrote {len(rows)} grades out of {' and out of '.join(map(str, scales))}."
        f" Under Grades, choose Import and map by {_KEYS[role]}."
    )
    return GradeFile([[_KEYS[role], *headers], *rows], [done])
