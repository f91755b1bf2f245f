"""Counting the cases, and writing up the rates and the sheets that failed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from scipy.special import bdtrc

from benchmarks.fairness.claims import CREDIT, GUESSING, MEASURES, PLAIN, Case, aim, cases
from benchmarks.fairness.classroom import Marked
from benchmarks.fairness.students import KINDS

EXAMPLES = 2
CHANCE = 0.001


@dataclass
class Rate:
    failed: int = 0
    cases: int = 0

    def is_over(self, allowed: float) -> bool:
        return self.failed > allowed * self.cases

    def is_surely_over(self, allowed: float) -> bool:
        """For small samples: a marker that just meets the aim would hardly ever fail so often."""
        return self.is_over(allowed) and bdtrc(self.failed - 1, self.cases, allowed) < CHANCE

    def __str__(self) -> str:
        return (
            f"{100 * self.failed / self.cases:.1f} % ({self.failed}/{self.cases})"
            if self.failed
            else f"0/{self.cases}"
        )


@dataclass
class Tally:
    sheets: Counter[str] = field(default_factory=Counter)
    # By kind of student, measure and place: "" for all, one homework, or one part that was guessed.
    rates: dict[tuple[str, str, str], Rate] = field(default_factory=lambda: defaultdict(Rate))
    failures: dict[tuple[str, str, str, str], list[Marked]] = field(default_factory=lambda: defaultdict(list))

    def missed(self) -> list[tuple[str, str, str]]:
        """The aims that are missed. One homework or part has few cases, so it must miss beyond chance."""
        return [
            (kind, measure, place)
            for (kind, measure, place), rate in self.rates.items()
            if (rate.is_surely_over if place else rate.is_over)(aim(kind, measure))
        ]

    def surely_missed(self) -> list[tuple[str, str]]:
        """For a small run. Homeworks are pooled, since one of hundreds would miss by chance."""
        return [
            (kind, measure)
            for (kind, measure, place), rate in self.rates.items()
            if not place and rate.is_surely_over(aim(kind, measure))
        ]

    def add(self, sheets: Iterable[Marked]) -> Self:
        for sheet in sheets:
            self.sheets[sheet.kind] += 1
            for case in cases(sheet):
                self._count(sheet, case)
        return self

    def _count(self, sheet: Marked, case: Case) -> None:
        by_part = sheet.kind in GUESSING and case.measure == CREDIT
        for place in ("", f"{sheet.homework} {case.how}" if by_part else sheet.homework):
            rate = self.rates[sheet.kind, case.measure, place]
            rate.cases += 1
            rate.failed += case.failed
        if case.failed and case.measure != PLAIN:
            how = " ".join(filter(None, [sheet.attempt.where, case.how and f"[{case.how}]"]))
            self.failures[sheet.kind, case.measure, sheet.homework, how].append(sheet)


def summary(tally: Tally) -> Iterator[str]:
    missed = tally.missed()
    yield f"| Student | Sheets | {' | '.join(MEASURES)} |"
    yield "| --- |" + " ---: |" * (1 + len(MEASURES))
    for kind in filter(tally.sheets.get, KINDS):
        cells = (
            _cell(tally.rates.get((kind, measure, "")), (kind, measure, "") in missed) for measure in MEASURES
        )
        yield f"| `{kind}` | {tally.sheets[kind]:,} | {' | '.join(cells)} |"
    places = defaultdict(list)
    for kind, measure, place in sorted(missed, key=lambda key: (KINDS.index(key[0]), key)):
        if place:
            rate = tally.rates[kind, measure, place]
            places[kind, measure].append(f"{place} {rate.failed}/{rate.cases}")
    if missed:
        yield "\nA rate in bold misses its aim." + " So do these, by more than chance:\n" * bool(places)
    for (kind, measure), found in places.items():
        yield f"- `{kind}`, {measure.lower()}: {', '.join(found)}"


def _cell(rate: Rate | None, missed: bool) -> str:
    return f"**{rate}**" if missed else str(rate or "–")


def reproducers(tally: Tally) -> Iterator[str]:
    """For each kind of failure, enough to work a sheet again by hand."""
    for (kind, measure, homework, how), sheets in sorted(
        tally.failures.items(), key=lambda failure: (KINDS.index(failure[0][0]), failure[0])
    ):
        yield f"## {kind}: {measure}: {homework}: {how} ({len(sheets)})\n"
        for sheet in sheets[:EXAMPLES]:
            yield from ("```text", *_described(sheet), "```\n")


def _described(sheet: Marked) -> Iterator[str]:
    task, attempt, work = sheet.task, sheet.attempt, sheet.attempt.work
    used = work.behind(*task.parts)
    yield f"{task.handout.student}: {attempt.error or 'no error'}"
    yield f"should cost {attempt.cost}; {sheet.result['status']}; copied from {sheet.result['copied_from']}"
    yield "data: " + " ".join(",".join(row) for row in task.handout.rows[:40])
    yield "given: " + ", ".join(
        f"{name} {value:g}" for name, value in task.method.given.items() if name in used
    )
    yield str(work.habits)
    yield "routes: " + "; ".join(
        f"{name}: {route}" for name, route in work.taken.items() if route and name in used
    )
    for name, part in sheet.parts.items():
        key = ", ".join(f"{number:.6g}" for number in task.keys[name])
        cause = (part.get("cause") or {}).get("code") or part["mistake"] or ""
        yield f"{part['id']} = {part['typed']}  # {part['verdict']} {cause}; exactly {key}"
