"""What a problem shows, as HTML. A page that holds it also inlines `exhibits.css`."""

from typing import Any

from markupsafe import Markup

from grader.bank.exhibits import DataTable, Listing, Plot, Shown
from grader.formulas.book import Book
from grader.language import Language
from grader.views.pages import environment
from grader.views.plots.figure import plot_svg


def exhibit_html(
    shown: Shown, language: Language, book: Book, number: int | None = None, *, linked: bool = False
) -> Markup:
    """A blank is labelled `number.part`, and if `linked` points to the element `#part-number.part`."""
    macros: Any = environment(language).get_template("exhibits.html").module
    if isinstance(shown, Plot):
        return Markup(macros.plot(shown, plot_svg(shown, language)))
    if isinstance(shown, DataTable):
        return Markup(macros.data_table(shown))
    if isinstance(shown, Listing):
        return Markup(macros.listing(shown))
    return Markup(macros.table(shown, book, f"{number}." if number else "", linked))
