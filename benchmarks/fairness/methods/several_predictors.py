"""Exercises with two or three numeric predictors."""

from collections.abc import Sequence
from math import fsum, log, log10

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.linear_model import Fit, fit, height, inference, inference_mistakes, with_program
from benchmarks.fairness.methods.common import (
    by_symbol,
    choice,
    observation,
    settings,
    solves,
    summaries,
)
from benchmarks.fairness.methods.from_output import coefficient_table, entries
from benchmarks.fairness.mistakes import MISTAKES, of_interval, of_upper_tail
from benchmarks.fairness.textbook import UNITS, decision
from benchmarks.fairness.working import KEYS, Method, Mistakes, Route, Routes, Units, Working, root

_UNITS: Units = {
    **UNITS,
    **dict.fromkeys(["at_x1", "other_x1"], (1, 0)),
    **dict.fromkeys(["at_x2", "at_x3", "other_x2", "other_x3"], (0, 0)),
}

# R's anova() for three predictors.
_SEQUENTIAL = (
    r"Pr\(>F\)"
    + "".join(rf".*\n\S+ 1 <ss_{j}> \S+ <f_{j}>" for j in (1, 2, 3))
    + r".*\nResiduals <df_err> <sse> <ms_printed>"
)


def _case(w: Working, which: str = "at") -> list[float]:
    return [w[f"{which}_x{j}"] for j in (1, 2, 3) if f"{which}_x{j}" in w.method.given]


def _columns(row: Sequence[str], *predictors: int) -> list[float]:
    return [float(row[at - 1]) for at in (*predictors, 0)]


def _fitted(w: Working, *predictors: int) -> Fit:
    """On these predictors, or on all."""
    return fit(w.data.rows, _columns, *(predictors or range(1, len(w.data.header))))


def _no_intercept(part: str) -> dict[str, Route]:
    return {"intercept left out": lambda w: w[part] - w["b0"]}


@solves("multiple-output")
def multiple_output(sheet: Handout) -> Method:
    def backwards(j: int) -> Routes:
        return {f"se_b{j}": lambda w: w[f"b{j}"] / w[f"t_b{j}"]}

    def upside_down(j: int) -> Mistakes:
        return {
            f"se_b{j}": {"b times t": lambda w: w[f"b{j}"] * w[f"t_b{j}"]},
            f"t_b{j}": {"upside down": lambda w: 1 / w[f"t_b{j}"]},
        }

    routes: Routes = {
        **inference(4),
        **backwards(1),
        **backwards(2),
        **backwards(3),
        "n": lambda w: w["df_err"] + 4,
        "ssr": lambda w: w["ss_1"] + w["ss_2"] + w["ss_3"],
        "sst": lambda w: w["ssr"] + w["sse"],
        "r2": {
            "SSR/SST": lambda w: w["ssr"] / w["sst"],
            "1 − SSE/SST": lambda w: 1 - w.jot(w["sse"] / w["sst"]),
        },
        "f": {
            "MSR/MSE": lambda w: w.jot(w["ssr"] / 3) / w["mse"],
            "from R²": lambda w: w.jot(w["r2"] / 3) / w.jot(w.jot(1 - w["r2"]) / w["df_err"]),
        },
        "difference": lambda w: w["b2"] * w["step"],
        "y_hat": height(_case),
    }
    mistakes: Mistakes = {
        **inference_mistakes(4),
        **{name: wrong for j in (1, 2, 3) for name, wrong in upside_down(j).items()},
        "n": {"df + 2": lambda w: w["df_err"] + 2, "intercept not counted": lambda w: w["df_err"] + 3},
        "f": {**MISTAKES["f"], "df left out above": lambda w: w["ssr"] / w["mse"]},
        "difference": {"one unit": lambda w: w["b2"]},
        "y_hat": _no_intercept("y_hat"),
    }
    lines = [_SEQUENTIAL] if "ssr" in sheet.kinds else ["Multiple R-squared: <r2>,", "sample has <n> obs"]
    given = (
        coefficient_table(sheet) | entries(sheet, *lines) | {"step": sheet.find(" is # ", "difference")[0]}
    )
    return Method(routes, settings(sheet) | given, mistakes)


