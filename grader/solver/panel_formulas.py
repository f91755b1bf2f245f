"""Formulas made ready to run on a panel of calculators.

Closures run several times faster than walking the tree again for every student.
"""

import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Protocol

import numpy as np

from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.tree import Apply, Constant, Name, Node, names_in
from grader.solver import habits
from grader.solver.arithmetic import LOGIC, RELATIONS, at_row, to_float
from grader.solver.distributions import DISTRIBUTIONS
from grader.solver.floats import ELEMENTWISE, OVER_COLUMNS
from grader.solver.intervals import with_intervals
from grader.solver.keys import Keys
from grader.solver.tolerances import TOLERANCES


class Panel(Protocol):
    keys: Keys
    rows: int
    size: int
    rounding: habits.Rounding | None  # None where nothing is rounded
    column_dimensions: int

    def rounded(self, label: str, values: Any) -> Any: ...

    def within(self, values: Any) -> Any: ...

    def once_a_group(self, values: Any) -> Any: ...


_OF_FACTORS = ("*", "/", "sqrt", "sum", "groups", "exp", "log", "log10", "^")

Lookup = Callable[[str], Any]
Runnable = Callable[[Panel, Lookup], Any]


@lru_cache(maxsize=16384)
def runnable(formula: Formula, book: Book, by_hand: bool, thorough: bool) -> Runnable:
    """Working `by_hand`, calculators may write down a term of a sum, a root or a logarithm on the way.

    `thorough` ones may write down every product and quotient.
    """
    quantities = book.quantities
    # n·x̄² stands for a raw sum, which the sheet says not to round.
    shortcut = any(route.formula is formula for q in quantities.values() for route in q.shortcuts)
    raw = {name for name, quantity in quantities.items() if quantity.unrounded}

    def is_written_down(node: Apply, parent: str) -> bool:
        term = parent in ("+", "-", "±") and node.operator in ("*", "/", "^", "sum", "groups")
        looked_up = parent != "" and node.operator in ("sqrt", "log", "log10", "exp", "z_quantile")
        factor = thorough and parent in _OF_FACTORS and node.operator in ("*", "/", "^")
        names = set(names_in(node))
        is_stated = names <= (book.settings.keys() if thorough else book.constants)
        roundable = not shortcut and not names & raw and ((thorough and looked_up) or not is_stated)
        return (term or looked_up or factor) and roundable and not book.gives_interval(node)

    def build(node: Node, parent: str, path: str) -> Runnable:
        if isinstance(node, Constant):
            value = float(node.value)
            return lambda panel, lookup: value
        if isinstance(node, Name):
            name = node.name
            return lambda panel, lookup: lookup(name)
        operands = [build(operand, node.operator, f"{path}.{i}") for i, operand in enumerate(node.operands)]
        apply = _applied(node.operator, operands, any(map(book.gives_interval, (node, *node.operands))))
        if parent in ("+", "-", "neg") and (node.operator in RELATIONS or node.operator in LOGIC):
            return lambda panel, lookup: 1.0 * apply(panel, lookup)  # to numpy, True + True is True
        if not (by_hand and is_written_down(node, parent)):
            return apply
        return lambda panel, lookup: panel.rounded(path, apply(panel, lookup))

    return build(formula.tree, "", _spelled(formula.tree))


def _spelled(node: Node) -> str:
    """What seeds a formula's rounding, so that respacing or rebracketing its text moves no mark."""
    if isinstance(node, Apply):
        return f"{node.operator}({','.join(map(_spelled, node.operands))})"
    return node.name if isinstance(node, Name) else str(node.value)


def _applied(name: str, operands: list[Runnable], on_intervals: bool) -> Runnable:
    if name in _ON_PANEL:
        on_panel = _ON_PANEL[name]
        return lambda panel, lookup: on_panel(panel, *[operand(panel, lookup) for operand in operands])
    function = (_ON_INTERVALS if on_intervals else _PLAIN)[name]
    if len(operands) == 2:
        left, right = operands
        return lambda panel, lookup: function(left(panel, lookup), right(panel, lookup))
    if len(operands) == 1:
        (only,) = operands
        return lambda panel, lookup: function(only(panel, lookup))
    return lambda panel, lookup: function(*[operand(panel, lookup) for operand in operands])


