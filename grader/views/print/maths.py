"""Prose and formulas in the form that `shared.typ` sets.

typst's time goes by the number of pieces, so whatever can stand on one line of text is joined here.
A formula becomes a string, a list of pieces side by side, or a box whose fields are formulas.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from grader.common.text import inert
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.formulas.tree import Node
from grader.formulas.typeset import layout
from grader.formulas.typeset.boxes import Box
from grader.language import Language

Maths = str | list[Any] | dict[str, Any]

_SPACE, _THIN = "\u00a0", "\u202f"
_NESTED = ("above", "below", "body", "base", "sub", "sup")


def pieces(text: Node | Prose | str, language: Language, book: Book) -> list[str | list[Maths]]:
    """Running text as it stands, and each formula in a list of its own."""
    prose = text if isinstance(text, tuple) else (text,)
    return [one_line(p) if isinstance(p, str) else [_formula(p, language, book)] for p in prose]


def equation(sides: Iterable[Node], language: Language, book: Book) -> list[Maths]:
    """The pieces between which a line may break."""
    formulas = [_formula(side, language, book) for side in sides]
    return formulas[:1] + [_joined([f"={_SPACE}", formula]) for formula in formulas[1:]]


def one_line(text: str) -> str:
    """A line break in an exercise's text is a space, as it is on a page."""
    return inert(text.replace("\n", " ").replace("\t", " ").replace(" %", f"{_SPACE}%"))


@lru_cache(maxsize=1024)
def _formula(node: Node, language: Language, book: Book) -> Maths:
    return _compact(layout(node, language, book))


def _compact(box: Box, small: bool = False) -> Maths:
    match box["kind"]:
        case "number" | "word":
            return str(box["text"])
        case "symbol":
            return _italic(box["text"])
        case "operator":
            return str(box["text"]) if small else f"{_SPACE}{box['text']}{_SPACE}"
        case "sign":
            return str(box["text"]) + _SPACE * (box["text"] in ",;" and not small)
        case "times":
            return _THIN
        case "row":
            return _joined(_compact(item, small) for item in box["items"])
        case "brackets" if not _is_tall(box):
            return _joined([box["open"], _compact(box["body"], small), box["close"]])
        case "fraction" if small:
            above, below = (_slashed(box[half]) for half in ("above", "below"))
            return _joined([above, "/", below])
    return box | {key: _compact(box[key], small or key in ("sub", "sup")) for key in _NESTED if key in box}


def _slashed(box: Box) -> Maths:
    half = _compact(box, small=True)
    return _joined(["(", half, ")"]) if box["kind"] in ("row", "fraction") else half


def _is_tall(box: Box) -> bool:
    inside = box.get("items") or [box[key] for key in ("body", "base") if key in box]
    return box["kind"] == "fraction" or any(map(_is_tall, inside))


def _joined(formulas: Iterable[Maths]) -> Maths:
    joined: list[Maths] = []
    for formula in formulas:
        for piece in formula if isinstance(formula, list) else [formula]:
            if joined and isinstance(piece, str) and isinstance(joined[-1], str):
                joined[-1] += piece
            else:
                joined.append(piece)
    return joined[0] if len(joined) == 1 else joined


@cache
def _italic(letter: str) -> str:
    """Unicode has a letter of its own for each italic one in a formula."""
    if letter == "h":
        return "ℎ"
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    try:
        return unicodedata.lookup(f"MATHEMATICAL ITALIC {name}")
    except KeyError:
        return letter
