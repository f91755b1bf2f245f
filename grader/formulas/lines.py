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
    """Their names; and the line's quantities in order, with two new ones if its formula has none for them."""
    intercept, slope = _split(line.routes[0].formula.tree, variable)
    line = line.model_copy(update={"symbol": line.symbol or "ŷ"})
    if isinstance(intercept, Name) and isinstance(slope, Name) and not line.mistakes:
        return (intercept.name, slope.name), {name: line}
    names = [f"{name}_{suffix}" for suffix, _ in _PARTS]
    parts = {names[at]: _part(line, variable, at, name, names) for at in (1, 0)}
    whole = Route(formula=Formula.read(f"{names[0]} + {names[1]} * {variable}"))
    return (names[0], names[1]), parts | {name: line.model_copy(update={"routes": (whole,), "mistakes": {}})}


def _part(line: Quantity, variable: str, at: int, name: str, names: list[str]) -> Quantity:
    itself = Apply("+", (Name(names[0]), Apply("*", (Name(names[1]), Name(variable)))))

    def part_of(formula: Formula) -> Formula:
        tree = formula.with_names({name: itself}).tree
        return Formula(f"the {_PARTS[at][0].lower()} of {formula.text}", _split(tree, variable)[at])

    def as_route(formula: Formula) -> Formula:
        """An intercept that is worked out from the slope follows from a slip in it."""
        part, slope = part_of(formula), _split(formula.tree, variable)[1]
        return (
            part
            if at or not isinstance(slope, Apply)
            else Formula(part.text, _with(part.tree, slope, names[1]))
        )

    routes = tuple(Route(formula=as_route(route.formula), when=route.when) for route in line.routes)
    right = (part_of(line.routes[0].formula).tree, Name(names[at]))
    mistakes = {
        code: Mistake(formula=forms, hint=mistake.hint, when=mistake.when)
        for code, mistake in line.mistakes.items()
        if (forms := tuple(form for form in map(part_of, mistake.formula) if form.tree not in right))
    }
    title = _PARTS[at][1].template
    return Quantity(name=title, symbol="cm"[at], routes=routes, mistakes=mistakes, working=True)


def _with(node: Node, piece: Node, name: str) -> Node:
    if node == piece:
        return Name(name)
    if not isinstance(node, Apply):
        return node
    return Apply(node.operator, tuple(_with(operand, piece, name) for operand in node.operands))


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
