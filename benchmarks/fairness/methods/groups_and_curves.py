"""Exercises that read dummies, an interaction or a square off R's output."""

import re

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import settings, solves
from benchmarks.fairness.methods.from_output import coefficient_table
from benchmarks.fairness.working import Method, Mistakes, Route, Routes, Working


def _levels(sheet: Handout) -> list[str]:
    """The baseline comes first."""
    lines = [part for part in sheet.kinds if part.startswith("line")]
    return [re.findall(r"line for (.+?)\.", sheet.question(part))[0] for part in lines]


def _named(sheet: Handout, part: str, pattern: str) -> list[int]:
    """The groups, counted from 1, that a question names."""
    return [1 + _levels(sheet).index(level) for level in re.findall(pattern, sheet.question(part))[0]]


def _on_line(w: Working, group: int) -> float:
    intercept, slope = map(w.jot, w.value(f"line{group}"))
    return intercept + w.jot(slope * w["at_x1"])


def _without_baseline(line: str) -> Route:
    return lambda w: (w.value(line)[0] - w["b0"], w.value(line)[1])


@solves("dummy-variables")
def dummy_variables(sheet: Handout) -> Method:
    case = 1 + _levels(sheet).index(sheet.settings["at_x2"])
    first, second = _named(sheet, "gap", r"for (.+) minus that for (.+)\?")
    baseline, other = _named(sheet, "new_baseline", r"with (.+) as the baseline.* for (.+)\?")

    def shift(w: Working, group: int) -> float:
        return w[f"b{group}"] if group > 1 else 0

    def line(group: int) -> Route:
        return lambda w: (w["b0"] + shift(w, group), w["b1"])

    def difference(one: int, less: int) -> dict[str, Route]:
        return {
            "coefficients": lambda w: shift(w, one) - shift(w, less),
            "lines": lambda w: w.jot(w.value(f"line{one}")[0]) - w.jot(w.value(f"line{less}")[0]),
        }

    routes: Routes = {
        **{f"line{group}": line(group) for group in (1, 2, 3)},
        "gap": difference(first, second),
        "new_baseline": difference(other, baseline),
        "y_hat": {
            "coefficients": lambda w: w["b0"] + w.jot(w["b1"] * w["at_x1"]) + shift(w, case),
            "line": lambda w: _on_line(w, case),
        },
    }
    mistakes: Mistakes = {
        **{part: {"baseline forgotten": _without_baseline(part)} for part in ("line2", "line3")},
        "gap": {"against the baseline": lambda w: shift(w, first), "sign": lambda w: -w["gap"]},
        "new_baseline": {"sign": lambda w: -w["new_baseline"]},
        "y_hat": {
            "dummy left out": lambda w: _on_line(w, 1),
            "baseline forgotten": lambda w: w["y_hat"] - w["b0"],
        },
    }
    return Method(routes, settings(sheet) | coefficient_table(sheet), mistakes)


@solves("interaction")
def interaction(sheet: Handout) -> Method:
    other: bool = sheet.settings["at_x2"] != _levels(sheet)[0]

    def parallel(w: Working) -> float:
        return w["b0"] + w.jot(w["b1"] * w["at_x1"]) + other * w["b2"]

    def lines_equated(w: Working) -> float:
        (a1, b1), (a2, b2) = (map(w.jot, w.value(line)) for line in ("line1", "line2"))
        return w.jot(a2 - a1) / w.jot(b1 - b2)

    routes: Routes = {
        "line1": lambda w: (w["b0"], w["b1"]),
        "line2": lambda w: (w["b0"] + w["b2"], w["b1"] + w["b3"]),
        "gap": {
            "coefficients": lambda w: w["b2"] + w.jot(w["b3"] * w["at_x1"]),
            "lines": lambda w: w.jot(_on_line(w, 2)) - w.jot(_on_line(w, 1)),
        },
        "y_hat": {
            "coefficients": lambda w: parallel(w) + other * w.jot(w["b3"] * w["at_x1"]),
            "line": lambda w: _on_line(w, 1 + other),
        },
        "crossing": {"coefficients": lambda w: -w["b2"] / w["b3"], "lines": lines_equated},
    }
    mistakes: Mistakes = {
        "line2": {
            "baseline forgotten": lambda w: (w["b2"], w["b3"]),
            "interaction left out": lambda w: (w["b0"] + w["b2"], w["b1"]),
        },
        "gap": {"interaction left out": lambda w: w["b2"]},
        "y_hat": {"interaction left out": parallel},
        "crossing": {"sign": lambda w: -w["crossing"]},
    }
    return Method(routes, settings(sheet) | coefficient_table(sheet), mistakes)


@solves("quadratic")
def quadratic(sheet: Handout) -> Method:
    def curve(w: Working, x: float) -> float:
        return w["b0"] + w.jot(w["b1"] * x) + w.jot(w["b2"] * w.jot(x**2))

    def step(w: Working) -> float:
        return w["x_next"] - w["x0"]

    routes: Routes = {
        "t_b2": lambda w: w["b2"] / w["se_b2"],
        "y_hat": lambda w: curve(w, w["x0"]),
        "change": {
            "terms": lambda w: w.jot(w["b1"] * step(w)) + w.jot(w["b2"] * (w["x_next"] ** 2 - w["x0"] ** 2)),
            "two predictions": lambda w: w.jot(curve(w, w["x_next"])) - w["y_hat"],
        },
        "turning_point": lambda w: -w["b1"] / w.jot(2 * w["b2"]),
        "y_turning": {
            "curve": lambda w: curve(w, w["turning_point"]),
            "vertex": lambda w: w["b0"] - w.jot(w.jot(w["b1"] ** 2) / w.jot(4 * w["b2"])),
        },
    }
    mistakes: Mistakes = {
        "y_hat": {"x not squared": lambda w: w["b0"] + (w["b1"] + w["b2"]) * w["x0"]},
        "change": {"the linear term alone": lambda w: w["b1"] * step(w)},
        "turning_point": {"2 left out": lambda w: -w["b1"] / w["b2"], "sign": lambda w: -w["turning_point"]},
    }
    given = {"x_next": sheet.find(" to #", "change")[0]}
    return Method(routes, settings(sheet) | coefficient_table(sheet) | given, mistakes)
