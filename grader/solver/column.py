"""One exact rational for each observation."""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

# Adding fractions with many different denominators takes quadratic time and gives a number of
# millions of digits. Past this many, the sum is kept as its terms and evaluated in floats.
MOST_DENOMINATORS = 40


class Column:
    """Python integers over a shared denominator, or over one each. Nothing is reduced until it is read.

    Mixed with a float it becomes an array of floats.
    """

    __array_ufunc__ = None  # makes numpy hand mixed arithmetic to the methods below

    def __init__(self, above: Any, below: Any) -> None:
        self.above, self.below = above, below

    @classmethod
    def of(cls, decimals: Sequence[str]) -> "Column":
        ratios = [Decimal(text).as_integer_ratio() for text in decimals]
        below = math.lcm(*{denominator for _, denominator in ratios})
        return cls(np.array([above * (below // own) for above, own in ratios], dtype=object), below)

    @classmethod
    def filled(cls, value: Fraction, rows: int) -> "Column":
        return cls(np.full(rows, value.numerator, dtype=object), value.denominator)

    def __len__(self) -> int:
        return len(self.above)

    def __getitem__(self, row: int) -> Fraction:
        return Fraction(self.above[row], self.below if isinstance(self.below, int) else self.below[row])

    def floats(self) -> Any:
        return (self.above / self.below).astype(float)

    @cached_property
    def texts(self) -> list[str]:
        divisor = np.gcd(self.above, np.array(self.below, dtype=object)) * np.where(self.below < 0, -1, 1)
        pairs = zip((self.above // divisor).tolist(), (self.below // divisor).tolist(), strict=True)
        return [f"{above}/{below}" if below != 1 else str(above) for above, below in pairs]

    def total(self) -> Fraction | float:
        if isinstance(self.below, int):
            return Fraction(self.above.sum(), self.below)
        by_denominator: dict[int, int] = defaultdict(int)
        for above, below in zip(self.above.tolist(), self.below.tolist(), strict=True):
            by_denominator[below] += above
        # Small denominators, such as group sizes, stay cheap however many there are.
        if sum(abs(below) > 10**6 for below in by_denominator) > MOST_DENOMINATORS:
            return math.fsum(self.floats())
        return sum((Fraction(above, below) for below, above in by_denominator.items()), Fraction(0))

    def with_one_denominator(self) -> "Column":
        if isinstance(self.below, int):
            return self
        below = math.lcm(*set(self.below.tolist()))
        return Column(self.above * (below // self.below), below)

    def __add__(self, other: Any) -> Any:
        if (ratio := _ratio(other)) is None:
            return self.floats() + other
        above, below = ratio
        if isinstance(below, int) and isinstance(self.below, int):
            shared = math.lcm(below, self.below)
            return Column(self.above * (shared // self.below) + above * (shared // below), shared)
        return Column(self.above * below + above * self.below, self.below * below)

    def __mul__(self, other: Any) -> Any:
        if (ratio := _ratio(other)) is None:
            return self.floats() * other
        return Column(self.above * ratio[0], self.below * ratio[1])

    def __pow__(self, exponent: int) -> "Column":
        if exponent >= 0:
            return Column(self.above**exponent, self.below**exponent)
        if (self.above == 0).any():
            raise ZeroDivisionError
        return Column(np.full(len(self), 1, dtype=object) * self.below, self.above) ** -exponent

    def __neg__(self) -> "Column":
        return Column(-self.above, self.below)

    def __abs__(self) -> "Column":
        return Column(abs(self.above), abs(self.below))

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * other**-1

    def __rtruediv__(self, other: Any) -> Any:
        return self**-1 * other

    __radd__ = __add__
    __rmul__ = __mul__


def _ratio(value: Any) -> tuple[Any, Any] | None:
    if isinstance(value, Column):
        return value.above, value.below
    return (value.numerator, value.denominator) if isinstance(value, Fraction | int) else None
