"""Marking typed answers, and working a sheet out with an error in it."""

import json
from functools import cache
from math import sqrt
from statistics import fmean

import numpy as np
from scipy.special import stdtr, stdtrit

from grader.assignment.outline import sheet_problem
from grader.assignment.problems import build_problem
from grader.assignment.scoring import worths
from grader.assignment.sheet import Sheet
from grader.assignment.spec import AssignmentSpec
from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.common.content import BUILT_IN
from grader.language import Language
from grader.marking.marker import mark_problem
from grader.marking.outcome import Rules
from grader.submission.answers import Entry
from grader.submission.reading import read_answers

library = cache(Library)

# Zar's sparrows
X = (3, 4, 5, 6, 8, 9, 10, 11, 12, 14, 15, 16, 17)
Y = (1.4, 1.5, 2.2, 2.4, 3.1, 3.2, 3.2, 3.9, 4.1, 4.7, 4.5, 5.2, 5.0)
FULL = (
    "b1",
    "b0",
    "ssr",
    "sse",
    "mse",
    "f",
    "r2",
    "se_b1",
    "t_b1",
    "p_b1",
    "t_crit",
    "ci_b1",
    "ci_mean",
    "pi_new",
)


@cache
def _set(problem, folder, case=None, seed=0):
    spec = AssignmentSpec(problem=[json.loads(problem)])
    built, _ = build_problem(spec.problem[0], library(folder), 4, "test")
    variants = (draw_variant(built, np.random.default_rng(seed + at)).variant for at in range(50))
    variant = next(variant for variant in variants if case in (None, variant.draw.case))
    return variant, worths(spec, [variant])[0]


def drawn(exercise, case=None, seed=0, **keys):
    """A variant of one of the bank's exercises, and a function that marks answers to it."""
    variant, _ = _set(json.dumps({"exercise": exercise} | keys), BUILT_IN, case, seed)
    whole = {
        "exercise": exercise,
        "scenario": None,
        "x0": None,
        "ask": None,
        "case": case,
        "seed": seed,
    } | keys
    return variant, lambda **answers: mark({name: str(text) for name, text in answers.items()}, **whole)


def mark(answers, follow_through=1, language="en", folder=BUILT_IN, case=None, seed=0, **keys):
    """`answers` is a dict, or `part = text | part = text`; exactly those parts are asked."""
    if isinstance(answers, str):
        answers = dict(map(str.strip, answer.split("=", 1)) for answer in answers.split("|"))
    problem = {"scenario": "sparrows", "x0": 13, "ask": list(answers)} | keys
    variant, worth = _set(
        json.dumps({key: v for key, v in problem.items() if v is not None}), folder, case, seed
    )
    sheet = Sheet("s", (sheet_problem(1, variant, worth, Language()),))
    read = read_answers([Entry(f"1.{part}", text, 1) for part, text in answers.items()], sheet)
    return mark_problem(variant, read.by_part, Rules(worth, Language(language), 1, follow_through))


def outcomes(answers, **keys):
    return " ".join(part.mistake or part.verdict for part in mark(answers, **keys).parts)


def lost(marked):
    return sum(part.max_score - part.score for part in marked.parts if part.verdict != "blank")


def causes(marked):
    return [cause.code for cause in marked.causes]


def worked(x=X, y=Y, ask=FULL, typed=".5g", carried=".12g", **wrong):
    """A student's answers. Each of `wrong` is a value, or a function of the right one, and is carried on."""
    steps = {
        "x0": lambda k: 13,
        "level": lambda k: 0.95,
        "n": lambda k: len(x),
        "x_mean": lambda k: fmean(x),
        "y_mean": lambda k: fmean(y),
        "sxx": lambda k: sum((a - fmean(x)) ** 2 for a in x),
        "sxy": lambda k: sum((a - fmean(x)) * b for a, b in zip(x, y, strict=True)),
        "sst": lambda k: sum((b - fmean(y)) ** 2 for b in y),
        "b1": lambda k: k["sxy"] / k["sxx"],
        "b0": lambda k: k["y_mean"] - k["b1"] * k["x_mean"],
        "ssr": lambda k: k["b1"] * k["sxy"],
        "sse": lambda k: k["sst"] - k["ssr"],
        "df_err": lambda k: k["n"] - 2,
        "mse": lambda k: k["sse"] / k["df_err"],
        "s": lambda k: sqrt(k["mse"]),
        "f": lambda k: k["ssr"] / k["mse"],
        "r2": lambda k: k["ssr"] / k["sst"],
        "se_b1": lambda k: k["s"] / sqrt(k["sxx"]),
        "t_b1": lambda k: k["b1"] / k["se_b1"],
        "p_b1": lambda k: 2 * stdtr(k["df_err"], -abs(k["t_b1"])),
        "t_crit": lambda k: stdtrit(k["df_err"], (1 + k["level"]) / 2),
        "y_hat": lambda k: k["b0"] + k["b1"] * k["x0"],
        "se_mean": lambda k: k["s"] * sqrt(1 / k["n"] + (k["x0"] - k["x_mean"]) ** 2 / k["sxx"]),
        "se_pred": lambda k: k["s"] * sqrt(1 + 1 / k["n"] + (k["x0"] - k["x_mean"]) ** 2 / k["sxx"]),
    }
    known = {}
    for name, step in steps.items():
        error = wrong.get(name, lambda right: right)
        known[name] = float(format(error(step(known)) if callable(error) else error, carried))
    answers = {name: format(value, typed) for name, value in known.items()}
    for name, centre, error in (
        ("ci_b1", "b1", "se_b1"),
        ("ci_mean", "y_hat", "se_mean"),
        ("pi_new", "y_hat", "se_pred"),
    ):
        margin = known["t_crit"] * known[error]
        answers[name] = f"[{known[centre] - margin:{typed}}, {known[centre] + margin:{typed}}]"
    return {name: answers[name] for name in ask}


def changed(column, row, value):
    return (*column[: row - 1], value, *column[row:])


def without(column, row):
    return column[: row - 1] + column[row:]
