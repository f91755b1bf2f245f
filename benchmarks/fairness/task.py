"""One handout as the simulated students know it: its exact answers, and how far correct work strays."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random

from benchmarks.fairness.answers import NUMERIC, Answer, written
from benchmarks.fairness.habits import Habits, random_habits
from benchmarks.fairness.handout import Handout, Unclear
from benchmarks.fairness.working import (
    Impossible,
    Method,
    NoWay,
    Value,
    Working,
    is_at_most_1,
    is_count,
    is_critical,
    is_positive,
)

CORRECT_WORKINGS = 30  # to see how far correct work strays
BEYOND_DOUBT = 0.02  # an answer is surely wrong when it is this far off...
TIMES_THE_SPREAD = 3  # ...and this many times as far as any of those workings
WORKINGS_TO_FOLLOW = 12  # to see whether an answer follows from others...
FOLLOWING = 0.002  # ...as closely as this, or as correct work strays
LARGEST = 1e100  # a calculator overflows here

CANNOT_GO_ON = (Impossible, ArithmeticError, ValueError)


@dataclass(frozen=True)
class Task:
    handout: Handout
    method: Method
    drawn: bool = True  # else the data are an instructor's own, and were not chosen to make mistakes show

    @cached_property
    def parts(self) -> list[str]:
        """Questions on concepts are left blank."""
        kinds = self.handout.kinds
        return [part for part in kinds if kinds[part] in NUMERIC or part in self.method.routes]

    @cached_property
    def numeric(self) -> list[str]:
        return [part for part in self.parts if self.handout.kinds[part] in NUMERIC]

    @cached_property
    def measured(self) -> list[str]:
        return [part for part in self.numeric if not is_count(part)]

    @cached_property
    def keys(self) -> dict[str, Value]:
        work = self.worked(Habits())
        return {part: work.value(part) for part in self.parts}

    def worked(self, habits: Habits, wrong: Mapping[str, Value] | None = None) -> Working:
        work = Working(self.handout, self.method, habits, wrong)
        try:
            for part in self.parts:
                work.value(part)
        except NoWay as missing:
            raise Unclear(f"{self.handout.student} finds no way to {missing}") from None
        return work

    def correct_work(self, rng: Random) -> Working:
        """Whoever rounds their way to an impossible answer starts again."""
        work = self.worked(random_habits(rng, software=self.handout.with_software))
        if not all(self.is_possible(part, work.value(part)) for part in self.numeric):
            raise Impossible
        return work

    def is_possible(self, quantity: str, value: Value, *, above_1: bool = False) -> bool:
        """`above_1` is for a student who does not know that a correlation has bounds."""
        kind = self.handout.kinds.get(quantity)
        if kind == "interval":
            return value[0] < value[1]
        if kind == "p-value":
            return 0 <= value[0] <= 1
        if is_positive(quantity) and value[0] <= 0:
            return False
        return above_1 or not is_at_most_1(quantity) or abs(value[0]) <= 1

    def answers(self, work: Working) -> dict[str, Answer]:
        if any(abs(number) >= LARGEST for part in self.numeric for number in work.value(part)):
            raise OverflowError
        return {
            part: written(work, part, work.value(part), in_full=part in work.wrong) for part in self.parts
        }

    def distance(self, part: str, value: Value, other: Value | None = None) -> float:
        """Relative to the key, or to `other`; for an interval, to its margin."""
        key = other or self.keys[part]
        margin = abs(key[1] - key[0]) / 2 if self.handout.kinds.get(part) == "interval" else None
        return max(abs(a - b) / (margin or abs(b) or 1e-300) for a, b in zip(value, key, strict=True))

    @cached_property
    def spread(self) -> dict[str, float]:
        rng, spread = Random(0), dict.fromkeys(self.numeric, 0.0)
        for _ in range(CORRECT_WORKINGS):
            with suppress(*CANNOT_GO_ON):
                work = self.correct_work(rng)
                for part in self.numeric:
                    typed = written(work, part, work.value(part), in_full=True).numbers
                    spread[part] = max(spread[part], self.distance(part, typed))
        return spread

    def independent(self, answers: Mapping[str, Answer], order: Iterable[str]) -> int:
        """How many surely wrong numbers no correct work gives from the answers before them."""
        rng, carried, count = Random(0), dict[str, Value](), 0
        habits = [Habits(), *(Habits("spreadsheet", rng.getrandbits(48)) for _ in range(WORKINGS_TO_FOLLOW))]
        for part in (part for part in order if part in answers and part in self.numeric):
            if part in self.measured and not is_critical(part) and self.is_surely_wrong(part, answers[part]):
                count += not any(self._leads_to(part, answers[part], each, carried) for each in habits)
            carried[part] = answers[part].numbers
        return count

    def _leads_to(self, part: str, answer: Answer, habits: Habits, carried: Mapping[str, Value]) -> bool:
        try:
            value = Working(self.handout, self.method, habits, carried).value(part)
        except (*CANNOT_GO_ON, NoWay):
            return False
        return self.distance(part, answer.numbers, value) <= max(FOLLOWING, self.spread[part])

    def is_surely_wrong(self, part: str, answer: Answer, instead_of: Value | None = None) -> bool:
        if part not in self.measured:
            return answer.numbers != (instead_of or self.keys[part])
        off = self.distance(part, answer.numbers, instead_of)
        return not answer.allows and off > max(BEYOND_DOUBT, TIMES_THE_SPREAD * self.spread[part])
