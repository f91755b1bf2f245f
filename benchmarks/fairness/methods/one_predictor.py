"""More on one predictor: no intercept, x from y, several intervals at once, and a reduced model."""

from dataclasses import replace
from math import fsum

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import (
    by_symbol,
    choice,
    conclusion,
    settings,
    solves,
    summaries,
    textbook,
)
from benchmarks.fairness.mistakes import MULTIPLIERS, Number, of_interval, of_upper_tail
from benchmarks.fairness.textbook import decision, interval, raw
from benchmarks.fairness.working import Method, Mistakes, Routes, Working, root


def shared_out(among: Number) -> Number:
    """Bonferroni's critical value."""
    return lambda w: w.t_quantile((1 - w["level"]) / (2 * among(w)), w["df_err"])


def not_shared_out(among: Number) -> dict[str, Number]:
    return {"level not shared out": shared_out(lambda _: 1), "one-sided": shared_out(lambda w: among(w) / 2)}


@solves("through-origin")
def through_origin(sheet: Handout) -> Method:
    def residuals(w: Working) -> float:
        pairs = zip(w.data.x, w.data.y, strict=True)
        return fsum(w.jot(w.jot(y - w.jot(w["slope_origin"] * x)) ** 2) for x, y in pairs)

    def raw_sums(w: Working) -> float:
        """The sheet says not to round a coefficient that multiplies a raw sum."""
        w["slope_origin"]
        return raw(w.data.y, w.data.y) - w.in_full()["slope_origin"] * raw(w.data.x, w.data.y)

    def squares(w: Working) -> float:
        return raw(w.data.x, w.data.x)

    routes: Routes = {
        "slope_origin": lambda w: raw(w.data.x, w.data.y) / squares(w),
        "sse_origin": {
            "residuals": residuals,
            "raw sums and slope": raw_sums,
            "raw sums": lambda w: raw(w.data.y, w.data.y) - raw(w.data.x, w.data.y) ** 2 / squares(w),
        },
        "df_origin": lambda w: w["n"] - 1,
        "mse_origin": lambda w: w["sse_origin"] / w["df_origin"],
        "se_origin": {
            "one root": lambda w: root(w.jot(w["mse_origin"] / squares(w))),
            "two roots": lambda w: w.jot(root(w["mse_origin"])) / w.jot(root(squares(w))),
        },
        "t_origin": lambda w: w.t_quantile((1 - w["level"]) / 2, w["df_origin"]),
        "ci_origin": interval("slope_origin", "se_origin", "t_origin"),
        "height_origin": lambda w: w["slope_origin"] * w["x0"],
    }
    multipliers: dict[str, Number] = {
        "df n − 2": lambda w: w["t_crit"],
        "z for t": MULTIPLIERS["z for t"],
        "one-sided quantile": lambda w: w.t_quantile(1 - w["level"], w["df_origin"]),
    }
    mistakes: Mistakes = {
        "slope_origin": {
            "with an intercept": lambda w: w["b1"],
            "ratio of the means": lambda w: w["y_mean"] / w["x_mean"],
        },
        "sse_origin": {"with an intercept": lambda w: w["sse"]},
        "df_origin": {"n − 2": lambda w: w["n"] - 2},
        "mse_origin": {"divisor n − 2": lambda w: w["sse_origin"] / (w["n"] - 2)},
        "se_origin": {
            "centred": lambda w: root(w["mse_origin"] / w["sxx"]),
            "root left out": lambda w: w["se_origin"] ** 2,
        },
        "t_origin": multipliers,
        "ci_origin": of_interval("slope_origin", "se_origin", multipliers),
    }
    return replace(textbook(sheet, routes, mistakes=mistakes), slope="slope_origin")


