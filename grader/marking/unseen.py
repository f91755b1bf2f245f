"""The quantities that lie between a sheet's answers, and the named mistakes that can hide in them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from grader.formulas.book import Book
from grader.formulas.tree import ROW
from grader.marking.claims import Claim
from grader.marking.matching import misses
from grader.marking.typed import Digits
from grader.marking.ways import Ways
from grader.solver.keys import Undefined
from grader.solver.method import Method, MistakeForm
from grader.solver.tolerances import TOLERANCES


@lru_cache(maxsize=16384)
def unseen_inputs(method: Method, name: str, answered: frozenset[str]) -> tuple[str, ...]:
    """The single numbers that `name` can be worked out from with no answer in between, in order."""
    book, step = method.book, method.step(name)
    found, waiting = set[str](), [step.forward + step.backward]
    while waiting:
        new = {source for route in waiting.pop() for source in route.inputs} - answered - found
        found |= new
        waiting += (method.steps[source].forward for source in new if source in method.steps)
    single = (other for other in found - book.per_observation if kind_of(book, other) in ("number", "count"))
    return tuple(sorted(single, key=lambda other: (method.rank(other), other)))


def kind_of(book: Book, name: str) -> str:
    """A number that the question states can be miscopied like any other."""
    if name in book:
        return book[name].kind
    setting = book.settings.get(name)
    return "" if setting and (setting.choices or setting.probability) else "number"


def unseen_mistake(claim: Claim, typed: Digits, ways: Ways, answered: frozenset[str]) -> MistakeForm | None:
    """One in an input that is not shown, which a usual route carries exactly to this answer."""
    mistaken = _Mistaken(ways, claim.quantity, answered)
    if not mistaken.forms:
        return None
    routes = ways.method.step(claim.quantity).routes
    for results in mistaken.calculator.evaluate_each([(route, mistaken.value) for route in routes]):
        if results is not None:
            off = np.broadcast_to(misses(claim, typed, results, typed.slacks), len(mistaken.forms) + 1)
            # A route back from later answers can lead here with no mistake at all.
            if (
                len(hits := np.flatnonzero(off <= TOLERANCES.at_a_result * typed.scale))
                and off[-1] > TOLERANCES.grace * typed.scale
            ):
                return mistaken.forms[int(hits[-1])]
    return None


class _Mistaken:
    """Calculators that round nothing, and each make one of the mistakes. The last makes none."""

    def __init__(self, ways: Ways, name: str, answered: frozenset[str]) -> None:
        self.ways, self.answered, self.calculator = ways, answered, ways.own.anyone.unrounded
        self.name, keys = name, self.calculator.keys
        forms = [
            form for form in _forms(keys.method, name, answered) if not form.when or keys.holds(form.when)
        ]
        values = self.calculator.evaluate_each([(form.formula, self.calculator.written) for form in forms])
        made = [(form, value) for form, value in zip(forms, values, strict=True) if value is not None]
        self.forms = [form for form, _ in made]
        self._wrong: dict[str, dict[int, float]] = {}
        for at, (form, value) in enumerate(made):
            self._wrong.setdefault(form.origin, {})[at] = value
        self._values: dict[str, Any] = {}

    def value(self, name: str) -> Any:
        if name == self.name:
            raise Undefined(name)  # a route back from a later quantity cannot start at this answer
        if name not in self._values:
            self._values[name] = self._with_mistakes(self._usual(name), self._wrong.get(name, {}))
        return self._values[name]

    def _usual(self, name: str) -> Any:
        method = self.ways.method
        if name in self.answered or name not in method.steps or method.sources(name).isdisjoint(self._wrong):
            for way in self.ways.to(name, None) if name in self.answered else ():
                return way.value
            return self.calculator.exact(name)
        return self.calculator.evaluate(method.steps[name].routes[0], self.value)

    def _with_mistakes(self, values: Any, wrong: Mapping[int, float]) -> Any:
        if wrong:
            values = np.full(len(self.forms) + 1, values)
            values[list(wrong)] = list(wrong.values())
        return values


@lru_cache(maxsize=16384)
def _forms(method: Method, name: str, answered: frozenset[str]) -> tuple[MistakeForm, ...]:
    unseen = (source for source in unseen_inputs(method, name, answered) if source in method.steps)
    # Nobody miscounts the rows in a named way unless they are asked for their number.
    unseen = (source for source in unseen if method.steps[source].routes[0].inputs != (ROW,))
    return tuple(
        form for source in unseen for form in method.mistakes(source, answered) if form.origin == source
    )
