"""Running text with maths in it."""

from collections.abc import Callable

from grader.formulas.grammar import parse
from grader.formulas.tree import Node
from grader.language import PLACEHOLDER, Language

# Strings are plain text and never markup, whatever they hold.
Prose = tuple[str | Node, ...]


def prose(text: str, language: Language, value_of: Callable[[str, Language], str]) -> Prose:
    """Translate `text`, read each `$formula$` in it, and fill its `{placeholders}`. `$$` is a dollar sign."""
    pieces: list[str | Node] = []
    for position, piece in enumerate(language.translate(text).split("$")):
        if position % 2 == 0:
            pieces.append(PLACEHOLDER.sub(lambda found: value_of(found[1], language), piece))
        elif piece:
            pieces.append(parse(PLACEHOLDER.sub(lambda found: value_of(found[1], Language()), piece)))
        else:
            pieces.append("$")
    return tuple(piece for piece in pieces if piece != "")
