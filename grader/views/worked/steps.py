"""A worked solution, generated from the formula book: formula, substitution and result for each step.

Every result is the exact key, rounded. A substitution carries as many figures of the earlier results as
it takes to reproduce the printed result on a calculator.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from grader.bank.wording import capitalised
from grader.formulas.formula import Formula
from grader.formulas.prose import Prose, prose
from grader.formulas.tree import (
    FOR_EACH_ROW,
    OVER_ROWS,
    Apply,
    Constant,
    Name,
    Node,
    evaluate,
    names_in,
    operators_in,
    substitute,
)
from grader.formulas.typeset.symbols import symbol_text
from grader.language import Language
from grader.solver.distributions import DISTRIBUTIONS
from grader.solver.intervals import Span
from grader.solver.keys import Keys
from grader.solver.method import Method
from grader.views.rounding import (
    EVERY_FIGURE,
    FIGURES,
    as_given,
    constant,
    every_digit,
    for_print,
    raw_sum,
    rounds_to,
    shown_ends,
)
from grader.views.worked.tables import WorkedTable, by_group, column_table, indexed, sum_table

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Wanted(NamedTuple):
    name: str
    row: int | None = None  # counted from 1; a per-observation quantity without one gets a table


@dataclass(frozen=True)
class WorkedStep:
    """Print `sides` with `=` between them: symbol, formula, substitution and result, less any repeat.

    A decision has no equation. It has the comparison that holds, in numbers, and its `conclusion`.
    """

    of: Wanted
    title: Prose
    explanation: Prose
    sides: tuple[Node, ...]
    tables: tuple[WorkedTable, ...] = ()
    conclusion: str = ""


def worked_steps(
    keys: Keys, wanted: Iterable[Wanted], language: Language, figures: int = FIGURES
) -> tuple[WorkedStep, ...]:
    """The steps to each defined quantity of `wanted`, with the unasked ones on the way, in order."""
    worker = Worker(keys, language, figures)
    return tuple(map(worker.step, worker.needed(wanted)))


@dataclass(frozen=True)
class Worker:
    keys: Keys
    language: Language
    figures: int = FIGURES
    worded: Callable[[str], Prose] | None = None  # fills the `{placeholders}` of an exercise's own text
    software_model: str = ""  # in R's notation, where the student fits it with software
    _values: dict[tuple[str, int | None, int], Constant] = field(default_factory=dict)

    def needed(self, wanted: Iterable[Wanted], settled: Container[Wanted] = ()) -> list[Wanted]:
        """`wanted` and what it is worked out from, in order, stopping at what is `settled` elsewhere."""
        method = self.keys.method
        found = dict.fromkeys(one for one in wanted if one.name in self.keys)
        waiting = list(found)
        while waiting:
            if (one := waiting.pop()).name in method.steps and not self.is_read_off(one):
                route = self.route(one.name)
                by_row = one.row or "at" in route.operators
                for source in self.sources(route.tree, one.row) if by_row else map(Wanted, route.inputs):
                    if source.name in method.steps and source not in found and source not in settled:
                        found[source] = None
                        waiting.append(source)
        return sorted(found, key=lambda one: (method.rank(one.name), one.row or 0))

    def is_read_off(self, wanted: Wanted) -> bool:
        """Whether the student's program prints it, so that there is no working to show."""
        book = self.keys.book
        one_value = wanted.name not in book.per_observation or self.one_row(wanted)
        return bool(self.software_model and book[wanted.name].in_r and one_value)

    def sources(self, node: Node, row: int | None) -> Iterator[Wanted]:
        book = self.keys.book
        if isinstance(node, Name):
            one_row = node.name in book.per_observation and not by_group(book, node)
            yield Wanted(node.name, row if one_row else None)
        elif isinstance(node, Apply):
            if node.operator in OVER_ROWS:
                row = int(self.keys.evaluate(node.operands[1])) if node.operator == "at" else None
            for operand in node.operands:
                yield from self.sources(operand, row)

    def step(self, wanted: Wanted) -> WorkedStep:
        quantity = self.keys.book[wanted.name]
        title, explanation = self.title(quantity.name), self.words(quantity.step)
        if wanted.name not in self.keys.method.steps:
            given = (self.language.say("This value is given."),)
            return WorkedStep(wanted, title, given, (*self.symbol(wanted), self.result(wanted)))
        if self.is_read_off(wanted):
            command = self.language.translate(quantity.in_r) + (f"[{wanted.row}]" if wanted.row else "")
            how = self.language.say(
                "In R: {command}, where fit is lm({model})", command=command, model=self.software_model
            )
            sides = (*self.symbol(wanted), self.result(wanted))
            return WorkedStep(wanted, title, explanation, sides, conclusion=how)
        formula = self.formula(wanted.name)
        if (own_words := _words_of_route(self.keys.method, wanted.name)) is None:
            explanation = (self.language.say("Work this out from the values that you have."),)
        elif own_words:
            explanation = self.words(own_words)
        if quantity.kind in ("decision", "condition"):
            sides = (self.comparison(wanted.name, formula),)
            return WorkedStep(wanted, title, explanation, sides, conclusion=self.conclusion(wanted.name))
        if wanted.name in self.keys.book.per_observation and not self.one_row(wanted):
            table = column_table(self.keys, wanted.name, formula, self.language, self.figures)
            sides_only = (*self.symbol(Wanted(wanted.name)), indexed(formula, "i"))
            return WorkedStep(wanted, title, explanation, sides_only, (table,))
        tables = self.tables(formula) if self.route(wanted.name).over_rows else ()
        return WorkedStep(wanted, title, explanation, self.equation(wanted, formula), tables)

    def title(self, name: str) -> Prose:
        first, *rest = self.words(name)
        return (capitalised(first) if isinstance(first, str) else first, *rest)

    def words(self, text: str) -> Prose:
        return self.worded(text) if self.worded and "{" in text else _words(text, self.language)

    def one_row(self, wanted: Wanted) -> bool:
        return wanted.row is not None and not by_group(self.keys.book, Name(wanted.name))

    def symbol(self, wanted: Wanted) -> tuple[Node, ...]:
        """Nothing for a quantity that has none: its name in the book would mean nothing to a student."""
        if not symbol_text(wanted.name, self.language, self.keys.book):
            return ()
        return (self.in_row(Name(wanted.name), wanted.row),)

    def route(self, name: str) -> Formula:
        return self.keys.method.steps[name].routes[0]

    def formula(self, name: str) -> Node:
        """The first route, with values in place of the settings that have no symbol, such as the side."""
        route, book = self.route(name), self.keys.book
        bare = [n for n in route.inputs if n in book.constants and not symbol_text(n, self.language, book)]
        values = {n: constant(every_digit(self.keys[n], self.figures)) for n in bare}
        return substitute(route.tree, values) if values else route.tree

    def in_row(self, node: Node, row: int | None) -> Node:
        if row is None or isinstance(node, Constant):
            return node
        if isinstance(node, Name):
            one_row = node.name in self.keys.book.per_observation and not by_group(self.keys.book, node)
            return Apply("at", (node, constant(Decimal(row)))) if one_row else node
        if node.operator in OVER_ROWS:
            return node
        return Apply(node.operator, tuple(self.in_row(operand, row) for operand in node.operands))

    def equation(self, wanted: Wanted, formula: Node) -> tuple[Node, ...]:
        symbol, result = self.symbol(wanted), self.result(wanted)
        if isinstance(formula, Constant) or self.counts_rows(formula):
            return (*symbol, result)
        if self.keys.book[wanted.name].kind == "line":
            return (*symbol, formula, result)
        if _is_raw_sum(formula):
            unlike_its_symbol = () if self.keys.book[wanted.name].unrounded else (formula,)
            return (*symbol, *unlike_its_symbol, self.written_out(formula), result)
        substitution = self.substitution(formula, wanted.row, lambda value: self.reproduces(value, result))
        working = [self.in_row(formula, wanted.row)]
        if isinstance(substitution, Apply) and substitution != working[0]:
            working.append(substitution)
        return (*symbol, *working, result)

    def result(self, wanted: Wanted) -> Node:
        value = self.keys[wanted.name]
        if self.keys.book[wanted.name].kind == "line":
            book = self.keys.book
            intercept, slope = (self.result(Wanted(name)) for name in book.line_parts(wanted.name))
            return Apply("+", (intercept, Apply("*", (slope, Name(book.manifest.line_in)))))
        if isinstance(value, Span):
            return Apply("interval", tuple(map(constant, shown_ends(value, self.figures))))
        return self.value(wanted.name, wanted.row, self.figures)

    def value(self, name: str, row: int | None, figures: int) -> Constant:
        book = self.keys.book
        row = row if name in book.per_observation else None
        if (found := self._values.get((name, row, figures))) is None:
            value = self.keys[name] if row is None else self.keys[name][row - 1]
            given = name in self.keys.method.known
            digits = as_given if given else raw_sum if book[name].unrounded else for_print
            found = self._values[name, row, figures] = constant(digits(value, figures))
        return found

    def substitution(self, formula: Node, row: int | None, good: Callable[[Any], bool]) -> Node:
        """The formula in numbers, with the fewest figures that give a `good` value."""
        for figures in range(self.figures, EVERY_FIGURE):
            numbers = self.in_numbers(formula, row, figures)
            try:
                with np.errstate(all="ignore"):
                    if good(evaluate(numbers, self.keys.__getitem__, self.keys.arithmetic)):
                        break
            except (ArithmeticError, ValueError):
                continue  # such as 1 − h, where h has been rounded to 1
        return numbers

    def in_numbers(self, node: Node, row: int | None, figures: int) -> Node:
        if isinstance(node, Constant):
            return node
        if isinstance(node, Name):
            if isinstance(interval := self.keys[node.name], Span):
                return Apply("between", tuple(map(constant, shown_ends(interval, figures))))
            return self.value(node.name, row, figures)
        if node.operator in OVER_ROWS:
            value = self.keys.evaluate(node)
            return constant(
                for_print(value[row - 1] if row and node.operator in FOR_EACH_ROW else value, figures)
            )
        operands = [self.in_numbers(operand, row, figures) for operand in node.operands]
        if node.operator in DISTRIBUTIONS:
            # A table is entered with 0.975 and 4, not with (1 + 0.95)/2 and 5 − 1.
            first = 0 if node.operator.endswith("quantile") else 1
            operands[first:] = [self.folded(operand, figures) for operand in operands[first:]]
        return Apply(node.operator, tuple(operands))

    def folded(self, node: Node, figures: int) -> Node:
        return (
            node if isinstance(node, Constant) else constant(every_digit(self.keys.evaluate(node), figures))
        )

    def reproduces(self, value: Any, result: Node) -> bool:
        pairs = (
            zip(value.ends, result.operands, strict=True) if isinstance(result, Apply) else [(value, result)]
        )
        return all(
            isinstance(printed, Constant) and rounds_to(found, Decimal(printed.text), self.figures)
            for found, printed in pairs
        )

    def written_out(self, total: Node) -> Node:
        """The first terms and the last. The rest are in the data table."""
        assert isinstance(total, Apply)
        rows = range(1, self.keys.rows + 1)
        chosen = rows if len(rows) <= 4 else (1, 2, None, rows[-1])
        terms = (
            self.in_numbers(total.operands[0], row, self.figures) if row else Name("⋯") for row in chosen
        )
        return reduce(lambda left, right: Apply("+", (left, right)), terms)

    def tables(self, formula: Node) -> tuple[WorkedTable, ...]:
        sums = [
            total
            for total in _sums(formula)
            if not self.keys.book.per_observation.isdisjoint(names_in(total))
        ]
        if not sums or _is_raw_sum(formula) or self.counts_rows(formula):
            return ()
        alike: dict[object, list[Apply]] = {}
        for total in sorted(sums, key=lambda total: total.operator != "sum"):
            among = self.keys.book.among_a_level(total.operands[0])
            alike.setdefault((total.operator, among and among.condition), []).append(total)
        return tuple(sum_table(self.keys, totals, self.language, self.figures) for totals in alike.values())

    def counts_rows(self, node: Node) -> bool:
        """All of them, or those of one level."""
        if not isinstance(node, Apply) or node.operator not in OVER_ROWS:
            return False
        among = self.keys.book.among_a_level(node.operands[0])
        return not names_in(among.term if among and node.operator == "sum" else node)

    def comparison(self, name: str, formula: Node) -> Node:
        """`p = 0.12 ≥ α = 0.05`, where the formula `p < α` does not hold."""
        holds = bool(self.keys[name])
        numbers = self.substitution(formula, None, lambda value: bool(value) == holds)
        if not (isinstance(formula, Apply) and isinstance(numbers, Apply) and formula.operator in _OPPOSITE):
            return numbers if holds else Apply("not", (numbers,))
        sides = tuple(
            number if isinstance(named, Constant) else Apply("is", (named, number))
            for named, number in zip(formula.operands, numbers.operands, strict=True)
        )
        return Apply(formula.operator if holds else _OPPOSITE[formula.operator], sides)

    def conclusion(self, name: str) -> str:
        if self.keys.book[name].kind != "decision":
            return ""
        if self.keys[name]:
            return self.language.say("Reject the null hypothesis.")
        return self.language.say("Do not reject the null hypothesis.")


@lru_cache(maxsize=4096)
def _words_of_route(method: Method, name: str) -> str | None:
    """Empty where the quantity's words will do. None where they are about a usual way that is not open."""
    quantity, text = method.book[name], method.steps[name].routes[0].text
    for route in quantity.all_routes:
        if route.formula.text == text:
            return route.step or (None if route in quantity.other_routes + quantity.inverses else "")
    return ""


@lru_cache(maxsize=1024)
def _words(text: str, language: Language) -> Prose:
    return prose(text, language, lambda name, _: name)


def _sums(node: Node) -> Iterator[Apply]:
    if isinstance(node, Apply):
        if node.operator in ("sum", "groups"):
            yield node
        else:
            for operand in node.operands:
                yield from _sums(operand)


def _is_raw_sum(node: Node) -> bool:
    """A sum of something simple, such as Σxy, which needs no table."""
    if not isinstance(node, Apply) or node.operator != "sum":
        return False
    return set(names_in(node)) <= {"x", "y"} and OVER_ROWS.isdisjoint(operators_in(node.operands[0]))
