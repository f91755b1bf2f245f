"""The routes that textbooks teach for one predictor. Each quantity's first route is its definition.

Raw sums (Σx, Σx², Σxy, group totals) are never rounded, as the sheet says. Anything else may be.
"""

import statistics
from collections.abc import Callable, Sequence
from math import copysign, fsum, log

from benchmarks.fairness.working import KEYS, Impossible, NoWay, Route, Routes, Units, Value, Working, root


def raw(u: Sequence[float], v: Sequence[float]) -> float:
    return fsum(a * b for a, b in zip(u, v, strict=True))


def decision(p: str) -> Route:
    """The first option is to reject."""
    return lambda w: (float(w[p] >= w["alpha"]),)


def interval(centre: str, error: str, multiplier: str = "t_crit") -> Route:
    return lambda w: w.around(w[centre], w[multiplier] * w[error])


def via(quantity: str, route: Route) -> Route:
    """A detour, which a student takes only where the sheet prints that quantity or asks for it anyway."""

    def checked(w: Working) -> float | Value:
        if quantity not in w.method.given and quantity not in w.handout.kinds:
            raise NoWay
        return route(w)

    return checked


def _usual_test(quantity: str, route: Route) -> Route:
    """A detour that holds only for the two-sided test of a zero slope."""

    def checked(w: Working) -> float | Value:
        if w.method.given["h0_slope"] or w.handout.settings["alternative"] != "two-sided":
            raise NoWay
        return route(w)

    return via(quantity, checked)


def _centred_sum(u: str, v: str) -> dict[str, Route]:
    """The routes to Sxx, Sxy or SST."""

    def columns(w: Working) -> tuple[Sequence[float], Sequence[float]]:
        return getattr(w.data, u), getattr(w.data, v)

    def deviations(w: Working) -> float:
        left = [w.jot(value - w[f"{u}_mean"]) for value in columns(w)[0]]
        right = left if u == v else [w.jot(value - w[f"{v}_mean"]) for value in columns(w)[1]]
        return fsum(w.jot(a * b) for a, b in zip(left, right, strict=True))

    routes: dict[str, Route] = {
        "deviation table": deviations,
        "raw sums": lambda w: raw(*columns(w)) - fsum(columns(w)[0]) * fsum(columns(w)[1]) / w["n"],
        "raw sums and means": lambda w: raw(*columns(w)) - w["n"] * w[f"{u}_mean"] * w[f"{v}_mean"],
    }
    if u == v:
        return routes | {"from sd": lambda w: (w["n"] - 1) * w.jot(w[f"sd_{u}"] ** 2)}
    return routes | {"from r": lambda w: w["r"] * (w["n"] - 1) * w["sd_x"] * w["sd_y"]}


def _standard_deviation(column: str, squares: str) -> dict[str, Route]:
    def calculator(w: Working) -> float:
        values = getattr(w.data, column)
        return root(statistics.covariance(values, values))

    return {"definition": lambda w: root(w.jot(w[squares] / (w["n"] - 1))), KEYS: calculator}


def _slope_from_raw_sums(w: Working) -> float:
    top = w.jot(w["n"] * raw(w.data.x, w.data.y) - fsum(w.data.x) * fsum(w.data.y))
    return top / w.jot(w["n"] * raw(w.data.x, w.data.x) - fsum(w.data.x) ** 2)


def _sse_from_raw_sums(w: Working) -> float:
    """The sheet says not to round a coefficient that multiplies a raw sum. It is still typed rounded."""
    w["b0"], w["b1"]  # settles the routes to them
    full = w.in_full()
    return raw(w.data.y, w.data.y) - full["b0"] * fsum(w.data.y) - full["b1"] * raw(w.data.x, w.data.y)


def _fitted(w: Working, x: float) -> float:
    return w.jot(w["b0"] + w.jot(w["b1"] * x))


def _squares(w: Working, differences: list[float]) -> float:
    return fsum(w.jot(w.jot(difference) ** 2) for difference in differences)


