"""A few data sets that differ in everything a formula could depend on, for finding counter-examples."""

from fractions import Fraction
from functools import lru_cache
from itertools import cycle

from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.tree import Apply, Constant, Name, Node
from grader.solver.keys import Keys, Undefined
from grader.solver.settings import Settings
from grader.solver.settings import constants as setting_constants
from grader.tables.records import Data

# Settings held to a value, or to a formula of other settings.
Fixed = tuple[tuple[str, Node], ...]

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
    for example, drawn in zip(book.manifest.examples, cycle(_DRAWN)):
        data, values = (
            Data.of({name: tuple(text.split()) for name, text in example.data.items()}),
            drawn.split(),
        )
        constants = setting_constants(book, Settings.of(example.settings))
        for position, name in enumerate(sorted(book.constants.difference(book.settings))):
            constants[name] = Fraction(values[position % len(values)])
        try:
            for name, value in fixed:
                constants[name] = Keys(book, data, constants).evaluate(value)
        except Undefined:
            continue
        found.append(Keys(book, data, constants))
    return tuple(found)


def assumed(book: Book) -> Fixed:
    """What a question means by "the t test" when it offers no symbol for its settings."""
    usual = setting_constants(book, Settings())
    return tuple(
        (name, setting.follows.tree if setting.follows else Constant(usual[name], str(usual[name])))
        for name, setting in book.settings.items()
        if setting.assumed and (setting.follows or name in usual)
    )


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
