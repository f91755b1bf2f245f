"""Working out typed arithmetic, exactly where that is cheap, and always with bounded work."""

import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from grader.common import limits
from grader.formulas import oversize
from grader.formulas.tree import Node, evaluate, names_in, operators_in
from grader.language import Message
from grader.submission.answers import Number
from grader.submission.kinds.asked import Doubt
from grader.submission.kinds.numerals import NUMERAL, computed_number, too_many_digits, typed_number

# With the names that Danish and Swedish spreadsheets use.
FUNCTION_NAMES = {
    **dict.fromkeys(["sqrt", "kvrod", "rot"], "sqrt"),
    **dict.fromkeys(["ln", "log"], "log"),
    **{"log10": "log10", "exp": "exp", "abs": "abs"},
}
FUNCTION = rf"(?i:log10|{'|'.join(FUNCTION_NAMES)})(?= ?\()"

_SCIENTIFIC = re.compile(r"([-+]?[\d.]+) *[* ] *10 ?\^ ?(?:([-+]?\d+)|\( ?([-+]?\d+) ?\))")
_EXACT_BITS = 4000  # beyond this a fraction gives way to a float, so that no step grows without bound


def plain_operators(text: str) -> str:
    """The grammar's spelling of products, roots and function names."""
    text = re.sub(r"(?<=[\d)]) *[xX] *(?=[\d.])|·", "*", text)
    text = re.sub(rf"√ ?({NUMERAL})", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(rf"(?<![A-Za-z]){FUNCTION}", lambda found: FUNCTION_NAMES[found[0].lower()], text)
    return re.sub(r"(?<![\w.])(?<![\d.] )e ?\^", "exp(1)^", text)


def number_from(expression: str) -> Number:
    """A lone numeral keeps the digits typed. Anything else is worked out."""
    expression = re.sub(r"^([-+]) +", r"\1", expression.strip())
    if found := _SCIENTIFIC.fullmatch(expression):
        expression = f"{found[1]}e{found[2] or found[3]}"
    if re.fullmatch(rf"[-+]?{NUMERAL}", expression):
        return typed_number(expression)
    return computed_number(value_of(tree_of(expression)))


def tree_of(expression: str) -> Node:
    # Importing the parser takes longer than reading a whole file of plain numbers.
    from grader.formulas.grammar import FormulaError, parse

    if re.search(rf"/ *{NUMERAL} *(?:\(|sqrt)", expression):
        raise Doubt(Message("It is unclear how much stands below the division sign. Add brackets."))
    expression = expression.translate(str.maketrans("[]{}", "()()"))
    try:
        return parse(re.sub(r"(?<=[\d)])(?<!log10) *\(", "*(", expression))
    except FormulaError as error:
        raise Doubt(error.message) from None


def value_of(tree: Node) -> Fraction:
    if names_in(tree) or not operators_in(tree) <= _OPERATIONS.keys():
        raise Doubt(Message("This cannot be worked out. Write the result as a number."))
    try:
        return Fraction(evaluate(tree, Fraction, _OPERATIONS))
    except ZeroDivisionError:
        raise Doubt(Message("This divides by zero. Write the result as a number.")) from None
    except OverflowError:
        raise too_many_digits() from None
    except ValueError:
        raise Doubt(
            Message("A root, power or logarithm here has no value. Write the result as a number.")
        ) from None


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _power(base: Fraction, exponent: Fraction) -> Fraction | float:
    if abs(exponent) > limits.EXPONENT:
        raise Doubt(oversize.EXPONENT_TOO_LARGE)
    if exponent.denominator == 1 and _bits(base) * abs(exponent) <= _EXACT_BITS:
        return base**exponent.numerator
    return math.pow(base, exponent)


def _root(value: Fraction) -> Fraction | float:
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return root if root * root == value else math.sqrt(value)


def _bounded(operation: Callable[..., Fraction | float]) -> Callable[..., Fraction]:
    def apply(*operands: Fraction) -> Fraction:
        result = Fraction(operation(*operands))
        return result if _bits(result) <= _EXACT_BITS else Fraction(float(result))

    return apply


_UNBOUNDED: dict[str, Callable[..., Fraction | float]] = {
    "constant": Fraction,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": _root,
    "log": math.log,
    "log10": math.log10,
    "exp": math.exp,
}
_OPERATIONS = {name: _bounded(operation) for name, operation in _UNBOUNDED.items()}
