"""The permutation test: the slopes after shuffling y, counted into the bars of a histogram."""

import numpy as np
from numpy.random import Generator

from grader.bank.exercise import Exhibit
from grader.bank.variant import Variant
from grader.language import Language
from grader.models.errors import Unusable
from grader.models.exhibits import Bar, Curve, Plot

SHUFFLES = 1000
MOST_ROWS = 2000
MOST_BARS = 22


def with_shuffles(variant: Variant, rng: Generator) -> Variant:
    """Bars end at the observed slope and at its negative, so that each tail is a sum of whole bars."""
    if not any(exhibit.kind == "permutation" for exhibit in variant.recipe.show):
        return variant
    keys = variant.data_keys
    if keys.rows > MOST_ROWS:
        raise Unusable(f"a permutation plot takes at most {MOST_ROWS} observations")
    x, y, size = keys.number("x"), keys.number("y"), abs(keys.number("b1"))
    slopes = rng.permuted(np.tile(y - y.mean(), (SHUFFLES, 1)), axis=1) @ (x - x.mean()) / keys.number("sxx")
    if size * MOST_BARS < np.ptp(slopes) or not size:
        raise Unusable("the slope is too close to zero to be marked on a permutation plot")
    inner = max(round(size / (0.6 * slopes.std())), 1)
    # A shuffle that ties with the observed slope is as extreme, whatever the floats say.
    outward = np.floor(np.abs(slopes) / size * inner + 1e-9).astype(int)
    bars = np.where(slopes < 0, -outward - 1, outward)
    edges = np.arange(bars.min(), bars.max() + 2) * size / inner
    counted = {"shuffles": outward >= inner, "inside": outward == inner - 1, "outside": outward == inner}
    tails = {
        f"{name}_{tail}": str((chosen & side).sum())
        for name, chosen in counted.items()
        for tail, side in (("high", bars >= 0), ("low", bars < 0))
    }
    series = {"edges": tuple(edges.tolist()), "counts": tuple(map(float, np.bincount(bars - bars.min())))}
    return variant.with_values(tails).changed(series=series)


def permutation_plot(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    edges, counts = variant.draw.series["edges"], variant.draw.series["counts"]
    slope, top = variant.data_keys.number("b1"), max(counts)
    bars = tuple(map(Bar, edges, edges[1:], counts, (f"{count:.0f}" for count in counts)))
    ends = [language.number(edge, variant.problem.figures) for edge in edges]
    listed = (f"{low} … {high}: {bar.label}" for low, high, bar in zip(ends, ends[1:], bars, strict=False))
    return Plot(
        language.say("Slopes after 1000 shuffles of y"),
        language.say("A histogram with these classes and counts: {counts}.", counts="; ".join(listed)),
        language.say("Slope after shuffling"),
        language.say("Number of shuffles"),
        curves=(
            Curve(((slope, 0), (slope, top)), language.say("Observed slope")),
            Curve(((-slope, 0), (-slope, top)), language.say("Same size, opposite sign"), dashed=True),
        ),
        bars=bars,
    )
