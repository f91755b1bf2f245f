"""Drawing a table of plausible data."""

from typing import Any

import numpy as np
from numpy.random import Generator

from grader.models.design import DrawSpec
from grader.models.errors import Unusable
from grader.models.patterns import draw_errors, row_order
from grader.models.scenario import Scenario, Variable
from grader.solver.calculations import Precision
from grader.tables.records import Data

TRIES_FOR_A_TIDY_MEAN = 30
# Scatter must be this many steps of y's last digit, or rounding is all that a residual shows.
LEAST_SCATTER = 1.5


def draw_data(design: DrawSpec, scenario: Scenario, precision: Precision, rng: Generator) -> Data:
    """For work by hand the means are made to end within the sheet's figures, as in a textbook.

    Otherwise Σy² − nȳ² with a rounded mean would be too far off to tell from a mistake.
    """
    distinct = int(rng.integers(*design.groups or design.n, endpoint=True))
    x_steps = _draw_x(distinct, design, scenario.x, rng)
    for _ in range(TRIES_FOR_A_TIDY_MEAN if precision.by_hand else 0):
        if _is_tidy(int(x_steps.sum()), len(x_steps), scenario.x, precision.figures):
            break
        x_steps = _draw_x(distinct, design, scenario.x, rng)
    x = _scaled(x_steps * scenario.x.spacing, scenario.x)
    y = _draw_y(x, design, scenario, rng)
    y_steps = np.rint((np.exp(y) if scenario.y.log else y) / scenario.y.spacing)
    if precision.by_hand:
        _nudge_to_tidy(y_steps, scenario.y, precision.figures, rng)
    low, high = grid(scenario.y)
    if y_steps.min() < low or y_steps.max() > high:
        raise Unusable(f"{scenario.y.name} leaves its plausible range")
    rows = row_order(x, y, design.order, rng)
    return Data(as_decimals(x_steps[rows], scenario.x), as_decimals(y_steps[rows], scenario.y))


def subsample(table: Data, rows: int, rng: Generator) -> Data:
    if rows >= table.rows:
        raise Unusable(f"a sample of {rows} needs a table with more than its {table.rows} rows")
    chosen = np.sort(rng.choice(table.rows, rows, replace=False))
    return Data.of({name: tuple(cells[row] for row in chosen) for name, cells in table.items()})


def grid(variable: Variable) -> tuple[int, int]:
    """The ends of the range, counted in steps."""
    assert variable.range
    return int(np.ceil(variable.range[0] / variable.spacing - 1e-9)), int(
        variable.range[1] / variable.spacing + 1e-9
    )


def _scaled(values: Any, variable: Variable) -> Any:
    """On the scale where the relation is straight."""
    return np.log(values) if variable.log else np.asarray(values)


def _draw_x(k: int, design: DrawSpec, x: Variable, rng: Generator) -> Any:
    low, high = grid(x)
    if design.groups:
        widest = (high - low) // (k - 1)
        if widest < 1:
            raise Unusable(f"{x.name} has too few possible values for {k} groups")
        gap = int(rng.integers((widest + 1) // 2, widest, endpoint=True))
        start = int(rng.integers(low, high - gap * (k - 1), endpoint=True))
        return np.repeat(start + gap * np.arange(k), rng.integers(*design.group_size, size=k, endpoint=True))
    if design.pattern in ("leverage", "influential"):
        crowd = int((high - low) * rng.uniform(0.3, 0.45))
        steps = np.append(_spread(k - 1, crowd, rng), int((high - low) * rng.uniform(0.9, 1)))
        return np.sort(low + steps if rng.random() < 0.5 else high - steps)
    if x.log:
        return np.rint(low * (high / low) ** ((np.arange(k) + rng.random(k)) / k)).astype(int)
    return low + _spread(k, high - low, rng)


def _spread(count: int, last: int, rng: Generator) -> Any:
    """Distinct steps from 0 to `last`, unless there are too few."""
    return np.sort(rng.choice(last + 1, count, replace=count > last + 1))


def _draw_y(x: Any, design: DrawSpec, scenario: Scenario, rng: Generator) -> Any:
    """Both x and the result are on their straight scales."""
    assert scenario.x.range and scenario.y.range and scenario.slope and scenario.centre
    if len(x) < 3 or x.min() == x.max():
        raise Unusable("the design leaves too few observations")
    deviations = x - x.mean()
    slope = rng.uniform(*scenario.slope)
    centre = _scaled(rng.uniform(*scenario.centre), scenario.y)
    mean = centre + slope * (x.mean() - _scaled(scenario.x.range, scenario.x).mean())
    low, high = _scaled(scenario.y.range, scenario.y)
    errors = draw_errors(deviations, design, rng)
    odds = rng.uniform(*design.t) ** 2 / (len(x) - 2) if design.t else 1 / (1 / rng.uniform(*design.r2) - 1)
    errors *= abs(slope) * np.sqrt(deviations @ deviations / odds / (errors @ errors))
    # A weak relation in a plausible range means a gentler slope, not wilder scatter.
    around = slope * deviations + errors
    room = min((high - mean) / around.max(), (low - mean) / around.min())
    shrink = 1 if room > 1 else room * rng.uniform(0.75, 0.98)
    if errors.std() * shrink * (np.exp(mean) if scenario.y.log else 1) < LEAST_SCATTER * scenario.y.spacing:
        raise Unusable(f"{scenario.y.name} has too few decimals for its scatter")
    return mean + shrink * around


def _is_tidy(total: int, n: int, variable: Variable, figures: int) -> bool:
    mean = total * variable.spacing / n
    return abs(float(f"{mean:.{figures - 1}e}") - mean) <= 1e-12 * abs(mean)


def _nudge_to_tidy(steps: Any, variable: Variable, figures: int, rng: Generator) -> None:
    n, total = len(steps), int(steps.sum())
    for change in sorted(range(-n // 2, n // 2 + 1), key=abs):
        if _is_tidy(total + change, n, variable, figures):
            steps[rng.permutation(n)[: abs(change)]] += np.sign(change)
            return


def as_decimals(steps: Any, variable: Variable) -> tuple[str, ...]:
    pattern = f"%.{variable.decimals}f"
    return tuple([pattern % value for value in (steps * variable.spacing + 0.0).tolist()])
