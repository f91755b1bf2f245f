"""Chance earns nothing, and no mark depends on what was marked before."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from grader.bank.drawing import draw_variant
from grader.bank.problem import load_problem
from grader.common.content import BUILT_IN
from grader.formulas.formula import Formula
from grader.language import Language
from grader.marking.marker import mark_problem
from grader.marking.matching import jointly
from grader.submission.answers import Entry
from grader.submission.reading import read_answers
from grader.workflows.standalone import sheet_and_rules
from tests.marking import sheets
from tests.marking.sheets import library, lost, mark, outcomes, worked
from tests.marking.test_causes import SHEETS

FIT_LINE = ("x_mean", "y_mean", "sxx", "sxy", "sst", "b1", "b0", "r2")


def followed(answers):
    return [part.id[2:] for part in mark(answers).parts if part.verdict == "follow-through"]


def test_a_sheet_of_guesses_earns_no_follow_through():
    rng, right = Random(1), worked(ask=FIT_LINE)
    guesses = (
        {name: f"{float(v) * 2 ** rng.uniform(-1, 0):.4g}" for name, v in right.items()} for _ in range(15)
    )
    assert not any(map(followed, guesses))


def test_a_guess_after_a_slip_seldom_follows_from_it():
    rng, slips = Random(2), {"y_mean": 3.244, "x_mean": 10.9, "sxx": 291, "sxy": 61.7, "b1": 0.2297}
    slipped = [worked(ask=FIT_LINE, **{name: value}) | {"sst": ""} for name, value in slips.items()]
    guesses = (answers | {"r2": f"{rng.uniform(0.45, 0.95):.4f}"} for answers in slipped * 20)
    assert sum("r2" in followed(answers) for answers in guesses) <= 1


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        # The named mistake is not excused by one of the many ways from the slip.
        ("b1 = 0.2297 | b0 = 1.118 | r2 = 0.9866", "wrong follow-through r_for_r2"),
        (
            "b1 = 0.2702 | se_b1 = 0.01619 | t_b1 = 3.474 | p_b1 = 0.005202",
            "correct wrong wrong follow-through",
        ),
        ("se_b1 = 0.01619 | t_b1 = 3.474 | p_b1 = 0.005 < p < 0.01", "wrong wrong follow-through"),
        # Someone else's sheet agrees with itself throughout.
        ("x_mean = 41.30 | y_mean = 8.520 | sxx = 3446 | sxy = 174.5 | b1 = 0.05064", "wrong " * 4 + "wrong"),
        # One student has one calculator.
        ("f = 410.09", "correct"),
        ("ssr = 19.13221 | sse = 0.524709 | mse = 0.0477008 | f = 410.09", "correct correct correct wrong"),
    ],
)
def test_credit_needs_evidence(answers, expected):
    assert outcomes(answers) == expected


def test_a_wide_range_hides_no_mistake_beside_right_answers(tmp_path):
    table = tmp_path / "tight.csv"
    table.write_text(
        "x,y\n" + "".join(f"{x},{2 * x + 1 + 0.218 * (-1) ** (x // 2):.3f}\n" for x in range(1, 13))
    )
    answers = "b1 = 2.000 | se_b1 = 0.01997 | t_crit = 2.228 | ci_b1 = [1.961, 2.039]"
    assert outcomes(answers, scenario=None, data=str(table)) == "correct correct correct z_for_t"


def test_no_mark_depends_on_order_on_a_cache_or_on_threads():
    answers = [answers for answers, _, _ in list(SHEETS.values())[::3]]
    in_order = list(map(mark, answers))
    sheets._set.cache_clear()
    mark(answers[0])
    with ThreadPoolExecutor(4) as pool:
        again = list(pool.map(mark, reversed(answers)))[::-1]
    assert [marked.parts for marked in again] == [marked.parts for marked in in_order]
    backwards = mark(dict(reversed(answers[2].items())))
    assert sorted(backwards.parts, key=repr) == sorted(in_order[2].parts, key=repr)


def test_respacing_a_formula_moves_no_calculator():
    variant, _ = sheets._set('{"scenario": "sparrows", "ask": ["b0"]}', BUILT_IN)
    one, other = (
        variant.panel.evaluate(Formula.read(text)) for text in ("y_mean-b1*x_mean", "y_mean - (b1 * x_mean)")
    )
    assert np.ptp(one) > 0 and (one == other).all()


def test_the_joint_chance_of_coarse_guesses_is_what_a_simulation_gives():
    lowest, seen = np.array([0.3, 0.05, 0.1, 0.001]), np.array([0.1, 0.2, 0.1, 0.04])
    guessed = np.maximum(np.random.default_rng(1).random((200_000, 4)), lowest).prod(axis=1)
    expected = (guessed <= np.maximum(seen, lowest).prod()).mean()
    assert jointly(list(zip(seen, lowest, strict=True))) == pytest.approx(expected, rel=0.25)


def test_the_smallest_float_is_marked_like_any_other_number():
    assert outcomes("ssr = 1e-323 | sse = 3.217 | f = 1e-323") == "wrong wrong wrong"


@pytest.mark.parametrize("typed", ["1.2345", "0", "-1e-300"])
def test_one_number_everywhere_raises_no_warning(typed):
    for exercise in (
        "fit-line",
        "full-analysis",
        "lack-of-fit",
        "influence",
        "anova-blanks",
        "equal-variances",
    ):
        variant = draw_variant(load_problem(exercise, library(BUILT_IN)), np.random.default_rng(1)).variant
        sheet, rules = sheet_and_rules(variant, Language())
        answers = read_answers([Entry(part.id, typed, 1) for part in sheet.parts], sheet).by_part
        with warnings.catch_warnings(action="error"):
            assert lost(mark_problem(variant, answers, rules)) > len(variant.parts) / 2


def test_a_mistake_that_two_guesses_happen_to_share_earns_nothing():
    guesses = "x_mean = 35.95 | b1 = 2.312 | sst = 13490 | ssr = 4724 | df_lof = 4 | ms_lof = 0.4110"
    marked = mark(guesses, scenario="blood-pressure", x0=None)
    assert lost(marked) == len(marked.parts)


def test_a_mistake_in_an_unasked_step_is_named_by_an_unusual_route():
    # b1 = r sy / sx, with r from a calculator and the variance of x taken for Sxx.
    marked = mark("b1 = 0.936101 | b0 = -5.94563")
    assert [(cause.kind, cause.part) for cause in marked.causes] == [("unasked", "1.b1")]


def test_a_miscounted_df_does_not_follow_from_a_slip_by_chance():
    variant, mark_drawn = sheets.drawn("two-predictors")
    key = variant.keys.number
    df = key("df_err") - 1
    sse = df * key("mse") * 1.013
    marked = mark_drawn(ssr=f"{key('sst') - sse:.4g}", sse=f"{sse:.4g}", df_err=f"{df:.0f}")
    assert lost(marked) == 2


def test_any_other_x0_costs_one_part_beside_right_work():
    marked = mark(worked(ask=("b1", "b0", "y_hat", "se_mean"), x0=6.37))
    assert (lost(marked), [cause.code for cause in marked.causes]) == (1, ["slip_in_x0"])


def test_a_small_error_that_grows_by_way_of_another_near_answer_costs_one_part():
    answers = "b1 = 0.270229 | b0 = 0.715600 | fitted.4 = 2.33697 | residual.4 = 0.0630260"
    assert outcomes(answers, method="software") == "correct wrong follow-through follow-through"
