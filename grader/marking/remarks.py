"""What is said of an answer that stands or falls by itself."""

import math
from dataclasses import dataclass

from grader.bank.variant import Part, Variant
from grader.language import Message
from grader.marking.accounts import Hint, own_credit
from grader.marking.causes.few_digits import short_answers
from grader.marking.claims import Claim
from grader.marking.findings import Finding
from grader.marking.typed import Digits, Picks
from grader.marking.verdicts import CauseKind, Rule, Verdict
from grader.solver.tolerances import TOLERANCES
from grader.submission import answers as read


@dataclass(frozen=True)
class Remark:
    """The verdict on a part, or on half of a line."""

    verdict: Verdict
    credit: float
    rule: Rule
    message: Message | Hint | None = None
    cause: tuple[CauseKind, str] | None = None  # the kind and code of the one that it bears
    mistake: str | None = None
    more: Message | None = None


SLIP: tuple[CauseKind, str] = ("slip", "slip")
UNDECIDED = Remark("unreadable", 0, "not-marked", Message("Your instructor will mark this formula."))


def of_slip(claim: Claim, found: Finding, variant: Variant) -> Remark:
    if isinstance(claim.typed, Picks) and not claim.quantity:
        return _of_options(claim.part, claim.typed, variant)
    if form := found.named:
        kind: CauseKind = "mistake" if form.origin in variant.asked | {claim.quantity} else "unasked"
        return Remark("wrong", 0, "named-mistake", Hint(form.hint), (kind, form.code), form.code)
    credit, short = own_credit(claim, found), short_answers(variant.problem.figures)
    match found.nearness:
        case "near":
            return Remark("correct", credit, "near-key")
        case "magnified":
            message = Message(
                "This is close, but its error grows in the answers that are worked from it. "
                "Check this step, and keep more digits."
            )
            return Remark("wrong", 0, "magnified", message, SLIP)
        case "short":
            return Remark("partial", credit, "few-digits", short.message, (short.kind, short.code))
        case "untolerated":
            message = Message("This is rounded too much for the tolerance. Give more digits.")
            return Remark("wrong", 0, "tolerance", message, (short.kind, short.code))
        case "loose":
            message = Message("This is true, but a table gives a tighter bound.")
            return Remark("partial", credit, "loose-bound", message, ("digits", "loose_bound"))
        case "empty":
            message = Message("This bound rules nothing out. Give the p-value, or bounds from a table.")
            return Remark("wrong", 0, "loose-bound", message, SLIP)
    if found.in_range:
        message = Message("This does not follow from your other answers. Work it out from them again.")
        return Remark("wrong", 0, "other-calculator", message, SLIP)
    message = Message("This is not right, and it matches none of the usual mistakes.")
    if _is_off_by_tens(claim, variant):
        message = Message("The digits are right, but not the size. Check the units and the decimal point.")
    rule: Rule = "wrong-choice" if isinstance(claim.typed, Picks) else "no-match"
    return Remark("wrong", 0, "tolerance" if claim.tolerance else rule, message, SLIP)


def _is_off_by_tens(claim: Claim, variant: Variant) -> bool:
    typed = claim.typed
    if not isinstance(typed, Digits) or typed.fewest_typed < TOLERANCES.fewest_figures:
        return False
    ratios = [
        value / key if key else 0
        for value, key in zip(typed.values[:2], claim.key(variant.keys), strict=False)
    ]
    if min(ratios) <= 0 or not (power := round(math.log10(ratios[0]))):
        return False
    return all(math.isclose(ratio, 10.0**power, rel_tol=TOLERANCES.grace) for ratio in ratios)


def _of_options(part: Part, picks: Picks, variant: Variant) -> Remark:
    """Ticks are worth what they add over guessing: ticking everything is worth nothing."""
    right = variant.right_options(part)
    ticked = {position for position, picked in enumerate(picks.values) if picked}
    wrong = [part.options[position] for position in sorted(ticked - right)]
    credit = max(len(ticked & right) / len(right) - len(wrong) / (len(part.options) - len(right)), 0)
    verdict: Verdict = "partial" if credit > 1e-9 else "wrong"
    if not wrong:
        message = Message("What you chose is right, but more options apply.")
        return Remark(verdict, credit, "wrong-choice", message, SLIP)
    code, hint = wrong[0].mistake, wrong[0].hint
    said = Hint(hint) if hint else Message("This is not the right choice.")
    return Remark(verdict, credit, "wrong-choice", said, ("mistake", code) if code else SLIP, code)


def without_claim(variant: Variant, part: Part, reading: read.Reading) -> Remark:
    """For an answer that says nothing about a quantity's value."""
    if isinstance(reading, read.Unreadable):
        return Remark("unreadable", 0, "not-marked", reading.cause)
    if isinstance(reading, read.TypedFormula):
        return _of_formula(variant, part, reading)
    return Remark("blank", 0, "not-marked")


def _of_formula(variant: Variant, part: Part, typed: read.TypedFormula) -> Remark:
    from grader.algebra.equivalence import same_formula

    book = variant.book
    assert part.spec.formula
    same = same_formula(book, typed.tree, part.spec.formula.tree, part.spec.symbols)
    if same is not False:
        return Remark("correct", 1, "same-formula") if same else UNDECIDED
    for code, mistake in part.spec.mistakes.items():
        if any(same_formula(book, typed.tree, form.tree, part.spec.symbols) for form in mistake.formula):
            return Remark("wrong", 0, "named-mistake", Hint(mistake.hint), ("mistake", code), code)
    message = Message("This formula gives another value. Try it on a small example.")
    return Remark("wrong", 0, "no-match", message, SLIP)
