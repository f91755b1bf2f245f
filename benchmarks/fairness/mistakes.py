"""The mistakes that the bank promises to name, as a student would make them."""

import statistics
from collections.abc import Callable, Mapping
from math import fsum, log

from scipy.special import ndtr, ndtri

from benchmarks.fairness.textbook import INTERVALS, raw
from benchmarks.fairness.working import NoWay, Route, Working, root

Number = Callable[[Working], float]


def _tail(w: Working) -> float:
    return (1 - w["level"]) / 2


def _replicated(w: Working) -> dict[float, float]:
    """The mean of y at each x, on a sheet that is about replicates."""
    if "ss_pure" not in w.handout.kinds:
        raise NoWay
    return {float(x): statistics.fmean(ys) for x, ys in w.data.groups.items()}


def _slope_of_group_means(w: Working) -> float:
    means = _replicated(w)
    return statistics.linear_regression(list(means), list(means.values())).slope


def _z_for_t(w: Working) -> float:
    if w["df_err"] > 120:
        raise NoWay  # past a table's last row, z is its ∞ row and no mistake
    return round(float(ndtri(1 - _tail(w))), 3)


MULTIPLIERS: dict[str, Number] = {
    "z for t": _z_for_t,
    "one-sided quantile": lambda w: w.t_quantile(2 * _tail(w), w["df_err"]),
    "level halved twice": lambda w: w.t_quantile(_tail(w) / 2, w["df_err"]),
    "df n − 1": lambda w: w.t_quantile(_tail(w), w["n"] - 1),
}


def of_interval(centre: str, error: str, multipliers: Mapping[str, Number] = MULTIPLIERS) -> dict[str, Route]:
    def using(multiplier: Number) -> Route:
        return lambda w: w.around(w[centre], multiplier(w) * w[error])

    return {name: using(wrong) for name, wrong in {**multipliers, "no multiplier": lambda _: 1}.items()}


def _of_prediction(error: str, other: str, extra: int) -> dict[str, Route]:
    return of_interval("y_hat", error) | {
        "the other interval": lambda w: w.around(w["y_hat"], w["t_crit"] * w[other]),
        "distance dropped": lambda w: w.around(w["y_hat"], w["t_crit"] * w["s"] * root(extra + 1 / w["n"])),
        "intercept left out": lambda w: w.around(w["b1"] * w["x0"], w["t_crit"] * w[error]),
    }


def of_t_test(p: str, t: str, setting: str = "alternative") -> dict[str, Route]:
    def by_sides(two: Number, one: Number) -> Route:
        return lambda w: (two if w.handout.settings.get(setting, "two-sided") == "two-sided" else one)(w)

    return {
        "the other number of tails": by_sides(lambda w: w[p] / 2, lambda w: 2 * min(w[p], 1 - w[p])),
        "wrong tail": by_sides(lambda w: 1 - w[p] / 2, lambda w: 1 - w[p]),
        "doubled": lambda w: 2 * w[p],
        "normal for t": by_sides(
            lambda w: float(2 * ndtr(-abs(w[t]))),
            lambda w: float(ndtr(w[t] if w.handout.settings[setting] == "less" else -w[t])),
        ),
    }


def of_upper_tail(p: str) -> dict[str, Route]:
    return {"doubled": lambda w: 2 * w[p], "wrong tail": lambda w: 1 - w[p]}


