"""Tables with one row a student, as forms export them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.common import limits
from grader.language import Message
from grader.submission.containers.cells import cell_entry
from grader.submission.containers.identity import ID_ROLES, answer_file, check_length, identity_role
from grader.submission.numbering import PART_LABEL, labels_among
from grader.submission.records import AnswerFile
from grader.tables.foot import is_summary_word
from grader.tables.grid import Row, check_extent
from grader.tables.headers import folded
from grader.tables.numbers import is_number
from grader.tables.timestamps import read_times

HEADER_ROWS = 30

_SENT = re.compile(
    "timestamp|tidsstempel|tidsstämpel|completiontime|færdiggørelsestidspunkt|sluttid(?:spunkt)?|slutförandetid"
    "|submitted(?:at|on)?|submissiontime|time|date|dato|datum"
)
_STARTED = re.compile("starttime|starttid(?:spunkt)?")
_BOOKKEEPING = re.compile(
    r"(?:total ?)?(?:score|points)|quiz feedback|last modified time|(?:points|feedback) - .*|"
    r"|(?:any )?(?:comments?|remarks?|notes?)\??|kommentar(?:er)?|section|group|class|hold|gruppe?|klasse?",
    re.IGNORECASE,
)


def find_header(rows: Sequence[Row]) -> int | None:
    """The row that has labels side by side."""
    for index, row in enumerate(rows[:HEADER_ROWS]):
        cells = [cell[:60] for cell in row.filled[: limits.ANSWER_LINES]]
        if cells[0].startswith("#") or "=" in cells[0]:
            continue
        labels = sum(labels_among(cells))
        named = any(identity_role(cell) for cell in cells)
        # `student,b1,b0` over a row of numbers, and not `student,s001,a note` over other labels.
        below = rows[index + 1].filled[0] if index + 1 < len(rows) else "1.b1"
        unnumbered = (
            named and len(cells) > 2 and not PART_LABEL.match(below) and not identity_role(below[:60])
        )
        if any(map(is_number, cells)) or _is_prose_answer(row):
            labels, unnumbered = min(labels, 1), False
        elif labels >= 2 or (labels and named) or (index == 0 and len(rows) == 2 and is_number(below)):
            return index
        if labels:
            return None
        if unnumbered and not any(PART_LABEL.match(c) for r in rows[index:][:5] for c in r.cells):
            return index
    return None


def _is_prose_answer(row: Row) -> bool:
    """Prose may start like a label, which makes no header of its row."""
    label, *rest = row.filled
    return len(rest) == 1 and bool(PART_LABEL.fullmatch(label)) and not PART_LABEL.fullmatch(rest[0][:60])


def check_size(rows: int, cells: int) -> None:
    check_extent(rows, cells, most_rows=limits.FORM_ROWS, most_cells=limits.FORM_CELLS)


def read_rows(header: Row, body: Sequence[Row], separator: str) -> list[AnswerFile]:
    check_length(len(header.cells))
    check_size(len(body), len(header.cells) * len(body))
    labels = _labels(header)
    body = [row for row in body if row.cells != header.cells and not is_summary_word(row.filled[0])]
    sent = next((i for i, cell in enumerate(header.cells) if _SENT.fullmatch(folded(cell))), None)
    width = max(column for column, cell in enumerate(header.cells, 1) if cell)
    files = []
    for row, times in zip(body, read_times([row.cell(sent) for row in body]), strict=True):
        entries = [cell_entry(label, row.cell(column), row.number) for column, label in labels.items()]
        file = answer_file(entry for entry in entries if entry.text or PART_LABEL.match(entry.label))
        if separator and any(row.cells[width:]):
            fault = Message(
                "The row has more cells than the header. Put quotes around an answer with a comma."
            )
            file = replace(file, entries=tuple(replace(entry, fault=fault) for entry in file.entries))
        # A row of units names nobody and answers nothing.
        if file.student or file.email or file.name or any(map(str.isdigit, "".join(row.cells))):
            files.append(replace(file, row=row.number, times=times))
    return files or [AnswerFile()]


def _labels(header: Row) -> dict[int, str]:
    """By column, leaving out what the form itself adds."""
    # Microsoft Forms numbers its responses in a column called ID.
    numbered = any(_STARTED.fullmatch(folded(cell)) for cell in header.cells)
    labels = {}
    for column, cell in enumerate(header.cells):
        if _SENT.fullmatch(folded(cell)) or _STARTED.fullmatch(folded(cell)) or _BOOKKEEPING.fullmatch(cell):
            continue
        if not (numbered and column == 0 and folded(cell) == "id"):
            labels[column] = _label(cell)
    if not any(identity_role(label[:60]) in ID_ROLES for label in labels.values()):
        asks = re.compile(r"\bstud\w* ?(?:id|number|nummer)\b", re.IGNORECASE)
        labels |= {column: "student" for column, label in labels.items() if asks.search(label[:200])}
    return labels


def _label(question: str) -> str:
    """`1.b1` of `1.b1 What is the slope?`"""
    match = PART_LABEL.match(question)
    if match is None:
        # Google Forms calls the address that it collects the username.
        return "email" if folded(question) in ("username", "brugernavn", "användarnamn") else question
    rest = question[match.end() :]
    # `1.residual 3` and `1.se (b1)` are labels whole, but nothing belongs to a letter.
    goes_on = re.fullmatch(r"\S* ?\w{1,4}|\S+", rest) and re.search(r"[._] ?\w", match[1])
    return question.removeprefix("X") if goes_on else match[1].rstrip(".")
