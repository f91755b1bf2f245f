"""The book's formulas worked out on symbolic data, to prove that two of them are equal."""

import operator
import threading
from collections.abc import Callable
from functools import lru_cache, partial

import sympy

from grader.algebra.examples import Fixed, examples
from grader.algebra.normal_form import HIGHEST_DEGREE, MOST_STEPS, Expression, NormalForm, Unproved, bounded
from grader.algebra.symbolic_data import COLUMNS, LEAST, X_MEAN, Sums
from grader.formulas.book import Book
from grader.formulas.tree import FUNCTIONS, ROW, Name, Node, evaluate, names_in
from grader.solver.intervals import Span
from grader.solver.method import find_method, route_conditions

# Proofs about one book share their symbols and their allowance of steps.
_ONE_AT_A_TIME = threading.Lock()


def proved_equal(book: Book, left: Node, right: Node, fixed: Fixed = ()) -> bool:
    """True for every n, wherever both are defined. False says only that no proof was found.

    Raises `ZeroDivisionError` if either divides by something that is always zero.
    """
    try:
        with _ONE_AT_A_TIME:
            return _symbolic_keys(book, fixed).equal(left, right)
    except Unproved:
        return False


class SymbolicKeys:
    def __init__(self, book: Book, fixed: Fixed) -> None:
        cases = examples(book, fixed)
        closed = frozenset(c for c in route_conditions(book) if not all(keys.holds(c) for keys in cases))
        steps = find_method(book, book.constants.union(COLUMNS, [ROW]), closed).steps
        self._definitions = {name: step.routes[0].tree for name, step in steps.items()} | dict(fixed)
        self._values = {name: sympy.Symbol(f"given_{name}", real=True) for name in book.constants} | COLUMNS
        if book.manifest.model and (at := book.manifest.model.at) in self._values:
            self._values[at] += X_MEAN  # makes 1/n + (x0 − x̄)²/Sxx a sum of squares
        for name, _ in fixed:
            self._values.pop(name, None)
        self._form = NormalForm(LEAST)
        self._arithmetic = _arithmetic(self._form)

    def equal(self, left: Node, right: Node) -> bool:
        one, other = self._worked_out(left), self._worked_out(right)
        if isinstance(one, Span) and isinstance(other, Span):
            differences = [one.centre - other.centre, one.margin**2 - other.margin**2]
            return all(map(self._form.is_zero, differences))
        return not isinstance(one, Span) and not isinstance(other, Span) and self._form.is_zero(one - other)

    def _worked_out(self, tree: Node) -> Expression:
        # Names first, each on an allowance of its own, so that a verdict does not depend on earlier ones.
        values = {name: self._value(name) for name in names_in(tree)}
        self._form.steps_left = MOST_STEPS
        return evaluate(tree, values.__getitem__, self._arithmetic)

    def _value(self, name: str) -> Expression:
        if name not in self._values:
            if (definition := self._definitions.get(name)) in (None, Name(name)):
                raise Unproved
            value = self._worked_out(definition)
            self._values[name] = value if isinstance(value, Span) else self._form.tidy(value)
        return self._values[name]


_symbolic_keys = lru_cache(maxsize=64)(SymbolicKeys)


def _arithmetic(form: NormalForm) -> dict[str, Callable[..., Expression]]:
    sums, less = Sums(form), partial(_less, form)
    operations: dict[str, Callable[..., Expression]] = {name: partial(form.atom, name) for name in FUNCTIONS}
    operations |= {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": lambda above, below: above * _power(form, below, -sympy.S.One),
        "^": partial(_power, form),
        "neg": operator.neg,
        "±": Span,
        "sqrt": form.sqrt,
        "abs": lambda value: form.sign(value) * value,
        "sign": form.sign,
        "log": form.log,
        "log10": lambda value: form.log(value) / form.log(sympy.Integer(10)),
        "exp": lambda value: form.atom("exp", value, positive=True),
        "round": partial(_rounded, form),
        "sum": sums.total,
        "groups": sums.groups,
        "within": sums.within,
        "t_p": partial(_t_p, form),
        "f_p": partial(_f_p, form),
        # A truth is 1 or 0.
        "<": less,
        ">": lambda left, right: less(right, left),
        "<=": lambda left, right: 1 - less(right, left),
        ">=": lambda left, right: 1 - less(left, right),
        "==": lambda left, right: 1 - less(left, right) - less(right, left),
        "!=": lambda left, right: less(left, right) + less(right, left),
        "not": lambda truth: 1 - truth,
        "and": operator.mul,
        "or": lambda one, other: one + other - one * other,
    }
    constant = {"constant": lambda value: bounded(sympy.Rational(value))}
    return {name: partial(_on_numbers, operation) for name, operation in operations.items()} | constant


def _on_numbers(operation: Callable[..., Expression], *operands: Expression) -> Expression:
    if any(isinstance(operand, Span) for operand in operands):
        raise Unproved
    return operation(*operands)


def _power(form: NormalForm, base: Expression, exponent: Expression) -> Expression:
    exponent = form.tidy(exponent)
    if not (2 * exponent).is_Integer or abs(exponent) > HIGHEST_DEGREE:
        return form.atom("^", base, exponent)
    if exponent < 0 and form.is_zero(base):
        raise ZeroDivisionError
    return bounded(base**exponent if exponent.is_Integer else form.sqrt(base) ** (2 * exponent))


def _rounded(form: NormalForm, value: Expression, decimals: Expression) -> Expression:
    value = form.tidy(value)
    return value if value.is_integer and decimals.is_nonnegative else form.atom("round", value, decimals)


def _t_p(form: NormalForm, statistic: Expression, df: Expression, side: Expression) -> Expression:
    if side == 0:
        return 2 * form.atom("t_tail", form.sign(statistic) * statistic, df)
    if side in (1, -1):
        return form.atom("t_tail", side * statistic, df)
    return form.atom("t_p", statistic, df, side)


def _f_p(form: NormalForm, statistic: Expression, df_above: Expression, df_below: Expression) -> Expression:
    """F on 1 and df degrees of freedom is the square of t on df."""
    if df_above == 1:
        return 2 * form.atom("t_tail", form.sqrt(statistic), df_below)
    return form.atom("f_p", statistic, df_above, df_below)


def _less(form: NormalForm, left: Expression, right: Expression) -> Expression:
    function, operands = form.meaning.get(left, ("", ()))
    if function == "t_quantile":  # a statistic passes a quantile just when its tail is the smaller
        left, right = form.atom("t_tail", right, operands[1]), 1 - operands[0]
    number, factors = form.factors(right - left)
    return form.atom("positive", sympy.Mul(sympy.sign(number), *(f**power for f, power in factors.items())))
