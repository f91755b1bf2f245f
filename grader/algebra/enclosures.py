"""A formula's value on one data set, between two bounds that certainly hold.

Two formulas whose bounds do not meet are different, whatever cancels in them. Each operation costs the
same however large its operands are, so no tower of powers can take long.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from mpmath.ctx_iv import MPIntervalContext

from grader.formulas.tree import OF_INTERVALS, Apply, Constant, Node
from grader.solver.column import Column
from grader.solver.intervals import Span
from grader.solver.keys import Keys

# One bound for a number and one a row for a per-observation value. An interval has two such lists.
Enclosure = list[Any] | Span

_BOUNDS = MPIntervalContext()
_BOUNDS.prec = 200
_INFINITY = _BOUNDS.inf
_ANYTHING = _BOUNDS.mpf(["-inf", "inf"])
_LARGEST_EXPONENT = 10**6
# The solver's roots, logarithms and tails are floats, a few operations deep.
_FLOAT_ERROR = _BOUNDS.mpf([-1e-11, 1e-11])


class Meaningless(ArithmeticError):
    """The formula's inputs have values here but it has none, as with the root of a negative number."""


def enclose(keys: Keys, node: Node) -> Enclosure:
    """Raises `Undefined` where the data leave one of the formula's names without a value."""
    if isinstance(node, Constant):
        return _of_value(node.value)
    if not isinstance(node, Apply) or node.operator not in (*_OPERATIONS, "sum", "±"):
        return _of_value(keys.evaluate(node))
    operands = [enclose(keys, operand) for operand in node.operands]
    if any(isinstance(operand, Span) for operand in operands):
        return _on_ends(node.operator, operands)
    if node.operator == "±":
        return Span(*operands)
    if node.operator == "sum":
        return [sum(_spread(operands[0], keys.rows))]
    rows = max(map(len, operands))
    return list(map(_OPERATIONS[node.operator], *(_spread(operand, rows) for operand in operands)))


def _on_ends(name: str, operands: list[Enclosure]) -> Span:
    spans = [Span(each.centre[0], each.margin[0]) if isinstance(each, Span) else each[0] for each in operands]
    if name not in OF_INTERVALS or sum(isinstance(each, Span) for each in spans) > 1:
        raise Meaningless
    one, other = (
        _OPERATIONS[name](*(e.ends[end] if isinstance(e, Span) else e for e in spans)) for end in (0, 1)
    )
    return Span([(one + other) / 2], [abs(other - one) / 2])


def is_narrow(enclosure: Enclosure) -> bool:
    """Whether it pins the value down so well that no other formula would meet it by chance."""
    if isinstance(enclosure, Span):
        return all(map(is_narrow, enclosure))
    return all(value.delta < 1e-8 * (abs(value).a + 1) for value in enclosure)


def apart(left: Enclosure, right: Enclosure) -> bool:
    if isinstance(left, Span) and isinstance(right, Span):
        margins = ([abs(margin) for margin in span.margin] for span in (left, right))
        return apart(left.centre, right.centre) or apart(*margins)
    if isinstance(left, Span) or isinstance(right, Span):
        return True
    rows = max(len(left), len(right))
    pairs = zip(_spread(left, rows), _spread(right, rows), strict=True)
    return any(one.b < other.a or other.b < one.a for one, other in pairs)


def _spread(values: Any, rows: int) -> Any:
    return values * rows if len(values) == 1 else values


def _of_value(value: Any) -> Enclosure:
    if isinstance(value, Span):
        return Span(*map(_of_value, value))
    if isinstance(value, Column | np.ndarray):
        return [_of_value(value[row])[0] for row in range(len(value))]
    if isinstance(value, Fraction):
        return [_BOUNDS.mpf(value.numerator) / value.denominator]
    return [float(value) + (abs(float(value)) + 1) * _FLOAT_ERROR]


def _not_negative(value: Any) -> Any:
    if value.b < 0:
        raise Meaningless
    return _BOUNDS.mpf([max(value.a, 0), value.b])


def _divided(above: Any, below: Any) -> Any:
    if below.a == below.b == 0:
        raise Meaningless
    return _ANYTHING if 0 in below else above / below


def _log(value: Any) -> Any:
    if value.b <= 0:
        raise Meaningless
    return _BOUNDS.ln(_not_negative(value))


def _exp(value: Any) -> Any:
    low = -_INFINITY if value.a < -_LARGEST_EXPONENT else min(value.a, _LARGEST_EXPONENT)
    high = _INFINITY if value.b > _LARGEST_EXPONENT else max(value.b, -_LARGEST_EXPONENT)
    return _BOUNDS.exp(_BOUNDS.mpf([low, high]))


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent).b < _LARGEST_EXPONENT and exponent.a == exponent.b == (whole := int(exponent.a)):
        return base**whole if whole >= 0 else _divided(_BOUNDS.one, base**-whole)
    if base.a > 0:
        return _exp(exponent * _log(base))
    if base.b < 0 and abs(exponent).b < _LARGEST_EXPONENT and round(float(exponent.a)) not in exponent:
        raise Meaningless
    return _ANYTHING


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divided,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "sign": lambda value: _BOUNDS.mpf([1 if value.a > 0 else -1, -1 if value.b < 0 else 1]),
    "sqrt": lambda value: _BOUNDS.sqrt(_not_negative(value)),
    "log": _log,
    "log10": lambda value: _log(value) / _BOUNDS.ln(10),
    "exp": _exp,
}
