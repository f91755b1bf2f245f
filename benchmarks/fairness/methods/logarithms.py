"""Exercises on models with logarithms."""

from collections.abc import Sequence
from math import e, exp, log

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.linear_model import fit, inference_mistakes, with_program
from benchmarks.fairness.methods.common import settings, solves, summaries
from benchmarks.fairness.mistakes import MISTAKES, of_interval
from benchmarks.fairness.textbook import TEXTBOOK, UNITS
from benchmarks.fairness.working import BASE, KEYS, Method, Mistakes, Route, Routes, Value, Working


def _back(w: Working, logarithm: float) -> float:
    return float(w[BASE] ** logarithm)


def _other_base(w: Working) -> float:
    return e if w[BASE] == 10 else 10


def _ends(w: Working) -> Value:
    return tuple(map(w.jot, w.value("pi_new")))


def _times_a_factor(w: Working) -> Value:
    factor = w.jot(_back(w, w.jot(w["t_crit"] * w["se_pred"])))
    return w["y_hat_back"] / factor, w["y_hat_back"] * factor


def _for_the_mean(w: Working) -> Value:
    margin = w["t_crit"] * (w["se_pred"] ** 2 - w["s"] ** 2) ** 0.5
    return exp(w["y_hat"] - margin), exp(w["y_hat"] + margin)


_BACK: Routes = {
    BASE: lambda w: (e,),
    "y_hat_back": lambda w: _back(w, w["y_hat"]),
    "pi_new_back": {
        "each end": lambda w: tuple(_back(w, end) for end in _ends(w)),
        "times a factor": _times_a_factor,
    },
}

_NOT_BACK: Mistakes = {
    "y_hat_back": {
        "not transformed back": lambda w: w["y_hat"],
        "the other base": lambda w: _other_base(w) ** w["y_hat"],
    },
    "pi_new_back": {
        "not transformed back": _ends,
        "the other base": lambda w: tuple(_other_base(w) ** end for end in _ends(w)),
        "margin transformed": lambda w: w.around(w["y_hat_back"], _back(w, w["t_crit"] * w["se_pred"])),
    },
}

# Those of a student with a program. A spreadsheet's LOG is to base 10.
_FROM_DATA: Mistakes = {
    BASE: {"the other base throughout": _other_base},
    "y_hat_back": {
        **_NOT_BACK["y_hat_back"],
        "the mean for the median": lambda w: exp(w["y_hat"] + w["s"] ** 2 / 2),
    },
    "pi_new_back": {**_NOT_BACK["pi_new_back"], "the mean's interval": _for_the_mean},
}


def _per_cent(w: Working, logarithm: float) -> float:
    return 100 * (w.jot(_back(w, w.jot(logarithm))) - 1)


@solves("back-transform")
def back_transform(sheet: Handout) -> Method:
    factor = next(part for part in sheet.kinds if part.startswith("factor"))
    routes: Routes = {
        **{name: TEXTBOOK[name] for name in ("y_hat", "df_err", "t_crit", "pi_new")},
        **_BACK,
        BASE: lambda w: (10 if "base-10 logarithm" in sheet.text else e,),
        factor: {
            "one power": lambda w: _back(w, w.jot(w["b1"] * w["step"])),
            "a unit's factor": lambda w: w.jot(_back(w, w["b1"])) ** w["step"],
        },
    }
    mistakes: Mistakes = {
        **{name: MISTAKES[name] for name in ("y_hat", "df_err", "t_crit")},
        **_NOT_BACK,
        "pi_new": of_interval("y_hat", "se_pred"),
        BASE: {"the other base throughout": _other_base},
        factor: {
            "not transformed back": lambda w: w["b1"] * w["step"],
            "the other base": lambda w: _other_base(w) ** (w["b1"] * w["step"]),
            "one unit": lambda w: _back(w, w["b1"]),
            "a unit's factor times the step": lambda w: _back(w, w["b1"]) * w["step"],
        },
    }
    given = {"step": sheet.find("goes up by #", factor)[0]}
    return Method(routes, settings(sheet) | summaries(sheet) | given, mistakes)


