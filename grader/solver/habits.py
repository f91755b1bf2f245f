"""A fixed panel of careful calculators, who differ in the routes they take and in what they round.

Each is one position in an array. The first takes every first route and rounds nothing.
"""

import hashlib
import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from grader.solver.distributions import DISTRIBUTIONS

# The last rows of a long table of t, and of a short one.
TABLES = ((30, 40, 50, 60, 80, 100, 120), (30, 40, 60, 120))
LAST_ROW = TABLES[0][-1]

_UNROUNDED = 1e12


class Rounding(NamedTuple):
    """What is kept of a value that is written down. The sheet allows `figures` alone."""

    figures: int
    decimals: int | None = None  # in place of figures
    cuts: bool = False  # whether some calculators cut digits off rather than round


@cache
def _chances(label: str, size: int) -> Any:
    """A number in [0, 1) for each calculator. From a hash, so that no numpy release can move a mark."""
    chances = np.frombuffer(hashlib.shake_128(label.encode()).digest(4 * size), "<u4") / 2**32
    chances[0] = 0
    return chances


@cache
def _pickers(label: str, ways: int, size: int) -> list[Any]:
    picks = (_chances(f"route {label}", size) * ways).astype(int)
    return [picks == way for way in range(1, ways)]


@cache
def _rounding(label: str, size: int) -> tuple[Any, Any]:
    """How much finer than the sheet's rule each calculator rounds, and which way a tie goes."""
    thoroughness = np.minimum(0.4 + 1.2 * _chances("thoroughness", size), 1)
    finer = np.where(_chances(f"figures {label}", size) < 0.08, 10.0, 1.0)
    finer[_chances(f"round {label}", size) > thoroughness] = _UNROUNDED
    finer[0] = _UNROUNDED
    return finer, np.where(_chances(f"tie {label}", size) < 0.5, 1e-7, -1e-7)


@cache
def _cuts(size: int) -> Any:
    """Rounding after half a place is taken off is cutting. Just under half spares a value that ends there."""
    return np.where(_chances("cuts", size) > 0.6, 0.5 - 1e-6, 0)


def choose(label: str, ways: list[Any], size: int) -> Any:
    """Each calculator's result by the way that it takes."""
    chosen = ways[0]
    for picker, way in zip(_pickers(label, len(ways), size), ways[1:], strict=True):
        if way is not chosen:
            chosen = np.where(picker, way, chosen)
    return chosen


def write_down(label: str, values: Any, rounding: Rounding, size: int) -> Any:
    """Each calculator's value as it carries it on: rounded or not."""
    figures, decimals, cuts = rounding
    if decimals is not None:
        scale = 10.0**decimals
    elif getattr(values, "ndim", 0) >= 2:
        sizes = np.abs(values[..., :1])
        scale = 10.0 ** (figures - 1 - np.floor(np.log10(np.where(sizes > 1e-200, sizes, 1))))
    elif 1e-200 < (exact := abs(_first(values))) < math.inf:
        scale = 10.0 ** (figures - 1 - math.floor(math.log10(exact)))
    else:
        return values
    finer, tie = _rounding(label, size)
    scale = scale * finer
    scaled = values * scale
    scaled += tie
    if cuts:
        scaled -= np.sign(scaled) * _cuts(size)
    np.rint(scaled, scaled)
    scaled /= scale
    return scaled


def behind_digits(label: str, value: float, reach: float, size: int) -> Any:
    """A typed number for half the calculators, and for the rest an unrounded value that it may stand for."""
    return value + reach * _offsets(label, size) if reach else value


@cache
def _offsets(label: str, size: int) -> Any:
    offsets = np.clip(2.2 * _chances(f"offset {label}", size) - 1.1, -1, 1)
    offsets[_chances(f"as typed {label}", size) < 0.5] = 0
    offsets[-2:] = -1, 1  # even a small panel reaches both ends
    return offsets


def _first(values: Any) -> Any:
    return values.item(0) if getattr(values, "ndim", 0) else values


@lru_cache(maxsize=2048)
def t_from_table(probability: float, df: float, size: int, by_hand: bool) -> Any:
    """The quantile as each calculator finds it: exactly, or to three decimals from a printed table.

    Past the table's last row, that row and the ∞ row count, even where the rest is done with software.
    """
    quantile, rows = DISTRIBUTIONS["t_quantile"], [df]
    if size == 1 or not (by_hand or df > LAST_ROW):
        return float(quantile(probability, df))
    for table in (table for table in TABLES if df > table[0]):
        rows += [max(row for row in table if row <= df), next((row for row in table if row >= df), math.inf)]
    ways = [quantile(probability, df), *(round(quantile(probability, row), 3) for row in dict.fromkeys(rows))]
    return choose("t table", ways, size)
