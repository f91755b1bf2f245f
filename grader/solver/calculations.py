"""Whole calculations of one problem, many at once, with the rounding that the sheet allows.

A value is a float where all calculators agree, else an array with one entry for each. A value for
each observation has one row for each.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from grader.formulas.formula import Formula
from grader.solver import habits
from grader.solver.intervals import Span
from grader.solver.keys import Keys, Undefined
from grader.solver.method import Method
from grader.solver.panel_formulas import Lookup, Runnable, runnable

PANEL = 256
FULL_PANEL = 4096
# Rows times calculators. A long table gets a smaller panel, since nobody works it row by row.
MOST_CELLS = 400_000


@dataclass(frozen=True)
class Precision:
    figures: int = 4
    by_hand: bool = True  # work with software gets no allowance for rounding on the way
    decimals: int | None = None  # a habit that no sheet allows: so many decimals in place of figures
    cuts: bool = False  # another: some calculators cut digits off


class Calculations:
    column_dimensions = 2

    def __init__(
        self, keys: Keys, precision: Precision, panel: int = PANEL, shortcuts: frozenset[str] = frozenset()
    ) -> None:
        self.keys, self.precision, self.shortcuts = keys, precision, shortcuts
        self.rows = keys.rows
        rounding = habits.Rounding(precision.figures, precision.decimals, precision.cuts)
        self.rounding = rounding if precision.by_hand else None
        self.size = min(panel, max(16, MOST_CELLS // keys.rows)) if precision.by_hand else 1
        self.exact_names = _never_rounded(keys.method)
        if precision.cuts:  # whoever is short of digits shortens the printed numbers too
            self.exact_names -= {
                name for name in keys.method.known if name in keys.book and not keys.book[name].unrounded
            }
        self._results: dict[str, Any] = {}
        self._written: dict[str, Any] = {}
        self.ranges: dict[tuple[str, int | None], Any] = {}  # kept by `honest_range`

    def exact(self, name: str) -> Any:
        value = self.keys.number(name)
        return value[:, None] if isinstance(value, np.ndarray) else value

    def result(self, name: str) -> Any:
        """What each calculator gets, before writing it down. Raises `Undefined` as the key does."""
        if name not in self._results:
            exact = self.size == 1 or name in self.exact_names or name in self.keys.method.known
            self._results[name] = self.exact(name) if exact else self._work_out(name)
        return self._results[name]

    def written(self, name: str) -> Any:
        """What each calculator carries on to the next step."""
        if name not in self._written:
            self._written[name] = self.write_down(name, self.result(name))
        return self._written[name]

    def adopt(self, name: str, result: Any, written: Any) -> None:
        """Take a quantity that was worked out elsewhere."""
        self._results[name], self._written[name] = result, written

    def write_down(self, name: str, values: Any) -> Any:
        if name in self.exact_names or self.keys.book[name].kind not in ("number", "p-value"):
            return values
        return self.rounded(name, values)

    def rounded(self, label: str, values: Any) -> Any:
        return habits.write_down(label, values, self.rounding, self.size) if self.rounding else values

    def used_early(self, name: str) -> Any:
        """A later quantity that a route needs was found some other way, such as by a calculator's key."""
        return self.write_down(name, self.exact(name))

    def within(self, values: Any) -> Any:
        """For each row, the sum over its group."""
        return self.keys.groups.within(values)

    def once_a_group(self, values: Any) -> Any:
        return values[self.keys.groups.first_rows].sum(axis=0)

    def evaluate(self, formula: Formula, lookup: Lookup | None = None) -> Any:
        (result,) = self.evaluate_each([(formula, lookup or self.written)])
        if result is None:
            raise Undefined(formula.text)
        return result

    @np.errstate(all="ignore")
    def evaluate_each(self, formulas: Iterable[tuple[Formula, Lookup]]) -> list[Any]:
        """None for each that is undefined."""
        results = []
        for formula, lookup in formulas:
            try:
                results.append(self.runnable(formula)(self, lookup))
            except (ArithmeticError, ValueError):
                results.append(None)
        return results

    def runnable(self, formula: Formula) -> Runnable:
        return runnable(
            formula, self.keys.book, bool(self.rounding), self.size > PANEL or self.precision.cuts
        )

    @cached_property
    def unrounded(self) -> "Calculations":
        """The first calculator alone."""
        return Calculations(self.keys, Precision(by_hand=False))

    @cached_property
    def full_panel(self) -> "Calculations":
        """Many more calculators, who also write down more, for an answer just outside what these reach."""
        return Calculations(self.keys, self.precision, FULL_PANEL)

    @cached_property
    def with_shortcuts(self) -> tuple["Calculations", ...]:
        """One panel for each set of shortcuts that rounding can upset on these data."""
        upset = list(self._upset_by_shortcuts()) if self.rounding else []
        sets = (chosen for count in range(len(upset)) for chosen in combinations(upset, count + 1))
        return tuple(Calculations(self.keys, self.precision, PANEL, frozenset(chosen)) for chosen in sets)

    def _upset_by_shortcuts(self) -> Iterator[str]:
        for name, step in self.keys.method.steps.items():
            inputs = (source for route in step.shortcuts for source in route.inputs)
            if step.shortcuts and any(map(self._is_changed_by_rounding, inputs)):
                yield name

    def _is_changed_by_rounding(self, name: str) -> bool:
        written = self.written(name)
        return bool(
            getattr(written, "ndim", 0) and (np.ptp(written, axis=-1) > 1e-11 * np.abs(written).max()).any()
        )

    def by_routes(self, name: str, routes: Iterable[Formula]) -> list[Any]:
        """What every calculator gets by each of these routes to `name`, leaving out any that is undefined."""
        later = _not_yet_written(self.keys.method, name, self.shortcuts)

        def lookup(source: str) -> Any:
            return self.used_early(source) if source in later else self.written(source)

        results = self.evaluate_each([(route, lookup) for route in routes])
        return [found for found in results if found is not None]

    def _work_out(self, name: str) -> Any:
        key = self.exact(name)
        plain, routes = _routes_taken(self.keys.method, name, self.shortcuts, self.precision.cuts)
        ways = [key] * plain + self.by_routes(name, routes) or [key]
        if isinstance(key, Span):
            return Span(*(habits.choose(name, list(side), self.size) for side in zip(*ways, strict=True)))
        return habits.choose(name, ways, self.size)


