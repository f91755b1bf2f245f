"""Several small scatter plots side by side, to be compared or matched."""

from typing import Any

import numpy as np

from grader.bank.exercise import Cloud, Exhibit
from grader.bank.variant import Variant
from grader.formulas.formula import Formula
from grader.language import Language
from grader.models.diagnostics import plotted
from grader.models.errors import Unusable
from grader.models.exhibits import Plot
from grader.models.patterns import standardised

FEWEST_IN_A_CLOUD = 5
_ROOM = 1.08  # so that no point sits on the frame


def check_drawable(variant: Variant, exhibit: Exhibit) -> None:
    keys = variant.data_keys
    if exhibit.kind in ("transformations", "clouds") and "x" not in keys:
        raise Unusable(f"`{exhibit.kind}` takes a model with one predictor")
    if exhibit.kind == "transformations" and np.min(_as_recorded(variant)) <= 0:
        raise Unusable("logarithms need values of x and y that are all above 0")
    if exhibit.clouds and len(np.unique(keys.number("x"))) < FEWEST_IN_A_CLOUD:
        raise Unusable(f"clouds need at least {FEWEST_IN_A_CLOUD} values of x")
    shares = (share for cloud in exhibit.clouds for share in (cloud.r, cloud.bend) if share)
    if any(abs(keys.evaluate(share.tree)) > 1 for share in shares):
        raise Unusable("a cloud's `r` and `bend` must lie between -1 and 1")


def clouds(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    """They are made from the variant's own x and residuals, so they are frozen along with its data."""
    keys = variant.data_keys

    def number(formula: Formula | None, default: float = 0) -> float:
        return float(keys.evaluate(formula.tree)) if formula else default

    def heights(place: int, cloud: Cloud) -> Any:
        noise = np.roll(keys.number("residual"), place * keys.rows // len(exhibit.clouds))
        return number(cloud.spread, 1) * correlated(x, noise, number(cloud.r), number(cloud.bend))

    x = standardised(keys.number("x"))
    in_order = sorted(exhibit.clouds, key=lambda cloud: number(cloud.place))
    ys = [heights(place, cloud) for place, cloud in enumerate(in_order)]
    top = float(np.abs(ys).max()) * _ROOM
    panels = (
        Plot(_title(i, language), "", "x", "y", plotted(x, y), y_limits=(-top, top), numbered=False)
        for i, y in enumerate(ys, 1)
    )
    return Plot(
        language.say("Scatter plots on the same scales"),
        language.say("{count} numbered scatter plots of y against x.", count=len(ys)),
        "",
        "",
        panels=tuple(panels),
    )


def correlated(x: Any, noise: Any, r: float, bend: float = 0) -> Any:
    """Values in standard units whose correlation with x is exactly `r`. The noise adds no bend of its own."""
    terms, triangle = np.linalg.qr(np.column_stack([np.vander(x, 4, increasing=True), noise]))
    _, line, curve, _, scatter = (terms * np.sign(np.diag(triangle))).T * np.sqrt(len(x))
    rest = np.sign(bend) * np.sqrt(abs(bend)) * curve + np.sqrt(1 - abs(bend)) * scatter
    return r * line + np.sqrt(1 - r**2) * rest


def transformations(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    """y against x, and then with the natural logarithm of y, of x and of both."""
    x, y = _as_recorded(variant)
    xs, ys = {"x": x, "ln x": np.log(x)}, {"y": y, "ln y": np.log(y)}
    pairs = [(x_label, y_label) for x_label in xs for y_label in ys]
    panels = (
        Plot(_title(i, language), "", x_label, y_label, plotted(xs[x_label], ys[y_label]))
        for i, (x_label, y_label) in enumerate(pairs, 1)
    )
    return Plot(
        language.say("The same data on four pairs of scales"),
        language.say(
            "Four scatter plots: y against x, ln y against x, y against ln x, and ln y against ln x."
        ),
        "",
        "",
        panels=tuple(panels),
    )


def _as_recorded(variant: Variant) -> Any:
    """x and y, whatever scales the model puts them on."""
    return np.array([variant.draw.data.x, variant.draw.data.y], dtype=float)


def _title(number: int, language: Language) -> str:
    return language.say("Plot {number}", number=number)
