"""Quantities written once for every coefficient, such as `se_b{j}`, made into ordinary ones for one model.

| Written | Becomes |
| --- | --- |
| `{j}` in a table's name | one table for each value of the index, with `{j}` filled in all through it |
| `{+k: b{k} * x{k}}`, `{,k: x{k}}` | a sum or a list over the index |
| `{design}`, `{without{k}}` | a piece of formula that the model supplies |
| `{back: y_hat}` | the same, around an argument |
| `{term{j}}` in a text | a word that the model supplies, translated by itself |
| `only = "slopes == 2"` | left out unless the model meets the condition |
"""

import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import Any

from grader.formulas.formula import Formula
from grader.formulas.grammar import parse
from grader.formulas.quantity import ROUTE_KEYS
from grader.formulas.tree import Node, evaluate
from grader.language import Phrase

_INDEX = re.compile(r"\{([a-z])\}")
_INSIDE = reduce(lambda inner, _: rf"(?:[^{{}}]|\{{{inner}\}})*", range(4), "[^{}]*")  # braces four deep
_REPEATED = re.compile(rf"\{{([+,])([a-z]): ({_INSIDE})\}}")
_PIECE = re.compile(r"\{(\w+)(?:: ([^{}]*))?\}")
_WORD = re.compile(r"\{\w+(?:\{[a-z]\})?\}")
_FORMULA_KEYS = ("formula", "when", "needs", "two_sided", "listed_if", "follows")
_CONDITIONS: dict[str, Any] = {
    "constant": int,
    **{"+": operator.add, "-": operator.sub, "==": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"and": lambda a, b: a and b, "or": lambda a, b: a or b, "not": operator.not_},
}


@dataclass(frozen=True, eq=False)
class Expansion:
    """What a book needs to know of a model. The default is that of a book with no model."""

    indices: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    facts: Mapping[str, int] = field(default_factory=dict)  # 0 for any that is missing
    pieces: Mapping[str, str] = field(default_factory=lambda: {"back": "{}", "transformed": "0"})
    words: Mapping[str, str] = field(default_factory=dict)

    def holds(self, condition: Node) -> bool:
        return bool(evaluate(condition, lambda name: self.facts.get(name, 0), _CONDITIONS))


def expanded(tables: Mapping[str, Any], shape: Expansion) -> Iterator[tuple[str, Any]]:
    """Each table under its plain name. A name may come twice, and the second then adds to the first."""
    for name, table in tables.items():
        letters = list(dict.fromkeys(_INDEX.findall(name)))
        for numbers in product(*(shape.indices.get(letter, ()) for letter in letters)):
            bound = dict(zip(letters, numbers, strict=True))
            if _applies(table, bound, shape):
                yield _numbered(name, bound), _filled(table, bound, shape, "")


def _applies(item: Any, bound: Mapping[str, int], shape: Expansion) -> bool:
    return (
        not isinstance(item, dict) or "only" not in item or shape.holds(parse(_numbered(item["only"], bound)))
    )


def _numbered(text: str, bound: Mapping[str, int]) -> str:
    return _INDEX.sub(lambda found: str(bound.get(found[1], found[0])), text) if bound else text


def _filled(item: Any, bound: Mapping[str, int], shape: Expansion, key: str) -> Any:
    if isinstance(item, dict):
        kept = (
            (name, part) for name, part in item.items() if name != "only" and _applies(part, bound, shape)
        )
        return {name: _filled(part, bound, shape, name) for name, part in kept}
    if isinstance(item, list):
        return [_filled(part, bound, shape, key) for part in item if _applies(part, bound, shape)]
    if not isinstance(item, str) or "{" not in item:
        return item
    if key in _FORMULA_KEYS + ROUTE_KEYS:
        text = _written_out(_numbered(item, bound), shape)
        formula = Formula(text, parse(text, limited=False))
        return {"formula": formula} if key in ROUTE_KEYS else formula
    marks = {mark: _numbered(mark[1:-1], bound) for mark in _WORD.findall(item)}
    words = {mark: shape.words[name] for mark, name in marks.items() if name in shape.words}
    if key == "labels":
        return _numbered(Phrase.of(item, {mark: _as_label(word) for mark, word in words.items()}), bound)
    return Phrase.of(item, words) if words else _numbered(item, bound)


def _as_label(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def _written_out(text: str, shape: Expansion) -> str:
    def repeated(found: re.Match[str]) -> str:
        sign, letter, body = found.groups()
        items = (_written_out(_numbered(body, {letter: i}), shape) for i in shape.indices.get(letter, ()))
        return (" + " if sign == "+" else ", ").join(items) or "0"

    def piece(found: re.Match[str]) -> str:
        return shape.pieces[found[1]].format(found[2]) if found[1] in shape.pieces else found[0]

    text = _REPEATED.sub(repeated, text)
    while (filled := _PIECE.sub(piece, text)) != text:
        text = filled
    return text
