"""The reference solver: every quantity of a simple linear regression, exactly."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any

import numpy as np

from grader.common import limits
from grader.common.errors import GraderError, suggestion
from grader.formulas.book import DISPLACED, Book
from grader.formulas.quantity import Quantity
from grader.formulas.shelf import load_book
from grader.language import Message
from grader.solver.exact import exact_text, to_sympy
from grader.solver.intervals import Span
from grader.solver.keys import Keys, Undefined
from grader.solver.settings import Settings, checked, constants, with_defaults
from grader.tables.records import Data


@dataclass(frozen=True)
class Solution:
    data: Data
    settings: Settings
    keys: Keys

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The quantities that these data define, in the order of the calculation."""
        book = self.keys.book
        return tuple(name for name, quantity in book.quantities.items() if self._is_listed(name, quantity))

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def value(self, name: str) -> Any:
        """A number; or a list, for an interval, each observation, or the line's intercept and slope."""
        kind = self.keys.book[self._checked(name)].kind
        if kind == "line":
            return [float(self.keys.number(part)) for part in self.keys.book.line_parts(name)]
        value = self.keys.number(name)
        if isinstance(value, Span | np.ndarray):
            return [float(end) for end in value.ends] if isinstance(value, Span) else value.tolist()
        return int(value) if kind == "count" else float(value)

    def exact(self, name: str) -> Any:
        """A sympy expression, or a list of them. None where a distribution is involved."""
        text = exact_text(self.keys, self._checked(name))
        return None if text is None else to_sympy(text)

    def as_json(self) -> dict[str, dict[str, Any]]:
        return {
            name: {"value": self.value(name), "exact": exact_text(self.keys, name)} for name in self.names
        }

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Why quantities are left out."""
        return tuple(map(str, causes_of_undefined(self.keys)))

    def _is_listed(self, name: str, quantity: Quantity) -> bool:
        if quantity.working or quantity.kind in ("decision", "condition") or name.endswith(DISPLACED):
            return False
        if quantity.listed_if and not self.keys.holds(quantity.listed_if):
            return False
        try:
            self.keys.number(name)
        except Undefined:
            return False
        return True

    def _checked(self, name: str) -> str:
        if name not in self.keys.book:
            raise GraderError(f"`{name}` is not a quantity. {suggestion(name, self.names)}")
        if name not in self:
            raise GraderError(" ".join([f"`{name}` is undefined for these data and settings.", *self.notes]))
        return name


def solve(
    x: Iterable[object], y: Iterable[object], *, book: Book | None = None, **settings: object
) -> Solution:
    """Regress y on x. Each value is taken as the decimal that it prints as, so 0.1 is exactly 1/10.

    `settings` are those of the book, such as the confidence level.
    """
    data, book = Data(_decimals(x, "x"), _decimals(y, "y")), book or load_book()
    chosen = with_defaults(book, checked(book, settings, "settings"))
    check_fittable(data)
    return Solution(data, chosen, Keys(book, data, constants(book, chosen)))


def check_fittable(data: Data) -> None:
    if len(data.x) != len(data.y):
        raise GraderError(f"x has {len(data.x)} values and y has {len(data.y)}. They must pair up.")
    if len(data.x) < 3:
        raise GraderError(f"A regression needs at least 3 observations (n ≥ 3), and there are {len(data.x)}.")
    first = Decimal(data.x[0])
    if all(Decimal(value) == first for value in data.x):
        raise GraderError(f"x is constant (always {data.x[0]}), so no slope can be fitted.")


def causes_of_undefined(keys: Keys) -> Iterator[Message]:
    for note in keys.book.manifest.notes:
        if (note.when is None or keys.holds(note.when)) and not (note.undefined and note.undefined in keys):
            with suppress(Undefined):
                yield Message(note.text, **{name: keys.evaluate(f.tree) for name, f in note.values.items()})


def _decimals(values: Iterable[object], name: str) -> tuple[str, ...]:
    decimals = []
    for row, value in enumerate(values, 1):
        try:
            number = Decimal(str(value))
        except InvalidOperation:
            number = Decimal("NaN")
        if not number.is_finite() or abs(number.adjusted()) > limits.EXPONENT:
            raise GraderError(f"{name}, observation {row}: `{value}` is not a decimal number.")
        decimals.append(f"{number:f}")
    return tuple(decimals)
