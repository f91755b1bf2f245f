"""Follow-through: which answers carry a slip on, and whether that earns credit."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from grader.bank.variant import Variant
from grader.marking.claims import Bracket, Digits
from grader.marking.findings import CORRECT, Finding
from grader.marking.own_work import OwnAnswer, OwnWork, Way
from grader.marking.rules import Judge
from grader.solver.intervals import Span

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
    particular: bool = False  # it follows by a step that uses this student's data
    origins: frozenset[str] = field(default_factory=frozenset)  # where its slips were made; itself, if here

    @property
    def is_fresh_slip(self) -> bool:
        return not self.right and not self.follows


class Chains:
    """An answer can follow only from answers already settled, so every wrong chain loses a part.

    `disowned` are parts known to hold a classmate's answers: nothing that follows from them is earned.
    """

    def __init__(
        self, variant: Variant, own: OwnWork, judges: dict[str, Judge], disowned: frozenset[str]
    ) -> None:
        self.variant, self.disowned, self.method = variant, disowned, variant.keys.method
        in_order = sorted(judges.items(), key=lambda named: self._rank(named[1]))
        self.links = {name: Link(name, judge, right=judge.is_honest()) for name, judge in in_order}
        self._earned: set[str] = set()
        if all(link.right for link in self.links.values()):
            return
        for link in self.links.values():
            _add_to(own, link)
        self._settle(
            {name: link.judge.ways_here(name) for name, link in self.links.items() if not link.right}
        )
        for link in self.links.values():
            if link.is_fresh_slip and link.name not in self._earned and self._is_explained(link):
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
        if follow_through < 1 and judge.by_later_rules.credit > follow_through:
            return judge.by_later_rules
        return Finding("follow-through", follow_through)

    def _rank(self, judge: Judge) -> tuple[int, bool]:
        order = self.method.rank(judge.quantity) if judge.quantity else len(self.method.steps)
        return order, judge.part.kind == "line"

    def _settle(self, waiting: dict[str, list[Way]]) -> None:
        """`waiting` holds, for each answer in doubt, the ways that lead to it."""
        unfinished = set(waiting)
        while waiting:
            unexplained = (name for name, ways in waiting.items() if not ways)
            ready = (
                name for name, ways in waiting.items() if any(w.doubts.isdisjoint(waiting) for w in ways)
            )
            link = self.links[next(chain(unexplained, ready), None) or self._start_of_circle(waiting)]
            ways = waiting[link.name]
            settled = [way for way in ways if way.doubts.isdisjoint(waiting)]
            # The search stops at the first good way, so what looks like a circle may have a way in.
            doubts = {name for way in ways for name in way.doubts if name in waiting}
            if not settled and (looking_further := doubts & unfinished):
                unfinished -= looking_further
                waiting |= {
                    name: self.links[name].judge.ways_here(name, every=True) for name in looking_further
                }
                continue
            if allowed := [way for way in settled if self._allows(link, way)]:
                self._follow(link, allowed)
            elif settled:
                waiting[link.name] = [way for way in ways if not way.doubts.isdisjoint(waiting)]
                continue
            else:
                link.right = link.judge.by_later_rules.verdict == "correct"
                link.origins = frozenset() if link.right else frozenset({link.name})
            del waiting[link.name]

    def _allows(self, link: Link, way: Way) -> bool:
        slips = [self.links[name] for name in way.doubts if not self.links[name].right]
        if not slips:
            return link.judge.allows_without_slip(way)
        # An answer that was itself worked from a slip was not merely miscopied.
        if any(self.links[name].follows and not self.links[name].right for name in way.bypassed):
            return False
        return not any(map(self._is_trivial, slips))

    def _start_of_circle(self, waiting: dict[str, list[Way]]) -> str:
        """Where answers follow from each other, as F and t² do: the one slip that explains most.

        Of equals, a named mistake; else one that is only rare rounding; else the first in the book's order.
        """

        def left_over(start: str) -> int:
            rest = waiting.keys() - {start}
            while freed := {
                name for name in rest if any(way.doubts.isdisjoint(rest) for way in waiting[name])
            }:
                rest -= freed
            return len(rest)

        counts = {name: left_over(name) for name in waiting}
        best = [name for name, count in counts.items() if count == min(counts.values())]
        named = (name for name in best if self.links[name].judge.named_on_key)
        rounded = (name for name in best if self.links[name].judge.is_rarely_honest)
        return next(chain(named, rounded, best))

    def _follow(self, link: Link, ways: list[Way]) -> None:
        particular: dict[frozenset[str], bool] = {}
        for way in ways:
            slips = frozenset(name for name in way.doubts if not self.links[name].right)
            true_value = way.particular or any(self._rests_on_data(name) for name in way.doubts - slips)
            # A true value that one route needs and another does without has merely cancelled out.
            particular[slips] = particular.get(slips, True) and true_value
        if frozenset() in particular:
            link.right, link.follows = True, not link.judge.is_near_enough_for_own_rounding()
            return
        slips = min(particular, key=lambda s: (not particular[s], len(self._origins(s)), sorted(s)))
        link.follows, link.origins, link.particular = True, self._origins(slips), particular[slips]
        if link.particular:
            self._earned |= link.origins

    def _rests_on_data(self, name: str) -> bool:
        return self.links[name].judge.quantity in self.variant.problem.book.from_data

    def _origins(self, slips: Iterable[str]) -> frozenset[str]:
        return frozenset[str]().union(*(self.links[slip].origins for slip in slips))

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
        footing = self._footing(judge.quantity, {}) if judge.quantity else _BAD
        if footing == _SILENT and self.method.from_summaries:
            # Its inputs are all printed, so any other right number shows that the sheet is the student's own.
            return any(map(self._is_own_number, self.links.values()))
        return footing == _GOOD

    def _is_own_number(self, link: Link) -> bool:
        return link.right and isinstance(link.judge.claim, Digits) and self._rests_on_data(link.name)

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


def _add_to(own: OwnWork, link: Link) -> None:
    judge, claim = link.judge, link.judge.claim
    if not judge.quantity:
        return
    value: float | Span
    if judge.part.kind == "interval" and isinstance(claim, Digits):
        value, reach = Span(*claim.values[2:]), 0.0
    elif isinstance(claim, Bracket):
        if claim.is_true(judge.honest):
            return
        value, reach = (claim.low + claim.high) / 2, 0.4999 * (claim.high - claim.low)
    else:
        value, reach = claim.values[0], claim.slacks(as_typed=True)[0] if isinstance(claim, Digits) else 0
    own.add(judge.quantity, judge.part.row, OwnAnswer(link.name, value, reach, link.right))
