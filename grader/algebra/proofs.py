"""What `grader verify` proves: that routes agree, that mistakes differ, and the theorems of least squares."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from grader.algebra.enclosures import Meaningless, apart, enclose
from grader.algebra.examples import examples, fixed_by, is_paired
from grader.algebra.symbolic import proved_equal
from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.grammar import parse
from grader.formulas.tree import Name, Node
from grader.solver.arithmetic import to_float
from grader.solver.keys import Keys, Undefined

ProofStatus = Literal["proved", "checked", "unproved", "false"]

_LONGEST_SHOWN = 20


@dataclass(frozen=True)
class Proof:
    subject: Literal["theorem", "route", "mistake"]
    claim: str
    outcome: ProofStatus
    grounds: str  # for which n it holds, or the counter-example


def prove_theorems(book: Book) -> Iterator[Proof]:
    theorems = book.manifest.theorems
    prover = _Prover(book.with_quantities({}, (name for theorem in theorems for name in theorem.for_all)))
    for each in theorems:
        yield Proof("theorem", each.claim, *prover.agreement(each.left.tree, each.right.tree, each.when))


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

    def agreement(self, left: Node, right: Node, when: Formula | None) -> tuple[ProofStatus, str]:
        fixed = fixed_by(self.book, when)
        differ = _compared(self.drawn or examples(self.book, fixed), left, right, when)
        if counter_example := next(filter(differ.get, differ), None):
            return "false", _described(counter_example)
        if differ and not is_paired(self.book):
            return "checked", "on exact sample data"
        try:
            if is_paired(self.book) and proved_equal(self.book, left, right, fixed):
                return "proved", _scope(_compared(examples(self.book, fixed), left, right, when))
        except ZeroDivisionError:
            return "false", "it divides by zero on all data"
        sizes = ", ".join(map(str, sorted({keys.rows for keys in differ})))
        return "unproved", f"it holds on data with n = {sizes}" if differ else "no data give it a value"

    def difference(self, wrong: Node, key: Node, when: Formula | None) -> tuple[ProofStatus, str]:
        differ = _compared([*examples(self.book, fixed_by(self.book, when)), *self.drawn], wrong, key, when)
        if counter_example := next(filter(differ.get, differ), None):
            return "proved", f"by a counter-example with n = {counter_example.rows}"
        outcome, grounds = self.agreement(wrong, key, when)
        if outcome in ("unproved", "checked"):
            return "unproved", "no data were found that tell them apart"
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
    sizes = [to_float(keys.evaluate(parse("within(1)"))) for keys in defined_on]
    if not sizes or any(size.max() == 1 for size in sizes):
        return "for every n ≥ 3"
    where = "at every x" if all(size.min() > 1 for size in sizes) else "in any design"
    return f"for every n, with replicates {where}"


def _described(keys: Keys) -> str:
    if keys.rows > _LONGEST_SHOWN:
        return f"it fails on data with n = {keys.rows}"
    columns = (name for name in keys.book.columns if name in keys and not name.startswith("raw_"))
    listed = (f"{name} = {', '.join(f'{value:g}' for value in keys.number(name))}" for name in columns)
    return f"it fails for {' and '.join(listed)}"
