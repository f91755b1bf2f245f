"""Where a tolerance that the instructor set would fail honest work or pass a mistake."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from grader.assignment.scoring import ExactTolerance, Worth
from grader.bank.variant import Part, Variant
from grader.bank.vetting import numeric_quantities
from grader.solver.ranges import Range, honest_range, last_place, mistake_ranges


def tolerance_faults(variant: Variant, worth: Mapping[str, Worth]) -> Iterator[str]:
    for part in variant.parts:
        if tolerance := worth[part.name].tolerance:
            for quantity in numeric_quantities(part):
                yield from (f"{part.name}: {fault}" for fault in _faults(variant, part, quantity, tolerance))


def _faults(variant: Variant, part: Part, quantity: str, tolerance: ExactTolerance) -> Iterator[str]:
    honest = honest_range(variant.panel, quantity, part.row)
    keys = honest.exact[:2]
    allowed = [float(tolerance.around(Fraction(key))) for key in keys]
    if not part.spec.within and any(
        far > limit for far, limit in zip(_furthest(honest, variant), allowed, strict=True)
    ):
        yield "the tolerance is tighter than honest rounding, so correct work can fail"
    for form, landing in mistake_ranges(variant.panel, quantity, part.row, variant.asked):
        ends = zip(keys, allowed, landing.lows, landing.highs, strict=False)
        if all(low <= key + limit and key - limit <= high for key, limit, low, high in ends):
            yield f"the tolerance passes the mistake `{form.code}`"


def _furthest(honest: Range, variant: Variant) -> Iterator[float]:
    """How far from the key each honest number can be once it is rounded for the sheet."""
    for key, low, high in zip(honest.exact[:2], honest.lows, honest.highs, strict=False):
        place = last_place(key, variant.problem.figures) or 1.0
        yield max(abs(round(end / place) * place - key) for end in (low, high)) - 1e-12 * abs(key)