@solves("multiple-software")
def multiple_software(sheet: Handout) -> Method:
    def simple(j: int) -> dict[str, Route]:
        return {"the simple slope": lambda w: float(_fitted(w, j).b[1])}

    mistakes = {**inference_mistakes(3), "b1": simple(1), "b2": simple(2)}
    return Method(with_program(_fitted, 3, _case), settings(sheet), mistakes, _UNITS)


@solves("check-and-predict")
def check_and_predict(sheet: Handout) -> Method:
    row = observation(sheet)
    fitted, residual, at = f"fitted.{row}", f"residual.{row}", int(row) - 1
    routes: Routes = {
        **with_program(_fitted, 4, _case),
        fitted: {
            "coefficients": height(lambda w: [float(cell) for cell in w.data.rows[at][:-1]]),
            KEYS: lambda w: float(_fitted(w).design[at] @ _fitted(w).b),
        },
        residual: {
            "observed minus fitted": lambda w: w.data.column(-1)[at] - w[fitted],
            KEYS: lambda w: float(_fitted(w).residuals[at]),
        },
        "y_other": {
            "coefficients": height(lambda w: _case(w, "other")),
            KEYS: lambda w: float(_fitted(w).b @ [1, *_case(w, "other")]),
        },
    }

    def for_the_mean(w: Working) -> tuple[float, ...]:
        return w.around(w["y_hat"], w["t_crit"] * root(w["se_pred"] ** 2 - w["s"] ** 2))

    mistakes: Mistakes = {
        **inference_mistakes(4),
        residual: {"fitted minus observed": lambda w: -w[residual]},
        "y_hat": _no_intercept("y_hat"),
        "y_other": _no_intercept("y_other"),
        "pi_new": {**of_interval("y_hat", "se_pred"), "the other interval": for_the_mean},
    }
    other = sheet.find("= #; .* = #; .* = #", "y_other")
    given = {f"other_x{j}": value for j, value in enumerate(other, 1)}
    return Method(routes, settings(sheet) | given, mistakes, _UNITS)


def _lowest(part: str) -> Routes:
    """The choice among models A, B and C."""
    models = {"A": f"{part}_a", "B": f"{part}_b", "C": part}
    return choice("best", lambda w: "Model " + min(models, key=lambda model: w[models[model]]))


@solves("cross-validation")
def cross_validation(sheet: Handout) -> Method:
    models = {"press_a": (1, 2), "press_b": (1, 3), "press": (1, 2, 3)}

    def press(part: str) -> Route:
        return lambda w: _fitted(w, *models[part]).press

    def in_sample(part: str) -> dict[str, Route]:
        return {"SSE given": lambda w: _fitted(w, *models[part]).sse}

    routes: Routes = {
        **with_program(_fitted, 4, _case),
        **{part: press(part) for part in models},
        "cv_error": lambda w: root(w.jot(w["press"] / w["n"])),
        **_lowest("press"),
    }
    mistakes: Mistakes = {
        **{part: in_sample(part) for part in models},
        "r2": MISTAKES["r2"],
        "cv_error": {
            "root left out": lambda w: w["press"] / w["n"],
            "divided by the df": lambda w: root(w["press"] / w["df_err"]),
        },
    }
    return Method(routes, mistakes=mistakes, units=_UNITS)


@solves("model-criteria")
def model_criteria(sheet: Handout) -> Method:
    given, routes, mistakes = summaries(sheet), dict(_lowest("aic")), dict[str, dict[str, Route]]()
    for model, suffix in {"A": "_a", "B": "_b", "C": ""}.items():
        name, sse, *_ = next(row for row in sheet.table_rows if row[0].startswith(f"{model}:"))
        given[f"sse{suffix}"] = float(sse)
        right, wrong = _criteria(suffix, 1 + name.count("x"))
        routes |= right
        mistakes |= wrong
    return Method(routes, given, mistakes)


