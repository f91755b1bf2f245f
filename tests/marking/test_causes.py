"""Each cause costs once, and is named. The sheets are the full analysis of Zar's sparrows unless stated."""

import numpy as np
import pytest
from scipy.special import stdtrit

from tests.marking.sheets import X, Y, changed, drawn, lost, mark, without, worked


def times(factor):
    return lambda value: factor * value


SHEETS = {
    "correct work": (worked(), 0, []),
    "four figures at every step": (worked(typed=".4g", carried=".4g"), 0, []),
    "a slip": (worked(sse=times(1.3)), 1, ["slip"]),
    "a named mistake": (worked(mse=times(11 / 13)), 1, ["divided_by_n"]),
    "two slips": (worked(b0=times(1.4), se_b1=times(0.73)), 2, ["slip", "slip"]),
    "three slips": (worked(b0=2.31, sse=0.871, t_b1=9.13), 3, ["slip"] * 3),
    "a slip in the mean of x": (worked(x_mean=11.3), 1, ["slip_in_x_mean"]),
    "a slip in s": (worked(s=times(1.27)), 1, ["slip_in_s"]),
    "a slip in the prediction": (worked(y_hat=4.71), 1, ["slip_in_y_hat"]),
    "a slip in Sxx": (worked(sxx=291), 1, ["slip_in_sxx"]),
    "a miscopied x0": (worked(x0=31), 1, ["slip_in_x0"]),
    "a miscopied x0 beside near misses": (
        worked(x0=1.3, ask=("x_mean", "ci_mean", "pi_new")) | {"b1": "0.2711", "r2": "0.9764"},
        1,
        ["slip_in_x0"],
    ),
    "n - 1 degrees of freedom": (worked(df_err=12), 1, ["df_n_minus_1"]),
    "miscounted degrees of freedom": (worked(df_err=8), 1, ["slip_in_df_err"]),
    "the root left out of s": (worked(s=lambda s: s**2), 1, ["root_left_out"]),
    "raw sums for Sxx and SST": ({"sxx": "1562", "sst": "171.3"}, 1, ["uncentred"]),
    "the covariance for Sxy": (worked(sxy=times(1 / 12)), 1, ["variance_for_sum"]),
    "Sxx from a calculator's other standard deviation": (
        {"sxx": "241.85", "b1": "0.29275"},
        1,
        ["sd_divided_by_n"],
    ),
    "a wrong digit in y": (worked(y=changed(Y, 4, 2.9)), 1, ["value_miscopied"]),
    "two digits of x exchanged": (worked(x=changed(X, 10, 41)), 1, ["value_miscopied"]),
    "a lost decimal point": (worked(y=changed(Y, 8, 39)), 1, ["value_miscopied"]),
    "a value that is no usual typo": (worked(y=changed(Y, 12, 7.6)), 1, ["value_miscopied"]),
    "two values out of step": (worked(y=(*Y[:3], 3.1, 2.4, *Y[5:])), 1, ["values_out_of_step"]),
    "a row skipped": (worked(without(X, 7), without(Y, 7)), 1, ["row_skipped"]),
    "a row twice": (worked((*X, X[11]), (*Y, Y[11])), 1, ["row_twice"]),
    "the first row as a header": (worked(X[1:], Y[1:]), 1, ["first_row_as_header"]),
    "a row skipped, and a slip": (
        worked(without(X, 7), without(Y, 7), f=times(3)),
        2,
        ["row_skipped", "slip"],
    ),
    "x and y swapped": (worked(Y, X), 1, ["x_y_swapped"]),
    "another level": (worked(level=0.99), 1, ["other_level"]),
    "y in other units": (worked(y=[1000 * y for y in Y]), 1, ["other_units"]),
    "x in other units": (worked(x=[x / 100 for x in X], x0=0.13), 1, ["other_units"]),
    "two decimals typed": (worked(typed=".2f"), 0.5, ["short_answers"]),
    "one decimal typed, and more where that leaves nothing": (
        {"b1": "0.3", "b0": "0.7", "sse": "0.5", "mse": "0.05", "se_b1": "0.01"},
        0.5,
        ["short_answers"],
    ),
    "two figures typed": (worked(typed="#.2g"), 0.5, ["short_answers"]),
    "two figures carried": (worked(typed="#.2g", carried=".2g"), (0.5, 1), ["rounded_early"]),
    "two decimals carried": (worked(typed=".2f", carried=".2f"), (0.5, 1), ["rounded_early"]),
}


