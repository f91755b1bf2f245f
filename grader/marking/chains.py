"""Follow-through: which answers carry an earlier slip on, and whether that earns credit."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.bank.variant import Variant
from grader.marking.claims import Bracket, Digits
from grader.marking.own_work import OwnAnswer, OwnWork, Way
from grader.marking.rules import CORRECT, WRONG, Finding, Judge

# A slip to this many times the key, or this many times less, leaves nothing of the next step to do.
TRIVIAL = 1000

_BAD, _SILENT, _GOOD = range(3)


@dataclass
class Link:
    """One claim's place in a chain."""

    name: str
    judge: Judge
    right: bool = False
    follows: bool = False
    origins: frozenset[str] = field(default_factory=frozenset)  # where its slips were made; itself, if here

    @property
    def is_fresh_slip(self) -> bool:
        return not self.right and not self.follows


class Chains:
    """`disowned` are parts known to hold a classmate's answers: nothing that follows from them is earned."""

    def __init__(self, variant: Variant, own: OwnWork, disowned: frozenset[str] = frozenset()) -> None:
        self.variant, self.own, self.disowned = variant, own, disowned
        self.method = variant.keys.method
        self.links: dict[str, Link] = {}
        self._earned: set[str] = set()

    def settle(self, judges: dict[str, Judge]) -> None:
        def rank(name: str) -> tuple[int, bool]:
            judge = judges[name]
            order = self.method.rank(judge.quantity) if judge.quantity else len(self.method.steps)
            return order, judge.part.kind == "line"

        for name in sorted(judges, key=rank):
            link = self.links[name] = Link(name, judges[name])
            self._place(link)
            self._remember(link)
        for link in self.links.values():
            if link.is_fresh_slip and link.judge.by_later_rules is WRONG:
                self._try_backward(link)
        for link in self.links.values():
            if link.is_fresh_slip and self._is_explained(link):
                self._earned.add(link.name)

    def is_earned(self, link: Link) -> bool:
        parts = {self.links[origin].judge.part.name for origin in link.origins}
        return link.origins <= self._earned and not parts & self.disowned

    def finding(self, link: Link, follow_through: float) -> Finding:
        judge = link.judge
        if not link.follows:
            return CORRECT if link.right else judge.by_later_rules
        if not self.is_earned(link):
            return judge.by_later_rules
        if judge.is_close and judge.by_later_rules.credit > follow_through:
            return judge.by_later_rules
        return Finding("follow-through", follow_through)

    def _place(self, link: Link) -> None:
        judge = link.judge
        if judge.is_honest:
            link.right = True
            return
        if self._follow(link, judge.follows(judge.forward_ways)):
            return
        if judge.by_later_rules is WRONG and self._follow(
            link, judge.follows(judge.forward_ways, grace=True)
        ):
            return
        link.right = judge.by_later_rules.verdict == "correct"
        link.origins = frozenset() if link.right else frozenset({link.name})

    def _follow(self, link: Link, ways: list[Way]) -> bool:
        ways = [way for way in ways if not any(self._is_trivial(self.links[slip]) for slip in way.slips)]
        if not ways:
            return False
        if any(not way.slips for way in ways):
            link.right = True
            link.follows = not link.judge.is_near_enough_for_own_rounding
            return True
        # A true value that one route needs and another does without has merely cancelled out.
        particular = {way.slips for way in ways} - {way.slips for way in ways if not way.particular}
        slips = min(
            (way.slips for way in ways), key=lambda s: (s not in particular, len(self._origins(s)), sorted(s))
        )
        link.follows, link.origins = True, self._origins(slips)
        if slips in particular:
            self._earned |= link.origins
        return True

    def _try_backward(self, link: Link) -> None:
        """The student may have worked in another order. A slip can never be excused by what follows from it."""
        ways = (
            way
            for way in link.judge.backward_ways()
            if way.slips and link.name not in self._origins(way.slips)
        )
        if self._follow(link, link.judge.follows(ways)):
            if link.name in self._earned:
                self._earned |= link.origins
            for other in self.links.values():
                if link.name in other.origins:
                    other.origins = other.origins - {link.name} | link.origins

    def _origins(self, slips: Iterable[str]) -> frozenset[str]:
        return frozenset[str]().union(*(self.links[slip].origins for slip in slips))

    def _remember(self, link: Link) -> None:
        judge, claim = link.judge, link.judge.claim
        if judge.quantity is None or judge.part.kind == "interval":
            return
        if isinstance(claim, Bracket):
            if link.right or claim.is_true(judge.honest):
                return
            value, reach = (claim.low + claim.high) / 2, 0.4999 * (claim.high - claim.low)
        elif isinstance(claim, Digits) and not judge.is_honest:
            value, reach = claim.values[0], claim.slacks(as_typed=True)[0]
        else:
            value, reach = claim.values[0], 0
        self.own.add(judge.quantity, judge.part.row, OwnAnswer(link.name, value, reach, link.right))

    def _is_trivial(self, slip: Link) -> bool:
        """An invented 0 or 1, or a value of another order altogether."""
        judge = slip.judge
        if not isinstance(judge.claim, Digits) or judge.part.kind not in ("number", "line") or slip.follows:
            return False
        typed, key = abs(judge.claim.values[0]), abs(float(judge.key[0]))
        unit = typed == 1 and not 0.5 < key < 1.5
        extreme = not key / TRIVIAL < typed < key * TRIVIAL if key else False
        return (unit or extreme) and judge.by_later_rules.mistake is None

    def _is_explained(self, slip: Link) -> bool:
        """Whether the slip itself shows real work: a named mistake, or right answers just before it."""
        judge = slip.judge
        finding = judge.by_later_rules
        # Every wrong decision is the named one, so that name shows nothing.
        if finding.credit or (finding.mistake and judge.part.kind != "decision"):
            return True
        return judge.quantity is not None and self._footing(judge.quantity, {}) == _GOOD

    def _footing(self, name: str, seen: dict[str, int]) -> int:
        """Whether, by some route, the nearest asked parts are right and one of them rests on the data."""
        best = _BAD if name in self.method.steps else _SILENT
        for route in self.method.steps[name].forward if name in self.method.steps else ():
            for source in route.inputs:
                if source not in seen:
                    asked = source in self.variant.asked
                    seen[source] = self._standing(source) if asked else self._footing(source, seen)
            found = [seen[source] for source in route.inputs]
            best = max(best, _BAD if _BAD in found else max(found, default=_SILENT))
        return best

    def _standing(self, quantity: str) -> int:
        links = [link for link in self.links.values() if link.judge.quantity == quantity]
        sound = [
            link.right or (link.follows and self.is_earned(link)) or link.judge.by_later_rules.credit
            for link in links
        ]
        if not all(sound):
            return _BAD
        if quantity not in self.variant.problem.book.from_data:
            return _SILENT
        return _GOOD if links else _BAD
