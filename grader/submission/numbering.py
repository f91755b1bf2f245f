"""The shapes of a label: a problem's number, then a name (`1.b1`) or a letter (`1a`, `1 b)`, `1.b`)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

LONGEST_LABEL = 100

# R puts an X before a column name that starts with a digit.
_NAMED = r"\d{1,3} ?[._] ?(?![eE][-+]?\d)[^\W\d_][\w.^²]*"
_WITH_LETTER = r"\d\d?(?:[a-zA-Z]|[. ]{0,2}\(?[a-zA-Z]\))(?![\w+*/^-])"
PART_LABEL = re.compile(rf"X?({_WITH_LETTER}\)?|{_NAMED})")

_PROBLEM_WORD = r"problem|question|exercise|task|opgave|opg|uppgift|spørgsmål|fråga|[pq]"
_PROBLEM = rf"[\W_]*(?:(?:{_PROBLEM_WORD})\.? *|X)?0*([0-9]{{1,3}})(?![0-9])"
_NUMBERED = re.compile(rf"{_PROBLEM}([\s._:,)/-]*)(.*)", re.IGNORECASE | re.DOTALL)
_HEADING = re.compile(rf"(?=.*[a-z]{{3}}){_PROBLEM}[\W_]*", re.IGNORECASE)
_LETTER = re.compile(r"(?:(?:part|del) )?\(?([a-z]{1,2})(\)?)[.:]?(?: +(.+))?", re.IGNORECASE | re.DOTALL)


class Lettered(NamedTuple):
    number: int | None
    letter: str
    bracketed: bool  # no quantity is ever written as `b)`
    rest: str  # the words after it


def split_label(label: str) -> tuple[int | None, str]:
    """The problem number, if there is one, and the rest."""
    found = _NUMBERED.fullmatch(label)
    return (int(found[1]), found[3]) if found else (None, label)


def after_the_number(label: str) -> str | None:
    """What stands between the problem number and the rest: a point in `1.b`, nothing in `1b`."""
    found = _NUMBERED.fullmatch(label[:LONGEST_LABEL])
    return found[2] if found else None


def heading_number(line: str) -> int | None:
    """2 for `Problem 2`."""
    found = _HEADING.fullmatch(line) if len(line) < LONGEST_LABEL else None
    return int(found[1]) if found else None


def lettered(label: str) -> Lettered | None:
    """None unless the label could give a part's letter. A bare `b` is a name, and `1. A slope` a sentence."""
    unlisted = label.removeprefix("- ")
    number, name = split_label(unlisted.strip("*`") if unlisted.startswith(("*", "`")) else label)
    found = _LETTER.fullmatch(name)
    if not found or not (
        found[2] or (number is not None and not (found[3] and " " in (after_the_number(label) or "")))
    ):
        return None
    return Lettered(number, found[1].lower(), bool(found[2]), found[3] or "")


def labels_among(cells: Sequence[str]) -> list[bool]:
    """Which cells of a row or a column start with a label. `5g` is a weight, unless a part a is there too."""
    found = [PART_LABEL.match(cell) for cell in cells]
    has_letters = any(match and re.fullmatch("[0-9]+[aA]", match[1]) for match in found)
    return [
        bool(match and (has_letters or index == 0 or not re.fullmatch("[0-9]+[a-zA-Z]", match[1])))
        for index, match in enumerate(found)
    ]
