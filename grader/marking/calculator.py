"""One student, one calculator: the panel of those who wrote down this student's right answers."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from grader.formulas.formula import Formula
from grader.marking.claims import Claim
from grader.marking.matching import distance, facets_for, is_in_a_gap, lands_on
from grader.marking.typed import Digits
from grader.solver import habits
from grader.solver.calculations import PANEL, Calculations, other_routes
from grader.solver.intervals import Span
from grader.solver.keys import Undefined
from grader.solver.method import Method
from grader.solver.ranges import Range
from grader.solver.tolerances import TOLERANCES

# Software rounds nothing, but its users differ in what they type back in, and in where they look t up.
SOFTWARE = 128
# For an answer just outside the honest range. These calculators also write down more of their steps.
LARGER_PANEL = 1024


class OwnPanel(Calculations):
    """Each calculator carries a right answer on as it was typed, or with the digits that it stands for."""

    def __init__(
        self,
        anyone: Calculations,
        right: Iterable[Claim],
        size: int = PANEL,
        shortcuts: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(anyone.keys, anyone.precision, size, shortcuts)
        self.anyone, self.right = anyone, tuple(right)
        self.answers: dict[str, dict[int | None, Claim]] = {}
        for claim in self.right:
            if isinstance(claim.typed, Digits):
                self.answers.setdefault(claim.quantity, {}).setdefault(claim.row, claim)
        self._is_like_anyone = size == PANEL and not shortcuts and bool(self.rounding)
        self.size = self.size if self.rounding else SOFTWARE
        self._carried: dict[str, Any] = {}

    def result(self, name: str) -> Any:
        if self._is_like_anyone and self.keys.method.upstream(name).isdisjoint(self.answers):
            return self.anyone.result(name)
        return super().result(name)

    def written(self, name: str) -> Any:
        if name not in self.answers or name in self.exact_names:
            return super().written(name)
        if name not in self._carried:
            self._carried[name] = self._with_answers(name, self.answers[name])
        return self._carried[name]

    def used_early(self, name: str) -> Any:
        return self.written(name) if None in self.answers.get(name, ()) else super().used_early(name)

    def as_typed(self, name: str) -> Any:
        """The student's right answer if there is one, else the key."""
        answers = self.answers.get(name)
        if not answers:
            return self.exact(name)
        if None in answers:
            return answers[None].value
        column = self.exact(name).copy()
        for row, claim in answers.items():
            column[(row or 0) - 1] = claim.value
        return column

    def _with_answers(self, name: str, answers: dict[int | None, Claim]) -> Any:
        if None in answers:
            return self._carried_on(answers[None])
        column = np.array(np.broadcast_to(super().written(name), (self.keys.rows, self.size)))
        for row, claim in answers.items():
            column[(row or 0) - 1] = self._carried_on(claim)
        return column

    def _carried_on(self, claim: Claim) -> Any:
        typed, name = claim.value, claim.quantity
        if isinstance(typed, Span):
            return typed
        if self.precision.cuts:
            return typed  # whoever rounds early carries on with what they wrote
        anyone = self.anyone.result(name) if self.size == self.anyone.size else self.exact(name)
        found = anyone[claim.row - 1] if claim.row else anyone
        in_memory = np.minimum(np.maximum(found, typed - claim.reach), typed + claim.reach)
        key = self.keys.number(name, claim.row)
        ways = [typed, in_memory, key, self.rounded(name, in_memory)]
        if self.size > PANEL:
            ways.append(habits.behind_digits(name, typed, claim.reach, self.size))
        return habits.choose(f"typed {name}", ways, self.size)

    @cached_property
    def full_panel(self) -> "OwnPanel":
        return OwnPanel(self.anyone, self.right, LARGER_PANEL)

    @cached_property
    def with_shortcuts(self) -> tuple["OwnPanel", ...]:
        sets = (panel.shortcuts for panel in self.anyone.with_shortcuts)
        unseen = (names for names in sets if names.isdisjoint(self.answers))
        return tuple(OwnPanel(self.anyone, self.right, PANEL, names) for names in unseen)


