"""What each answer is, in one problem worked one way: right, a slip, or worked from a slip."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from grader.bank.variant import Variant
from grader.marking.calculator import (
    OwnPanel,
    agrees_with_the_rest,
    could_be_careful,
    is_from_excused_answers,
    is_from_own_answers,
    is_rare_rounding,
)
from grader.marking.chains import Links, Place, left_in_circles, settle
from grader.marking.claims import Claim
from grader.marking.following import Link, exact_links, rounded_links
from grader.marking.magnifying import magnified
from grader.marking.matching import lands_on, off_by, shown_distance
from grader.marking.standing import Mistakes, Named, Nearness, nearness, rounded_figures, standing, vicinity
from grader.marking.typed import Digits
from grader.marking.unseen import Match, Probes, unseen_mistake
from grader.marking.ways import Redone, Rounded, StraightWays, Way, Ways
from grader.solver.calculations import Calculations
from grader.solver.method import MistakeForm
from grader.solver.ranges import open_mistakes
from grader.solver.tolerances import TOLERANCES

Explanation = Literal[
    "right",
    "near",  # as good as right
    "own-rounding",  # worked from right answers, as they were typed
    "follows",
    "slip",
]


@dataclass(frozen=True)
class Finding:
    status: Explanation
    origins: int = 0  # the bits of the slips behind it; for a slip, its own
    own_data: bool = False  # it follows by a step that uses this student's data
    window: float = 0  # how wide a span of answers would have followed as well
    named: MistakeForm | None = None
    is_exact: bool = False  # whether that mistake gives it with no more rounding than careful work has
    nearness: Nearness | None = None
    stray: bool = False  # neither careful work nor another answer accounts for it
    in_range: bool = False  # careful work can give it, though not together with the other answers


MOST_TO_SEARCH = 5

RIGHT = Finding("right")
Findings = Mapping[Claim, Finding]


@dataclass(frozen=True)
class Work:
    """A sheet's claims, held against one problem."""

    claims: Sequence[Claim]
    own: OwnPanel
    ways: Ways  # from the claims in doubt
    in_range: frozenset[Claim]  # of those in doubt
    is_vetted: bool  # whether the data were drawn to keep mistakes apart from careful work

    @property
    def panel(self) -> Calculations:
        return self.own.anyone

    @property
    def doubts(self) -> Sequence[Claim]:
        return self.ways.claims

    @cached_property
    def probes(self) -> Probes:
        return Probes(self.ways)


def sort_out(claims: Sequence[Claim], panel: Calculations, variant: Variant) -> Work:
    """Set the plainly right answers apart from those in doubt."""
    standings = {claim: standing(claim, panel) for claim in claims}
    own = OwnPanel(panel, (claim for claim in claims if standings[claim] != "off"))
    at_odds = frozenset(
        claim
        for claim in own.right
        if standings[claim] == "wide"
        and isinstance(claim.typed, Digits)
        and not agrees_with_the_rest(claim, claim.typed, own)
    )
    # Where careful work can give almost anything, an answer may as well follow from an earlier slip.
    wrong = {claim.quantity for claim in claims if standings[claim] == "off"}
    open_ended = {
        claim
        for claim in own.right
        if standings[claim] == "wide"
        and off_by(claim, panel.keys) > TOLERANCES.furthest_rare * abs(claim.key(panel.keys)[-1])
        and not wrong.isdisjoint(panel.keys.method.upstream(claim.quantity))
    }
    if at_odds or open_ended:
        own = OwnPanel(panel, (claim for claim in own.right if claim not in at_odds | open_ended))
    doubts = [claim for claim in claims if claim not in own.right]
    blank = variant.asked - {claim.quantity for claim in claims}
    is_vetted = variant.problem.table is None and panel.keys is variant.keys
    return Work(claims, own, Ways(own, doubts, blank), at_odds, is_vetted)


