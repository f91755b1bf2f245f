"""The points and the tolerance of each part, from the assignment, its problem and the part itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.spec import AssignmentSpec, ProblemSpec, Scoring, Tolerance
from grader.bank.variant import Part, Variant
from grader.common.errors import GraderError

_UNSET = Scoring()


@dataclass(frozen=True)
class ExactTolerance:
    """A tolerance in exact numbers."""

    rel: Fraction
    abs: Fraction

    def around(self, key: Fraction) -> Fraction:
        return max(self.abs, self.rel * abs(key))


@dataclass(frozen=True)
class Worth:
    points: float
    tolerance: ExactTolerance | None


def worths(spec: AssignmentSpec, variants: Sequence[Variant]) -> list[dict[str, Worth]]:
    """For each problem, by part name."""
    pairs = list(zip(spec.problem, variants, strict=True))
    own = [[_of_part(problem, part).points for part in variant.parts] for problem, variant in pairs]
    weights = [[part.spec.points for part in variant.parts] for variant in variants]
    usual = [sum(_shares(None, *pieces)) for pieces in zip(own, weights, strict=True)]
    totals = _shares(spec.points, [problem.points for problem in spec.problem], usual)
    found = []
    for (problem, variant), set_points, weight, total in zip(pairs, own, weights, totals, strict=True):
        points = _shares(
            None if problem.points is None and spec.points is None else total, set_points, weight
        )
        found.append(
            {
                part.name: Worth(value, _tolerance(spec, problem, variant, part))
                for part, value in zip(variant.parts, points, strict=True)
            }
        )
    return found


def plain_worths(variant: Variant) -> dict[str, Worth]:
    """As the exercise itself has them, outside any assignment."""
    return worths(AssignmentSpec(problem=(ProblemSpec(exercise=variant.problem.name),)), [variant])[0]


def _shares(total: float | None, own: Sequence[float | None], weights: Sequence[float]) -> list[float]:
    """Pieces with points of their own keep them, and the others share the rest by weight."""
    scale = 1.0
    if total is not None:
        rest = total - sum(points or 0 for points in own)
        free = sum(weight for points, weight in zip(own, weights, strict=True) if points is None)
        if rest < -1e-9 or (rest > 1e-9 and not free):
            raise GraderError(
                f"assignment.toml: points: a total of {total:g} cannot be met, since the points set "
                f"within it add up to {total - rest:g}."
            )
        scale = max(rest, 0) / free if free else 0
    return [weight * scale if points is None else points for points, weight in zip(own, weights, strict=True)]


def _of_part(problem: ProblemSpec, part: Part) -> Scoring:
    return problem.part.get(part.name) or problem.part.get(part.name.partition(".")[0]) or _UNSET


def _tolerance(
    spec: AssignmentSpec, problem: ProblemSpec, variant: Variant, part: Part
) -> ExactTolerance | None:
    """The most specific wins, and what a graph's grid allows is specific to its part."""
    own = _of_part(problem, part).tolerance
    if own is None and part.spec.within:
        return ExactTolerance(Fraction(0), Fraction(variant.keys.evaluate(part.spec.within.tree)))
    chosen: Tolerance | None = own or problem.tolerance or spec.tolerance
    if chosen is None or part.kind == "count":
        return None
    return ExactTolerance(Fraction(repr(chosen.rel)), Fraction(repr(chosen.abs)))