def agrees_with_the_rest(claim: Claim, typed: Digits, own: OwnPanel) -> bool:
    """Whether an answer far out in the honest range could come from the rounding that the others show."""
    if own.keys.method.upstream(claim.quantity).isdisjoint(own.answers):
        return True
    on_answers = own.unrounded.evaluate_each([(route, own.as_typed) for route in _all_routes(claim, own)])
    if any(lands_on(claim, typed, found, TOLERANCES.grace) for found in on_answers if found is not None):
        return True
    return _is_within(claim, typed, own, _open_routes(claim, own)) or is_rare_rounding(claim, typed, own)


def is_rare_rounding(claim: Claim, typed: Digits, own: OwnPanel) -> bool:
    """Whether rarer habits give this answer, or a shortcut that magnifies rounding does."""
    if claim.quantity in own.keys.method.known:  # it was only copied from the sheet
        return False
    honest, routes = claim.honest(own.anyone), _open_routes(claim, own)
    if typed.whole:
        return False
    if not own.rounding:
        is_past_table = own.rows > habits.LAST_ROW and _is_looked_up(claim.quantity, own)
        return is_past_table and lands_on(claim, typed, own.result(claim.quantity), TOLERANCES.at_a_result)
    furthest = TOLERANCES.furthest_rare * honest.scale
    is_near = typed.lies_in(honest.widened(1).padded(TOLERANCES.near_miss * honest.scale))
    is_near = is_near and (honest.reach >= furthest or distance(typed, honest.exact) <= furthest)
    if is_near and _is_within(claim, typed, own.full_panel, routes):
        return True
    # What shortcuts really give is right, and the gaps between their results are not.
    is_unstable = honest.reach > furthest and claim.part.kind != "p-value"
    most_room = TOLERANCES.unstable if is_unstable else float(TOLERANCES.close)
    if _is_by_shortcut(claim, typed, own, routes, most_room):
        return True
    return is_unstable and _is_by_any_route(claim, typed, own)


def _is_by_any_route(claim: Claim, typed: Digits, own: OwnPanel) -> bool:
    """Whoever types other answers in full may still round on the way to this one, to its own figures."""
    routes = _all_routes(claim, own)
    if not typed.is_long:
        results = own.full_panel.by_routes(claim.quantity, routes)
        return any(lands_on(claim, typed, found, 0) for found in results)
    finer = OwnPanel(Calculations(own.keys, replace(own.precision, figures=typed.fewest_typed)), own.right)
    return _is_within(claim, typed, finer.full_panel, routes) or _is_by_shortcut(claim, typed, finer, routes)


def _is_by_shortcut(
    claim: Claim,
    typed: Digits,
    own: OwnPanel,
    routes: Sequence[Formula],
    most_room: float = TOLERANCES.unstable,
) -> bool:
    room = max(claim.honest(own.anyone).reach / 2 / (typed.scale or 1), TOLERANCES.grace)
    return any(lands_on(claim, typed, r, min(room, most_room)) for r in _by_shortcuts(claim, own, routes))


def could_be_careful(claim: Claim, typed: Digits, own: OwnPanel) -> bool:
    """Whether work by hand at the sheet's figures can give this answer without a shortcut."""
    name, keys = claim.quantity, own.keys
    if not own.rounding or name in keys.method.known:
        return False
    is_rounded = name in keys.book.from_data and not typed.is_long
    if is_rounded and distance(typed, claim.key(keys)) <= TOLERANCES.grace * typed.scale:
        return True
    return _is_within(claim, typed, own.full_panel, _open_routes(claim, own))


