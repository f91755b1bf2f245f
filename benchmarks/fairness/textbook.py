"""The routes that textbooks teach. Each quantity's first route is its definition.

Raw sums (Σx, Σx², Σxy, group totals) are never rounded, as the sheet says. Anything else may be.
"""

import statistics
from collections.abc import Callable, Sequence
from math import copysign, fsum

from scipy.special import fdtrc, stdtr

from benchmarks.fairness.working import Impossible, Route, Working


def root(value: float) -> float:
    if value <= 0:
        raise Impossible
    return float(value**0.5)


def raw(u: Sequence[float], v: Sequence[float]) -> float:
    return fsum(a * b for a, b in zip(u, v, strict=True))


def two_sided_p(t: float, df: float) -> float:
    return float(2 * stdtr(df, -abs(t)))


def upper_f(f: float, df1: float, df2: float) -> float:
    if min(f, df1, df2) <= 0:
        raise Impossible
    return float(fdtrc(df1, df2, f))


def _centred_sum(u: str, v: str) -> dict[str, Route]:
    """The routes to Sxx, Sxy or SST."""

    def columns(w: Working) -> tuple[Sequence[float], Sequence[float]]:
        return getattr(w, u), getattr(w, v)

    def deviations(w: Working) -> float:
        left = [w.jot(value - w[f"{u}_mean"]) for value in columns(w)[0]]
        right = left if u == v else [w.jot(value - w[f"{v}_mean"]) for value in columns(w)[1]]
        return fsum(w.jot(a * b) for a, b in zip(left, right, strict=True))

    routes: dict[str, Route] = {
        "deviation table": deviations,
        "raw sums": lambda w: raw(*columns(w)) - fsum(columns(w)[0]) * fsum(columns(w)[1]) / w.n,
        "raw sums and means": lambda w: raw(*columns(w)) - w.n * w[f"{u}_mean"] * w[f"{v}_mean"],
    }
    if u == v:
        return routes | {"from sd": lambda w: (w.n - 1) * w.jot(w[f"sd_{u}"] ** 2)}
    return routes | {"from r": lambda w: w["r"] * (w.n - 1) * w["sd_x"] * w["sd_y"]}


def _standard_deviation(column: str, squares: str) -> dict[str, Route]:
    def calculator(w: Working) -> float:
        values = getattr(w, column)
        return root(statistics.covariance(values, values))

    return {"definition": lambda w: root(w.jot(w[squares] / (w.n - 1))), "calculator": calculator}


def _slope_from_raw_sums(w: Working) -> float:
    top = w.jot(w.n * raw(w.x, w.y) - fsum(w.x) * fsum(w.y))
    return top / w.jot(w.n * raw(w.x, w.x) - fsum(w.x) ** 2)


def _sse_from_raw_sums(w: Working) -> float:
    """The sheet says not to round a coefficient that multiplies a raw sum. It is still typed rounded."""
    w["b0"], w["b1"]  # settles the routes to them
    full = w.in_full()
    return raw(w.y, w.y) - full["b0"] * fsum(w.y) - full["b1"] * raw(w.x, w.y)


def _fitted(w: Working, x: float) -> float:
    return w.jot(w["b0"] + w.jot(w["b1"] * x))


def _squares(w: Working, differences: list[float]) -> float:
    return fsum(w.jot(w.jot(difference) ** 2) for difference in differences)


def _distance(w: Working) -> float:
    """(x₀ − x̄)² / Sxx."""
    return w.jot(w.jot(w.jot(w.handout.x0 - w["x_mean"]) ** 2) / w["sxx"])


def _standard_error(extra: int) -> dict[str, Route]:
    def factor(w: Working) -> float:
        return w.jot(extra + w.jot(1 / w.n) + _distance(w))

    return {
        "s times root": lambda w: w["s"] * w.jot(root(factor(w))),
        "one root": lambda w: root(w.jot(w["mse"] * factor(w))),
    }


def _over_groups(term: Callable[[Working, float, list[float]], float]) -> Route:
    return lambda w: fsum(w.jot(term(w, x, ys)) for x, ys in w.handout.groups.items())


def _group_mean(w: Working, ys: list[float]) -> float:
    return w.jot(statistics.fmean(ys))


