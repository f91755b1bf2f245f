"""The marking rules for one claim, numbered as in docs/marking.md.

Which answer follows from which, and whether that is earned, is settled in `chains`.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import tee

from grader.assignment.scoring import Margin
from grader.bank.variant import Part, Variant
from grader.formulas.formula import Formula
from grader.marking import findings
from grader.marking.claims import FEWEST_FIGURES, Bracket, Claim, Digits, Exact, Picks
from grader.marking.findings import Finding
from grader.marking.following import GRACE, Target
from grader.marking.own_work import OwnWork, Stretch, Way
from grader.solver.method import MistakeForm
from grader.solver.ranges import CLOSE, SAFETY, Range, Vicinity, facets, honest_range, mistake_ranges

FROM_OWN_ROUNDING = Fraction(5, 100)
NEAR_MISS = 0.01
# Where ordinary rounding stays within this share of the key, rarer habits excuse nothing beyond it.
FURTHEST_RARE = 0.075


class Judge:
    """One claim about a quantity, or about the options of a choice when `quantity` is empty."""

    def __init__(
        self,
        variant: Variant,
        part: Part,
        quantity: str,
        claim: Claim,
        tolerance: Margin | None,
        own: OwnWork,
    ) -> None:
        self.variant, self.part, self.quantity, self.claim, self.own = variant, part, quantity, claim, own
        self.tolerance = tolerance if isinstance(claim, Digits) else None
        self._follows = False

    @cached_property
    def key(self) -> Exact:
        value = self.variant.keys[self.quantity]
        return tuple(map(Fraction, facets(value[self.part.row - 1] if self.part.row else value)))

    @cached_property
    def honest(self) -> Range:
        if self.quantity:
            return honest_range(self.variant.panel, self.quantity, self.part.row)
        right = self.variant.right_options(self.part)
        truths = tuple(float(i in right) for i in range(len(self.part.options)))
        return Range(truths, truths, truths)

    def is_honest(self) -> bool:
        """Rule 1, first half; or the instructor's tolerance in its place."""
        claim = self.claim
        if not isinstance(claim, Digits):
            return claim.lies_in(self.honest)
        if self.tolerance:
            return claim.is_tolerated(self.key, self.tolerance)
        key = self.variant.keys.number(self.quantity, self.part.row)
        if claim.is_among(key, None, 0) or claim.lies_in(self.honest):
            return True
        return 0 in facets(key) and claim.is_near(self.key, Fraction(0))

    def is_near_enough_for_own_rounding(self) -> bool:
        """Rule 1, second half: how far following from one's own right answers may lead and be correct."""
        if isinstance(self.claim, Digits) and not self.tolerance and not self.claim.whole:
            ends = zip(self.claim.ends, self.key, strict=False)
            return all(abs(typed - key) <= FROM_OWN_ROUNDING * max(map(abs, self.key)) for typed, key in ends)
        return isinstance(self.claim, Bracket)

    def ways_here(self, source: str, *, every: bool = False) -> list[Way]:
        """The ways from the student's other answers that lead to this claim, whose own name is `source`."""

        def is_from_others(way: Way) -> bool:
            return way.typed and source not in way.doubts and source not in way.bypassed

        forward, again = tee(filter(is_from_others, self._forward_ways()))
        found = self._reaching(forward, grace=False, every=every)
        self._follows = bool(found)
        if found or not self.quantity:
            return found
        # Students do not always work in the book's order.
        routes = self.variant.keys.method.steps[self.quantity].backward
        backward = filter(is_from_others, self._ways_by(routes))
        return self._reaching([*again, *backward], grace=self._against_key is None, every=True)

    @cached_property
    def named_on_key(self) -> Finding | None:
        """Rule 3. The key rounded is excused; 1200 may be that, unless a mistake gives all four digits."""
        excused = self._rounded >= FEWEST_FIGURES or (self._rounded == 2 and not self._is_padded)
        return self._named(self._mistakes) if self.quantity and not excused else None

    @cached_property
    def by_later_rules(self) -> Finding:
        """Rules 3 to 6."""
        if isinstance(self.claim, Picks) and not self.quantity:
            return findings.of_options(self.part.options, self.claim.values, self.honest.exact)
        nearly = ((form, at.padded(GRACE * at.scale)) for form, at in self._mistakes)
        return self._against_key or self._mistake_on_own_numbers() or self._named(nearly) or findings.WRONG

    @cached_property
    def _against_key(self) -> Finding | None:
        """Rules 3 to 5, which look at no other answer."""
        claim = self.claim
        if isinstance(claim, Bracket) and claim.is_true(self.honest):
            return findings.EMPTY_BOUND if claim.is_empty else findings.LOOSE_BOUND
        return self.named_on_key or (self._by_nearness(claim) if isinstance(claim, Digits) else None)

    @cached_property
    def _rounded(self) -> int:
        return self.claim.rounded_figures(self.key) if isinstance(self.claim, Digits) else 0

    @property
    def _is_padded(self) -> bool:
        claim = self.claim
        return isinstance(claim, Digits) and all(n.figures >= claim.figures for n in claim.numbers.values())

    def _by_nearness(self, claim: Digits) -> Finding | None:
        if self.tolerance:
            return findings.UNTOLERATED if self._rounded >= 2 else None
        if claim.is_near(self.key, CLOSE) or self._rounded >= FEWEST_FIGURES:
            return findings.CORRECT
        # Rare rounding can give one short number, but hardly two.
        if self._rounded == 2 and len(claim.numbers) == 2 and not self._is_padded:
            return findings.FEW_DIGITS
        if self.is_rarely_honest:
            return findings.CORRECT
        return findings.FEW_DIGITS if self._rounded == 2 or self._is_short_p(claim) else None

    def _is_short_p(self, claim: Digits) -> bool:
        """0.003, or 0 for a tiny p, is a true bracket, and is not to score below a loose one."""
        if self.part.kind != "p-value":
            return False
        typed = claim.ends[0]
        return typed < Fraction(1, 10) and self._rounded == 1 if typed else self.key[0] < Fraction(5, 1000)

    @cached_property
    def is_rarely_honest(self) -> bool:
        """The rest of the honest range: rarer habits, and shortcuts that magnify rounding."""
        claim, panel, row = self.claim, self.variant.panel, self.part.row
        if not isinstance(claim, Digits) or self.tolerance:
            return False
        near = self.honest.widened(1).padded(NEAR_MISS * self.honest.scale)
        vetted = self.honest.reach < FURTHEST_RARE * self.honest.scale
        just_outside = panel.size > 1 and claim.lies_in(near)
        just_outside = just_outside and (not vetted or claim.is_near(self.key, Fraction(FURTHEST_RARE)))
        if just_outside and claim.lies_in(honest_range(panel.full_panel, self.quantity, row).widened(SAFETY)):
            return True
        room = max(self.honest.reach / 2, GRACE * self.honest.scale)
        results = (other.result(self.quantity) for other in panel.with_shortcuts)
        return not claim.whole and any(claim.is_among(result, row, room) for result in results)

    @cached_property
    def _vicinity(self) -> Vicinity | None:
        claim, row = self.claim, self.part.row
        if isinstance(claim, Picks):
            return None
        if isinstance(claim, Bracket) or self.part.kind == "p-value":
            low, high = (claim.low, claim.high) if isinstance(claim, Bracket) else claim.values * 2
            return Vicinity.of_tail(low, high)
        tolerated = (
            float(self.tolerance.around(max(map(Fraction, claim.values), key=abs))) if self.tolerance else 0
        )
        return Vicinity.of(claim.values, self.honest, row, 2 * tolerated + max(claim.slacks(as_typed=True)))

    @cached_property
    def _target(self) -> Target:
        key = self.key if self.tolerance else ()
        return Target(self.claim, self.part.row, self.part.kind == "p-value", self.tolerance, key)

    def _forward_ways(self) -> Iterator[Way]:
        own, row = self.own, self.part.row
        if not self.quantity:
            yield from own.by_formula(self.part.truths, None)
            return
        if row in own.answers.get(self.quantity, {}):  # such as a slope that comes again in the line
            yield own.ways(self.quantity, row)[0]
        yield from self._ways_by(self.variant.keys.method.steps[self.quantity].forward)

    def _ways_by(self, routes: Iterable[Formula]) -> Iterator[Way]:
        step, near = self.variant.keys.method.steps[self.quantity], self._vicinity
        for route in routes:
            usual = route in step.routes
            for way in self.own.by_formula(route, self.part.row, near if usual or not near else near.wider):
                way.stretch = way.stretch if usual else max(way.stretch, Stretch.LAST_STEP)
                yield way

    def allows_without_slip(self, way: Way) -> bool:
        """Rounding on an unusual route can lead almost anywhere, so it excuses no named mistake."""
        return way.stretch == Stretch.USUAL or (way.stretch == Stretch.LAST_STEP and not self.named_on_key)

    def _reaching(self, ways: Iterable[Way], *, grace: bool, every: bool = False) -> list[Way]:
        """One way of each sort; and unless `every` is wanted, none after one that is sure to earn credit."""
        found: dict[tuple[frozenset[str], frozenset[str], bool, Stretch], Way] = {}
        for way in ways:
            sort = way.doubts, way.bypassed, way.particular, way.stretch
            # After a slip no rule 4 absorbs rounding that the panel missed, so grace comes at once.
            if sort not in found and self._target.is_reached(way, grace=grace or bool(way.doubts)):
                found[sort] = way
                if way.particular and way.stretch == Stretch.USUAL and not (way.bypassed or every):
                    break
        return list(found.values())

    @cached_property
    def _mistakes(self) -> list[tuple[MistakeForm, Range]]:
        found = mistake_ranges(
            self.variant.panel, self.quantity, self.part.row, self._answered, self._vicinity
        )
        return [(form, landing.widened(SAFETY)) for form, landing in found]

    @cached_property
    def _answered(self) -> frozenset[str]:
        return self.variant.keys.method.upstream(self.quantity).intersection(self.own.answers)

    def _named(self, landings: Iterable[tuple[MistakeForm, Range]]) -> Finding | None:
        matches = [(form, at) for form, at in landings if self.claim.lies_in(at, as_typed=True)]
        if isinstance(self.claim, Digits):
            typed = self.claim.values[-1]
            matches.sort(key=lambda match: round(abs(match[1].exact[-1] - typed) / (abs(typed) or 1), 9))
        return _of_mistake(matches[0][0]) if matches else None

    def _mistake_on_own_numbers(self) -> Finding | None:
        """Where a slip, or the student's own rounding, has moved the numbers that a mistake is made on."""
        earlier = (answer for name in self._answered for answer in self.own.answers[name].values())
        if self._follows or all(answer.honest for answer in earlier):
            return None
        keys = self.variant.keys
        for form in keys.method.mistakes(self.quantity, self._answered):
            if form.when is None or keys.holds(form.when):
                ways = self.own.by_mistake(form.formula, self.quantity, self.part.row, self._vicinity)
                if any(way.doubts and self._target.is_reached(way, grace=True) for way in ways):
                    return _of_mistake(form)
        return None


def _of_mistake(form: MistakeForm) -> Finding:
    return Finding("wrong", 0, form.code, form.hint)
