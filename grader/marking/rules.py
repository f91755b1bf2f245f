"""The marking rules for one claim. Whether a follow-through is earned is settled later, in `chains`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from grader.assignment.scoring import Margin
from grader.bank.variant import Part, Variant
from grader.formulas.formula import Formula
from grader.language import Message
from grader.marking.claims import FEWEST_FIGURES, Bracket, Claim, Digits, Exact
from grader.marking.following import GRACE, Target
from grader.marking.own_work import OwnWork, Way
from grader.marking.results import Verdict
from grader.solver.arithmetic import Span
from grader.solver.method import MistakeForm, Step
from grader.solver.ranges import SAFETY, Range, facets, honest_range, mistake_ranges

CLOSE = Fraction(5, 1000)
FROM_OWN_ROUNDING = Fraction(5, 100)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    credit: float
    mistake: str | None = None
    message: Message | str = ""  # a string is an author's hint


CORRECT = Finding("correct", 1)
WRONG = Finding("wrong", 0, message=Message("This is not right, and it matches none of the usual mistakes."))
_FEW_DIGITS = Finding("partial", 0.5, message=Message("This is right as far as it goes. Give more digits."))
_LOOSE = Finding("partial", 0.5, message=Message("This is true, but a table gives a tighter bound."))
_EMPTY = Finding(
    "wrong", 0, message=Message("This bound rules nothing out. Give the p-value, or bounds from a table.")
)
_UNTOLERATED = Finding(
    "wrong", 0, message=Message("This is rounded too much for the tolerance. Give more digits.")
)


class Judge:
    """One claim about a quantity, or about the options of a choice when `quantity` is None."""

    def __init__(
        self,
        variant: Variant,
        part: Part,
        quantity: str | None,
        claim: Claim,
        tolerance: Margin | None,
        own: OwnWork,
    ) -> None:
        self.variant, self.part, self.quantity, self.claim, self.own = variant, part, quantity, claim, own
        self._follows = False
        self.tolerance = tolerance if isinstance(claim, Digits) else None

    @cached_property
    def key(self) -> Exact:
        assert self.quantity
        value = self.variant.keys[self.quantity]
        value = value[self.part.row - 1] if self.part.row else value
        return tuple(map(Fraction, facets(value) if isinstance(value, Span) else (value,)))

    @cached_property
    def honest(self) -> Range:
        if self.quantity:
            return honest_range(self.variant.panel, self.quantity, self.part.row)
        right = self.variant.right_options(self.part)
        truths = tuple(float(i in right) for i in range(len(self.part.options)))
        return Range(truths, truths, truths)

    @cached_property
    def is_honest(self) -> bool:
        """Rule 1, first half; or the instructor's tolerance in its place."""
        claim = self.claim
        if isinstance(claim, Digits) and self.tolerance:
            return claim.is_tolerated(self.key, self.tolerance)
        if isinstance(claim, Digits) and (
            self._rounded >= claim.figures or claim.is_near(self.key, Fraction(0))
        ):
            return True
        return claim.lies_in(self.honest)

    def ways_here(self, source: str) -> list[Way]:
        """The ways from the student's other answers that lead to this claim, whose own name is `source`."""
        reached = self._target.is_reached
        forward = [way for way in self._forward_ways() if way.typed and source not in way.doubts]
        # After a slip there is no rule 4 to absorb rounding that the panel missed, so grace comes at once.
        found = [way for way in forward if reached(way, grace=bool(way.doubts))]
        self._follows = bool(found)
        if found or self.quantity is None:
            return found
        # Students do not always work in the book's order.
        backward = [
            way for way in self._ways_by(self._step.backward) if way.typed and source not in way.doubts
        ]
        return [way for way in forward + backward if reached(way, grace=self._against_key is None)]

    def _forward_ways(self) -> Iterator[Way]:
        own, row = self.own, self.part.row
        if self.quantity is None:
            yield from own.by_formula(self.part.truths, None)
            return
        if row in own.answers.get(self.quantity, {}):  # such as a slope that comes again in the line
            yield from filter(self._target.is_near, own.ways(self.quantity, row)[:1])
        yield from self._ways_by(self._step.forward)

    def _ways_by(self, routes: Iterable[Formula]) -> Iterator[Way]:
        for route in routes:
            touchy = route not in self._step.routes
            yield from (
                w for w in self.own.by_formula(route, self.part.row) if self._target.is_near(w, touchy=touchy)
            )

    @property
    def _step(self) -> Step:
        return self.variant.keys.method.steps[self.quantity or ""]

    @cached_property
    def _target(self) -> Target:
        key = self.key if isinstance(self.claim, Digits) else ()
        return Target(self.claim, self.part.row, key, self.tolerance, self.part.kind == "p-value")

    @property
    def is_near_enough_for_own_rounding(self) -> bool:
        """Rule 1, second half: how far following from one's own right answers may lead and be correct."""
        if isinstance(self.claim, Digits) and not self.tolerance and not self.claim.whole:
            ends = zip(self.claim.ends, self.key, strict=False)
            scale = max(map(abs, self.key))
            return all(abs(typed - key) <= FROM_OWN_ROUNDING * scale for typed, key in ends)
        return isinstance(self.claim, Bracket)

    @cached_property
    def named_on_key(self) -> Finding | None:
        """Rule 3. The key rounded is excused; 1200 may be that, but not if a mistake gives all four digits."""
        rounded = self._rounded >= FEWEST_FIGURES or (self._rounded == 2 and not self._pads_with_zeros)
        return self._named(self._mistakes) if self.quantity and not rounded else None

    @property
    def _pads_with_zeros(self) -> bool:
        return isinstance(self.claim, Digits) and all(
            n.figures >= self.claim.figures for n in self.claim.numbers.values()
        )

    @cached_property
    def by_later_rules(self) -> Finding:
        """Rules 3 to 6."""
        if self.quantity is None:
            return self._options_finding()
        nearly = ((form, at.padded(GRACE * at.scale)) for form, at in self._mistakes)
        return self._against_key or self._named(self._own_mistakes()) or self._named(nearly) or WRONG

    @cached_property
    def _against_key(self) -> Finding | None:
        """Rules 3 to 5, which look at no other answer."""
        claim = self.claim
        if isinstance(claim, Bracket) and claim.is_true(self.honest):
            return _EMPTY if claim.is_empty else _LOOSE
        return self.named_on_key or (self._near_finding(claim) if isinstance(claim, Digits) else None)

    @cached_property
    def _rounded(self) -> int:
        return self.claim.rounded_figures(self.key) if isinstance(self.claim, Digits) else 0

    def _near_finding(self, claim: Digits) -> Finding | None:
        if self.tolerance:
            return _UNTOLERATED if self._rounded >= 2 else None
        if claim.is_near(self.key, CLOSE) or self._rounded >= FEWEST_FIGURES or self._is_rarely_honest(claim):
            return CORRECT
        return _FEW_DIGITS if self._rounded == 2 or self._is_short_p(claim) else None

    def _is_short_p(self, claim: Digits) -> bool:
        """A p-value such as 0.003, or 0 for a tiny one, is a true bracket: it is not to score below a loose one."""
        if self.part.kind != "p-value":
            return False
        typed = claim.ends[0]
        return typed < Fraction(1, 10) and self._rounded == 1 if typed else self.key[0] < Fraction(5, 1000)

    def _is_rarely_honest(self, claim: Digits) -> bool:
        """The rest of the honest range: rarer habits, and shortcuts that magnify rounding."""
        assert self.quantity
        panel, row = self.variant.panel, self.part.row
        just_outside = panel.size > 1 and claim.lies_in(self.honest.widened(1))
        if just_outside and claim.lies_in(honest_range(panel.full_panel, self.quantity, row)):
            return True
        room = max(self.honest.reach / 2, GRACE * self.honest.scale)
        return not claim.whole and any(
            claim.is_among(other.result(self.quantity), row, room) for other in panel.with_shortcuts
        )

    @cached_property
    def _mistakes(self) -> list[tuple[MistakeForm, Range]]:
        assert self.quantity
        found = mistake_ranges(self.variant.panel, self.quantity, self.part.row, self._answered)
        return [(form, landing.widened(SAFETY)) for form, landing in found]

    @cached_property
    def _answered(self) -> frozenset[str]:
        assert self.quantity
        return self.variant.keys.method.upstream(self.quantity).intersection(self.own.answers)

    def _own_mistakes(self) -> Iterator[tuple[MistakeForm, Range]]:
        """A mistake made on the student's own numbers, where a slip or their rounding has moved those."""
        assert self.quantity
        if self._follows or all(
            answer.honest for name in self._answered for answer in self.own.answers[name].values()
        ):
            return
        for form, _ in self._mistakes:
            for way in self.own.by_mistake(form.formula, self.quantity, self.part.row):
                if way.doubts and self._target.is_near(way) and self._target.is_reached(way, grace=True):
                    yield (
                        form,
                        Range.of(way.values, self.part.row)
                        .widened(2 * SAFETY)
                        .padded(GRACE * self.honest.scale),
                    )

    def _named(self, landings: Iterable[tuple[MistakeForm, Range]]) -> Finding | None:
        matches = [(form, at) for form, at in landings if self.claim.lies_in(at, as_typed=True)]
        if not matches:
            return None
        if isinstance(self.claim, Digits):
            typed = self.claim.values[-1]
            matches.sort(key=lambda match: round(abs(match[1].exact[-1] - typed) / (abs(typed) or 1), 9))
        form = matches[0][0]
        return Finding("wrong", 0, form.code, form.hint)

    def _options_finding(self) -> Finding:
        """Ticks are worth what they add over guessing: ticking everything, or at random, is worth nothing."""
        assert not isinstance(self.claim, Digits | Bracket)
        pairs = list(zip(self.part.options, self.claim.values, self.honest.exact, strict=True))
        wrong = [option for option, picked, right in pairs if picked and not right]
        rights = sum(self.honest.exact)
        credit = max(sum(p * right for _, p, right in pairs) / rights - len(wrong) / (len(pairs) - rights), 0)
        verdict: Verdict = "partial" if credit > 1e-9 else "wrong"
        if not wrong:
            return Finding(
                verdict, credit, message=Message("What you chose is right, but more options apply.")
            )
        return Finding(
            verdict, credit, wrong[0].mistake, wrong[0].hint or Message("This is not the right choice.")
        )