@pytest.mark.parametrize(("answers", "cost", "codes"), SHEETS.values(), ids=SHEETS)
def test_a_cause_costs_once_and_is_named(answers, cost, codes):
    marked = mark(answers)
    assert lost(marked) in (cost if isinstance(cost, tuple) else [cost])
    assert [cause.code for cause in marked.causes] == codes


@pytest.mark.parametrize(
    ("sheet", "language", "told"),
    [
        ("a wrong digit in y", "en", "2.4 in row 4 read as 2.9"),
        ("a wrong digit in y", "da", "2,4 i række 4 læses som 2,9"),
        ("a wrong digit in y", "sv", "2,4 på rad 4 läses som 2,9"),
        ("a value that is no usual typo", "en", "5.2 in row 12 read as 7.6"),
        ("two values out of step", "en", "rows 4 and 5"),
        ("a row skipped", "en", "row 7 left out"),
        ("a row twice", "en", "row 12 entered twice"),
        ("a slip in the mean of x", "en", "mean of x"),
        ("y in other units", "da", "enheder"),
    ],
)
def test_the_feedback_says_what_happened_once(sheet, language, told):
    marked = mark(SHEETS[sheet][0], language=language)
    assert told in marked.causes[0].message
    assert sum(told in part.message for part in marked.parts) == 1


def test_each_part_carries_its_cause_its_rule_and_its_range():
    parts = {part.id[2:]: part for part in mark(SHEETS["a slip in s"][0]).parts}
    assert [parts[name].rule for name in ("b1", "se_b1", "pi_new")] == ["in-range", "charged", "follows"]
    assert parts["pi_new"].cause == parts["se_b1"].cause and parts["b1"].cause is None
    assert parts["pi_new"].follows_from == ("1.se_b1",)
    for part in parts.values():
        assert all(low <= key <= high for key, (low, high) in zip(part.key, part.accepted, strict=True))


def test_no_row_is_named_where_several_fit():
    # Rows 6 and 7 have the same y, and neither x nor anything made of it is asked.
    marked = mark(worked(y=changed(Y, 6, 8.2), ask=("y_mean", "sst")))
    assert (lost(marked), marked.causes[0].code) == (1, "data_entry")
    assert "row" not in marked.causes[0].message


@pytest.mark.parametrize("sheet", ["a wrong digit in y", "a row skipped", "a slip in s", "x and y swapped"])
def test_it_holds_with_software(sheet):
    answers, cost, codes = SHEETS[sheet]
    marked = mark(answers, method="software")
    assert (lost(marked), [cause.code for cause in marked.causes]) == (cost, codes)


@pytest.mark.parametrize("wrong", [{"s": times(1.27)}, {"x_mean": 11.3}, {"x0": 31}, {"sxx": 622}])
def test_it_holds_on_printed_summaries(wrong):
    ask = ("b1", "b0", "mse", "se_b1", "t_b1", "ci_b1", "ci_mean", "pi_new")
    given = {"n": 2, "x_mean": 6, "y_mean": 6, "sxx": 6, "sxy": 6, "sst": 6}
    assert lost(mark(worked(ask=ask, **wrong), given=given, show=["summaries"])) == 1


def test_less_credit_for_follow_through_applies_to_a_data_slip_and_not_to_rounding():
    assert lost(mark(SHEETS["a row skipped"][0], follow_through=0.5)) > 3
    assert lost(mark(SHEETS["two decimals typed"][0], follow_through=0.5)) == 0.5


def test_an_impossible_result_keeps_its_credit_and_is_pointed_out():
    r2 = mark("ssr = 25.13 | r2 = 1.278").parts[1]
    assert (r2.verdict, r2.score) == ("follow-through", 1) and "impossible" in r2.message


def test_one_mistake_in_an_unasked_input_is_charged_once():
    marked = mark(worked(t_crit=1.96) | {"t_crit": "2.201"})
    assert (lost(marked), [cause.code for cause in marked.causes]) == (1, ["z_for_t"])


def _several_predictors(table):
    design = np.column_stack([np.ones(len(table)), table[:, 1], table[:, 2] == 1, np.log(table[:, 3])])
    b, (sse,), *_ = np.linalg.lstsq(design, table[:, 0])
    s = np.sqrt(sse / (len(table) - 4))
    answers = {
        "b1": b[1],
        "b2": b[2],
        "b3": b[3],
        "s": s,
        "se_b1": s * np.linalg.inv(design.T @ design)[1, 1] ** 0.5,
    }
    return {name: f"{value:.5g}" for name, value in answers.items()}


