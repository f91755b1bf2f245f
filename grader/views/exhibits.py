"""What a problem shows, as HTML. A page that holds it also inlines `exhibits.css`."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from grader.formulas.book import Book
from grader.formulas.typeset import plain
from grader.language import Language
from grader.models.exhibits import CellToFill, DataTable, Listing, Plot, Shown
from grader.views.pages import environment
from grader.views.plots.figure import plot_svg


def exhibit_html(
    shown: Shown,
    language: Language,
    book: Book,
    labels: Mapping[str, str] | None = None,
    *,
    linked: bool = False,
) -> Markup:
    """`labels` are those of the blanks, by part name. If `linked`, a blank points to `#part-LABEL`."""
    macros: Any = environment(language).get_template("exhibits.html").module
    if isinstance(shown, Plot):
        return Markup(macros.plot(shown, plot_svg(shown, language)))
    if isinstance(shown, DataTable):
        return Markup(macros.data_table(shown))
    if isinstance(shown, Listing):
        return Markup(macros.listing(shown))
    lines = [
        ["(1a)…" if isinstance(cell, CellToFill) else plain(cell, language, book) for cell in row]
        for row in (shown.header, *shown.rows)
    ]
    return Markup(macros.table(shown, book, labels or {}, linked, lines if shown.header else []))
