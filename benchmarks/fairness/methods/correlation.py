"""Exercises on correlation."""

import statistics
from collections.abc import Sequence
from math import atanh, exp, fsum, log, log10, tanh

from scipy.special import ndtri

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import claim, conclusion, observation, settings, solves, summaries
from benchmarks.fairness.mistakes import of_t_test
from benchmarks.fairness.textbook import decision, interval, raw
from benchmarks.fairness.working import KEYS, Method, Mistakes, Routes, Value, Working, root


@solves("change-units")
def change_units(sheet: Handout) -> Method:
    numbers = sheet.find(r"\(x\) is multiplied by #\. .*? multiplied by #, and then # is added")
    routes: Routes = {
        "new_r": lambda w: w["r"],
        "new_slope": lambda w: w["b1"] * w.jot(w["times y"] / w["times x"]),
        "new_intercept": lambda w: w.jot(w["b0"] * w["times y"]) + w["added"],
    }
    mistakes: Mistakes = {
        "new_r": {"scaled like the slope": lambda w: w["r"] * w["times y"] / w["times x"]},
        "new_slope": {
            "unchanged": lambda w: w["b1"],
            "factors exchanged": lambda w: w["b1"] * w["times x"] / w["times y"],
            "times both": lambda w: w["b1"] * w["times x"] * w["times y"],
        },
        "new_intercept": {
            "nothing added": lambda w: w["b0"] * w["times y"],
            "only added": lambda w: w["b0"] + w["added"],
        },
    }
    given = dict(zip(("times x", "times y", "added"), numbers, strict=True))
    return Method(routes, summaries(sheet) | given, mistakes)


@solves("correlation-test")
def correlation_test(sheet: Handout) -> Method:
    def unexplained(w: Working) -> float:
        return w.jot(1 - w.jot(w["r"] ** 2))

    routes: Routes = {
        "df_rho": lambda w: w["n"] - 2,
        "t_rho": {
            "two roots": lambda w: w.jot(w["r"] * w.jot(root(w["df_rho"]))) / w.jot(root(unexplained(w))),
            "one root": lambda w: w["r"] * w.jot(root(w.jot(w["df_rho"] / unexplained(w)))),
            "r over its error": lambda w: w["r"] / w["se_r"],
        },
        "se_r": {
            "one root": lambda w: root(w.jot(unexplained(w) / w["df_rho"])),
            "two roots": lambda w: w.jot(root(unexplained(w))) / w.jot(root(w["df_rho"])),
        },
        "p_rho": lambda w: w.p_of_t(w["t_rho"], w["df_rho"], sheet.settings["alternative"]),
        "reject": decision("p_rho"),
        **conclusion("reject"),
    }
    mistakes: Mistakes = {
        "df_rho": {"n − 1": lambda w: w["n"] - 1},
        "se_r": {
            "r not squared": lambda w: root((1 - w["r"]) / w["df_rho"]),
            "root left out": lambda w: unexplained(w) / w["df_rho"],
        },
        "t_rho": {
            "r not squared": lambda w: w["r"] * root(w["df_rho"] / (1 - w["r"])),
            "root left out below": lambda w: w["r"] * root(w["df_rho"]) / unexplained(w),
        },
        "p_rho": of_t_test("p_rho", "t_rho"),
    }
    return Method(routes, settings(sheet) | summaries(sheet), mistakes)