@solves("inverse-prediction")
def inverse_prediction(sheet: Handout) -> Method:
    def factor(w: Working, extra: int = 1) -> float:
        distance = w.jot(w.jot(w.jot(w["x_new"] - w["x_mean"]) ** 2) / w["sxx"])
        return w.jot(extra + w.jot(1 / w["n"]) + distance)

    routes: Routes = {
        "x_new": lambda w: w.jot(w["y_new"] - w["b0"]) / w["b1"],
        "se_x_new": {
            "s over slope": lambda w: w.jot(w["s"] / abs(w["b1"])) * w.jot(root(factor(w))),
            "one root": lambda w: root(w.jot(w.jot(w["mse"] / w.jot(w["b1"] ** 2)) * factor(w))),
        },
        "ci_x_new": interval("x_new", "se_x_new"),
    }
    mistakes: Mistakes = {
        "x_new": {
            "the line forwards": lambda w: w["b0"] + w["b1"] * w["y_new"],
            "intercept left out": lambda w: w["y_new"] / w["b1"],
        },
        "se_x_new": {
            "slope left out": lambda w: w["s"] * root(factor(w)),
            "the mean's": lambda w: w["s"] / abs(w["b1"]) * root(factor(w, 0)),
        },
        "ci_x_new": of_interval("x_new", "se_x_new"),
    }
    return textbook(
        sheet, routes, {"y_new": sheet.find("one new case, .*? is #")[0]}, mistakes, {"y_new": (0, 1)}
    )


@solves("joint-intervals")
def joint_intervals(sheet: Handout) -> Method:
    routes: Routes = {
        "t_joint": shared_out(lambda _: 2),
        "joint_b0": interval("b0", "se_b0", "t_joint"),
        "joint_b1": interval("b1", "se_b1", "t_joint"),
    }
    wrong = {"level not shared out": shared_out(lambda _: 1)}
    mistakes: Mistakes = {
        "t_joint": wrong,
        "joint_b0": of_interval("b0", "se_b0", wrong),
        "joint_b1": of_interval("b1", "se_b1", wrong),
    }
    return textbook(sheet, routes, mistakes=mistakes, units={"se_b0": (0, 1), "se_b1": (-1, 1)})


@solves("confidence-band")
def confidence_band(sheet: Handout) -> Method:
    def quantile(w: Working) -> float:
        return w.jot(w.f_quantile(1 - w["level"], 2, w["df_err"]))

    routes: Routes = {
        "w_band": lambda w: root(2 * quantile(w)),
        "band": interval("y_hat", "se_mean", "w_band"),
        "t_family": shared_out(lambda w: w["n_means"]),
        **choice("narrower", lambda w: "Bonferroni" if w["t_family"] < w["w_band"] else "Hotelling"),
    }
    mistakes: Mistakes = {
        "w_band": {
            "root left out": lambda w: 2 * quantile(w),
            "2 left out": lambda w: root(quantile(w)),
            "the usual t": lambda w: w["t_crit"],
        },
        "band": of_interval("y_hat", "se_mean", {"the usual t": lambda w: w["t_crit"]}),
        "t_family": not_shared_out(lambda w: w["n_means"]),
    }
    return textbook(
        sheet, routes, {"n_means": sheet.find("wanted at # values")[0]}, mistakes, {"n_means": (0, 0)}
    )


@solves("full-and-reduced")
def full_and_reduced(sheet: Handout) -> Method:
    coefficients = sheet.text.partition("In the reduced model,")[2].partition("Scatter plot")[0].count("β")

    def extra(w: Working) -> float:
        return w.jot(w["sse_reduced"] - w["sse_full"])

    def above(w: Working) -> float:
        return w.jot(extra(w) / (w["df_reduced"] - w["df_full"]))

    routes: Routes = {
        "df_full": lambda w: w["n"] - w["k"],
        "df_reduced": lambda w: w["n"] - coefficients,
        "ms_full": lambda w: w["sse_full"] / w["df_full"],
        "f_models": lambda w: above(w) / w["ms_full"],
        "p_models": lambda w: w.p_of_f(w["f_models"], w["df_reduced"] - w["df_full"], w["df_full"]),
        "reject": decision("p_models"),
        **conclusion("reject"),
    }
    mistakes: Mistakes = {
        "df_full": {"n − 2": lambda w: w["n"] - 2},
        "df_reduced": {"n − 2": lambda w: w["n"] - 2},
        "ms_full": {"the reduced model's MSE below": lambda w: w["sse_reduced"] / w["df_reduced"]},
        "f_models": {
            "the reduced model's MSE below": lambda w: above(w) / (w["sse_reduced"] / w["df_reduced"]),
            "df left out above": lambda w: extra(w) / w["ms_full"],
        },
        "p_models": of_upper_tail("p_models"),
    }
    given = by_symbol(sheet, k="k", sse_full="SSEF", sse_reduced="SSER")
    return Method(routes, settings(sheet) | {"n": summaries(sheet)["n"]} | given, mistakes)
