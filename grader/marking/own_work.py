"""Redoing a calculation on the student's own earlier answers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import numpy as np

from grader.formulas.formula import Formula
from grader.solver import habits
from grader.solver.calculations import Calculations
from grader.solver.keys import Undefined

MOST_WAYS = 8
MOST_COMBINATIONS = 24
# Ways that land this close are one way, rounded differently.
SAME_WAY = 0.002


@dataclass(frozen=True)
class OwnAnswer:
    source: str  # the claim that it came from
    value: float
    reach: float  # how far the value carried on may lie from the digits typed
    right: bool


@dataclass(frozen=True)
class Way:
    """One way to a value. After a slip, routes disagree, and what lies between them follows from nothing."""

    values: Any
    used: frozenset[str] = frozenset()  # the answers that it rests on directly
    slips: frozenset[str] = frozenset()  # those of them that are not right
    particular: bool = False  # whether it uses a true value of this student's data


class OwnWork:
    """Answers are added in the order of the calculation. Anything else is worked out from those before it."""

    def __init__(self, panel: Calculations) -> None:
        self.panel, self.method, self.book = panel, panel.keys.method, panel.keys.book
        self.answers: dict[str, dict[int | None, OwnAnswer]] = {}
        self._ways: dict[tuple[str, int | None], list[Way]] = {}

    def add(self, name: str, row: int | None, answer: OwnAnswer) -> None:
        self.answers.setdefault(name, {}).setdefault(row, answer)
        self._ways = {
            key: ways for key, ways in self._ways.items() if self.method.rank(key[0]) < self.method.rank(name)
        }

    def bears_on(self, name: str) -> bool:
        return not self.method.upstream(name).isdisjoint(self.answers)

    def worked(self, name: str, row: int | None) -> list[Way]:
        """By every forward route, whatever the student answered for `name` itself."""
        routes = self.method.steps[name].forward
        return [way for route in routes for way in self.by_formula(route, row)]

    def repeated(self, name: str, row: int | None) -> list[Way]:
        """The student's earlier answer to the same thing, such as a slope that comes again in the line."""
        return self.ways(name, row) if row in self.answers.get(name, {}) else []

    def by_formula(
        self, formula: Formula, row: int | None, ways_to: Callable[[str, int | None], list[Way]] | None = None
    ) -> Iterator[Way]:
        ways_to = ways_to or self.ways
        row = None if formula.over_rows else row
        inputs = [
            ways_to(name, row if name in self.book.per_observation else None) for name in formula.inputs
        ]
        for chosen in islice(product(*inputs), MOST_COMBINATIONS):
            values = dict(zip(formula.inputs, (way.values for way in chosen), strict=True))
            try:
                result = self.panel.evaluate(formula, values.__getitem__)
            except Undefined:
                continue
            used = frozenset[str]().union(*(way.used for way in chosen))
            slips = frozenset[str]().union(*(way.slips for way in chosen))
            yield Way(result, used, slips, any(way.particular for way in chosen))

    def by_mistake(self, formula: Formula, name: str, row: int | None) -> Iterator[Way]:
        """A mistake may name its own quantity, or a later one; neither can be the student's answer."""

        def ways_to(source: str, source_row: int | None) -> list[Way]:
            if source == name:
                return self._merged(name, source_row, self.worked(name, source_row))
            earlier = self.method.rank(source) < self.method.rank(name)
            return self.ways(source, source_row) if earlier else self._true(source)

        return self.by_formula(formula, row, ways_to)

    def ways(self, name: str, row: int | None) -> list[Way]:
        if (name, row) not in self._ways:
            self._ways[name, row] = self._find_ways(name, row)
        return self._ways[name, row]

    def _find_ways(self, name: str, row: int | None) -> list[Way]:
        own = {r: answer for r, answer in self.answers.get(name, {}).items() if row in (None, r)}
        if own and None in own:
            typed = self._typed(name, own[None])
            return self._merged(name, None, [typed, *(self._true(name) if own[None].right else ())])
        ways = self._true(name)
        if self.bears_on(name):
            worked = self._merged(name, row, self.worked(name, row))
            ways = [replace(way, values=self.panel.write_down(name, way.values)) for way in worked]
        return [self._with_rows(name, way, own, alone=row is not None) for way in ways] if own else ways

    def _true(self, name: str) -> list[Way]:
        try:
            return [Way(self.panel.written(name), particular=name in self.book.from_data)]
        except Undefined:
            return []

    def _typed(self, name: str, answer: OwnAnswer) -> Way:
        source = frozenset({answer.source})
        values = np.float64(answer.value)
        if answer.reach:
            values = habits.waver(name, values, answer.reach, self.panel.size)
        if answer.right:
            return Way(values, source, particular=name in self.book.from_data)
        return Way(values, source, source)

    def _with_rows(self, name: str, way: Way, own: dict[int | None, OwnAnswer], *, alone: bool) -> Way:
        values = np.array(np.broadcast_to(way.values, (self.panel.keys.rows, self.panel.size)))
        covered = alone or len(own) == len(values)
        combined = Way(values) if covered else replace(way, values=values)
        for row, answer in own.items():
            typed = self._typed(name, answer)
            values[(row or 0) - 1] = typed.values
            combined = Way(
                values,
                combined.used | typed.used,
                combined.slips | typed.slips,
                combined.particular or typed.particular,
            )
        return combined

    def _merged(self, name: str, row: int | None, ways: Iterable[Way]) -> list[Way]:
        groups: list[tuple[Any, list[Way]]] = []
        for way in ways:
            if isinstance(way.values, tuple):
                groups.append((None, [way]))
                continue
            centre = habits.first(way.values)
            centre = centre[row - 1] if row and np.ndim(centre) else centre
            for other, members in groups:
                if members[0].slips == way.slips and _same(centre, other):
                    members.append(way)
                    break
            else:
                groups.append((centre, [way]))
        return [self._as_one(name, members) for _, members in groups[:MOST_WAYS]]

    def _as_one(self, name: str, ways: list[Way]) -> Way:
        if len(ways) == 1:
            return ways[0]
        values = habits.choose(f"own {name}", [way.values for way in ways], self.panel.size)
        used = frozenset[str]().union(*(way.used for way in ways))
        # A true value that one route needs and another does without has merely cancelled out.
        return Way(values, used, ways[0].slips, all(way.particular for way in ways))


def _same(one: Any, other: Any) -> bool:
    if getattr(one, "ndim", 0) or getattr(other, "ndim", 0):
        return bool(np.abs(1.0 * one - other).max() <= SAME_WAY * np.abs(other).max())
    return abs(float(one) - float(other)) <= SAME_WAY * abs(float(other))
