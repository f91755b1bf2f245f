"""Tracing answers to the classmate whose data they solve.

Only unexplained answers count as evidence. One slip carried through ten parts is one number, not ten,
so an honest student has little for chance to work with.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grader.bank.variant import Part, Variant
from grader.marking.typed import Digits
from grader.marking.verdicts import PartResult
from grader.solver.ranges import Range, honest_range

FALSE_ALARM = 1e-4  # the most that chance may explain, for a student with two unexplained answers or more
NEIGHBOURS = 40  # looked at on each side of an answer, which keeps the work linear in the class
FURTHEST = 0.05
LOOSE_FIT = 0.01
CLOSENESS = 6  # an answer nearer the key than rounding needs counts as a window of so many times its miss
SAME_COUNT = 0.2  # that a wrong count is right for an unrelated classmate, of whom many share it
SAME_WIDTH = 0.05  # that an interval which starts where a classmate's does also ends there
NARROWEST = 2e-4  # a match is never counted as rarer than a window of this share of the value


@dataclass(frozen=True)
class Trace:
    source: str
    parts: frozenset[str]  # by name: every answer that is not correct here and is right for the source


class KeyIndex:
    """The class's keys to one problem, sorted for each part."""

    def __init__(self, keys: Mapping[str, Mapping[str, float]], variant_of: Callable[[str], Variant]) -> None:
        self._students, self._variant_of = len(keys), variant_of
        by_part: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for student, parts in keys.items():
            for part, key in parts.items():
                by_part[part].append((key, student))
        ordered = {part: sorted(pairs) for part, pairs in by_part.items()}
        self._keys = {part: np.array([key for key, _ in pairs]) for part, pairs in ordered.items()}
        self._owners = {part: [student for _, student in pairs] for part, pairs in ordered.items()}

    def trace(
        self, student: str, unexplained: Sequence[tuple[str, Digits]], marked: Sequence[PartResult]
    ) -> Trace | None:
        claims = {part: claim for part, claim in unexplained if part in self._keys and claim.values[0]}
        if len(claims) < 2:
            return None
        for source in self._suspects(student, claims):
            variant = self._variant_of(source)
            ranges = _ranges(variant, claims)
            fits = {p: fit for p, claim in claims.items() if p in ranges and (fit := _fit(claim, ranges[p]))}
            chances = [self._chance(p, claims[p], fit) for p, fit in fits.items()]
            if self._beyond_chance(
                chances, len(claims), SAME_COUNT if _has_counts_of(variant, marked) else 1
            ):
                return Trace(source, frozenset(fits) | _also_solved(_ranges(variant, self._keys), marked))
        return None

    def _suspects(self, student: str, claims: Mapping[str, Digits]) -> list[str]:
        """Those whose keys lie close enough that a match, if it is one, could be beyond chance."""
        windows: dict[str, list[float]] = defaultdict(list)
        for part, claim in claims.items():
            keys, value = self._keys[part], claim.values[0]
            middle = int(keys.searchsorted(value))
            start = max(middle - NEIGHBOURS, 0)
            distances = np.abs(keys[start : middle + NEIGHBOURS] / value - 1).tolist()
            for owner, distance in zip(
                self._owners[part][start : middle + NEIGHBOURS], distances, strict=True
            ):
                if distance < FURTHEST and owner != student:
                    windows[owner].append(max(distance, NARROWEST))
        likely = [
            owner
            for owner, found in windows.items()
            if self._beyond_chance(found, len(found), SAME_COUNT * SAME_WIDTH)
        ]
        return sorted(likely, key=lambda owner: (math.prod(windows[owner]), owner))[:3]

    def _beyond_chance(self, chances: list[float], tried: int, besides: float = 1) -> bool:
        explained = besides * math.prod(chances) * math.comb(tried, len(chances)) * self._students
        return len(chances) >= 2 and explained < FALSE_ALARM

    def _chance(self, part: str, claim: Digits, honest: Range) -> float:
        """That an unrelated classmate's key would fit as well, judged by how crowded the keys are there."""
        size = abs(claim.values[0])
        # A short answer that hits a round key exactly is no rarer than its last digit.
        is_exact = not claim.is_short and honest.holds(claim.values, claim.strict)
        slack = (claim.strict if is_exact else claim.slacks)[0]
        width = min(honest.highs[0] - honest.lows[0], CLOSENESS * abs(claim.values[0] - honest.exact[0]))
        width = max(width + 2 * slack, NARROWEST * size)

        def share_within(reach: float) -> float:
            below, above = self._keys[part].searchsorted([claim.values[0] - reach, claim.values[0] + reach])
            return max(int(above - below) - 1, 0) / self._students

        chance = max(width / size, share_within(0.1 * size) * width / (0.2 * size), share_within(width / 2))
        return min(chance, 1) * (SAME_WIDTH if len(claim.values) > 1 else 1)


def is_traceable(variant: Variant, part: Part) -> bool:
    """Whether it rests on the student's own data, or on a number that was drawn for their question."""
    if part.kind not in ("number", "interval", "line"):
        return False
    name = _quantity(part)
    return name in variant.book.from_data or not variant.keys.method.sources(name).isdisjoint(
        variant.draw.values
    )


def _quantity(part: Part) -> str:
    return part.line_parts[0] if part.line_parts else part.quantity or ""


def _ranges(variant: Variant, names: Container[str]) -> dict[str, Range]:
    parts = (part for part in variant.parts if part.name in names)
    return {part.name: honest_range(variant.panel, _quantity(part), part.row).widened(0.5) for part in parts}


def _has_counts_of(variant: Variant, marked: Sequence[PartResult]) -> bool:
    """Whether some count is wrong, and each wrong one is right for this variant.

    A number that rests on counts alone, such as a critical value, counts as one.
    """
    counts = {p.name for p in variant.parts if p.kind in ("count", "number") and not is_traceable(variant, p)}
    wrong = {r.id.partition(".")[2] for r in marked if r.numbers and r.verdict != "correct"} & counts
    return bool(wrong) and wrong == _also_solved(_ranges(variant, wrong), marked)


def _fit(claim: Digits, honest: Range) -> Range | None:
    """The source may have rounded more than the sheet allows. A looser fit counts, for less."""
    ranges = (honest, honest.padded(LOOSE_FIT * honest.scale))
    return next((found for found in ranges if claim.lies_in(found)), None)


def _also_solved(ranges: Mapping[str, Range], marked: Sequence[PartResult]) -> frozenset[str]:
    def solves(numbers: tuple[float, ...], honest: Range) -> bool:
        ends = zip(numbers, honest.lows, honest.highs, strict=False)
        return bool(numbers) and all(
            low - 1e-3 * abs(low) <= end <= high + 1e-3 * abs(high) for end, low, high in ends
        )

    named = {result.id.partition(".")[2]: result for result in marked if result.verdict != "correct"}
    return frozenset(
        part for part, result in named.items() if part in ranges and solves(result.numbers, ranges[part])
    )
