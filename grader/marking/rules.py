"""The marking rules for one claim. Whether a follow-through is earned is settled later, in `chains`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from grader.assignment.scoring import Margin
from grader.bank.variant import Part, Variant
from grader.language import Message
from grader.marking.claims import FEWEST_FIGURES, Bracket, Claim, Digits, Exact
from grader.marking.own_work import OwnWork, Way
from grader.marking.results import Verdict
from grader.solver.arithmetic import Span
from grader.solver.keys import Undefined
from grader.solver.method import MistakeForm
from grader.solver.ranges import SAFETY, Range, facets, honest_range, mistake_ranges

CLOSE = Fraction(5, 1000)
FROM_OWN_ROUNDING = Fraction(5, 100)
# For rounding that the panel does not model, once every sharper rule has had its turn.
GRACE = 0.002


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

    def follows(self, ways: Iterable[Way], *, grace: bool = False) -> list[Way]:
        """Those of the ways from the student's own answers that lead to this claim."""
        return [way for way in ways if way.used and self._leads_here(way, grace)]

    @cached_property
    def forward_ways(self) -> list[Way]:
        if self.quantity is None:
            return list(self.own.by_formula(self.part.truths, None))
        worked = self.own.worked(self.quantity, self.part.row) if self.own.bears_on(self.quantity) else []
        return self.own.repeated(self.quantity, self.part.row) + worked

    def backward_ways(self) -> Iterator[Way]:
        for route in self.variant.keys.method.steps[self.quantity].backward if self.quantity else ():
            if any(name in self.own.answers for name in route.inputs):
                yield from self.own.by_formula(route, self.part.row)

    @property
    def is_near_enough_for_own_rounding(self) -> bool:
        """Rule 1, second half: how far following from one's own right answers may lead and be correct."""
        if isinstance(self.claim, Digits) and not self.tolerance and not self.claim.whole:
            ends = zip(self.claim.ends, self.key, strict=False)
            scale = max(map(abs, self.key))
            return all(abs(typed - key) <= FROM_OWN_ROUNDING * scale for typed, key in ends)
        return isinstance(self.claim, Bracket)

    @property
    def is_close(self) -> bool:
        """Whether the later rules might give credit, which is cheaper to ask than to apply them."""
        claim = self.claim
        return isinstance(claim, Bracket) or (
            isinstance(claim, Digits) and (self._rounded > 0 or claim.is_near(self.key, CLOSE))
        )

    @cached_property
    def by_later_rules(self) -> Finding:
        """Rules 3 to 6."""
        claim = self.claim
        if self.quantity is None:
            return self._options_finding()
        if isinstance(claim, Bracket) and claim.is_true(self.honest):
            return _EMPTY if claim.is_empty else _LOOSE
        # One figure of the key says too little to excuse a mistake that is typed in full.
        if self._rounded < 2 and (named := self._named(self._mistakes)):
            return named
        if isinstance(claim, Digits) and (near := self._near_finding(claim)):
            return near
        own = self._named(self._own_mistakes())
        return own or self._named((form, at.padded(GRACE * at.scale)) for form, at in self._mistakes) or WRONG

    @cached_property
    def _rounded(self) -> int:
        return self.claim.rounded_figures(self.key) if isinstance(self.claim, Digits) else 0

    def _near_finding(self, claim: Digits) -> Finding | None:
        if self.tolerance:
            return _UNTOLERATED if self._rounded >= 2 else None
        if claim.is_near(self.key, CLOSE) or self._rounded >= FEWEST_FIGURES or self._is_rarely_honest():
            return CORRECT
        # A p-value such as 0.003 is a true bracket, and is not to score below a loose one.
        small_p = self.part.kind == "p-value" and claim.ends[0] < Fraction(1, 10) and self._rounded == 1
        return _FEW_DIGITS if self._rounded == 2 or small_p else None

    def _is_rarely_honest(self) -> bool:
        """The rest of the honest range: rarer habits, and shortcuts that magnify rounding."""
        assert self.quantity
        panel = self.variant.panel
        just_outside = panel.size > 1 and self.claim.lies_in(self.honest.widened(1))
        panels = [*([panel.full_panel] if just_outside else []), *panel.with_shortcuts]
        return any(self.claim.lies_in(honest_range(other, self.quantity, self.part.row)) for other in panels)

    def _leads_here(self, way: Way, grace: bool) -> bool:
        try:
            reached = Range.of(way.values, self.part.row)
        except Undefined:
            return False
        if isinstance(self.claim, Digits) and self.tolerance:
            return self._leads_here_within(way, reached, self.claim, self.tolerance)
        if grace and isinstance(self.claim, Digits) and not self.claim.whole:
            reached = reached.widened(2 * SAFETY).padded(GRACE * reached.scale)
        return self.claim.lies_in(reached, as_typed=True)

    def _leads_here_within(self, way: Way, reached: Range, claim: Digits, tolerance: Margin) -> bool:
        exact = tuple(map(Fraction, reached.exact))
        if way.slips:
            return claim.is_tolerated(exact, tolerance) or claim.lies_in(reached, as_typed=True)
        # With no slip, it must be the student's own accepted answers that carry the result out of tolerance.
        carried_out = any(
            abs(end - key) > tolerance.around(key) for end, key in zip(exact[:2], self.key, strict=False)
        )
        return carried_out and claim.lies_in(Range(reached.exact, reached.exact, reached.exact))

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
        """A second mistake, made on the numbers that a first one left."""
        assert self.quantity
        if not any(way.slips for way in self.forward_ways):
            return
        for form, _ in self._mistakes:
            for way in self.own.by_mistake(form.formula, self.quantity, self.part.row):
                try:
                    yield form, Range.of(way.values, self.part.row).widened(SAFETY)
                except Undefined:
                    continue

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
