"""What `grader verify` proves: that routes agree, that mistakes differ, and the theorems of least squares."""

from collections.abc import Iterable, Iterator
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
    book = Book(book.quantities, book.constants.union(_RIVAL))
    for claim, left, right, when in _THEOREMS:
        condition = Formula.read(when) if when else None
        yield Proof("theorem", claim, *_agreement(book, parse(left), parse(right), condition))


def prove_quantities(book: Book, names: Iterable[str]) -> Iterator[Proof]:
    for name in names:
        quantity = book[name]
        for route in quantity.all_routes[1:]:
            claim = f"{name} = {route.formula.text}" + (f" when {route.when.text}" if route.when else "")
            yield Proof("route", claim, *_agreement(book, route.formula.tree, Name(name), route.when))
        for code, mistake in quantity.mistakes.items():
            for formula in mistake.formula:
                claim = f"mistake {code}: {formula.text} differs from {name}"
                yield Proof("mistake", claim, *_difference(book, formula.tree, Name(name), mistake.when))


def _agreement(book: Book, left: Node, right: Node, when: Formula | None) -> tuple[Outcome, str]:
    differ = _compared(book, left, right, when)
    if counter_example := next((keys for keys in differ if differ[keys]), None):
        return "false", _described(counter_example)
    try:
        if proved_equal(book, left, right, fixed_by(book, when and when.tree)):
            return "proved", _scope(differ)
    except ZeroDivisionError:
        return "false", "it divides by zero on all data"
    sizes = ", ".join(str(keys.rows) for keys in differ)
    return "unproved", f"it holds on examples with n = {sizes}" if differ else "no example gives it a value"


def _difference(book: Book, wrong: Node, key: Node, when: Formula | None) -> tuple[Outcome, str]:
    differ = _compared(book, wrong, key, when)
    if counter_example := next((keys for keys in differ if differ[keys]), None):
        return "proved", f"by a counter-example with n = {counter_example.rows}"
    outcome, grounds = _agreement(book, wrong, key, when)
    if outcome == "unproved":
        return outcome, "no example tells them apart"
    return "false", f"they are equal {grounds}" if outcome == "proved" else grounds


def _compared(book: Book, left: Node, right: Node, when: Formula | None) -> dict[Keys, bool]:
    """Whether the two differ, on each example that meets the condition and gives both a value."""
    differ = {}
    for keys in examples(book, fixed_by(book, when and when.tree)):
        try:
            if when is None or keys.holds(when):
                differ[keys] = apart(enclose(keys, left), enclose(keys, right))
        except (Undefined, Meaningless):
            continue
    return differ


def _scope(defined_on: Iterable[Keys]) -> str:
    """The proof is the same for all n. This says which designs give both sides a value."""
    sizes = [keys.number("group_size") for keys in defined_on]
    if not sizes or any(size.max() == 1 for size in sizes):
        return "for every n ≥ 3"
    where = "at every x" if all(size.min() > 1 for size in sizes) else "in any design"
    return f"for every n, with replicates {where}"


def _described(keys: Keys) -> str:
    x, y = (", ".join(f"{value:g}" for value in keys.number(column)) for column in ("x", "y"))
    return f"it fails for x = {x} and y = {y}"
