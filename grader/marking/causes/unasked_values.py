"""The value of an unasked quantity that gives several wrong answers."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from grader.formulas.book import Book
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.matching import facets_for
from grader.marking.typed import Digits
from grader.marking.unseen import Varied
from grader.solver.tolerances import TOLERANCES

# The values tried, as multiples of the true one: closely around it, and up to a thousandfold off either way.
_CLOSE, _FAR = np.geomspace(1e-5, 0.3, 150), np.geomspace(1 / 1200, 1200, 500)
MULTIPLES = np.unique(np.concatenate([1 - _CLOSE, 1 + _CLOSE, _FAR, -_FAR[::2]]))
# A limit on the work.
MOST_WAYS = 8


class Guess(NamedTuple):
    confirmed: int  # by so many of the stray answers
    doubt: float  # how little the closest two answers agree on it
    name: str
    value: float
    reach: float = 0  # how far the answers' last digits leave it open
    rounding: float = 0  # and how far ordinary rounding could move it
    rivals: int = 1  # the pairs of ways, no less simple, that could have agreed


class Root(NamedTuple):
    """A value of the unasked quantity that gives one of the answers."""

    claim: Claim
    value: float
    reach: float  # how far the answer's last digit leaves it open
    rounding: float  # and how far ordinary rounding could move it
    detours: int


def best_value(work: Work, name: str, claims: Sequence[Claim], needed: int) -> Iterator[Guess]:
    roots, guesses = list(_roots(work, name, claims)), []
    for one, other in combinations(roots, 2):
        if one.claim is not other.claim and _agree(one, other):
            sharper = min(one, other, key=lambda root: root.reach + root.rounding)
            confirmed = {root.claim for root in roots if _agree(root, sharper)}
            rivals = math.prod(_as_simple(root, roots) for root in (one, other))
            apart = abs(one.value - other.value) / (one.reach + other.reach or 1)
            doubt = one.detours + other.detours + min(apart, 3)
            guesses.append(
                Guess(len(confirmed), doubt, name, sharper.value, sharper.reach, sharper.rounding, rivals)
            )
    enough = (guess for guess in guesses if guess.confirmed >= needed)
    yield from sorted(enough, key=lambda guess: (-guess.confirmed, guess.doubt))[:1]


def _as_simple(root: Root, roots: Sequence[Root]) -> int:
    return len({f"{r.value:.3g}" for r in roots if r.claim is root.claim and r.detours <= root.detours})


def _agree(one: Root, other: Root) -> bool:
    return abs(one.value - other.value) <= one.reach + other.reach + one.rounding + other.rounding


def rounding_share(work: Work, claim: Claim) -> float:
    """By what share ordinary rounding can move an answer."""
    honest = claim.honest(work.panel)
    return honest.reach / (honest.scale or 1) + TOLERANCES.grace


def _numbers(book: Book, name: str, key: float) -> Any:
    """Results change fastest near a bound, such as a correlation of 1, so there the values lie closer."""
    values = key * MULTIPLES
    if name not in book:
        return values
    bounds = [bound for bound in book.bounds(name) if bound and math.isfinite(bound)]
    values = np.union1d(values, np.outer(bounds, 1 - _CLOSE)) if bounds else values
    return values[values * key > 0] if book[name].unsigned else values


def _roots(work: Work, name: str, claims: Sequence[Claim]) -> Iterator[Root]:
    """A bound is too wide to solve from."""
    values = _numbers(work.panel.keys.book, name, work.panel.keys.number(name))
    varied = Varied(work.probes, name, values)
    for claim in claims:
        if isinstance(typed := claim.typed, Digits):
            for way, results in varied.results(claim, MOST_WAYS):
                for value, reach, room in _crossings(
                    claim, typed, values, results, rounding_share(work, claim)
                ):
                    yield Root(claim, value, reach, room, way.detours)


def _crossings(
    claim: Claim, typed: Digits, values: Any, results: Any, room: float
) -> Iterator[tuple[float, ...]]:
    """An interval is solved for by its centre and by its margin."""
    found = list(zip(facets_for(claim, results), typed.values, typed.slacks, strict=True))
    allowed = room * typed.scale
    for curve, value, slack in found[-2:]:
        if np.shape(curve) != values.shape:
            continue
        off = curve - value
        for at in np.flatnonzero(off[:-1] * off[1:] <= 0)[:4].tolist():
            # Across a pole the sign changes too, but there the curve turns back.
            is_steady = at > 0 and (off[at] - off[at - 1]) * (off[at + 1] - off[at]) > 0
            if is_steady or 0 < abs(off[at + 1] - off[at]) < 3 * max(abs(value), typed.scale):
                slope = (values[at + 1] - values[at]) / (off[at + 1] - off[at])
                share = off[at] / (off[at] - off[at + 1])
                others = (abs(_between(other, at, share) - wanted) - last for other, wanted, last in found)
                if max(others) <= allowed + slack:
                    bend = _bend(values, off, at) if is_steady else 0
                    root = float(values[at] - off[at] * slope + bend)
                    yield root, abs(slack * slope) + abs(bend), abs(allowed * slope)


def _bend(values: Any, off: Any, at: int) -> float:
    """What a parabola through the point before adds to the root of the straight line."""
    before, after = ((values[i + 1] - values[i]) / (off[i + 1] - off[i]) for i in (at - 1, at))
    return float(off[at] * off[at + 1] * (after - before) / (off[at + 1] - off[at - 1]))


def _between(curve: Any, at: int, share: float) -> float:
    return float(curve[at] + share * (curve[at + 1] - curve[at]) if np.ndim(curve) else curve)
