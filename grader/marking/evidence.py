"""Credit needs evidence: which slips show enough real work for what follows from them to count."""

import math

from grader.bank.variant import Variant
from grader.marking.claims import Claim
from grader.marking.findings import Finding, Findings
from grader.marking.matching import is_far
from grader.marking.typed import Bracket, Digits, Picks
from grader.solver.keys import Keys
from grader.solver.tolerances import TOLERANCES


def unearned(findings: Findings, variant: Variant, keys: Keys, copied: frozenset[str]) -> frozenset[Claim]:
    """Those that follow from a slip but earn nothing by it. `copied` parts hold a classmate's answers."""
    followers = {claim: found for claim, found in findings.items() if found.status == "follows"}
    if not followers:
        return frozenset()
    if is_mostly_invented(findings):
        return frozenset(followers)
    slips = {claim: found for claim, found in findings.items() if found.status == "slip"}
    telling = _telling(variant)
    ties = sum(claim.quantity in telling and _is_tie(claim, found) for claim, found in findings.items())
    far = sum(is_far(claim, keys) and not _speaks_for_itself(claim, found) for claim, found in slips.items())
    is_foreign = far > ties + TOLERANCES.spare_slips
    has_witness = ties or any(
        _is_tie(claim, found) for claim, found in findings.items() if _is_measured(claim)
    )
    barred = sum(slip.bit for slip in slips if slip.part.name in copied)
    for slip, found in slips.items():
        chain = {claim: after for claim, after in followers.items() if after.origins & slip.bit}
        if not chain or _speaks_for_itself(slip, found):
            continue
        # Any choice agrees with half of all guesses, so some other number must vouch for this one.
        only_choices = all(isinstance(claim.typed, Picks) for claim in chain)
        is_unvouched = (
            only_choices
            and not has_witness
            and (bool(telling - {slip.quantity}) or _times_off(slip, keys) > TOLERANCES.trivial)
        )
        uses_own_data = any(after.own_data for after in chain.values())
        if is_foreign or is_unvouched or _is_invented(slip, keys, uses_own_data=uses_own_data):
            barred |= slip.bit
    # A named mistake costs its whole part, though half of a line is worked from the other half.
    mistaken = {slip.part.name: slip.bit for slip, found in slips.items() if found.named}
    return frozenset(
        c for c, found in followers.items() if found.origins & (barred | mistaken.get(c.part.name, 0))
    )


def is_mostly_invented(findings: Findings) -> bool:
    """Among so many unrelated numbers, one that fits does so by chance."""
    # A right count is too easy to guess to weigh against them.
    numbers = {
        claim: found
        for claim, found in findings.items()
        if _is_measured(claim) or (isinstance(claim.typed, Digits) and found.stray and not found.named)
    }
    slips = {c: found for c, found in numbers.items() if found.status == "slip" and not found.nearness}
    # One named mistake is one cause, in however many parts it is made.
    causes = {found.named.code if found.named and found.is_exact else c for c, found in slips.items()}
    return len(causes) > TOLERANCES.slips_to_one * max(len(numbers) - len(slips), 1)


def _is_measured(claim: Claim) -> bool:
    return isinstance(claim.typed, Digits) and not claim.typed.whole


def _telling(variant: Variant) -> set[str]:
    """The asked numbers that classmates do not share; or all, where the sheet has fixed numbers only."""
    book = variant.book
    numbers = {name for name in variant.asked if book[name].kind not in ("count", "decision", "line")}
    return numbers & book.from_data or numbers


def _speaks_for_itself(claim: Claim, found: Finding) -> bool:
    """Every wrong decision is the named one, so that name shows nothing."""
    return found.nearness in ("short", "loose") or bool(found.named and not isinstance(claim.typed, Picks))


def _is_tie(claim: Claim, found: Finding) -> bool:
    """Whether this answer shows work on the student's own problem."""
    if not isinstance(claim.typed, Digits) and not (isinstance(claim.typed, Bracket) and claim.typed.printed):
        return False
    if found.status == "slip":
        return _speaks_for_itself(claim, found)
    return found.own_data or found.status != "follows"


def _times_off(claim: Claim, keys: Keys) -> float:
    if not isinstance(claim.typed, Digits) or not (key := abs(claim.key(keys)[-1])):
        return 1
    return max(claim.typed.scale / key, key / claim.typed.scale) if claim.typed.scale else math.inf


def _is_invented(claim: Claim, keys: Keys, *, uses_own_data: bool) -> bool:
    """A round number far from the key. A 0, a 1 or one of another order leaves no next step to do."""
    typed = claim.typed
    if not isinstance(typed, Digits) or claim.part.kind not in ("number", "line"):
        return False
    if typed.fewest_typed >= TOLERANCES.fewest_figures:
        return False
    times = _times_off(claim, keys)
    # Where the key is a small whole number, as a rank is, 1 is a miscount like any other.
    is_miscount = uses_own_data and (2 * claim.key(keys)[-1]).is_integer()
    is_one = typed.scale == 1 and times > 1 + TOLERANCES.foreign and not is_miscount
    is_trivial = times > TOLERANCES.trivial or is_one
    return is_trivial or (times > TOLERANCES.invented and not uses_own_data)
