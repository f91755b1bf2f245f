"""The quantities that lie between a sheet's answers, and the named mistakes that can hide in them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from grader.bank.exercise import PartSpec
from grader.bank.variant import Part
from grader.formulas.book import Book
from grader.formulas.tree import ROW
from grader.marking.claims import Claim
from grader.marking.matching import distance, facets_for, misses
from grader.marking.typed import Digits
from grader.marking.ways import Redone, Way, Ways
from grader.solver.keys import Undefined
from grader.solver.method import Method, MistakeForm
from grader.solver.ranges import open_mistakes, unrounded_mistakes
from grader.solver.tolerances import TOLERANCES
from grader.submission.answers import Number

# Any multiple will do for finding the ways, if it is far enough from 1 to tell them apart.
PROBE = 1.0371
# A limit on the work.
MOST_WAYS = 12


class Match(NamedTuple):
    """A named mistake that gives an answer."""

    form: MistakeForm
    is_exact: bool  # else it takes some rounding besides
    twins: tuple[MistakeForm, ...] = ()  # others that give the same


@lru_cache(maxsize=16384)
def unseen_inputs(method: Method, name: str, answered: frozenset[str]) -> tuple[str, ...]:
    """The single numbers that `name` can be worked out from with no answer in between, in order."""
    book, step = method.book, method.step(name)
    found, waiting = set[str](), [step.forward + step.backward]
    while waiting:
        new = {source for route in waiting.pop() for source in route.inputs} - answered - found
        found |= new
        waiting += (method.steps[source].forward for source in new if source in method.steps)
    single = (other for other in found - book.per_observation if kind_of(book, other) in ("number", "count"))
    return tuple(sorted(single, key=lambda other: (method.rank(other), other)))


def kind_of(book: Book, name: str) -> str:
    """A number that the question states can be miscopied like any other."""
    if name in book:
        return book[name].kind
    setting = book.settings.get(name)
    return "" if setting and (setting.choices or setting.probability) else "number"


def supposed(ways: Ways, name: str, value: float, reach: float = 0) -> Claim:
    """A claim that the student did not make: that they had this value for an unseen quantity."""
    own = ways.own
    kind = kind_of(own.keys.book, name)
    number = Number(Fraction(value), Fraction(2 * reach), TOLERANCES.fewest_figures)
    typed = Digits(number, own.precision.figures, whole=kind == "count")
    return Claim(len(own.right) + len(ways.claims), Part(name, kind, PartSpec(), name), name, None, typed)


class Probes:
    """The ways to a sheet's answers through each unseen quantity. Several searches share them."""

    def __init__(self, ways: Ways) -> None:
        self.ways = ways
        self._probes: dict[str, tuple[Claim, Ways]] = {}
        self._through: dict[tuple[str, Claim], list[Way]] = {}

    def probe(self, name: str) -> tuple[Claim, Ways]:
        if name not in self._probes:
            ways, key = self.ways, self.ways.own.keys.number(name)
            probe = supposed(ways, name, key + 1 if kind_of(ways.book, name) == "count" else key * PROBE)
            self._probes[name] = probe, ways.probing(probe)
        return self._probes[name]

    def through(self, name: str, claim: Claim) -> list[Way]:
        """The simplest first."""
        if (name, claim) not in self._through:
            probe, ways = self.probe(name)
            found = (way for way in ways.leading_to(claim) if way.doubts & probe.bit)
            self._through[name, claim] = sorted(found, key=lambda way: way.detours)
        return self._through[name, claim]


class Varied:
    """Where the ways to an answer lead for each of many `values` of one unseen quantity."""

    def __init__(self, probes: Probes, name: str, values: Any) -> None:
        self._probes, self._name = probes, name
        self._redone = Redone(probes.ways.own.anyone.unrounded, {probes.probe(name)[0]: values})

    def results(self, claim: Claim, most: int) -> Iterator[tuple[Way, Any]]:
        """By so many of the simplest ways."""
        for way in self._probes.through(self._name, claim)[:most]:
            try:
                yield way, self._redone.result(way)
            except Undefined:
                continue


class _Landing(NamedTuple):
    detours: int
    miss: float
    value: float
    form: MistakeForm


def unseen_mistake(claim: Claim, typed: Digits, probes: Probes, answered: frozenset[str]) -> Match | None:
    """One in an input that is not shown. The further its way strays, the closer it must come."""
    ways = probes.ways
    landings = [
        landing
        for name, forms in _forms(ways.method, claim.quantity, answered).items()
        for landing in _landings(claim, typed, probes, name, forms)
    ]
    hits = [landing for landing in landings if landing.miss <= TOLERANCES.at_a_result * typed.scale]
    if not hits:
        return None
    # Of two that fit alike, the later quantity supposes less.
    best = min(reversed(hits), key=lambda hit: (hit.miss > 0, hit.detours))
    # Among the slips of about this size, those that would have fitted some mistake as simple.
    size = distance(typed, claim.key(ways.own.keys)) / (typed.scale or 1)
    span = min(TOLERANCES.slip_spread * size, TOLERANCES.guessing_span)
    near = (each for each in landings if abs(each.value - 1) < span and each.detours <= best.detours)
    rivals = len({round(each.value / TOLERANCES.grace) for each in near})
    covered = rivals * 2 * (max(best.miss, 0) + typed.slacks[-1])
    is_evident = not best.detours or covered <= TOLERANCES.by_chance * span * typed.scale
    return Match(best.form, best.miss <= 0) if is_evident else None


def _landings(
    claim: Claim, typed: Digits, probes: Probes, name: str, forms: tuple[MistakeForm, ...]
) -> Iterator[_Landing]:
    """Their values are multiples of the answer."""
    ways = probes.ways
    made = unrounded_mistakes(ways.own.anyone, open_mistakes(ways.own.keys, forms))
    if not made or name not in ways.own.keys:
        return
    values = np.array([*(value for _, value in made), ways.own.keys.number(name)])
    for way, results in Varied(probes, name, values).results(claim, MOST_WAYS):
        if any(later.bit & way.doubts for later in ways.claims if later.index > claim.index):
            continue
        *off, unmistaken = np.broadcast_to(misses(claim, typed, results, typed.slacks), values.shape).tolist()
        ratios = np.broadcast_to(facets_for(claim, results)[-1] / (typed.values[-1] or 1), values.shape)
        # Some ways lead here with no mistake at all.
        if unmistaken > TOLERANCES.grace * typed.scale:
            for (form, _), miss, ratio in zip(made, off, ratios.tolist(), strict=False):
                yield _Landing(way.detours, miss, ratio, form)


@lru_cache(maxsize=16384)
def _forms(method: Method, name: str, answered: frozenset[str]) -> dict[str, tuple[MistakeForm, ...]]:
    unseen = (source for source in unseen_inputs(method, name, answered) if source in method.steps)
    # Nobody miscounts the rows in a named way unless they are asked for their number.
    unseen = (source for source in unseen if method.steps[source].routes[0].inputs != (ROW,))
    return {
        source: tuple(form for form in method.mistakes(source, answered) if form.origin == source)
        for source in unseen
    }
