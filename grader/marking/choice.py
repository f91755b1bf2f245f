"""The choice among accounts: the one that costs least, of those that the answers bear out."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, tee

from grader.bank.variant import Variant
from grader.marking.accounts import Account, cost, plain_account, supposing
from grader.marking.candidates import Candidate
from grader.marking.causes.data_slips import data_slips
from grader.marking.causes.few_digits import cut_digits, few_digits
from grader.marking.causes.other_problems import other_problems
from grader.marking.causes.unasked import unasked_slips
from grader.marking.claims import Claim
from grader.marking.findings import Finding, Trail, Work, findings_of, first_findings, sort_out
from grader.marking.matching import chance_of, distance, misses
from grader.marking.typed import Digits
from grader.solver.keys import Keys, Undefined
from grader.solver.tolerances import TOLERANCES

# So many stray answers, all right for one other table or problem, leave no need to look further.
DECISIVE = 3


def simplest_account(variant: Variant, claims: Sequence[Claim], disowned: frozenset[str]) -> Account:
    """Of two that cost the same, the one that was found first; but a cause explains more than a bare slip."""
    work = sort_out(claims, variant.panel)
    trail = Trail(work)
    first = Account(first_findings(trail), frozenset())
    if not first.strays:
        return plain_account(findings_of(trail), variant.keys, disowned) if work.doubts else first
    # The searches are slow beside marking, so each runs only when it is reached, and only once.
    worked = partial(_worked, work=work, disowned=disowned)
    habits = list(few_digits(work, first.strays))
    early, elsewhere = tee(map(worked, _elsewhere(variant, work, first.strays)))
    if not habits and len(first.strays) >= DECISIVE:
        for account in _borne_out(islice(early, 1), first, variant.keys):
            if cost(account) <= 1 and len(account.moved) >= DECISIVE:
                return account
    best = plain = plain_account(findings_of(trail), variant.keys, disowned)
    others = chain(
        map(worked, habits),
        *([elsewhere, map(worked, _within(work, plain))] if len(plain.strays) > 1 else []),
    )
    for account in _borne_out(others if cost(plain) else (), plain, variant.keys):
        if cost(account) < cost(best) or (cost(account) == cost(best) and best is plain):
            best = account
        if best is not plain and cost(best) <= 1:
            break
    return best


def _elsewhere(variant: Variant, work: Work, strays: Sequence[Claim]) -> Iterator[Candidate]:
    """Causes that come before all of the work."""
    yield from other_problems(variant, work.claims, strays)
    yield from data_slips(variant, work.claims, strays)


def _within(work: Work, plain: Account) -> Iterator[Candidate]:
    yield from unasked_slips(work, plain.strays)
    yield from cut_digits(work, plain.strays)


def _worked(candidate: Candidate, work: Work, disowned: frozenset[str]) -> tuple[Candidate, Account] | None:
    """The sheet as it would be marked if the candidate's problem were the one that was set."""
    panel, unasked = candidate.panel, candidate.unasked
    claims = [claim for claim in candidate.claims if not claim.quantity or claim.quantity in panel.keys]
    try:
        findings = findings_of(Trail(work, unasked) if unasked else Trail(sort_out(claims, panel)))
    except Undefined:
        return None
    return candidate, plain_account(findings, panel.keys, disowned)


def _borne_out(
    worked: Iterable[tuple[Candidate, Account] | None], plain: Account, keys: Keys
) -> Iterator[Account]:
    for candidate, other in filter(None, worked):
        if _is_evident(candidate, other, plain, keys):
            account = supposing(
                plain, candidate.premise, other, candidate.unasked.bit if candidate.unasked else 0
            )
            if account.moved:
                yield account


def _is_evident(candidate: Candidate, other: Account, plain: Account, keys: Keys) -> bool:
    """A cause must account for more answers than it has freedom, and better than chance would."""
    there = {claim.index: (claim, found) for claim, found in other.findings.items()}
    needed = candidate.unasked.bit if candidate.unasked else 0
    explained = [
        claim
        for claim in plain.strays
        if claim.index in there
        and (found := there[claim.index][1]).status != "slip"
        and found.origins & needed == needed
    ]
    if candidate.premise.kind == "digits":
        # Coarse rounding fits many a guess, so it must account for most of what is wrong.
        return 2 * len(explained) >= len(plain.strays)
    right = (claim for claim, found in plain.findings.items() if found.status == "right")
    contradicted = sum(there[claim.index][1].status == "slip" for claim in right if claim.index in there)
    chances = sorted(_chance(*there[claim.index], claim, candidate.panel.keys, keys) for claim in explained)
    tries = candidate.picked_from * math.comb(len(plain.strays), len(explained))
    by_chance = tries * math.prod(chances[candidate.free :])
    return len(explained) - contradicted > 1 and by_chance <= TOLERANCES.cause_by_chance


def _chance(claim: Claim, found: Finding, as_asked: Claim, supposed: Keys, true: Keys) -> float:
    """That an unrelated slip of this size would fit the supposed problem as closely as this answer does."""
    typed = claim.typed
    if not isinstance(typed, Digits) or typed.whole:
        return 0.5
    miss = 0 if found.status == "follows" else float(misses(claim, typed, claim.key(supposed), typed.slacks))
    window = found.window or 2 * (max(miss, 0) + typed.slacks[-1])
    size = distance(typed, as_asked.key(true))
    return chance_of(
        typed, window, min(TOLERANCES.slip_spread * size, 2 * TOLERANCES.guessing_span * typed.scale)
    )
