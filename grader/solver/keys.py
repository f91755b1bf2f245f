"""The right value of every quantity of one problem, worked out exactly and only when asked for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.tree import ROW, Name, Node, evaluate
from grader.solver.arithmetic import SCALAR, Groups, exact_arithmetic, to_float
from grader.solver.column import Column
from grader.solver.intervals import Span
from grader.solver.least_squares import LeastSquares
from grader.solver.method import Method, find_method, route_conditions
from grader.tables.records import Data

# A printed summary: one decimal, or one for each observation.
Printed = str | tuple[str, ...]


class Undefined(ArithmeticError):
    """What is printed does not determine this value."""


class Keys:
    """`keys[name]` is a Fraction or a `Column` while it is rational, else a float or an array of them.

    An interval is a `Span`, and a decision a bool. `given` summaries stand in for the values that the
    data would give; with `hide_data` they are all there is. `mistyped` data are a student's copy, who
    goes on without seeing that a quantity's `needs` no longer hold.
    """

    def __init__(
        self,
        book: Book,
        data: Data,
        constants: Mapping[str, Fraction],
        given: Mapping[str, Printed] | None = None,
        *,
        hide_data: bool = False,
        mistyped: bool = False,
    ) -> None:
        self.book, self._mistyped = book, mistyped
        self.rows = data.rows
        columns, self.approximate = _exact_columns(book, data)
        self.groups = Groups(columns.get(book.group_by, columns[ROW]))
        self.least_squares = LeastSquares(self.rows)
        self.arithmetic = exact_arithmetic(self.rows, self.groups, self.least_squares)
        self._values: dict[str, Any] = _with_followers(book, constants)
        if not hide_data:
            self._values |= columns
        for name, text in (given or {}).items():
            self._values[name] = Fraction(text) if isinstance(text, str) else Column.of(text)
        if book.group_by in self._values:
            self._values[ROW] = columns[ROW]
        self._known = frozenset(self._values)
        self._floats: dict[str, Any] = {}
        self._truths: dict[str, bool] = {}

    @cached_property
    def method(self) -> Method:
        conditions = route_conditions(self.book)
        holding = [c for c in conditions if self._known.issuperset(c.inputs) and self.holds(c)]
        return find_method(self.book, self._known, conditions.difference(holding))

    def with_values_aside(self, values: Mapping[str, Fraction]) -> "Keys":
        """With more of the book's `values_aside`. What has been worked out is kept."""
        keys = copy(self)
        keys._values, keys._known = {**self._values, **values}, self._known.union(values)
        keys._floats, keys._truths = {}, {}
        vars(keys).pop("method", None)
        return keys

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            try:
                self._values[name] = self._work_out(name)
            except Undefined:
                self._values[name] = None
        if (value := self._values[name]) is None:
            raise Undefined(name)
        return value

    def __contains__(self, name: str) -> bool:
        try:
            self[name]
        except Undefined:
            return False
        return True

    def number(self, name: str, row: int | None = None) -> Any:
        """The value in floats. `row` counts from 1."""
        if name not in self._floats:
            try:
                self._floats[name] = to_float(self[name])
            except OverflowError:
                raise Undefined(name) from None
        return self._floats[name] if row is None else self._floats[name][row - 1]

    @np.errstate(all="ignore")
    def evaluate(self, tree: Node, more_functions: Mapping[str, Any] | None = None) -> Any:
        arithmetic = {**self.arithmetic, **more_functions} if more_functions else self.arithmetic
        try:
            value = evaluate(tree, self.__getitem__, arithmetic)
        except (ArithmeticError, ValueError) as error:
            raise Undefined(*error.args) from None
        if not _is_finite(value):
            raise Undefined
        return value

    def holds(self, condition: Formula) -> bool:
        """A condition on something undefined does not hold."""
        if condition.text not in self._truths:
            try:
                self._truths[condition.text] = bool(self.evaluate(condition.tree))
            except Undefined:
                self._truths[condition.text] = False
        return self._truths[condition.text]

    def _work_out(self, name: str) -> Any:
        if name not in self.method.steps:
            raise Undefined(name)
        quantity = self.book[name]
        if quantity.kind == "line" and self.book.manifest.line_in not in self._known:
            return tuple(self[part] for part in self.book.line_parts(name))
        if quantity.needs and not self._mistyped and ROW in self._known and not self.holds(quantity.needs):
            raise Undefined(name)
        return self.evaluate(self.method.steps[name].routes[0].tree)


@lru_cache(maxsize=1)  # a draw has new keys for each value that is drawn after its data
def _exact_columns(book: Book, data: Data) -> tuple[Mapping[str, Any], frozenset[str]]:
    """The book's columns that the data define, and the names of those that are held as the nearest floats."""
    raw = {name: _read(data[name], book.levels.get(name)) for name in book.data_columns if name in data}
    columns, approximate = {}, set()
    for name, tree in book.columns.items():
        with suppress(KeyError, ArithmeticError, ValueError), np.errstate(all="ignore"):
            value = raw[tree.name] if isinstance(tree, Name) else evaluate(tree, raw.__getitem__, SCALAR)
            columns[name] = Column.exactly(value).with_one_denominator()
            if isinstance(value, np.ndarray) and value.dtype != bool:
                approximate.add(name)
    return columns | {ROW: Column(np.arange(1, data.rows + 1).astype(object), 1)}, frozenset(approximate)


def _read(cells: tuple[str, ...], levels: tuple[str, ...] | None) -> Column:
    if levels is None:
        return Column.of(cells)
    places = {level: place for place, level in enumerate(levels, 1)}
    return Column(np.array([places[cell] for cell in cells], dtype=object), 1)


@np.errstate(all="ignore")
def _with_followers(book: Book, constants: Mapping[str, Fraction]) -> dict[str, Any]:
    """With each setting that was not chosen, but follows from others. An author's quantity keeps its name."""
    values = {name: value for name, value in constants.items() if name not in book}
    for name, setting in book.settings.items():
        if setting.follows and name not in values:
            with suppress(KeyError, ArithmeticError, ValueError):
                values[name] = Fraction(evaluate(setting.follows.tree, values.__getitem__, SCALAR) * 1)
    return values


def _is_finite(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, Span):
        return all(map(_is_finite, value))
    return not isinstance(value, np.ndarray) or bool(np.isfinite(value).all())
