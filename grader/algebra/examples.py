"""A few data sets that differ in everything a formula could depend on, for finding counter-examples."""

from fractions import Fraction
from functools import lru_cache
from itertools import cycle
from random import Random

from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.tree import Apply, Constant, Name, Node, operators_in
from grader.solver.keys import Keys, Undefined
from grader.solver.roles import at_setting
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


_NUMBERS = (2.3, 0.7, 4.1, 1.9, 3.2, 5.6, 1.1)
_PROBABILITIES = (0.95, 0.9, 0.03, 0.8, 0.99, 0.2, 0.07)


@lru_cache(maxsize=64)
def examples(book: Book, fixed: Fixed) -> tuple[Keys, ...]:
    found = []
    for (data, settings), drawn in zip(_written(book) or _made_up(book), cycle(_DRAWN)):
        constants, values = setting_constants(book, settings), drawn.split()
        for position, name in enumerate(sorted(book.constants.difference(book.settings))):
            constants[name] = Fraction(values[position % len(values)])
        try:
            for name, value in fixed:
                constants[name] = Keys(book, data, constants).evaluate(value)
        except Undefined:
            continue
        found.append(Keys(book, data, constants))
    return tuple(found)


def _written(book: Book) -> list[tuple[Data, Settings]]:
    """The manifest's own, if they have the book's columns, and those are not transformed."""
    if book.levels or not _is_plain(book):
        return []
    return [
        (
            Data.of({name: tuple(text.split()) for name, text in example.data.items()}),
            Settings.of(example.settings),
        )
        for example in book.manifest.examples
        if example.data.keys() >= set(book.data_columns)
    ]


def _is_plain(book: Book) -> bool:
    return all(operators_in(tree) <= {"*", "=="} for tree in book.columns.values())


def _made_up(book: Book) -> list[tuple[Data, Settings]]:
    """Groups of unequal size, with both signs in any column that can take them."""
    made, levels = [], {**_number_levels(book), **book.levels}
    for number in range(len(_DRAWN)):
        chance, rows = Random(number), 2 * len(book.columns) + 3 + number
        least = -40 if _is_plain(book) and number % 2 else 11
        columns = {
            name: _spread_over(levels[name], rows, chance)
            if name in levels
            else tuple(str((least + int(88 * chance.random())) / 10) for _ in range(rows))
            for name in book.data_columns
        }
        made.append((Data.of(columns), _varied_settings(book, number)))
    return made


def _number_levels(book: Book) -> dict[str, tuple[str, ...]]:
    """Of numbers that a model takes as a factor, as the settings for a prediction list them."""
    roles, settings = book.manifest.model, book.manifest.settings
    keys = {name: at_setting(name, roles) for name in book.data_columns} if roles else {}
    return {
        name: tuple(settings[key].choices)
        for name, key in keys.items()
        if key in settings and settings[key].choices
    }


def _spread_over(levels: tuple[str, ...], rows: int, chance: Random) -> tuple[str, ...]:
    cells = [*levels * 2, *(levels[int(len(levels) * chance.random())] for _ in range(rows))][:rows]
    return tuple(sorted(cells, key=lambda _: chance.random()))


def _varied_settings(book: Book, number: int) -> Settings:
    chosen: dict[str, float | str] = {}
    for place, (key, setting) in enumerate(book.manifest.settings.items(), number):
        if setting.probability or not setting.follows:
            among = [*setting.choices] or (_PROBABILITIES if setting.probability else _NUMBERS)
            chosen[key] = among[place % len(among)]
    return Settings.of(chosen)


def is_paired(book: Book) -> bool:
    """Whether its data are numbers x and y, the only data that there are proofs for."""
    return book.group_by == "x" and "y" in book.columns and not book.levels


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
