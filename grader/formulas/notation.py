"""The printed symbol of each name."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from grader.common.content import standard_quantities
from grader.formulas.boxes import Box, brackets, leaf, letters, lowered, raised, row
from grader.language import Language

if TYPE_CHECKING:
    from grader.formulas.book import Book

# Settings and the model's parameters, which no book declares: in b0-b1 notation, then in a-b.
_OUTSIDE_THE_BOOK = {
    "beta0": ("β_0", "α"),
    "beta1": ("β_1", "β"),
    "alpha": ("α", "δ"),
    "h0_slope": ("β_1,0", "β_0"),
    "h0_intercept": ("β_0,0", "α_0"),
    "epsilon": ("ε", ""),
    "epsilon_i": ("ε_i", ""),
    "sigma": ("σ", ""),
    "mu": ("μ", ""),
    "mu0": ("μ_0", ""),
    "rho": ("ρ", ""),
    "chi2": ("χ²", ""),
    "pi": ("π", ""),
    "x0": ("x_0", ""),
    "y0": ("y_0", ""),
    "x_i": ("x_i", ""),
    "y_i": ("y_i", ""),
    "z_x": ("z_x", ""),
    "z_y": ("z_y", ""),
    "H0": ("H_0", ""),
    "H1": ("H_1", ""),
    "Ha": ("H_a", ""),
}
_ACCENTS = {"\u0304": "bar", "\u0302": "hat"}
_PIECE = re.compile(
    r"\((?P<inside>[^()]*)\)"
    r"|(?P<letters>Σ|[^\W\d_²Σ]+)(?P<accent>[\u0302\u0304])?(?P<sup>[²*])?(?:_(?P<sub>[\w,]+))?"
    r"|(?P<other>\S)"
)


def symbol_text(name: str, language: Language, book: "Book | None" = None) -> str:
    """As the book writes it, with `_` before a subscript. Empty for a name that has none."""
    if book is None:
        written = _built_in().get(name)
    else:
        written = (book[name].symbol, book[name].symbol_ab) if name in book else None
    usual, with_a_and_b = written or _OUTSIDE_THE_BOOK.get(name, ("", ""))
    return (language.notation == "a-b" and with_a_and_b) or usual


@cache
def symbol_box(text: str) -> Box:
    # Only the two accents are taken apart, so that å and ö stay letters.
    spelled = "".join(
        parts if (parts := unicodedata.normalize("NFD", letter))[-1] in _ACCENTS else letter
        for letter in text
    )
    return row(*map(_piece, _PIECE.finditer(spelled)))


def _piece(found: re.Match[str]) -> Box:
    if found["inside"] is not None:
        return brackets(symbol_box(found["inside"]))
    if found["other"]:
        return leaf("number" if found["other"].isdecimal() else "sign", found["other"])
    # Letters side by side are a word, except in Σxy.
    box = letters(found["letters"])
    if found["letters"] == "xy":
        box = row(letters("x"), letters("y"))
    if found["accent"]:
        box = {"kind": "accent", "base": box, "mark": _ACCENTS[found["accent"]]}
    if found["sup"]:
        box = raised(box, leaf("number", "2") if found["sup"] == "²" else leaf("sign", "*"))
    return lowered(box, _subscript(found["sub"])) if found["sub"] else box


def _subscript(text: str) -> Box:
    return leaf("number", text) if text[0].isdecimal() else letters(text)


@cache
def _built_in() -> dict[str, tuple[str, str]]:
    written = standard_quantities()
    return {name: (keys.get("symbol", ""), keys.get("symbol_ab", "")) for name, keys in written.items()}