def _criteria(suffix: str, count: int) -> tuple[Routes, dict[str, dict[str, Route]]]:
    sse, adjusted, aic = f"sse{suffix}", f"r2_adj{suffix}", f"aic{suffix}"

    def with_df(w: Working, df: float) -> float:
        return 1 - w.jot(w.jot(w[sse] / df) / w.jot(w["sst"] / (w["n"] - 1)))

    def from_r2(w: Working) -> float:
        r2 = w.jot(1 - w.jot(w[sse] / w["sst"]))
        return 1 - w.jot(w.jot(1 - r2) * w.jot((w["n"] - 1) / (w["n"] - count)))

    routes: Routes = {
        adjusted: {"mean squares": lambda w: with_df(w, w["n"] - count), "from R²": from_r2},
        aic: lambda w: w.jot(w["n"] * w.jot(log(w.jot(w[sse] / w["n"])))) + 2 * count,
    }
    return routes, {
        adjusted: {
            "R² given": lambda w: with_df(w, w["n"] - 1),
            "df n − 2": lambda w: with_df(w, w["n"] - 2),
            "intercept not counted": lambda w: with_df(w, w["n"] - count + 1),
        },
        aic: {
            "intercept not counted": lambda w: w[aic] - 2,
            "base 10": lambda w: w["n"] * log10(w[sse] / w["n"]) + 2 * count,
        },
    }


@solves("two-predictors")
def two_predictors(sheet: Handout) -> Method:
    def determinant(w: Working) -> float:
        return w.jot(w.jot(w["s11"] * w["s22"]) - w.jot(w["s12"] ** 2))

    def slope(w: Working, j: int) -> float:
        other = 3 - j
        above = w.jot(w[f"s{other}{other}"] * w[f"s{j}y"]) - w.jot(w["s12"] * w[f"s{other}y"])
        return w.jot(above) / determinant(w)

    def shared(w: Working) -> float:
        return w.jot(w.jot(w["s12"] ** 2) / w.jot(w["s11"] * w["s22"]))

    def means(w: Working) -> float:
        return fsum(w.jot(w[f"b{j}"] * w[f"x{j}_mean"]) for j in (1, 2))

    routes: Routes = {
        **inference(3),
        "b1": lambda w: slope(w, 1),
        "b2": {
            "determinants": lambda w: slope(w, 2),
            "substitution": lambda w: w.jot(w["s2y"] - w.jot(w["b1"] * w["s12"])) / w["s22"],
        },
        "b0": lambda w: w["y_mean"] - means(w),
        "ssr": lambda w: fsum(w.jot(w[f"b{j}"] * w[f"s{j}y"]) for j in (1, 2)),
        "sse": lambda w: w["sst"] - w["ssr"],
        "se_b1": {
            "determinant": lambda w: w["s"] * w.jot(root(w.jot(w["s22"] / determinant(w)))),
            "one root": lambda w: root(w.jot(w["mse"] * w["s22"] / determinant(w))),
            "correlation": lambda w: w["s"] / w.jot(root(w.jot(w["s11"] * w.jot(1 - shared(w))))),
        },
    }
    mistakes: Mistakes = {
        **inference_mistakes(3),
        "b1": {"the simple slope": lambda w: w["s1y"] / w["s11"]},
        "b2": {"the simple slope": lambda w: w["s2y"] / w["s22"]},
        "b0": {"plus for minus": lambda w: w["y_mean"] + means(w)},
        "se_b1": {
            "the simple slope's": lambda w: w["s"] / root(w["s11"]),
            "root left out": lambda w: w["se_b1"] ** 2,
        },
    }
    sums = {f"s{pair}": f"S{pair}" for pair in ("11", "22", "12", "1y", "2y")}
    given = by_symbol(sheet, n="n", y_mean="y‾", sst="SST", x1_mean="x‾1", x2_mean="x‾2", **sums)
    return Method(routes, given, mistakes)


