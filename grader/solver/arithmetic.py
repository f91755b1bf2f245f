"""Exact arithmetic for formulas: fractions for as long as a result is rational, floats after that."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from grader.solver.column import Column
from grader.solver.distributions import DISTRIBUTIONS

RELATIONS: dict[str, Callable[..., Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
LOGIC: dict[str, Callable[..., Any]] = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}


class Span(NamedTuple):
    """An interval, as `centre ± margin`."""

    centre: Any
    margin: Any

    @property
    def ends(self) -> tuple[Any, Any]:
        return self.centre - self.margin, self.centre + self.margin


class Groups:
    """The observations that share each value of x."""

    def __init__(self, x: Column) -> None:
        self._x = x

    @cached_property
    def of_row(self) -> Any:
        seen: dict[int, int] = {}
        return np.array([seen.setdefault(value, len(seen)) for value in self._x.above.tolist()])

    @cached_property
    def first_rows(self) -> Any:
        return np.unique(self.of_row, return_index=True)[1]

    @cached_property
    def _sorted(self) -> tuple[Any, Any]:
        order = np.argsort(self.of_row, kind="stable")
        return order, np.unique(self.of_row[order], return_index=True)[1]

    def within(self, values: Any) -> Any:
        order, starts = self._sorted
        return np.add.reduceat(values[order], starts)[self.of_row]


def to_float(value: Any) -> Any:
    kind = type(value)  # isinstance is slow for a Fraction, and this is the hottest of paths
    if kind is Fraction:
        above, below = value.as_integer_ratio()
        return above / below
    if kind is Span:
        return Span(to_float(value.centre), to_float(value.margin))
    return value.floats() if kind is Column else value


def leading_place(value: Fraction | float) -> int:
    """The power of ten of the first significant figure."""
    return math.floor(math.log10(abs(float(value)))) if value else 0


def round_decimals(value: Any, decimals: Any) -> Any:
    """Halves go away from zero, as by hand."""
    if isinstance(value, Column | np.ndarray):
        return _each(round_decimals, value, decimals)
    scale = Fraction(10) ** int(decimals)
    return math.floor(abs(Fraction(value)) * scale + Fraction(1, 2)) / scale * (-1 if value < 0 else 1)


def round_figures(value: Any, figures: Any) -> Any:
    if isinstance(value, Column | np.ndarray):
        return _each(round_figures, value, figures)
    return round_decimals(value, figures - 1 - leading_place(value))


def _each(rounding: Callable[..., Fraction], column: Any, digits: Any) -> Column:
    rounded = [rounding(column[row], digits) for row in range(len(column))]
    above, below = np.array([value.as_integer_ratio() for value in rounded], dtype=object).T
    return Column(above, below).with_one_denominator()


def _nice(value: Any) -> Fraction:
    power = Fraction(10) ** leading_place(value)
    return min((step * power for step in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / abs(value))))


def _root(value: Any) -> Any:
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        return root if root * root == value else math.sqrt(value)
    return np.sqrt(to_float(value))


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Fraction) and exponent.denominator == 1 and abs(exponent) < 100:
        return base ** int(exponent)
    return np.power(to_float(base), to_float(exponent))


def _in_floats(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(to_float, operands))[()]


def _mixed(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """A fraction beside a float array would turn it into a slow array of objects."""

    def apply(left: Any, right: Any) -> Any:
        if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
            return function(to_float(left), to_float(right))
        return function(left, right)

    return apply


def _related(relation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(left: Any, right: Any) -> Any:
        if isinstance(left, Column | np.ndarray) or isinstance(right, Column | np.ndarray):
            return relation(to_float(left), to_float(right))
        return relation(left, right)

    return apply


def _extreme(find: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda column: column[int(find(to_float(column)))]


_SCALAR: dict[str, Callable[..., Any]] = {
    "constant": lambda value: value,
    "+": _mixed(operator.add),
    "-": _mixed(operator.sub),
    "*": _mixed(operator.mul),
    "/": _mixed(operator.truediv),
    "^": _power,
    "neg": operator.neg,
    "±": Span,
    "midpoint": lambda interval: interval.centre,
    "margin": lambda interval: abs(interval.margin),
    "sqrt": _root,
    "abs": abs,
    "sign": lambda value: Fraction(int(np.sign(to_float(value)))),
    "round": round_decimals,
    "signif": round_figures,
    "nice": _nice,
    "min": _extreme(np.argmin),
    "max": _extreme(np.argmax),
    "at": lambda column, row: column[int(row) - 1],
    **LOGIC,
    **{name: _related(relation) for name, relation in RELATIONS.items()},
    **{name: _in_floats(getattr(np, name)) for name in ("log", "log10", "exp")},
    **{name: _in_floats(function) for name, function in DISTRIBUTIONS.items()},
}


def exact_arithmetic(rows: int, groups: Groups) -> dict[str, Callable[..., Any]]:
    def spread(value: Any) -> Any:
        if isinstance(value, Fraction):
            return Column.filled(value, rows)
        return value if isinstance(value, Column) else np.broadcast_to(value, rows)

    def total(value: Any) -> Any:
        column = spread(value)
        if isinstance(column, Column):
            return column.total()
        return Fraction(int(column.sum())) if column.dtype == bool else math.fsum(column)

    def over_groups(value: Any) -> Any:
        column, first = spread(value), groups.first_rows
        if not isinstance(column, Column):
            return math.fsum(column[first])
        below = column.below if isinstance(column.below, int) else column.below[first]
        return Column(column.above[first], below).total()

    def within(value: Any) -> Any:
        column = spread(value)
        if not isinstance(column, Column):
            return groups.within(column)
        column = column.with_one_denominator()
        return Column(groups.within(column.above), column.below)

    return _SCALAR | {"sum": total, "groups": over_groups, "within": within}
