"""How one claim stands against the key and the named mistakes, whatever else was answered."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from grader.marking.claims import Claim
from grader.marking.matching import distance, is_in_a_gap, is_the_key, lands_on
from grader.marking.typed import Bracket, Digits, Picks
from grader.solver.calculations import Calculations
from grader.solver.method import MistakeForm
from grader.solver.ranges import Range, Vicinity, mistake_ranges
from grader.solver.tolerances import TOLERANCES

Closeness = Literal[
    "right",
    "wide",  # in the honest range, but so far out that the other answers must bear it out
    "off",
]
Nearness = Literal["near", "magnified", "short", "loose", "empty", "untolerated"]


@dataclass(frozen=True)
class Named:
    form: MistakeForm
    landing: tuple[float, ...]  # without rounding
    miss: float  # between that and the answer
    twins: tuple[MistakeForm, ...] = ()  # other mistakes that land as near


def standing(claim: Claim, panel: Calculations) -> Closeness:
    typed = claim.typed
    if isinstance(typed, Picks):
        is_right = typed.could_be(claim.honest(panel)) or _is_chosen_by_some(claim, typed, panel)
        return "right" if is_right else "off"
    if isinstance(typed, Bracket):
        return "right" if typed.lies_in(claim.honest(panel)) else "off"
    if claim.tolerance:
        return "right" if typed.is_tolerated(claim.exact_key(panel.keys), claim.tolerance) else "off"
    if is_the_key(claim, panel.keys):
        return "right"
    key = claim.key(panel.keys)
    if claim.honest(panel).holds(typed.values, typed.strict):
        if lands_on(claim, typed, key, float(TOLERANCES.close)):
            return "right"
        return "off" if is_in_a_gap(claim, typed, panel.result(claim.quantity)) else "wide"
    return "right" if 0 in key and typed.is_near(claim.exact_key(panel.keys), Fraction(0)) else "off"


def _is_chosen_by_some(claim: Claim, typed: Picks, panel: Calculations) -> bool:
    """On data that were not drawn to be fair, routes and rounding can lead to different options."""
    (truths,) = [None] if claim.quantity else panel.evaluate_each([(claim.part.truths, panel.written)])
    return truths is not None and typed.could_be(Range.of(truths))


def nearness(claim: Claim, panel: Calculations) -> Nearness | None:
    """What is left to say for an answer that careful work does not give."""
    typed = claim.typed
    if isinstance(typed, Bracket) and typed.is_true(claim.honest(panel)):
        return "empty" if typed.is_empty else "loose"
    if not isinstance(typed, Digits):
        return None
    key, figures = claim.exact_key(panel.keys), rounded_figures(claim, panel)
    if claim.tolerance:
        # An exercise's own room, such as a graph's, is no demand for digits.
        is_short = figures >= 2 or typed.is_cut(key) or _is_short_p(claim, typed, key[0], figures)
        return ("short" if claim.part.spec.within else "untolerated") if is_short else None
    if panel.keys.book[claim.quantity].unrounded:
        return "short" if figures >= 2 else None
    if figures >= TOLERANCES.fewest_figures or typed.is_near(key, TOLERANCES.close):
        return "near"
    return (
        "short" if figures == 2 or typed.is_cut(key) or _is_short_p(claim, typed, key[0], figures) else None
    )


def rounded_figures(claim: Claim, panel: Calculations) -> int:
    typed = claim.typed
    if not isinstance(typed, Digits) or distance(typed, claim.key(panel.keys)) > max(map(abs, typed.values)):
        return 0
    return typed.rounded_figures(claim.exact_key(panel.keys))


def _is_short_p(claim: Claim, typed: Digits, key: Fraction, figures: int) -> bool:
    """0.03, or 0 for a tiny p, is a true bracket, and is not to score below a loose one."""
    if claim.part.kind != "p-value":
        return False
    return typed.ends[0] < Fraction(1, 10) and figures == 1 if typed.ends[0] else key < Fraction(5, 1000)


class Mistakes:
    """Where the named mistakes land on the true values. One in an answered input shows there instead."""

    def __init__(self, panel: Calculations, claims: Iterable[Claim]) -> None:
        self.panel, self.answered = panel, frozenset(claim.quantity for claim in claims)
        self._landings: dict[Claim, list[tuple[MistakeForm, Range]]] = {}

    def on_key(self, claim: Claim, *, grace: float = 0) -> Named | None:
        """The nearest that fits."""
        if claim not in self._landings:
            self._landings[claim] = self._near(claim)
        typed, room = claim.typed, max(grace, _by_eye(claim, self.panel))
        fitting = [
            Named(form, at.exact, distance(typed, at.exact) if isinstance(typed, Digits) else 0)
            for form, at in self._landings[claim]
            if typed.lies_in(at.widened(TOLERANCES.safety).padded(room * at.scale))
        ]
        size = typed.scale or 1 if isinstance(typed, Digits) else 1
        least = min((round(named.miss / size, 9) for named in fitting), default=0)
        nearest = [named for named in fitting if round(named.miss / size, 9) == least]
        return replace(nearest[0], twins=tuple(named.form for named in nearest[1:])) if nearest else None

    def _near(self, claim: Claim) -> list[tuple[MistakeForm, Range]]:
        """The key rounded is no mistake. 1200 may be that, unless a mistake gives all four digits."""
        typed, panel = claim.typed, self.panel
        figures = rounded_figures(claim, panel)
        is_padded = isinstance(typed, Digits) and not typed.is_short
        if (
            claim.quantity not in panel.keys.book
            or figures >= TOLERANCES.fewest_figures
            or (figures == 2 and not is_padded)
        ):
            return []
        before = panel.keys.method.upstream(claim.quantity) & self.answered
        return list(mistake_ranges(panel, claim.quantity, claim.row, before, vicinity(claim, panel)))


def _by_eye(claim: Claim, panel: Calculations) -> float:
    """A mistake on a reading from a graph is off by as large a share as the reading may be."""
    key = abs(claim.exact_key(panel.keys)[-1]) if claim.tolerance and claim.part.spec.within else Fraction(0)
    return min(float(claim.tolerance.around(key) / key), TOLERANCES.foreign) if claim.tolerance and key else 0


def vicinity(claim: Claim, panel: Calculations) -> Vicinity | None:
    """Where a result must land without rounding for rounding to bring it to this answer."""
    typed = claim.typed
    if isinstance(typed, Picks):
        return None
    if isinstance(typed, Bracket):
        return Vicinity.of_tail(typed.low, typed.high)
    if claim.part.kind == "p-value":
        return Vicinity.of_tail(typed.values[0], typed.values[0])
    tolerated = float(claim.tolerance.around(max(map(abs, typed.ends)))) if claim.tolerance else 0
    return Vicinity.of(
        typed.values,
        claim.honest(panel),
        claim.row,
        2 * tolerated + max(typed.slacks) + _by_eye(claim, panel) * typed.scale,
    )
