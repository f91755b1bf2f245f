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
# From this many rows on, it pays to try machine integers first.
LONG = 1000


class Column:
    """Python integers over a shared denominator, or over one each. Nothing is reduced until it is read.

    Mixed with a float it becomes an array of floats.
    """

    __array_ufunc__ = None  # makes numpy hand mixed arithmetic to the methods below

    def __init__(self, above: Any, below: Any) -> None:
        self.above, self.below = above, below

    @classmethod
    def of(cls, decimals: Sequence[str]) -> "Column":
        if len(decimals) > LONG and (quick := _short_decimals(decimals)):
            return cls(*quick)
        return cls._of_ratios([Decimal(text).as_integer_ratio() for text in decimals])

    @classmethod
    def exactly(cls, values: Any) -> "Column":
        """Floats as the binary fractions that they are, and truths as 0 and 1."""
        if isinstance(values, Column):
            return values
        return cls._of_ratios([value.as_integer_ratio() for value in values.astype(float).tolist()])

    @classmethod
    def _of_ratios(cls, ratios: Sequence[tuple[int, int]]) -> "Column":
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

    def dot(self, other: "Column") -> int:
        """The sum of the products of the numerators."""
        if len(self) > LONG:
            (one, size), (two, other_size) = self._in_machine_integers, other._in_machine_integers
            if size * other_size * len(self) < 2**62 and one is not None and two is not None:
                return int(one @ two)
        return int(self.above.dot(other.above))

    @cached_property
    def _in_machine_integers(self) -> tuple[Any, int]:
        size = max(self.above.max(), -self.above.min())
        return self.above.astype(np.int64) if size < 2**62 else None, size

    def taken(self, rows: Any) -> "Column":
        return Column(self.above[rows], self.below if isinstance(self.below, int) else self.below[rows])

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


def _short_decimals(decimals: Sequence[str]) -> tuple[Any, int] | None:
    """Numerators and their denominator, by way of floats, where those are sure to hold every digit."""
    texts = np.array(decimals)
    points = np.strings.find(texts, ".")
    below = 10 ** int(np.where(points < 0, 0, np.strings.str_len(texts) - points - 1).max())
    if below > 1e14 or "e" in "".join(decimals).lower():
        return None
    scaled = np.array(list(map(float, decimals))) * below
    return (np.rint(scaled).astype(np.int64).astype(object), below) if np.abs(scaled).max() < 1e14 else None


def _ratio(value: Any) -> tuple[Any, Any] | None:
    if isinstance(value, Column):
        return value.above, value.below
    return (value.numerator, value.denominator) if isinstance(value, Fraction | int) else None
