"""The intercept and the slope of a line's formula, as quantities, so that a typed line is two numbers."""

from fractions import Fraction

from grader.formulas.formula import Formula
from grader.formulas.quantity import Mistake, Quantity, Route
from grader.formulas.tree import OVER_ROWS, Apply, Constant, Name, Node
from grader.language import Message

_ZERO, _ONE = Constant(Fraction(0), "0"), Constant(Fraction(1), "1")
_PARTS = (("INTERCEPT", Message("Intercept")), ("SLOPE", Message("Slope")))


class NotStraight(ValueError):
    pass


def line_parts(name: str, line: Quantity, variable: str) -> tuple[tuple[str, str], dict[str, Quantity]]:
    """Their names, and their quantities where the formula has none of its own for them."""
    intercept, slope = _split(line.routes[0].formula.tree, variable)
    if isinstance(intercept, Name) and isinstance(slope, Name) and not line.mistakes:
        return (intercept.name, slope.name), {}
    names = [f"{name}_{suffix}" for suffix, _ in _PARTS]
    return (names[0], names[1]), {names[at]: _part(line, variable, at, name, names) for at in (0, 1)}


def _part(line: Quantity, variable: str, at: int, name: str, names: list[str]) -> Quantity:
    itself = Apply("+", (Name(names[0]), Apply("*", (Name(names[1]), Name(variable)))))

    def part_of(formula: Formula) -> Formula:
        tree = formula.with_names({name: itself}).tree
        return Formula(f"the {_PARTS[at][0].lower()} of {formula.text}", _split(tree, variable)[at])

    routes = tuple(Route(formula=part_of(route.formula), when=route.when) for route in line.routes)
    right = (routes[0].formula.tree, Name(names[at]))
    mistakes = {
        code: Mistake(formula=forms, hint=mistake.hint, when=mistake.when)
        for code, mistake in line.mistakes.items()
        if (forms := tuple(form for form in map(part_of, mistake.formula) if form.tree not in right))
    }
    title = _PARTS[at][1].template
    return Quantity(name=title, symbol="cm"[at], routes=routes, mistakes=mistakes, working=True)


def _split(node: Node, variable: str) -> tuple[Node, Node]:
    if node == Name(variable):
        return _ZERO, _ONE
    if not isinstance(node, Apply) or node.operator in OVER_ROWS:
        return node, _ZERO
    parts = [_split(operand, variable) for operand in node.operands]
    if all(slope == _ZERO for _, slope in parts):
        return node, _ZERO
    match node.operator, parts:
        case "neg", [(a, b)]:
            return _joined("-", _ZERO, a), _joined("-", _ZERO, b)
        case "+" | "-", [(a, b), (c, d)]:
            return _joined(node.operator, a, c), _joined(node.operator, b, d)
        case "*" | "/", [(a, b), (c, d)] if d == _ZERO:
            return _joined(node.operator, a, c), _joined(node.operator, b, c)
        case "*", [(a, b), (c, d)] if b == _ZERO:
            return _joined("*", a, c), _joined("*", a, d)
    raise NotStraight


def _joined(operator: str, left: Node, right: Node) -> Node:
    """Without the zeros and ones that splitting leaves."""
    if operator in "+-":
        if right == _ZERO:
            return left
        if left == _ZERO:
            return right if operator == "+" else Apply("neg", (right,))
    elif left == _ZERO or (operator == "*" and right == _ZERO):
        return _ZERO
    elif right == _ONE or (operator == "*" and left == _ONE):
        return left if right == _ONE else right
    return Apply(operator, (left, right))
