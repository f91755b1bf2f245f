"""Exercises on the means of several groups."""

import re
import statistics
from collections.abc import Callable
from math import fsum

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import by_symbol, choice, printed, settings, solves
from benchmarks.fairness.methods.one_predictor import not_shared_out, shared_out
from benchmarks.fairness.mistakes import MISTAKES, of_interval
from benchmarks.fairness.textbook import TEXTBOOK, UNITS, interval, raw, via
from benchmarks.fairness.working import Impossible, Method, Mistakes, Route, Routes, Value, Working, root

_TABLE: Routes = {
    **{name: TEXTBOOK[name] for name in ("msr", "p_f", "reject_f")},
    "df_reg": lambda w: w["k"] - 1,
    "df_err": lambda w: w["n"] - w["k"],
    "mse": lambda w: w["sse"] / w["df_err"],
    "f": lambda w: w["msr"] / w["mse"],
}

_IN_THE_TABLE: Mistakes = {
    **{name: MISTAKES[name] for name in ("ssr", "sse", "f", "p_f")},
    "df_reg": {"df exchanged": lambda w: w["df_err"], "k": lambda w: w["k"]},
    "df_err": {"df exchanged": lambda w: w["df_reg"], "n − 1": lambda w: w["n"] - 1},
    "msr": {"df exchanged": lambda w: w["ssr"] / w["df_err"]},
    "mse": {"df exchanged": lambda w: w["sse"] / w["df_reg"]},
    "p_f": {**MISTAKES["p_f"], "df exchanged": lambda w: w.p_of_f(w["f"], w["df_err"], w["df_reg"])},
}

_CONCLUSION = choice("conclusion", lambda w: "chance" if w["reject_f"] else "At least two")


Size = Callable[[Working, int], float]


def _squared_means(w: Working, groups: range, size: Size) -> float:
    return fsum(size(w, g) * w[f"mean{g}"] ** 2 for g in groups)


def _from_means(groups: range, size: Size) -> tuple[dict[str, Route], Mistakes]:
    """The routes to the grand mean and the sum between groups, and what goes wrong there."""

    def between(w: Working, weight: Size = size) -> float:
        return fsum(w.jot(weight(w, g) * w.jot(w.jot(w[f"mean{g}"] - w["y_mean"]) ** 2)) for g in groups)

    routes: dict[str, Route] = {
        "k": lambda w: len(groups),
        "n": lambda w: fsum(size(w, g) for g in groups),
        "y_mean": lambda w: fsum(size(w, g) * w[f"mean{g}"] for g in groups) / w["n"],
        "ssr": between,
    }
    return routes, {
        **_IN_THE_TABLE,
        "y_mean": {"unweighted": lambda w: statistics.fmean(w[f"mean{g}"] for g in groups)},
        "ssr": {**MISTAKES["ssr"], "sizes left out": lambda w: between(w, lambda *_: 1)},
    }


