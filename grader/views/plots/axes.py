"""The limits, ticks and grid lines of one axis of a plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from grader.models.exhibits import Point

_ROOM = 0.04  # of the range, so that no point sits on the frame
_MOST_GRID_LINES = 100
_NOISE = 1e-6  # of a step


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]  # each has a label and a line
    between: tuple[float, ...] = ()  # fainter lines, of a grid to be read off

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def labels(self) -> list[str]:
        """With a decimal point, and the same number of decimals in each."""
        largest = max(map(abs, self.ticks), default=1) or 1
        exact = (self.high - self.low) * _NOISE
        if not 1e-4 <= largest < 1e7:
            figures = next(
                (n for n in range(1, 16) if all(abs(float(f"{t:.{n}g}") - t) <= exact for t in self.ticks)),
                16,
            )
            if not 1 <= largest < 10**figures:
                return [f"{tick:.{figures}g}" for tick in self.ticks]
        decimals = next((n for n in range(16) if all(abs(round(t, n) - t) <= exact for t in self.ticks)), 16)
        return [f"{round(tick, decimals) or 0:.{decimals}f}" for tick in self.ticks]


def fitted_axis(
    values: Sequence[float],
    most_ticks: int,
    *,
    limits: Point | None = None,
    grid: float | None = None,
    whole: bool = False,
) -> Axis:
    """`whole` keeps the ticks to whole numbers, for counts and row numbers."""
    low, high = limits if limits and limits[0] < limits[1] else roomy(values)
    if not grid or (high - low) / grid > _MOST_GRID_LINES:
        step = _round_step((high - low) / most_ticks)
        return Axis(low, high, _multiples(max(step, 1) if whole else step, low, high))
    if not limits:
        low, high = math.floor(low / grid) * grid, math.ceil(high / grid) * grid
    steps = [grid * every for every in (1, 2, 4, 5, 10, 20, 40, 50, 100)]
    roomy_steps = [step for step in steps if (high - low) / step <= most_ticks + 2 + _NOISE]
    step = next((step for step in roomy_steps[:2] if math.isclose(step, _round_step(step))), roomy_steps[0])
    return Axis(low, high, _multiples(step, low, high), _multiples(grid, low, high))


def roomy(values: Sequence[float]) -> Point:
    low, high = min(values, default=0), max(values, default=1)
    room = (high - low) * _ROOM if high - low > abs(high) * 1e-12 else abs(high) * _ROOM or 1
    return low - room, high + room


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - _NOISE))


def _multiples(step: float, low: float, high: float) -> tuple[float, ...]:
    first, last = math.ceil(low / step - _NOISE), math.floor(high / step + _NOISE)
    return tuple(count * step for count in range(first, last + 1))
