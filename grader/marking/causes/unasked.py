"""A slip in a quantity that is not asked: solved for from one answer, and confirmed by another."""

from collections.abc import Iterator, Sequence

from grader.language import Message
from grader.marking.accounts import Hint, Premise
from grader.marking.candidates import Candidate
from grader.marking.causes.typos import TYPOS, nearest_typo
from grader.marking.causes.unasked_counts import best_counts
from grader.marking.causes.unasked_values import Guess, best_value
from grader.marking.claims import Claim
from grader.marking.findings import Work
from grader.marking.matching import is_far
from grader.marking.standing import Mistakes
from grader.marking.typed import Digits, Picks
from grader.marking.unseen import kind_of, supposed, unseen_inputs
from grader.solver.keys import Keys
from grader.solver.tolerances import TOLERANCES

# A right answer that had to go round the wrong value makes it this many times less likely.
BYPASS = 3
# About so many of the unseen quantities could account for any two answers.
NAMES = 2
# More large slips than this have no one cause on the way.
MOST_SLIPS = 8
# Limits on the work.
MOST_STRAYS, MOST_CANDIDATES = 5, 3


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
    guesses: list[Guess] = []
    for name, claims in showing.items():
        if len(claims) >= needed and name in keys and keys.number(name):
            search = best_counts if kind_of(keys.book, name) == "count" else best_value
            guesses += search(work, name, claims, needed)
    candidates = [(guess, found) for guess in guesses if (found := _candidate(work, guess))]
    # Of two that fit alike, a named mistake; else the less far-fetched; else the later, which supposes less.
    candidates.sort(
        key=lambda c: (
            -c[0].confirmed,
            not c[1].premise.is_named,
            c[1].free,
            c[1].picked_from,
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


def _candidate(work: Work, guess: Guess) -> Candidate | None:
    name, keys = guess.name, work.panel.keys
    unasked, tried = supposed(work.ways, name, guess.value, guess.reach), BYPASS ** _bypassing(work, name)
    # A mistake that an answer shows to be absent there can still be made afresh here.
    mistakes = Mistakes(work.panel, ())
    named = mistakes.on_key(unasked, grace=TOLERANCES.grace) if name in keys.method.steps else None
    if named:
        premise = Premise("unasked", named.form.code, Hint(named.form.hint))
    else:
        premise = Premise("unasked", f"slip_in_{name}", _message(keys, name), is_named=False)
    if unasked.part.kind == "count":
        return Candidate(
            premise, work.panel, work.claims, unasked, tried * abs(guess.value - keys.number(name))
        )
    tried *= guess.rivals * NAMES
    if name in keys.method.known:
        typo = nearest_typo(keys.number(name), guess.value)
        if abs(typo - guess.value) <= guess.reach + guess.rounding:
            return Candidate(premise, work.panel, work.claims, supposed(work.ways, name, typo), tried * TYPOS)
        # With no other sign of the student's own sheet, such a number could as well be a classmate's.
        if guess.confirmed < 3 and keys.book.from_data.isdisjoint(work.own.answers):
            return None
    return Candidate(premise, work.panel, work.claims, unasked, tried, free=not named)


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