@solves("fisher-interval")
def fisher_interval(sheet: Handout) -> Method:
    def ends(w: Working) -> Value:
        return tuple(map(w.jot, w.value("ci_fisher")))

    def by_exponentials(w: Working) -> Value:
        powers = [w.jot(exp(w.jot(2 * end))) for end in ends(w)]
        return tuple((power - 1) / (power + 1) for power in powers)

    def odds(w: Working) -> float:
        return w.jot((1 + w["r"]) / (1 - w["r"]))

    def apart(w: Working, variance: float) -> float:
        both = w.jot(variance + w.jot(1 / (w["n_other"] - 3)))
        return w.jot(w["fisher_z"] - w["other z"]) / w.jot(root(both))

    def gap(w: Working) -> float:
        return w.jot(w["fisher_z"] - w["claimed z"])

    routes: Routes = {
        "fisher_z": {"logarithm": lambda w: w.jot(log(odds(w))) / 2, KEYS: lambda w: atanh(w["r"])},
        "se_fisher": lambda w: 1 / w.jot(root(w["n"] - 3)),
        "z_crit": {
            "as printed": lambda w: round(float(ndtri((1 + w["level"]) / 2)), 3),
            KEYS: lambda w: float(ndtri((1 + w["level"]) / 2)),
        },
        "ci_fisher": interval("fisher_z", "se_fisher", "z_crit"),
        "ci_rho": {"exponentials": by_exponentials, KEYS: lambda w: tuple(map(tanh, ends(w)))},
        **claim("ci_rho"),
        "other z": lambda w: atanh(w["other r"]),
        "z_studies": {
            "from the sizes": lambda w: apart(w, w.jot(1 / (w["n"] - 3))),
            "from the error": lambda w: apart(w, w.jot(w["se_fisher"] ** 2)),
        },
        "claimed z": lambda w: atanh(w["claimed"]),
        "z_claim": {
            "over the error": lambda w: gap(w) / w["se_fisher"],
            "times the root": lambda w: gap(w) * w.jot(root(w["n"] - 3)),
        },
    }
    mistakes: Mistakes = {
        "fisher_z": {"base 10": lambda w: log10(odds(w)) / 2, "half left out": lambda w: log(odds(w))},
        "se_fisher": {"n − 2": lambda w: 1 / root(w["n"] - 2), "root left out": lambda w: 1 / (w["n"] - 3)},
        "ci_fisher": {
            "around r": interval("r", "se_fisher", "z_crit"),
            "no multiplier": lambda w: w.around(w["fisher_z"], w["se_fisher"]),
        },
        "ci_rho": {"left on the z scale": lambda w: w.value("ci_fisher")},
        "z_studies": {"one variance only": lambda w: (w["fisher_z"] - w["other z"]) / w["se_fisher"]},
        "z_claim": {
            "null value ignored": lambda w: w["fisher_z"] / w["se_fisher"],
            "claim not transformed": lambda w: (w["fisher_z"] - w["claimed"]) / w["se_fisher"],
        },
    }
    given = {"claimed": sheet.find("ρ=#", "claim")[0]}
    given["n_other"], given["other r"] = sheet.find("study of # pairs found r=#", "z_studies")
    return Method(routes, settings(sheet) | summaries(sheet) | given, mistakes)


def _ranks(values: Sequence[float]) -> list[float]:
    return [sum(other < value for other in values) + (values.count(value) + 1) / 2 for value in values]


@solves("spearman")
def spearman(sheet: Handout) -> Method:
    row = observation(sheet)

    def place(w: Working) -> int:
        """The table numbers its rows, so the asked one stays the same when another is skipped."""
        at = int(row) - 1
        return at if len(w.data.rows) == len(sheet.rows) else w.data.rows.index(sheet.rows[at])

    def rank(w: Working, axis: str) -> float:
        return _ranks(getattr(w.data, axis))[place(w)]

    def ranked(w: Working, axis: str) -> list[float]:
        """With the rank that the student wrote down for the asked row."""
        ranks = _ranks(getattr(w.data, axis))
        ranks[place(w)] = w[f"rank_{axis}.{row}"]
        return ranks

    def share(w: Working) -> float:
        return w.jot(6 * w["squared_gaps"] / (w["n"] * (w["n"] ** 2 - 1)))

    def products(w: Working, u: str, v: str) -> float:
        return raw(*([rank - (w["n"] + 1) / 2 for rank in ranked(w, axis)] for axis in (u, v)))

    def by_program(w: Working) -> float:
        return statistics.correlation(_ranks(w.data.x), _ranks(w.data.y))

    def pearson(w: Working) -> float:
        return statistics.correlation(w.data.x, w.data.y)

    def scale(w: Working) -> float:
        return w.jot(root(w.jot(products(w, "x", "x") * products(w, "y", "y"))))

    routes: Routes = {
        "n": lambda w: len(w.data.rows),
        f"rank_x.{row}": lambda w: rank(w, "x"),
        f"rank_y.{row}": lambda w: rank(w, "y"),
        "squared_gaps": lambda w: fsum(
            (u - v) ** 2 for u, v in zip(ranked(w, "x"), ranked(w, "y"), strict=True)
        ),
        "spearman": {"from the differences": lambda w: 1 - share(w), KEYS: by_program},
        "rank_products": lambda w: products(w, "x", "y"),
        "spearman_tied": {"sums": lambda w: w["rank_products"] / scale(w), KEYS: by_program},
    }
    mistakes: Mistakes = {
        f"rank_x.{row}": {"from the largest": lambda w: w["n"] + 1 - rank(w, "x")},
        f"rank_y.{row}": {"from the largest": lambda w: w["n"] + 1 - rank(w, "y")},
        "spearman": {"Pearson's": pearson, "not taken from 1": share},
        "rank_products": {"uncentred": lambda w: raw(ranked(w, "x"), ranked(w, "y"))},
        "spearman_tied": {"Pearson's": pearson},
    }
    return Method(routes, mistakes=mistakes)