@solves("inverse-matrix")
def inverse_matrix(sheet: Handout) -> Method:
    given = settings(sheet) | summaries(sheet)
    for i, label in enumerate(("1", "x1", "x2")):
        *inverse, given[f"xy{i}"] = map(float, sheet.row(label))
        given |= {f"c{i}{j}": entry for j, entry in enumerate(inverse) if j >= i}

    def of_coefficient(i: int) -> Routes:
        diagonal = f"c{i}{i}"
        return {
            # The sheet says to keep every digit here.
            f"b{i}": lambda w: fsum(w[f"c{min(i, j)}{max(i, j)}"] * w[f"xy{j}"] for j in range(3)),
            f"se_b{i}": {
                "one root": lambda w: root(w.jot(w["mse"] * w[diagonal])),
                "two roots": lambda w: w["s"] * w.jot(root(w[diagonal])),
            },
        }

    def in_its_error(i: int) -> dict[str, Route]:
        return {
            "root left out": lambda w: w["mse"] * w[f"c{i}{i}"],
            "MSE left out": lambda w: root(w[f"c{i}{i}"]),
            "the row above": lambda w: root(w["mse"] * w[f"c{i - 1}{i - 1}"]),
        }

    routes = {**inference(3), **of_coefficient(0), **of_coefficient(1), **of_coefficient(2)}
    return Method(
        routes, given, {**inference_mistakes(3), "se_b1": in_its_error(1), "se_b2": in_its_error(2)}
    )


@solves("partial-f")
def partial_f(sheet: Handout) -> Method:
    def above(w: Working) -> float:
        return w.jot(w["ss_extra"] / w["df_extra"])

    routes: Routes = {
        **inference(4),
        "df_extra": lambda w: 2,
        "ss_extra": lambda w: w["sse_reduced"] - w["sse"],
        "f_partial": lambda w: above(w) / w["mse"],
        "p_partial": lambda w: w.p_of_f(w["f_partial"], w["df_extra"], w["df_err"]),
        "reject_partial": decision("p_partial"),
        **choice("conclusion", lambda w: "do not show" if w["reject_partial"] else "At least one"),
        "r2_partial": {
            "extra over reduced": lambda w: w["ss_extra"] / w["sse_reduced"],
            "one less the rest": lambda w: 1 - w.jot(w["sse"] / w["sse_reduced"]),
        },
    }
    mistakes: Mistakes = {
        **inference_mistakes(4),
        "f_partial": {
            "the reduced model's MSE below": lambda w: above(w) / (w["sse_reduced"] / (w["n"] - 2)),
            "df left out above": lambda w: w["ss_extra"] / w["mse"],
        },
        "p_partial": of_upper_tail("p_partial"),
        "r2_partial": {"over the full model's SSE": lambda w: w["ss_extra"] / w["sse"]},
    }
    if "Res.Df" in sheet.text:
        given = entries(sheet, "sample has <n> obs", r"\n1 \d+ <sse_reduced> 2 \S+ <sse>")
    else:
        given = summaries(sheet) | by_symbol(sheet, sse_reduced="SSER")
    return Method(routes, settings(sheet) | given, mistakes)


