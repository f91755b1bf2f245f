"""The reference solver: every quantity of a simple linear regression, exactly."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any

import numpy as np

from grader.common import limits
from grader.common.documents import validated
from grader.common.errors import GraderError, suggestion
from grader.formulas.book import Book, load_book
from grader.language import Message
from grader.solver.arithmetic import Span
from grader.solver.exact import exact_text, to_sympy
from grader.solver.keys import Keys, Undefined
from grader.solver.settings import Settings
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
        shown = (
            n for n, q in book.quantities.items() if not q.working and q.kind not in ("decision", "condition")
        )
        return tuple(
            name for name in shown if self._defined(name) and (name != "k" or "ss_pure" in self.keys)
        )

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def value(self, name: str) -> Any:
        """A number; or a list, for an interval, each observation, or the line's intercept and slope."""
        kind = self.keys.book[self._checked(name)].kind
        if kind == "line":
            return [self.value("b0"), self.value("b1")]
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

    def _defined(self, name: str) -> bool:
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

    `settings` are x0, level, alpha, h0_slope, h0_intercept, alternative and alternative_intercept.
    """
    data = Data(_decimals(x, "x"), _decimals(y, "y"))
    chosen = validated(Settings, settings, "settings")
    check_fittable(data)
    return Solution(data, chosen, Keys(book or load_book(), data, chosen.constants()))


def check_fittable(data: Data) -> None:
    if len(data.x) != len(data.y):
        raise GraderError(f"x has {len(data.x)} values and y has {len(data.y)}. They must pair up.")
    if len(data.x) < 3:
        raise GraderError(f"A regression needs at least 3 observations (n ≥ 3), and there are {len(data.x)}.")
    first = Decimal(data.x[0])
    if all(Decimal(value) == first for value in data.x):
        raise GraderError(f"x is constant (always {data.x[0]}), so no slope can be fitted.")


def causes_of_undefined(keys: Keys) -> Iterator[Message]:
    if keys["sst"] == 0:
        yield Message(
            "y is constant, so there is no variation to explain: r, R² and the tests are undefined."
        )
    elif keys["sse"] == 0:
        yield Message(
            "The fit is perfect (every residual is 0), so the tests and the diagnostics are undefined."
        )
    if "press" not in keys:
        yield Message(
            "Observation {row} has a leverage of 1: it alone fixes the slope, "
            "so standardized residuals, Cook's D and PRESS are undefined.",
            row=int(keys.number("leverage").argmax()) + 1,
        )
    if keys["y_mean"] == 0:
        yield Message("The mean of y is 0, so the coefficient of variation is undefined.")
    if "ss_pure" not in keys:
        return
    if keys["df_lof"] == 0:
        yield Message("x has only two distinct values, so lack of fit cannot be tested.")
    if keys["ss_pure"] == 0:
        yield Message("The replicates agree exactly, so there is no pure error to test against.")
    elif "bartlett" not in keys:
        yield Message("Bartlett's test is left out: it needs at least two differing values of y at every x.")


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