def _within_group(w: Working, _: float, ys: list[float]) -> float:
    mean = _group_mean(w, ys)
    return _squares(w, [y - mean for y in ys])


def _from_group_variance(w: Working, _: float, ys: list[float]) -> float:
    return (len(ys) - 1) * w.jot(statistics.covariance(ys, ys)) if len(ys) > 1 else 0


def _squared_totals(w: Working) -> float:
    return fsum(fsum(ys) ** 2 / len(ys) for ys in w.handout.groups.values())


SUMMARIES: dict[str, dict[str, Route]] = {
    "x_mean": {"definition": lambda w: fsum(w.x) / w.n},
    "y_mean": {"definition": lambda w: fsum(w.y) / w.n},
    "sxx": _centred_sum("x", "x"),
    "sxy": _centred_sum("x", "y"),
    "sst": _centred_sum("y", "y"),
    "sd_x": _standard_deviation("x", "sxx"),
    "sd_y": _standard_deviation("y", "sst"),
    "r": {
        "definition": lambda w: w["sxy"] / w.jot(root(w.jot(w["sxx"] * w["sst"]))),
        "covariance": lambda w: w.jot(w["sxy"] / (w.n - 1)) / w.jot(w["sd_x"] * w["sd_y"]),
        "calculator": lambda w: statistics.correlation(w.x, w.y),
    },
}

LINE: dict[str, dict[str, Route]] = {
    "b1": {
        "Sxy/Sxx": lambda w: w["sxy"] / w["sxx"],
        "raw sums": _slope_from_raw_sums,
        "r sy/sx": lambda w: w["r"] * w.jot(w["sd_y"] / w["sd_x"]),
        "cov/var": lambda w: w.jot(w["sxy"] / (w.n - 1)) / w.jot(w["sxx"] / (w.n - 1)),
        "calculator": lambda w: statistics.linear_regression(w.x, w.y).slope,
    },
    "b0": {
        "means": lambda w: w["y_mean"] - w.jot(w["b1"] * w["x_mean"]),
        "raw sums": lambda w: (fsum(w.y) - w["b1"] * fsum(w.x)) / w.n,
        "calculator": lambda w: statistics.linear_regression(w.x, w.y).intercept,
    },
    "y_hat": {
        "line": lambda w: _fitted(w, w.handout.x0),
        "centred": lambda w: w["y_mean"] + w.jot(w["b1"] * w.jot(w.handout.x0 - w["x_mean"])),
    },
}

ANOVA: dict[str, dict[str, Route]] = {
    "ssr": {
        "Sxy²/Sxx": lambda w: w.jot(w["sxy"] ** 2) / w["sxx"],
        "b1 Sxy": lambda w: w["b1"] * w["sxy"],
        "b1² Sxx": lambda w: w.jot(w["b1"] ** 2) * w["sxx"],
        "r² SST": lambda w: w.jot(w["r"] ** 2) * w["sst"],
        "fitted values": lambda w: _squares(w, [_fitted(w, x) - w["y_mean"] for x in w.x]),
        "SST − SSE": lambda w: w["sst"] - w["sse"],
    },
    "sse": {
        "residuals": lambda w: _squares(w, [y - _fitted(w, x) for x, y in w.pairs]),
        "SST − SSR": lambda w: w["sst"] - w["ssr"],
        "SST − b1 Sxy": lambda w: w["sst"] - w.jot(w["b1"] * w["sxy"]),
        "(1 − r²) SST": lambda w: w.jot(1 - w.jot(w["r"] ** 2)) * w["sst"],
        "raw sums": _sse_from_raw_sums,
    },
    "mse": {"definition": lambda w: w["sse"] / (w.n - 2)},
    "s": {"definition": lambda w: root(w["mse"])},
    "f": {
        "MSR/MSE": lambda w: w["ssr"] / w["mse"],
        "from R²": lambda w: w.jot(w["r2"] * (w.n - 2)) / w.jot(1 - w["r2"]),
        "t²": lambda w: w["t_b1"] ** 2,
    },
    "r2": {
        "SSR/SST": lambda w: w["ssr"] / w["sst"],
        "1 − SSE/SST": lambda w: 1 - w.jot(w["sse"] / w["sst"]),
        "r²": lambda w: w["r"] ** 2,
        "Sxy²/(Sxx SST)": lambda w: w.jot(w["sxy"] ** 2) / w.jot(w["sxx"] * w["sst"]),
        "SSR/(SSR + SSE)": lambda w: w["ssr"] / w.jot(w["ssr"] + w["sse"]),
    },
}

