"""From the chosen account to each part's verdict, score and message."""

from collections.abc import Sequence
from dataclasses import replace

from grader.bank.variant import Part, Variant
from grader.bank.wording import worded
from grader.formulas.typeset import plain
from grader.language import Message
from grader.marking.accepted import accepted_range
from grader.marking.accounts import Account, Hint, Mark, marks_of, own_credit
from grader.marking.causes.few_digits import rounded_early
from grader.marking.claims import Claim
from grader.marking.findings import Finding
from grader.marking.matching import distance
from grader.marking.outcome import Rules, key_numbers
from grader.marking.remarks import SLIP, Remark, of_slip, without_claim
from grader.marking.standing import Mistakes
from grader.marking.typed import Bracket, Digits, Picks
from grader.marking.verdicts import Cause, PartResult, Rule, Verdict, points
from grader.solver.tolerances import TOLERANCES
from grader.submission import answers as read
from grader.submission.describe import describe

_IMPOSSIBLE = Message("Such a value is impossible, which should have prompted a check.")


class Verdicts:
    """What an account means for each part of its problem."""

    def __init__(self, variant: Variant, account: Account, rules: Rules) -> None:
        self.variant, self.account, self.rules = variant, account, rules
        self.marks = marks_of(account)
        self.claims: dict[str, list[Claim]] = {}
        for claim in account.findings:
            self.claims.setdefault(claim.part.name, []).append(claim)

    def result(self, part: Part, answer: read.Answer) -> PartResult:
        claims = self.claims.get(part.name, [])
        claims = sorted(claims, key=lambda claim: claim.quantity in part.line_parts[:1])  # the slope first
        remarks = [self._remark(claim) for claim in claims] or [
            without_claim(self.variant, part, answer.reading)
        ]
        worst, worth = min(remarks, key=_severity), self.rules.worth(part)
        after = [other for claim in claims for other in self.marks[claim].after]
        is_following = any(remark.verdict == "follow-through" for remark in remarks)
        return PartResult(
            id=self._id(part),
            typed=answer.typed,
            verdict=_verdict(remarks),
            score=points(sum(remark.credit for remark in remarks) / len(remarks) * worth.points),
            max_score=points(worth.points),
            mistake=next((remark.mistake for remark in remarks if remark.mistake), None),
            message=self._message(part, remarks),
            read_as=""
            if worst.verdict in ("blank", "unreadable")
            else describe(answer.reading, self.rules.language),
            follows_from=self._ids(after) if is_following else (),
            numbers=_numbers(answer.reading),
            key=key_numbers(self.variant, part),
            cause=self._cause(part, remarks) or (self._cause_at(after[0].part) if after else None),
            accepted=accepted_range(self.variant, part, worth.tolerance),
            rule=worst.rule,
        )

    def _remark(self, claim: Claim) -> Remark:
        remark = self._first_remark(claim)
        if remark.cause == ("digits", "short_answers") and self._is_carried_on(claim):
            early = rounded_early(self.variant.panel.precision)
            return replace(remark, message=early.message, cause=(early.kind, early.code))
        return remark

    def _is_carried_on(self, short: Claim) -> bool:
        after = (self.account.findings[claim] for claim, mark in self.marks.items() if short in mark.after)
        return any(found.status in ("follows", "own-rounding") and not found.nearness for found in after)

    def _first_remark(self, claim: Claim) -> Remark:
        found, mark, premise = self.account.findings[claim], self.marks[claim], self.account.premise
        if mark.bears_premise and premise:
            return Remark(
                "partial" if premise.credit else "wrong",
                premise.credit,
                "few-digits" if premise.kind == "digits" else "charged",
                premise.message,
                (premise.kind, premise.code),
                premise.code if premise.is_named else None,
            )
        if mark.after:
            return self._following(claim, found, mark)
        if found.status == "slip":
            return of_slip(claim, found, self.variant)
        if claim in self.account.unearned:
            return self._unearned(claim, found)
        return self._right(claim, found)

    def _following(self, claim: Claim, found: Finding, mark: Mark) -> Remark:
        parts, share = ", ".join(self._ids(mark.after)), self.rules.follow_through
        first = self._first_remark(mark.after[0])
        if first.cause and first.cause[0] == "digits" and len(mark.after) == 1:
            message = Message(
                "This shows the same rounding as {parts}, which costs you only once.", parts=parts
            )
            return Remark("follow-through", 1, "follows", message)
        message = Message("This is worked correctly from your slip in {parts}.", parts=parts)
        if claim in self.account.moved and len(mark.after) == 1:
            message = Message(
                "This follows from the same error as {parts}, which costs you only once.", parts=parts
            )
        elif found.status == "slip":
            message = Message("This repeats the mistake in {parts}, which costs you only once.", parts=parts)
        remark = Remark("follow-through", max(share, own_credit(claim, found)), "follows", message)
        return replace(remark, more=_IMPOSSIBLE) if self._is_impossible(claim) else remark

    def _unearned(self, claim: Claim, found: Finding) -> Remark:
        named = Mistakes(self.variant.panel, self.marks).on_key(claim)
        alone = of_slip(claim, replace(found, named=named.form if named else None), self.variant)
        if isinstance(claim.typed, Picks):
            # Every wrong option has a mistake's name, but this one was read rightly from their numbers.
            alone = replace(alone, cause=SLIP, mistake=None)
        if alone.credit or alone.mistake:
            return alone
        behind = [other for other in self.marks if other.bit & found.origins]
        if mistaken := [other for other in behind if other.part is claim.part]:
            return self._remark(mistaken[0])
        message = Message(
            "This agrees with your answer to {parts}, but nothing ties that answer to your own data, "
            "so it earns no follow-through credit.",
            parts=", ".join(self._ids(behind)),
        )
        return replace(alone, rule="no-evidence", message=message)

    def _right(self, claim: Claim, found: Finding) -> Remark:
        typed = claim.typed
        if found.status == "own-rounding" and not self._is_near_enough(claim):
            message = Message("This follows from your own rounded answers. Carry more digits.")
            return Remark("follow-through", self.rules.follow_through, "own-rounding", message)
        rule: Rule = "in-range" if isinstance(typed, Digits) else "right-choice"
        if found.status != "right":
            rule = "near-key" if found.status == "near" else "own-rounding"
        elif isinstance(typed, Bracket):
            rule = "in-range" if typed.printed else "table-bound"
        return Remark("correct", 1, "tolerance" if claim.tolerance else rule)

    def _is_near_enough(self, claim: Claim) -> bool:
        typed = claim.typed
        if not isinstance(typed, Digits) or typed.whole or claim.tolerance:
            return isinstance(typed, Bracket)
        key = claim.key(self.variant.keys)
        return distance(typed, key) <= TOLERANCES.own_rounding * max(map(abs, key))

    def _is_impossible(self, claim: Claim) -> bool:
        if not isinstance(claim.typed, Digits):
            return False
        least, most = self.variant.book.bounds(claim.quantity)
        return not all(least <= end <= most for end in claim.typed.ends)

    def _cause(self, part: Part, remarks: Sequence[Remark]) -> Cause | None:
        cause = next((remark.cause for remark in remarks if remark.cause), None)
        own = [remark if remark.cause else replace(remark, message=None, more=None) for remark in remarks]
        return Cause(*cause, self._id(part), self._message(part, own)) if cause else None

    def _cause_at(self, part: Part) -> Cause | None:
        claims = sorted(self.claims[part.name], key=lambda claim: claim.quantity in part.line_parts[:1])
        return self._cause(part, [self._remark(claim) for claim in claims])

    def _message(self, part: Part, remarks: Sequence[Remark]) -> str:
        """A line has two remarks, slope first."""
        language = self.rules.language
        texts = [" ".join(self._said(part, text) for text in (r.message, r.more) if text) for r in remarks]
        if len(set(texts)) == 2:
            slope = texts[0] and language.say("Slope: {message}", message=texts[0])
            texts = [slope, texts[1] and language.say("Intercept: {message}", message=texts[1])]
        return " ".join(filter(None, dict.fromkeys(texts)))

    def _said(self, part: Part, text: Message | Hint) -> str:
        language = self.rules.language
        if isinstance(text, Message):
            values = {key: self._said(part, v) if isinstance(v, Hint) else v for key, v in text.values}
            return language.say(text.template, **values)
        return plain(worded(self.variant, text.text, language, part), language, self.variant.book)

    def _id(self, part: Part) -> str:
        return f"{self.rules.number}.{part.name}"

    def _ids(self, claims: Sequence[Claim]) -> tuple[str, ...]:
        names = {claim.part.name for claim in claims}
        return tuple(self._id(part) for part in self.variant.parts if part.name in names)


def _severity(remark: Remark) -> tuple[float, bool]:
    return remark.credit, remark.verdict == "correct"


def _verdict(remarks: Sequence[Remark]) -> Verdict:
    verdicts = {remark.verdict for remark in remarks}
    if len(verdicts) == 1:
        return remarks[0].verdict
    return "follow-through" if verdicts == {"correct", "follow-through"} else "partial"


def _numbers(reading: read.Reading) -> tuple[float, ...]:
    if isinstance(reading, read.Interval):
        return float(reading.low.value), float(reading.high.value)
    if isinstance(reading, read.FittedLine):
        return float(reading.intercept.value), float(reading.slope.value)
    return (float(reading.value),) if isinstance(reading, read.Number) else ()
