import math
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.common.errors import GraderError
from grader.solver import solve


def textbook(name):
    table = load_problem("fit-line", Library(), name).table
    return solve(table.x, table.y)


def test_zars_sparrows():
    solution = textbook("sparrows")
    assert (round(solution.value("b1"), 2), round(solution.value("r2"), 2)) == (0.27, 0.97)
    assert solution.value("df_err") == 11
    assert max(solution.value("cooks_d")) < 1
    assert solution.exact("b1") == sympy.Rational(177, 655)
    assert "k" not in solution


def test_zars_blood_pressure():
    solution = textbook("blood-pressure")
    published = {"ms_pure": 7.82, "mse": 6.61, "df_err": 18, "r2": 0.98}
    assert {name: round(solution.value(name), 2) for name in published} == published
    assert solution.value("p_lof") > 0.25


def test_the_lectures_fuel_listing():
    printed = {"b0": 0.1459341, "se_b0": 0.11106493, "b1": 0.7783476, "se_b1": 0.07284538}
    printed |= {"t_b1": 10.684928, "p_b1": 9.565824e-12}
    solution = textbook("fuel")
    assert {name: solution.value(name) for name in printed} == pytest.approx(printed, rel=5e-7, abs=0)


def test_exact_forms_equal_the_values():
    solution = textbook("blood-pressure")
    for name in set(solution.names) - {"line"}:
        exact = solution.exact(name)
        assert (exact is None) == name.startswith(("p_", "ci_", "pi_", "t_crit"))
        if exact is not None:
            assert np.array(exact, dtype=float) == pytest.approx(solution.value(name), rel=1e-11)
            assert not any(part.atoms(sympy.Float) for part in np.atleast_1d(exact))


def test_a_large_offset_loses_nothing():
    y = [f"1000000000000.{digit}" for digit in (3, 5, 2, 4, 6, 8)]
    assert solve([1, 1, 2, 2, 3, 3], y).exact("ss_pure") == Fraction(6, 100)


def test_press_of_a_long_table_is_still_exact():
    solution = solve([f"{x}.{x * 7 % 10}" for x in range(90)], [x * x % 31 for x in range(90)])
    assert solution.exact("press").is_Rational
    assert float(solution.exact("press")) == pytest.approx(solution.value("press"), rel=1e-13)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 2], [3, 5], "at least 3"),
        (["2", "2.0", 2], [3, 5, 4], "x is constant"),
        ([1, 2, 3], [3, 5], "pair up"),
        ([1, 2, 3], [3, "five", 4], "observation 2: `five`"),
        ([1, 2, 3], [3, math.nan, 4], "observation 2"),
    ],
)
def test_data_that_cannot_be_fitted(x, y, cause):
    with pytest.raises(GraderError, match=cause):
        solve(x, y)


@pytest.mark.parametrize(
    ("x", "y", "kept", "left_out", "cause"),
    [
        ([1, 2, 3, 4], [2, 4, 6, 8], "r2", "t_b1", "perfect"),
        ([1, 2, 3, 4], [5, 5, 5, 5], "b1", "r2", "y is constant"),
        ([1, 1, 1, 9], [1, 2, 4, 8], "leverage", "cooks_d", "Observation 4 has a leverage of 1"),
        ([1, 2, 3, 4], [-2, 1, -1, 2], "s", "cv", "mean of y is 0"),
        ([1, 1, 2, 2], [1, 2, 4, 8], "ms_pure", "f_lof", "two distinct"),
        ([1, 1, 2, 3], [1, 2, 4, 8], "f_lof", "bartlett", "Bartlett"),
    ],
)
def test_only_what_is_undefined_is_left_out(x, y, kept, left_out, cause):
    solution = solve(x, y)
    assert kept in solution.as_json()
    assert left_out not in solution.as_json()
    with pytest.raises(GraderError, match=cause):
        solution.value(left_out)


def test_a_level_in_per_cent_is_refused():
    with pytest.raises(GraderError, match=r"level.*0\.95"):
        solve([1, 2, 3], [1, 3, 2], level=95)


pairs = st.lists(st.tuples(st.integers(-40, 40), st.integers(-5000, 5000)), min_size=4, max_size=25)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(pairs, st.sampled_from([0.9, 0.95, 0.99]), st.integers(-50, 50))
def test_agrees_with_statsmodels(rows, level, x0):
    x, y = (
        np.array(column) / scale for column, scale in zip(zip(*rows, strict=True), (10, 100), strict=True)
    )
    assume(len(set(x)) > 2)
    solution = solve(x, y, level=level, x0=x0, h0_slope=0.5, alternative="less")
    assume("cooks_d" in solution and solution.value("sse") > 1e-3)
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    influence, new = fit.get_influence(), fit.get_prediction([1, x0])
    t = (fit.params[1] - 0.5) / fit.bse[1]
    expected = {
        "line": fit.params,
        "se_b0": fit.bse[0],
        "se_b1": fit.bse[1],
        "ssr": fit.ess,
        "sse": fit.ssr,
        "r2": fit.rsquared,
        "r2_adj": fit.rsquared_adj,
        "f": fit.fvalue,
        "p_b0": fit.pvalues[0],
        "t_b1": t,
        "p_b1": stats.t.cdf(t, fit.df_resid),
        "ci_b1": fit.conf_int(1 - level)[1],
        "ci_mean": new.conf_int(alpha=1 - level)[0],
        "pi_new": new.conf_int(obs=True, alpha=1 - level)[0],
        "leverage": influence.hat_matrix_diag,
        "std_residual": influence.resid_studentized_internal,
        "cooks_d": influence.cooks_distance[0],
        "press": influence.ess_press,
    }
    for name, value in expected.items():
        assert solution.value(name) == pytest.approx(value, rel=1e-6, abs=1e-8), name


def test_replicates_agree_with_scipy():
    groups = [[3.1, 4.0, 2.2], [5.5, 9.1], [6.0, 6.3, 6.9, 5.8], [12.0, 8.5]]
    x = [level for level, group in enumerate(groups) for _ in group]
    solution, reference = solve(x, np.concatenate(groups)), stats.bartlett(*groups)
    assert [solution.value("bartlett"), solution.value("p_bartlett")] == pytest.approx(list(reference))
