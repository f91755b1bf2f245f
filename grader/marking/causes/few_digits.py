"""Too few digits: fixed decimals, two or three figures, or digits cut off."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

from grader.language import Message
from grader.marking.accounts import SHORT_CREDIT, Premise
from grader.marking.candidates import Candidate
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.matching import is_the_key
from grader.marking.typed import Bracket, Digits
from grader.solver.arithmetic import leading_place
from grader.solver.calculations import Calculations, Precision
from grader.solver.keys import Keys
from grader.solver.ranges import last_place
from grader.solver.tolerances import TOLERANCES
from grader.submission.answers import Number

MOST_DECIMALS = 4


def short_answers(figures: int) -> Premise:
    message = Message(
        "Your answers are right as far as they go, but have too few digits. "
        "Give at least {figures} significant figures, and round the last one.",
        figures=figures,
    )
    return Premise("digits", "short_answers", message, SHORT_CREDIT, is_named=False)


def rounded_early(asked: Precision) -> Premise:
    message = Message("Your method is right, but you rounded too early. Round nothing but the answer.")
    if asked.by_hand:
        message = Message(
            "Your method is right, but you rounded too early, and the later answers drift. "
            "Keep at least {figures} significant figures at every step.",
            figures=asked.figures,
        )
    return Premise("digits", "rounded_early", message, is_named=False)


def few_digits(work: Work, strays: Sequence[Claim]) -> Iterator[Candidate]:
    """For each habit that the typed numbers show: that only they are short, or that all of the work is."""
    numbers = [number for claim in strays for number in _numbers(claim)]
    for habit in _habits(work):
        if numbers and 2 * sum(_keeps_to(habit, number) for number in numbers) >= len(numbers):
            yield from _with_habit(work, habit)


def cut_digits(work: Work, strays: Sequence[Claim]) -> Iterator[Candidate]:
    """Cutting off at the sheet's own figures shows in no number, and moves none very far."""
    panel = work.panel
    near = (c.typed.lies_in(c.honest(panel).widened(2)) for c in strays if isinstance(c.typed, Digits))
    if panel.rounding and len(strays) > 1 and all(near):
        yield from _with_habit(work, Precision(panel.precision.figures, cuts=True))


def _with_habit(work: Work, habit: Precision) -> Iterator[Candidate]:
    claims, figures = [_shortened(claim, habit) for claim in work.claims], work.panel.precision.figures
    yield Candidate(short_answers(figures), work.panel, claims)
    yield Candidate(rounded_early(work.panel.precision), Calculations(work.panel.keys, habit), claims)


def _habits(work: Work) -> list[Precision]:
    """Fixed decimals, or the fewest figures that will do. The one that more numbers show comes first."""
    figures, keys = work.panel.precision.figures, work.panel.keys
    off = [number for claim in work.claims if _has_lost_digits(claim, keys) for number in _numbers(claim)]
    if all(number.figures >= figures for number in off):
        return []
    typed = sorted({-leading_place(number.place) for number in off})
    decimals = max(typed, key=lambda decimals: sum(_has_decimals(number, decimals) for number in off))
    fixed = [Precision(figures, decimals=decimals, cuts=True)] if 0 < decimals <= MOST_DECIMALS else []
    fewer = [Precision(count, cuts=True) for count in range(2, figures)]
    shown = (islice((h for h in kind if _is_shown(h, off, work)), 1) for kind in (fixed, fewer))
    return sorted(chain(*shown), key=lambda habit: -sum(_shows(habit, number) for number in off))


def _is_shown(habit: Precision, off: Sequence[Number], work: Work) -> bool:
    """Only the numbers that are `off` show a habit, but any other speaks against one that it breaks."""
    showing = sum(_shows(habit, number) for number in off)
    against = sum(
        not (_shows if number in off else _keeps_to)(habit, number)
        for claim in work.claims
        for number in _numbers(claim)
        # Programs print a p-value to three figures, whatever their user's habit.
        if number.place
        and not (claim.part.kind == "p-value" and number.figures < work.panel.precision.figures)
    )
    if showing < 2:
        return showing == 1 and not against and sum(map(_has_digits, work.claims)) > 1
    return showing >= TOLERANCES.habit * (showing + against)


def _shows(habit: Precision, number: Number) -> bool:
    return _has_decimals(number, habit.decimals) if habit.decimals else _keeps_to(habit, number)


def _has_lost_digits(claim: Claim, keys: Keys) -> bool:
    """A wrong rank is short, but so is the right one."""
    numbers = _numbers(claim)
    if not numbers or not all(number.place for number in numbers) or is_the_key(claim, keys):
        return False
    key, shown = claim.key(keys)[-1], max(2, *map(_shown_figures, numbers))
    return not key or not math.isclose(steps := key / last_place(key, shown), round(steps))


def _has_digits(claim: Claim) -> bool:
    return claim.typed.printed if isinstance(claim.typed, Bracket) else bool(_numbers(claim))


def _has_decimals(number: Number, decimals: int) -> bool:
    """More are typed where they are only zeros, or where so few would leave nothing of the number."""
    steps, typed = number.value * Fraction(10) ** decimals, -leading_place(number.place)
    is_tiny = abs(steps) < 1 and number.figures == 1
    return typed == decimals or (typed > decimals and (steps.denominator == 1 or is_tiny))


def _keeps_to(habit: Precision, number: Number) -> bool:
    if habit.decimals:
        return -leading_place(number.place) < habit.decimals or _has_decimals(number, habit.decimals)
    return _shown_figures(number) <= habit.figures


def _numbers(claim: Claim) -> list[Number]:
    """Those that show a habit. An instructor's tolerance says for itself how many digits it takes."""
    typed = claim.typed
    return (
        list(typed.numbers.values())
        if isinstance(typed, Digits) and not (typed.whole or claim.tolerance)
        else []
    )


def _shown_figures(number: Number) -> int:
    """The zeros that end a number may only fill it out."""
    return len(str(abs(round(number.value / number.place))).rstrip("0")) if number.place else number.figures


def _shortened(claim: Claim, habit: Precision) -> Claim:
    numbers, typed = _numbers(claim), claim.typed
    if isinstance(typed, Bracket) and typed.printed:
        place, p = typed.high - typed.low, (typed.low + typed.high) / 2
        # The zeros that end it may only fill it out to three decimals.
        ends = (10.0**-d for d in range(habit.decimals or 3, 3) if math.isclose(p, round(p, d)))
        place = max(place, next(ends, 0))
        return replace(claim, typed=replace(typed, low=p - place / 2, high=p + place))
    if not numbers or not isinstance(claim.typed, Digits):
        return claim
    return replace(claim, typed=claim.typed.shortened([_place(number, habit) for number in numbers]))


def _place(number: Number, habit: Precision) -> float:
    """Where the habit ends this number, unless it was typed further."""
    usual = 10.0**-habit.decimals if habit.decimals else last_place(float(number.value), habit.figures)
    is_filled_out = usual and math.isclose(steps := float(number.value) / usual, round(steps))
    return usual if is_filled_out else min(usual, float(number.place))
