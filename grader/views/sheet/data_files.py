"""A student's data as text that Excel, R and pandas all read right."""

import csv
import io
import re

from grader.common.text import inert
from grader.language import Language
from grader.models.exhibits import DataTable
from grader.views.spreadsheets import spreadsheet_text

_NUMBER = re.compile(r"[-+]?[\d.,]+")


def data_csv(table: DataTable, language: Language) -> str:
    text = table_text(table, language.separator)
    # Excel needs the byte-order mark for letters beyond ASCII, and takes a file that starts with ID for
    # another format. Old versions of R put the mark in the first name, so other files go without.
    return text if text.isascii() and not text.startswith("ID") else f"\ufeff{text}"


def table_text(table: DataTable, separator: str) -> str:
    text = io.StringIO()
    header = [spreadsheet_text(inert(name)) for name in table.columns]
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([header, *([_as_text(cell) for cell in row] for row in table.rows)])
    return text.getvalue()


def _as_text(cell: str) -> str:
    """A level is no formula to a spreadsheet, whatever it starts with."""
    return cell if _NUMBER.fullmatch(cell) else spreadsheet_text(inert(cell))


def reading_commands(name: str, language: Language) -> tuple[str, str]:
    """For R and for pandas."""
    if language.decimal_mark == ",":
        return f'read.csv2("{name}")', f'pandas.read_csv("{name}", sep=";", decimal=",")'
    return f'read.csv("{name}")', f'pandas.read_csv("{name}")'
