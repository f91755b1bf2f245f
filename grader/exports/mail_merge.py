"""The table from which a mail program sends each student their own file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from grader.common.storage import write_whole
from grader.common.text import inert
from grader.exports.request import Exported
from grader.exports.scores import note
from grader.tables.records import Student
from grader.views.spreadsheets import csv_file, workbook, write_cell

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
    table, book = folder / "mail-merge.csv", folder / "mail-merge.xlsx"
    write_whole(table, csv_file(rows))
    write_whole(book, workbook(partial(_fill, rows)))
    lacking = [letter.student.id for letter in letters if not letter.email]
    unaddressed = note(f"The roster gave no e-mail address for {len(lacking)} of {len(letters)}", lacking)
    return Exported((folder, table, book), (*notes, *unaddressed))


def _fill(rows: Sequence[Sequence[str]], book: Any) -> None:
    sheet = book.add_worksheet("Mail merge")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            write_cell(sheet, number, column, cell)
    sheet.autofit()
