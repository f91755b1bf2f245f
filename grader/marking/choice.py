"""The choice among accounts: the one that costs least, of those that the answers bear out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee

from grader.bank.variant import Variant
from grader.marking.accounts import Account, cost, plain_account
from grader.marking.candidates import Candidate, Trial, tried
from grader.marking.causes.data_slips import data_slips
from grader.marking.causes.few_digits import cut_digits, few_digits
from grader.marking.causes.other_problems import other_problems
from grader.marking.causes.other_rows import other_rows
from grader.marking.causes.unasked import unasked_slips
from grader.marking.claims import Claim
from grader.marking.findings import Trail, Work, findings_of, first_findings, sort_out
from grader.solver.tolerances import TOLERANCES


def simplest_account(variant: Variant, claims: Sequence[Claim], copied: frozenset[str]) -> Account:
    """The searches are slow beside marking, so each runs only if the account so far leaves room for it."""
    work = sort_out(claims, variant.panel, variant)
    trail = Trail(work)
    first = plain_account(first_findings(trail), variant, copied)
    if not work.doubts:
        return first
    if copied:  # that is the cause, and any other would fit by chance
        return plain_account(findings_of(trail), variant, copied)

    def trials(candidates: Iterable[Candidate]) -> Iterator[Trial]:
        return filter(None, (tried(candidate, work, variant, copied) for candidate in candidates))

    habits = list(few_digits(work, first.strays))
    early, before_all = tee(trials(_before_all(variant, work, first)))
    # Following each of many wrong answers is slowest of all, and needless if another table gives them all.
    if not habits and len(first.strays) > 2:
        for trial in islice(early, 1):
            if trial.is_evident(first) and trial.is_certain(first):
                return trial.account(first)
    plain = plain_account(findings_of(trail), variant, copied)
    return _cheapest(
        plain,
        chain(
            trials(chain(habits, cut_digits(work, plain.slips))),
            before_all,
            trials(unasked_slips(work, plain.slips)),
        ),
    )


def _before_all(variant: Variant, work: Work, first: Account) -> Iterator[Candidate]:
    """By hand, a small slip leaves a near miss or two in its wake, and they are no reason to search."""
    near = [claim for claim in first.strays if first.findings[claim].status == "near"]
    is_wake = len(first.strays) == 2 and near == first.strays[1:] and not first.has_drifted
    ignored = near if is_wake and work.panel.rounding else []
    unexplained = [claim for claim in first.unexplained if claim not in near]
    yield from other_problems(variant, work.claims, unexplained, work.doubts)
    yield from other_rows(work, first.strays)
    yield from data_slips(variant, work.claims, [c for c in first.strays if c not in ignored], work.doubts)


def _cheapest(plain: Account, trials: Iterator[Trial]) -> Account:
    """Of two that cost the same, a cause says more than a bare slip, and the closer fit is the likelier."""
    best, rank = plain, (cost(plain), len(plain.findings) + 1)
    for trial in trials if plain.strays and (rank[0] or plain.has_drifted) else ():
        if not trial.is_evident(plain) or not (account := trial.account(plain)).moved:
            continue
        if trial.candidate.unasked and trial.candidate.free and cost(account) >= cost(plain):
            continue  # a value fitted to the answers says less than what they show by themselves
        own = cost(account), trial.misfits(plain)
        if own < rank or (best is plain and _was_no_rounding(plain, trial)):
            best, rank = account, own
        if best is account and rank[0] <= 1 and (not rank[1] or trial.is_carried_habit):
            break
    return replace(best, rival=plain) if best.premise and set(best.slips) - best.moved else best


def _was_no_rounding(plain: Account, trial: Trial) -> bool:
    """What passed for rounding is no such thing if another table gives every digit of it."""
    limit = TOLERANCES.instead_of_rounding if trial.candidate.panel.rounding else TOLERANCES.cause_by_chance
    gives_every_digit = not trial.is_habit and not trial.supposed.strays
    return plain.has_drifted and gives_every_digit and trial.is_certain(plain, limit)
