"""The least and greatest results of a panel of calculations."""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import add, sub
from typing import Any, NamedTuple

import numpy as np

from grader.solver.arithmetic import leading_place
from grader.solver.calculations import Calculations
from grader.solver.intervals import Span
from grader.solver.keys import Keys, Undefined
from grader.solver.method import MistakeForm
from grader.solver.tolerances import TOLERANCES


class Range(NamedTuple):
    """Bounds for each facet of a result.

    A number has one facet, and a choice one for each option. An interval has four: its ends, its centre
    and its margin. Ends alone would let a wrong margin hide behind the rounding of the centre.
    """

    lows: tuple[float, ...]
    highs: tuple[float, ...]
    exact: tuple[float, ...]  # with no rounding anywhere

    @classmethod
    def of(cls, values: Any, row: int | None = None) -> "Range":
        if row is not None and getattr(values, "ndim", 0) == 2:
            values = values[row - 1]
        bounds = [_bounds(facet) for facet in facets(values)]
        return cls(*zip(*bounds, strict=True))

    def holds(self, values: Sequence[float], slacks: Sequence[float]) -> bool:
        return all(
            low - slack - TOLERANCES.float_noise * abs(low)
            <= value
            <= high + slack + TOLERANCES.float_noise * abs(high)
            for low, high, value, slack in zip(self.lows, self.highs, values, slacks, strict=True)
        )

    def widened(self, share: float) -> "Range":
        pads = [share * (high - low) for low, high in zip(self.lows, self.highs, strict=True)]
        lows = tuple(low - pad for low, pad in zip(self.lows, pads, strict=True))
        return Range(lows, tuple(high + pad for high, pad in zip(self.highs, pads, strict=True)), self.exact)

    def padded(self, pad: float) -> "Range":
        return Range(
            tuple(low - pad for low in self.lows), tuple(high + pad for high in self.highs), self.exact
        )

    @property
    def scale(self) -> float:
        """What a percentage is taken of: the value, or an interval's margin."""
        return abs(self.exact[-1])

    @property
    def reach(self) -> float:
        """The furthest that any facet strays from its exact value."""
        return max(max(exact - low, high - exact) for low, high, exact in zip(*self, strict=True))

    def meets(self, other: "Range", figures: int) -> bool:
        """Whether some answer, typed to so many figures, could lie in both."""
        places = [last_place(value, figures) for value in self.exact[:2]]
        for facet, (low, high) in enumerate(zip(self.lows, self.highs, strict=True)):
            below, above = min(high, other.highs[facet]), max(low, other.lows[facet])
            if facet >= 2:
                apart = above - below > sum(places) / 2
            else:
                apart = above > below and _typed(above, figures, -1) > _typed(below, figures, 1)
            if apart:
                return False
        return True


class Vicinity(NamedTuple):
    """Where a result must land without rounding for it to be worth working out with. Cheap, and generous."""

    lows: tuple[float, ...]
    highs: tuple[float, ...]
    row: int | None = None

    @classmethod
    def of(cls, values: Sequence[float], honest: Range, row: int | None, more: float = 0) -> "Vicinity":
        room = TOLERANCES.worth_a_look * max(abs(values[-1]), honest.scale) + 2 * honest.reach + more
        rooms = [room + TOLERANCES.worth_a_look_at_ends * abs(value) for value in values]
        return cls(tuple(map(sub, values, rooms)), tuple(map(add, values, rooms)), row)

    @classmethod
    def of_tail(cls, low: float, high: float) -> "Vicinity":
        """For a p-value, which rounding can move by a factor."""
        return cls((low / TOLERANCES.worth_a_look_p,), (high * TOLERANCES.worth_a_look_p,))

    @property
    def wider(self) -> "Vicinity":
        wide = Range(self.lows, self.highs, ()).widened(8)
        return Vicinity(wide.lows, wide.highs, self.row)

    def holds(self, unrounded: Any) -> bool:
        if self.row and getattr(unrounded, "ndim", 0):
            unrounded = unrounded[self.row - 1, 0]
        if len(self.lows) == 1:
            return bool(self.lows[0] <= unrounded <= self.highs[0])
        centre, margin = unrounded
        return bool(self.lows[2] <= centre <= self.highs[2] and self.lows[3] <= abs(margin) <= self.highs[3])


def facets(values: Any) -> tuple[Any, ...]:
    if isinstance(values, Span):
        margin = abs(values.margin)
        return values.centre - margin, values.centre + margin, values.centre, margin
    return values if isinstance(values, tuple) else (values,)


def last_place(value: float, figures: int) -> float:
    return 10.0 ** (leading_place(value) - figures + 1) if value else 0.0


def honest_range(panel: Calculations, name: str, row: int | None = None) -> Range:
    if (name, row) not in panel.ranges:
        panel.ranges[name, row] = _honest_range(panel, name, row)
    found: Range = panel.ranges[name, row]
    return found


def _honest_range(panel: Calculations, name: str, row: int | None) -> Range:
    found = Range.of(panel.result(name), row)
    if panel.shortcuts:
        return found
    key = tuple(map(float, facets(panel.keys.number(name, row))))
    return Range(tuple(map(min, key, found.lows)), tuple(map(max, key, found.highs)), key)


def mistake_ranges(
    panel: Calculations, name: str, row: int | None, answered: frozenset[str], near: Vicinity | None = None
) -> Iterator[tuple[MistakeForm, Range]]:
    """Where each mistake lands; or only each that lands `near` something.

    One that equals the key, with no `when` to say that it applies, is left out.
    """
    keys = panel.keys
    key = facets(keys.number(name, row))
    forms = open_mistakes(keys, keys.method.mistakes(name, answered))
    if near:
        forms = [form for form, value in unrounded_mistakes(panel, forms) if near.holds(value)]
    for form in forms:
        try:
            found = Range.of(panel.evaluate(form.formula), row)
        except Undefined:
            continue
        same = all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(found.exact, key, strict=True))
        if not same or (form.when is not None and form.origin == name):
            yield form, found


def open_mistakes(keys: Keys, forms: Iterable[MistakeForm]) -> list[MistakeForm]:
    """Those that can be made on this problem."""
    return [form for form in forms if not form.when or keys.holds(form.when)]


def unrounded_mistakes(panel: Calculations, forms: Sequence[MistakeForm]) -> list[tuple[MistakeForm, Any]]:
    """What each gives, leaving out any that is undefined."""
    values = panel.unrounded.evaluate_each([(form.formula, panel.unrounded.written) for form in forms])
    return [(form, value) for form, value in zip(forms, values, strict=True) if value is not None]


def _bounds(values: Any) -> tuple[float, float, float]:
    if getattr(values, "ndim", 0):
        bounds = float(np.fmin.reduce(values)), float(np.fmax.reduce(values)), float(values[0])
    else:
        bounds = (float(values),) * 3
    if not math.isfinite(bounds[2]):
        raise Undefined
    if math.isfinite(bounds[0] + bounds[1]):
        return bounds
    return _bounds(values[np.isfinite(values)])


def _typed(value: float, figures: int, tie: int) -> float:
    place = last_place(value, figures)
    return round(value / place + tie * 1e-6) * place if place else 0.0
