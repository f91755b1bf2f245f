"""Formulas for reading: as one line of Unicode, as MathML, or as boxes for a PDF template to walk."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import chain
from typing import TYPE_CHECKING

from markupsafe import Markup

from grader.formulas.prose import Prose
from grader.formulas.tree import Node
from grader.formulas.typeset.boxes import Box, brackets, items_of
from grader.formulas.typeset.textbook import lay_out
from grader.language import Language

if TYPE_CHECKING:
    from grader.formulas.book import Book

_LOWERED = str.maketrans("0123456789aij", "₀₁₂₃₄₅₆₇₈₉ₐᵢⱼ")
_RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_BEFORE_A_STOP = re.compile(r"<math[^<]*(?:<(?!/math>)[^<]*)*</math>[.,:;?)]+")
_LONGEST_NUMERATOR = 30  # characters, of which a phone has room for few more
_ACCENTED = {"y\u0304": "ȳ", "y\u0302": "ŷ"}


@lru_cache(maxsize=4096)
def layout(node: Node, language: Language, book: "Book | None" = None) -> Box:
    """See `grader.formulas.typeset.boxes`. Without a book, symbols are the built-in ones."""
    return lay_out(node, language, book)


def layout_prose(text: Node | Prose | str, language: Language, book: "Book | None" = None) -> list[str | Box]:
    return [piece if isinstance(piece, str) else layout(piece, language, book) for piece in _pieces(text)]


@lru_cache(maxsize=4096)
def plain(text: Node | Prose | str, language: Language, book: "Book | None" = None) -> str:
    return "".join(p if isinstance(p, str) else _line(p) for p in layout_prose(text, language, book))


@lru_cache(maxsize=4096)
def mathml(text: Node | Prose | str, language: Language, book: "Book | None" = None) -> Markup:
    """Strings are escaped, and each formula is an inline `<math>`."""
    pieces = (escape(p) if isinstance(p, str) else _math(p, language, book) for p in _pieces(text))
    # No line should break before a formula's full stop, or within 95 % or n − 2.
    kept = _BEFORE_A_STOP.sub(r'<span class="whole">\g<0></span>', "".join(pieces))
    return Markup(kept.replace(" %", "\xa0%").replace(" − ", "\xa0−\xa0"))


def mathml_equation(sides: Sequence[Node], language: Language, book: "Book | None" = None) -> Markup:
    """A span for each side. An `=` stays with the term that follows it."""
    lines = []
    for place, side in enumerate(sides):
        first, *rest = _terms(side, language, book)
        equals = "<math><mo>=</mo></math>" if place else ""
        lines.append(f'<span><span class="whole">{equals}{first}</span>{"".join(rest)}</span>')
    return Markup("".join(lines))


@lru_cache(maxsize=4096)
def _terms(node: Node, language: Language, book: "Book | None") -> tuple[str, ...]:
    """One formula in pieces that each start at an operator, since a browser breaks no line in a `<math>`."""
    terms = [""]
    for item in chain.from_iterable(map(_breakable, items_of(lay_out(node, language, book)))):
        if item["kind"] == "operator":
            terms.append("")
        terms[-1] += _element(item)
    return tuple(f"<math>{term}</math>" for term in terms if term)


def _breakable(box: Box) -> list[Box]:
    """A fraction whose numerator is a long sum is written with a slash."""
    if (
        box["kind"] != "fraction"
        or box["above"]["kind"] != "row"
        or len(_line(box["above"])) <= _LONGEST_NUMERATOR
    ):
        return [box]
    opening, closing = ({"kind": "sign", "text": sign} for sign in "()")
    below = brackets(box["below"]) if box["below"]["kind"] in ("row", "fraction") else box["below"]
    return [opening, *box["above"]["items"], closing, {"kind": "operator", "text": "/"}, below]


def _pieces(text: Node | Prose | str) -> Prose:
    return text if isinstance(text, tuple) else (text,)


# One line of Unicode


def _line(box: Box) -> str:
    match box["kind"]:
        case "row":
            return "".join(_row(box["items"]))
        case "operator":
            return "·" if box["text"] == "·" else f" {box['text']} "
        case "sign" if box["text"] in ",;":
            return f"{box['text']} "
        case "fraction":
            above = _line(box["above"])
            whole = all(_multiplies(item) or item["kind"] != "operator" for item in items_of(box["above"]))
            return f"{above if whole and '/' not in above else f'({above})'}/{_unit(box['below'])}"
        case "root":
            return f"√{_unit(box['body'])}" if "sup" not in box["body"] else f"√({_line(box['body'])})"
        case "brackets":
            return f"{box['open']}{_line(box['body'])}{box['close']}"
        case "sub" | "sup" | "subsup":
            return _scripted(box)
        case "accent":
            marked = _line(box["base"]) + ("\u0304" if box["mark"] == "bar" else "\u0302")
            return _ACCENTED.get(marked, marked)
    return str(box["text"])


def _row(items: list[Box]) -> Iterator[str]:
    for place, item in enumerate(items):
        before, after = items[max(place - 1, 0)], items[min(place + 1, len(items) - 1)]
        if item["kind"] == "times":
            yield "" if _run_together(_line(before), _line(after)) and before["kind"] != "root" else "·"
        elif item["kind"] == "fraction" and (_multiplies(before) or _multiplies(after) or _is_sum(before)):
            yield f"({_line(item)})"
        else:
            yield _line(item)


def _multiplies(box: Box) -> bool:
    return box["kind"] == "times" or box.get("text") in ("·", "×")


def _is_sum(box: Box) -> bool:
    return bool(box.get("base", box).get("text") == "Σ")


def _run_together(before: str, after: str) -> bool:
    """b₁x̄ and (n − 1)(n − 2) read well with no dot, where b₁Sxy and t*s do not."""
    ends_clearly = len(before) == 1 or not (before[-1].isalpha() or before[-1] == "*")
    return (ends_clearly or before[-1] in "ᵢⱼ") and after[0] in "(xyȳŷ"


def _unit(box: Box) -> str:
    """In brackets, unless it reads as one thing after a slash, a root or a caret."""
    items = items_of(box)
    is_call = len(items) == 2 and items[0]["kind"] in ("word", "symbol") and items[1]["kind"] == "brackets"
    alone = (len(items) == 1 and box["kind"] != "fraction") or (is_call and not _is_sum(items[0]))
    return _line(box) if alone else f"({_line(box)})"


def _scripted(box: Box) -> str:
    base = _line(box["base"])
    sub = _subscript(base, box["sub"]) if "sub" in box else ""
    if "sup" not in box:
        return base + sub
    sup = _line(box["sup"])
    if sup == "*" or set(sup) <= set("0123456789−"):
        small = sup.translate(_RAISED)
        return base + small + sub if sub.startswith(("_", "(")) else base + sub + small
    return f"{base}{sub}^{_unit(box['sup']) if 'sup' not in box['sup'] else f'({sup})'}"


def _subscript(base: str, box: Box) -> str:
    text = _line(box)
    if set(text) <= set("0123456789,aij") and (base not in "TFχ" or not text.isdigit()):
        return text.translate(_LOWERED)
    if text in ("xx", "xy", "yy"):
        return text
    return f"_{text}" if box["kind"] in ("symbol", "word") else f"({text})"


# MathML


def _math(node: Node, language: Language, book: "Book | None") -> str:
    return f"<math>{_element(lay_out(node, language, book))}</math>"


def _element(box: Box, small: bool = False) -> str:
    """`small` is true in a subscript or an exponent, where a fraction takes a slash."""
    match box["kind"]:
        case "number":
            return f"<mn>{escape(box['text'])}</mn>"
        case "row":
            return f"<mrow>{''.join([_element(item, small) for item in box['items']])}</mrow>"
        case "operator":
            return f'<mo form="infix">{escape(box["text"])}</mo>'
        case "word" if box["text"] == "Σ":
            return '<mo largeop="false" lspace="0" rspace="0.1em">∑</mo>'
        case "symbol" | "word":
            return f"<mi>{escape(box['text'])}</mi>"
        case "sign":
            after = "0.33em" if box["text"] in ",;" else "0"
            return f'<mo lspace="0" rspace="{after}">{escape(box["text"])}</mo>'
        case "times":
            return '<mo rspace="0.12em">\u2062</mo>'
        case "fraction" if small:
            above, below = (_slashed(box[part]) for part in ("above", "below"))
            return f'<mrow>{above}<mo lspace="0" rspace="0">/</mo>{below}</mrow>'
        case "fraction":
            return f"<mfrac>{_element(box['above'])}{_element(box['below'])}</mfrac>"
        case "root":
            return f"<msqrt>{_element(box['body'], small)}</msqrt>"
        case "brackets":
            return _fenced(box["open"], _element(box["body"], small), box["close"])
        case "accent":
            mark = '<mo stretchy="true">‾</mo>' if box["mark"] == "bar" else '<mo stretchy="false">ˆ</mo>'
            return f'<mover accent="true">{_element(box["base"])}{mark}</mover>'
    scripts = "".join(_element(box[script], small=True) for script in ("sub", "sup") if script in box)
    return f"<m{box['kind']}>{_element(box['base'], small)}{scripts}</m{box['kind']}>"


def _slashed(box: Box) -> str:
    element = _element(box, small=True)
    return _fenced("(", element, ")") if box["kind"] in ("row", "fraction") else element


def _fenced(opening: str, body: str, closing: str) -> str:
    # Left to itself a bracket grows around a mere subscript.
    sign = "<mo>" if "<mfrac>" in body else '<mo stretchy="false">'
    return f"<mrow>{sign}{opening}</mo>{body}{sign}{closing}</mo></mrow>"
