import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from grader.algebra.proofs import prove_quantities
from grader.common.errors import GraderError
from grader.formulas.model import parse_model
from grader.formulas.tree import evaluate
from grader.solver import solve, solve_model
from grader.solver.floats import FOR_COLUMNS, OVER_COLUMNS
from tests.models.random_designs import MODELS, table

DATA = table(np.random.default_rng(0), 24)


def by_statsmodels(frame, model):
    text = re.sub(r"\b(log10|log|sqrt)\(", r"np.\1(", model).replace("^", "**").replace("factor(", "C(")
    return smf.ols(text, frame).fit()


def in_our_words(term):
    term = re.sub(r"\[(?:T\.)?(.*?)(?:\.0)?\]", r"\1", term.replace("np.", "").replace("C(", "factor("))
    return frozenset(term.replace("Intercept", "(Intercept)").replace("**", "^").replace(" ", "").split(":"))


@pytest.mark.parametrize("seed", range(3 * len(MODELS)))
def test_random_designs_agree_with_statsmodels(seed):
    rng, (model, reduced) = np.random.default_rng(seed), MODELS[seed % len(MODELS)]
    data = table(rng, int(rng.integers(18, 60)))
    frame = pd.DataFrame(data).assign(g=lambda d: pd.Categorical(d.g, ["high", "Low", "mid"]))
    at = {name: data[name][3] for name in parse_model(model).predictors}
    ours, fit = solve_model(frame, model, at=at, reduced=reduced, level=0.9), by_statsmodels(frame, model)
    influence, new = fit.get_influence(), fit.get_prediction(frame[3:4]).summary_frame(alpha=0.1).iloc[0]
    expected = {
        **{"sse": fit.ssr, "df_err": fit.df_resid, "mse": fit.mse_resid, "residual": list(fit.resid)},
        **{"leverage": list(influence.hat_matrix_diag), "cooks_d": list(influence.cooks_distance[0])},
        **{"durbin_watson": durbin_watson(fit.resid), "y_hat": new["mean"]},
        "ci_mean": [new.mean_ci_lower, new.mean_ci_upper],
        "pi_new": [new.obs_ci_lower, new.obs_ci_upper],
    }
    # statsmodels centres R² when the dummies add up to a constant, and R does not.
    if parse_model(model).intercept or not fit.k_constant:
        expected |= {"r2": fit.rsquared, "r2_adj": fit.rsquared_adj, "f": fit.fvalue, "p_f": fit.f_pvalue}
    if reduced:
        expected["f_partial"], expected["p_partial"], _ = fit.compare_f_test(by_statsmodels(frame, reduced))
    places = {in_our_words(term): place for place, term in enumerate(fit.params.index)}
    for name, term in ours.terms.items():
        place = places[frozenset(term.replace(" ", "").split(":"))]
        expected |= {name: fit.params.iloc[place], f"se_{name}": fit.bse.iloc[place]}
        expected |= {f"p_{name}": fit.pvalues.iloc[place], f"ci_{name}": list(fit.conf_int(0.1).iloc[place])}
        if f"vif_{name}" in ours:
            expected[f"vif_{name}"] = variance_inflation_factor(fit.model.exog, place)
    for name, value in expected.items():
        assert ours.value(name) == pytest.approx(value, rel=1e-5, abs=1e-8 * np.abs(value).max()), name


@pytest.mark.parametrize(("model", "reduced"), [MODELS[i] for i in (1, 2, 3, 5, 6, 8, 9)])
def test_the_routes_of_each_model_agree_and_its_mistakes_differ(model, reduced):
    book = solve_model(DATA, model, reduced=reduced).keys.book
    names = [name for name in book.quantities if book.name == "multiple" or name.endswith(("back", "hat"))]
    assert [proof for proof in prove_quantities(book, names) if proof.outcome == "false"] == []


@pytest.mark.parametrize(
    ("model", "terms"),
    [
        ("y ~ a:h + g + a", "(Intercept) gLow gmid a a:hyes"),
        ("y ~ h * a - 1", "hno hyes a hyes:a"),
        ("y ~ g * h", "(Intercept) gLow gmid hyes gLow:hyes gmid:hyes"),
        ("y ~ h / a", "(Intercept) hyes hno:a hyes:a"),
        ("y~factor(dose)+I( a*b )", "(Intercept) factor(dose)10 factor(dose)20 I(a*b)"),
    ],
)
def test_terms_come_in_rs_order(model, terms):
    assert [term.replace(" ", "") for term in solve_model(DATA, model).terms.values()] == terms.split()


def test_a_straight_line_keeps_every_name_and_exact_value():
    line, model = solve(DATA["a"], DATA["y"], x0=3).as_json(), solve_model(DATA, "y ~ a", at="a=3").as_json()
    assert {name: entry["exact"] for name, entry in line.items()} == {n: e["exact"] for n, e in model.items()}


def test_b1_is_the_slope_also_without_an_intercept():
    through = solve_model({"x": [1, 2, 3], "y": [2, 4, 7]}, "y ~ x - 1")
    assert ("b0" in through, str(through.exact("b1")), through.value("df_err")) == (False, "31/14", 2)


@pytest.mark.parametrize(
    ("response", "back"),
    [
        ("log(y)", np.exp),
        ("log10(y + 1)", lambda v: 10**v - 1),
        ("log2(y)", lambda v: 2**v),
        ("sqrt(y)", np.square),
        ("I(100/y)", lambda v: 100 / v),
    ],
)
def test_a_prediction_is_transformed_back(response, back):
    data = {"y": [10.2, 11.9, 14.5, 16.8, 20.9, 24.1, 29.5], "a": [1, 2, 3, 4, 5, 6, 7]}
    solution = solve_model(data, f"{response} ~ a", at={"a": 4.5})
    assert solution.value("y_hat_back") == pytest.approx(back(solution.value("y_hat")))
    assert solution.value("pi_new_back") == pytest.approx(sorted(map(back, solution.value("pi_new"))))


