"""The one grammar for the book's formulas and students' typed ones. Nothing it reads is ever run."""

from fractions import Fraction
from functools import cache, lru_cache

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from grader.common import limits
from grader.formulas import oversize
from grader.formulas.tree import FUNCTIONS, Apply, Constant, Name, Node
from grader.language import Message

_GRAMMAR = rf"""
?start: either
?either: both | either OR both -> infix
?both: denial | both AND denial -> infix
?denial: comparison | NOT denial -> prefix
?comparison: span | span COMPARE span -> infix
?span: sum | sum PLUS_MINUS sum -> infix
?sum: product | sum (PLUS | MINUS) product -> infix
?product: signed | product TIMES signed -> infix | product power -> implied
?signed: power | "+" signed | "-" signed -> negative
?power: atom | atom CARET signed -> infix
?atom: NUMBER -> constant | NAME -> name | "(" either ")" | FUNCTION "(" either ("," either)* ")" -> call

FUNCTION.2: /({"|".join(FUNCTIONS)})(?=\s*\()/
OR.2: /or\b/
AND.2: /and\b/
NOT.2: /not\b/
NAME: /[A-Za-z][A-Za-z0-9_]*/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
COMPARE: /[<>]=?|[=!]=/
PLUS_MINUS: "±"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/"
CARET: "^"
%ignore /\s+/
"""


class FormulaError(ValueError):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    def constant(self, token: Token) -> Node:
        if abs(int(token.lower().partition("e")[2] or 0)) > limits.EXPONENT:
            raise FormulaError(oversize.EXPONENT_TOO_LARGE)
        return Constant(Fraction(token), str(token))

    def name(self, token: Token) -> Node:
        return Name(str(token))

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        return Apply(str(operator), (left, right))

    def prefix(self, operator: Token, operand: Node) -> Node:
        return Apply(str(operator), (operand,))

    def negative(self, operand: Node) -> Node:
        return Apply("neg", (operand,))

    def implied(self, left: Node, right: Node) -> Node:
        if isinstance(right, Constant):
            raise FormulaError(Message("An operator is missing before {number}.", number=right.text))
        return Apply("*", (left, right))

    def call(self, function: Token, *operands: Node) -> Node:
        least, most = FUNCTIONS[function]
        if not least <= len(operands) <= most:
            raise FormulaError(
                Message("{function} has the wrong number of arguments.", function=str(function))
            )
        return Apply(str(function), operands)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


@lru_cache(maxsize=4096)
def parse(text: str, *, limited: bool = True) -> Node:
    """Read a formula in plain spelling: ASCII names, a decimal point, `^` and `±`.

    Only what a book has written out for each of a model's coefficients may pass the limits on size.
    """
    if limited and len(text) > limits.EXPRESSION_LENGTH:
        raise FormulaError(oversize.TOO_LONG)
    try:
        node: Node = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise FormulaError(Message("The expression ends too early. Check its brackets.")) from None
        rest = text[error.pos_in_stream or 0 :][:20]
        raise FormulaError(Message("The expression cannot be read from “{rest}” on.", rest=rest)) from None
    if limited and _depth(node) > limits.EXPRESSION_NESTING:
        raise FormulaError(oversize.TOO_DEEP)
    return node


def _depth(node: Node) -> int:
    """Levels of the tree, counted without recursion, since the tree is not yet known to be shallow.

    The terms of a sum stand on one level, as they look. The limit on length bounds them.
    """
    depth, level = 0, [node]
    while level:
        level = [operand for part in level if isinstance(part, Apply) for operand in _operands(part)]
        depth += 1
    return depth


def _operands(node: Apply) -> list[Node]:
    terms: list[Node] = []
    while node.operator in ("+", "-") and isinstance(first := node.operands[0], Apply):
        terms.append(node.operands[1])
        node = first
    return [*node.operands, *terms]
