"""The workbook that a paper quiz is typed into: a row a student, and a column a part."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from grader.assignment.assignment import Assignment
from grader.common.digests import short_id
from grader.formulas.typeset import plain
from grader.tables.handed_back import ENTRY_REF
from grader.views import spreadsheets
from grader.views.part_names import part_name
from grader.views.report.wording import english
from grader.views.spreadsheets import MUTED, TEXT, TO_FILL_IN, OutputRow, notes_sheet, table_sheet, write_cell

STUDENT, NAME, VERSION = "student", "name", "version"

_WHAT_TO_TYPE = {
    "interval": "both ends",
    "line": "the equation",
    "decision": "a letter",
    "choice": "a letter",
    "multiple-choice": "letters, or none",
    "formula": "the formula",
}
_WIDE = ("interval", "line", "formula")
_LONGEST_NAME = 40

_HOW_TO = (
    "Type each answer as the student wrote it, with all its digits. Leave a blank answer empty.",
    "Leave the whole row empty for a student who was absent.",
    "A written answer stays on the paper: type the points that it earns, or leave them for later.",
    "To correct a row, change it and hand the workbook back again. The row then replaces the earlier one.",
)


@dataclass(frozen=True)
class PaperEntry:
    """What is typed in from one student's paper."""

    student: str
    answers: Mapping[str, str]  # by label, such as 1a; for a written part, its points
    version: str = ""
    place: str = field(default="", compare=False)  # where it was typed, for messages


def entry_ref(assignment: Assignment, entry: PaperEntry) -> str:
    """Shows whose workbook it is, and whether a row has been changed since it was written."""
    filled = {label: text for label, text in entry.answers.items() if text}
    return f"{assignment.frozen.code}-{short_id(entry.version, filled)}"


def entry_workbook(assignment: Assignment, entered: Mapping[str, PaperEntry]) -> bytes:
    parts, versions = _part_columns(assignment), [sheet.name for sheet in assignment.versions]
    to_type = [(VERSION, 10.0)] * bool(versions) + list(parts.values())

    def fill(book: Any) -> None:
        widths = [(STUDENT, 12), (NAME, 24), *to_type, (ENTRY_REF, 16)]
        sheet = table_sheet(book, "Answers", widths, len(assignment.students), frozen=2)
        sheet.set_row(0, 76)
        looks = TEXT, TEXT, *[TO_FILL_IN] * len(to_type), TEXT | MUTED
        styles = [book.add_format(look) for look in looks]
        for line, student in enumerate(assignment.students, 1):
            entry = entered.get(student.id) or PaperEntry(student.id, {})
            typed = [entry.version] * bool(versions) + [entry.answers.get(label, "") for label in parts]
            row: OutputRow = [student.id, student.name, *typed, entry_ref(assignment, entry)]
            for column, (cell, style) in enumerate(zip(row, styles, strict=True)):
                write_cell(sheet, line, column, cell, style)
        last = len(assignment.students)
        # Numbers are kept as text on purpose, so Excel need not point them out.
        sheet.ignore_errors({"number_stored_as_text": f"A2:XFD{last + 1}"})
        version = [f"The version, {' or '.join(versions)}, is at the top of the paper."] * bool(versions)
        notes_sheet(book, "How to", [assignment.spec.title, "", *version, *_HOW_TO])

    return spreadsheets.workbook(fill)


def _part_columns(assignment: Assignment) -> dict[str, tuple[str, float]]:
    """A heading and a width for each label. The heading says only what holds on every sheet."""
    language = english(assignment)
    papers = [assignment.shared_paper(version) for version in assignment.versions]
    names, hints, wide = defaultdict(set), defaultdict(set), set()
    for paper in papers or map(assignment.paper, assignment.enrolments):
        asked = ((variant, part) for variant in paper.variants for part in variant.parts)
        labelled = zip(paper.sheet.labels.values(), paper.sheet.parts, asked, strict=True)
        for label, outline, (variant, part) in labelled:
            name = plain(part_name(variant, part, language), language, variant.book) if part.quantity else ""
            names[label].add(name if len(name) <= _LONGEST_NAME else "")
            points = f"your points, 0 to {outline.points:.3g}"
            hints[label].add(points if part.kind == "written" else _WHAT_TO_TYPE.get(part.kind, ""))
            wide |= {label} if part.kind in _WIDE else set()
    in_order = sorted(names, key=lambda label: (int(label.rstrip(ascii_lowercase)), len(label), label))
    return {
        label: (_heading(label, names[label], hints[label]), 22 if label in wide else 16)
        for label in in_order
    }


def _heading(label: str, names: set[str], hints: set[str]) -> str:
    name, hint = (min(texts) if len(texts) == 1 else "" for texts in (names, hints))
    return "\n".join(filter(None, [label, name, hint and f"({hint})"]))
