"""The order of a calculation, and the routes open at each step, given what a problem prints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.quantity import Quantity, Route
from grader.formulas.tree import substitute


@dataclass(frozen=True)
class Step:
    rank: int
    routes: tuple[Formula, ...]  # those in the honest range; the first uses earlier names alone
    shortcuts: tuple[Formula, ...]
    forward: tuple[Formula, ...]  # every route of any sort that uses earlier names alone
    backward: tuple[Formula, ...]  # every other

    def is_usual(self, route: Formula) -> bool:
        return route in self.routes or route in self.shortcuts


_PRINTED = Step(-1, (), (), (), ())


@dataclass(frozen=True)
class MistakeForm:
    """One wrong formula for a quantity, its own or carried in from an input."""

    code: str
    hint: str
    formula: Formula
    when: Formula | None
    origin: str  # the quantity that declares it


@dataclass(frozen=True, eq=False)
class Method:
    book: Book
    known: frozenset[str]  # printed on the sheet: columns, constants and given quantities
    from_summaries: bool
    steps: Mapping[str, Step]  # every quantity that can be worked out, in order
    again: Mapping[str, tuple[Formula, ...]]  # the usual routes to those that are printed
    _sources: dict[str, frozenset[str]] = field(default_factory=dict)
    _upstream: dict[str, frozenset[str]] = field(default_factory=dict)
    _forms: dict[tuple[str, frozenset[str]], tuple[MistakeForm, ...]] = field(default_factory=dict)

    def step(self, name: str) -> Step:
        """With no routes for what is printed, like the coefficients of a line asked from a listing."""
        return self.steps.get(name, _PRINTED)

    def rank(self, name: str) -> int:
        return self.step(name).rank

    def reaches(self, formula: Formula) -> bool:
        return all(name in self.known or name in self.steps for name in formula.inputs)

    def sources(self, name: str) -> frozenset[str]:
        """Everything that the key of `name` is worked out from, directly or not."""
        if name not in self._sources:
            inputs = self.steps[name].routes[0].inputs if name in self.steps else ()
            self._sources[name] = frozenset(inputs).union(*map(self.sources, inputs))
        return self._sources[name]

    def upstream(self, name: str) -> frozenset[str]:
        """Everything that `name` can be worked out from, by any forward route."""
        if name not in self._upstream:
            routes = self.steps[name].forward if name in self.steps else ()
            inputs = {source for route in routes for source in route.inputs}
            self._upstream[name] = frozenset(inputs).union(*map(self.upstream, inputs))
        return self._upstream[name]

    def mistakes(self, name: str, answered: frozenset[str]) -> tuple[MistakeForm, ...]:
        """The wrong formulas that can show in `name`, when `answered` are marked as parts of their own."""
        if (name, answered) not in self._forms:
            forms = (form for form in self._mistakes(name, answered) if self.reaches(form.formula))
            self._forms[name, answered] = tuple(forms)
        return self._forms[name, answered]

    def _mistakes(self, name: str, answered: frozenset[str]) -> Iterator[MistakeForm]:
        quantity = self.book[name]
        for code, mistake in quantity.mistakes.items():
            for formula in mistake.formula:
                yield MistakeForm(code, mistake.hint, formula, mistake.when, name)
        for source in (*quantity.repeats, *(other for other in quantity.inherits if other not in answered)):
            route = next((route for route in self.step(name).forward if source in route.inputs), None)
            if route is None or source not in self.steps:
                continue
            for form in self.mistakes(source, answered):
                tree = substitute(route.tree, {source: form.formula.tree})
                carried = Formula(f"{route.text}, where {source} = {form.formula.text}", tree)
                yield MistakeForm(form.code, form.hint, carried, form.when, form.origin)


@lru_cache(maxsize=512)
def find_method(book: Book, known: frozenset[str], closed: frozenset[Formula]) -> Method:
    """Take the book's first quantity that can be worked out, again and again.

    From raw data that is the book's own order. `closed` are the route conditions that do not hold.
    """
    from_summaries = not known.isdisjoint(book.quantities)

    # A line is an equation in a column, and needs none of that column's values.
    lines = {r.formula for q in book.quantities.values() if q.kind == "line" for r in q.all_routes}

    def reached(formula: Formula, names: set[str]) -> bool:
        return (names | {book.manifest.line_in} if formula in lines else names).issuperset(formula.inputs)

    def usable(routes: tuple[Route, ...], names: set[str]) -> tuple[Formula, ...]:
        return tuple(r.formula for r in routes if r.when not in closed and reached(r.formula, names))

    def honest(quantity: Quantity) -> tuple[Route, ...]:
        return quantity.routes + (quantity.other_routes + quantity.inverses if from_summaries else ())

    def followed(quantity: Quantity) -> tuple[Route, ...]:
        return honest(quantity) + quantity.shortcuts + (() if from_summaries else quantity.other_routes)

    def next_name() -> str | None:
        waiting = [name for name in book.quantities if name not in have]
        usual = (name for name in waiting if usable(book[name].routes, have))
        return next(usual, None) or next((name for name in waiting if usable(honest(book[name]), have)), None)

    have = set(known)
    before: dict[str, set[str]] = {}
    while name := next_name():
        before[name] = set(have)
        have.add(name)

    steps = {}
    for rank, (name, earlier) in enumerate(before.items()):
        quantity = book[name]
        forward = usable(followed(quantity), earlier)
        backward = tuple(route for route in usable(followed(quantity), have) if route not in forward)
        routes = usable(honest(quantity), earlier) + tuple(
            r for r in usable(quantity.routes, have) if r in backward
        )
        steps[name] = Step(rank, routes, usable(quantity.shortcuts, earlier), forward, backward)
    printed = (name for name in known if name in book.quantities and name not in book.per_observation)
    return Method(book, known, from_summaries, steps, {n: usable(book[n].routes, have) for n in printed})


@lru_cache(maxsize=512)
def route_conditions(book: Book) -> frozenset[Formula]:
    return frozenset(
        route.when for quantity in book.quantities.values() for route in quantity.all_routes if route.when
    )
