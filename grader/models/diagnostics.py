"""The plots that judge a fitted line, for any data."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from grader.language import Language
from grader.models.exhibits import Bar, BoxAndWhiskers, Curve, Plot, Point
from grader.solver.floats import OVER_COLUMNS
from grader.solver.keys import Keys

# More points than this only blacken a plot and swell its page.
MOST_POINTS = 2000
KEPT_EXTREMES = 50
MOST_BARS = 60
MOST_JOINED = 200


def diagnostic_plots(keys: Keys, x_label: str, y_label: str, language: Language) -> list[Plot]:
    """A scatter plot if there is one predictor, then those of the usual three that the data define."""
    is_a_line = "x" in keys
    plots = [scatter_plot(keys, x_label, y_label, language, line="b1" in keys)] if is_a_line else []
    if "residual" in keys and keys["sse"]:
        residuals = residual_plot(keys, x_label, language) if is_a_line else fitted_plot(keys, language)
        plots += [residuals, normal_plot(keys, language)]
    if "cooks_d" in keys:
        plots.append(cooks_plot(keys, language))
    return plots


def scatter_plot(keys: Keys, x_label: str, y_label: str, language: Language, *, line: bool) -> Plot:
    x, y = keys.number("x"), keys.number("y")
    curves: tuple[Curve, ...] = ()
    if line:
        fitted = straight(keys.number("b0"), keys.number("b1"), (x.min(), x.max()))
        curves = (Curve(fitted, language.say("Least-squares line")),)
    description = language.say("A scatter plot of {y} against {x}.", x=x_label, y=y_label)
    caption = _caption(language.say("Scatter plot"), keys, language)
    return Plot(caption, description, x_label, y_label, plotted(x, y), curves=curves)


def residual_plot(keys: Keys, x_label: str, language: Language) -> Plot:
    return residuals_against(keys.number("x"), x_label, keys, language)


def fitted_plot(keys: Keys, language: Language) -> Plot:
    return residuals_against(keys.number("fitted"), language.say("Fitted value"), keys, language)


def time_plot(keys: Keys, language: Language) -> Plot:
    """The rows are taken to be in the order of collection."""
    label = language.say("Order of collection")
    plot = residuals_against(np.arange(1, keys.rows + 1), label, keys, language)
    caption = _caption(language.say("Time plot of the residuals"), keys, language)
    return replace(plot, caption=caption, joined=keys.rows <= MOST_JOINED)


def residuals_against(x: Any, x_label: str, keys: Keys, language: Language) -> Plot:
    return Plot(
        _caption(language.say("Residual plot"), keys, language),
        language.say("The residuals plotted against {x}, with a dashed line at zero.", x=x_label),
        x_label,
        language.say("Residual"),
        plotted(x, keys.number("residual")),
        curves=(Curve(straight(0, 0, (x.min(), x.max())), dashed=True),),
    )


def box_plot(caption: str, groups: Mapping[str, Any], x_label: str, y_label: str, language: Language) -> Plot:
    description = language.say(
        "Each box spans the middle half of the values, with a line at the median. "
        "Values more than 1.5 box lengths beyond it are drawn as points."
    )
    return Plot(caption, description, x_label, y_label, boxes=tuple(map(_box, groups, groups.values())))


def _box(label: str, values: Any) -> BoxAndWhiskers:
    """With the quartiles of the formulas' `quantile`, so that a key is what the plot shows."""
    values = np.sort(values)
    lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    reach = 1.5 * (upper - lower)
    inside = (values >= lower - reach) & (values <= upper + reach)
    whiskers = float(values[inside][0]), float(values[inside][-1])
    return BoxAndWhiskers(label, whiskers, (lower, median, upper), tuple(values[~inside].tolist()))


def normal_plot(keys: Keys, language: Language) -> Plot:
    residuals, scores = np.sort(keys.number("residual")), normal_scores(keys.rows)
    return Plot(
        _caption(language.say("Normal plot of the residuals"), keys, language),
        language.say("The sorted residuals plotted against normal quantiles, with a dashed straight line."),
        language.say("Normal quantile"),
        language.say("Residual"),
        plotted(scores, residuals),
        curves=(Curve(straight(0, residuals.std(ddof=1), (scores[0], scores[-1])), dashed=True),),
    )


def residual_histogram(keys: Keys, language: Language) -> Plot:
    counts, edges = np.histogram(keys.number("residual"), bins="sturges")
    return Plot(
        language.say("Histogram of the residuals"),
        language.say("The number of residuals in each of {count} equally wide classes.", count=len(counts)),
        language.say("Residual"),
        language.say("Number of observations"),
        bars=tuple(map(Bar, edges[:-1].tolist(), edges[1:].tolist(), counts.tolist())),
    )


def cooks_plot(keys: Keys, language: Language) -> Plot:
    points = plotted(np.arange(1, keys.rows + 1), keys.number("cooks_d"))
    as_bars = keys.rows <= MOST_BARS
    return Plot(
        _caption(language.say("Cook's distances"), keys, language),
        language.say("Cook's distance for each observation, with a dashed line at 1."),
        language.say("Observation"),
        language.say("Cook's distance"),
        points=() if as_bars else points,
        bars=tuple(Bar(row - 0.3, row + 0.3, distance) for row, distance in points) if as_bars else (),
        curves=(Curve(straight(1, 0, (0.5, keys.rows + 0.5)), dashed=True),),
    )


def straight(intercept: float, slope: float, ends: Point) -> tuple[Point, ...]:
    return tuple((float(x), float(intercept + slope * x)) for x in ends)


@lru_cache(maxsize=128)
def normal_scores(n: int) -> Any:
    """Of n different values, in order."""
    scores = OVER_COLUMNS["normal_score"](np.arange(n))
    scores.flags.writeable = False
    return scores


def _caption(title: str, keys: Keys, language: Language) -> str:
    if keys.rows <= MOST_POINTS:
        return title
    return language.say("{title} (a selection of the points, with the most extreme among them)", title=title)


def plotted(x: Any, y: Any) -> tuple[Point, ...]:
    """All the points, or of very many a selection."""
    if len(x) > MOST_POINTS:
        # An even stride could fall in step with a pattern in the rows. The seed keeps the page the same.
        kept = [np.random.default_rng(0).choice(len(x), MOST_POINTS - 6 * KEPT_EXTREMES, replace=False)]
        off_line = y - np.polyval(np.polyfit(x - x.mean(), y, 1), x - x.mean()) if np.ptp(x) else y
        for order in map(np.argsort, (x, y, off_line)):
            kept += [order[:KEPT_EXTREMES], order[-KEPT_EXTREMES:]]
        rows = np.unique(np.concatenate(kept))
        x, y = x[rows], y[rows]
    return tuple(zip(map(float, x), map(float, y), strict=True))