def _distance(w: Working) -> float:
    """(x₀ − x̄)² / Sxx."""
    return w.jot(w.jot(w.jot(w["x0"] - w["x_mean"]) ** 2) / w["sxx"])


def _slope_error_from_sd(w: Working) -> float:
    if "sxx" in w.method.given:
        raise NoWay
    return w["s"] / w.jot(w["sd_x"] * w.jot(root(w["n"] - 1)))


def _at_zero(w: Working) -> float:
    return w.jot(w.jot(1 / w["n"]) + w.jot(w.jot(w["x_mean"] ** 2) / w["sxx"]))


def _standard_error(extra: int) -> dict[str, Route]:
    def factor(w: Working) -> float:
        return w.jot(extra + w.jot(1 / w["n"]) + _distance(w))

    return {
        "s times root": lambda w: w["s"] * w.jot(root(factor(w))),
        "one root": lambda w: root(w.jot(w["mse"] * factor(w))),
    }


def _over_groups(term: Callable[[Working, float, list[float]], float]) -> Route:
    return lambda w: fsum(w.jot(term(w, float(x), ys)) for x, ys in w.data.groups.items())


def _squared_means(w: Working) -> float:
    return fsum(len(ys) * _group_mean(w, ys) ** 2 for ys in w.data.groups.values())


def _group_mean(w: Working, ys: list[float]) -> float:
    return w.jot(statistics.fmean(ys))


def _within_group(w: Working, _: float, ys: list[float]) -> float:
    mean = _group_mean(w, ys)
    return _squares(w, [y - mean for y in ys])


def _from_group_variance(w: Working, _: float, ys: list[float]) -> float:
    return (len(ys) - 1) * w.jot(statistics.covariance(ys, ys)) if len(ys) > 1 else 0


def _squared_totals(w: Working) -> float:
    return fsum(fsum(ys) ** 2 / len(ys) for ys in w.data.groups.values())


def _log(w: Working, value: float) -> float:
    return w.jot(2 * log(root(value)))


def _logs_of_variances(w: Working) -> float:
    groups = w.data.groups.values()
    if min(map(len, groups)) < 2:
        raise Impossible
    return w.jot(fsum(w.jot((len(ys) - 1) * _log(w, w.jot(statistics.covariance(ys, ys)))) for ys in groups))


def _reciprocals(w: Working) -> float:
    return w.jot(fsum(w.jot(1 / (len(ys) - 1)) for ys in w.data.groups.values()) - w.jot(1 / w["df_pure"]))


# Each interval's centre and standard error.
INTERVALS = {
    "ci_b0": ("b0", "se_b0"),
    "ci_b1": ("b1", "se_b1"),
    "ci_mean": ("y_hat", "se_mean"),
    "pi_new": ("y_hat", "se_pred"),
}

SUMMARIES: Routes = {
    "n": lambda w: len(w.data.rows),
    "x_mean": lambda w: fsum(w.data.x) / w["n"],
    "y_mean": lambda w: fsum(w.data.y) / w["n"],
    "sxx": _centred_sum("x", "x"),
    "sxy": _centred_sum("x", "y"),
    "sst": _centred_sum("y", "y"),
    "sd_x": _standard_deviation("x", "sxx"),
    "sd_y": _standard_deviation("y", "sst"),
    "r": {
        "definition": lambda w: w["sxy"] / w.jot(root(w.jot(w["sxx"] * w["sst"]))),
        "covariance": lambda w: w.jot(w["sxy"] / (w["n"] - 1)) / w.jot(w["sd_x"] * w["sd_y"]),
        KEYS: lambda w: statistics.correlation(w.data.x, w.data.y),
    },
}