@solves("extra-sums")
def extra_sums(sheet: Handout) -> Method:
    given = entries(sheet, _SEQUENTIAL)
    (given["sse_reduced"],) = sheet.find("residual sum of squares #")
    routes: Routes = {
        "mse": {"SSE/df": lambda w: w["sse"] / w["df_err"], "as printed": lambda w: w["ms_printed"]},
        "ssr": lambda w: w["ss_1"] + w["ss_2"] + w["ss_3"],
        "ss_last_two": {
            "added": lambda w: w["ss_2"] + w["ss_3"],
            "SSR less x1": lambda w: w["ssr"] - w["ss_1"],
        },
        "f_last_two": {
            "mean squares": lambda w: w.jot(w["ss_last_two"] / 2) / w["mse"],
            "mean of the two F": lambda w: (w["f_2"] + w["f_3"]) / 2,
        },
        "ss_extra": lambda w: w["sse_reduced"] - w["sse"],
        "f_partial": lambda w: w["ss_extra"] / w["mse"],
        "p_partial": lambda w: w.p_of_f(w["f_partial"], 1, w["df_err"]),
        "reject_partial": decision("p_partial"),
    }
    mistakes: Mistakes = {
        "ssr": {"with the residuals": lambda w: w["ssr"] + w["sse"]},
        "f_last_two": {
            "df left out above": lambda w: w["ss_last_two"] / w["mse"],
            "the reduced model's MSE below": lambda w: (
                w["ss_last_two"] / 2 / ((w["sse"] + w["ss_last_two"]) / (w["df_err"] + 2))
            ),
        },
        "ss_extra": {"sequential for partial": lambda w: w["ss_1"]},
        "f_partial": {
            "sequential for partial": lambda w: w["f_1"],
            "the reduced model's MSE below": lambda w: w["ss_extra"] / (w["sse_reduced"] / (w["df_err"] + 1)),
        },
    }
    return Method(routes, settings(sheet) | given, mistakes)


@solves("collinearity")
def collinearity(sheet: Handout) -> Method:
    routes: Routes = {
        "vif_pair": lambda w: 1 / w.jot(1 - w.jot(w["r"] ** 2)),
        "vif_b1": lambda w: 1 / (1 - w["r2_x1"]),
        "se_factor": lambda w: root(w["vif_b1"]),
        "se_unrelated": {
            "divided": lambda w: w["se_b1"] / w["se_factor"],
            "multiplied": lambda w: w["se_b1"] * w.jot(root(1 - w["r2_x1"])),
        },
        "r2_x3": lambda w: 1 - w.jot(1 / w["vif_b3"]),
    }
    mistakes: Mistakes = {
        "vif_pair": {"1 − R²": lambda w: 1 - w["r"] ** 2, "r for R²": lambda w: 1 / (1 - w["r"])},
        "vif_b1": {"1 − R²": lambda w: 1 - w["r2_x1"], "R² squared": lambda w: 1 / (1 - w["r2_x1"] ** 2)},
        "se_factor": {"root left out": lambda w: w["vif_b1"]},
        "se_unrelated": {
            "divided by the VIF": lambda w: w["se_b1"] / w["vif_b1"],
            "multiplied": lambda w: w["se_b1"] * w["se_factor"],
        },
        "r2_x3": {"unexplained share": lambda w: 1 / w["vif_b3"]},
    }
    given = coefficient_table(sheet) | by_symbol(sheet, r="r12", r2_x1="R12", vif_b3="VIF3")
    return Method(routes, given, mistakes)


@solves("confounding")
def confounding(sheet: Handout) -> Method:
    routes: Routes = {
        "b1_alone": lambda w: w["s1y"] / w["s11"],
        "link": lambda w: w["s12"] / w["s11"],
        "carried": {
            "product": lambda w: w["b2"] * w["link"],
            "difference": lambda w: w["b1_alone"] - w["b1"],
        },
    }
    mistakes: Mistakes = {
        "b1_alone": {"the coefficient in the output": lambda w: w["b1"]},
        "link": {"upside down": lambda w: w["s11"] / w["s12"]},
        "carried": {"sign": lambda w: -w["carried"]},
    }
    return Method(
        routes, coefficient_table(sheet) | by_symbol(sheet, s11="S11", s1y="S1y", s12="S12"), mistakes
    )