def is_from_own_answers(claim: Claim, typed: Digits, own: OwnPanel) -> bool:
    """Whether any route leads here from the right answers exactly as they were typed."""
    step = own.keys.method.step(claim.quantity)
    routes = [
        route for route in step.forward + step.backward if not own.answers.keys().isdisjoint(route.inputs)
    ]
    results = own.unrounded.evaluate_each([(route, own.as_typed) for route in routes])
    reached = [
        found
        for found in results
        if found is not None and lands_on(claim, typed, found, TOLERANCES.at_a_result)
    ]
    if tolerance := claim.tolerance:
        # It must be those answers that carry the result out of the tolerance, and not its own rounding.
        key = claim.key(own.keys)
        limit = float(tolerance.around(max(map(abs, typed.ends))))
        reached = [
            r
            for r in reached
            if any(abs(a - b) > limit for a, b in zip(facets_for(claim, r), key, strict=True))
        ]
    return bool(reached)


def is_from_excused_answers(claim: Claim, typed: Digits, own: OwnPanel, excused: Sequence[Claim]) -> bool:
    """Whether a shortcut leads here from earlier answers that are off, but only by rounding."""
    if not excused or typed.whole or claim.tolerance or claim.quantity in own.keys.method.known:
        return False
    with_them = OwnPanel(own.anyone, (*own.right, *excused))
    return _is_by_shortcut(claim, typed, with_them, _open_routes(claim, own), TOLERANCES.at_a_result)


def _is_looked_up(name: str, own: OwnPanel) -> bool:
    method = own.keys.method
    steps = (method.steps[source] for source in (name, *method.sources(name)) if source in method.steps)
    return any("t_quantile" in step.routes[0].operators for step in steps)


def _by_shortcuts(claim: Claim, own: OwnPanel, routes: Sequence[Formula]) -> Iterator[Any]:
    name, method = claim.quantity, own.keys.method
    step = method.step(name)
    if not {*routes} >= {*step.routes}:
        return
    others = [other for other in own.right if other.quantity != name]
    for panel in (own if len(others) == len(own.right) else OwnPanel(own.anyone, others)).with_shortcuts:
        if panel.shortcuts <= feeding(method, name):
            yield from panel.by_routes(name, step.shortcuts if name in panel.shortcuts else routes)


def _is_within(claim: Claim, typed: Digits, own: OwnPanel, routes: Sequence[Formula]) -> bool:
    for found in own.by_routes(claim.quantity, routes):
        with suppress(Undefined):
            reached = Range.of(found, claim.row).widened(TOLERANCES.safety)
            if typed.lies_in(reached) and not is_in_a_gap(claim, typed, found):
                return True
    return False


@lru_cache(maxsize=16384)
def feeding(method: Method, name: str) -> frozenset[str]:
    """The quantities whose values can enter a way to `name`, itself included."""
    before = {name, *method.upstream(name)}
    backward = (route for other in before for route in method.step(other).backward)
    again = (route for other in before for route in method.again.get(other, ()))
    return frozenset(before).union(*(route.inputs for route in (*backward, *again)))


def _all_routes(claim: Claim, own: OwnPanel) -> Sequence[Formula]:
    return own.keys.method.steps[claim.quantity].routes + other_routes(own.keys.method, claim.quantity)


def _open_routes(claim: Claim, own: OwnPanel) -> Sequence[Formula]:
    """Someone who shows all that a step needs, to more figures than asked, did not round their way to it."""
    steps, from_data = own.keys.method.steps, own.keys.book.from_data

    def shown(route: Formula) -> list[Claim] | None:
        answers: list[Claim] = []
        for name in route.inputs:
            if name in own.answers and name != claim.quantity:
                answers += own.answers[name].values()
            elif name in from_data:
                earlier = name in steps and steps[name].rank < steps[claim.quantity].rank
                if (found := shown(steps[name].routes[0]) if earlier else None) is None:
                    return None
                answers += found
        return answers

    routes = _all_routes(claim, own)
    inputs = shown(routes[0])
    if inputs and all(_is_unrounded(answer, own.anyone) for answer in inputs if answer.quantity in from_data):
        return [route for route in routes if shown(route) is not None]
    return routes


def _is_unrounded(claim: Claim, panel: Calculations) -> bool:
    typed = claim.typed
    return (
        isinstance(typed, Digits)
        and typed.is_long
        and lands_on(claim, typed, panel.exact(claim.quantity), 0.1 ** (typed.figures + 1))
    )