LINE: Routes = {
    "b1": {
        "Sxy/Sxx": lambda w: w["sxy"] / w["sxx"],
        "raw sums": _slope_from_raw_sums,
        "r sy/sx": lambda w: w["r"] * w.jot(w["sd_y"] / w["sd_x"]),
        "cov/var": lambda w: w.jot(w["sxy"] / (w["n"] - 1)) / w.jot(w["sxx"] / (w["n"] - 1)),
        KEYS: lambda w: statistics.linear_regression(w.data.x, w.data.y).slope,
    },
    "b0": {
        "means": lambda w: w["y_mean"] - w.jot(w["b1"] * w["x_mean"]),
        "raw sums": lambda w: (fsum(w.data.y) - w["b1"] * fsum(w.data.x)) / w["n"],
        KEYS: lambda w: statistics.linear_regression(w.data.x, w.data.y).intercept,
    },
    "line": lambda w: (w["b0"], w["b1"]),
    "y_hat": {
        "line": lambda w: _fitted(w, w["x0"]),
        "centred": lambda w: w["y_mean"] + w.jot(w["b1"] * w.jot(w["x0"] - w["x_mean"])),
    },
}

ANOVA: Routes = {
    "df_reg": lambda w: 1,
    "df_err": lambda w: w["n"] - 2,
    "df_total": lambda w: w["n"] - 1,
    "ssr": {
        "Sxy²/Sxx": lambda w: w.jot(w["sxy"] ** 2) / w["sxx"],
        "b1 Sxy": lambda w: w["b1"] * w["sxy"],
        "b1² Sxx": lambda w: w.jot(w["b1"] ** 2) * w["sxx"],
        "r² SST": lambda w: w.jot(w["r"] ** 2) * w["sst"],
        "fitted values": lambda w: _squares(w, [_fitted(w, x) - w["y_mean"] for x in w.data.x]),
        "SST − SSE": lambda w: w["sst"] - w["sse"],
    },
    "sse": {
        "residuals": lambda w: _squares(
            w, [y - _fitted(w, x) for x, y in zip(w.data.x, w.data.y, strict=True)]
        ),
        "SST − SSR": lambda w: w["sst"] - w["ssr"],
        "SST − b1 Sxy": lambda w: w["sst"] - w.jot(w["b1"] * w["sxy"]),
        "(1 − r²) SST": lambda w: w.jot(1 - w.jot(w["r"] ** 2)) * w["sst"],
        "raw sums": _sse_from_raw_sums,
    },
    "msr": lambda w: w["ssr"] / w["df_reg"],
    "mse": {"SSE/df": lambda w: w["sse"] / w["df_err"], "s²": lambda w: w["s"] ** 2},
    "s": lambda w: root(w["mse"]),
    "f": {
        "MSR/MSE": lambda w: w["msr"] / w["mse"],
        "from R²": via("r2", lambda w: w.jot(w["r2"] * w["df_err"]) / w.jot(1 - w["r2"])),
        "t²": _usual_test("t_b1", lambda w: w["t_b1"] ** 2),
    },
    "p_f": lambda w: w.p_of_f(w["f"], w["df_reg"], w["df_err"]),
    "reject_f": decision("p_f"),
    "r2_adj": lambda w: 1 - w.jot(w.jot(1 - w["r2"]) * (w["n"] - 1) / w["df_err"]),
    "cv": lambda w: 100 * w["s"] / w["y_mean"],
    "r2": {
        "SSR/SST": lambda w: w["ssr"] / w["sst"],
        "1 − SSE/SST": lambda w: 1 - w.jot(w["sse"] / w["sst"]),
        "r²": lambda w: w["r"] ** 2,
        "Sxy²/(Sxx SST)": lambda w: w.jot(w["sxy"] ** 2) / w.jot(w["sxx"] * w["sst"]),
        "SSR/(SSR + SSE)": lambda w: w["ssr"] / w.jot(w["ssr"] + w["sse"]),
    },
}

