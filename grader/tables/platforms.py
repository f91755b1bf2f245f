"""Recognising a Canvas gradebook and a Moodle grading worksheet, whose headers follow the user's language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.tables.grid import Row
from grader.tables.headers import folded, roles_in

CANVAS_ID = "canvas_id"
MOODLE_PARTICIPANT = "moodle_participant"

_PARTICIPANT = re.compile(r"[^\W\d]+ ?(\d+)")
_PARTICIPANT_WORD = re.compile(r"(?:participant|deltager|deltagare) ?\d+", re.IGNORECASE)
_TEST_STUDENT = {"studenttest", "teststudent", "studerendetest", "teststuderende", "testelev", "elevtest"}


def is_canvas(header: Row) -> bool:
    """A name, Canvas's own `ID`, and then SIS columns or the section."""
    roles = roles_in(header.cells)
    following = folded(header.cell(roles["id"] + 1)) if roles.get("id") in (1, 2) else ""
    return following.startswith("sis") or (
        following in ("section", "sektion") and roles.get("student") == 0 and _has_assignment(header)
    )


def _has_assignment(header: Row) -> bool:
    return any(re.search(r"\(\d+\)$|^Current Score$", cell) for cell in header.cells)


def is_points_row(row: Row) -> bool:
    return not row.cell(1) and bool(re.search("points|point$|^point|poäng", folded(row.cells[0])))


def is_canvas_student(row: Row, header: Row) -> bool:
    """Not the posting row, the points row or the course's test student."""
    roles = roles_in(header.cells)
    name = folded("".join(row.cells[: roles["id"]]))
    if not row.cell(roles["id"]):
        return bool(name) and not is_points_row(row)
    return name not in _TEST_STUDENT or bool(row.cell(roles.get("sis_id")))


def is_worksheet(header: Row, body: Sequence[Row]) -> bool:
    """Its first column reads `Participant 4401`."""
    if not body or not all(_PARTICIPANT.fullmatch(row.cells[0]) for row in body):
        return False
    titled = "status" in map(folded, header.cells) and " " in body[0].cells[0]
    return titled or bool(_PARTICIPANT_WORD.fullmatch(body[0].cells[0]))


def is_anonymous(header: Row) -> bool:
    """A worksheet with no name between the participant and the status."""
    return folded(header.cell(1)) == "status"


def participant_number(row: Row) -> str:
    return re.sub(r"\D", "", row.cells[0])


@dataclass(frozen=True)
class WorksheetColumns:
    status: int | None
    grade: int | None
    maximum: int | None
    submitted: int | None
    graded: int | None  # when the grade last changed
    due: int | None  # there only if some user or group has an override
    workflow: int | None


def worksheet_columns(header: Row) -> WorksheetColumns:
    """By their shape where the words are unknown."""

    def first(pattern: str) -> int | None:
        return next((i for i, cell in enumerate(header.cells) if re.fullmatch(pattern, folded(cell))), None)

    maximum = first(r"(?:max|maks|højest|högst)\w*")
    grade = first("grade|karakter|bedømmelse|betyg") or (maximum and maximum - 1)
    # `Last modified (submission)` comes before `Last modified (grade)`.
    stems = [cell.partition(" (")[0] if cell.endswith(")") else None for cell in header.cells[:200]]
    paired = [i for i, stem in enumerate(stems) if stem and stems.count(stem) == 2] or [0, 0]
    submitted, graded = first("lastmodifiedsubmission") or paired[0], first("lastmodifiedgrade") or paired[1]
    # Overrides put three dates after the status: from when, due and cut-off. Nothing else adds three columns.
    status = first("status")
    due = first("duedate") or (status + 2 if status and grade and grade - status > 3 else None)
    workflow = first(r"\w*(?:workflow|arbetsflöde|arbejdsgang)\w*")
    return WorksheetColumns(status, grade, maximum, submitted or None, graded or None, due, workflow)
