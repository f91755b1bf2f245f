"""The keys of exercises that define their own quantities, against other software and published tables."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.views.sheet.critical_values import excerpts
from tests.bank.bank_support import BANK, ENGLISH, bank_problem, drawn, variants
from tests.classroom import Classroom, problem


def draws(exercise):
    """The exact keys, x, y and statsmodels' fit."""
    for variant in variants(bank_problem(exercise), 5):
        keys = variant.data_keys
        x, y = keys.number("x"), keys.number("y")
        yield keys, x, y, sm.OLS(y, sm.add_constant(x)).fit()


def test_the_correlation_test():
    for keys, x, y, _ in draws("correlation-test"):
        side = {0: "two-sided", 1: "greater", -1: "less"}[keys["side"]]
        assert keys.number("p_rho") == pytest.approx(stats.pearsonr(x, y, alternative=side).pvalue)


def test_fishers_interval():
    for keys, x, y, _ in draws("fisher-interval"):
        interval = stats.pearsonr(x, y).confidence_interval(keys.number("level"))
        assert keys.number("ci_rho").ends == pytest.approx(interval, abs=2e-4)


def test_spearman_with_and_without_ties():
    for keys, x, y, _ in draws("spearman"):
        name = "spearman" if keys["no_ties"] else "spearman_tied"
        assert keys.number(name) == pytest.approx(stats.spearmanr(x, y).statistic)


def test_brown_forsythe():
    for keys, x, _, fit in draws("brown-forsythe"):
        low = x <= np.median(x)
        assert keys.number("p_spread") == pytest.approx(stats.levene(fit.resid[low], fit.resid[~low]).pvalue)


def test_breusch_pagan():
    for keys, _, _, fit in draws("breusch-pagan"):
        expected = het_breuschpagan(fit.resid, fit.model.exog, robust=False)[:2]
        assert (keys.number("breusch_pagan"), keys.number("p_pagan")) == pytest.approx(expected)


def test_durbin_watson():
    for keys, _, _, fit in draws("durbin-watson"):
        assert keys.number("d_statistic") == pytest.approx(durbin_watson(fit.resid))


def test_the_line_through_the_origin():
    for keys, x, y, _ in draws("through-origin"):
        interval = sm.OLS(y, x).fit().conf_int(1 - keys.number("level"))[0]
        assert keys.number("ci_origin").ends == pytest.approx(interval)


def test_bonferroni_intervals():
    for keys, _, _, fit in draws("joint-intervals"):
        ends = [keys.number(name).ends for name in ("joint_b0", "joint_b1")]
        assert ends == pytest.approx(fit.conf_int((1 - keys.number("level")) / 2))


def test_a_reduced_model_against_the_group_means():
    for keys, x, y, line in draws("full-and-reduced"):
        reduced = line if keys["estimated"] == 2 else sm.OLS(y, x).fit()
        full = sm.OLS(y, 1.0 * (x[:, None] == np.unique(x))).fit()
        assert (keys.number("f_models"), keys.number("p_models")) == pytest.approx(
            full.compare_f_test(reduced)[:2]
        )


def with_rows(folder, exercise, rows):
    written = BANK.exercise_path(exercise).read_text("utf-8")
    start = written.index("\nn = [")
    path = folder / "resized.toml"
    path.write_text(f"{written[:start]}\nn = [{rows}, {rows}{written[written.index(']', start) :]}", "utf-8")
    return drawn(load_problem(str(path), Library(folder))).variant.data_keys


# Durbin and Watson's 5 % bounds for one predictor.
@pytest.mark.parametrize(("rows", "bounds"), [(12, (0.97, 1.33)), (15, (1.08, 1.36)), (30, (1.35, 1.49))])
def test_the_durbin_watson_bounds_are_those_of_the_table(tmp_path, rows, bounds):
    keys = with_rows(tmp_path, "durbin-watson", rows)
    assert (keys.number("d_lower"), keys.number("d_upper")) == pytest.approx(bounds, abs=0.021)


@pytest.mark.parametrize("rows", [16, 24])
def test_the_critical_correlation_is_that_of_a_simulation(tmp_path, rows):
    keys = with_rows(tmp_path, "normal-correlation", rows)
    samples = np.sort(np.random.default_rng(0).standard_normal((20_000, rows)))
    scores = stats.norm.ppf((np.arange(1, rows + 1) - 0.375) / (rows + 0.25))
    correlations = samples @ scores / samples.std(axis=1) / scores.std() / rows
    assert keys.number("r_critical") == pytest.approx(
        np.quantile(correlations, keys.number("alpha")), abs=0.004
    )


def test_equal_residuals_get_normal_quantiles_of_their_own(tmp_path):
    x, y = np.repeat([1, 2, 3, 4], 4), np.array([2, 2, 2, 3, 4, 4, 4, 9, 5, 5, 6, 6, 8, 8, 8, 7])
    np.savetxt(tmp_path / "own.csv", np.c_[x, y], "%d", ",", header="x,y", comments="")
    keys = problem(exercise="normal-correlation", data="own.csv", x="x", y="y")
    room = Classroom(tmp_path, keys, count=1)
    residuals = np.sort(sm.OLS(y, sm.add_constant(x)).fit().resid)
    r = np.corrcoef(residuals, stats.norm.ppf((np.arange(1, 17) - 0.375) / 16.25))[0, 1]
    room.submit("s001", {"1.r_normal": f"{r:.4f}"})
    part = room.grade()["s001"].parts[5]
    assert part.verdict == "correct" and part.key == pytest.approx((r,))
    assert "equal residuals" in (tmp_path / "handouts/s001/sheet.html").read_text("utf-8")


def test_the_sheets_tables_hold_the_simultaneous_critical_values():
    for variant in variants(bank_problem("confidence-band"), 8):
        cells = {float(cell) for table in excerpts([variant], ENGLISH) for row in table.rows for cell in row}
        assert round(variant.keys.number("t_family"), 3) in cells
        assert round(variant.keys.number("w_band") ** 2 / 2, 3) in cells