class Trail:
    """What can be seen quickly of the claims in doubt: where each way leads, and which are as good as right.

    `unasked` is a wrong value that the student is supposed to have had, but was not asked to show.
    """

    def __init__(self, work: Work, unasked: Claim | None = None) -> None:
        self.work, self.panel, self.unasked = work, work.panel, unasked
        self.ways = work.ways.supposing(unasked) if unasked else work.ways
        self.rounded, self.mistakes = Rounded(work.own), Mistakes(work.panel, work.claims)
        self.nearness = {claim: nearness(claim, self.panel) for claim in work.doubts}
        self.leads, exact = _exact_links(work.doubts, self.ways, self.rounded, self.mistakes)
        self._exact = exact
        near = [claim for claim in work.doubts if self.nearness[claim] == "near"]
        for claim in magnified(near, self.leads, self.panel):
            self.nearness[claim] = "magnified"
        self.unlinked = {claim for claim, links in exact.items() if not links}
        # Any way fits an answer that is hardly off, unless it fits far better than the key does.
        self.unlinked |= {
            claim
            for claim, links in exact.items()
            if self.nearness[claim] == "near"
            and all(2 * k.window > off_by(claim, self.panel.keys) for k in links)
        }
        self.unreached = {*self.unlinked, *left_in_circles(exact, unasked.bit if unasked else 0)}
        # A way that passes over an answer may be ruled out later, so it is no reason to stop looking.
        self.unreached |= {c for c, links in exact.items() if all(link.way.passed_over for link in links)}
        self.sound: dict[Claim, Explanation] = {}
        for claim in work.doubts:
            if status := self._excuse(claim):
                self.sound[claim] = status
        self.sound_bits = sum(claim.bit for claim in self.sound)
        self.links: dict[Claim, Sequence[Link]] = {unasked: []} if unasked else {}
        self.echoes = {claim: self._echoes_of(claim) for claim in exact if claim not in self.sound}
        for claim, echoes in self.echoes.items():
            self.links[claim] = [link for link in exact[claim] if not link.way.doubts & echoes]

    def _echoes_of(self, claim: Claim) -> int:
        """The bits of later answers that are a little off only because they were worked from this one."""
        near = (c for c, status in self.sound.items() if status == "near" and c.index > claim.index)
        worked = (c for c in near if any(link.way.doubts & claim.bit for link in self._exact[c]))
        return sum(
            c.bit for c in worked if not rounded_figures(c, self.panel) and not self._is_rare_rounding(c)
        )

    def _is_rare_rounding(self, claim: Claim) -> bool:
        typed = claim.typed
        if not isinstance(typed, Digits) or claim.tolerance or claim in self.work.in_range:
            return False
        # The key rounded is far likelier to be just that.
        if self.nearness[claim] == "short" and typed.is_short:
            return False
        return self._is_careless_rounding(claim, typed) or is_rare_rounding(claim, typed, self.work.own)

    def _is_careless_rounding(self, claim: Claim, typed: Digits) -> bool:
        if not self.panel.precision.cuts or typed.whole:
            return False
        reached = claim.honest(self.panel).widened(TOLERANCES.careless).padded(max(typed.slacks))
        if not typed.lies_in(reached):
            return False
        return typed.is_short or not Mistakes(self.panel.unrounded, self.work.claims).on_key(claim)

    def _excuse(self, claim: Claim) -> Explanation | None:
        typed = claim.typed
        status: Explanation | None = None
        if self.nearness[claim] == "near":
            status = "near"
        elif claim in self.unreached and isinstance(typed, Digits):
            status = self._rounding_behind(claim, typed)
        named = self.mistakes.on_key(claim) if status and not self.panel.precision.cuts else None
        return (
            None if named and isinstance(typed, Digits) and self._is_mistake(claim, typed, named) else status
        )

    def _rounding_behind(self, claim: Claim, typed: Digits) -> Explanation | None:
        if is_from_own_answers(claim, typed, self.work.own):
            return "own-rounding"
        if self._is_rare_rounding(claim):
            return "right"
        return "own-rounding" if is_from_excused_answers(claim, typed, self.work.own, [*self.sound]) else None

    def _is_mistake(self, claim: Claim, typed: Digits, named: Named) -> bool:
        """Rounding can lead to where a mistake lands. It is the mistake if it fits that better."""
        own = self.work.own
        if not self.work.is_vetted:
            if could_be_careful(claim, typed, own):
                return False
            # Rounding that is magnified widens the mistake's range too, so being inside it says little.
            (on_own,) = own.unrounded.evaluate_each([(named.form.formula, own.as_typed)])
            ends = (end for end in (named.landing, on_own) if end is not None)
            is_given = any(lands_on(claim, typed, end, TOLERANCES.at_a_result) for end in ends)
            if not is_given and self._is_rare_rounding(claim):
                return False
        times = 1 if self.nearness[claim] == "near" else TOLERANCES.mistake_fits_better
        from_key = shown_distance(typed, claim.key(self.panel.keys))
        return times * shown_distance(typed, named.landing) < from_key