INFERENCE: Routes = {
    "se_b1": {
        "one root": lambda w: root(w.jot(w["mse"] / w["sxx"])),
        "s over root": lambda w: w["s"] / w.jot(root(w["sxx"])),
        "from sd": _slope_error_from_sd,
    },
    "se_b0": {
        "s times root": lambda w: w["s"] * w.jot(root(_at_zero(w))),
        "one root": lambda w: root(w.jot(w["mse"] * _at_zero(w))),
    },
    "t_b1": {
        "b1/se": lambda w: w.jot(w["b1"] - w["h0_slope"]) / w["se_b1"],
        "from r": _usual_test(
            "r2", lambda w: w["r"] * w.jot(root(w["df_err"])) / w.jot(root(w.jot(1 - w.jot(w["r"] ** 2))))
        ),
        "root of F": _usual_test("f", lambda w: copysign(root(w["f"]), w["b1"])),
    },
    "t_b0": lambda w: w.jot(w["b0"] - w["h0_intercept"]) / w["se_b0"],
    "p_b1": {
        "from t": lambda w: w.p_of_t(w["t_b1"], w["df_err"], w.handout.settings["alternative"]),
        "from F": _usual_test("f", lambda w: w.p_of_f(w["f"], 1, w["df_err"])),
    },
    "p_b0": lambda w: w.p_of_t(w["t_b0"], w["df_err"], w.handout.settings["alternative_intercept"]),
    "reject_b1": decision("p_b1"),
    "reject_b0": decision("p_b0"),
    **{part: interval(centre, error) for part, (centre, error) in INTERVALS.items()},
    "t_crit": lambda w: w.t_quantile((1 - w["level"]) / 2, w["df_err"]),
    "se_mean": _standard_error(0),
    "se_pred": _standard_error(1)
    | {"from the mean's": lambda w: root(w.jot(w["mse"] + w.jot(w["se_mean"] ** 2)))},
}

REPLICATES: Routes = {
    "k": lambda w: len(w.data.groups),
    "ss_among": {
        "group means": _over_groups(
            lambda w, _, ys: len(ys) * _squares(w, [_group_mean(w, ys) - w["y_mean"]])
        ),
        "group totals": lambda w: _squared_totals(w) - fsum(w.data.y) ** 2 / w["n"],
    },
    "ss_pure": {
        "deviation table": _over_groups(_within_group),
        "group variances": _over_groups(_from_group_variance),
        "group totals": lambda w: raw(w.data.y, w.data.y) - _squared_totals(w),
        "squared means": lambda w: raw(w.data.y, w.data.y) - _squared_means(w),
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
    "df_pure": lambda w: w["n"] - w["k"],
    "df_lof": {
        "k − 2": lambda w: w["k"] - 2,
        "by difference": lambda w: w["df_err"] - w["df_pure"],
    },
    "ms_pure": lambda w: w["ss_pure"] / w["df_pure"],
    "ms_lof": lambda w: w["ss_lof"] / w["df_lof"],
    "f_lof": lambda w: w["ms_lof"] / w["ms_pure"],
    "p_lof": lambda w: w.p_of_f(w["f_lof"], w["df_lof"], w["df_pure"]),
    "reject_lof": decision("p_lof"),
    "f_reg_pure": lambda w: w["ssr"] / w["ms_pure"],
    "bartlett_raw": lambda w: w.jot(w["df_pure"] * _log(w, w["ms_pure"])) - _logs_of_variances(w),
    "bartlett_correction": lambda w: 1 + w.jot(_reciprocals(w) / (3 * (w["k"] - 1))),
    "bartlett": lambda w: w["bartlett_raw"] / w["bartlett_correction"],
    "p_bartlett": lambda w: w.p_of_chi2(w["bartlett"], w["k"] - 1),
    "reject_bartlett": decision("p_bartlett"),
}

TEXTBOOK: Routes = {**SUMMARIES, **LINE, **ANOVA, **INFERENCE, **REPLICATES}

UNITS: Units = {
    **dict.fromkeys(["n", "r", "level", "alpha"], (0, 0)),
    **dict.fromkeys(["x0", "x_mean", "sd_x"], (1, 0)),
    **dict.fromkeys(["y_mean", "sd_y", "b0", "s", "h0_intercept"], (0, 1)),
    **dict.fromkeys(["sst", "ssr", "sse", "msr", "mse"], (0, 2)),
    **{"sxx": (2, 0), "sxy": (1, 1), "b1": (-1, 1), "h0_slope": (-1, 1)},
}