@solves("one-way-anova")
def one_way_anova(sheet: Handout) -> Method:
    names = list(sheet.groups)
    groups = range(1, len(names) + 1)

    def values(w: Working, g: int) -> list[float]:
        if len(found := w.data.groups.get(names[g - 1], [])) < 2:
            raise Impossible
        return found

    def mean(g: int) -> Route:
        return lambda w: statistics.fmean(values(w, g))

    def totals(w: Working) -> float:
        return fsum(fsum(values(w, g)) ** 2 / len(values(w, g)) for g in groups)

    def deviations(w: Working) -> float:
        return fsum(w.jot(w.jot(y - w[f"mean{g}"]) ** 2) for g in groups for y in values(w, g))

    def variances(w: Working) -> float:
        return fsum((len(values(w, g)) - 1) * w.jot(statistics.variance(values(w, g))) for g in groups)

    def size(w: Working, g: int) -> float:
        return len(values(w, g))

    usual, mistakes = _from_means(groups, size)
    routes: Routes = {
        **_TABLE,
        **usual,
        **_CONCLUSION,
        **{f"mean{g}": mean(g) for g in groups},
        "y_mean": {"all values": lambda w: fsum(w.data.y) / w["n"], "group means": usual["y_mean"]},
        "sst": {
            "deviation table": lambda w: fsum(w.jot(w.jot(y - w["y_mean"]) ** 2) for y in w.data.y),
            "raw sums": lambda w: raw(w.data.y, w.data.y) - fsum(w.data.y) ** 2 / w["n"],
            "raw sums and means": lambda w: raw(w.data.y, w.data.y) - w["n"] * w["y_mean"] ** 2,
        },
        "ssr": {
            "group means": usual["ssr"],
            "group totals": lambda w: totals(w) - fsum(w.data.y) ** 2 / w["n"],
            "squared means": lambda w: _squared_means(w, groups, size) - w["n"] * w["y_mean"] ** 2,
            "SST − SSW": lambda w: w["sst"] - w["sse"],
        },
        "sse": {
            "squared means": lambda w: raw(w.data.y, w.data.y) - _squared_means(w, groups, size),
            "deviation table": deviations,
            "group variances": variances,
            "group totals": lambda w: raw(w.data.y, w.data.y) - totals(w),
            "SST − SSB": lambda w: w["sst"] - w["ssr"],
        },
    }
    return Method(routes, settings(sheet), mistakes, UNITS)


def _group_table(sheet: Handout) -> tuple[list[str], dict[str, float]]:
    """The groups' names, and each one's size, mean and, if it is printed, standard deviation."""
    rows = [row for row in sheet.table_rows if len(row) > 2 and row[1].isdigit() and "groups" not in row[0]]
    given = {
        f"{name}{g}": float(cell)
        for g, row in enumerate(rows, 1)
        for name, cell in zip(("n_", "mean", "sd_"), row[1:], strict=False)
    }
    return [row[0] for row in rows], given


@solves("one-way-summaries")
def one_way_summaries(sheet: Handout) -> Method:
    names, given = _group_table(sheet)
    groups = range(1, len(names) + 1)

    def within(w: Working, lost: int = 1, power: int = 2) -> float:
        return fsum(w.jot((w[f"n_{g}"] - lost) * w.jot(w[f"sd_{g}"] ** power)) for g in groups)

    def size(w: Working, g: int) -> float:
        return w[f"n_{g}"]

    usual, mistakes = _from_means(groups, size)
    between: dict[str, Route] = {
        "group means": usual["ssr"],
        "squared means": lambda w: _squared_means(w, groups, size) - w["n"] * w["y_mean"] ** 2,
    }
    wrong: dict[str, Route] = {
        "n for n − 1": lambda w: within(w, lost=0),
        "not squared": lambda w: within(w, power=1),
    }
    routes: Routes = {**_TABLE, **usual, **_CONCLUSION, "ssr": between, "sse": within}
    return Method(routes, settings(sheet) | given, {**mistakes, "sse": {**mistakes["sse"], **wrong}})


