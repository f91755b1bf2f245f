"""From a transformed response, such as log(y), back to the scale of its column."""

from grader.formulas.tree import Apply, Constant, Node, names_in

_INVERSES = {"log": "exp({})", "log10": "10^({})", "sqrt": "({})^2", "exp": "log({})"}


def back_transform(response: Node) -> str | None:
    """The formula from the response's scale to that of its column, with `{}` for the value."""
    if not isinstance(response, Apply):
        return "{}"
    moving = [at for at, operand in enumerate(response.operands) if names_in(operand)]
    if len(moving) != 1 or (inner := back_transform(response.operands[moving[0]])) is None:
        return None
    if response.operator in _INVERSES:
        return inner.format(_INVERSES[response.operator])
    match response.operator, moving[0], response.operands[-1 - moving[0]]:
        case "/", 0, Apply("log", (Constant(_, base),)):
            undone = f"{{}} * log({base})"
        case "+" | "-" | "*" | "/" | "^", 0, Constant(_, number):
            undone = {"+": "{} - #", "-": "{} + #", "*": "{} / #", "/": "{} * #", "^": "({})^(1 / #)"}[
                response.operator
            ]
            undone = undone.replace("#", number)
        case "+" | "-" | "*" | "/", 1, Constant(_, number):
            undone = {"+": "{} - #", "-": "# - {}", "*": "{} / #", "/": "# / {}"}[response.operator].replace(
                "#", number
            )
        case _:
            return None
    return inner.format(f"({undone})")
