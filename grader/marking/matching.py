"""How closely a result fits a typed number, and how often chance would fit as well."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.marking.claims import Claim
from grader.marking.typed import Digits
from grader.solver.keys import Keys
from grader.solver.ranges import facets
from grader.solver.tolerances import TOLERANCES

_STEP = 0.1  # in which the logarithms of chances are counted


def facets_for(claim: Claim, results: Any) -> tuple[Any, ...]:
    """`results` are one calculator's or a panel's, and may be a whole column."""
    if claim.row and getattr(results, "ndim", 0) == 2:
        results = results[claim.row - 1]
        return (results[0] if len(results) == 1 else results,)
    return facets(results)


def misses(claim: Claim, typed: Digits, results: Any, slacks: tuple[float, ...]) -> Any:
    """By how much each result misses, beyond what the typed digits leave open."""
    found = facets_for(claim, results)
    if len(found) == 1:
        return abs(found[0] - typed.values[0]) - slacks[0]
    each = [abs(got - value) - slack for got, value, slack in zip(found, typed.values, slacks, strict=True)]
    return np.maximum(np.maximum(each[0], each[1]), np.maximum(each[2], each[3]))


def least(values: Any) -> float:
    return float(np.fmin.reduce(values) if getattr(values, "ndim", 0) else values)


def lands_on(claim: Claim, typed: Digits, results: Any, room: float) -> bool:
    """Whether some result is the typed one, give or take the share `room`."""
    share = TOLERANCES.float_noise + (0 if typed.whole else room)
    return least(misses(claim, typed, results, typed.slacks)) <= share * typed.scale


def is_in_a_gap(claim: Claim, typed: Digits, results: Any) -> bool:
    """Where rounding takes an SSE through 0, F can be huge and of either sign, but never small."""
    return typed.scale + typed.slacks[-1] < TOLERANCES.gap * least(abs(facets_for(claim, results)[-1]))


def is_the_key(claim: Claim, keys: Keys) -> bool:
    """To the sheet's figures."""
    return isinstance(claim.typed, Digits) and shown_distance(claim.typed, claim.key(keys)) <= 0


def is_far(claim: Claim, keys: Keys) -> bool:
    """Whether a number could as well come from someone else's data."""
    if not isinstance(typed := claim.typed, Digits) or typed.whole:
        return False
    key = claim.key(keys)
    return distance(typed, key) > TOLERANCES.foreign * abs(key[-1])


def off_by(claim: Claim, keys: Keys) -> float:
    return distance(claim.typed, claim.key(keys)) if isinstance(claim.typed, Digits) else math.inf


def distance(typed: Digits, key: tuple[float, ...]) -> float:
    return max(abs(value - right) for value, right in zip(typed.values, key, strict=True))


def shown_distance(typed: Digits, key: tuple[float, ...]) -> float:
    """Beyond what the typed digits leave open, which can differ between the ends of an interval."""
    return max(
        abs(value - right) - slack
        for value, right, slack in zip(typed.values, key, typed.strict, strict=True)
    )


def chance_of(claim: Claim, typed: Digits, window: float) -> float:
    """That a guess falls in so wide a window. Nobody guesses an impossible value."""
    span = TOLERANCES.guessing_span * typed.scale
    if typed.scale < claim.most:
        span = min(span, claim.most - typed.scale / 2)
    share = window / span if span > window else 1
    return share * share if len(typed.values) > 1 else share  # an interval has two numbers to get right


def jointly(chances: Sequence[tuple[float, float]]) -> float:
    """That so many guesses give as small a product of chances. Each comes with the least that it can be.

    This is Fisher's method for numbers with few digits, whose chances cannot go below that of a last digit.
    """
    odds, reached = np.ones(1), 0
    for chance, lowest in chances:
        most = _steps(lowest)
        reached += min(_steps(chance), most)
        odds = np.convolve(odds, -np.diff(np.exp(-_STEP * np.arange(most + 1)), append=0))
    return float(odds[reached:].sum())


def _steps(chance: float) -> int:
    return int(-math.log(max(chance, TOLERANCES.float_noise)) / _STEP)
