"""The miscount that gives several wrong answers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.marking.causes.unasked_values import MOST_WAYS, Guess, rounding_share
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.matching import misses
from grader.marking.typed import Bracket, Digits
from grader.marking.unseen import Varied
from grader.solver.tolerances import TOLERANCES

COUNTS = np.arange(1.0, 200)
# An answer that a count does not give weighs as much as one that it misses by a few per cent.
UNEXPLAINED = 4.5
# A limit on the work.
MOST_WAYS_FROM_A_COUNT = 150


def best_counts(work: Work, name: str, claims: Sequence[Claim], needed: int) -> Iterator[Guess]:
    """The two that give most of the answers, and give them most closely."""
    key = work.panel.keys.number(name)
    values = np.setdiff1d([*COUNTS, key - 2, key - 1, key + 1, key + 2, 10 * key], [key])
    varied, is_small = Varied(work.probes, name, values), abs(values - key) <= 2
    doubts = np.array([_doubts(work, claim, varied, is_small) for claim in claims])
    # A critical value hardly changes with a large count, so many can fit alike.
    totals = np.minimum(doubts, UNEXPLAINED).sum(axis=0) + np.log1p(abs(values - key)) / 2
    for at in np.argsort(totals, kind="stable")[:2].tolist():
        fitting = doubts[np.isfinite(doubts[:, at]), at]
        # One answer is enough to try a small miscount, which the others may show by longer ways.
        is_likely = is_small[at] and fitting.min(initial=np.inf) <= 1
        if is_likely or (len(fitting) >= needed and totals[at] == totals.min()):
            yield Guess(len(fitting), 2 * fitting.mean(), name, float(values[at]))


def _doubts(work: Work, claim: Claim, varied: Varied, is_small: Any) -> Any:
    """For each count, how far the best way to this answer strays and misses. Infinite where none gives it.

    Among so many counts, some way would fit by chance, so only a small miscount is tried on all ways.
    """
    typed, doubts = claim.typed, np.full(len(is_small), np.inf)
    # A critical value may come from a neighbouring row of a table.
    unit = (
        TOLERANCES.at_a_result if claim.quantity in work.panel.keys.book.from_data else TOLERANCES.near_miss
    )
    for tried, (way, results) in enumerate(varied.results(claim, MOST_WAYS_FROM_A_COUNT)):
        if isinstance(typed, Digits):
            off = np.maximum(misses(claim, typed, results, typed.slacks), 0) / (typed.scale or 1)
            room = 0 if typed.whole else TOLERANCES.near_miss + rounding_share(work, claim)
            doubt = np.where(off <= room, np.log1p(off / unit), np.inf)
        elif isinstance(typed, Bracket):
            doubt = np.where((typed.low <= results) & (results <= typed.high), 0, np.inf)
        doubts = np.minimum(doubts, np.where(is_small | (tried < MOST_WAYS), doubt + way.detours / 2, np.inf))
    return doubts
