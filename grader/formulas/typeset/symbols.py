"""The printed symbol of each name."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from grader.common.content import MANIFEST, standard_file, standard_quantities
from grader.formulas.typeset.boxes import Box, brackets, leaf, letters, lowered, raised, row
from grader.language import Language

if TYPE_CHECKING:
    from grader.formulas.book import Book

_GREEK = re.compile(
    r"(alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi|omega)"
    r"(?:_?(\d+)|_(\w+))?"
)
_ACCENTS = {"\u0304": "bar", "\u0302": "hat"}
_PIECE = re.compile(
    r"\((?P<inside>[^()]*)\)"
    r"|(?P<letters>Σ|[^\W\d_²Σ]+)(?P<accent>[\u0302\u0304])?(?P<sup>[²*])?(?:_(?P<sub>[\w,]+))?"
    r"|(?P<other>\S)"
)


def symbol_text(name: str, language: Language, book: "Book | None" = None) -> str:
    """As the book writes it, with `_` before a subscript. Empty for a name that has none."""
    if book is None:
        written = _built_in().get(name, ())
    elif name in book:
        written = book[name].symbol, book[name].symbol_ab
    else:
        written = book.manifest.symbols.get(name, ())
    if not written:
        return _greek(name)
    return (language.notation == "a-b" and written[-1]) or written[0]


def _greek(name: str) -> str:
    """`beta2` is β₂, and `mu_a` is μ with a lowered a."""
    if not (found := _GREEK.fullmatch(name)):
        return ""
    letter = unicodedata.lookup(f"GREEK SMALL LETTER {found[1].replace('lambda', 'lamda')}")
    return f"{letter}_{sub}" if (sub := found[2] or found[3]) else letter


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
def _built_in() -> dict[str, tuple[str, ...]]:
    others = (item for manifest in standard_file(MANIFEST) for item in manifest["symbols"].items())
    found = {name: (symbol,) if isinstance(symbol, str) else tuple(symbol) for name, symbol in others}
    written = standard_quantities()
    return found | {
        name: (keys.get("symbol", ""), keys.get("symbol_ab", "")) for name, keys in written.items()
    }