@solves("one-way-blanks")
def one_way_blanks(sheet: Handout) -> Method:
    count = re.findall("at random to (three|four|five) ", sheet.text)[0]
    names = {"Between": "df_reg ssr msr f", "Within": "df_err sse mse", "Total": "df_total sst"}
    cells = {
        name: cell
        for start, row in names.items()
        for name, cell in zip(row.split(), sheet.row(start), strict=False)
    }
    routes: Routes = {
        **_TABLE,
        "k": lambda w: 3 + ["three", "four", "five"].index(count),
        "df_err": lambda w: w["df_total"] - w["df_reg"],
        "df_total": lambda w: w["df_reg"] + w["df_err"],
        "ssr": {"SST − SSW": lambda w: w["sst"] - w["sse"], "MSB df": lambda w: w["msr"] * w["df_reg"]},
        "sse": {"SST − SSB": lambda w: w["sst"] - w["ssr"], "MSW df": lambda w: w["mse"] * w["df_err"]},
        "sst": lambda w: w["ssr"] + w["sse"],
        "msr": {"SSB/df": lambda w: w["ssr"] / w["df_reg"], "F MSW": via("f", lambda w: w["f"] * w["mse"])},
        "mse": {"SSW/df": lambda w: w["sse"] / w["df_err"], "MSB/F": via("f", lambda w: w["msr"] / w["f"])},
        "r2": {
            "SSB/SST": lambda w: w["ssr"] / w["sst"],
            "1 − SSW/SST": lambda w: 1 - w.jot(w["sse"] / w["sst"]),
        },
    }
    mistakes: Mistakes = {**_IN_THE_TABLE, "r2": {"unexplained share": lambda w: 1 - w["r2"]}}
    return Method(routes, settings(sheet) | printed(cells), mistakes)


@solves("compare-means")
def compare_means(sheet: Handout) -> Method:
    names, given = _group_table(sheet)
    pair, last_pair = (part.removeprefix("tukey") for part in sheet.kinds if part.startswith("tukey"))
    last = f"tukey{last_pair}"
    one, less = pair.split("_")
    gap, error, tukey, bonferroni = (
        f"{name}{pair}" for name in ("difference", "se_difference", "tukey", "bonferroni")
    )

    def sizes(w: Working, of: str = pair) -> float:
        return w.jot(fsum(w.jot(1 / w[f"n_{group}"]) for group in of.split("_")))

    def last_interval(w: Working) -> Value:
        first, second = (w[f"mean{group}"] for group in last_pair.split("_"))
        error = w.jot(root(w.jot(w["mse"] * sizes(w, last_pair))))
        return w.around(w.jot(first - second), w.jot(w["q"] / w.jot(root(2))) * error)

    def verdict(w: Working) -> str:
        low, high = w.value(tukey)
        return "is higher for" if low > 0 else "is lower for" if high < 0 else "do not show"

    routes: Routes = {
        "k": lambda w: len(names),
        "df_err": lambda w: fsum(w[f"n_{g}"] for g in range(1, len(names) + 1)) - w["k"],
        gap: lambda w: w[f"mean{one}"] - w[f"mean{less}"],
        error: {
            "one root": lambda w: root(w.jot(w["mse"] * sizes(w))),
            "two roots": lambda w: w.jot(root(w["mse"])) * w.jot(root(sizes(w))),
        },
        tukey: {
            "q over root 2": lambda w: w.around(w[gap], w.jot(w["q"] / w.jot(root(2))) * w[error]),
            "half the MSW": lambda w: w.around(w[gap], w["q"] * w.jot(root(w.jot(w["mse"] / 2 * sizes(w))))),
        },
        **choice("verdict", verdict),
        last: last_interval,
        "pairs": lambda w: w["k"] * (w["k"] - 1) / 2,
        "t_bonferroni": shared_out(lambda w: w["pairs"]),
        bonferroni: interval(gap, error, "t_bonferroni"),
    }
    unadjusted = {"an unadjusted t": shared_out(lambda _: 1)}
    mistakes: Mistakes = {
        "df_err": {"df exchanged": lambda w: w["k"] - 1},
        gap: {"sign": lambda w: -w[gap]},
        error: {"root left out": lambda w: w[error] ** 2},
        tukey: of_interval(gap, error, {**unadjusted, "root 2 left out": lambda w: w["q"]}),
        "pairs": {"each pair twice": lambda w: 2 * w["pairs"]},
        "t_bonferroni": not_shared_out(lambda w: w["pairs"]),
        bonferroni: of_interval(gap, error, unadjusted),
    }
    return Method(routes, settings(sheet) | given | by_symbol(sheet, mse="MSW", q="q"), mistakes)
