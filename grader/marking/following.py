"""Which answers a claim can have been worked from, and whether that is more than chance."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from grader.assignment.scoring import ExactTolerance
from grader.marking.claims import Claim
from grader.marking.matching import chance_of, facets_for, least, misses
from grader.marking.typed import Bracket, Digits
from grader.marking.ways import Redone, Rounded, Way
from grader.solver.keys import Undefined
from grader.solver.ranges import Range, Vicinity
from grader.solver.tolerances import TOLERANCES

# So many of the simplest ways are worked out with rounding even where they land far off without it.
SIMPLEST_WAYS = 12


@dataclass(frozen=True)
class Link:
    """A claim is where this way leads."""

    way: Way
    window: float = 0  # how wide a span of answers would have fitted as well
    too_few_digits: bool = False  # it takes coarser rounding than the sheet allows


def exact_links(claim: Claim, ways: Sequence[Way], rounded: Rounded) -> list[Link]:
    """By the ways that lead to the claim with next to no rounding."""
    typed = claim.typed
    if isinstance(typed, Digits):
        return _beyond_chance(claim, typed, ways, _landings(claim, typed, ((way, way.value) for way in ways)))
    links = []
    for way in ways:
        # A bound stands for any p-value within it, and all of them must lead to the same choice.
        if _holds(claim, way.value) and (not _rests_on_bound(way) or _holds_rounded(claim, way, rounded)):
            links.append(Link(way))
    return links


def rounded_links(
    claim: Claim,
    ways: Sequence[Way],
    near: Vicinity | None,
    rounded: Rounded,
    in_memory: Redone | None = None,
) -> list[Link]:
    """By the ways that take rounding to get there, or digits that the student kept but did not type."""
    typed = claim.typed
    if near is None:
        return []
    if not isinstance(typed, Digits):
        return [Link(way) for way in ways if near.holds(way.value) and _holds_rounded(claim, way, rounded)]
    # An unusual route can magnify rounding without end.
    wider = near.wider
    hopeful = [way for way in ways if (wider if way.detours else near).holds(way.value)]
    links = _beyond_chance(
        claim, typed, ways, _landings(claim, typed, _results(in_memory, hopeful) if in_memory else ())
    )
    if links or typed.whole:
        return links
    hopeful = [way for way in hopeful if near.holds(way.value) or _is_simple(way, ways)]
    found = (
        Link(way, window)
        for way, results in _results(rounded, hopeful)
        if (window := _window(claim, typed, results)) is not None
    )
    return _beyond_chance(claim, typed, ways, found)


def _results(calculator: Rounded | Redone, ways: Iterable[Way]) -> Iterator[tuple[Way, Any]]:
    for way in ways:
        try:
            yield way, calculator.result(way)
        except Undefined:
            continue


def _is_simple(way: Way, ways: Sequence[Way]) -> bool:
    return sum(other.detours <= way.detours for other in ways) <= SIMPLEST_WAYS


def _landings(claim: Claim, typed: Digits, results: Iterable[tuple[Way, Any]]) -> Iterator[Link]:
    room = (TOLERANCES.float_noise if typed.whole else TOLERANCES.following) * typed.scale
    for way, value in results:
        miss = misses(claim, typed, value, typed.slacks)
        if miss <= room:
            yield Link(way, 2 * (max(float(miss), 0) + typed.slacks[-1]))
        elif (
            claim.tolerance
            and not claim.part.spec.within
            and _is_tolerated(claim, typed, value, claim.tolerance)
        ):
            yield Link(way)


def _is_tolerated(claim: Claim, typed: Digits, value: Any, tolerance: ExactTolerance) -> bool:
    ends = facets_for(claim, value)
    return all(map(math.isfinite, ends)) and typed.is_tolerated(tuple(map(Fraction, ends)), tolerance)


def _window(claim: Claim, typed: Digits, results: Any) -> float | None:
    """How wide a span of answers these calculators fit as well as the typed one, if they do fit it."""
    try:
        reached = Range.of(results, claim.row)
    except Undefined:
        return None
    grace, width = TOLERANCES.following * typed.scale, reached.highs[-1] - reached.lows[-1]
    if not typed.lies_in(reached.widened(2 * TOLERANCES.safety).padded(grace)):
        return None
    miss = max(least(misses(claim, typed, results, typed.slacks)), 0)
    around = 2 * (miss + typed.slacks[-1])
    if width <= TOLERANCES.wide * typed.scale or len(typed.values) > 1 or claim.part.kind == "p-value":
        return min(width, TOLERANCES.wide * typed.scale) + around
    if miss > max(grace, TOLERANCES.between_calculators * width):
        return None
    distinct = len(np.unique(np.rint(facets_for(claim, results)[0] / (around or grace or 1))))
    return min(width + around, distinct * around)


def _beyond_chance(claim: Claim, typed: Digits, ways: Sequence[Way], links: Iterable[Link]) -> list[Link]:
    """The further a way strays, and the more there are as simple, the closer the answer must come."""
    found = list(links)
    if typed.whole or not any(link.way.detours for link in found):
        return found
    landings: dict[int, int] = {}
    for way in ways:
        ratio = float(facets_for(claim, way.value)[-1]) / (typed.values[-1] or 1)
        if 1 / TOLERANCES.guess_factor < ratio < TOLERANCES.guess_factor:
            place = round(ratio / TOLERANCES.grace)
            landings[place] = min(way.detours, landings.get(place, way.detours))
    widest = 2 * (TOLERANCES.following * typed.scale + typed.slacks[-1])

    def is_evident(link: Link) -> bool:
        rivals = sum(detours <= link.way.detours for detours in landings.values())
        covered = link.window + max(rivals - 1, 0) * min(link.window, widest)
        return link.way.detours * chance_of(claim, typed, covered) <= TOLERANCES.by_chance

    return list(filter(is_evident, found))


def _holds(claim: Claim, results: Any) -> bool:
    try:
        return claim.typed.lies_in(Range.of(results, claim.row))
    except Undefined:
        return False


def _holds_rounded(claim: Claim, way: Way, rounded: Rounded) -> bool:
    return any(_holds(claim, results) for _, results in _results(rounded, [way]))


def _rests_on_bound(way: Way) -> bool:
    typed = (isinstance(claim.typed, Bracket) for claim in way.answers)
    return bool(way.doubts) and (any(typed) or any(map(_rests_on_bound, way.inputs)))