def test_a_long_table_gets_the_same_results_by_its_quicker_ways():
    frame = pd.DataFrame(table(np.random.default_rng(2), 9000)).assign(a=lambda d: d.a + 1e6)
    ours, fit = (
        solve_model(frame, "y ~ a + b + c + h"),
        by_statsmodels(frame.assign(a=frame.a - 1e6), "y ~ a + b + c + h"),
    )
    assert ours.value("b2") == pytest.approx(fit.params["b"], rel=1e-7)
    assert ours.value("leverage") == pytest.approx(list(fit.get_influence().hat_matrix_diag), rel=1e-7)
    assert ours.as_json()["residual"]["exact"] is None and ours.exact("b2") is not None


def test_least_squares_in_floats_serves_many_tables_at_once():
    keys = solve_model(DATA, "y ~ a + b + h", at="a=2,b=3,h=yes").keys

    def stacked(name):
        value = keys.number(name)
        return np.stack([value, value], axis=1) if np.ndim(value) else value

    for name in ("b2", "sse", "c1_1", "new_leverage", "leverage"):
        found = evaluate(keys.method.steps[name].routes[0].tree, stacked, FOR_COLUMNS | OVER_COLUMNS)
        assert found[..., 1] == pytest.approx(keys.number(name))


SMALL = {
    "y": [3, 1, 4, 1, 5, 9, 2, 6],
    "a": [1, 2, 3, 4, 5, 6, 7, 9],
    "b": [2, 0, 1, 8, 2, 8, 1, 8],
    "total": [3, 2, 4, 12, 7, 14, 8, 17],
    "square": [1, 4, 9, 16, 25, 36, 49, 81],
    "same": [7] * 8,
    "g": list("uuuvvvww"),
    "h": list("pqpqpqpp"),
    "one": ["only"] * 8,
    "gap": [1, None, 2, 3, 4, 5, 6, 7],
    "typo": [1, "2,5", 2, 3, 4, 5, 6, 7],
}


@pytest.mark.parametrize(
    ("model", "more", "message"),
    [
        ("y ~ a + b + total", {}, "`total` is collinear with `a` and `b`"),
        ("y ~ log(a) + log(square)", {}, "`log(square)` is collinear with `log(a)`"),
        ("y ~ same", {}, "`same` is constant"),
        ("y ~ g * h", {}, "`gw:hq` is 0 in every row"),
        ("y ~ a * b * h", {}, "8 coefficients, so it needs at least 9 rows, and there are 8"),
        (
            "y ~ log(b)",
            {},
            "observation 2: `log(b)` has no value where b = 0: log needs a value that is positive",
        ),
        ("sqrt(y - 2) ~ a", {}, "`sqrt(y - 2)` has no value where y = 1"),
        ("y ~ I(a/b)", {}, "it divides by 0"),
        ("y ~ log(a)", {"at": "a=-1"}, "at: `log(a)` has no value where a = -1"),
        ("y ~ a + g", {"at": "a=1,g=x"}, "no level `x` of `g`"),
        ("y ~ factor(b)", {"at": "b=3"}, "no level `3` of `b`"),
        ("y ~ a + g", {"at": "a=1"}, "give a value for `g` too"),
        ("y ~ a + g", {"at": "a=u,g=u"}, "`a` needs a number"),
        ("y ~ a + g", {"at": "a=1,g=u,b=2"}, "`b` is not a predictor"),
        ("y ~ a + g", {"at": "a=1,500,g=u"}, "could be either mark"),
        ("y ~ a + g", {"x0": 3}, "as `at`"),
        ("y ~ gap", {}, "gap, observation 2: the value is missing"),
        ("y ~ typo", {}, "`2,5` is not a decimal number"),
        ("y ~ a + one", {}, "only one level"),
        ("g ~ a", {}, "`g` needs numbers"),
        ("y ~ log(g)", {}, "holds words"),
        ("y ~ totl", {}, "Did you mean `total`"),
        ("y ~ a + b", {"reduced": "y ~ log(a)"}, "not nested in the full one, which lacks `log(a)`"),
        ("y ~ a + b", {"reduced": "y ~ b + a"}, "the same as the full one"),
        ("y ~ a + b", {"reduced": "log(y) ~ a"}, "the same response"),
        ("y ~ a + b", {"reduced": "y ~ g"}, "`g` is not in the full model"),
        ("y ~ 1", {}, "no predictor"),
        ("y ~ a + y", {}, "response is also among the predictors"),
        ("y ~ a + a^2", {}, "write `I(a^2)`"),
        ("y ~ 2 * a", {}, "inside I()"),
        ("y ~ poly(a, 2)", {}, "term by term"),
        ("y ~ .", {}, "name each predictor"),
        ("y = a", {}, "one ~"),
        ("y ~ log(a", {}, "ends too early"),
        ("y ~ I(a^a)", {}, "the power must be a number"),
        ("y ~ I(((a^9)^9)^9)", {}, "the power must be a number"),
        ("y ~ open(a)", {}, "`open` is not a function"),
        ("y ~ " + "(" * 400 + "a" + ")" * 400, {}, "at most"),
    ],
)
def test_what_cannot_be_fitted_is_named(model, more, message):
    with pytest.raises(GraderError, match=re.escape(message)):
        solve_model(SMALL, model, **more)
