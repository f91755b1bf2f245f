"""A possible cause, and how well a sheet bears it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.bank.variant import Variant
from grader.marking.accounts import Account, Premise, plain_account, supposing
from grader.marking.calculator import OwnPanel
from grader.marking.claims import Claim
from grader.marking.evidence import is_mostly_invented
from grader.marking.findings import Finding, Trail, Work, findings_of, sort_out
from grader.marking.matching import chance_of, distance, facets_for, is_the_key, jointly, misses
from grader.marking.typed import Digits, Picks
from grader.marking.ways import StraightWays
from grader.solver.calculations import Calculations
from grader.solver.keys import Keys, Undefined
from grader.solver.tolerances import TOLERANCES

# So many numbers typed alike show a habit, even where none of the others has lost a digit by it.
SHOWS_A_HABIT = 6


@dataclass(frozen=True)
class Candidate:
    premise: Premise
    panel: Calculations  # of the problem that the student is supposed to have worked
    claims: Sequence[Claim]  # as they read in that problem
    unasked: Claim | None = None  # a wrong value that they are supposed to have carried
    picked_from: float = 1  # how many such causes were tried
    free: bool = False  # whether a value was fitted to the answers, which uses one of them up


@dataclass(frozen=True)
class Trial:
    """A sheet as it would be marked if the candidate's problem had been set."""

    candidate: Candidate
    supposed: Account
    true_keys: Keys

    @property
    def is_habit(self) -> bool:
        return self.candidate.premise.kind == "digits"

    @property
    def is_carried_habit(self) -> bool:
        return self.candidate.panel.precision.cuts

    def misfits(self, plain: Account) -> int:
        """How many answers are then slips, or fit less well than they do as things stand."""
        pairs = (
            (found, self._there[c.index][1]) for c, found in plain.findings.items() if c.index in self._there
        )
        left_out = sum(claim.index not in self._there for claim in plain.slips)
        return left_out + sum(
            there.status == "slip" or (here.status == "right" != there.status) for here, there in pairs
        )

    def is_certain(self, plain: Account, limit: float = TOLERANCES.beyond_doubt) -> bool:
        return not self.misfits(plain) and self.by_chance(plain) <= limit

    def account(self, plain: Account) -> Account:
        return supposing(plain, self.candidate.premise, self.supposed, self._bit)

    def is_evident(self, plain: Account) -> bool:
        """A cause must account for more answers than it has freedom, and better than chance would."""
        found = self._explained(plain)
        explained, wrong = len(found), len(plain.unexplained)
        if not explained or is_mostly_invented(self.supposed.findings):
            return False
        if self.is_habit:
            # Coarse rounding fits many a guess, so it must account for most of what is wrong.
            is_most = wrong - explained <= max(1, wrong * TOLERANCES.beside_a_habit)
            is_carried = self.is_carried_habit and sum(map(self._has_drifted, found)) > 1
            tries = math.comb(wrong, explained)
            fits_guesses = is_carried and tries * self._guesses_fit() > TOLERANCES.habit_by_chance
            return is_most and not _is_lone_mistake(plain) and not fits_guesses
        # A near miss may be plain rounding, so it speaks for a cause that gives it, but against none.
        # Any cause fits half of all choices.
        numbers = [claim for claim in plain.unexplained if not isinstance(claim.typed, Picks)]
        left = [c for c in numbers if c not in found and plain.findings[c].status != "near"]
        is_most = sum(claim in found for claim in numbers) > len(left)
        right = (claim for claim, here in plain.findings.items() if here.status == "right")
        contradicted = sum(self._there[c.index][1].status == "slip" for c in right if c.index in self._there)
        # One answer can name a cause with no freedom, since that changes no score.
        only_names = (
            wrong == 1
            and not self._has_slips
            and (not plain.findings[plain.unexplained[0]].is_exact or self.is_certain(plain))
        )
        is_confirmed = explained - contradicted > 1 or (only_names and not self.candidate.free)
        limit = TOLERANCES.cause_by_chance
        if self.candidate.free and explained < 3:
            limit = TOLERANCES.free_value_by_chance if self._bit else TOLERANCES.free_cell_by_chance
        return is_confirmed and is_most and self.by_chance(plain) <= limit

    def by_chance(self, plain: Account) -> float:
        """How often unrelated slips would fit one of the causes that were tried as well as this."""
        explained = self._explained(plain)
        if len(plain.unexplained) == len(explained) == 1 and not self.candidate.free:
            # What follows from one answer is no second witness, but it may show more of its digits.
            after = (
                c for c, found in plain.findings.items() if found.status != "right" and c.index in self._there
            )
            closest = min(min(self._chances(claim)) for claim in after)
            return self.candidate.picked_from * closest
        chances = sorted(chance for claim in explained for chance in self._chances(claim))
        tries = self.candidate.picked_from * math.comb(len(plain.unexplained), len(explained))
        return tries * math.prod(chances[self.candidate.free :])

    def _has_drifted(self, as_asked: Claim) -> bool:
        """Whether an answer is more than the key, shortened."""
        return not is_the_key(self._there[as_asked.index][0], self.true_keys)

    def _guesses_fit(self) -> float:
        """How often guesses would all lie in the habit's ranges, or hang together as well as these answers.

        Each answer is held against its key, and against what the student's earlier answers lead to.
        """
        panel, openness, nearness = self.candidate.panel, [], []
        straight = StraightWays(OwnPanel(panel, ()), self.supposed.findings)
        for claim, found in self.supposed.findings.items():
            if isinstance(typed := claim.typed, Digits) and not typed.whole and found.status != "slip":
                reached, digit = claim.honest(panel), 2 * typed.slacks[-1]
                widened = reached.widened(TOLERANCES.careless)
                width = max(widened.highs[-1] - widened.lows[-1], 2 * distance(typed, reached.exact))
                openness.append(chance_of(claim, typed, found.window or width + digit))
                ends = (reached.exact, *(facets_for(claim, way.value) for way in straight.leading_to(claim)))
                miss = min(distance(typed, end) for end in ends)
                nearness.append((chance_of(claim, typed, 2 * miss), chance_of(claim, typed, digit)))
        return min(math.prod(openness), jointly(nearness))

    @property
    def _has_slips(self) -> bool:
        return any(found.status not in ("right", "near") for found in self.supposed.findings.values())

    @property
    def _bit(self) -> int:
        return self.candidate.unasked.bit if self.candidate.unasked else 0

    @cached_property
    def _there(self) -> dict[int, tuple[Claim, Finding]]:
        return {claim.index: (claim, found) for claim, found in self.supposed.findings.items()}

    def _explained(self, plain: Account) -> list[Claim]:
        found = ((c, self._there[c.index][1]) for c in plain.unexplained if c.index in self._there)
        return [claim for claim, there in found if there.status != "slip" and self._rests_on_cause(there)]

    def _rests_on_cause(self, found: Finding) -> bool:
        return bool(found.origins & self._bit) if self._bit else self.is_habit or not found.origins

    def _chances(self, as_asked: Claim) -> list[float]:
        """For each number of an answer, that an unrelated slip of its size would fit as closely."""
        claim, found = self._there[as_asked.index]
        typed = claim.typed
        if not isinstance(typed, Digits):
            return [1 / 2]
        sizes = [
            abs(value - key) for value, key in zip(typed.values, as_asked.key(self.true_keys), strict=True)
        ]
        if typed.whole:
            return [1 / (1 + TOLERANCES.miscount_spread * sizes[0])]
        miss = float(misses(claim, typed, claim.key(self.candidate.panel.keys), typed.slacks))
        window = found.window or 2 * (max(miss, 0) + typed.slacks[-1])
        guesses = (
            min(2 * TOLERANCES.guessing_span * max(abs(value), typed.scale), max(claim.most, abs(value)))
            for value in typed.values
        )
        spans = [
            min(TOLERANCES.slip_spread * size, guess) for size, guess in zip(sizes, guesses, strict=True)
        ]
        # An answer that is off only in its last digit or so needs no cause.
        chances = [
            window / span if size > 2 * window and span > window else 1
            for size, span in list(zip(sizes, spans, strict=True))[-2:]
        ]
        return chances if min(chances) == 1 else [min(chance, TOLERANCES.half_kept) for chance in chances]


def _is_lone_mistake(plain: Account) -> bool:
    """Whether all that is wrong is one named mistake, and no other answer has lost a digit."""
    findings = plain.findings.values()
    is_short = any(isinstance(c.typed, Digits) and c.typed.is_short for c in plain.unexplained)
    if is_short and sum(isinstance(claim.typed, Digits) for claim in plain.findings) >= SHOWS_A_HABIT:
        return False
    is_named = len(plain.unexplained) == 1 and any(found.named for found in findings)
    return is_named and not any(
        found.status == "near" or (found.nearness and not found.named) for found in findings
    )


def tried(candidate: Candidate, work: Work, variant: Variant, copied: frozenset[str]) -> Trial | None:
    """None if the candidate's problem has no solution."""
    panel, unasked = candidate.panel, candidate.unasked
    claims = [claim for claim in candidate.claims if not claim.quantity or claim.quantity in panel.keys]
    try:
        findings = findings_of(Trail(work, unasked) if unasked else Trail(sort_out(claims, panel, variant)))
    except Undefined:
        return None
    return Trial(candidate, plain_account(findings, variant, copied, panel.keys), variant.keys)
