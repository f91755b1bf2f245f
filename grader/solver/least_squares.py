"""Exact least squares on any columns: coefficients, the inverse of X′X, leverages and the residual sum."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from grader.solver import floats
from grader.solver.column import Column

# Rows times squared columns. Past this, exact leverages would take seconds and fill megabytes.
MOST_EXACT_LEVERAGE_WORK = 200_000


class Collinear(ZeroDivisionError):
    """The column at `place`, from 0, is a combination of those before it."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place


class LeastSquares:
    """For one table. It keeps each sum of products and each inverse, which every quantity asks for again."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        # Each entry holds its operands too, so that their ids stay theirs.
        self._columns: dict[Any, tuple[Any, Column]] = {}
        self._products: dict[frozenset[int], int] = {}
        self._inverses: dict[tuple[int, ...], tuple[list[list[int]], list[int]]] = {}

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {
            "ls_coefficient": self.coefficient,
            "ls_sse": self.sse,
            "ls_press": self.press,
            "ls_inverse": self.inverse,
            "ls_leverage": self.leverage,
            "ls_leverage_at": self.leverage_at,
        }

    def coefficient(self, response: Any, place: Fraction, *operands: Any) -> Fraction:
        y, columns = self._exact(response), self._design(operands)
        adjugate, determinant = self._inverted(columns)
        at = _index(place, columns)
        above = sum(entry * self._product(c, y) for entry, c in zip(adjugate[at], columns, strict=True))
        return Fraction(above * columns[at].below, determinant * y.below)

    def sse(self, response: Any, *operands: Any) -> Fraction:
        y, columns = self._exact(response), self._design(operands)
        explained = self._quadratic(columns, [self._product(column, y) for column in columns])
        return (self._product(y, y) - explained) / Fraction(y.below**2)

    def press(self, response: Any, *operands: Any) -> float:
        """In floats: each row has a denominator of its own, so the exact sum would be huge."""
        columns = self._design(operands)
        self._inverted(columns)
        return float(floats.press(self._exact(response).floats(), *_centred(columns)))

    def inverse(self, one: Fraction, other: Fraction, *operands: Any) -> Fraction:
        columns = self._design(operands)
        adjugate, determinant = self._inverted(columns)
        i, j = _index(one, columns), _index(other, columns)
        return Fraction(adjugate[i][j] * columns[i].below * columns[j].below, determinant)

    def leverage(self, *operands: Any) -> Any:
        columns = self._design(operands)
        adjugate, determinant = self._inverted(columns)
        if self._rows * len(columns) ** 2 > MOST_EXACT_LEVERAGE_WORK:
            found = floats.leverage(*_centred(columns))
            return np.where(found > 1 - 1e-12, 1.0, found)
        design = np.stack([column.above for column in columns], axis=1)
        return Column((design.dot(np.array(adjugate, dtype=object)) * design).sum(axis=1), determinant)

    def leverage_at(self, *operands: Any) -> Fraction:
        half = len(operands) // 2
        columns = self._design(operands[half:])
        return self._quadratic(
            columns, [Fraction(v) * c.below for v, c in zip(operands, columns, strict=False)]
        )

    def unexplained_shares(self, *operands: Any) -> list[Fraction]:
        """Of each column's sum of squares, the share that the columns before it leave. Raises `Collinear`."""
        columns = self._design(operands)
        self._inverted(columns)
        minors = [1, *self._inverses[tuple(map(id, columns))][1]]
        return [Fraction(minors[i + 1], minors[i] * self._product(c, c)) for i, c in enumerate(columns)]

    def _design(self, operands: Sequence[Any]) -> list[Column]:
        return [self._exact(operand) for operand in operands]

    def _exact(self, value: Any) -> Column:
        key = id(value) if isinstance(value, Column | np.ndarray) else Fraction(value)
        if key not in self._columns:
            column = Column.filled(key, self._rows) if isinstance(key, Fraction) else Column.exactly(value)
            self._columns.setdefault(key, (value, column.with_one_denominator()))
        return self._columns[key][1]

    def _product(self, one: Column, other: Column) -> int:
        """Of their numerators."""
        key = frozenset({id(one), id(other)})
        if key not in self._products:
            self._products[key] = one.dot(other)
        return self._products[key]

    def _inverted(self, columns: list[Column]) -> tuple[list[list[int]], int]:
        key = tuple(map(id, columns))
        if key not in self._inverses:
            self._inverses[key] = _adjugate([[self._product(a, b) for b in columns] for a in columns])
        adjugate, minors = self._inverses[key]
        return adjugate, minors[-1] if minors else 1

    def _quadratic(self, columns: list[Column], vector: Sequence[Any]) -> Fraction:
        adjugate, determinant = self._inverted(columns)
        terms = (
            a * entry * b
            for a, row in zip(vector, adjugate, strict=True)
            for entry, b in zip(row, vector, strict=True)
        )
        return Fraction(sum(terms)) / determinant


def _index(place: Fraction, columns: list[Column]) -> int:
    if not 1 <= place <= len(columns):
        raise ValueError
    return int(place) - 1


def _centred(columns: list[Column]) -> list[Any]:
    """Beside a constant column, shifting the others changes no leverage and saves their digits."""
    constant = [bool((column.above == column.above[0]).all()) for column in columns]
    shifts = (c[0] if any(constant) and not fixed else 0 for c, fixed in zip(columns, constant, strict=True))
    return [(column - shift).floats() for column, shift in zip(columns, shifts, strict=True)]


def _adjugate(gram: list[list[int]]) -> tuple[list[list[int]], list[int]]:
    """With the leading minors, the last of which is the determinant.

    Bareiss's elimination, in which every division is exact. X′X needs no exchange of rows.
    """
    size, previous, minors = len(gram), 1, []
    rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(gram)]
    for place in range(size):
        pivot_row = rows[place]
        if not (pivot := pivot_row[place]):
            raise Collinear(place)
        for i, row in enumerate(rows):
            if i != place:
                rows[i] = [
                    (pivot * a - row[place] * b) // previous for a, b in zip(row, pivot_row, strict=True)
                ]
        previous = pivot
        minors.append(pivot)
    return [row[size:] for row in rows], minors
