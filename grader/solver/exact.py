"""Keys written exactly, radicals and logarithms included, as text that sympy can read."""

from fractions import Fraction
from typing import Any

from grader.formulas.tree import Apply, Name, Node
from grader.solver.column import LONG, Column
from grader.solver.keys import Keys

# sympy is asked to tidy an expression only up to this length.
LONGEST_TIDIED = 1500

_PATTERNS = {
    "+": "({} + {})",
    "-": "({} - {})",
    "*": "({}*{})",
    "/": "({}/{})",
    "^": "({}**{})",
    "neg": "(-{})",
    "sqrt": "sqrt({})",
    "abs": "Abs({})",
    "log": "log({})",
    "log10": "(log({})/log(10))",
    "exp": "exp({})",
}

Written = str | list[str]


class _Inexact(Exception):
    """A distribution is involved."""


def exact_text(keys: Keys, name: str) -> str | None:
    """None where a distribution or a logarithm of data is involved. A column is a bracketed list."""
    if keys.book[name].kind == "line":
        intercept, slope = (exact_text(keys, part) for part in keys.book.line_parts(name))
        return intercept and slope and f"{intercept} + ({slope})*{keys.book.manifest.line_in}"
    if not keys.approximate.isdisjoint(keys.method.sources(name)) or _is_too_long(keys, name):
        return None
    if isinstance(value := keys[name], Fraction | Column):
        return str(value) if isinstance(value, Fraction) else f"[{', '.join(value.texts)}]"
    try:
        written = _written(keys, Name(name))
    except _Inexact:
        return None
    if isinstance(written, list):
        return f"[{', '.join(written)}]"
    return str(to_sympy(written)) if len(written) <= LONGEST_TIDIED else written


def _is_too_long(keys: Keys, name: str) -> bool:
    """On a long table with several predictors, each row's exact value runs to hundreds of digits."""
    if keys.rows <= LONG or len(keys.book.data_columns) <= 2:
        return False
    return name in keys.book.per_observation or (
        not isinstance(keys[name], Fraction) and _goes_by_rows(keys, name)
    )


def _goes_by_rows(keys: Keys, name: str) -> bool:
    return any(
        source in keys.book and source in keys.book.per_observation for source in keys.method.sources(name)
    )


def to_sympy(text: str) -> Any:
    """Only for this module's own text, which holds nothing but digits and the patterns above."""
    import sympy

    return sympy.sympify(text)


def _written(keys: Keys, node: Node) -> Written:
    value = keys.evaluate(node)
    if isinstance(value, Fraction):
        return f"({value})"
    if isinstance(value, Column):
        return [f"({text})" for text in value.texts]
    if isinstance(node, Name):
        return _written(keys, keys.method.steps[node.name].routes[0].tree)
    if not isinstance(node, Apply) or node.operator not in {*_PATTERNS, "sum", "groups"}:
        raise _Inexact
    operands = [_written(keys, operand) for operand in node.operands]
    if node.operator in ("sum", "groups"):
        terms = _rows(operands[0], keys.rows)
        return _added(terms if node.operator == "sum" else [terms[row] for row in keys.groups.first_rows])
    pattern = _PATTERNS[node.operator]
    if all(isinstance(operand, str) for operand in operands):
        return pattern.format(*operands)
    return list(map(pattern.format, *(_rows(operand, keys.rows) for operand in operands)))


def _rows(written: Written, rows: int) -> list[str]:
    return [written] * rows if isinstance(written, str) else written


def _added(terms: list[str]) -> str:
    """`Add(...)`, since a long chain of plus signs is too deep for Python's parser."""
    return f"Add({', '.join(terms)})"