def _exact_links(
    doubts: Sequence[Claim], ways: Ways, rounded: Rounded, mistakes: Mistakes
) -> tuple[dict[Claim, list[Way]], dict[Claim, list[Link]]]:
    """The ways to each claim, and those that reach it. All are tried only where the straight ones fail."""
    straight = StraightWays(ways.own, ways.claims)
    leads = {claim: straight.leading_to(claim) for claim in doubts}
    links = {claim: exact_links(claim, leads[claim], rounded) for claim in doubts}
    unreached = [claim for claim in doubts if not links[claim]]
    if len(unreached) == 1 and unreached[0] is ways.claims[0] and mistakes.on_key(unreached[0]):
        return leads, links  # one named mistake, and all else follows straight from it
    for claim in unreached:
        leads[claim] = ways.leading_to(claim)
        links[claim] = exact_links(claim, leads[claim], rounded)
    # What looks like a circle may have a way in.
    sources = [link.way.doubts for claim in unreached for link in links[claim]]
    for claim in left_in_circles(links, 0):
        if claim not in unreached and any(claim.bit & bits for bits in sources):
            leads[claim] = ways.leading_to(claim)
            links[claim] = exact_links(claim, leads[claim], rounded)
    return leads, links


def first_findings(trail: Trail) -> Findings:
    """With no rounding followed and no mistake named: enough to see that a cause lies before every part."""
    places = settle(trail.links, trail.sound_bits, lambda claims: claims[0])
    return {claim: _finding(claim, trail, places) for claim in trail.work.claims}


def findings_of(trail: Trail) -> Findings:
    links = _with_rounding(trail)
    credible = {claim: _credible(claim, links, trail) for claim in links}
    places = settle(credible, trail.sound_bits, lambda claims: _likeliest_slip(claims, trail))
    findings = {claim: _finding(claim, trail, places) for claim in trail.work.claims}
    slips = [claim for claim, found in findings.items() if found.status == "slip"]
    # Among many slips, a mistake that takes a search would mostly match by chance.
    search = len(slips) <= MOST_TO_SEARCH
    matches = {claim: match for claim in slips if (match := _mistake(claim, trail, search))}
    # Of mistakes that give the same answer, it is the one that shows in most parts.
    parts = Counter(code for m in matches.values() for code in {form.code for form in (m.form, *m.twins)})
    for claim, (form, is_exact, twins) in matches.items():
        named = max((form, *twins), key=lambda each: parts[each.code])
        findings[claim] = replace(findings[claim], named=named, is_exact=is_exact)
    return findings


def _with_rounding(trail: Trail) -> Links:
    """Rounding is slow, so it is tried only for the claims that nothing else reaches."""
    links = trail.links
    if trail.unreached - trail.sound.keys() <= {*trail.ways.claims[:1]} and not trail.unasked:
        return links  # only the first is astray, and all that it could follow from follows from it
    kept = {
        claim: link.way.value
        for claim, found in links.items()
        if not claim.row and isinstance(claim.typed, Digits)
        for link in reversed(found)
        if lands_on(claim, claim.typed, link.way.value, 0)
    }
    for claim in trail.unlinked & links.keys():
        if claim.part.kind == "number" and not claim.row and (named := trail.mistakes.on_key(claim)):
            kept[claim] = named.landing[0]
    in_memory = Redone(trail.panel.unrounded, kept, in_full=True)

    def more(claim: Claim) -> list[Link]:
        if claim not in trail.unreached:
            return []
        # A way that is linked already runs in a circle, and must not end the search for a way in.
        linked, echoes = {link.way for link in links[claim]}, trail.echoes[claim]
        ways = [way for way in trail.leads.get(claim, ()) if way not in linked and not way.doubts & echoes]
        if not ways:
            return []
        return rounded_links(claim, ways, vicinity(claim, trail.panel), trail.rounded, in_memory)

    return {claim: [*found, *more(claim)] for claim, found in links.items()}


