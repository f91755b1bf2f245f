"""Whether a claim follows from the student's own answers, and by which ways."""

from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.scoring import Margin
from grader.marking.claims import Claim, Digits, Exact
from grader.marking.own_work import Way
from grader.solver.keys import Undefined
from grader.solver.ranges import SAFETY, Range, facets

# For rounding that the panel does not model, once every sharper rule has had its turn.
GRACE = 0.002
# A way is worked out with rounding only if, without any, it lands within this share of the claim.
WORTH_A_LOOK = 0.12
# A way that rounding spreads wider than this share leads only to what some calculator really gets.
WIDE = 0.01
AT_A_RESULT = 0.0004


@dataclass(frozen=True)
class Target:
    """A claim, as something that ways may lead to."""

    claim: Claim
    row: int | None
    key: Exact
    tolerance: Margin | None
    tail: bool  # a p-value, which rounding can move many times over

    def is_near(self, way: Way, *, touchy: bool = False) -> bool:
        """Cheap, and generous. A `touchy` route magnifies rounding."""
        if not isinstance(self.claim, Digits) or self.tolerance:
            return True
        value = way.unrounded[self.row - 1, 0] if getattr(way.unrounded, "ndim", 0) else way.unrounded
        found, claimed = facets(value), self.claim.values
        room = (1 if touchy or self.tail else WORTH_A_LOOK) * max(abs(claimed[-1]), abs(self.key[-1]))
        if self.tail:
            return bool(found[0] / 3 <= claimed[0] <= 3 * found[0]) or not claimed[0]
        return all(abs(a - b) <= room + 0.01 * abs(b) for a, b in zip(found, claimed, strict=True))

    def is_reached(self, way: Way, *, grace: bool = False) -> bool:
        claim = self.claim
        try:
            reached = Range.of(way.values, self.row)
        except Undefined:
            return False
        if not isinstance(claim, Digits) or claim.whole:
            return claim.lies_in(reached, as_typed=True)
        if self.tolerance:
            return self._is_reached_within(way, reached, claim, self.tolerance)
        if (
            reached.highs[-1] - reached.lows[-1] > WIDE * reached.scale
            and len(claim.ends) == 1
            and not self.tail
        ):
            room = GRACE if grace and way.doubts else AT_A_RESULT
            return claim.is_among(way.values, self.row, room * abs(claim.values[0]), as_typed=True)
        if grace:
            reached = reached.widened(2 * SAFETY).padded(GRACE * reached.scale)
        return claim.lies_in(reached, as_typed=True)

    def _is_reached_within(self, way: Way, reached: Range, claim: Digits, tolerance: Margin) -> bool:
        exact = tuple(map(Fraction, reached.exact))
        if way.doubts:
            return claim.is_tolerated(exact, tolerance) or claim.lies_in(reached, as_typed=True)
        # With no slip, it must be the student's own accepted answers that carry the result out of tolerance.
        ends = zip(exact[:2], self.key, strict=False)
        carried_out = any(abs(end - key) > tolerance.around(key) for end, key in ends)
        return carried_out and claim.lies_in(Range(reached.exact, reached.exact, reached.exact))