MISTAKES: dict[str, dict[str, Route]] = {
    "x_mean": {"unweighted": lambda w: fsum(_replicated(w)) / w["k"]},
    "sd_x": {"divisor n": lambda w: root(w["sxx"] / w["n"])},
    "sd_y": {"divisor n": lambda w: root(w["sst"] / w["n"])},
    "sxx": {"uncentred": lambda w: raw(w.data.x, w.data.x), "variance": lambda w: w["sxx"] / (w["n"] - 1)},
    "sxy": {"uncentred": lambda w: raw(w.data.x, w.data.y), "covariance": lambda w: w["sxy"] / (w["n"] - 1)},
    "sst": {"uncentred": lambda w: raw(w.data.y, w.data.y), "variance": lambda w: w["sst"] / (w["n"] - 1)},
    "b1": {
        "x and y swapped": lambda w: w["r"] * w["sd_x"] / w["sd_y"],
        "upside down": lambda w: w["sxx"] / w["sxy"],
        "r given": lambda w: w["r"],
        "b0 given": lambda w: w["b0"],
        "no intercept": lambda w: raw(w.data.x, w.data.y) / raw(w.data.x, w.data.x),
        "sign": lambda w: -w["b1"],
        "covariance over n": lambda w: w.jot(w["sxy"] / w["n"]) / w.jot(w["sxx"] / (w["n"] - 1)),
        "variance over n": lambda w: w.jot(w["sxy"] / (w["n"] - 1)) / w.jot(w["sxx"] / w["n"]),
        "fitted to group means": _slope_of_group_means,
    },
    "b0": {
        "plus for minus": lambda w: w["y_mean"] + w.jot(w["b1"] * w["x_mean"]),
        "means exchanged": lambda w: w["x_mean"] - w.jot(w["b1"] * w["y_mean"]),
    },
    "y_hat": {"intercept left out": lambda w: w["b1"] * w["x0"]},
    "r": {"sign lost": lambda w: abs(w["r"]), "R² given": lambda w: w["r2"]},
    "r2": {
        "r given": lambda w: root(w["r2"]),
        "adjusted": lambda w: w["r2_adj"],
        "unexplained share": lambda w: 1 - w["r2"],
    },
    "df_err": {"n − 1": lambda w: w["n"] - 1},
    "ssr": {"SSE given": lambda w: w["sse"]},
    "sse": {"SSR given": lambda w: w["ssr"]},
    "mse": {"divisor n": lambda w: w["sse"] / w["n"], "divisor n − 1": lambda w: w["sse"] / (w["n"] - 1)},
    "s": {"root left out": lambda w: w["mse"]},
    "f": {"upside down": lambda w: 1 / w["f"], "sums of squares": lambda w: w["ssr"] / w["sse"]},
    "p_f": of_upper_tail("p_f"),
    "se_b1": {
        "root left out": lambda w: w["mse"] / w["sxx"],
        "s given": lambda w: w["s"],
        "s/Sxx": lambda w: w["s"] / w["sxx"],
        "the intercept's": lambda w: w["se_b0"],
        "further root n": lambda w: w["se_b1"] / w.jot(root(w["n"])),
    },
    "se_b0": {
        "root left out": lambda w: w["se_b0"] ** 2,
        "s given": lambda w: w["s"],
        "the slope's": lambda w: w["se_b1"],
    },
    "se_mean": {
        "a new observation's": lambda w: w["se_pred"],
        "distance dropped": lambda w: w["s"] / root(w["n"]),
    },
    "se_pred": {
        "the mean's": lambda w: w["se_mean"],
        "distance dropped": lambda w: w["s"] * root(1 + 1 / w["n"]),
    },
    "t_b1": {"null value ignored": lambda w: w["b1"] / w["se_b1"]},
    "t_b0": {"null value ignored": lambda w: w["b0"] / w["se_b0"]},
    "p_b1": of_t_test("p_b1", "t_b1"),
    "p_b0": of_t_test("p_b0", "t_b0", "alternative_intercept"),
    "t_crit": dict(MULTIPLIERS),
    "ci_b0": of_interval(*INTERVALS["ci_b0"]),
    "ci_b1": of_interval(*INTERVALS["ci_b1"]),
    "ci_mean": _of_prediction("se_mean", "se_pred", 0),
    "pi_new": _of_prediction("se_pred", "se_mean", 1),
    "df_lof": {"k − 1": lambda w: w["k"] - 1},
    "ms_lof": {"k − 1 df": lambda w: w["ss_lof"] / (w["k"] - 1)},
    "f_lof": {
        "other denominator": lambda w: w["ms_lof"] / w["mse"],
        "upside down": lambda w: w["ms_pure"] / w["ms_lof"],
        "sums of squares": lambda w: w["ss_lof"] / w["ss_pure"],
    },
    "p_lof": of_upper_tail("p_lof"),
    "f_reg_pure": {"other denominator": lambda w: w["ssr"] / w["mse"]},
    "bartlett_raw": {"base 10": lambda w: w["bartlett_raw"] / log(10)},
    "bartlett": {"uncorrected": lambda w: w["bartlett_raw"]},
}
