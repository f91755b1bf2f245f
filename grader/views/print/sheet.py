"""The sheet for paper: the document that `sheet.typ` sets."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from grader.bank.exhibits.tables import LONGEST_PRINTED_TABLE
from grader.common.text import inert
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.language import Language
from grader.models.exhibits import CellToFill, DataTable, Listing, Plot, Shown, Table
from grader.views.plots.figure import plot_svg
from grader.views.print.maths import one_line, pieces
from grader.views.print.pdf import compile_pdf
from grader.views.sheet.critical_values import Excerpt
from grader.views.sheet.page import Field, ShownProblem, ShownSheet

Json = dict[str, Any]

_LETTERS_A_LINE = 92  # digits across the page
_SHORT_COLUMN = 6
_RULED_LINES = 7
_HYPHEN_AS_MINUS = re.compile(r"^-(?=\d)", re.MULTILINE)
_PLOT_LETTERING = 1.17  # typst's font is smaller and narrower than a browser's


def sheet_pdf(sheet: ShownSheet, language: Language) -> bytes:
    blanks = [] if sheet.student else [language.say("Name"), language.say("Student id")]
    document = {
        "blanks": blanks,
        "group": sheet.group,
        "precision": sheet.precision,
        "tables": language.say("Tables of critical values"),
        "problems": [_problem(problem, sheet, language) for problem in sheet.problems],
        "excerpts": [_excerpt(excerpt) for excerpt in sheet.excerpts],
    }
    return compile_pdf("sheet.typ", front_matter(sheet, sheet.title, language) | document)


def front_matter(sheet: ShownSheet, title: str, language: Language) -> Json:
    code = language.say("Sheet {code}", code=sheet.code)
    return {
        "title": title,
        "language": language.code,
        "student": sheet.student,
        "owner": " · ".join(filter(None, (sheet.name, sheet.student))),
        "code": code,
        "points": sheet.points,
        "footer": " · ".join(filter(None, (title, sheet.student, code))),
    }


def problem_heading(problem: ShownProblem, language: Language) -> Json:
    title = one_line(problem.display.title)
    continued = language.say("{heading}, continued", heading=f"{problem.heading}: {title}")
    return {"heading": problem.heading, "title": title, "points": problem.points, "continued": continued}


def columns_of(rows: Iterable[Sequence[str]]) -> list[str]:
    return [_minus_signs("\n".join(column)) for column in zip(*rows, strict=True)]


def _minus_signs(text: str) -> str:
    """In print a hyphen before a number is easily missed."""
    return _HYPHEN_AS_MINUS.sub("−", text)


def _problem(problem: ShownProblem, sheet: ShownSheet, language: Language) -> Json:
    rows = _side_by_side(problem.display.exhibits)
    if not sheet.student and problem.data and len(problem.data.rows) <= LONGEST_PRINTED_TABLE:
        problem = replace(problem, data_file=None)  # A version is dealt in a room, with no files.
    return problem_heading(problem, language) | {
        "paragraphs": [pieces(text, language, problem.book) for text in problem.display.paragraphs],
        "exhibits": [[_exhibit(shown, problem, len(row) == 1, language) for shown in row] for row in rows],
        "precision": "" if problem.precision == sheet.precision else problem.precision,
        "fields": [_field(field, problem.book, language) for field in problem.fields],
    }


def _side_by_side(exhibits: Iterable[Shown]) -> Iterator[list[Shown]]:
    row: list[Shown] = []
    for shown in exhibits:
        if row and not (len(row) == 1 and _is_narrow(row[0]) and _is_narrow(shown)):
            yield row
            row = []
        row.append(shown)
    if row:
        yield row


def _is_narrow(shown: Shown) -> bool:
    """A plot that values are read off needs its full size."""
    if isinstance(shown, Plot):
        return not (shown.grid or shown.panels) and not any(bar.label for bar in shown.bars)
    if isinstance(shown, Table):
        return max(map(len, shown.rows), default=0) <= 2
    return isinstance(shown, DataTable) and len(shown.rows) <= 16 and len(shown.columns) == 2


def _exhibit(shown: Shown, problem: ShownProblem, alone: bool, language: Language) -> Json:
    if isinstance(shown, DataTable):
        return _data(shown, problem.data_file, _LETTERS_A_LINE // (1 if alone else 2), language)
    if isinstance(shown, Table):
        return _table(shown, problem, language)
    if isinstance(shown, Listing):
        text = "\n".join(map(inert, shown.text.rstrip().split("\n")))
        return {"kind": "listing", "caption": one_line(shown.caption), "text": text}
    return {
        "kind": "plot",
        "caption": one_line(shown.caption),
        "description": one_line(shown.description),
        "svg": str(plot_svg(shown, language, lettering=_PLOT_LETTERING)),
        "millimetres": 112 if not _is_narrow(shown) else 96 if alone else 82,
    }


def _data(table: DataTable, file: str | None, room: int, language: Language) -> Json:
    """In blocks side by side, which leaves the page to the questions. Paper has no download button."""
    printed = len(table.rows) <= LONGEST_PRINTED_TABLE
    rows = [(str(i), *row) for i, row in enumerate(table.rows, 1) if printed]
    width = 6 + sum(3 + max(map(len, column)) for column in zip(table.symbols, *table.rows, strict=True))
    count = max(1, min(room // width, math.ceil(len(rows) / _SHORT_COLUMN)))
    length = max(1, math.ceil(len(rows) / count))
    if printed:
        where = language.say("The data are also in the file {file}.", file=file)
    else:
        where = language.say(
            "The data are in the file {file}, which has {count} rows.", file=file, count=len(table.rows)
        )
    return {
        "kind": "data",
        "caption": language.say("Data"),
        "number": language.say("No."),
        "symbols": list(map(one_line, table.symbols)),
        "legend": [[one_line(symbol), one_line(heading)] for heading, symbol in table.labelled],
        "blocks": [columns_of(rows[start : start + length]) for start in range(0, len(rows), length)],
        "file": where if file else "",
    }


def _table(table: Table, problem: ShownProblem, language: Language) -> Json:
    def cell(content: Prose | CellToFill) -> Json:
        if isinstance(content, CellToFill):
            return {"cell": problem.labels[content.part]}
        signed = tuple(_minus_signs(piece) if isinstance(piece, str) else piece for piece in content)
        return {"cell": pieces(signed, language, problem.book)}

    width = max(map(len, (table.header, *table.rows)))
    return {
        "kind": "table",
        "caption": one_line(table.caption),
        "width": width,
        "header": [pieces(content, language, problem.book) for content in table.header],
        "rows": [[*map(cell, row), *[cell(())] * (width - len(row))] for row in table.rows],
    }


def _field(field: Field, book: Book, language: Language) -> Json:
    several = field.part.kind == "multiple-choice"
    options = [
        (f"({letter})", pieces(option, language, book))
        for letter, option in zip(ascii_lowercase, field.question.options, strict=False)
    ]
    return {
        "label": field.label,
        "points": field.points,
        "prompt": pieces(field.question.prompt, language, book),
        "hint": "" if field.part.kind == "written" else field.hint,
        "symbols": field.symbols,
        "wide": field.part.kind == "formula",
        "lines": _RULED_LINES * (field.part.kind == "written"),
        "several": several,
        "options": options + [("", [language.say("None of these")])] * several,
    }


def _excerpt(excerpt: Excerpt) -> Json:
    blank = ("",) * (len(excerpt.headers[0]) - 1)
    return {
        "caption": excerpt.caption,
        "headers": columns_of(excerpt.headers),
        "columns": columns_of([(excerpt.corner, *blank), *excerpt.rows]),
        "widths": [max(map(len, column)) for column in zip(*excerpt.headers, *excerpt.rows, strict=True)][1:],
    }
