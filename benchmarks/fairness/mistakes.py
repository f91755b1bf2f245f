"""The mistakes that the bank promises to name, as a student would make them."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import fsum

from scipy.special import ndtr, ndtri

from benchmarks.fairness.answers import Value, around
from benchmarks.fairness.textbook import INTERVALS, raw, root
from benchmarks.fairness.working import Route, Working


@dataclass(frozen=True)
class Mistake:
    part: str
    name: str
    value: Callable[[Working], Value]
    needs: str | None = None  # another part that the sheet must ask for
    exchanged: bool = False  # that other part is given this one's answer


def _tail(w: Working) -> float:
    return (1 - w.handout.level) / 2


def _slope_of_group_means(w: Working) -> float:
    groups = w.handout.groups
    return statistics.linear_regression(list(groups), [statistics.fmean(ys) for ys in groups.values()]).slope


_MULTIPLIERS: dict[str, Route] = {
    "z for t": lambda w: round(float(ndtri(1 - _tail(w))), 3),
    "one-sided quantile": lambda w: w.t_quantile(2 * _tail(w), w.n - 2),
    "level halved twice": lambda w: w.t_quantile(_tail(w) / 2, w.n - 2),
    "df n − 1": lambda w: w.t_quantile(_tail(w), w.n - 1),
}

_NUMBERS: dict[str, dict[str, Route]] = {
    "sxx": {"uncentred": lambda w: raw(w.x, w.x), "variance": lambda w: w["sxx"] / (w.n - 1)},
    "sxy": {"uncentred": lambda w: raw(w.x, w.y), "covariance": lambda w: w["sxy"] / (w.n - 1)},
    "sst": {"uncentred": lambda w: raw(w.y, w.y), "variance": lambda w: w["sst"] / (w.n - 1)},
    "b1": {
        "x and y swapped": lambda w: w["sxy"] / w["sst"],
        "upside down": lambda w: w["sxx"] / w["sxy"],
        "r given": lambda w: w["r"],
        "no intercept": lambda w: raw(w.x, w.y) / raw(w.x, w.x),
        "sign": lambda w: -w["b1"],
        "covariance over n": lambda w: w.jot(w["sxy"] / w.n) / w.jot(w["sxx"] / (w.n - 1)),
        "variance over n": lambda w: w.jot(w["sxy"] / (w.n - 1)) / w.jot(w["sxx"] / w.n),
    },
    "b0": {
        "plus for minus": lambda w: w["y_mean"] + w.jot(w["b1"] * w["x_mean"]),
        "means exchanged": lambda w: w["x_mean"] - w.jot(w["b1"] * w["y_mean"]),
    },
    "r2": {
        "r given": lambda w: abs(w["r"]),
        "adjusted": lambda w: 1 - w.jot(w["mse"] / w.jot(w["sst"] / (w.n - 1))),
        "unexplained share": lambda w: w["sse"] / w["sst"],
    },
    "ssr": {"SSE given": lambda w: w["sse"]},
    "sse": {"SSR given": lambda w: w["ssr"]},
    "mse": {"divisor n": lambda w: w["sse"] / w.n, "divisor n − 1": lambda w: w["sse"] / (w.n - 1)},
    "f": {"upside down": lambda w: w["mse"] / w["ssr"], "sums of squares": lambda w: w["ssr"] / w["sse"]},
    "se_b1": {
        "root left out": lambda w: w["mse"] / w["sxx"],
        "s given": lambda w: w["s"],
        "s/Sxx": lambda w: w["s"] / w["sxx"],
        "the intercept's": lambda w: w["s"] * root(w.jot(1 / w.n) + w.jot(w["x_mean"] ** 2 / w["sxx"])),
        "further root n": lambda w: w["se_b1"] / w.jot(root(w.n)),
    },
    "p_b1": {
        "halved": lambda w: w["p_b1"] / 2,
        "doubled": lambda w: w["p_b1"] * 2,
        "wrong tail": lambda w: 1 - w["p_b1"] / 2,
        "normal for t": lambda w: float(2 * ndtr(-abs(w["t_b1"]))),
    },
    "t_crit": _MULTIPLIERS,
    "df_lof": {"k − 1": lambda w: len(w.handout.groups) - 1},
    "ms_lof": {"k − 1 df": lambda w: w["ss_lof"] / (len(w.handout.groups) - 1)},
    "f_lof": {
        "other denominator": lambda w: w["ms_lof"] / w["mse"],
        "upside down": lambda w: w["ms_pure"] / w["ms_lof"],
        "sums of squares": lambda w: w["ss_lof"] / w["ss_pure"],
    },
    "p_lof": {"doubled": lambda w: w["p_lof"] * 2, "wrong tail": lambda w: 1 - w["p_lof"]},
    "f_reg_pure": {"other denominator": lambda w: w["ssr"] / w["mse"]},
}


def _number(route: Route) -> Callable[[Working], Value]:
    return lambda w: (route(w),)


def _interval(centre: Route, multiplier: Route, error: Route) -> Callable[[Working], Value]:
    return lambda w: around(w, centre(w), multiplier(w) * error(w))


def _own(quantity: str) -> Route:
    return lambda w: w[quantity]


def _interval_mistakes(part: str) -> Iterator[Mistake]:
    centre, error = map(_own, INTERVALS[part])
    for name, multiplier in (_MULTIPLIERS | {"no multiplier": lambda _: 1}).items():
        yield Mistake(part, name, _interval(centre, multiplier, error))
    if part != "ci_b1":
        t, extra = _own("t_crit"), part == "pi_new"
        other = _own("se_mean" if extra else "se_pred")
        yield Mistake(part, "the other interval", _interval(centre, t, other))
        yield Mistake(
            part, "distance dropped", _interval(centre, t, lambda w: w["s"] * root(extra + 1 / w.n))
        )
        yield Mistake(part, "intercept left out", _interval(lambda w: w["b1"] * w.handout.x0, t, error))


MISTAKES = (
    *(
        Mistake(part, name, _number(route))
        for part, routes in _NUMBERS.items()
        for name, route in routes.items()
    ),
    *(mistake for part in INTERVALS for mistake in _interval_mistakes(part)),
    Mistake("b1", "exchanged with b0", _number(_own("b0")), needs="b0", exchanged=True),
    Mistake("ssr", "exchanged with SSE", _number(_own("sse")), needs="sse", exchanged=True),
    Mistake("b1", "fitted to group means", _number(_slope_of_group_means), needs="ss_pure"),
    Mistake(
        "x_mean", "unweighted", lambda w: (fsum(w.handout.groups) / len(w.handout.groups),), needs="ss_pure"
    ),
)
