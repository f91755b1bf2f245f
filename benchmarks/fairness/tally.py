"""Counting the cases, and writing up the rates and the sheets that failed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from benchmarks.fairness.claims import (
    CLAIMS,
    FIXED_TOLERANCES,
    Claim,
    diagnosis_cases,
    fixed_marks,
    our_marks,
    scoring_cases,
)
from benchmarks.fairness.classroom import Marked

EXAMPLES = 2


@dataclass
class Rate:
    failed: float = 0
    cases: int = 0

    @property
    def share(self) -> float:
        return self.failed / self.cases if self.cases else 0

    def add(self, failed: float) -> None:
        self.failed += failed
        self.cases += 1


@dataclass
class Tally:
    ours: dict[Claim, Rate] = field(default_factory=lambda: defaultdict(Rate))
    fixed: dict[tuple[Claim, float], Rate] = field(default_factory=lambda: defaultdict(Rate))
    failures: dict[tuple[Claim, str], list[Marked]] = field(default_factory=lambda: defaultdict(list))

    @property
    def broken(self) -> list[Claim]:
        return [claim for claim, rate in self.ours.items() if rate.share > claim.allowed]


def count(sheets: Iterable[Marked]) -> Tally:
    tally = Tally()
    for sheet in sheets:
        for case in (*scoring_cases(sheet, our_marks(sheet)), *diagnosis_cases(sheet)):
            tally.ours[case.claim].add(case.failed)
            if case.failed:
                tally.failures[case.claim, case.where].append(sheet)
        for tolerance in FIXED_TOLERANCES:
            for case in scoring_cases(sheet, fixed_marks(sheet, tolerance)):
                tally.fixed[case.claim, tolerance].add(case.failed)
    return tally


def rate_table(tally: Tally) -> Iterator[str]:
    fixed = " | ".join(f"Fixed {100 * tolerance:g} %" for tolerance in FIXED_TOLERANCES)
    yield f"| Counted | Cases | Aim | grader | {fixed} |"
    yield "| --- |" + " ---: |" * (3 + len(FIXED_TOLERANCES))
    for claim in filter(tally.ours.__contains__, CLAIMS):
        ours, aim = tally.ours[claim], f"under {100 * claim.allowed:g} %" if claim.allowed else "0"
        rates = [tally.fixed.get((claim, tolerance)) for tolerance in FIXED_TOLERANCES]
        others = " | ".join(f"{100 * rate.share:.1f} %" if rate else "–" for rate in rates)
        own = f"{100 * ours.share:.2f} % ({ours.failed:g})" if ours.failed else "0"
        yield f"| {claim.failure} | {ours.cases:,} | {aim} | {own} | {others} |"


def reproducers(exercise: str, tally: Tally) -> Iterator[str]:
    """For each kind of failure, enough to work a sheet again by hand."""
    for (claim, where), sheets in sorted(
        tally.failures.items(), key=lambda f: (CLAIMS.index(f[0][0]), -len(f[1]))
    ):
        if claim in tally.broken:
            yield f"## {exercise}: {claim.failure}: {where} ({len(sheets)})\n"
            for sheet in sheets[:EXAMPLES]:
                yield from ("```text", *_described(sheet), "```\n")


def _described(sheet: Marked) -> Iterator[str]:
    handout, attempt = sheet.handout, sheet.attempt
    yield f"{handout.student}, {sheet.kind}, {attempt.error or 'no error'}"
    yield f"worked from the data of {sheet.source}, traced to {sheet.result.copied_from}"
    yield f"x = {list(handout.x)}\ny = {list(handout.y)}\nx0 = {handout.x0:g}, level = {handout.level:g}"
    yield str(attempt.habits)
    yield "routes: " + "; ".join(f"{quantity}: {route}" for quantity, route in attempt.routes.items())
    for name, part in sheet.parts.items():
        key = ", ".join(f"{number:.6g}" for number in sheet.keys[name])
        yield f"{part.id} = {part.typed}  # {part.verdict} {part.mistake or ''}, key {key}"
