"""The shapes that scatter around a line can take: drawing each, and confirming it by a statistic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from grader.models.design import DrawSpec, Order, Pattern
from grader.models.diagnostics import normal_scores
from grader.models.errors import Unusable
from grader.solver.keys import Keys

# With fewer, chance alone makes shapes that look real.
FEWEST_ROWS_TO_JUDGE = 30


def draw_errors(deviations: Any, design: DrawSpec, rng: Generator) -> Any:
    """Errors that leave the fitted line where it was drawn. `deviations` are those of x, in order."""
    if design.f_lof is not None:
        return _with_lack_of_fit(deviations, design, rng)
    n = len(deviations)
    # A shuffle of normal scores has none of the lumps that could pass for a pattern.
    tidy = design.confirm or design.pattern in ("outlier", "leverage", "influential")
    noise = (
        rng.permutation(normal_scores(n)) + 0.12 * rng.standard_normal(n) if tidy else rng.standard_normal(n)
    )
    return _off_the_line(_shaped(noise, deviations, design.pattern, rng), deviations)


def _shaped(noise: Any, deviations: Any, pattern: Pattern, rng: Generator) -> Any:
    n, sign, distance = len(noise), rng.choice([-1, 1]), np.abs(deviations)
    if pattern == "curved":
        return noise + sign * rng.uniform(1.4, 2) * standardised(_off_the_line(deviations**2, deviations))
    if pattern == "fanning":
        along = (deviations - deviations.min()) / np.ptp(deviations)
        return np.tanh(noise / 1.5) * (0.12 + (along if rng.random() < 0.75 else 1 - along))
    if pattern == "skewed":
        return sign * ((rng.permutation(n) + rng.random(n)) / n) ** 4
    if pattern == "outlier":
        noise[rng.choice(np.argsort(distance)[n // 8 : n // 2 + 1])] = sign * rng.uniform(5.5, 7.5)
    elif pattern == "influential":
        noise[distance.argmax()] = sign * rng.uniform(7, 10)
    return noise


def row_order(x: Any, y: Any, order: Order, rng: Generator) -> Any:
    """Reordering rows changes no fit, so any pattern in time goes with any pattern in x."""
    n = len(x)
    if order in ("by-x", "random"):
        return np.arange(n) if order == "by-x" else rng.permutation(n)
    time = np.arange(n)
    path = {
        "drift": rng.choice([-1, 1]) * time,
        "waves": np.cos(2 * np.pi * (rng.uniform(2, 3.2) * time / n + rng.random())),
        "alternating": (-1.0) ** time,
    }[order]
    wanted = standardised(path) + rng.uniform(0.3, 0.6) * rng.standard_normal(n)
    return np.argsort(_off_the_line(y, x - x.mean()))[np.argsort(np.argsort(wanted))]


def _with_lack_of_fit(deviations: Any, design: DrawSpec, rng: Generator) -> Any:
    assert design.f_lof
    noise = _off_the_line(rng.standard_normal(len(deviations)), deviations)
    bend = _off_the_line(deviations**2, deviations) * rng.choice([-1, 1])
    _, group, sizes = np.unique(deviations, return_inverse=True, return_counts=True)
    if not 2 < len(sizes) < len(deviations):
        raise Unusable("lack of fit needs replicates at three or more values of x")
    among = (np.bincount(group, noise) / sizes)[group]
    pure = noise - among
    if design.pattern == "curved":
        among = among + 3 * bend * among.std() / bend.std()
    wanted = rng.uniform(*design.f_lof) * (len(sizes) - 2) * (pure @ pure) / (len(deviations) - len(sizes))
    return pure + among * np.sqrt(wanted / (among @ among))


@dataclass(frozen=True)
class Shape:
    """Statistics of the residuals. Each is blind to sign and to scale."""

    bend: float  # the largest correlation with a quadratic or a cubic term
    fan: float  # the spread in one outer third of x over that in the other
    waist: float  # the same for the widest and the narrowest of all three
    skew: float
    straightness: float  # the correlation in the normal plot
    largest: float  # in standard deviations
    next_largest: float

    @classmethod
    def of(cls, x: Any, residuals: Any) -> "Shape":
        deviations = x - x.mean()
        scores = standardised(_off_the_line(residuals, deviations))
        terms = np.linalg.qr(np.vander(standardised(x), 4, increasing=True))[0][:, 2:]
        spreads = np.array([third.std() for third in np.array_split(scores[np.argsort(x, kind="stable")], 3)])
        next_largest, largest = np.sort(np.abs(scores))[-2:]
        return cls(
            bend=np.abs(scores @ terms).max() / np.sqrt(len(x)),
            fan=spreads[::2].max() / spreads[::2].min(),
            waist=spreads.max() / spreads.min(),
            skew=abs((scores**3).mean()),
            straightness=np.corrcoef(np.sort(scores), normal_scores(len(x)))[0, 1],
            largest=largest,
            next_largest=next_largest,
        )

    @property
    def present(self) -> dict[str, bool]:
        return {
            "curved": self.bend > 0.7,
            "fanning": self.fan > 2.5,
            "skewed": self.skew > 1.1 and self.straightness < 0.93,
            "outlier": self.largest > 4.2 and self.next_largest < 2.2,
        }

    @property
    def absent(self) -> dict[str, bool]:
        """Between this and `present` lies the margin, where a draw is used for nothing."""
        return {
            "curved": self.bend < 0.2,
            "fanning": self.fan < 1.35 and (self.waist < 1.4 or self.present["curved"]),
            "skewed": self.skew < 0.4 and self.straightness > 0.982,
            "outlier": self.largest < 2.9 and self.largest - self.next_largest < 0.6,
        }


def confirm_pattern(pattern: Pattern, keys: Keys) -> None:
    """Raises `Unusable` unless the residuals plainly show `pattern`, and plainly no other."""
    x, residuals = keys.number("x" if "x" in keys else "fitted"), keys.number("residual")
    if len(x) < FEWEST_ROWS_TO_JUDGE or len(np.unique(x)) < 6 or not keys["sse"]:
        raise Unusable(
            f"judging a pattern takes {FEWEST_ROWS_TO_JUDGE} scattered points at 6 or more values of x"
        )
    with np.errstate(all="ignore"):
        shape = rest = Shape.of(x, residuals)
        if pattern == "outlier":
            others = np.argsort(np.abs(residuals))[:-1]
            rest = Shape.of(x[others], residuals[others])
    plain = pattern == "sound" or shape.present[pattern]
    if not (plain and all(absent for name, absent in rest.absent.items() if name != pattern)):
        raise Unusable("the residuals show no one pattern so plainly that the question would have one answer")


def unusual_row(keys: Keys) -> int:
    """The observation furthest past the usual limits: 4/n for leverage and 2 for a standardized residual."""
    excess = np.maximum(keys.number("leverage") * keys.rows / 4, np.abs(keys.number("std_residual")) / 2)
    return int(excess.argmax()) + 1


def _off_the_line(values: Any, deviations: Any) -> Any:
    return values - values.mean() - deviations * (values @ deviations) / (deviations @ deviations)


def standardised(values: Any) -> Any:
    return (values - values.mean()) / values.std()
