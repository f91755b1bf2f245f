"""From a problem's answers to what they claim about its quantities."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.assignment.scoring import ExactTolerance, Worth
from grader.bank.variant import Part, Variant
from grader.marking.typed import Bracket, Digits, Picks, Typed
from grader.solver.calculations import Calculations
from grader.solver.intervals import Span
from grader.solver.keys import Keys
from grader.solver.ranges import Range, facets, honest_range, last_place
from grader.solver.tolerances import TOLERANCES
from grader.submission import answers as read

# R prints this for any smaller p-value.
R_FLOOR = Fraction("2.2e-16")
# Floats just below 1 lie this far apart.
AREA_STEP = 2.0**-53


@dataclass(frozen=True, eq=False)
class Claim:
    """One answer, or half of a line. `quantity` is empty for the options of a choice."""

    index: int  # its place in the order of the calculation
    part: Part
    quantity: str
    row: int | None
    typed: Typed
    tolerance: ExactTolerance | None = None
    most: float = math.inf  # the greatest value that the quantity can have

    @property
    def bit(self) -> int:
        """Sets of claims are held as the bits of one number, since ways combine thousands of them."""
        return 1 << self.index

    @property
    def value(self) -> float | Span:
        """What the student would carry on with."""
        typed = self.typed
        if isinstance(typed, Bracket):
            return (typed.low + typed.high) / 2
        values = typed.as_typed if isinstance(typed, Digits) else typed.values
        return Span(*values[2:]) if self.part.kind == "interval" else values[0]

    @property
    def reach(self) -> float:
        """How far from `value` the number in their calculator may lie."""
        typed = self.typed
        if isinstance(typed, Bracket):
            return 0.4999 * (typed.high - typed.low)  # the bound itself is not inside
        return max(typed.slacks[:2]) if isinstance(typed, Digits) else 0

    def key(self, keys: Keys) -> tuple[float, ...]:
        return tuple(map(float, facets(keys.number(self.quantity, self.row))))

    def exact_key(self, keys: Keys) -> tuple[Fraction, ...]:
        value = keys[self.quantity]
        return tuple(map(Fraction, facets(value[self.row - 1] if self.row else value)))

    def honest(self, panel: Calculations) -> Range:
        if self.quantity:
            return honest_range(panel, self.quantity, self.row)
        truths = tuple(float(bool(o.when and panel.keys.holds(o.when))) for o in self.part.options)
        return Range(truths, truths, truths)


def claims_of(
    variant: Variant, readings: Mapping[str, read.Reading], worths: Mapping[str, Worth]
) -> tuple[Claim, ...]:
    """`readings` and `worths` are by part name."""
    method = variant.keys.method
    found = [
        (part, quantity, typed)
        for part in variant.parts
        for quantity, typed in _typed(variant, part, readings[part.name], worths[part.name].tolerance)
    ]
    found.sort(key=lambda f: (method.rank(f[1]) if f[1] else len(method.steps), f[0].kind == "line"))
    return tuple(
        Claim(
            at,
            part,
            name,
            part.row,
            typed,
            worths[part.name].tolerance if type(typed) is Digits else None,
            variant.book.bounds(name)[1] if name else math.inf,
        )
        for at, (part, name, typed) in enumerate(found)
    )


def _typed(
    variant: Variant, part: Part, reading: read.Reading, tolerance: ExactTolerance | None
) -> Iterator[tuple[str, Typed]]:
    book, figures, quantity = variant.book, variant.problem.figures, part.quantity or ""
    if isinstance(reading, read.FittedLine):
        intercept, slope = part.line_parts
        yield slope, Digits(reading.slope, figures)
        yield intercept, Digits(reading.intercept, figures)
    elif isinstance(reading, read.Choice):
        positions = range(1 if part.kind == "decision" else len(part.options))
        yield quantity, Picks(tuple(float(at in reading.picked) for at in positions), part.kind == "choice")
    elif part.kind == "p-value" and isinstance(reading, read.Bound | read.Number):
        yield quantity, _p_value(variant, quantity, reading, tolerance)
    elif isinstance(reading, read.Number) and book[quantity].unsigned:
        sign = -1 if variant.keys[quantity] < 0 else 1
        yield quantity, Digits(replace(reading, value=sign * abs(reading.value)), figures)
    elif isinstance(reading, read.Number | read.Interval):
        yield quantity, Digits(reading, figures, whole=part.kind == "count")


def _p_value(
    variant: Variant, quantity: str, reading: read.Bound | read.Number, tolerance: ExactTolerance | None
) -> Typed:
    """0.004, 0.000 and 2.2e-16 are how programs print a p-value, and are not short of digits."""
    two_sided = variant.book[quantity].two_sided
    tails = 2 if two_sided and variant.keys.holds(two_sided) else 1
    if isinstance(reading, read.Bound):
        return Bracket.read(reading, tails)
    if reading.value == R_FLOOR:
        return Bracket(0, float(R_FLOOR + reading.place / 2), tails, printed=True)
    if _is_one_less_an_area(reading, variant.keys.number(quantity)):
        value = float(reading.value)
        return Bracket(max(value - 2 * AREA_STEP, 0), value + 2 * AREA_STEP, tails, printed=True)
    if reading.figures < TOLERANCES.fewest_figures and 0 < reading.place <= Fraction(1, 1000):
        room = 2 * tolerance.around(reading.value) * Fraction(1_000_001, 1_000_000) if tolerance else 0
        # It may have been written down to the sheet's figures first, as 0.098496 gives 0.09850 and 0.099.
        twice = reading.place + Fraction(last_place(float(reading.value), variant.problem.figures))
        return Bracket.read(replace(reading, place=max(twice, Fraction(room))), tails)
    # R prints three figures, and drops the zeros that end them.
    is_printed = reading.figures <= TOLERANCES.fewest_figures
    return Digits(reading, TOLERANCES.fewest_figures if is_printed else variant.problem.figures)


def _is_one_less_an_area(reading: read.Number, key: float) -> bool:
    """For a tiny p, `2 * (1 - pt(t, df))` keeps few digits or none: 8.88e-16 for 8.04e-16, or 0."""
    value, step = reading.value, Fraction(AREA_STEP)
    is_a_step = 2 * abs(value - round(value / step) * step) <= reading.place
    return is_a_step and TOLERANCES.close * key < abs(value - Fraction(key)) <= 2 * step
