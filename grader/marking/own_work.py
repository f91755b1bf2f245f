"""Redoing a calculation on the student's own answers.

After a slip the routes disagree, and what lies between their results follows from nothing. So each way to a
value is kept apart. Ways are first worked out without rounding, which is cheap, and by the whole panel only
if they land near an answer.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, islice, product
from typing import Any

import numpy as np

from grader.formulas.formula import Formula
from grader.solver import habits
from grader.solver.calculations import Calculations
from grader.solver.intervals import Span
from grader.solver.keys import Undefined
from grader.solver.ranges import Vicinity

MOST_WAYS = 40
MOST_COMBINATIONS = 2000
# For naming a second mistake, where more ways would mostly match by chance.
FEW_WAYS = 2
# A program rounds nothing, but the answers that are typed from it stand for this many unrounded values.
WITH_SOFTWARE = 32
# Ways that land this close are one way, rounded differently.
SAME_WAY = 0.002


@dataclass(frozen=True)
class OwnAnswer:
    source: str  # the claim that it came from
    value: float | Span
    reach: float  # how far the value carried on may lie from the digits typed
    honest: bool  # known to be right before any other answer is looked at


class Stretch(IntEnum):
    """How far a way strays from the usual routes. The others can magnify rounding without end."""

    USUAL = 0
    LAST_STEP = 1  # by another route, from the answers that it is seen to use
    UNSEEN = 2  # by another route on the way there


@dataclass(slots=True)
class Way:
    unrounded: Any
    work_out: Callable[[], Any]
    doubts: frozenset[str] = frozenset()  # the answers it rests on that are not plainly honest
    typed: bool = False  # whether it rests on any answer at all
    particular: bool = False  # whether it uses a true value of this student's data
    stretch: Stretch = Stretch.USUAL
    bypassed: frozenset[str] = frozenset()  # answers in doubt whose true value it takes instead
    _values: Any = None

    @property
    def values(self) -> Any:
        """For each calculator of the panel. Raises `Undefined`."""
        if self._values is None:
            self._values = self.work_out()
        return self._values


WaysTo = Callable[[str, int | None], Sequence[Way]]


class OwnWork:
    """Add every answer before asking for ways. What is unanswered is worked out from what precedes it.

    Ways hold the panel and never this object: a cycle would keep every student's arrays alive.
    """

    def __init__(self, panel: Calculations) -> None:
        self.panel, self.method, self.book = panel, panel.keys.method, panel.keys.book
        self.size = panel.size if panel.size > 1 else WITH_SOFTWARE
        self.answers: dict[str, dict[int | None, OwnAnswer]] = {}
        self._ways: dict[tuple[str, int | None], list[Way]] = {}
        self._unanswered: dict[tuple[str, int | None], list[Way]] = {}

    def add(self, name: str, row: int | None, answer: OwnAnswer) -> None:
        self.answers.setdefault(name, {}).setdefault(row, answer)

    def by_formula(
        self, formula: Formula, row: int | None, near: Vicinity | None = None, ways_to: WaysTo | None = None
    ) -> list[Way]:
        ways_to, names, columns = ways_to or self.ways, formula.inputs, self.book.per_observation
        row = None if formula.over_rows else row
        inputs = [ways_to(name, row if name in columns else None) for name in names]
        plain = product(*[[way.unrounded for way in ways] for ways in inputs])
        lookups = [
            (formula, dict(zip(names, chosen, strict=True)).get)
            for chosen in islice(plain, MOST_COMBINATIONS)
        ]
        results = zip(self.panel.unrounded.evaluate_each(lookups), product(*inputs), strict=False)
        ways = (
            self._combined(formula, result, chosen)
            for result, chosen in results
            if result is not None and (near is None or near.holds(result))
        )
        # Nobody works with two values of one answer.
        return [way for way in ways if way.doubts.isdisjoint(way.bypassed)]

    def by_mistake(self, formula: Formula, name: str, row: int | None, near: Vicinity | None) -> list[Way]:
        """A mistake may name its own quantity, or a later one; neither can be the student's answer."""

        def ways_to(source: str, source_row: int | None) -> list[Way]:
            if self.method.rank(source) < self.method.rank(name):
                return self.ways(source, source_row)[:FEW_WAYS]
            return self.as_if_unanswered(source, source_row)[:FEW_WAYS]

        return self.by_formula(formula, row, near, ways_to)

    def ways(self, name: str, row: int | None) -> list[Way]:
        if (name, row) not in self._ways:
            self._ways[name, row] = self._find_ways(name, row)
        return self._ways[name, row]

    def as_if_unanswered(self, name: str, row: int | None) -> list[Way]:
        """By each route from the answers before it; or the true value, which a calculator gives directly."""
        if (name, row) not in self._unanswered:
            worked = self._worked(name, row) if self._is_touched(name) else []
            self._unanswered[name, row] = self._merged(name, row, [*worked, *self._true(name)])
        return self._unanswered[name, row]

    def _is_touched(self, name: str) -> bool:
        return not self.method.upstream(name).isdisjoint(self.answers)

    def _worked(self, name: str, row: int | None) -> list[Way]:
        step = self.method.steps[name]
        usual = [way for route in step.forward if step.is_usual(route) for way in self.by_formula(route, row)]
        others: Iterable[Way] = (
            way for route in step.forward if not step.is_usual(route) for way in self.by_formula(route, row)
        )
        others = chain(others, self._with_calculator_keys(name, row))
        open_to_all = [way for way in usual if not way.bypassed]
        apart = [way for way in others if way.doubts and not any(_same(way, own, row) for own in open_to_all)]
        ways = [self._written_down(name, way, way.stretch) for way in usual if way.typed]
        return ways + [self._written_down(name, way, Stretch.UNSEEN) for way in apart]

    def _with_calculator_keys(self, name: str, row: int | None) -> Iterator[Way]:
        """By routes that need a later quantity, as Sxy needs r: its true value, or an independent answer."""
        method = self.method

        def is_own(source: str) -> bool:
            answered = None in self.answers.get(source, {})
            return method.rank(source) < method.rank(name) or (
                answered and name not in method.upstream(source)
            )

        def ways_to(source: str, source_row: int | None) -> list[Way]:
            return self.ways(source, source_row) if is_own(source) else self._true(source)

        for route in method.steps[name].backward:
            if any(
                source in self.answers or self._is_touched(source) for source in filter(is_own, route.inputs)
            ):
                yield from self.by_formula(route, row, None, ways_to)

    def _written_down(self, name: str, way: Way, stretch: Stretch) -> Way:
        panel = self.panel
        return Way(
            way.unrounded,
            lambda: panel.write_down(name, way.values),
            way.doubts,
            True,
            way.particular,
            stretch,
            way.bypassed,
        )

    def _combined(self, formula: Formula, unrounded: Any, inputs: Sequence[Way]) -> Way:
        panel = self.panel

        def work_out() -> Any:
            return panel.evaluate(formula, lambda name: inputs[formula.inputs.index(name)].values)

        way = Way(unrounded, work_out)
        for source in inputs:
            way.doubts |= source.doubts
            way.bypassed |= source.bypassed
            way.typed |= source.typed
            way.particular |= source.particular
            way.stretch = max(way.stretch, source.stretch)
        return way

    def _find_ways(self, name: str, row: int | None) -> list[Way]:
        own = {at: answer for at, answer in self.answers.get(name, {}).items() if row in (None, at)}
        if not own:
            return self.as_if_unanswered(name, row)
        if name in self.book.per_observation:
            typed = [self._with_rows(name, way, own, row) for way in self.as_if_unanswered(name, row)]
            typed = self._merged(name, row, typed)
        else:
            typed = [self._typed(name, None, own[None])]
        if all(answer.honest for answer in own.values()):
            return typed
        # The student may have miscopied this one answer, and worked on with the right value.
        return typed + self._true(name)

    def _true(self, name: str) -> list[Way]:
        panel = self.panel
        try:
            exact = panel.exact(name)
        except Undefined:
            return []
        answer = self.answers.get(name, {}).get(None)
        bypassed = frozenset({answer.source} if answer and not answer.honest else ())
        return [
            Way(exact, lambda: panel.written(name), particular=name in self.book.from_data, bypassed=bypassed)
        ]

    def _typed(self, name: str, row: int | None, answer: OwnAnswer) -> Way:
        panel = self.panel
        value, size = answer.value, self.size
        doubts = frozenset(() if answer.honest else {answer.source})
        if isinstance(value, Span):
            return Way(value, lambda: value, doubts, typed=True, particular=answer.honest)
        if doubts:
            return Way(value, lambda: habits.waver(name, value, answer.reach, size), doubts, typed=True)

        def typed_or_unrounded() -> Any:
            result = panel.result(name) if row is None else panel.result(name)[row - 1]
            unrounded = np.minimum(np.maximum(result, value - answer.reach), value + answer.reach)
            # The first calculator rounds nothing, as a student does who keeps the value in memory.
            return habits.choose(f"typed {name}", [value, unrounded, np.ravel(result)[0]], size)

        return Way(value, typed_or_unrounded, typed=True, particular=name in self.book.from_data)

    def _with_rows(self, name: str, way: Way, own: dict[int | None, OwnAnswer], row: int | None) -> Way:
        """A column with the student's answers in their rows."""
        panel, size = self.panel, self.size
        typed = {(at or 0) - 1: self._typed(name, at, answer) for at, answer in own.items()}

        def filled(column: Any, width: int, cell: Callable[[Way], Any]) -> Any:
            column = np.array(np.broadcast_to(column, (panel.keys.rows, width)))
            for at, answer in typed.items():
                column[at] = cell(answer)
            return column

        every_row = row is not None or len(own) == panel.keys.rows
        sources = [*typed.values()] if every_row else [*typed.values(), way]
        return Way(
            filled(way.unrounded, 1, lambda answer: answer.unrounded),
            lambda: filled(way.values, size, lambda answer: answer.values),
            frozenset[str]().union(*[source.doubts for source in sources]),
            typed=True,
            particular=any(source.particular for source in sources),
        )

    def _merged(self, name: str, row: int | None, ways: Iterable[Way]) -> list[Way]:
        groups: list[list[Way]] = []
        for way in ways:
            for group in groups:
                if group[0].doubts == way.doubts and _same(way, group[0], row):
                    group.append(way)
                    break
            else:
                groups.append([way])
        groups.sort(key=lambda group: len(group[0].doubts) > 1)
        kept = groups[:MOST_WAYS] + [group for group in groups[MOST_WAYS:] if not group[0].doubts]
        return [self._as_one(name, group) for group in kept]

    def _as_one(self, name: str, ways: list[Way]) -> Way:
        size = self.size
        if len(ways) == 1:
            return ways[0]
        return Way(
            ways[0].unrounded,
            lambda: habits.choose(f"own {name}", [way.values for way in ways], size),
            ways[0].doubts,
            any(way.typed for way in ways),
            # A true value that one route needs and another does without has merely cancelled out.
            all(way.particular for way in ways),
            min(way.stretch for way in ways),
            frozenset.intersection(*(way.bypassed for way in ways)),
        )


def _same(one: Way, other: Way, row: int | None) -> bool:
    left, right = one.unrounded, other.unrounded
    if isinstance(left, float) and isinstance(right, float):
        return abs(left - right) <= SAME_WAY * abs(right)
    if isinstance(left, tuple):
        return False
    if getattr(left, "ndim", 0) or getattr(right, "ndim", 0):
        if row is None or np.ndim(left) != np.ndim(right):
            return bool(np.abs(1.0 * left - right).max() <= SAME_WAY * np.abs(right).max())
        left, right = left[row - 1, 0], right[row - 1, 0]
    return abs(float(left) - float(right)) <= SAME_WAY * abs(float(right))
