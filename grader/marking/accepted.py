"""The values that are right for a part, whatever else the student answers."""

from fractions import Fraction

from grader.assignment.scoring import ExactTolerance
from grader.bank.variant import Part, Variant
from grader.bank.vetting import numeric_quantities
from grader.solver.ranges import honest_range
from grader.solver.tolerances import TOLERANCES


def accepted_range(
    variant: Variant, part: Part, tolerance: ExactTolerance | None = None
) -> tuple[tuple[float, float], ...]:
    """The least and greatest value for a number, for each end of an interval, or for a line's two numbers.

    It is empty for a part that asks for no number. A named mistake inside the range is still wrong.
    """
    ranges = []
    for quantity in reversed(numeric_quantities(part)):
        honest = honest_range(variant.panel, quantity, part.row)
        for low, high, key in zip(honest.lows, honest.highs, honest.exact[:2], strict=False):
            if tolerance:
                room = float(tolerance.around(Fraction(key)))
                ranges.append((key - room, key + room))
            else:
                room = 0 if part.kind == "count" else float(TOLERANCES.close) * honest.scale
                ranges.append((min(low, key - room), max(high, key + room)))
    return tuple(ranges)
