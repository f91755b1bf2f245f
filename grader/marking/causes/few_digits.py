"""Too few digits: fixed decimals, two or three figures, or digits cut off."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.language import Message
from grader.marking.accounts import SHORT_CREDIT, Premise
from grader.marking.candidates import Candidate
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.typed import Bracket, Digits
from grader.solver.arithmetic import leading_place
from grader.solver.calculations import Calculations, Precision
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
    return Premise("digits", "short_answers", message, SHORT_CREDIT)


def rounded_early(figures: int) -> Premise:
    message = Message(
        "Your method is right, but you rounded too early, and the later answers drift. "
        "Keep at least {figures} significant figures at every step.",
        figures=figures,
    )
    return Premise("digits", "rounded_early", message)


def few_digits(work: Work, strays: Sequence[Claim]) -> Iterator[Candidate]:
    """For each habit that the typed numbers show: that only they are short, or that all of the work is."""
    figures = work.panel.precision.figures
    for habit in _habits(work.claims, figures):
        numbers = [number for claim in strays for number in _numbers(claim)]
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
    yield Candidate(rounded_early(figures), Calculations(work.panel.keys, habit), claims)


def _habits(claims: Sequence[Claim], figures: int) -> Iterator[Precision]:
    numbers = [number for claim in claims for number in _numbers(claim) if number.place]
    # Beside a p-value with few digits, one short number is all that a habit can show.
    fewest = 1 if any(isinstance(claim.typed, Bracket) and claim.typed.printed for claim in claims) else 2
    if len(numbers) < fewest or all(number.figures >= figures for number in numbers):
        return
    most = max(TOLERANCES.habit * len(numbers), fewest)
    typed = sorted({-leading_place(number.place) for number in numbers})
    counts = {decimals: sum(_has_decimals(number, decimals) for number in numbers) for decimals in typed}
    decimals = max(counts, key=counts.__getitem__)
    if counts[decimals] >= most and 0 < decimals <= MOST_DECIMALS:
        yield Precision(figures, decimals=decimals, cuts=True)
    for fewer in range(2, figures):
        if sum(_shown_figures(number) <= fewer for number in numbers) >= most:
            yield Precision(fewer, cuts=True)
            return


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
