"""The term's page and its lines in the terminal, both for the instructor."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any
from urllib.parse import quote

from grader.assignment.part_labels import part_labels, with_labels
from grader.common.text import some_of
from grader.grading.term import TermCell, TermColumn, TermRow, TermTable
from grader.language import Language
from grader.views.pages import render_page
from grader.views.report.wording import shown
from grader.views.term.mistakes import PersistentMistake
from grader.views.term.tables import rules
from grader.views.terminal import aligned

PAGE_FILE = "term.html"

_FILTERS = {
    "open": "With an open item",
    "missing": "With a missing assignment",
    "late": "With late work",
    "excused": "With an excuse",
}


@dataclass(frozen=True)
class _Summary:
    column: TermColumn
    states: Counter[str]
    mean: float | None  # of those who were graded

    @property
    def stage(self) -> str:
        """Empty once it has been graded."""
        if self.column.results:
            return ""
        return "not graded yet" if self.column.assignment else "not generated yet"


def term_page(table: TermTable, mistakes: Sequence[PersistentMistake]) -> str:
    return render_page("term/page.html", Language(), **term_context(table, mistakes))


def term_context(table: TermTable, mistakes: Sequence[PersistentMistake]) -> dict[str, Any]:
    """What `term/page.html` needs. A server replaces `report_link` and `student_link`."""
    totals = [row.percent for row in table.rows if row.percent is not None]
    repeaters = [{student.id for student in mistake.repeaters} for mistake in mistakes]
    filters = {row.student.id: _filters(row, repeaters) for row in table.rows}
    return {
        "table": table,
        "summaries": _summaries(table),
        "mistakes": mistakes,
        "mean": fmean(totals) if totals else None,
        "median": median(totals) if totals else None,
        "with_total": len(totals),
        "rules": list(rules(table)),
        "filters": filters,
        "filter_names": _FILTERS,
        "sizes": Counter(name for names in filters.values() for name in names),
        "report_link": lambda name: f"../{quote(name)}/results/report.html",
        "student_link": lambda name, who: f"../{quote(name)}/results/students/{quote(who, safe='@')}.html",
        "reasons": _reasons,
        "shown": shown,
    }


def _reasons(cell: TermCell) -> str:
    labels = part_labels(part.id for part in cell.result.parts) if cell.result else {}
    return with_labels(" ".join(cell.reasons), labels)


def _summaries(table: TermTable) -> list[_Summary]:
    summaries = []
    for position, column in enumerate(table.columns):
        cells = [row.cells[position] for row in table.rows]
        graded = [cell.percent for cell in cells if cell.state == "graded" and cell.percent is not None]
        summaries.append(_Summary(column, Counter(c.state for c in cells), fmean(graded) if graded else None))
    return summaries


def _filters(row: TermRow, repeaters: Sequence[set[str]]) -> list[str]:
    states = {cell.state for cell in row.cells}
    late = any(cell.result and cell.result.late for cell in row.cells)
    repeated = (f"m{number}" for number, own in enumerate(repeaters, 1) if row.student.id in own)
    return [*(name for name in _FILTERS if name in states or (name == "late" and late)), *repeated]


def term_lines(table: TermTable) -> Iterator[str]:
    counted = ("graded", "missing", "excused", "open")
    rows = [
        [
            each.column.name + f" ({each.stage})" * bool(each.stage),
            f"{each.column.listing.weight:g}",
            *(str(each.states[state] or "") for state in counted),
            "" if each.mean is None else f"{each.mean:.1f}",
        ]
        for each in _summaries(table)
    ]
    yield from aligned(["assignment", "weight", *counted, "mean %"], rows)
    totals = [row.percent for row in table.rows if row.percent is not None]
    yield ""
    mean = f" Their mean is {fmean(totals):.1f} %." if totals else ""
    yield f"{len(totals)} of {len(table.rows)} students have a total.{mean}"
    yield from open_lines(table)


def open_lines(table: TermTable) -> Iterator[str]:
    for position, column in enumerate(table.columns):
        if waiting := [row.student.id for row in table.rows if row.cells[position].state == "open"]:
            yield f"No total until {column.name} is settled: {some_of(waiting)}."
        if unowned := column.open_items.get(None):
            yield f"Files in {column.name} with no known owner: {some_of([item.file for item in unowned])}."
