"""Every way to a quantity from a student's own answers.

After a slip the routes disagree, and what lies between their results follows from nothing. So each way is
kept apart. Ways are found without rounding, which is cheap; `rounded` redoes one with a panel.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from grader.formulas.formula import Formula
from grader.marking.calculator import OwnPanel, feeding
from grader.marking.claims import Claim
from grader.solver import habits
from grader.solver.calculations import Calculations
from grader.solver.intervals import Span, between
from grader.solver.keys import Undefined
from grader.solver.method import Step
from grader.solver.tolerances import TOLERANCES

# Limits on the work. The simplest ways are kept, and the others would not pass for evidence anyway.
MOST_WAYS = 20
MOST_DETOURS, MOST_DETOURS_IN_A_SEARCH = 6, 2
COMBINATIONS_A_WAY = 30
# A wrong value early in the work, such as a count, can enter at every step.
MOST_WAYS_FROM_UNASKED = 50
# A mistake is looked for on so many ways to each input: more would mostly match by chance.
FEW_WAYS = 2


@dataclass(slots=True, eq=False)
class Way:
    """One value that a student may have had for `name`. Sets of claims and of ways are held as bits."""

    name: str
    value: Any  # with no rounding on the way
    route: Formula | None = None  # None for an answer, and for the true value
    inputs: tuple["Way", ...] = ()
    answers: tuple[Claim, ...] = ()  # in doubt, and standing here in place of a result
    doubts: int = 0  # the answers in doubt that it rests on
    passed_over: int = 0  # those whose true value it takes instead, as if they were only miscopied
    uses: int = 0  # the ways to unanswered quantities that it goes through...
    bars: int = 0  # ...and their rivals: nobody works with two values of one quantity
    detours: int = 0  # how far it strays from the usual routes
    own_data: bool = False  # whether it uses a true value of this student's data
    twins: tuple["Way", ...] = ()  # other routes to the same value, which round differently


class Ways:
    """`doubts` are the answers that are not plainly right. The right ones are in `own`."""

    def __init__(
        self,
        own: OwnPanel,
        doubts: Iterable[Claim],
        blank: frozenset[str] = frozenset(),
        like: "Ways | None" = None,
        most_ways: int = MOST_WAYS,
        most_detours: int = MOST_DETOURS,
    ) -> None:
        """`blank` were asked but not answered. Ways that no new doubt touches are taken from `like`."""
        self.own, self.method, self.book = own, own.keys.method, own.keys.book
        self.claims, self.blank = tuple(doubts), blank
        self.most_ways, self.most_detours = most_ways, most_detours
        self.doubts: dict[str, dict[int | None, Claim]] = {}
        parts = {claim.quantity for claim in (*own.right, *self.claims) if claim.part.kind != "line"}
        for claim in self.claims:
            # Later work rests on the slope that was asked for, not on its copy in the line.
            if claim.part.kind != "line" or claim.quantity not in parts:
                self.doubts.setdefault(claim.quantity, {}).setdefault(claim.row, claim)
        self._like, self._new = like, self.doubts.keys() - like.doubts.keys() if like else set()
        self._found: dict[tuple[str, int | None], list[Way]] = {}

    def supposing(self, unasked: Claim) -> "Ways":
        """With one more value in doubt."""
        return Ways(self.own, [*self.claims, unasked], self.blank, self, MOST_WAYS_FROM_UNASKED)

    def probing(self, unasked: Claim) -> "Ways":
        """The same with only the simplest ways, for a search through many such values."""
        return Ways(self.own, [*self.claims, unasked], self.blank, self, MOST_WAYS, MOST_DETOURS_IN_A_SEARCH)

    def leading_to(self, claim: Claim) -> list[Way]:
        """By every route, forward or back, that rests on some other answer in doubt."""
        if not claim.quantity:
            ways = list(self._by_route("", claim.part.truths, None, self.to))
        else:
            step, first = (
                self.method.step(claim.quantity),
                self.doubts.get(claim.quantity, {}).get(claim.row),
            )
            ways = self.to(claim.quantity, claim.row)[:1] if first else []  # as a slope comes again in a line
            for route in self._routes(step):
                detours = int(route not in step.routes)
                ways += self._by_route(claim.quantity, route, claim.row, self.to, detours, claim.bit)
        return [way for way in ways if way.doubts and not claim.bit & (way.doubts | way.passed_over)]

    def _routes(self, step: Step) -> Iterable[Formula]:
        """A count that is rounded from other answers agrees by chance, and is found so only if need be."""
        return (r for r in step.forward + step.backward if r is step.routes[0] or "round" not in r.operators)

    def by_mistake(self, claim: Claim, formula: Formula) -> list[Way]:
        """A mistake may name its own quantity, or a later one; neither can be the student's answer."""

        def ways_to(name: str, row: int | None) -> list[Way]:
            is_earlier = self.method.rank(name) < self.method.rank(claim.quantity)
            ways = self.to(name, row) if is_earlier else self._unanswered(name, row)
            return [way for way in ways if not way.doubts & claim.bit][: FEW_WAYS + 1]

        return [way for way in self._by_route(claim.quantity, formula, claim.row, ways_to) if way.doubts]

    def to(self, name: str, row: int | None) -> list[Way]:
        """The values that the student may have carried on for `name`, simplest first."""
        if (name, row) not in self._found:
            if self._like and self._new.isdisjoint(feeding(self.method, name)):
                return self._like.to(name, row)
            self._found[name, row] = self._find(name, row)
        return self._found[name, row]

    def _find(self, name: str, row: int | None) -> list[Way]:
        answers = tuple(c for at, c in self.doubts.get(name, {}).items() if row in (None, at))
        if not answers:
            is_right = row in self.own.answers.get(name, ())
            return self._true(name) if is_right else self._unanswered(name, row)
        doubts = sum(claim.bit for claim in answers)
        if name not in self.book.per_observation:
            typed = [Way(name, answers[0].value, answers=answers, doubts=doubts)]
        elif row is not None or len(answers) == self.own.keys.rows:
            typed = [self._in_column(way, answers, doubts, own_data=False) for way in self._true(name)]
        else:
            typed = [self._in_column(w, answers, doubts, own_data=True) for w in self._unanswered(name, row)]
        return typed + self._true(name, passed_over=doubts)

    def _in_column(self, rest: Way, answers: tuple[Claim, ...], doubts: int, *, own_data: bool) -> Way:
        column = _filled(rest.value, (self.own.keys.rows, 1), {claim: claim.value for claim in answers})
        return Way(rest.name, column, None, (rest,), answers, rest.doubts | doubts, own_data=own_data)

    def _true(self, name: str, passed_over: int = 0) -> list[Way]:
        try:
            value = self.own.as_typed(name)
        except Undefined:
            return []
        way = Way(name, value, passed_over=passed_over, detours=int(passed_over > 0))
        way.own_data = name in self.book.from_data
        self._make_rival(way, 0)
        return [way]

    def _make_rival(self, way: Way, position: int) -> None:
        """Each quantity has a run of bits, one for each way to it. The first is for its true value."""
        if way.name in self.method.steps and way.name not in self.book.per_observation:
            run = MOST_WAYS_FROM_UNASKED + 1
            first = self.method.rank(way.name) * run
            way.uses |= 1 << first + position
            way.bars |= ((1 << run) - 1 ^ 1 << position) << first

    def _unanswered(self, name: str, row: int | None) -> list[Way]:
        """The true value, which a calculator gives directly, or one worked out from answers in doubt."""
        if feeding(self.method, name).isdisjoint(self.doubts):
            return self._true(name)
        if name not in self.method.steps:
            return self._true(name) + self._worked_again(name)
        step = self.method.steps[name]

        def ways_to(source: str, source_row: int | None) -> list[Way]:
            is_known = self.method.rank(source) < step.rank or None in self.doubts.get(source, ())
            return self.to(source, source_row) if is_known else self._true(source)

        # Whoever leaves a part blank has not worked it out in some unusual way.
        routes = step.routes[:1] if name in self.blank else step.forward + step.backward
        worked = [
            way
            for route in routes
            for way in self._by_route(name, route, row, ways_to, _detours(step, route))
            if way.doubts
        ]
        worked.sort(key=lambda way: (way.detours, way.doubts.bit_count()))
        true = self._true(name)
        # A route back from a later quantity may have used the true value of this very one.
        own_bit = sum(way.uses for way in true)
        ways = _merged([way for way in worked if not way.uses & own_bit], row, self.most_ways)
        for position, way in enumerate(ways, 1):
            self._make_rival(way, position)
        return true + ways

    def _worked_again(self, name: str) -> list[Way]:
        """A printed number as the answers in doubt give it. Whoever miscopies it has that value too."""

        def ways_to(source: str, _: int | None) -> list[Way]:
            return self.to(source, None)[:1] if None in self.doubts.get(source, ()) else self._true(source)

        routes = self.method.again.get(name, ())
        return [way for route in routes for way in self._by_route(name, route, None, ways_to, 1)]

    def _by_route(
        self,
        name: str,
        route: Formula,
        row: int | None,
        ways_to: Callable[[str, int | None], Sequence[Way]],
        detours: int = 0,
        without: int = 0,
    ) -> Iterator[Way]:
        """Those that rest on some doubt, but not on the claim whose bit is `without`."""
        row, columns, names = None if route.over_rows else row, self.book.per_observation, route.inputs
        choices = [ways_to(source, row if source in columns else None) for source in names]
        if not any(ways and (len(ways) > 1 or ways[0].doubts) for ways in choices):
            return
        spare = self.most_detours - detours
        choices = [
            [w for w in ways if w.detours <= spare and not without & (w.doubts | w.passed_over)]
            for ways in choices
        ]
        calculator = self.own.anyone.unrounded
        work_out = calculator.runnable(route)
        for inputs in islice(product(*choices), COMBINATIONS_A_WAY * self.most_ways):
            doubts = passed_over = uses = bars = 0
            strayed, own_data = detours, False
            for way in inputs:
                doubts |= way.doubts
                passed_over |= way.passed_over
                uses |= way.uses
                bars |= way.bars
                strayed += way.detours
                own_data |= way.own_data
            if doubts and strayed <= self.most_detours and not doubts & passed_over and not uses & bars:
                try:
                    value = work_out(calculator, {way.name: way.value for way in inputs}.__getitem__)
                except (ArithmeticError, ValueError):
                    continue
                yield Way(name, value, route, inputs, (), doubts, passed_over, uses, bars, strayed, own_data)


