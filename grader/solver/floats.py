"""The book's functions in floats, on many tables or calculators at once.

A column has its rows along the first axis, and any further axes broadcast. An operand that is the same
in every row has fewer axes than the columns beside it.
"""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grader.formulas.book import Book
from grader.formulas.tree import ROW, evaluate
from grader.solver.distributions import DISTRIBUTIONS

ELEMENTWISE: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("sqrt", "abs", "sign", "log", "log10", "exp", "tanh", "floor")},
    "atanh": np.arctanh,
    **DISTRIBUTIONS,
}

FOR_COLUMNS: dict[str, Any] = ELEMENTWISE | {
    "constant": float,
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": np.divide, "^": np.power},
    "neg": operator.neg,
    "==": lambda left, right: 1.0 * (left == right),
}


def derive(book: Book, data: Mapping[str, Any]) -> dict[str, Any]:
    """The book's columns from the data's own, in which a level is its place in `book.levels`, from 1."""
    with np.errstate(all="ignore"):
        columns = {name: evaluate(tree, data.__getitem__, FOR_COLUMNS) for name, tree in book.columns.items()}
    first = next(iter(data.values()))
    return columns | {ROW: np.arange(1.0, len(first) + 1).reshape(-1, *[1] * (first.ndim - 1))}


def rank(column: Any) -> Any:
    order = np.argsort(column, axis=0, kind="stable")
    ordered = np.take_along_axis(column, order, axis=0)
    places = np.arange(1.0, len(column) + 1).reshape(-1, *[1] * (column.ndim - 1))
    # Residuals that are equal may differ in their last bits.
    steps = np.diff(ordered, axis=0) > 1e-13 * np.abs(ordered).max(axis=0)
    edge = np.ones((1, *column.shape[1:]), bool)
    first = np.maximum.accumulate(np.where(np.concatenate([edge, steps]), places, 0), axis=0)
    last = np.minimum.accumulate(np.where(np.concatenate([steps, edge]), places, np.inf)[::-1], axis=0)[::-1]
    ranks = np.empty(column.shape)
    np.put_along_axis(ranks, order, (first + last) / 2, axis=0)
    return ranks


def _median(column: Any, where: Any = True) -> Any:
    values = np.sort(np.where(where, column, np.inf), axis=0)
    count = np.broadcast_to(np.asarray(where, bool), values.shape).sum(axis=0, keepdims=True)
    middle = sum(np.take_along_axis(values, place, axis=0) for place in ((count - 1) // 2, count // 2))
    return np.where(count > 0, middle / 2, np.nan)[0][()]


def _design(columns: tuple[Any, ...], *more: Any) -> list[Any]:
    """As a stack of matrices with the rows second to last, and `more` as stacks of one column."""
    spread = np.broadcast_arrays(*columns, *more)
    matrices = [
        np.stack(spread[: len(columns)], axis=-1),
        *(each[..., None] for each in spread[len(columns) :]),
    ]
    return [np.moveaxis(matrix.astype(float), 0, -2) for matrix in matrices]


def _factored(design: Any) -> tuple[Any, Any]:
    """Q, and the inverse of R. It is not a number for a table whose columns are collinear."""
    q, r = np.linalg.qr(np.nan_to_num(design, posinf=0, neginf=0))
    diagonal = np.abs(np.diagonal(r, axis1=-2, axis2=-1))
    sound = (diagonal > 1e-13 * np.linalg.norm(design, axis=-2)).all(axis=-1)[..., None, None]
    inverse = np.linalg.inv(np.where(sound, r, np.eye(r.shape[-1])))
    return np.where(sound, q, np.nan), np.where(sound, inverse, np.nan)


def _coefficient(response: Any, place: float, *columns: Any) -> Any:
    design, y = _design(columns, response)
    q, inverse = _factored(design)
    return (inverse @ (q.mT @ y))[..., int(place) - 1, 0][()]


def _sse(response: Any, *columns: Any) -> Any:
    if not columns:
        return (response**2).sum(axis=0)
    design, y = _design(columns, response)
    q, _ = _factored(design)
    return ((y - q @ (q.mT @ y)) ** 2).sum(axis=(-2, -1))


def press(response: Any, *columns: Any) -> Any:
    """Not a number where one observation alone fixes a coefficient, and so cannot be left out."""
    design, y = _design(columns, response)
    q, _ = _factored(design)
    free = 1 - (q**2).sum(axis=-1, keepdims=True)
    return (((y - q @ (q.mT @ y)) / np.where(free > 1e-12, free, np.nan)) ** 2).sum(axis=(-2, -1))


def _inverse(one: float, other: float, *columns: Any) -> Any:
    _, inverse = _factored(*_design(columns))
    return (inverse[..., int(one) - 1, :] * inverse[..., int(other) - 1, :]).sum(axis=-1)


def leverage(*columns: Any) -> Any:
    q, _ = _factored(*_design(columns))
    return np.moveaxis((q**2).sum(axis=-1), -1, 0)


def _leverage_at(*operands: Any) -> Any:
    half = len(operands) // 2
    _, inverse = _factored(*_design(operands[half:]))
    point = np.stack(np.broadcast_arrays(*operands[:half]), axis=-1)[..., None, :]
    return ((point @ inverse) ** 2).sum(axis=(-2, -1))


OVER_COLUMNS: dict[str, Callable[..., Any]] = {
    "median": _median,
    "quantile": lambda column, probability: np.quantile(column, probability, axis=0),
    "rank": rank,
    "lag": lambda column: np.concatenate([column[:1], column[:-1]]),
    "normal_score": lambda column: DISTRIBUTIONS["z_quantile"]((rank(column) - 0.375) / (len(column) + 0.25)),
    "ls_coefficient": _coefficient,
    "ls_sse": _sse,
    "ls_press": press,
    "ls_inverse": _inverse,
    "ls_leverage": leverage,
    "ls_leverage_at": _leverage_at,
}