@pytest.mark.parametrize("code", ["value_miscopied", "row_skipped", "row_twice"])
def test_a_data_slip_is_found_with_several_predictors_a_factor_and_a_logarithm(tmp_path, code):
    rng = np.random.default_rng(4)
    u, group, v = rng.integers(10, 60, 14), np.arange(14) % 2, rng.integers(2, 90, 14)
    table = np.column_stack([(3 + u / 5 + 4 * group + np.log(v) + rng.normal(size=14)).round(1), u, group, v])
    rows = (f"{y},{u:g},{'ab'[int(group)]},{v:g}\n" for y, u, group, v in table)
    (tmp_path / "made-up.csv").write_text("y,u,group,v\n" + "".join(rows))
    entered = {"row_skipped": np.delete(table, 4, axis=0), "row_twice": np.vstack([table, table[4]])}
    table[4, 3] += 30
    keys = {
        "scenario": None,
        "x0": None,
        "data": str(tmp_path / "made-up.csv"),
        "model": "y ~ u + group + log(v)",
    }
    marked = mark(_several_predictors(entered.get(code, table)), **keys)
    assert (lost(marked), marked.causes[0].code) == (1, code) and "row 5" in marked.causes[0].message


@pytest.fixture
def near_a_line(tmp_path):
    """A made-up table with R² = 0.9998, and the keys that set it."""
    x, y = (
        (21.5, 30.4, 42.0, 44.9, 51.2, 62.2, 64.6),
        (120.71, 129.60, 142.05, 144.95, 151.18, 162.50, 164.43),
    )
    (tmp_path / "table.csv").write_text("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    return x, y, {"scenario": None, "data": str(tmp_path / "table.csv"), "x": "x", "y": "y"}


@pytest.mark.parametrize("method", ["hand", "software"])
@pytest.mark.parametrize("row", [2, 6])
def test_values_out_of_step_do_not_pass_as_rounding_where_r2_is_near_1(near_a_line, method, row):
    x, y, keys = near_a_line
    swapped = changed(changed(y, row, y[row]), row + 1, y[row - 1])
    marked = mark(worked(x, swapped, typed=".6g"), method=method, **keys)
    assert (lost(marked), [cause.code for cause in marked.causes]) == (1, ["values_out_of_step"])


def test_a_wrong_last_digit_does_not_pass_as_rounding_with_software(near_a_line):
    x, y, keys = near_a_line
    marked = mark(worked(changed(x, 2, 30.6), y, typed=".7g"), method="software", **keys)
    assert (lost(marked), [cause.code for cause in marked.causes]) == (1, ["value_miscopied"])


def test_a_slip_is_not_excused_by_a_later_answer_that_it_hardly_moves(near_a_line):
    x, y, keys = near_a_line
    sst, sse = np.var(y) * len(y), 1.06 * np.polyfit(x, y, 1, full=True)[1][0]
    marked = mark({"sse": f"{sse:.7g}", "r2": f"{1 - sse / sst:.7g}"}, method="software", **keys)
    assert [part.verdict for part in marked.parts] == ["wrong", "correct"]


@pytest.mark.parametrize("answers", ["r2 = 0.9817", "b1 = 1.303 | b0 = 68.81"])
def test_rare_rounding_is_no_mistake_on_data_that_cannot_keep_the_two_apart(answers):
    """A rounded r leads to both. So do the adjusted R², and a line through the groups' means."""
    assert lost(mark(answers, scenario="blood-pressure", x0=None)) == 0


def test_a_leading_digit_is_found_in_a_column_with_many_decimals(tmp_path):
    x = [round(value / 7, 8) for value in X]
    (tmp_path / "table.csv").write_text("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, Y, strict=True)))
    keys = {"scenario": None, "data": str(tmp_path / "table.csv"), "x": "x", "y": "y", "method": "software"}
    marked = mark(worked(changed(x, 12, x[11] + 5), typed=".6g"), **keys)
    assert (lost(marked), [cause.code for cause in marked.causes]) == (1, ["value_miscopied"])


def test_a_mistake_is_seen_in_the_end_of_an_interval_that_has_more_decimals():
    variant, marker = drawn("back-transform", case="natural", level=0.95)
    key = variant.keys.number
    margin = stdtrit(key("n") - 1, 0.975) * key("se_pred")
    typed = f"[{key('y_hat') - margin:.5f}, {key('y_hat') + margin:.2f}]"
    assert [part.mistake for part in marker(pi_new=typed).parts if part.typed] == ["df_n_minus_1"]


def test_two_figures_cost_once_though_the_p_value_is_filled_out_with_a_zero():
    marked = mark("t_b1 = 1.3 | p_b1 = 0.220", h0_slope=0.2524)
    assert (lost(marked), [cause.code for cause in marked.causes]) == (0.5, ["short_answers"])
