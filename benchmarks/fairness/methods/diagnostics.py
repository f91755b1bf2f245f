"""Exercises that check a fit's conditions."""

import statistics
from itertools import pairwise
from math import fsum

from scipy.special import ndtri

from benchmarks.fairness.handout import Handout, Rows
from benchmarks.fairness.methods.common import (
    by_symbol,
    choice,
    conclusion,
    observation,
    settings,
    solves,
    summaries,
    textbook,
)
from benchmarks.fairness.mistakes import of_t_test, of_upper_tail
from benchmarks.fairness.textbook import decision
from benchmarks.fairness.working import KEYS, Impossible, Method, Mistakes, Routes, Working, root


def _observations(sheet: Handout) -> Rows:
    return tuple(tuple(row[1:]) for row in sheet.table_rows if row[0].isdigit())


def _residuals(w: Working) -> list[float]:
    return [y - w["b0"] - w["b1"] * x for x, y in zip(w.data.x, w.data.y, strict=True)]


@solves("fit-and-check")
def fit_and_check(sheet: Handout) -> Method:
    row = observation(sheet)
    fitted, residual, at = f"fitted.{row}", f"residual.{row}", int(row) - 1
    routes: Routes = {
        fitted: lambda w: w["b0"] + w.jot(w["b1"] * w.data.x[at]),
        residual: lambda w: w.data.y[at] - w[fitted],
    }
    mistakes: Mistakes = {
        fitted: {"intercept left out": lambda w: w["b1"] * w.data.x[at]},
        residual: {"fitted minus observed": lambda w: -w[residual]},
    }
    return textbook(sheet, routes, mistakes=mistakes)


@solves("breusch-pagan")
def breusch_pagan(sheet: Handout) -> Method:
    def statistic(w: Working, variance: float) -> float:
        return w.jot(w["ssr_star"] / 2) / w.jot(variance**2)

    routes: Routes = {
        "variance_n": lambda w: w["sse"] / w["n"],
        "breusch_pagan": {
            "definition": lambda w: statistic(w, w["variance_n"]),
            "one fraction": lambda w: w.jot(w["n"] ** 2 * w["ssr_star"]) / w.jot(2 * w["sse"] ** 2),
        },
        "df_pagan": lambda w: 1,
        "p_pagan": lambda w: w.p_of_chi2(w["breusch_pagan"], w["df_pagan"]),
        "reject": decision("p_pagan"),
        **conclusion("reject"),
    }
    mistakes: Mistakes = {
        "variance_n": {"MSE for SSE/n": lambda w: w["sse"] / (w["n"] - 2)},
        "breusch_pagan": {
            "not halved": lambda w: 2 * w["breusch_pagan"],
            "MSE for SSE/n": lambda w: statistic(w, w.jot(w["sse"] / (w["n"] - 2))),
            "not squared": lambda w: w["ssr_star"] / 2 / w["variance_n"],
        },
        "df_pagan": {"n − 2": lambda w: w["n"] - 2},
        "p_pagan": of_upper_tail("p_pagan"),
    }
    return Method(routes, settings(sheet) | summaries(sheet) | by_symbol(sheet, ssr_star="SSR*"), mistakes)


