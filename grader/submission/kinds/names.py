"""The names that people use for a quantity, reduced to one spelling for comparison."""

import re
import unicodedata
from functools import cache

from grader.formulas.spellings import Spelling, Spellings, labels

_SIGNS = str.maketrans(
    {
        "\u0304": "bar",
        "\u0305": "bar",
        "\u0302": "hat",
        "β": "beta",
        "α": "alpha",
        "σ": "sigma",
        "ø": "o",
        "æ": "ae",
    }
)
_LATEX_ACCENT = re.compile(r"\\(?:wide)?(hat|bar)\s*\{?\\?([a-z]+)\}?")
# Only what cannot change the meaning is dropped: `√mse` and `b1/b0` name no part.
_DECORATION = re.compile(r"[\s_.,:^*$`'’\"()\[\]{}\\\-–−\u0300-\u036f\u200b-\u200f\ufeff]+")


def bare_name(label: str) -> str:
    """`R^2`, `r²` and `R 2` all become `r2`, and `x̄` becomes `xbar`."""
    plain = unicodedata.normalize("NFKD", label).casefold().translate(_SIGNS)
    return _DECORATION.sub("", _LATEX_ACCENT.sub(r"\2\1", plain))


def names_of(name: str, notation: str, spellings: Spellings) -> frozenset[str]:
    """Every squashed name of a part. Some fit several parts: `p` does, and `df`."""
    quantity, _, row = name.partition(".")
    own = spellings.get(quantity)
    cited = ((each, spellings[each]) for each in (quantity, own.of if own else "") if each in spellings)
    return _names_of(quantity, row, notation, tuple(cited))


@cache
def _names_of(
    quantity: str, row: str, notation: str, cited: tuple[tuple[str, Spelling], ...]
) -> frozenset[str]:
    return frozenset(bare_name(label + row) for label in (quantity, *labels(quantity, notation, dict(cited))))


def symbol_pattern(spellings: Spellings) -> str:
    """The book's symbols and some functions. After a number they are unfinished arithmetic, and no unit."""
    return _symbol_pattern(" ".join(each.typed for each in spellings.values()))


@cache
def _symbol_pattern(typed: str) -> str:
    words = {word.lower() for word in typed.replace("_", "").split() if word.isalnum() and len(word) > 1}
    symbols = "|".join("_?".join(word) for word in sorted(words, key=lambda word: (-len(word), word)))
    return rf"(?i:{symbols or '(?!)'}|\w_?mean|\w\u0304|ȳ|sqrt|log|ln|exp|pi|π)(?![^\W\d])"