@lru_cache(maxsize=512)
def _never_rounded(method: Method) -> frozenset[str]:
    book = method.book
    exact = (name for name, q in book.quantities.items() if q.unrounded or q.kind in ("count", "condition"))
    return frozenset({*book.columns, *book.constants, *exact, *method.known})


@lru_cache(maxsize=16384)
def _not_yet_written(method: Method, name: str, shortcuts: frozenset[str]) -> frozenset[str]:
    """When `name` is worked out. What a shortcut gives may come first, unless it rests on `name`."""
    later = frozenset(other for other in method.book.names if method.rank(other) >= method.rank(name))
    return later - {other for other in shortcuts if name not in method.upstream(other)}


@lru_cache(maxsize=16384)
def other_routes(method: Method, name: str) -> tuple[Formula, ...]:
    """The unusual ones that a student may round their way through: no raw sum is multiplied in them."""
    step, book = method.steps[name], method.book
    raw = {other for other in method.steps if book[other].unrounded}
    return tuple(r for r in step.forward + step.backward if not step.is_usual(r) and raw.isdisjoint(r.inputs))


@lru_cache(maxsize=16384)
def _routes_taken(
    method: Method, name: str, shortcuts: frozenset[str], careless: bool
) -> tuple[int, tuple[Formula, ...]]:
    """How many routes simply give the key, and the others.

    A route from raw sums alone has nothing to round, and floats might not hold it.
    """
    step = method.steps[name]
    # Shortcuts are for work straight through the book, not for mixing with a calculator's results.
    usual = tuple(route for route in step.routes if route in step.forward) if shortcuts else step.routes
    others = other_routes(method, name) if shortcuts or careless else ()
    routes = step.shortcuts if name in shortcuts else usual + others
    worked = tuple(
        route
        for route in routes
        if method.from_summaries
        or "t_quantile" in route.operators
        or careless
        or not _never_rounded(method) >= {*route.inputs}
    )
    return len(routes) - len(worked), worked
