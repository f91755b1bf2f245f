"""What `grader verify` proves: that routes agree, that mistakes differ, and the theorems of least squares."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.grammar import parse
from grader.formulas.tree import Name, Node
from grader.solver.enclosures import Meaningless, apart, enclose
from grader.solver.examples import examples, fixed_by
from grader.solver.keys import Keys, Undefined
from grader.solver.symbolic import proved_equal

Outcome = Literal["proved", "unproved", "false"]

_LONGEST_SHOWN = 20

# A rival line's squared errors exceed SSE by two squares, which vanish only at b₀ and b₁.
_RIVAL = ("rival_intercept", "rival_slope")
_THEOREMS = [
    (
        "b₀ and b₁ minimise Σe²",
        "sum((y - rival_intercept - rival_slope * x)^2) - sum((y - b0 - b1 * x)^2)",
        "n * (rival_intercept - b0 + (rival_slope - b1) * x_mean)^2 + sxx * (rival_slope - b1)^2",
        None,
    ),
    ("SST = SSR + SSE", "sum((y - y_mean)^2)", "sum((fitted - y_mean)^2) + sum((y - fitted)^2)", None),
    (
        "SST = SSR + lack of fit + pure error",
        "sum((y - y_mean)^2)",
        "sum((fitted - y_mean)^2) + sum((group_mean - fitted)^2) + sum((y - group_mean)^2)",
        None,
    ),
    ("F = t² in the test of a zero slope", "f", "t_b1^2", "h0_slope == 0"),
    ("R² = r²", "r2", "r^2", None),
]


@dataclass(frozen=True)
class Proof:
    subject: Literal["theorem", "route", "mistake"]
    claim: str
    outcome: Outcome
    grounds: str  # for which n it holds, or the counter-example


def prove_theorems(book: Book) -> Iterator[Proof]:
    prover = _Prover(Book(book.quantities, book.constants.union(_RIVAL)))
    for claim, left, right, when in _THEOREMS:
        condition = Formula.read(when) if when else None
        yield Proof("theorem", claim, *prover.agreement(parse(left), parse(right), condition))


def prove_quantities(book: Book, names: Iterable[str], drawn: Sequence[Keys] = ()) -> Iterator[Proof]:
    """An exercise's own quantity answers to its `drawn` data, whose values may be tied to each other."""
    prover = _Prover(book, drawn)
    for name in names:
        quantity = book[name]
        for route in quantity.all_routes[1:]:
            claim = f"{name} = {route.formula.text}" + (f" when {route.when.text}" if route.when else "")
            yield Proof("route", claim, *prover.agreement(route.formula.tree, Name(name), route.when))
        for code, mistake in quantity.mistakes.items():
            for formula in mistake.formula:
                claim = f"the mistake `{code}`, {formula.text}, differs from {name}"
                yield Proof("mistake", claim, *prover.difference(formula.tree, Name(name), mistake.when))


@dataclass(frozen=True)
class _Prover:
    book: Book
    drawn: Sequence[Keys] = ()

    def agreement(self, left: Node, right: Node, when: Formula | None) -> tuple[Outcome, str]:
        fixed = fixed_by(self.book, when)
        differ = _compared(self.drawn or examples(self.book, fixed), left, right, when)
        if counter_example := next(filter(differ.get, differ), None):
            return "false", _described(counter_example)
        try:
            if proved_equal(self.book, left, right, fixed):
                return "proved", _scope(_compared(examples(self.book, fixed), left, right, when))
        except ZeroDivisionError:
            return "false", "it divides by zero on all data"
        sizes = ", ".join(map(str, sorted({keys.rows for keys in differ})))
        return "unproved", f"it holds on data with n = {sizes}" if differ else "no data give it a value"

    def difference(self, wrong: Node, key: Node, when: Formula | None) -> tuple[Outcome, str]:
        differ = _compared([*examples(self.book, fixed_by(self.book, when)), *self.drawn], wrong, key, when)
        if counter_example := next(filter(differ.get, differ), None):
            return "proved", f"by a counter-example with n = {counter_example.rows}"
        outcome, grounds = self.agreement(wrong, key, when)
        if outcome == "unproved":
            return outcome, "no data were found that tell them apart"
        return "false", f"they are equal {grounds}" if outcome == "proved" else grounds


def _compared(cases: Iterable[Keys], left: Node, right: Node, when: Formula | None) -> dict[Keys, bool]:
    """Whether the two differ, on each data set that meets the condition and gives both a value."""
    differ = {}
    for keys in cases:
        with suppress(Undefined, Meaningless):
            if when is None or keys.holds(when):
                differ[keys] = apart(enclose(keys, left), enclose(keys, right))
    return differ


def _scope(defined_on: Iterable[Keys]) -> str:
    """The proof is the same for all n. This says which designs give both sides a value."""
    sizes = [keys.number("group_size") for keys in defined_on]
    if not sizes or any(size.max() == 1 for size in sizes):
        return "for every n ≥ 3"
    where = "at every x" if all(size.min() > 1 for size in sizes) else "in any design"
    return f"for every n, with replicates {where}"


def _described(keys: Keys) -> str:
    if keys.rows > _LONGEST_SHOWN:
        return f"it fails on data with n = {keys.rows}"
    x, y = (", ".join(f"{value:g}" for value in keys.number(column)) for column in ("x", "y"))
    return f"it fails for x = {x} and y = {y}"
