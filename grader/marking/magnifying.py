"""Answers near their keys that are slips after all, since later ones grow far off by them."""

from collections.abc import Mapping, Sequence

from grader.marking.claims import Claim
from grader.marking.matching import misses, off_by
from grader.marking.standing import rounded_figures
from grader.marking.typed import Digits
from grader.marking.ways import Way
from grader.solver.calculations import Calculations, Precision
from grader.solver.tolerances import TOLERANCES


def magnified(near: Sequence[Claim], leads: Mapping[Claim, Sequence[Way]], panel: Calculations) -> set[Claim]:
    """Those of `near` that are further off than three figures put them, and carry a later answer far off."""
    found: set[Claim] = set()
    if not near or panel.precision.cuts:
        return found
    # Whoever uses software rounds only what it prints.
    figures = TOLERANCES.fewest_figures if panel.rounding else panel.precision.figures
    coarse, all_near = Calculations(panel.keys, Precision(figures)), sum(claim.bit for claim in near)
    for claim in reversed(near):
        grown = (
            later in found or _has_grown(later, way, panel)
            for later, ways in leads.items()
            for way in ways
            if way.doubts & claim.bit and not way.doubts & ~all_near and later.index > claim.index
        )
        if not any(grown) or rounded_figures(claim, panel):
            continue
        if not claim.typed.lies_in(claim.honest(coarse).widened(TOLERANCES.safety)):
            found.add(claim)
    return found


def _has_grown(claim: Claim, way: Way, panel: Calculations) -> bool:
    """Whether an answer is far off, and this way accounts for most of that."""
    typed, off = claim.typed, off_by(claim, panel.keys)
    if not isinstance(typed, Digits) or off <= TOLERANCES.magnified * claim.honest(panel).scale:
        return False
    return bool(misses(claim, typed, way.value, typed.slacks) < off / 4)