class StraightWays(Ways):
    """Straight through the book, from every answer as it was typed. Most students work so."""

    def _routes(self, step: Step) -> Iterable[Formula]:
        return (route for route in step.routes if route in step.forward)

    def _find(self, name: str, row: int | None) -> list[Way]:
        return super()._find(name, row)[:1]

    def _unanswered(self, name: str, row: int | None) -> list[Way]:
        if self.method.sources(name).isdisjoint(self.doubts):
            return self._true(name)
        return [*self._by_route(name, self.method.steps[name].routes[0], row, self.to)] or self._true(name)


def _detours(step: Step, route: Formula) -> int:
    """On the way to a quantity that is not shown, even a second usual route is a guess about the student."""
    if route is step.routes[0]:
        return 0
    return 1 if route in step.forward and step.is_usual(route) else 2


def _merged(ways: list[Way], row: int | None, most: int) -> list[Way]:
    """Ways that rest on the same answers and land together are one way, rounded differently."""
    kept: list[Way] = []
    alike: dict[int, list[Way]] = {}
    unseen = {way.route for way in ways}  # room is left for the simplest way by each route
    for way in ways:
        unseen.discard(way.route)
        others = alike.setdefault(way.doubts, [])
        first = next((other for other in others if _land_together(way.value, other.value, row)), None)
        if first is None:
            is_undefined = isinstance(way.value, float) and way.value != way.value
            if len(kept) + len(unseen) < most and not is_undefined:
                others.append(way)
                kept.append(way)
            continue
        first.twins += (way,)
        first.passed_over &= way.passed_over
        first.uses &= way.uses
        first.bars &= way.bars
        # A true value that one route needs and another does without has merely cancelled out.
        first.own_data &= way.own_data
    return kept


