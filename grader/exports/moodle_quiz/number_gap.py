"""The marking rules for one typed number, as ranges in the order that Moodle must try them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from grader.bank.variant import Part, Variant
from grader.bank.wording import worded
from grader.exports.moodle_quiz.cloze import Gap, GapAnswer
from grader.formulas.typeset import plain
from grader.language import Language
from grader.solver.arithmetic import leading_place
from grader.solver.ranges import Range, honest_range, last_place, mistake_ranges
from grader.solver.tolerances import TOLERANCES

KEY_FIGURES = 6
# A range is written to so many digits of its width, and rounded outwards.
_WIDTH_FIGURES = 5


class Band(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, reached: Range, end: int) -> "Band":
        return cls(reached.lows[end], reached.highs[end])

    def typed(self, figures: int) -> "Band":
        """With all that its numbers become when they are rounded to so many figures or more."""
        ends = [*self, *(r for end in self for more in range(5) for r in _roundings(end, figures + more))]
        return Band(min(ends), max(ends))

    def meets(self, other: "Band") -> bool:
        return self.low <= other.high and other.low <= self.high

    def written(self) -> str:
        """As `value:tolerance`."""
        middle, half = (self.low + self.high) / 2, (self.high - self.low) / 2
        if half <= TOLERANCES.float_noise * abs(middle):
            return f"{_decimal(Decimal(f'{middle:.12g}'))}:{abs(middle) * 2 * TOLERANCES.float_noise:.0e}"
        place = Decimal(10) ** (leading_place(half) - _WIDTH_FIGURES + 1)
        value = Decimal(repr(middle)).quantize(place)
        reach = max(value - Decimal(repr(self.low)), Decimal(repr(self.high)) - value)
        # Moodle compares in floats, so an end that is met exactly needs a little room.
        return f"{_decimal(value)}:{_decimal((reach + place / 2).quantize(place, ROUND_CEILING))}"


@dataclass(frozen=True)
class _Mistake:
    code: str
    hint: str
    exact: float
    core: Band  # where it lands when the work is otherwise done by the sheet's rules
    halo: Band  # where it is still recognised


def number_gap(
    variant: Variant, part: Part, quantity: str, end: int, accepted: Band, fixed: bool, language: Language
) -> Gap:
    """`end` is 1 for the upper end of an interval, else 0. `accepted` is `fixed` if a tolerance set it."""
    figures, whole = variant.problem.figures, part.kind == "count"
    honest = honest_range(variant.panel.full_panel, quantity, part.row)
    key, mistakes = honest.exact[end], list(_mistakes(variant, part, quantity, end, language))
    rare: list[Band] = []
    near: list[Band] = []
    if whole:
        right = [Band(key, key)]
    elif fixed:
        right = [accepted]
    else:
        right = [Band.of(honest, end).typed(figures), *_points(_roundings(key, TOLERANCES.fewest_figures))]
        panels = variant.panel.with_shortcuts
        rare = [Band.of(honest_range(p, quantity, part.row), end).typed(figures) for p in panels]
        near = [accepted]
    if key == 0 and not whole:
        right.append(Band(-TOLERANCES.noise_around_zero, TOLERANCES.noise_around_zero))
    if part.kind == "p-value":
        right += _points(_as_printed(key))
    clashes = [m.code for m in mistakes if any(m.core.meets(each) for each in (*right, *rare))]
    # As in `grade`, a shortcut that magnifies rounding does not excuse a named mistake.
    right += [each for each in rare if not any(m.core.meets(each) for m in mistakes)]
    # An R² above 1 is a percentage.
    shares = [*right, *near] if variant.book[quantity].scale == "share" else []
    later = [*rare, *near, *(Band(100 * low, 100 * high) for low, high in shares if 100 * low > 1)]
    more_digits = language.say("This is right as far as it goes. Give more digits.")
    alternatives = [
        _shown_key(key, right[0], figures),
        *(GapAnswer(each.written(), 100) for each in _without_repeats(right)),
        *(GapAnswer(each.written(), 0, mistake.hint) for each, mistake in _recognised(mistakes)),
        *(GapAnswer(each.written(), 100) for each in _without_repeats(later, after=right)),
        *(GapAnswer(each.written(), 50, more_digits) for each in _points(_roundings(key, 2)) if near),
        GapAnswer("*", 0, language.say("This is not right, and it matches none of the usual mistakes.")),
    ]
    return Gap("NUMERICAL", tuple(dict.fromkeys(alternatives)), clashes=tuple(dict.fromkeys(clashes)))


def _mistakes(
    variant: Variant, part: Part, quantity: str, end: int, language: Language
) -> Iterator[_Mistake]:
    for form, landing in mistake_ranges(variant.panel, quantity, part.row, variant.asked):
        core, halo = Band.of(landing, end), Band.of(landing.widened(TOLERANCES.safety), end)
        if part.kind != "count":
            core, halo = core.typed(variant.problem.figures), halo.typed(TOLERANCES.fewest_figures)
        hint = plain(worded(variant, form.hint, language, part), language, variant.book)
        yield _Mistake(form.code, hint, landing.exact[end], core, halo)


def _recognised(mistakes: list[_Mistake]) -> Iterator[tuple[Band, _Mistake]]:
    """Where two overlap, each first gets the numbers that are nearer to its own exact result."""
    for mistake in mistakes:
        rivals = [m.exact for m in mistakes if m.halo.meets(mistake.halo) and m.exact != mistake.exact]
        if rivals:
            borders = [(rival + mistake.exact) / 2 for rival in rivals]
            low = max([mistake.halo.low, *(border for border in borders if border < mistake.exact)])
            high = min([mistake.halo.high, *(border for border in borders if border > mistake.exact)])
            yield Band(low, high), mistake
    yield from ((mistake.halo, mistake) for mistake in mistakes)


def _shown_key(key: float, accepted: Band, figures: int) -> GapAnswer:
    """Moodle shows the first full-credit value as the right answer, and a range's middle is not the key."""
    candidates = (float(f"{key:.{count}g}") for count in range(max(KEY_FIGURES, figures + 1), 18))
    shown = next(value for value in candidates if accepted.low <= value <= accepted.high)
    return GapAnswer(_decimal(Decimal(repr(shown))), 100)


def _as_printed(p: float) -> Iterator[float]:
    """Programs print a small p-value to three or four decimals."""
    if p < 0.01:
        yield round(p, 4)
    if p < 0.0005:
        yield 0.0


def _without_repeats(bands: Iterable[Band], after: Iterable[Band] = ()) -> Iterator[Band]:
    earlier = list(after)
    for band in bands:
        if not any(other.low <= band.low and band.high <= other.high for other in earlier):
            earlier.append(band)
            yield band


def _points(values: Iterable[float]) -> list[Band]:
    return [Band(value, value) for value in values]


def _roundings(value: float, figures: int) -> list[float]:
    """Both neighbours of a tie."""
    place = last_place(value, figures)
    if not place or not math.isfinite(value / place):
        return [value]
    return sorted({float(f"{round(value / place + tie) * place:.15g}") for tie in (-1e-6, 1e-6)})


def _decimal(value: Decimal) -> str:
    value = value.normalize() + 0
    return f"{value:f}" if -7 < value.adjusted() < 15 else f"{value:e}".replace("e+", "e")
