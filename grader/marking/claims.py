"""What an answer claims, and how a claim is held against a range or a key."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from grader.assignment.scoring import Margin
from grader.solver.arithmetic import leading_place, to_float
from grader.solver.ranges import Range, facets, last_place
from grader.submission.answers import Bound, Interval, Number

FEWEST_FIGURES = 3
NOISE_AROUND_ZERO = 1e-9
TABLE_COLUMNS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.10, 0.25)

Exact = tuple[Fraction, ...]  # a key, in the facets of a `Range`


class Digits:
    """A number, or an interval. `figures` are those that the sheet asks for; a `whole` count is exact."""

    def __init__(self, typed: Number | Interval, figures: int, *, whole: bool = False) -> None:
        self.figures, self.whole = figures, whole
        self.numbers: dict[int, Number]  # what was typed, by the facet that it stands for
        self.ends: Exact
        self.values: tuple[float, ...]  # each facet
        if isinstance(typed, Number):
            self.numbers, self.ends, self.values = {0: typed}, (typed.value,), (to_float(typed.value),)
        else:
            around = {2: typed.centre, 3: typed.margin} if typed.centre and typed.margin else None
            self.numbers, self.ends = (
                around or {0: typed.low, 1: typed.high},
                (typed.low.value, typed.high.value),
            )
            low, high = map(to_float, self.ends)
            self.values = low, high, (low + high) / 2, (high - low) / 2
        self._slacks: dict[bool, tuple[float, ...]] = {}

    def lies_in(self, reached: Range, *, as_typed: bool = False) -> bool:
        """Allows for rounding to the sheet's figures or, `as_typed`, to three or more."""
        return reached.holds(self.values, self.slacks(as_typed=as_typed))

    def is_among(self, results: Any, row: int | None, room: float, *, as_typed: bool = False) -> bool:
        """Whether one calculator of a panel gets this, give or take `room`."""
        found = facets(results[row - 1] if row and getattr(results, "ndim", 0) == 2 else results)
        hits: Any = True
        for got, value, slack in zip(found, self.values, self.slacks(as_typed=as_typed), strict=True):
            hits = hits & (abs(got - value) <= slack + room)
        return bool(hits.any() if getattr(hits, "ndim", 0) else hits)

    def slacks(self, *, as_typed: bool) -> tuple[float, ...]:
        if as_typed not in self._slacks:
            self._slacks[as_typed] = self._find_slacks(as_typed)
        return self._slacks[as_typed]

    def _find_slacks(self, as_typed: bool) -> tuple[float, ...]:
        halves = [
            0.0 if self.whole else self._place(number, as_typed) / 2 for number in self.numbers.values()
        ]
        if len(halves) == 1:
            return (halves[0],)
        if 2 in self.numbers:
            return sum(halves), sum(halves), *halves
        return *halves, sum(halves) / 2, sum(halves) / 2

    def _place(self, number: Number, as_typed: bool) -> float:
        figures = FEWEST_FIGURES if as_typed and number.figures >= FEWEST_FIGURES else self.figures
        place = to_float(number.place)
        widest = to_float(_places(number)[-1]) if place == 1 else place
        return min(widest, last_place(to_float(number.value), figures))

    def is_near(self, key: Exact, share: Fraction) -> bool:
        """Within a share of the key; for an interval, each end within that share of the margin."""
        if self.whole:
            return self.ends == key
        return self._within(key, [share * abs(key[-1])] * 2)

    def is_tolerated(self, key: Exact, tolerance: Margin) -> bool:
        return self._within(key, [tolerance.around(end) for end in key])

    def _within(self, key: Exact, limits: list[Fraction]) -> bool:
        return all(
            abs(typed - end) <= limit or (end == 0 and abs(typed) <= NOISE_AROUND_ZERO)
            for typed, end, limit in zip(self.ends, key, limits, strict=False)
        )

    def rounded_figures(self, key: Exact) -> int:
        """If this is the key rounded, to how many figures; else 0. Either neighbour of a tie counts."""
        places = []
        for facet, number in self.numbers.items():
            fitting = [p for p in _places(number) if 2 * abs(number.value - key[facet]) <= p]
            if not fitting or self.whole:
                return 0
            places.append(min(fitting))
        # An interval's small end, given to the decimals of its large one, is precise enough.
        largest = max(abs(number.value) for number in self.numbers.values())
        return leading_place(largest) - leading_place(max(places)) + 1 if largest and max(places) else 0


def _places(number: Number) -> list[Fraction]:
    """The zeros that end a whole number may or may not be significant."""
    places = [number.place]
    while number.place == 1 and number.value and number.value % (places[-1] * 10) == 0:
        places.append(places[-1] * 10)
    return places


@dataclass(frozen=True)
class Bracket:
    """A p-value given as a bound, or printed to so few figures that it amounts to one."""

    low: float
    high: float
    columns: tuple[float, ...]  # of the table that it is read from
    printed: bool = False  # to four decimals, as software does, which is finer than any table

    @classmethod
    def read(cls, reading: Number | Bound, *, two_sided: bool) -> "Bracket":
        columns = tuple(column * (2 if two_sided else 1) for column in TABLE_COLUMNS)
        if isinstance(reading, Bound):
            return cls(float(reading.low), float(reading.high), columns)
        half = reading.place / 2
        return cls(max(float(reading.value - half), 0), float(reading.value + half), columns, printed=True)

    def is_true(self, reached: Range) -> bool:
        return self.low <= reached.highs[0] and reached.lows[0] <= self.high

    @property
    def is_tight(self) -> bool:
        cells = pairwise((0, *self.columns, 1))
        return self.printed or any(low <= self.low and self.high <= high for low, high in cells)

    @property
    def is_empty(self) -> bool:
        """Whether it rules nothing out that the table could."""
        return self.low < self.columns[0] and self.high > self.columns[-1]

    def lies_in(self, reached: Range, *, as_typed: bool = False) -> bool:
        return self.is_tight and self.is_true(reached)


@dataclass(frozen=True)
class Picks:
    """A truth for each option of a choice, or the one truth of a decision."""

    values: tuple[float, ...]
    single: bool = False  # only one may be picked, though a slip can make several true

    def lies_in(self, reached: Range, *, as_typed: bool = False) -> bool:
        """From a student's own answers, only a clear outcome counts: a vague bound settles nothing."""
        if self.single:
            return bool((reached.lows if as_typed else reached.highs)[self.values.index(1)])
        clear = reached.lows == reached.highs or not as_typed
        return clear and reached.holds(self.values, [0] * len(self.values))


Claim = Digits | Bracket | Picks