INFERENCE: dict[str, dict[str, Route]] = {
    "se_b1": {
        "one root": lambda w: root(w.jot(w["mse"] / w["sxx"])),
        "s over root": lambda w: w["s"] / w.jot(root(w["sxx"])),
        "from sd": lambda w: w["s"] / w.jot(w["sd_x"] * w.jot(root(w.n - 1))),
    },
    "t_b1": {
        "b1/se": lambda w: w["b1"] / w["se_b1"],
        "from r": lambda w: w["r"] * w.jot(root(w.n - 2)) / w.jot(root(w.jot(1 - w.jot(w["r"] ** 2)))),
        "root of F": lambda w: copysign(root(w["f"]), w["b1"]),
    },
    "p_b1": {
        "from t": lambda w: two_sided_p(w["t_b1"], w.n - 2),
        "from F": lambda w: upper_f(w["f"], 1, w.n - 2),
    },
    "t_crit": {"definition": lambda w: w.t_quantile((1 - w.handout.level) / 2, w.n - 2)},
    "se_mean": _standard_error(0),
    "se_pred": _standard_error(1)
    | {"from the mean's": lambda w: root(w.jot(w["mse"] + w.jot(w["se_mean"] ** 2)))},
}

REPLICATES: dict[str, dict[str, Route]] = {
    "ss_among": {
        "group means": _over_groups(
            lambda w, _, ys: len(ys) * _squares(w, [_group_mean(w, ys) - w["y_mean"]])
        ),
        "group totals": lambda w: _squared_totals(w) - fsum(w.y) ** 2 / w.n,
    },
    "ss_pure": {
        "deviation table": _over_groups(_within_group),
        "group variances": _over_groups(_from_group_variance),
        "group totals": lambda w: raw(w.y, w.y) - _squared_totals(w),
        "SST − among": lambda w: w["sst"] - w["ss_among"],
    },
    "ss_lof": {
        "group means": _over_groups(
            lambda w, x, ys: len(ys) * _squares(w, [_group_mean(w, ys) - _fitted(w, x)])
        ),
        "SSE − pure": lambda w: w["sse"] - w["ss_pure"],
        "SST − SSR − pure": lambda w: w["sst"] - w["ssr"] - w["ss_pure"],
        "among − SSR": lambda w: w["ss_among"] - w["ssr"],
    },
    "df_pure": {"n − k": lambda w: w.n - len(w.handout.groups)},
    "df_lof": {
        "k − 2": lambda w: len(w.handout.groups) - 2,
        "by difference": lambda w: w.n - 2 - w["df_pure"],
    },
    "ms_pure": {"definition": lambda w: w["ss_pure"] / w["df_pure"]},
    "ms_lof": {"definition": lambda w: w["ss_lof"] / w["df_lof"]},
    "f_lof": {"definition": lambda w: w["ms_lof"] / w["ms_pure"]},
    "p_lof": {"definition": lambda w: upper_f(w["f_lof"], w["df_lof"], w["df_pure"])},
    "f_reg_pure": {"definition": lambda w: w["ssr"] / w["ms_pure"]},
}

ROUTES = SUMMARIES | LINE | ANOVA | INFERENCE | REPLICATES
ROUTES_WITH_REPLICATES: dict[str, dict[str, Route]] = ROUTES | {
    "sse": ROUTES["sse"] | {"pure + lack of fit": lambda w: w["ss_pure"] + w["ss_lof"]},
    "mse": ROUTES["mse"] | {"pooled": lambda w: w.jot(w["ss_pure"] + w["ss_lof"]) / (w.n - 2)},
}

# Each interval's centre and standard error.
INTERVALS = {"ci_b1": ("b1", "se_b1"), "ci_mean": ("y_hat", "se_mean"), "pi_new": ("y_hat", "se_pred")}
