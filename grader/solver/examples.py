"""A few data sets that differ in everything a formula could depend on, for finding counter-examples."""

from fractions import Fraction
from functools import lru_cache

from grader.formulas.book import SETTINGS, Book
from grader.formulas.formula import Formula
from grader.formulas.tree import Apply, Name, Node
from grader.solver.keys import Keys, Undefined
from grader.tables.records import Data

# Settings held to a value, or to a formula of other settings.
Fixed = tuple[tuple[str, Node], ...]

# x, y, and the settings in the book's order. Between them: both signs of the slope, the intercept and each
# mean; weak and strong fits; no, equal and unequal replicates; and tests that go either way.
_EXAMPLES = [
    ("1.3 2.1 3.4 4.2 5.9 7.7 9.6", "2.9 2.2 5.3 4.1 7.6 6.4 11.3", "6.3 .95 .03 .37 2.9 0 1"),
    ("1 1 1 2.5 2.5 4 4 4 4 7 7", "9.7 8.1 8.8 8.9 7.2 4.3 5.6 3.9 5.1 4.4 2.3", "1.7 .9 .2 -1.9 3.1 1 0"),
    ("-7.1 -4.6 -3.3 -1.2 .9", "-.4 -3.7 -1.1 -4.9 -3.2", "-9.4 .99 .1 .8 -1.3 -1 -1"),
    ("-5 -5 -2 -2 -1 -1 3 3", "-9.3 -7.4 -6.6 -5.1 -3.8 -5.5 -1.7 1.2", "4.1 .8 .07 1.4 -7.7 -1 1"),
    ("2 2 3 3 3 5 5 8 8 8 8 9 9", ".6 1.9 .2 1.3 2.8 6.1 4.9 7.3 9.9 8.2 6.7 7.1 9.4", ".6 .98 .01 0 0 0 0"),
    (".11 .23 .23 .38 .52 .52 .52 .67 .94", ".71 .18 .64 .33 .86 .27 .45 .09 .58", ".3 .85 .4 -.6 .2 1 -1"),
]
# For the values that an exercise draws: whole where they may be a row or a count, and below 1 in the last
# example, where they may be a probability. Their sign is not known, so none is negative.
_DRAWN = [
    "3 2 5 4 7 6",
    "5 7 2 11 3 4",
    "2 4 1 3 5",
    "4 3 8 7 2",
    "7.3 2.9 11.7 1.3 5.1 3.7 9.1",
    ".9 .35 .6 .15",
]


@lru_cache(maxsize=64)
def examples(book: Book, fixed: Fixed) -> tuple[Keys, ...]:
    found = []
    for (x, y, settings), drawn in zip(_EXAMPLES, _DRAWN, strict=True):
        data, values = Data(tuple(x.split()), tuple(y.split())), drawn.split()
        constants = dict(zip(SETTINGS, map(Fraction, settings.split()), strict=True))
        for position, name in enumerate(sorted(book.constants.difference(SETTINGS))):
            constants[name] = Fraction(values[position % len(values)])
        try:
            for name, value in fixed:
                constants[name] = Keys(book, data, constants).evaluate(value)
        except Undefined:
            continue
        found.append(Keys(book, data, constants))
    return tuple(found)


def fixed_by(book: Book, condition: Formula | None) -> Fixed:
    """What a condition such as `side == 0 and alpha == 1 - level` says that settings equal."""
    return _equalities(book, condition.tree) if condition else ()


def _equalities(book: Book, condition: Node) -> Fixed:
    match condition:
        case Apply("and", (left, right)):
            return _equalities(book, left) + _equalities(book, right)
        case Apply("==", (Name(name), value)) if name in book.constants:
            return ((name, value),)
        case Apply("==", (value, Name(name))) if name in book.constants:
            return ((name, value),)
    return ()
