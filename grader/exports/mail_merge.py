"""The table from which a mail program sends each student their own file."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.common.storage import write_whole
from grader.common.text import inert
from grader.exports.gradebook import csv_text
from grader.exports.request import Exported
from grader.exports.scores import note
from grader.tables.records import Student

_HEADER = ("email", "name", "student", "attachment")


@dataclass(frozen=True)
class Letter:
    student: Student
    attachment: Path
    fields: Mapping[str, str] = field(default_factory=dict)  # further columns

    @property
    def email(self) -> str:
        return inert(self.student.email or (self.student.id if "@" in self.student.id else ""))

    def row(self) -> list[str]:
        return [
            self.email,
            inert(self.student.name),
            self.student.id,
            str(self.attachment),
            *self.fields.values(),
        ]


def write_mail_merge(folder: Path, letters: Sequence[Letter], notes: Sequence[str]) -> Exported:
    rows = [[*_HEADER, *(letters[0].fields if letters else ())], *(letter.row() for letter in letters)]
    table, workbook = folder / "mail-merge.csv", folder / "mail-merge.xlsx"
    # Without the byte-order mark Excel and Word read the file in the computer's legacy code page.
    write_whole(table, f"\ufeff{csv_text(rows)}")
    write_whole(workbook, _workbook(rows))
    lacking = [letter.student.id for letter in letters if not letter.email]
    unaddressed = note(f"The roster gave no e-mail address for {len(lacking)} of {len(letters)}", lacking)
    return Exported((folder, table, workbook), (*notes, *unaddressed))


def _workbook(rows: Sequence[Sequence[str]]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Mail merge")
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write_string(number, column, cell)
        sheet.autofit()
    return content.getvalue()
