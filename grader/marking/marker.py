"""Marking one problem: answers in, causes and verdicts out.

`claims` reads the answers as claims about quantities, and `findings` holds them against one problem.
`causes` offers other problems that the student may have worked. `choice` takes the simplest account of
the sheet, and `results` turns it into verdicts.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grader.bank.variant import Variant
from grader.marking.accounts import Account
from grader.marking.choice import simplest_account
from grader.marking.claims import claims_of
from grader.marking.outcome import MarkedProblem, Rules
from grader.marking.results import Verdicts
from grader.marking.typed import Digits
from grader.submission import answers as read

_BLANK = read.Answer("", 0, read.Blank())


def mark_problem(
    variant: Variant, answers: Mapping[str, read.Answer], rules: Rules, copied: frozenset[str] = frozenset()
) -> MarkedProblem:
    """`answers` are by part id, such as `1.b1`; an absent one is blank.

    `copied` names the parts known to hold a classmate's answers: nothing that follows from them is earned.
    """
    by_name = {part.name: answers.get(f"{rules.number}.{part.name}", _BLANK) for part in variant.parts}
    marked, misread = _mark(variant, by_name, rules, copied), []
    for position, part in enumerate(variant.parts):
        answer, result = by_name[part.name], marked.parts[position]
        if answer.other is None or result.verdict in ("correct", "follow-through"):
            continue
        reread = by_name | {part.name: replace(answer, reading=answer.other, other=None)}
        other = _mark(variant, reread, rules, copied)
        if _is_percentage(answer) and _is_explained(other, position, marked):
            by_name, marked = reread, other
        elif other.parts[position].score > result.score:
            misread.append(result.id)
    return replace(marked, misread=tuple(misread))


def _is_percentage(answer: read.Answer) -> bool:
    """Whether a share was read as one only because it is above 1, where an error can push it."""
    if not (isinstance(answer.reading, read.Number) and isinstance(answer.other, read.Number)):
        return False
    return answer.other.value == 100 * answer.reading.value


def _is_explained(at_face_value: MarkedProblem, position: int, otherwise: MarkedProblem) -> bool:
    """Whether the answer follows from others or from a named mistake, or others follow from it."""
    result, before = at_face_value.parts[position], otherwise.parts
    is_carried_on = any(
        result.id in after.follows_from and after.score > was.score
        for after, was in zip(at_face_value.parts, before, strict=True)
    )
    return result.verdict == "follow-through" or result.mistake is not None or is_carried_on


def _mark(
    variant: Variant, answers: Mapping[str, read.Answer], rules: Rules, copied: frozenset[str]
) -> MarkedProblem:
    claims = claims_of(variant, {name: answer.reading for name, answer in answers.items()}, rules.worths)
    # A slip can lead to the root of a negative number. Such a way leads nowhere, and is no fault.
    with np.errstate(all="ignore"):
        account = simplest_account(variant, claims, copied)
    verdicts = Verdicts(variant, account, rules)
    parts = tuple(verdicts.result(part, answers[part.name]) for part in variant.parts)
    undecided = (
        result.id
        for part, result in zip(variant.parts, parts, strict=True)
        if isinstance(answers[part.name].reading, read.TypedFormula) and result.verdict == "unreadable"
    )
    return MarkedProblem(parts, tuple(undecided), unexplained=_unexplained(account))


def _unexplained(account: Account) -> tuple[tuple[str, Digits], ...]:
    """A classmate's numbers can match a mistake or fit a cause by chance, so neither explains them here.

    A line stands by its intercept, as it does among the keys.
    """
    account = account.rival or account
    findings = {c: found for c, found in account.findings.items() if c not in account.moved}
    slips = [claim for claim, found in findings.items() if found.status == "slip" and not found.nearness]
    # Several slips open so many ways that a copied answer can seem to follow from them and the data.
    seeming = [claim for claim, found in findings.items() if found.own_data][:1] if len(slips) > 1 else []
    return tuple(
        (c.part.name, c.typed)
        for c in slips + seeming
        if isinstance(c.typed, Digits) and c.quantity not in c.part.line_parts[1:]
    )
