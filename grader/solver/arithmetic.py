"""Exact arithmetic for formulas: fractions for as long as a result is rational, floats after that."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.solver.column import Column
from grader.solver.floats import ELEMENTWISE, OVER_COLUMNS
from grader.solver.intervals import Span, with_intervals
from grader.solver.least_squares import LeastSquares

RELATIONS: dict[str, Callable[..., Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
LOGIC: dict[str, Callable[..., Any]] = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}


class Groups:
    """The observations that share each value of one column."""

    def __init__(self, column: Column) -> None:
        self._column = column

    @cached_property
    def of_row(self) -> Any:
        seen: dict[int, int] = {}
        return np.array(
            [
                seen.setdefault(value, len(seen))
                for value in self._column.with_one_denominator().above.tolist()
            ]
        )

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


def at_row(column: Any, row: Any) -> Any:
    if not 1 <= row <= len(column):
        raise ValueError(f"there is no row {row}")
    return column[int(row) - 1]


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
    if type(value) is Fraction:
        above, below = value.as_integer_ratio()
        roots = math.isqrt(above), math.isqrt(below)
        return (
            Fraction(*roots) if (roots[0] ** 2, roots[1] ** 2) == (above, below) else math.sqrt(above / below)
        )
    return np.sqrt(to_float(value))


def _power(base: Any, exponent: Any) -> Any:
    if type(exponent) is Fraction and exponent.denominator == 1 and abs(whole := exponent.numerator) < 100:
        return base**whole
    return np.power(to_float(base), to_float(exponent))


def _in_floats(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(to_float, operands))[()]


def _mixed(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """A fraction beside a float array would turn it into a slow array of objects."""

    def apply(left: Any, right: Any) -> Any:
        if type(left) is Fraction and type(right) is Fraction:
            return function(left, right)
        left, right = _counted(left), _counted(right)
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


def _whole(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def apply(value: Any) -> Any:
        whole = function(to_float(value))
        return Column.exactly(whole) if isinstance(whole, np.ndarray) else Fraction(int(whole))

    return apply


def _taken(column: Any, rows: Any) -> Any:
    return column.taken(rows) if isinstance(column, Column) else column[rows]


def _quantile(column: Any, probability: Any) -> Any:
    if not len(column) or not 0 <= probability <= 1:
        raise ValueError
    order, place = np.argsort(to_float(column), kind="stable"), probability * (len(column) - 1)
    below, above = (column[int(order[row])] for row in (math.floor(place), math.ceil(place)))
    return below + (place - math.floor(place)) * (above - below)


def _median(column: Any, where: Any = None) -> Any:
    return _quantile(column if where is None else _taken(column, to_float(where) != 0), Fraction(1, 2))


def _counted(value: Any) -> Any:
    """A truth as 0 or 1, which numpy would add as truths."""
    if isinstance(value, np.ndarray):
        return Column.exactly(value) if value.dtype == bool else value
    return Fraction(bool(value)) if isinstance(value, np.bool_) else value


SCALAR = with_intervals(
    {
        **{name: _in_floats(function) for name, function in ELEMENTWISE.items()},
        "constant": lambda value: value,
        "+": _mixed(operator.add),
        "-": _mixed(operator.sub),
        "*": _mixed(operator.mul),
        "/": _mixed(operator.truediv),
        "^": _power,
        "neg": lambda value: -_counted(value),
        "sqrt": _root,
        "abs": abs,
        "sign": _whole(np.sign),
        "floor": lambda value: (
            Fraction(math.floor(value)) if isinstance(value, Fraction) else _whole(np.floor)(value)
        ),
        "median": _median,
        "quantile": _quantile,
        "rank": lambda column: Column.exactly(OVER_COLUMNS["rank"](to_float(column))),
        "lag": lambda column: _taken(column, np.maximum(np.arange(len(column)) - 1, 0)),
        "normal_score": _in_floats(OVER_COLUMNS["normal_score"]),
        "round": round_decimals,
        "signif": round_figures,
        "nice": _nice,
        "min": _extreme(np.argmin),
        "max": _extreme(np.argmax),
        "at": at_row,
        **{name: _in_floats(function) for name, function in LOGIC.items()},
        **{name: _related(relation) for name, relation in RELATIONS.items()},
    }
)


def exact_arithmetic(rows: int, groups: Groups, least_squares: LeastSquares) -> dict[str, Callable[..., Any]]:
    def spread(value: Any) -> Any:
        value = _counted(value)
        if isinstance(value, Fraction):
            return Column.filled(value, rows)
        return value if isinstance(value, Column) else np.broadcast_to(value, rows)

    def total(value: Any) -> Any:
        column = spread(value)
        return column.total() if isinstance(column, Column) else math.fsum(column)

    def over_groups(value: Any) -> Any:
        column, first = spread(value), groups.first_rows
        if not isinstance(column, Column):
            return math.fsum(column[first])
        return column.taken(first).total()

    def within(value: Any) -> Any:
        column = spread(value)
        if not isinstance(column, Column):
            return groups.within(column)
        column = column.with_one_denominator()
        return Column(groups.within(column.above), column.below)

    return SCALAR | {"sum": total, "groups": over_groups, "within": within} | least_squares.functions