@solves("brown-forsythe")
def brown_forsythe(sheet: Handout) -> Method:
    (split,) = sheet.find("with x up to and including #")
    groups = (1, 2)

    def errors(w: Working, group: int) -> list[float]:
        found = [e for x, e in zip(w.data.x, w.data.y, strict=True) if (x > split) == (group == 2)]
        if len(found) < 2:
            raise Impossible
        return found

    def deviations(w: Working, group: int) -> list[float]:
        return [w.jot(abs(e - w[f"median_{group}"])) for e in errors(w, group)]

    def squares(w: Working) -> float:
        return fsum(w.jot(w.jot(d - w[f"spread_{g}"]) ** 2) for g in groups for d in deviations(w, g))

    def variances(w: Working) -> float:
        return fsum((len(errors(w, g)) - 1) * w.jot(statistics.variance(deviations(w, g))) for g in groups)

    def sizes(w: Working) -> float:
        return w.jot(fsum(w.jot(1 / len(errors(w, group))) for group in groups))

    def gap(w: Working) -> float:
        return w.jot(w["spread_1"] - w["spread_2"])

    def of_group(g: int) -> Routes:
        return {
            f"median_{g}": lambda w: statistics.median(errors(w, g)),
            f"spread_{g}": lambda w: statistics.fmean(deviations(w, g)),
        }

    def mistakes_in(g: int) -> Mistakes:
        def from_mean(w: Working) -> float:
            return statistics.fmean(abs(e - statistics.fmean(errors(w, g))) for e in errors(w, g))

        return {
            f"median_{g}": {"means for medians": lambda w: statistics.fmean(errors(w, g))},
            f"spread_{g}": {"means for medians": from_mean},
        }

    routes: Routes = {
        **of_group(1),
        **of_group(2),
        "df": lambda w: len(w.data.rows) - 2,
        "pooled": {
            "deviation table": lambda w: squares(w) / w["df"],
            "group variances": lambda w: variances(w) / w["df"],
        },
        "t_spread": {
            "one root": lambda w: gap(w) / w.jot(root(w.jot(w["pooled"] * sizes(w)))),
            "two roots": lambda w: gap(w) / w.jot(w.jot(root(w["pooled"])) * w.jot(root(sizes(w)))),
        },
        "p_spread": lambda w: w.p_of_t(w["t_spread"], w["df"]),
        "reject": decision("p_spread"),
        **conclusion("reject"),
    }
    mistakes: Mistakes = {
        **mistakes_in(1),
        **mistakes_in(2),
        "pooled": {"its root": lambda w: root(w["pooled"])},
        "t_spread": {
            "sign": lambda w: -w["t_spread"],
            "root left out": lambda w: gap(w) / (w["pooled"] * root(sizes(w))),
        },
        "p_spread": of_t_test("p_spread", "t_spread"),
    }
    return Method(routes, settings(sheet), mistakes, rows=_observations(sheet))


@solves("durbin-watson")
def durbin_watson(sheet: Handout) -> Method:
    low, high = sheet.find("bounds to be # and #")

    def verdict(w: Working) -> str:
        d = w["d_statistic"]
        return "is evidence" if d < low else "not enough" if d > high else "inconclusive"

    routes: Routes = {
        "squared_steps": lambda w: fsum(w.jot(w.jot(b - a) ** 2) for a, b in pairwise(w.data.x)),
        "squared_residuals": lambda w: fsum(w.jot(e**2) for e in w.data.x),
        "d_statistic": lambda w: w["squared_steps"] / w["squared_residuals"],
        **choice("verdict", verdict),
    }
    mistakes: Mistakes = {
        "squared_residuals": {"not squared": lambda w: fsum(map(abs, w.data.x))},
        "squared_steps": {"not squared": lambda w: fsum(abs(b - a) for a, b in pairwise(w.data.x))},
        "d_statistic": {"upside down": lambda w: 1 / w["d_statistic"]},
    }
    return Method(routes, mistakes=mistakes, rows=_observations(sheet))


@solves("normal-correlation")
def normal_correlation(sheet: Handout) -> Method:
    (critical,) = sheet.find("critical value of the correlation is #")

    def scores(w: Working) -> list[float]:
        n = len(w.data.rows)
        return [w.jot(float(ndtri((k - 0.375) / (n + 0.25)))) for k in range(1, n + 1)]

    def by_program(w: Working) -> list[float]:
        slope, intercept = statistics.linear_regression(w.data.x, w.data.y)
        return [y - intercept - slope * x for x, y in zip(w.data.x, w.data.y, strict=True)]

    routes: Routes = {
        "smallest": {"from the line": lambda w: min(_residuals(w)), KEYS: lambda w: min(by_program(w))},
        "expected_smallest": lambda w: w["s"] * scores(w)[0],
        "r_normal": {
            "from the line": lambda w: statistics.correlation(sorted(_residuals(w)), scores(w)),
            KEYS: lambda w: statistics.correlation(sorted(by_program(w)), scores(w)),
        },
        "reject": lambda w: (float(w["r_normal"] >= critical),),
        **conclusion("reject"),
    }
    mistakes: Mistakes = {
        "expected_smallest": {
            "s left out": lambda w: scores(w)[0],
            "MSE for s": lambda w: w["mse"] * scores(w)[0],
        },
        "r_normal": {
            "not sorted": lambda w: statistics.correlation(by_program(w), scores(w)),
            "squared": lambda w: w["r_normal"] ** 2,
        },
    }
    return textbook(sheet, routes, mistakes=mistakes)
