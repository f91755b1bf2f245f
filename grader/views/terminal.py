"""Tables, worked steps and summaries as lines of plain text."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from grader.formulas.book import Book
from grader.formulas.typeset import plain
from grader.language import Language
from grader.models.exhibits import CellToFill, Table
from grader.views.solution.summary import Summary
from grader.views.worked.steps import WorkedStep
from grader.views.worked.tables import WorkedTable

WIDEST_TEXT = 96


def wrapped(text: str, indent: str = "", hanging: str = "") -> list[str]:
    width = min(shutil.get_terminal_size().columns - 3, WIDEST_TEXT)
    return textwrap.wrap(
        text,
        max(width, 30),
        initial_indent=indent,
        subsequent_indent=indent + hanging,
        break_on_hyphens=False,
    )


def aligned(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Columns under a ruled header, if there is one. The first is set to the left, the rest to the right."""
    head = [header] if header else []
    widths = [max(map(cell_len, column)) for column in zip(*head, *rows, strict=True)]
    rule = [["-" * width for width in widths]] if header else []
    for row in (*head, *rule, *rows):
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (gap + c if i else c + gap for i, (c, gap) in enumerate(zip(row, gaps, strict=True)))
        yield f"  {'  '.join(cells)}".rstrip()


def table_lines(table: Table, language: Language, book: Book | None = None) -> Iterator[str]:
    if table.caption:
        yield table.caption
    rows = [
        [f"({cell.part})" if isinstance(cell, CellToFill) else plain(cell, language, book) for cell in row]
        for row in (table.header, *table.rows)
    ]
    yield from aligned(rows[0], rows[1:])


def summary_lines(summary: Summary, language: Language) -> Iterator[str]:
    yield from (summary.title, "", f"  {plain(summary.line, language)}")
    for table in summary.tables:
        yield ""
        yield from table_lines(table, language, summary.book)
    if summary.notes:
        yield from ("", *summary.notes)


def step_lines(step: WorkedStep, language: Language, book: Book) -> Iterator[str]:
    yield from wrapped(plain((*step.title, ". ", *step.explanation), language, book))
    yield "  " + " = ".join(plain(side, language, book) for side in step.sides)
    for table in step.tables:
        yield from _worked_table_lines(table, language, book)
    if step.conclusion:
        yield f"  {step.conclusion}"


def _worked_table_lines(table: WorkedTable, language: Language, book: Book) -> Iterator[str]:
    rows = list(table.lines)
    if table.left_out:
        rows.append(("⋮",) * len(table.headers))
    if table.totals:
        rows.append(("Σ", *table.totals))
    return aligned([plain(header, language, book) for header in table.headers], rows)
