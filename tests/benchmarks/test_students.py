from dataclasses import replace
from random import Random

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import bartlett

from benchmarks.fairness import claims
from benchmarks.fairness.classroom import HOMEWORK, hand_out, marked_sheets, read_tasks
from benchmarks.fairness.habits import Digits, Habits
from benchmarks.fairness.handout import Handout
from benchmarks.fairness.linear_model import fit
from benchmarks.fairness.methods.common import textbook
from benchmarks.fairness.students import other_units, swapped
from benchmarks.fairness.tally import Rate, Tally
from benchmarks.fairness.task import Task
from benchmarks.fairness.textbook import TEXTBOOK

X = (2, 2, 4, 4, 5, 5, 5, 9, 9)
Y = (3.1, 4.0, 6.5, 5.2, 7.7, 6.1, 7.2, 9.4, 10.9)
SETTINGS = {"x0": 6, "level": 0.95, "alpha": 0.05, "h0_slope": 0, "h0_intercept": 0}
HANDOUT = Handout(
    "s",
    dict.fromkeys(TEXTBOOK, "number"),
    SETTINGS | {"alternative": "two-sided", "alternative_intercept": "two-sided"},
    ("x", "y"),
    tuple((str(x), str(y)) for x, y in zip(X, Y, strict=True)),
)
TASK = Task(HANDOUT, textbook(HANDOUT))


def test_without_rounding_every_route_gives_the_same():
    taken = set()
    for seed in range(150):
        work = TASK.worked(Habits("spreadsheet", seed))
        for part, key in TASK.keys.items():
            assert work.value(part) == pytest.approx(key, rel=1e-9), (part, work.taken)
        taken |= set(work.taken.items())
    several = {part: routes for part, routes in TEXTBOOK.items() if isinstance(routes, dict)}
    # MSE comes from s only where s is printed.
    assert {(part, name) for part, routes in several.items() for name in routes} - taken == {("mse", "s²")}


def test_the_students_agree_with_statsmodels_and_scipy():
    own, line = TASK.keys, sm.OLS(Y, sm.add_constant(X)).fit()
    assert own["ci_b0"] + own["ci_b1"] == pytest.approx(line.conf_int().ravel())
    assert own["pi_new"] == pytest.approx(line.get_prediction([1, 6]).conf_int(obs=True)[0])
    assert own["f"] + own["p_b1"] + own["r2_adj"] == pytest.approx(
        (line.fvalue, line.pvalues[1], line.rsquared_adj)
    )
    assert own["bartlett"] + own["p_bartlett"] == pytest.approx(tuple(bartlett(*HANDOUT.groups.values())))


def test_a_fit_to_several_predictors_agrees_with_statsmodels():
    own = fit(HANDOUT.rows, lambda row: (float(row[0]), float(row[0]) ** 2, float(row[1])))
    curve = sm.OLS(Y, np.vander(X, 3, increasing=True)).fit()
    assert own.b == pytest.approx(curve.params)
    assert own.mse * own.inverse == pytest.approx(curve.cov_params())
    assert own.press == pytest.approx(curve.get_influence().ess_press)


@pytest.mark.parametrize(
    ("exercise", "swaps", "converts"),
    [
        ("through-origin", True, {"x", "y"}),
        ("log-response", False, {"x", "y"}),
        ("multiple-software", False, {"x", "y"}),
        ("one-way-anova", False, {"y"}),
        ("back-transform", False, set()),
        ("correlation-test", False, set()),
    ],
)
def test_another_problem_is_solved_only_where_there_is_one(exercise, swaps, converts, tmp_path):
    hand_out(tmp_path / "hw", HOMEWORK[exercise], 1, seed=1)
    (task,) = read_tasks(tmp_path / "hw", HOMEWORK[exercise])
    assert bool(swapped(task, Random(1))) == swaps
    converted = [other_units(task, Random(seed)) for seed in range(12)]
    assert {attempt.where for attempt in converted if attempt} == converts


@pytest.mark.parametrize(
    ("digits", "value", "written"),
    [
        (Digits(4), 2.6745, "2.675"),
        (Digits(2), -1250, "-1300"),
        (Digits(3, truncated=True), -0.9999, "-0.999"),
        (Digits(2, decimals=True), 12.345, "12.35"),
        (Digits(2, decimals=True), 0.00123, "0.001"),
    ],
)
def test_a_number_is_shortened_as_a_person_would(digits, value, written):
    assert f"{digits.of(value):f}" == written


def test_a_small_sample_misses_an_aim_only_beyond_chance():
    assert not Rate(1, 10).is_surely_over(0.02)
    assert Rate(4, 10).is_surely_over(0.02)
    assert Rate(1, 1000).is_surely_over(0)


def test_the_benchmark_notices_an_unfair_marker():
    sheets = list(marked_sheets("full-analysis", 6, seed=1))

    def missed(student, **change):
        def marked(sheet):
            parts = [part | change for part in sheet.result["parts"]]
            return replace(sheet, result=sheet.result | student | {"parts": parts})

        return {(kind, measure) for kind, measure, _ in Tally().add(map(marked, sheets)).missed()}

    accusing = {"kind": "data", "code": "row_twice", "message": "row 1"}
    harsh = missed({"copied_from": "x"}, score=0, verdict="wrong", cause=accusing)
    lax = missed({}, score=1, verdict="follow-through", cause=None, mistake=None)
    assert {("correct", claims.COST), ("correct", claims.MISNAMED), ("correct", claims.FLAGGED)} <= harsh
    assert {("row-skipped", claims.COST), ("two-slips", claims.COST), ("copier", claims.UNNAMED)} <= harsh
    assert {("row-skipped", claims.MISNAMED), ("digits-typed", claims.MISNAMED)} <= harsh
    assert {(kind, claims.CREDIT) for kind in ("mistake", "guesser", "slip-then-guess", "copier")} <= lax
    assert {("slip", claims.COST), ("mistake", claims.UNNAMED), ("swapped", claims.UNNAMED)} <= lax
    assert ("far-off", claims.CREDIT) in missed({}, verdict="correct")
