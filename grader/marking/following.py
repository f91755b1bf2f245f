"""Whether a claim is where a way from the student's own answers leads."""

from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.scoring import Margin
from grader.marking.claims import Claim, Digits, Exact
from grader.marking.own_work import Way
from grader.solver.keys import Undefined
from grader.solver.ranges import SAFETY, Range

# For rounding that the panel does not model, once every sharper rule has had its turn.
GRACE = 0.002
# A way that rounding spreads wider than this share leads only to what some calculator really gets.
WIDE = 0.01
AT_A_RESULT = 0.0004


@dataclass(frozen=True)
class Target:
    claim: Claim
    row: int | None
    tail: bool  # a p-value, which rounding spreads widely in any case
    tolerance: Margin | None = None
    key: Exact = ()  # where there is a tolerance

    def is_reached(self, way: Way, *, grace: bool = False) -> bool:
        claim = self.claim
        try:
            if not isinstance(claim, Digits) or claim.whole:
                return claim.lies_in(Range.of(way.values, self.row), as_typed=True)
            if self.tolerance:
                return self._is_reached_within(way, claim, self.tolerance)
            return self._are_digits_reached(way, claim, GRACE if grace else 0)
        except Undefined:
            return False

    def _are_digits_reached(self, way: Way, claim: Digits, grace: float) -> bool:
        scale = abs(claim.values[-1])
        if claim.is_among(way.unrounded, self.row, (grace if way.doubts else 0) * scale, as_typed=True):
            return True
        reached = Range.of(way.values, self.row)
        width = reached.highs[-1] - reached.lows[-1]
        if width > WIDE * scale and len(claim.values) == 1 and not self.tail:
            # An answer in doubt stands for any value that rounds to it, of which the panel has a sample.
            room = max(grace * scale, width / 25) if way.doubts else AT_A_RESULT * scale
            return claim.is_among(way.values, self.row, room, as_typed=True)
        return claim.lies_in(
            reached.widened(2 * SAFETY).padded(grace * scale) if grace else reached, as_typed=True
        )

    def _is_reached_within(self, way: Way, claim: Digits, tolerance: Margin) -> bool:
        reached = Range.of(way.values, self.row)
        exact = tuple(map(Fraction, reached.exact))
        if way.doubts:
            return claim.is_tolerated(exact, tolerance) or claim.lies_in(reached, as_typed=True)
        # With no slip, it must be the student's own accepted answers that carry the result out of tolerance.
        ends = zip(exact[:2], self.key, strict=False)
        carried_out = any(abs(end - key) > tolerance.around(key) for end, key in ends)
        return carried_out and claim.lies_in(Range(reached.exact, reached.exact, reached.exact))
