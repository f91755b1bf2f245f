"""A slip in a quantity that is not asked: solved for from one answer, and confirmed by another."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from grader.bank.exercise import PartSpec
from grader.bank.variant import Part
from grader.formulas.book import Book
from grader.language import Message
from grader.marking.accounts import Hint, Premise
from grader.marking.candidates import Candidate
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.matching import facets_for, is_far, misses
from grader.marking.standing import Mistakes
from grader.marking.typed import Bracket, Digits, Picks
from grader.marking.unseen import kind_of, unseen_inputs
from grader.marking.ways import Redone
from grader.solver.keys import Keys, Undefined
from grader.solver.tolerances import TOLERANCES
from grader.submission.answers import Number

# The values tried, as multiples of the true one: closely around it, and up to a thousandfold off either way.
_CLOSE, _FAR = np.geomspace(1e-5, 0.3, 150), np.geomspace(1 / 1200, 1200, 500)
MULTIPLES = np.unique(np.concatenate([1 - _CLOSE, 1 + _CLOSE, _FAR, -_FAR[::2]]))
COUNTS = np.arange(1.0, 200)
# Any multiple will do for finding the ways, if it is far enough from 1 to tell them apart.
PROBE = 1.0371
# A right answer that had to go round the wrong value makes it this many times less likely.
BYPASS = 3
# About so many of the unseen quantities could account for any two answers.
NAMES = 2
# More large slips than this have no one cause on the way.
MOST_SLIPS = 8
# Limits on the work.
MOST_STRAYS, MOST_DETOURS, MOST_WAYS, MOST_HITS, MOST_CANDIDATES = 5, 2, 8, 40, 3


class Root(NamedTuple):
    """A value of the unasked quantity that gives one of the answers."""

    claim: Claim
    value: float
    reach: float  # how far the answer's last digit leaves it open
    rounding: float  # and how far ordinary rounding could move it
    detours: int


class Guess(NamedTuple):
    unconfirmed: int  # the stray answers that it leaves as they are
    doubt: float  # how little the closest two answers agree on it
    name: str
    root: Root
    rivals: int = 1  # the pairs of ways, no less simple, that could have agreed


def unasked_slips(work: Work, strays: Sequence[Claim]) -> Iterator[Candidate]:
    if len(strays) < 2 or sum(is_far(claim, work.panel.keys) for claim in strays) > MOST_SLIPS:
        return
    keys, answered = work.panel.keys, frozenset(claim.quantity for claim in work.claims)
    numbers = [claim for claim in strays if not isinstance(claim.typed, Picks) and not claim.part.spec.within]
    showing: dict[str, list[Claim]] = {}
    for claim in numbers[:MOST_STRAYS]:
        for name in unseen_inputs(keys.method, claim.quantity, answered):
            showing.setdefault(name, []).append(claim)
    needed = max(2, min(sum(isinstance(claim.typed, Digits) for claim in numbers), MOST_STRAYS) // 2 + 1)
    guesses = [
        guess
        for name, claims in showing.items()
        if len(claims) >= needed and name in keys and keys.number(name)
        if (guess := _best_guess(name, _roots(work, name, claims), len(numbers)))
        and len(numbers) - guess.unconfirmed >= needed
    ]
    candidates = [(guess, _candidate(work, guess)) for guess in guesses]
    # Of two that fit alike, a named mistake; else the later quantity, which supposes less.
    candidates.sort(
        key=lambda c: (
            c[0].unconfirmed,
            not c[1].premise.is_named,
            c[1].free,
            round(c[0].doubt),
            -keys.method.rank(c[0].name),
        )
    )
    yield from (candidate for _, candidate in candidates[:MOST_CANDIDATES])


def _bypassing(work: Work, name: str) -> int:
    """How many right answers the usual route would have carried a wrong value of `name` into."""
    method, answered = work.panel.keys.method, {claim.quantity for claim in work.claims}

    def reaches(other: str) -> bool:
        inputs = method.steps[other].routes[0].inputs if name in method.sources(other) else ()
        return any(source == name or (source not in answered and reaches(source)) for source in inputs)

    return sum(map(reaches, work.own.answers))


def _supposed(work: Work, name: str, value: float, reach: float = 0) -> Claim:
    kind = kind_of(work.panel.keys.book, name)
    number = Number(Fraction(value), Fraction(2 * reach), TOLERANCES.fewest_figures)
    typed = Digits(number, work.panel.precision.figures, whole=kind == "count")
    return Claim(len(work.claims), Part(name, kind, PartSpec(), name), name, None, typed)


def _counts(key: float) -> Any:
    return np.setdiff1d([*COUNTS, key - 1, key + 1, 10 * key], [key])


def _numbers(book: Book, name: str, key: float) -> Any:
    """Results change fastest near a bound, such as a correlation of 1, so there the values lie closer."""
    values = key * MULTIPLES
    if name not in book:
        return values
    bounds = [bound for bound in book.bounds(name) if bound and math.isfinite(bound)]
    values = np.union1d(values, np.outer(bounds, 1 - _CLOSE)) if bounds else values
    return values[values * key > 0] if book[name].unsigned else values


def _roots(work: Work, name: str, claims: Sequence[Claim]) -> Iterator[Root]:
    key, is_count = work.panel.keys.number(name), kind_of(work.panel.keys.book, name) == "count"
    values = _counts(key) if is_count else _numbers(work.panel.keys.book, name, key)
    probe = _supposed(work, name, key + 1 if is_count else key * PROBE)
    ways, redone = (
        work.ways.supposing(probe, MOST_DETOURS),
        Redone(work.panel.unrounded, {probe: values}),
    )
    for claim in claims:
        typed = claim.typed
        if isinstance(typed, Picks) or (isinstance(typed, Bracket) and not is_count):
            continue
        through = [w for w in ways.leading_to(claim) if w.doubts & probe.bit]
        for way in sorted(through, key=lambda way: way.detours)[:MOST_WAYS]:
            try:
                results = redone.result(way)
            except Undefined:
                continue
            if isinstance(typed, Bracket):  # too wide to solve from, but it can confirm a count
                inside = np.broadcast_to((typed.low <= results) & (results <= typed.high), values.shape)
                yield from (
                    Root(claim, value, 0, 0, way.detours) for value in values[inside][:MOST_HITS].tolist()
                )
                continue
            rounding = claim.honest(work.panel).reach / (claim.honest(work.panel).scale or 1)
            solve = _hits if is_count else _crossings
            for value, reach, room in solve(claim, typed, values, results, rounding + TOLERANCES.grace):
                yield Root(claim, value, reach, room, way.detours)


def _hits(claim: Claim, typed: Digits, values: Any, results: Any, room: float) -> Iterator[tuple[float, ...]]:
    """A critical value hardly changes with a large count, so many can fit."""
    share = 0 if typed.whole else float(TOLERANCES.close) + room
    off = np.broadcast_to(misses(claim, typed, results, typed.slacks), values.shape)
    nearest = np.argsort(off, kind="stable")[:MOST_HITS]
    return ((float(values[at]), 0, 0) for at in nearest if off[at] <= share * typed.scale)


def _crossings(
    claim: Claim, typed: Digits, values: Any, results: Any, room: float
) -> Iterator[tuple[float, ...]]:
    """An interval is solved for by its centre and by its margin."""
    found = list(zip(facets_for(claim, results), typed.values, typed.slacks, strict=True))
    allowed = room * typed.scale
    for curve, value, slack in found[-2:]:
        if np.shape(curve) != values.shape:
            continue
        off = curve - value
        for at in np.flatnonzero(off[:-1] * off[1:] <= 0)[:4].tolist():
            # Across a pole the sign changes too, but there the curve turns back.
            is_steady = at > 0 and (off[at] - off[at - 1]) * (off[at + 1] - off[at]) > 0
            if is_steady or 0 < abs(off[at + 1] - off[at]) < 3 * max(abs(value), typed.scale):
                slope = (values[at + 1] - values[at]) / (off[at + 1] - off[at])
                share = off[at] / (off[at] - off[at + 1])
                others = (abs(_between(other, at, share) - wanted) - last for other, wanted, last in found)
                if max(others) <= allowed + slack:
                    bend = _bend(values, off, at) if is_steady else 0
                    root = float(values[at] - off[at] * slope + bend)
                    yield root, abs(slack * slope) + abs(bend), abs(allowed * slope)


def _bend(values: Any, off: Any, at: int) -> float:
    """What a parabola through the point before adds to the root of the straight line."""
    before, after = ((values[i + 1] - values[i]) / (off[i + 1] - off[i]) for i in (at - 1, at))
    return float(off[at] * off[at + 1] * (after - before) / (off[at + 1] - off[at - 1]))


def _between(curve: Any, at: int, share: float) -> float:
    return float(curve[at] + share * (curve[at + 1] - curve[at]) if np.ndim(curve) else curve)


def _best_guess(name: str, found: Iterator[Root], strays: int) -> Guess | None:
    roots, guesses = list(found), []
    for one, other in combinations(roots, 2):
        if one.claim is not other.claim and _agree(one, other):
            sharper = min(one, other, key=lambda root: root.reach + root.rounding)
            confirmed = {root.claim for root in roots if _agree(root, sharper)}
            rivals = math.prod(_as_simple(root, roots) for root in (one, other))
            apart = abs(one.value - other.value) / (one.reach + other.reach or 1)
            guesses.append(
                Guess(
                    strays - len(confirmed),
                    one.detours + other.detours + min(apart, 3),
                    name,
                    sharper,
                    rivals,
                )
            )
    return min(guesses, key=lambda guess: guess[:2], default=None)


def _as_simple(root: Root, roots: Sequence[Root]) -> int:
    return len({f"{r.value:.3g}" for r in roots if r.claim is root.claim and r.detours <= root.detours})


def _agree(one: Root, other: Root) -> bool:
    return abs(one.value - other.value) <= one.reach + other.reach + one.rounding + other.rounding


def _candidate(work: Work, guess: Guess) -> Candidate:
    name, keys = guess.name, work.panel.keys
    unasked = _supposed(work, name, guess.root.value, guess.root.reach)
    # A mistake that an answer shows to be absent there can still be made afresh here.
    mistakes = Mistakes(work.panel, ())
    named = mistakes.on_key(unasked, grace=TOLERANCES.grace) if name in keys.method.steps else None
    if named:
        premise = Premise("unasked", named.form.code, Hint(named.form.hint))
    else:
        premise = Premise("unasked", f"slip_in_{name}", _message(keys, name), is_named=False)
    tried = guess.rivals * NAMES * BYPASS ** _bypassing(work, name)
    if unasked.part.kind == "count":
        tried *= abs(guess.root.value - keys.number(name)) / guess.rivals / NAMES
    return Candidate(
        premise, work.panel, work.claims, unasked, tried, not (named or unasked.part.kind == "count")
    )


def _message(keys: Keys, name: str) -> Message:
    if name not in keys.book:
        return Message(
            "Your answers fit a number that is miscopied from the question. Check what you started from."
        )
    quantity = Hint(keys.book[name].name)
    if name in keys.method.known:
        return Message(
            "Your answers fit a miscopied value for the {quantity}. Check what you started from.",
            quantity=quantity,
        )
    return Message("Your answers fit one wrong value for the {quantity}. Check that step.", quantity=quantity)