def _land_together(left: Any, right: Any, row: int | None) -> bool:
    if isinstance(left, tuple):
        return False
    if getattr(left, "ndim", 0) or getattr(right, "ndim", 0):
        if row is None or np.ndim(left) != np.ndim(right):
            return bool(np.abs(1.0 * left - right).max() <= TOLERANCES.grace * np.abs(right).max())
        left, right = left[row - 1, 0], right[row - 1, 0]
    return abs(float(left) - float(right)) <= TOLERANCES.grace * abs(float(right))


def _filled(column: Any, shape: tuple[int, int], cells: Mapping[Claim, Any]) -> Any:
    column = np.array(np.broadcast_to(column, shape))
    for claim, value in cells.items():
        column[(claim.row or 0) - 1] = value
    return column


class Rounded:
    """Ways as the calculators of one panel work them. Raises `Undefined`."""

    def __init__(self, panel: OwnPanel) -> None:
        self.panel = panel
        self._written: dict[Way, Any] = {}

    def result(self, way: Way) -> Any:
        panel = self.panel
        if way.route:
            inputs = {source.name: source for source in way.inputs}
            return panel.evaluate(way.route, lambda name: self.written(inputs[name]))
        if way.inputs:
            cells = {claim: self._typed(claim) for claim in way.answers}
            return _filled(self.written(way.inputs[0]), (panel.keys.rows, panel.size), cells)
        return self._typed(way.answers[0]) if way.answers else panel.written(way.name)

    def written(self, way: Way) -> Any:
        if way not in self._written:
            found = self.result(way)
            if way.route:
                each = [found, *map(self.result, way.twins[: MOST_WAYS // 4])]
                found = self.panel.write_down(
                    way.name, habits.choose(f"own {way.name}", each, self.panel.size)
                )
            self._written[way] = found
        return self._written[way]

    def _typed(self, claim: Claim) -> Any:
        value, name, size = claim.value, claim.quantity, self.panel.size
        if not isinstance(value, Span):
            return habits.behind_digits(name, value, claim.reach, size)
        ends = zip(("lower", "upper"), value.ends, strict=True)
        return between(
            *(habits.behind_digits(f"{side} {name}", end, claim.reach, size) for side, end in ends)
        )


class Redone:
    """Ways without rounding, where some answers stand for other values, or for arrays of them."""

    def __init__(
        self, calculator: Calculations, values: Mapping[Claim, Any], *, in_full: bool = False
    ) -> None:
        """`in_full` takes the key for each right answer too."""
        self.calculator, self.values, self.in_full = calculator, values, in_full
        self._changed = sum(claim.bit for claim in values)
        self._results: dict[Way, Any] = {}

    def result(self, way: Way) -> Any:
        """Raises `Undefined`."""
        if not way.doubts & self._changed and not self.in_full:
            return way.value
        if way not in self._results:
            self._results[way] = self._work_out(way)
        return self._results[way]

    def _work_out(self, way: Way) -> Any:
        if way.route:
            inputs = {source.name: source for source in way.inputs}
            return self.calculator.evaluate(way.route, lambda name: self.result(inputs[name]))
        if way.inputs:
            return way.value
        return self.values.get(way.answers[0], way.value) if way.answers else self.calculator.exact(way.name)