def _dimensions(values: Any) -> int:
    return getattr(values, "ndim", 0)


def _power(base: Any, exponent: Any) -> Any:
    """Python's own would give a complex number for a negative base."""
    return base * base if isinstance(exponent, float) and exponent == 2 else np.power(base, exponent)


def _tail(function: Callable[..., Any], statistic: Any, *rest: Any) -> Any:
    """A tail area is slow and monotone, so between close extremes it is interpolated."""
    if _dimensions(statistic) != 1 or any(map(_dimensions, rest)):
        return function(statistic, *rest)[()]
    low, high = np.fmin.reduce(statistic), np.fmax.reduce(statistic)
    if high - low > 0.2 * abs(high):
        return function(statistic, *rest)
    knots = np.array(sorted([low, statistic[0], min(max(low, 0), high), high]))
    return np.interp(statistic, knots, function(knots, *rest))


def _t_quantile(panel: Panel, probability: Any, df: Any) -> Any:
    if _dimensions(df) or (_dimensions(probability) and not panel.rounding):
        return DISTRIBUTIONS["t_quantile"](probability, df)
    first = float(np.ravel(probability)[0])
    looked_up = habits.t_from_table(first, float(df), panel.size, panel.rounding is not None)
    if not _dimensions(probability):
        return looked_up
    # Whoever rounds the probability has left the table's columns, and uses a calculator.
    is_column = np.isclose(probability, first, rtol=TOLERANCES.float_noise, atol=0)
    return np.where(is_column, looked_up, DISTRIBUTIONS["t_quantile"](probability, df))


def _by_row(panel: Panel, values: Any) -> Any:
    if _dimensions(values) == panel.column_dimensions:
        return values
    return np.repeat(np.atleast_1d(values)[None], panel.rows, axis=0)


def _squeezed(values: Any) -> Any:
    return values[0] if values.shape == (1,) else values


def _over_groups(panel: Panel, values: Any) -> Any:
    return _squeezed(panel.once_a_group(_by_row(panel, values)))


def _over_columns(function: Callable[..., Any], panel: Panel, *operands: Any) -> Any:
    return _squeezed(np.atleast_1d(function(*operands)))


def _as_exact(name: str, panel: Panel, *operands: Any) -> Any:
    """For the rare functions that have no array form."""
    return np.vectorize(lambda *numbers: to_float(panel.keys.arithmetic[name](*numbers)))(*operands)[()]


_ON_PANEL: dict[str, Callable[..., Any]] = {
    "sum": lambda panel, values: _squeezed(np.add.reduce(_by_row(panel, values))),
    "groups": _over_groups,
    "within": lambda panel, values: panel.within(_by_row(panel, values)),
    "t_quantile": _t_quantile,
    **{name: partial(_over_columns, function) for name, function in OVER_COLUMNS.items()},
    **{name: partial(_as_exact, name) for name in ("round", "signif", "nice")},
}

_PLAIN: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "neg": operator.neg,
    "options": lambda *truths: truths,
    "min": lambda values: _squeezed(values.min(axis=0)),
    "max": lambda values: _squeezed(values.max(axis=0)),
    "at": lambda values, row: _squeezed(at_row(values, row)),
    **ELEMENTWISE,
    **{name: partial(_tail, DISTRIBUTIONS[name]) for name in ("t_p", "z_p", "f_p", "chi2_p")},
    **RELATIONS,
    # 1 - 0.95 is not 0.05 in floats.
    "==": lambda left, right: abs(left - right) <= 1e-12 * abs(left),
    "!=": lambda left, right: abs(left - right) > 1e-12 * abs(left),
    **LOGIC,
}
_ON_INTERVALS = with_intervals(_PLAIN)
