"""Running text with maths in it."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from grader.formulas.grammar import parse
from grader.formulas.tree import Node
from grader.language import PLACEHOLDER, Language

# Strings are plain text and never markup, whatever they hold.
Prose = tuple[str | Node, ...]

# In a text, maths may be written as on a blackboard.
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*", "²": "^2", "\\": ""})
_GREEK = re.compile("[α-ω]")
_RELATION = re.compile(r"([<>=!]=|[<>=])")
_PRINTED = {"==": "=", "<=": "≤", ">=": "≥", "!=": "≠"}


def prose(text: str, language: Language, value_of: Callable[[str, Language], str]) -> Prose:
    """Translate `text`, read each `$formula$` in it, and fill its `{placeholders}`. `$$` is a dollar sign."""
    pieces: list[str | Node] = []
    for position, piece in enumerate(language.translate(text).split("$")):
        if position % 2 == 0:
            pieces.append(PLACEHOLDER.sub(lambda found: value_of(found[1], language), piece))
        elif piece:
            pieces += _maths(PLACEHOLDER.sub(lambda found: value_of(found[1], Language()), piece))
        else:
            pieces.append("$")
    return tuple(piece for piece in pieces if piece != "")


def _maths(text: str) -> Iterator[str | Node]:
    """A chain such as `0 < r < 1` is no formula, so it is set side by side."""
    text = _GREEK.sub(lambda letter: _spelled(letter[0]), text.translate(_SIGNS))
    first, *rest = _RELATION.split(text)
    if len(rest) <= 2 or re.search(r"\b(and|or|not)\b|\([^)]*[<>=]", text):
        yield parse(re.sub(r"(?<![<>=!])=(?!=)", "==", text))
        return
    yield parse(first)
    for relation, side in zip(rest[::2], rest[1::2], strict=True):
        yield from (f" {_PRINTED.get(relation, relation)} ", parse(side))


def _spelled(letter: str) -> str:
    return " " + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