def _credible(claim: Claim, links: Links, trail: Trail) -> list[Link]:
    # An answer that was itself worked from a slip was not merely miscopied.
    worked = sum(c.bit for c, found in links.items() if any(not k.way.doubts & claim.bit for k in found))
    found = [link for link in links[claim] if not link.way.passed_over & worked]
    if found and isinstance(claim.typed, Digits) and all(link.way.detours for link in found):
        # A named mistake outranks an unusual way, unless that way fits better.
        named = trail.mistakes.on_key(claim)
        if named:
            # It is the same mistake, carried on, where the way starts from one of that name.
            alike = (
                c for c in links if (other := trail.mistakes.on_key(c)) and other.form.code == named.form.code
            )
            carried = sum(other.bit for other in alike)
            return [link for link in found if link.window / 2 < named.miss or link.way.doubts & carried]
    return found


def _likeliest_slip(claims: Sequence[Claim], trail: Trail) -> Claim:
    """A named mistake, or else the first in the calculation."""
    graces = (0, TOLERANCES.at_a_result)
    return next((c for grace in graces for c in claims if trail.mistakes.on_key(c, grace=grace)), claims[0])


def _finding(claim: Claim, trail: Trail, places: Mapping[Claim, Place]) -> Finding:
    if status := trail.sound.get(claim):
        is_first = claim is trail.work.doubts[0] and claim in trail.unreached
        return Finding(status, stray=status == "near" and (is_first or claim in trail.unlinked))
    if claim not in places:
        return RIGHT
    place, near = places[claim], trail.nearness[claim]
    if not place.link:
        return Finding("slip", claim.bit, nearness=near, stray=True, in_range=claim in trail.work.in_range)
    status = "follows" if place.origins else "own-rounding"
    return Finding(status, place.origins, place.own_data, place.link.window, nearness=near)


def _mistake(claim: Claim, trail: Trail, search: bool) -> Match | None:
    """On the true values; else on the student's own; else with room for rounding; else in an unseen input."""
    near = trail.nearness[claim]
    if near in ("loose", "empty") or not claim.quantity:
        return None
    named = trail.mistakes.on_key(claim)
    if named or near or not search:
        return Match(named.form, is_exact=True, twins=named.twins) if named else None
    if form := _mistake_on_own_numbers(claim, trail):
        return Match(form, is_exact=True)
    afresh = Mistakes(trail.panel, ()) if claim.part.kind == "interval" else trail.mistakes
    grace = TOLERANCES.grace if trail.panel.rounding else TOLERANCES.at_a_result
    if named := trail.mistakes.on_key(claim, grace=grace) or afresh.on_key(claim):
        return Match(named.form, is_exact=False)
    typed = claim.typed
    if not isinstance(typed, Digits) or typed.is_short or len(trail.links) < 2 or trail.unasked:
        return None
    return unseen_mistake(claim, typed, trail.work.probes, trail.mistakes.answered)


def _mistake_on_own_numbers(claim: Claim, trail: Trail) -> MistakeForm | None:
    keys = trail.panel.keys
    before = keys.method.upstream(claim.quantity)
    if before.isdisjoint(trail.ways.doubts):
        return None
    near = vicinity(claim, trail.panel)
    for form in open_mistakes(keys, keys.method.mistakes(claim.quantity, before & trail.mistakes.answered)):
        ways = [
            way for way in trail.ways.by_mistake(claim, form.formula) if not near or near.holds(way.value)
        ]
        if exact_links(claim, ways, trail.rounded) or rounded_links(claim, ways[:1], near, trail.rounded):
            return form
    return None
