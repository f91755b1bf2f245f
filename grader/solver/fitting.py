"""Why a table cannot be fitted, in words that name the cause."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from grader.common.errors import GraderError, suggestion
from grader.formulas.book import Book
from grader.formulas.model import ModelVariable
from grader.formulas.tree import Apply, Name, Node, evaluate, names_in, walk
from grader.solver.binding import Binding
from grader.solver.floats import FOR_COLUMNS
from grader.solver.keys import Keys
from grader.solver.least_squares import Collinear, LeastSquares
from grader.solver.model_matrix import ModelMatrix
from grader.solver.roles import at_setting
from grader.tables.records import Data

# Logarithms are held to 16 digits, so a column made of others is left with about this share of its size.
_ROUNDING = Fraction(1, 10**26)
_NEEDS = {"log": "positive", "log10": "positive", "sqrt": "positive or 0"}


def check_fittable(data: Data) -> None:
    """A straight line."""
    if len(data.x) != len(data.y):
        raise GraderError(f"x has {len(data.x)} values and y has {len(data.y)}. They must pair up.")
    if len(data.x) < 3:
        raise GraderError(f"A regression needs at least 3 observations (n ≥ 3), and there are {len(data.x)}.")
    first = Decimal(data.x[0])
    if all(Decimal(value) == first for value in data.x):
        raise GraderError(f"x is constant (always {data.x[0]}), so no slope can be fitted.")


def check_enough_rows(binding: Binding, data: Data) -> None:
    if data.rows <= (full := binding.full).size:
        raise GraderError(
            f"The model has {full.size} coefficients, so it needs at least {full.size + 1} rows, "
            f"and there are {data.rows}."
        )


def check_model(binding: Binding, keys: Keys, data: Data, rows: Sequence[int] = ()) -> None:
    """`keys` are from the whole of `data`. `rows` are the observations' rows in their file."""
    full, reduced = binding.full, binding.reduced
    if any(name not in keys for name in keys.book.columns):
        places = [f"row {row}" for row in rows] or [f"observation {row + 1}" for row in range(data.rows)]
        for design in filter(None, (full, reduced)):
            _check_defined(design, data, places)
    columns = _columns(full, keys)
    _check_independent(full, columns, keys)
    if reduced:
        _check_independent(reduced, _columns(reduced, keys), keys)
        _check_nested(full, reduced, keys)


def settings_at(design: ModelMatrix, point: Mapping[str, object], book: Book) -> dict[str, object]:
    """A value for each of the model's predictors, as the book's settings."""
    assert book.manifest.model
    values = {name: _level_or_number(design, name, value) for name, value in point.items()}
    numbers = {name: (str(value),) for name, value in values.items() if name not in design.text_levels}
    _check_defined(design, numbers, ["at"])
    return {at_setting(name, book.manifest.model): value for name, value in values.items()}


def _level_or_number(design: ModelMatrix, name: str, value: object) -> str:
    column, text = design.column_name(name), str(value)
    if name not in design.text_levels:
        try:
            text = (
                f"{Decimal(text.replace('−', '-')).normalize() + 0:f}"
                if np.isfinite(float(text.replace("−", "-")))
                else ""
            )
        except (ArithmeticError, ValueError):
            text = ""
        if not text:
            raise GraderError(f"at: `{column}` needs a number, and `{value}` is not one.")
    if name in design.levels and text not in design.levels[name]:
        hint = suggestion(text, design.levels[name])
        raise GraderError(f"at: the data have no level `{value}` of `{column}`. {hint}")
    return text


def _check_defined(design: ModelMatrix, data: Mapping[str, Sequence[str]], places: Sequence[str]) -> None:
    numbers = {name: np.array(data[name], dtype=float) for name in data if name not in design.text_levels}
    for variable in (design.model.response, *(variable for term in design.model.terms for variable in term)):
        if not numbers.keys() >= set(names_in(variable.tree)):
            continue
        for node in reversed(list(walk(variable.tree))):  # the innermost first
            with np.errstate(all="ignore"):
                bad = np.flatnonzero(~np.isfinite(evaluate(node, numbers.__getitem__, FOR_COLUMNS)))
            if len(bad):
                raise GraderError(_undefined(design, variable, node, data, int(bad[0]), places))


def _undefined(
    design: ModelMatrix,
    variable: ModelVariable,
    node: Node,
    data: Mapping[str, Sequence[str]],
    row: int,
    places: Sequence[str],
) -> str:
    values = ", ".join(f"{design.column_name(name)} = {data[name][row]}" for name in names_in(variable.tree))
    operator = node.operator if isinstance(node, Apply) else ""
    if operator in _NEEDS:
        why = f"{operator} needs a value that is {_NEEDS[operator]}"
    else:
        why = "it divides by 0" if operator == "/" else "the result is not a real number, or passes 1e308"
    return f"{places[row]}: `{design.named(variable.label)}` has no value where {values}: {why}."


def _columns(design: ModelMatrix, keys: Keys) -> list[Any]:
    names: dict[Node, str] = {tree: name for name, tree in reversed(dict(keys.book.columns).items())}
    return [Fraction(1)] * design.model.intercept + [
        keys.evaluate(Name(names[s.tree])) for s in design.slopes
    ]


def _labels(design: ModelMatrix) -> list[str]:
    return ["the intercept"] * design.model.intercept + [f"`{design.named(s.label)}`" for s in design.slopes]


def _check_independent(design: ModelMatrix, columns: list[Any], keys: Keys) -> None:
    fit = keys.least_squares
    try:
        shares = fit.unexplained_shares(*columns)
        place = next((at for at, share in enumerate(shares) if keys.approximate and share < _ROUNDING), None)
    except Collinear as collinear:
        place = collinear.place
    if place is not None:
        raise GraderError(_collinear(_labels(design), columns, place, fit))


def _collinear(labels: list[str], columns: list[Any], place: int, fit: LeastSquares) -> str:
    column, before = columns[place], columns[:place]
    if not fit.sse(column):
        return f"{labels[place]} is 0 in every row, so its coefficient cannot be estimated."
    if not fit.sse(column, Fraction(1)):
        return (
            f"{labels[place]} is constant, so it is collinear with the intercept. Leave it out of the model."
        )
    sizes = [
        fit.coefficient(column, Fraction(at), *before) ** 2 * fit.sse(c) for at, c in enumerate(before, 1)
    ]
    others = [label for label, size in zip(labels, sizes, strict=False) if size > fit.sse(column) / 10**18]
    return (
        f"{labels[place]} is collinear with {' and '.join(others)}: it can be worked out from "
        f"{'them' if len(others) > 1 else 'it'}, so their effects cannot be told apart. "
        "Leave one out of the model."
    )


def _check_nested(full: ModelMatrix, reduced: ModelMatrix, keys: Keys) -> None:
    if reduced.model.response.tree != full.model.response.tree:
        raise GraderError("The reduced model must have the same response as the full one.")
    fit, columns = keys.least_squares, _columns(full, keys)
    for label, column in zip(_labels(reduced), _columns(reduced, keys), strict=True):
        if fit.sse(column, *columns) > _ROUNDING * fit.sse(column):
            raise GraderError(f"The reduced model is not nested in the full one, which lacks {label}.")
    if reduced.size >= full.size:
        raise GraderError("The reduced model is the same as the full one. Leave a term out of it.")
