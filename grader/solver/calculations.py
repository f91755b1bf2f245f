"""Whole calculations of one problem, many at once, with the rounding that the sheet allows.

A value is a float where all calculators agree, else an array with one entry for each. A value for
each observation has one row for each.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from grader.formulas.book import COLUMNS, Book
from grader.formulas.formula import Formula
from grader.formulas.tree import Apply, Constant, Name, Node, names_in
from grader.solver import habits
from grader.solver.arithmetic import LOGIC, RELATIONS, Span, to_float
from grader.solver.distributions import DISTRIBUTIONS
from grader.solver.keys import Keys, Undefined

PANEL = 256
FULL_PANEL = 4096
# Rows times calculators. A long table gets a smaller panel, since nobody works it row by row.
MOST_CELLS = 400_000

Lookup = Callable[[str], Any]
_Compiled = Callable[["Calculations", Lookup], Any]


@dataclass(frozen=True)
class Precision:
    figures: int = 4
    by_hand: bool = True  # work with software gets no allowance for rounding on the way


class Calculations:
    def __init__(
        self, keys: Keys, precision: Precision, panel: int = PANEL, shortcuts: frozenset[str] = frozenset()
    ) -> None:
        self.keys, self.precision, self.shortcuts = keys, precision, shortcuts
        self.size = min(panel, max(16, MOST_CELLS // keys.rows)) if precision.by_hand else 1
        self._results: dict[str, Any] = {}
        self._written: dict[str, Any] = {}

    def exact(self, name: str) -> Any:
        value = self.keys.number(name)
        return value[:, None] if isinstance(value, np.ndarray) else value

    def result(self, name: str) -> Any:
        """What each calculator gets, before writing it down. Raises `Undefined` as the key does."""
        if name not in self._results:
            self._results[name] = self.exact(name) if self.is_exact(name) else self._work_out(name)
        return self._results[name]

    def written(self, name: str) -> Any:
        """What each calculator carries on to the next step."""
        if name not in self._written:
            self._written[name] = self.write_down(name, self.result(name))
        return self._written[name]

    def write_down(self, name: str, values: Any) -> Any:
        if self.is_exact(name) or self.keys.book[name].kind not in ("number", "p-value"):
            return values
        return habits.write_down(name, values, self.precision.figures, self.size)

    def is_exact(self, name: str) -> bool:
        return name in self.keys.method.known or name in _never_rounded(self.keys.book)

    def evaluate(self, formula: Formula, lookup: Lookup | None = None) -> Any:
        try:
            with np.errstate(all="ignore"):
                return _compiled(formula, self.keys.book)(self, lookup or self.written)
        except (ArithmeticError, ValueError) as error:
            raise Undefined(*error.args) from None

    @cached_property
    def unrounded(self) -> "Calculations":
        """The first calculator alone."""
        return Calculations(self.keys, Precision(by_hand=False))

    @cached_property
    def full_panel(self) -> "Calculations":
        """The same calculators and many more, for an answer just outside what these reach."""
        return Calculations(self.keys, self.precision, FULL_PANEL)

    @cached_property
    def with_shortcuts(self) -> tuple["Calculations", ...]:
        """One panel for each set of shortcuts that rounding can upset on these data."""
        upset = list(self._upset_by_shortcuts())
        sets = (chosen for count in range(len(upset)) for chosen in combinations(upset, count + 1))
        return tuple(Calculations(self.keys, self.precision, PANEL, frozenset(chosen)) for chosen in sets)

    def _upset_by_shortcuts(self) -> Iterator[str]:
        for name, step in self.keys.method.steps.items():
            inputs = {
                source for route in step.shortcuts for source in route.inputs if not self.is_exact(source)
            }
            if any(np.ptp(self.written(source)) > 1e-11 * abs(self.exact(source)) for source in inputs):
                yield name

    def _work_out(self, name: str) -> Any:
        key, step = self.exact(name), self.keys.method.steps[name]
        if self.size == 1:
            return key
        ways = []
        # Shortcuts are for work straight through the book, not for mixing with a calculator's results.
        usual = [route for route in step.routes if route in step.forward] if self.shortcuts else step.routes
        for route in step.shortcuts if name in self.shortcuts else usual:
            try:
                ways.append(key if self._gives_key(route) else self._by_route(route, step.rank))
            except Undefined:
                continue
        if not ways:
            return key
        if isinstance(key, Span):
            return Span(*(habits.choose(name, list(side), self.size) for side in zip(*ways, strict=True)))
        return habits.choose(name, ways, self.size)

    def _gives_key(self, route: Formula) -> bool:
        """A route from raw sums alone has nothing to round, and floats might not hold it."""
        raw = _never_rounded(self.keys.book)
        return (
            not self.keys.method.from_summaries
            and "t_quantile" not in route.operators
            and raw >= {*route.inputs}
        )

    def _by_route(self, route: Formula, rank: int) -> Any:
        def lookup(source: str) -> Any:
            if self.keys.method.rank(source) < rank:
                return self.written(source)
            # A later quantity used early was found some other way, such as by a calculator's key.
            return self.write_down(source, self.exact(source))

        return self.evaluate(route, lookup)


@lru_cache(maxsize=512)
def _never_rounded(book: Book) -> frozenset[str]:
    exact = (name for name, q in book.quantities.items() if q.unrounded or q.kind in ("count", "condition"))
    return frozenset({*COLUMNS, *book.constants, *exact})


@lru_cache(maxsize=8192)
def _compiled(formula: Formula, book: Book) -> _Compiled:
    """Closures run several times faster than walking the tree for every student."""
    shortcut = any(
        route.formula is formula for quantity in book.quantities.values() for route in quantity.shortcuts
    )
    raw = {name for name, quantity in book.quantities.items() if quantity.unrounded}

    def is_jotted(node: Apply, parent: str) -> bool:
        """Whether a calculator may write this unnamed piece down: a term of a sum, a root or a logarithm."""
        term = parent in ("+", "-", "±") and node.operator in ("*", "/", "^", "sum", "groups")
        names = set(names_in(node))
        looked_up = parent != "" and node.operator in ("sqrt", "log", "log10")
        return (term or looked_up) and not shortcut and not names & raw and not names <= book.constants

    def build(node: Node, parent: str, path: str) -> _Compiled:
        if isinstance(node, Constant):
            value = np.float64(node.value)
            return lambda panel, lookup: value
        if isinstance(node, Name):
            return lambda panel, lookup: lookup(node.name)
        operands = [build(operand, node.operator, f"{path}.{i}") for i, operand in enumerate(node.operands)]
        apply = _applied(node.operator, operands)
        if not is_jotted(node, parent):
            return apply
        return lambda panel, lookup: habits.write_down(
            path, apply(panel, lookup), panel.precision.figures, panel.size
        )

    return build(formula.tree, "", formula.text)


def _applied(name: str, operands: list[_Compiled]) -> _Compiled:
    if name in _ON_PANEL:
        return lambda panel, lookup: _ON_PANEL[name](panel, *[operand(panel, lookup) for operand in operands])
    function = _plain_operators()[name]
    if len(operands) == 2:
        left, right = operands
        return lambda panel, lookup: function(left(panel, lookup), right(panel, lookup))
    return lambda panel, lookup: function(*[operand(panel, lookup) for operand in operands])


def _tail(function: Callable[..., Any], statistic: Any, *rest: Any) -> Any:
    """A tail area is slow and monotone, so it is found at the extremes and interpolated between."""
    if np.ndim(statistic) != 1 or any(np.ndim(other) for other in rest):
        return function(statistic, *rest)[()]
    low, high = np.fmin.reduce(statistic), np.fmax.reduce(statistic)
    knots = np.sort([low, statistic[0], min(max(low, 0), high), high])
    return np.interp(statistic, knots, function(knots, *rest))


def _t_quantile(panel: Calculations, probability: Any, df: Any) -> Any:
    if panel.size == 1 or np.ndim(probability) or np.ndim(df):
        return DISTRIBUTIONS["t_quantile"](probability, df)
    return habits.t_from_table(float(probability), float(df), panel.size)


def _by_row(panel: Calculations, values: Any) -> Any:
    return values if np.ndim(values) == 2 else np.tile(values, (panel.keys.rows, 1))


def _squeezed(values: Any) -> Any:
    return values[0] if len(values) == 1 else values


def _as_exact(name: str, panel: Calculations, *operands: Any) -> Any:
    """For the rare functions that have no array form."""
    return np.vectorize(lambda *numbers: to_float(panel.keys.arithmetic[name](*numbers)))(*operands)[()]


_ON_PANEL: dict[str, Callable[..., Any]] = {
    "sum": lambda panel, values: _squeezed(_by_row(panel, values).sum(axis=0)),
    "groups": lambda panel, values: _squeezed(
        _by_row(panel, values)[panel.keys.groups.first_rows].sum(axis=0)
    ),
    "within": lambda panel, values: panel.keys.groups.within(_by_row(panel, values)),
    "t_quantile": _t_quantile,
    **{name: partial(_as_exact, name) for name in ("round", "signif", "nice")},
}


@cache
def _plain_operators() -> dict[str, Callable[..., Any]]:
    return {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "^": operator.pow,
        "neg": operator.neg,
        "±": Span,
        "options": lambda *truths: truths,
        "min": lambda values: _squeezed(values.min(axis=0)),
        "max": lambda values: _squeezed(values.max(axis=0)),
        "at": lambda values, row: _squeezed(values[int(row) - 1]),
        "z_quantile": DISTRIBUTIONS["z_quantile"],
        **{name: getattr(np, name) for name in ("sqrt", "abs", "sign", "log", "log10", "exp")},
        **{name: partial(_tail, DISTRIBUTIONS[name]) for name in ("t_p", "z_p", "f_p", "chi2_p")},
        **RELATIONS,
        # 1 - 0.95 is not 0.05 in floats.
        "==": lambda left, right: abs(left - right) <= 1e-12 * abs(left),
        "!=": lambda left, right: abs(left - right) > 1e-12 * abs(left),
        **LOGIC,
    }
