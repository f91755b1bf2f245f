"""Settling which answers are slips, and which are worked from them.

An answer can follow only from answers that are already settled, so every wrong chain has a slip at its start.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from grader.marking.claims import Claim
from grader.marking.following import Link

Links = Mapping[Claim, Sequence[Link]]


@dataclass(frozen=True)
class Place:
    """One claim's place in a chain."""

    origins: int  # the bits of the slips behind it: its own if it is one, and none if it rests on no slip
    link: Link | None = None
    own_data: bool = False  # every way to it from those slips uses a true value of this student's data


def settle(
    links: Links, sound: int, likeliest_slip: Callable[[Sequence[Claim]], Claim]
) -> dict[Claim, Place]:
    """`links` has every claim in doubt but those whose bits are in `sound`, which are as good as right."""
    places: dict[Claim, Place] = {}
    waiting, settled = dict(links), sound
    while waiting:
        ready = _next_ready(waiting, settled)
        claim = ready or likeliest_slip(_best_starts(waiting, settled))
        usable = [link for link in waiting.pop(claim) if not link.way.doubts & ~settled]
        places[claim] = _following(usable, places) if usable else Place(claim.bit)
        settled |= claim.bit
    return places


def left_in_circles(links: Links, settled: int) -> list[Claim]:
    """The claims that follow only from each other, or from such claims."""
    waiting = dict(links)
    while claim := _next_ready(waiting, settled):
        del waiting[claim]
        settled |= claim.bit
    return list(waiting)


def _next_ready(waiting: Links, settled: int) -> Claim | None:
    """One that follows from nothing, or else the first that follows from settled answers."""
    alone = (claim for claim, links in waiting.items() if not links)
    ready = (claim for claim, links in waiting.items() if any(not k.way.doubts & ~settled for k in links))
    return next(alone, None) or next(ready, None)


def _best_starts(waiting: Links, settled: int) -> list[Claim]:
    """Where answers follow from each other, as F and t² do: those that explain most as the one slip."""
    left = {
        start: len(left_in_circles({c: k for c, k in waiting.items() if c is not start}, settled | start.bit))
        for start in _in_first_circles(waiting)
    }
    return [claim for claim, count in left.items() if count == min(left.values())]


def _in_first_circles(waiting: Links) -> list[Claim]:
    """Those that lead back to all that they rest on. Any other may yet follow, once these are settled."""
    behind = dict.fromkeys(waiting, 0)
    for claim, links in waiting.items():
        for link in links:
            behind[claim] |= link.way.doubts
    for middle, claim in product(waiting, waiting):
        behind[claim] |= behind[middle] if behind[claim] & middle.bit else 0
    return [c for c in waiting if all(behind[other] & c.bit for other in waiting if behind[c] & other.bit)]


def _following(links: Sequence[Link], places: Mapping[Claim, Place]) -> Place:
    """By the link with the fewest slips behind it."""
    by_origins: dict[int, list[Link]] = {}
    for link in links:
        origins = 0
        for claim, place in places.items():
            origins |= place.origins if claim.bit & link.way.doubts else 0
        by_origins.setdefault(origins, []).append(link)
    origins = min(by_origins, key=lambda bits: (bits.bit_count(), bits))
    alike = by_origins[origins]
    best = min(alike, key=lambda link: (link.way.detours, link.window))
    # A true value that one route needs and another does without has merely cancelled out.
    return Place(origins, best, all(link.way.own_data for link in alike))
