"""What was typed for one quantity, and how it is held against a range or a key."""

import math
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from grader.assignment.scoring import ExactTolerance
from grader.solver.arithmetic import leading_place, to_float
from grader.solver.ranges import Range, last_place
from grader.solver.tolerances import TOLERANCES
from grader.submission.answers import Bound, Interval, Number

# The upper tails that head the columns of the sheet's own tables.
TABLE_COLUMNS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.10, 0.25)
# A student may use the textbook's table instead.
USUAL_TABLES = (
    TABLE_COLUMNS,
    (0.005, 0.01, 0.025, 0.05, 0.10),
    (0.0005, 0.005, 0.01, 0.025, 0.05, 0.10),
    (0.001, 0.01, 0.025, 0.05, 0.10),
)

Exact = tuple[Fraction, ...]  # a key, in the facets of a `Range`


class Digits:
    """A number, or an interval. `figures` are those that the sheet asks for; a `whole` count is exact.

    A slack is how far the value behind each facet may lie from what was typed. `strict` allows for rounding
    to the sheet's figures, and `slacks` for three or more as typed.
    """

    def __init__(self, typed: Number | Interval, figures: int, *, whole: bool = False) -> None:
        self.figures, self.whole = figures, whole
        self.numbers: dict[int, Number]  # what was typed, by the facet that it stands for
        self.ends: Exact
        self.values: tuple[float, ...]  # each facet
        if isinstance(typed, Number):
            self.numbers, self.ends, self.values = {0: typed}, (typed.value,), (to_float(typed.value),)
        else:
            around = {2: typed.centre, 3: typed.margin} if typed.centre and typed.margin else None
            self.numbers = around or {0: typed.low, 1: typed.high}
            self.ends = typed.low.value, typed.high.value
            low, high = map(to_float, self.ends)
            self.values = low, high, (low + high) / 2, (high - low) / 2
        self.as_typed = self.values
        self.scale = abs(self.values[-1])
        numbers = self.numbers.values()
        strict = [self._place(number, figures) for number in numbers]
        self.strict = self.slacks = self.of_facets(strict)
        if any(TOLERANCES.fewest_figures <= number.figures for number in numbers):
            fewest = TOLERANCES.fewest_figures
            places = [self._place(n, fewest if n.figures >= fewest else figures) for n in numbers]
            self.slacks = self.of_facets(list(map(max, places, strict)))

    def of_facets(self, places: list[float]) -> tuple[float, ...]:
        """The slacks that rounding each typed number to these places gives."""
        halves = [0.0 if self.whole else place / 2 for place in places]
        if len(halves) == 1:
            return (halves[0],)
        if 2 in self.numbers:
            return sum(halves), sum(halves), *halves
        return *halves, sum(halves) / 2, sum(halves) / 2

    def _place(self, number: Number, figures: int) -> float:
        """The zeros that end a number may only fill it out, as in 117.30 for 117.3."""
        place, value = to_float(number.place), to_float(number.value)
        last = last_place(value, figures)
        may_fill = place == 1 or figures == self.figures
        while may_fill and 0 < place < last and round(value / place) % 10 == 0:
            place *= 10
        return min(place, last)

    def shortened(self, places: list[float]) -> "Digits":
        """As typed by someone who rounds each number to its place here, or cuts it off there."""
        short = copy(self)
        # From half a place below to a whole place above, in size.
        moved = [
            math.copysign(place / 4, n.value) for place, n in zip(places, self.numbers.values(), strict=True)
        ]
        if len(moved) == 2:
            one, other = moved
            around = 2 in self.numbers
            moved = (
                [one - other, one + other, *moved]
                if around
                else [*moved, (one + other) / 2, (other - one) / 2]
            )
        short.values = tuple(value + shift for value, shift in zip(self.values, moved, strict=True))
        short.strict = short.slacks = self.of_facets([1.5 * place for place in places])
        return short

    def lies_in(self, reached: Range) -> bool:
        return reached.holds(self.values, self.slacks)

    def is_near(self, key: Exact, share: Fraction) -> bool:
        """Within a share of the key; for an interval, each end within that share of the margin."""
        if self.whole:
            return self.ends == key
        return self._within(key, [share * abs(key[-1])] * 2)

    def is_tolerated(self, key: Exact, tolerance: ExactTolerance) -> bool:
        return self._within(key, [tolerance.around(end) for end in key])

    def _within(self, key: Exact, limits: list[Fraction]) -> bool:
        return all(
            abs(typed - end) <= limit or (end == 0 and abs(typed) <= TOLERANCES.noise_around_zero)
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

    def is_cut(self, key: Exact) -> bool:
        """Whether this is the key with all but two or more of its figures cut off."""
        return not self.whole and all(
            number.figures > 1
            and 0 <= (key[facet] - number.value) * (-1 if key[facet] < 0 else 1) < number.place
            for facet, number in self.numbers.items()
        )

    @property
    def fewest_typed(self) -> int:
        return min(number.figures for number in self.numbers.values())

    @property
    def is_short(self) -> bool:
        """Whether it has fewer figures than the sheet asks for."""
        return self.fewest_typed < self.figures

    @property
    def is_long(self) -> bool:
        return self.fewest_typed > self.figures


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
    tails: int  # 2 where a table's columns are doubled
    printed: bool = False  # to three decimals or more, which is finer than any table

    @classmethod
    def read(cls, reading: Number | Bound, tails: int) -> "Bracket":
        if isinstance(reading, Bound):
            return cls(float(reading.low), float(reading.high), tails)
        half = reading.place / 2
        return cls(max(float(reading.value - half), 0), float(reading.value + half), tails, printed=True)

    def is_true(self, reached: Range) -> bool:
        return self.low <= reached.highs[0] and reached.lows[0] <= self.high

    @property
    def is_tight(self) -> bool:
        # A two-sided t test can also be looked up as an F test, whose columns are not doubled.
        tables = ([times * column for column in table] for table in USUAL_TABLES for times in {1, self.tails})
        cells = (cell for table in tables for cell in pairwise((0, *table, 1)))
        return self.printed or any(low <= self.low and self.high <= high for low, high in cells)

    @property
    def is_empty(self) -> bool:
        """Whether it rules nothing out that a table could."""
        return self.low < self.tails * TABLE_COLUMNS[0] and self.high > self.tails * TABLE_COLUMNS[-1]

    def lies_in(self, reached: Range) -> bool:
        return self.is_true(reached) and self.is_tight


@dataclass(frozen=True)
class Picks:
    """A truth for each option of a choice, or the one truth of a decision."""

    values: tuple[float, ...]
    single: bool = False  # only one may be picked, though a slip can make several true

    def could_be(self, reached: Range) -> bool:
        if self.single:
            return bool(reached.highs[self.values.index(1)])
        return reached.holds(self.values, [0] * len(self.values))

    def lies_in(self, reached: Range) -> bool:
        """From a student's own answers, only a clear outcome counts: a vague bound settles nothing."""
        if self.single:
            return bool(reached.lows[self.values.index(1)])
        return reached.lows == reached.highs and self.could_be(reached)


Typed = Digits | Bracket | Picks
