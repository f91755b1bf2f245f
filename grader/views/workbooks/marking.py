"""The marker's workbook: a row for each written answer, with room for a score and a comment."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from grader.assignment.assignment import Assignment
from grader.formulas.typeset import plain
from grader.grading.written import WrittenAnswer
from grader.tables.handed_back import MARKING_REF
from grader.views import spreadsheets
from grader.views.feedback.marks import paragraphs
from grader.views.report.marking_aid import KeyValue, MarkingAid, marking_aid
from grader.views.spreadsheets import MUTED, TEXT, TO_FILL_IN, OutputRow, notes_sheet, table_sheet, write_cell

PART, STUDENT, SCORE, COMMENT, MARKER = "part", "student", "score", "comment", "marker"

_WIDTHS = {
    PART: 7,
    STUDENT: 11,
    "question": 25,
    "answer": 50,
    SCORE: 8,
    "out of": 8,
    COMMENT: 26,
    "rubric": 42,
    "key values": 42,
    MARKER: 10,
    MARKING_REF: 19,
}
# No row can be higher than 409 points, so a longer answer goes on in the next.
_LINE_HEIGHT, _MOST_LINES = 14.5, 27
_CONTINUED = "(continued)"

_HOW_TO = (
    "Fill in the yellow cells, save the workbook, and hand it back.",
    "A score is points, a percentage such as 50%, or full. An answer with no score stays unmarked.",
    "The student reads your comment.",
    "The key values are that student's own. Where the student got another value, it stands after the key.",
    f"You may sort, filter and delete rows. Change nothing under {PART}, {STUDENT} or {MARKING_REF}.",
)


def marking_workbook(assignment: Assignment, answers: Sequence[WrittenAnswer], marker: str = "") -> bytes:
    rows = [row for answer in answers for row in _rows(assignment, answer, marker)]

    def fill(book: Any) -> None:
        sheet = table_sheet(book, "Marking", list(_WIDTHS.items()), len(rows), frozen=2)
        cell = TEXT | {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": "#C9CED6"}
        looks: dict[str, Any] = {SCORE: TO_FILL_IN, COMMENT: TO_FILL_IN, MARKER: MUTED, MARKING_REF: MUTED}
        looks["out of"] = {"num_format": "General", "align": "left"}
        first = [book.add_format(cell | looks.get(name, {})) for name in _WIDTHS]
        further = [
            book.add_format(cell | (MUTED if name in ("question", *looks) else {})) for name in _WIDTHS
        ]
        for line, row in enumerate(rows, 1):
            sheet.set_row(line, _height(row))
            for column, style in enumerate(further if _CONTINUED in row[2:3] else first):
                write_cell(sheet, line, column, row[column], style)
        notes_sheet(book, "How to", [assignment.spec.title, "", *_HOW_TO])

    return spreadsheets.workbook(fill)


def _rows(assignment: Assignment, answer: WrittenAnswer, marker: str) -> Iterator[OutputRow]:
    aid = marking_aid(assignment, answer)
    written = partial(plain, language=assignment.language, book=aid.book)
    rubric = [f"• {written(line)}" for line in aid.rubric]
    rubric += [f"Model answer: {written(aid.model_answer)}"] if aid.model_answer else []
    keys = [aid.variables, *(_key_line(assignment, aid, value) for value in aid.key_values)]
    attached = [f"[Attached: {each.copy}]" for each in answer.attachments]
    remark = answer.remark and f"[{answer.remark}]"
    texts = {
        "answer": "\n".join(filter(None, [remark, paragraphs(answer.text), *attached])),
        "rubric": "\n".join(rubric),
        "key values": "\n".join(keys),
    }
    pieces = zip_longest(*(_pieces(text, _WIDTHS[name]) for name, text in texts.items()))
    marks: OutputRow = [answer.score, round(answer.max_score, 2), answer.comment]
    for position, (text, *aids) in enumerate(pieces):
        asked, mark = (_CONTINUED, [None] * 3) if position else (written(aid.question), marks)
        yield [answer.label, answer.owner, asked, text, *mark, *aids, marker, answer.ref]


def _key_line(assignment: Assignment, aid: MarkingAid, value: KeyValue) -> str:
    name, *keys = (plain(text, assignment.language, aid.book) for text in (value.name, *value.keys))
    line = f"{value.label}) {f'{name}: ' * bool(name)}{'; '.join(keys)}"
    return line + f" (wrote {value.typed})" * bool(value.typed)


def _lines(text: str, width: int) -> list[str]:
    """About as a spreadsheet will break it. Joined, they are the text again."""
    wrap = partial(textwrap.wrap, width=int(1.1 * width), drop_whitespace=False, replace_whitespace=False)
    return [line for paragraph in text.splitlines(keepends=True) for line in wrap(paragraph)]


def _pieces(text: str, width: int) -> list[str]:
    lines = _lines(text, width) or [""]
    return ["".join(lines[at : at + _MOST_LINES]).strip() for at in range(0, len(lines), _MOST_LINES)]


def _height(row: OutputRow) -> float:
    counts = (
        len(_lines(c, width)) for c, width in zip(row, _WIDTHS.values(), strict=True) if isinstance(c, str)
    )
    return _LINE_HEIGHT * (min(max(counts), _MOST_LINES) + 1)
