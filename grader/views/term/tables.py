"""The term table as CSV, for scripts, and as a workbook that also says how each total came about."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.grading.term import TermCell, TermRow, TermTable
from grader.views import spreadsheets
from grader.views.spreadsheets import MUTED, TEXT, OutputRow, notes_sheet, table_sheet, write_cell
from grader.views.term.mistakes import PersistentMistake

CSV_FILE, WORKBOOK_FILE = "term.csv", "term.xlsx"

_PERCENT = {"num_format": "0.00", "align": "center"}


def term_csv(table: TermTable) -> bytes:
    header: OutputRow = ["student", "name", *(column.name for column in table.columns), "percent"]
    return spreadsheets.csv_file([header, *map(_row, table.rows)])


def _row(row: TermRow) -> OutputRow:
    cells = ("excused" if cell.state == "excused" else _rounded(cell.percent) for cell in row.cells)
    return [row.student.id, row.student.name or None, *cells, _rounded(row.percent)]


def _rounded(percent: float | None) -> float | None:
    return None if percent is None else round(percent, 2)


def rules(table: TermTable) -> Iterator[str]:
    """How the totals come about, in sentences."""
    yield "Each grade is a percentage, and the total is their mean by weight."
    if table.drop_lowest:
        lowest = "lowest grade is" if table.drop_lowest == 1 else f"{table.drop_lowest} lowest grades are"
        kept = ", ".join(column.name for column in table.columns if not column.listing.droppable)
        yield (
            f"Each student's {lowest} dropped and struck through"
            + "."
            + f" These are never dropped: {kept}." * bool(kept)
        )
    yield "A missing assignment counts 0 once it has closed. Until then it is left out, as an excused one is."
    yield "A student with an open item has no total until it is settled."


def term_workbook(table: TermTable, mistakes: Sequence[PersistentMistake]) -> bytes:
    def fill(book: Any) -> None:
        _grades_sheet(book, table)
        if mistakes:
            _mistakes_sheet(book, table, mistakes)
        weights = (f"{c.name} ({c.title}) has the weight {c.listing.weight:g}." for c in table.columns)
        notes_sheet(book, "Rules", [*rules(table), "", *weights])

    return spreadsheets.workbook(fill)


def _grades_sheet(book: Any, table: TermTable) -> None:
    assignments = [(column.name, max(10, len(column.name) + 4)) for column in table.columns]
    widths = [("student", 14), ("name", 26), *assignments, ("percent", 11), ("notes", 50)]
    sheet = table_sheet(book, "Term", widths, len(table.rows), frozen=2, centred=range(2, len(widths) - 1))
    text, total = book.add_format(TEXT), book.add_format(_PERCENT | {"bold": True})
    notes = book.add_format(MUTED)
    styles = {
        "dropped": book.add_format(_PERCENT | MUTED | {"font_strikeout": True}),
        "open": book.add_format(_PERCENT | {"bg_color": "#FDF3DC"}),
        "missing": book.add_format(_PERCENT | {"font_color": "#A52822"}),
    }
    usual = book.add_format(_PERCENT)
    for line, row in enumerate(table.rows, 1):
        looks = (styles.get("dropped" if cell.dropped else cell.state, usual) for cell in row.cells)
        cells = zip([*_row(row), _notes(table, row)], [text, text, *looks, total, notes], strict=True)
        for column, (cell, style) in enumerate(cells):
            write_cell(sheet, line, column, cell, style)


def _notes(table: TermTable, row: TermRow) -> str:
    remarks = ((column.name, _remarks(cell)) for column, cell in zip(table.columns, row.cells, strict=True))
    return "; ".join(f"{name} {', '.join(words)}" for name, words in remarks if words)


def _remarks(cell: TermCell) -> list[str]:
    late = bool(cell.result and cell.result.late)
    return [cell.state] * (cell.state in ("open", "missing")) + ["late"] * late + ["dropped"] * cell.dropped


def _mistakes_sheet(book: Any, table: TermTable, mistakes: Sequence[PersistentMistake]) -> None:
    assignments = [(column.name, max(8, len(column.name) + 4)) for column in table.columns]
    widths = [("mistake", 60), *assignments, ("made again by", 40)]
    sheet = table_sheet(book, "Mistakes", widths, len(mistakes), frozen=1)
    wrapped = book.add_format({"text_wrap": True, "valign": "top", "align": "left"})
    for line, mistake in enumerate(mistakes, 1):
        words = f"{mistake.about}. " * bool(mistake.about) + mistake.words
        repeaters = ", ".join(student.id for student in mistake.repeaters)
        cells: OutputRow = [words, *(count or None for count in mistake.counts), repeaters]
        for column, cell in enumerate(cells):
            write_cell(sheet, line, column, cell, wrapped)
