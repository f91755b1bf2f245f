"""An account of how a problem was worked, and what it costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.bank.variant import Variant
from grader.language import Message
from grader.marking.claims import Claim
from grader.marking.evidence import is_mostly_invented, unearned
from grader.marking.findings import Finding, Findings
from grader.marking.typed import Picks
from grader.marking.verdicts import CauseKind
from grader.solver.keys import Keys

SHORT_CREDIT = 0.5


class Hint(NamedTuple):
    """An author's text, which may hold formulas and placeholders."""

    text: str


@dataclass(frozen=True)
class Premise:
    """A cause that lies outside the asked parts, and moves all that it reaches."""

    kind: CauseKind
    code: str
    message: Message | Hint
    credit: float = 0  # left to the part that bears it
    is_named: bool = True  # whether it is a known mistake, which the class's report counts


@dataclass(frozen=True)
class Account:
    findings: Findings  # in the order of the calculation
    unearned: frozenset[Claim]
    premise: Premise | None = None
    moved: frozenset[Claim] = frozenset()  # wrong only because of the premise, or partly so
    rival: "Account | None" = None  # the sheet without the premise, where that leaves other slips

    @property
    def strays(self) -> list[Claim]:
        return [claim for claim, found in self.findings.items() if found.stray]

    @property
    def slips(self) -> list[Claim]:
        return [claim for claim, found in self.findings.items() if found.status == "slip"]

    @property
    def has_drifted(self) -> bool:
        """Whether some answer is off only through the rounding of others."""
        return any(found.status == "own-rounding" for found in self.findings.values())

    @property
    def unexplained(self) -> list[Claim]:
        return [claim for claim, found in self.findings.items() if found.stray or claim in self.unearned]


@dataclass(frozen=True)
class Mark:
    """What an account makes of one claim."""

    credit: float  # with full credit for follow-through
    after: tuple[Claim, ...] = ()  # the claims that bear the cost in its place
    bears_premise: bool = False


def plain_account(
    findings: Findings, variant: Variant, copied: frozenset[str], keys: Keys | None = None
) -> Account:
    """`keys` are those that the findings were made against, if not the variant's own."""
    return Account(findings, unearned(findings, variant, keys or variant.keys, copied))


def supposing(plain: Account, premise: Premise, other: Account, unasked: int = 0) -> Account:
    """`other` is the same sheet, held against what the premise makes of the problem.

    `unasked` is the bit of the wrong value that it supposes, if the problem itself is unchanged.
    An answer that is right as things really stand stays right.
    """
    findings, moved, lost = dict(plain.findings), set(), set(plain.unearned)
    twins = {claim.index: claim for claim in other.findings}
    for claim, here in plain.findings.items():
        if claim.index not in twins or here.status in ("right", "near"):
            continue
        there = other.findings[twins[claim.index]]
        is_lost = twins[claim.index] in other.unearned or there.status == "slip"
        if is_lost and here.status != "slip" and claim not in lost:
            continue
        if here.status == "own-rounding" and (unasked or premise.kind == "digits"):
            continue
        if there.origins & unasked or not there.origins:
            moved.add(claim)
        lost = lost | {claim} if twins[claim.index] in other.unearned else lost - {claim}
        if premise.kind == "digits" and there.named != here.named:
            there = replace(there, named=None)  # coarse rounding lands on some mistake or other
        is_right = not there.origins & ~unasked
        findings[claim] = replace(there, named=here.named, nearness=here.nearness) if is_right else there
    return Account(findings, frozenset(lost), premise, frozenset(moved - lost))


def marks_of(account: Account) -> dict[Claim, Mark]:
    bearers = _bearers(account)
    marks: dict[Claim, Mark] = {}
    shows_causes = not is_mostly_invented(account.findings)
    for claim, found in account.findings.items():
        if claim in bearers and account.premise:
            marks[claim] = Mark(account.premise.credit, bears_premise=True)
        elif claim in account.moved:
            marks[claim] = Mark(1, (bearers[0], *_slips_behind(found, account)))
        elif found.status == "follows" and claim not in account.unearned:
            marks[claim] = Mark(1, _slips_behind(found, account) or tuple(bearers[:1]))
        elif found.status in ("slip", "follows"):
            first = next(_same_cause(claim, account, bearers), None) if shows_causes else None
            marks[claim] = Mark(1, (first,)) if first else Mark(own_credit(claim, found))
        else:
            marks[claim] = Mark(1)
    return marks


def cost(account: Account) -> float:
    """In parts. Each half of a line is half of one."""
    return sum((1 - m.credit) / (2 if c.part.kind == "line" else 1) for c, m in marks_of(account).items())


def own_credit(claim: Claim, found: Finding) -> float:
    """What an answer earns by itself, without follow-through."""
    if found.named:
        return 0
    return 1 if found.nearness == "near" else SHORT_CREDIT if found.nearness in ("short", "loose") else 0


def _bearers(account: Account) -> list[Claim]:
    """The first part that the premise reaches; or the one that shows it as a named mistake."""
    moved = [claim for claim in account.findings if claim in account.moved]
    if not moved or not account.premise:
        return []
    named = (c for c in moved if (form := account.findings[c].named) and form.code == account.premise.code)
    first = next(named, moved[0])
    return [claim for claim in moved if claim.part is first.part]


def _slips_behind(found: Finding, account: Account) -> tuple[Claim, ...]:
    slips = (c for c, other in account.findings.items() if other.status == "slip" and c not in account.moved)
    return tuple(claim for claim in slips if claim.bit & found.origins)


def _same_cause(claim: Claim, account: Account, bearers: Sequence[Claim]) -> Iterator[Claim]:
    """Earlier slips that already bear this one's cause: too few digits, or the same named mistake."""
    found = account.findings[claim]
    is_short = found.nearness == "short" and not found.named
    if is_short and account.premise and account.premise.kind == "digits":
        yield from bearers
    # Every wrong decision has the same name, so that shows no common cause.
    code = found.named.code if found.named and not isinstance(claim.typed, Picks) else None
    for other, before in account.findings.items():
        if other.index >= claim.index or other.part is claim.part or before.status != "slip":
            continue
        if before.named.code == code if before.named else is_short and before.nearness == "short":
            yield other
