"""Recognising a Canvas gradebook and a Moodle grading worksheet, whose headers follow the user's language."""

import re
from collections.abc import Sequence

from grader.tables.grid import Row
from grader.tables.headers import plain, roles_in

CANVAS_ID = "canvas_id"
MOODLE_PARTICIPANT = "moodle_participant"

_PARTICIPANT = re.compile(r"[^\W\d]+ ?(\d+)")
_PARTICIPANT_WORD = re.compile(r"(?:participant|deltager|deltagare) ?\d+", re.IGNORECASE)
_TEST_STUDENT = {"studenttest", "teststudent", "studerendetest", "teststuderende", "testelev", "elevtest"}
_WORKSHEET_COLUMNS = {
    "status": "status",
    "grade": "grade|karakter|bedømmelse|vurdering|betyg",
    "maximum": r"(?:max|maks|højest|högst)\w*(?:grade|karakter|bedømmelse|vurdering|betyg)",
    "submitted": "lastmodifiedsubmission"
    r"|s\w+(?:ændret|ændring|ändrad)(?:aflevering|besvarelse|opgave|inlämning)\w*",
    "comments": r"feedback(?:comments|kommentarer)|återkoppling\w*kommentar\w*",
}


def is_canvas(header: Row) -> bool:
    """A name, Canvas's own `ID`, and then SIS columns or the section."""
    roles = roles_in(header.cells)
    following = plain(header.cell(roles["id"] + 1)) if roles.get("id") in (1, 2) else ""
    return following.startswith("sis") or (
        following in ("section", "sektion") and roles.get("student") == 0 and _has_assignment(header)
    )


def _has_assignment(header: Row) -> bool:
    return any(re.search(r"\(\d+\)$|^Current Score$", cell) for cell in header.cells)


def is_canvas_student(row: Row, header: Row) -> bool:
    """Not the posting row, the points row or the course's test student."""
    roles = roles_in(header.cells)
    name = plain("".join(row.cells[: roles["id"]]))
    if not row.cell(roles["id"]):
        return bool(name) and not re.search("points|point$|^point|poäng", name)
    return name not in _TEST_STUDENT or bool(row.cell(roles.get("sis_id")))


def is_worksheet(header: Row, body: Sequence[Row]) -> bool:
    """Its first column reads `Participant 4401`."""
    if not body or not all(_PARTICIPANT.fullmatch(row.cells[0]) for row in body):
        return False
    titled = "status" in map(plain, header.cells) and " " in body[0].cells[0]
    return titled or bool(_PARTICIPANT_WORD.fullmatch(body[0].cells[0]))


def participant_number(row: Row) -> str:
    return re.sub(r"\D", "", row.cells[0])


def worksheet_columns(header: Row) -> dict[str, int]:
    """The first column of each kind that a Moodle worksheet has."""
    return {
        kind: column
        for column, cell in reversed(list(enumerate(header.cells)))
        for kind, pattern in _WORKSHEET_COLUMNS.items()
        if re.fullmatch(pattern, plain(cell))
    }
