"""The choices that a problem makes besides its data. Which there are is for its book to say."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Annotated

from pydantic import AfterValidator

from grader.common.errors import GraderError, suggestion
from grader.common.frozen import FrozenMap
from grader.formulas.book import Book
from grader.formulas.manifest import Setting

RELATION_UNDER = {"two-sided": "!=", "less": "<", "greater": ">"}
_NOT_A_PROBABILITY = "give a number between 0 and 1, such as 0.95 for 95 % or 0.05 for 5 %"


def _probability(value: float) -> float:
    if not 0 < value < 1:
        raise ValueError(_NOT_A_PROBABILITY)
    return value


Probability = Annotated[float, AfterValidator(_probability)]


class Settings(FrozenMap[float | str]):
    """Those that were chosen, by their keys in the book's manifest."""

    value_type = float | str


def checked(book: Book, written: Mapping[str, object], place: object) -> Settings:
    known, found = book.manifest.settings, {}
    for key, value in written.items():
        if key not in known:
            raise GraderError(f"{place}: {key}: unknown key. {suggestion(key, known)}")
        if value is not None:
            found[key] = _checked_value(known[key], value, f"{place}: {key}")
    return Settings.of(found)


def _checked_value(setting: Setting, value: object, place: str) -> float | str:
    if setting.choices:
        value = f"{value:g}" if isinstance(value, float) else value
        if str(value) not in setting.choices:
            raise GraderError(f"{place}: `{value}` is not allowed. {suggestion(str(value), setting.choices)}")
        return str(value)
    try:
        number = float(value if isinstance(value, Real) else str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise GraderError(f"{place}: `{value}` is not a number.")
    if setting.probability and not 0 < number < 1:
        raise GraderError(f"{place}: {_NOT_A_PROBABILITY}.")
    return number


def with_defaults(book: Book, settings: Settings) -> Settings:
    """In the book's order. One that only follows from others is left out."""
    values = [(key, settings.get(key, setting.default)) for key, setting in book.manifest.settings.items()]
    return Settings.of({key: value for key, value in values if value is not None})


@lru_cache(maxsize=1024)
def exact_decimal(text: str) -> Fraction:
    """Reading one is slow, and a class has few different settings."""
    return Fraction(text)


def constants(book: Book, settings: Settings) -> dict[str, Fraction]:
    """The settings under the names that formulas use, as the decimals that were written."""
    found = {}
    for key, value in with_defaults(book, settings).items():
        setting = book.manifest.settings[key]
        number = setting.choices[value] if isinstance(value, str) else value
        found[setting.constant or key] = exact_decimal(repr(number))
    return found