def _logged(row: Sequence[str], *bases: float) -> list[float]:
    """Each column on the scale of its base, where 0 leaves it as it is."""
    return [log(float(cell), base) if base else float(cell) for cell, base in zip(row, bases, strict=True)]


def _line(sheet: Handout, part: str, route: Route | dict[str, Route], wrong: dict[str, Route]) -> Method:
    """A line on the scales that the sheet names, and one question on what its slope means."""
    log_y, log_x = (side.strip().startswith("log(") for side in sheet.settings["model"].split("~"))
    routes = with_program(
        lambda w: fit(w.data.rows, _logged, w[BASE] * log_x, w[BASE] * log_y),
        2,
        lambda w: [w.jot(log(w["x0"], w[BASE])) if log_x else w["x0"]],
    )
    mistakes: Mistakes = {
        **{name: MISTAKES[name] for name in ("df_err", "t_crit", "s")},
        **_FROM_DATA,
        "r2": MISTAKES["r2"],
        "b1": {"not transformed": lambda w: float(fit(w.data.rows, _logged, 0, 0).b[1])},
        "y_hat": {"not transformed": lambda w: w["b0"] + w["b1"] * w["x0"]} if log_x else MISTAKES["y_hat"],
        part: wrong,
    }
    given = settings(sheet) | {"step": sheet.find("goes up by #", part)[0]}
    units = {**UNITS, "step": (int(not log_x), 0)}
    # With one logarithm, the regression of x on y has no prediction to ask for.
    return Method({**routes, **_BACK, part: route}, given, mistakes, units, "b1" if log_x and log_y else "")


def _rise(w: Working) -> float:
    """In the logarithm of x, when x goes up by `step` per cent."""
    return w.jot(log(1 + w["step"] / 100, w[BASE]))


@solves("log-response")
def log_response(sheet: Handout) -> Method:
    wrong: dict[str, Route] = {
        "not transformed back": lambda w: 100 * w["b1"] * w["step"],
        "the factor": lambda w: 100 + w["percent"],
        "one unit's times the step": lambda w: _per_cent(w, w["b1"]) * w["step"],
    }
    return _line(sheet, "percent", lambda w: _per_cent(w, w["b1"] * w["step"]), wrong)


@solves("log-log")
def log_log(sheet: Handout) -> Method:
    routes: dict[str, Route] = {
        "logarithms": lambda w: _per_cent(w, w["b1"] * _rise(w)),
        KEYS: lambda w: 100 * ((1 + w["step"] / 100) ** w["b1"] - 1),
    }
    wrong: dict[str, Route] = {
        "slope times per cent": lambda w: w["b1"] * w["step"],
        "the factor": lambda w: 100 + w["percent"],
    }
    return _line(sheet, "percent", routes, wrong)


@solves("log-predictor")
def log_predictor(sheet: Handout) -> Method:
    wrong: dict[str, Route] = {
        "slope times share": lambda w: w["b1"] * w["step"] / 100,
        "base 10": lambda w: w["change"] / log(10),
    }
    return _line(sheet, "change", lambda w: w["b1"] * _rise(w), wrong)


@solves("log-with-dummy")
def log_with_dummy(sheet: Handout) -> Method:
    baseline = sheet.text.partition("The baseline level of")[2].split(".")[0].split()[-1]
    dummy = float(sheet.settings["at_x2"] != baseline)

    def read(row: Sequence[str], base: float) -> list[float]:
        return [float(row[0]), row[1] != baseline, log(float(row[2]), base)]

    routes: Routes = {
        **with_program(lambda w: fit(w.data.rows, read, w[BASE]), 3, lambda w: [w["at_x1"], dummy]),
        **_BACK,
        "percent": lambda w: _per_cent(w, w["b2"]),
    }
    mistakes: Mistakes = {
        **inference_mistakes(3),
        **_FROM_DATA,
        "b2": {"the other baseline": lambda w: -w["b2"]},
        "y_hat": {"dummy left out": lambda w: w["b0"] + w["b1"] * w["at_x1"]},
        "percent": {
            "not transformed back": lambda w: 100 * w["b2"],
            "the factor": lambda w: 100 + w["percent"],
        },
    }
    return Method(routes, settings(sheet), mistakes, {**UNITS, "at_x1": (1, 0)})
