"""Answers in CSV or a workbook: labels down a column, or one row a student."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.submission.answers import Entry
from grader.submission.containers import forms
from grader.submission.containers.cells import cell_entry, pair_entry
from grader.submission.containers.identity import ID_ROLES, answer_file, check_length, identity_role
from grader.submission.containers.plain_text import OPENER, SEPARATOR, entry_of, read_lines
from grader.submission.numbering import PART_LABEL, labels_among
from grader.submission.records import AnswerFile
from grader.tables.delimited import QUOTED_CELL, extent, find_separator, split
from grader.tables.grid import UNCALCULATED, Row, StoredDate
from grader.tables.headers import folded
from grader.tables.numbers import is_number

TypedRows = Mapping[int, list[str]]  # by row, the cells of delimited text with their spaces

_LABEL_HEADER = re.compile(
    "(?:part|label|question|quantity|item|key|field|name)s?(?:id)?|del|spørgsmål|opgave|fråga|uppgift"
)
_ANSWER_HEADER = re.compile(
    "(?:your|my|dit|mit|ditt|mitt)?(?:answers?|values?|results?|response|svar|v[æä]rd[ie]|resultat)"
)
_NOTE_HEADER = re.compile("(?:comment|note|remark|unit)s?|kommentar(?:er)?|enhe[dt]")
_BARE_DECIMAL = re.compile(r"[-−]?\d+[.,]\d+")
_END_OF_NUMBER = re.compile(r"-?[\d.]+[\])]?")
# A quoted cell is matched whole, so that no line of prose in it passes for a comment or a label.
_COMMENT = re.compile(rf"({QUOTED_CELL})|^# (.*)", re.MULTILINE)
# A row that starts with a label shows the separator, whatever commas its answer has.
_AFTER_LABEL = re.compile(
    rf'^"?(?:\d+(?:\.[a-z][\w.]*|[. ]?\(?[a-z]\)?)|student)"? ?(?=([\t;,]))|{QUOTED_CELL}',
    re.IGNORECASE | re.MULTILINE,
)


def read_workbook_answers(content: bytes) -> list[AnswerFile]:
    """From every sheet that has part labels, so that sheets of working are passed over."""
    from grader.tables.workbooks import read_workbook

    grids = read_workbook(content, percentages=True)
    labelled = [g for g in grids if any(PART_LABEL.match(c) for row in g.rows[:200] for c in row.cells)]
    named = [g for g in grids if any(identity_role(row.filled[0][:60]) for row in g.rows[:30])]
    sheets = [_read(grid.rows, {}, "") for grid in labelled or named[:1] or grids[:1]]
    files = [file for sheet in sheets for file in sheet]
    if len(sheets) > 1 and all(file.row is None for file in files):
        # One sheet a problem.
        files = [_joined(files)]
    return files or [AnswerFile()]


def _joined(files: Sequence[AnswerFile]) -> AnswerFile:
    said = [Entry("student", name, 0) for f in files for name in (f.student, *f.also_named) if name]
    said += [Entry("sheet", file.code, 0) for file in files if file.code]
    return answer_file([*said, *(entry for file in files for entry in file.entries)])


def read_delimited_answers(text: str) -> list[AnswerFile]:
    # A comment is not cells: its quotes need not pair up.
    comments = tuple(comment.strip(" \t;,") for _, comment in _COMMENT.findall(text) if comment)
    text = _COMMENT.sub(r"\1", text)
    marks = list(filter(None, _AFTER_LABEL.findall(text)))
    separator = max("\t;,", key=marks.count) if marks else find_separator(text)
    forms.check_size(*extent(text, separator))
    typed = {number: cells for number, cells in split(text, separator) if any(map(str.strip, cells))}
    rows = [Row(number, [cell.strip() for cell in cells]) for number, cells in typed.items()]
    files = _read(rows, typed, separator)
    # Every row of a forms export is typed by another person, and a spreadsheet writes none of its cells.
    if separator == ";" and len(files) == 1:
        files = [_with_decimal_commas(files[0])]
    return [replace(files[0], comments=comments + files[0].comments)] if len(files) == 1 else files


def _with_decimal_commas(file: AnswerFile) -> AnswerFile:
    """A spreadsheet parts cells by semicolons where it writes decimal commas, whatever is typed as text."""
    bare = [entry.text for entry in file.entries if _BARE_DECIMAL.fullmatch(entry.text)]
    if any("." in text for text in bare):
        return file
    stored = (
        replace(entry, stored_number=True) if _BARE_DECIMAL.fullmatch(entry.text) else entry
        for entry in file.entries
    )
    return replace(file, entries=tuple(stored))


def _read(rows: Sequence[Row], typed: TypedRows, separator: str) -> list[AnswerFile]:
    for index, row in enumerate(rows[: forms.HEADER_ROWS]):
        if columns := _headed_columns(row):
            return _read_headed(rows[:index], row, rows[index + 1 :], columns, typed, separator)
    if (start := forms.find_header(rows)) is not None:
        return forms.read_rows(rows[start], rows[start + 1 :], separator)
    if any(OPENER.match(row.filled[0]) for row in rows):
        return [read_lines(_as_lines(rows, typed, separator))]
    check_length(len(rows))
    comments = [" ".join(row.filled).lstrip("# ") for row in rows if _is_comment(row)]
    rows = [row for row in rows if not _is_comment(row)]
    entries = [
        _entry(Row(row.number, row.cells[span]), typed.get(row.number, [])[span], separator)
        for row, span in _label_spans(rows, separator)
    ]
    return [answer_file(entries, comments)]


def _as_lines(rows: Sequence[Row], typed: TypedRows, separator: str) -> str:
    """A text file that has been through a spreadsheet, put together again."""
    lines = {
        row.number: separator.join(typed[row.number]).rstrip(separator) if typed else " ".join(row.filled)
        for row in rows
    }
    return "\n".join(lines.get(number, "") for number in range(1, max(lines) + 1))


def _label_spans(rows: Sequence[Row], separator: str) -> list[tuple[Row, slice]]:
    """Each label with its cells. In a spreadsheet they may stand beside the data, or in several columns."""
    places = [
        (row, column)
        for row in rows
        for column, cell in enumerate(row.cells)
        if PART_LABEL.fullmatch(cell[:60].rstrip("=: "))
    ]
    check_length(len(places))
    places = [place for column in {column for _, column in places} for place in _labels_in(column, places)]
    aligned = not separator or len({len(row.cells) for row in rows}) == 1
    if not aligned or not any(any(row.cells[:column]) for row, column in places):
        return [(row, slice(None)) for row in rows[_first_labelled(rows) :]]
    starts = sorted({0, *(column for _, column in places)})
    spans = [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    labelled = {column for _, column in places}
    return [
        (row, span)
        for row in rows
        for span in spans
        if (label := row.cell(span.start)) and (span.start in labelled or identity_role(label[:60]))
    ]


def _labels_in(column: int, places: Sequence[tuple[Row, int]]) -> Iterator[tuple[Row, int]]:
    own = [place for place in places if place[1] == column]
    sure = labels_among(["", *(row.cells[column] for row, _ in own)])[1:]
    return (place for place, is_label in zip(own, sure, strict=True) if is_label or column == 0)


def _is_comment(row: Row) -> bool:
    return row.filled[0].startswith("#")


def _first_labelled(rows: Sequence[Row]) -> int:
    """Above it are titles and headers: rows that name no part and nobody, and give no number."""
    for index, row in enumerate(rows):
        label = entry_of(row.filled[0][:60], 0).label
        if PART_LABEL.match(label) or identity_role(label) or any(map(is_number, row.filled[1:2])):
            return index
    return 0


def _headed_columns(row: Row) -> tuple[int, int] | None:
    """The label and the answer column, if this row is a header such as `part,answer`."""
    cells = [folded(cell[:60]) for cell in row.cells[:50]]
    answer = next((column for column, cell in enumerate(cells) if _ANSWER_HEADER.fullmatch(cell)), None)
    labels = [column for column, cell in enumerate(cells) if _LABEL_HEADER.fullmatch(cell)]
    if answer is None or not labels:
        return None
    return min(labels, key=lambda column: cells[column] == "name"), answer


def _read_headed(
    above: Sequence[Row],
    header: Row,
    body: Sequence[Row],
    columns: tuple[int, int],
    typed: TypedRows,
    separator: str,
) -> list[AnswerFile]:
    """A column of ids beside the labels may make this the answers of several students."""
    label, answer = columns
    ids = (i for i, cell in enumerate(header.cells) if i != label and identity_role(cell[:60]) in ID_ROLES)
    forms.check_size(len(body), 0)
    if (owner := next(ids, None)) is None:
        check_length(len(body))
    by_student: dict[str, list[Entry]] = {}
    student = ""
    for row in body:
        if not _is_comment(row) and row.cells != header.cells:
            student = row.cell(owner) or student
            span = (
                _answer_span(header, row, answer, separator) if answer > label else slice(answer, answer + 1)
            )
            entry = _answer(
                row.cell(label), row.cells[span], typed.get(row.number, [])[span], separator, row.number
            )
            if entry.label or entry.text:
                by_student.setdefault(student, []).append(entry)
    if len(by_student) > 1:
        return [
            replace(answer_file([Entry("student", name, 0), *entries]), row=entries[0].line)
            for name, entries in by_student.items()
        ]
    top = [_entry(row, typed.get(row.number, []), separator) for row in above if not _is_comment(row)]
    top = [entry for entry in top if identity_role(entry.label[:60]) or PART_LABEL.match(entry.label)]
    return [answer_file([*top, Entry("student", student, 0), *by_student.get(student, [])])]


def _answer_span(header: Row, row: Row, answer: int, separator: str) -> slice:
    """An interval in two cells, or an unquoted comma, carries an answer past its own column."""
    if not any(header.cells[answer + 1 :]):
        return slice(answer, None)
    end = answer + 1 + (max(0, len(row.cells) - len(header.cells)) if separator else 0)
    under_words = _NOTE_HEADER.fullmatch(folded(header.cell(answer + 1)[:60]))
    return slice(
        answer, end + bool(under_words and separator == "," and _END_OF_NUMBER.fullmatch(row.cell(end)))
    )


def _entry(row: Row, typed: list[str], separator: str) -> Entry:
    start = row.cells.index(row.filled[0])
    label, rest = row.cells[start], row.cells[start + 1 :]
    if SEPARATOR.search(label.rstrip("=: ")):
        # A line of answers.txt that has been through a spreadsheet.
        line = separator.join(typed[start:]).rstrip(f"{separator} ") if typed else " ".join(row.filled)
        return entry_of(line, row.number)
    if rest[:1] in (["="], [":"]):
        rest, start = rest[1:], start + 1
    return _answer(label.rstrip("=: "), rest, typed[start + 1 :], separator, row.number)


def _answer(label: str, cells: Sequence[str], typed: Sequence[str], separator: str, row: int) -> Entry:
    """One answer from the cells to the right of its label."""
    filled = [index for index, cell in enumerate(cells) if cell]
    if identity_role(label[:60]):
        filled = filled[:1]
    while len(filled) > 1 and is_number(cells[filled[-2]]) and _is_note(cells[filled[-1]]):
        filled.pop()
    values = [cells[index] for index in filled] or [""]
    if len(values) == 1 or UNCALCULATED in values[:2]:
        return cell_entry(label, UNCALCULATED if UNCALCULATED in values else values[0], row)
    # Between commas, 0 and 27 may be the halves of 0,27. Only the kind of part can tell.
    if (
        len(values) == 2
        and separator != ","
        and all(is_number(v) or isinstance(v, StoredDate) for v in values)
    ):
        return pair_entry(label, values[0], values[1], row)
    if separator in (",", ";") and values[-1] != "%":
        return Entry(label, separator.join(typed[filled[0] : filled[-1] + 1]).strip(), row)
    return Entry(label, " ".join(values), row)


def _is_note(cell: str) -> bool:
    return cell.startswith("#") or bool(re.fullmatch(r"[^\W\d][^\d]+", cell))
