"""Credit needs evidence: which slips show enough real work for what follows from them to count."""

from grader.marking.claims import Claim
from grader.marking.findings import Finding, Findings
from grader.marking.matching import distance
from grader.marking.typed import Digits, Picks
from grader.solver.keys import Keys
from grader.solver.tolerances import TOLERANCES


def unearned(findings: Findings, keys: Keys, disowned: frozenset[str]) -> frozenset[Claim]:
    """Those that follow from a slip but earn nothing by it. `disowned` parts hold a classmate's answers."""
    followers = {claim: found for claim, found in findings.items() if found.status == "follows"}
    if not followers:
        return frozenset()
    slips = {claim: found for claim, found in findings.items() if found.status == "slip"}
    ties = sum(_is_tie(claim, found, findings, keys) for claim, found in findings.items())
    foreign = sum(_is_foreign(claim, found, keys) for claim, found in slips.items())
    barred = 0
    for slip, found in slips.items():
        chain = {claim: after for claim, after in followers.items() if after.origins & slip.bit}
        if slip.part.name in disowned:
            barred |= slip.bit
        elif chain and not _speaks_for_itself(slip, found):
            # Any choice agrees with half of all guesses, so it cannot vouch for one.
            only_choices = all(isinstance(claim.typed, Picks) for claim in chain)
            is_untied = not any(after.own_data for after in chain.values())
            if (
                foreign > ties + TOLERANCES.spare_slips
                or (only_choices and not ties)
                or _is_trivial(slip, keys)
                or (is_untied and _is_invented(slip, keys))
            ):
                barred |= slip.bit
    return frozenset(claim for claim, found in followers.items() if found.origins & barred)


def _speaks_for_itself(claim: Claim, found: Finding) -> bool:
    """Every wrong decision is the named one, so that name shows nothing."""
    return found.nearness in ("short", "loose") or bool(found.named and not isinstance(claim.typed, Picks))


def _is_tie(claim: Claim, found: Finding, findings: Findings, keys: Keys) -> bool:
    """Whether this answer shows work on the student's own problem."""
    if not isinstance(claim.typed, Digits) or claim.typed.whole:
        return False
    from_data = keys.book.from_data
    if claim.quantity not in from_data and any(other.quantity in from_data for other in findings):
        return False  # classmates share it
    if found.status == "slip":
        return _speaks_for_itself(claim, found)
    return found.own_data or found.status != "follows"


def _is_foreign(claim: Claim, found: Finding, keys: Keys) -> bool:
    typed = claim.typed
    if not isinstance(typed, Digits) or typed.whole or _speaks_for_itself(claim, found):
        return False
    key = claim.key(keys)
    return distance(typed, key) > TOLERANCES.foreign * abs(key[-1])


def _times_off(claim: Claim, keys: Keys) -> float:
    """How many times too large or too small a plain number is; 1 for any other kind of answer."""
    if not isinstance(claim.typed, Digits) or claim.part.kind not in ("number", "line"):
        return 1
    small, large = sorted((claim.typed.scale, abs(claim.key(keys)[0])))
    return 1 if not claim.key(keys)[0] else large / small if small else float("inf")


def _is_trivial(claim: Claim, keys: Keys) -> bool:
    """0, an unrelated 1, or a value of another order altogether leaves nothing of the next step to do."""
    times = _times_off(claim, keys)
    return times > TOLERANCES.trivial * 1.01 or (times > 1.5 and claim.value in (1, -1))


def _is_invented(claim: Claim, keys: Keys) -> bool:
    is_round = isinstance(claim.typed, Digits) and claim.typed.fewest_typed < TOLERANCES.fewest_figures
    return is_round and _times_off(claim, keys) > TOLERANCES.invented
