"""The marking rules as a table, on Zar's sparrows (slope 0.270229, SSE 0.524709, 11 df) unless stated."""

import pytest

from tests.marking.sheets import mark, outcomes


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("b1 = 0.2702", "correct"),
        ("b1 = 0.27", "correct"),
        ("b1 = 0.2715", "correct"),
        ("b1 = 0.272", "wrong"),
        ("b1 = 0.3", "wrong"),
        ("b1 = 177/655", "correct"),
        ("b1 =", "blank"),
        ("b1 = about half", "unreadable"),
        ("se_b1 = 0.0135", "correct"),
        ("se_b1 = 0.013", "partial"),
        ("se_b1 = 0.01", "wrong"),
        ("sd_y = 1.27", "partial"),  # cut off
        ("sum_xx = 1562", "correct"),
        ("sum_xx = 1564.5", "wrong"),  # the sheet says not to round a raw sum
        ("t_crit = -2.201", "correct"),
        ("p_f = 2.2e-16", "wrong"),
        ("sse = 0.53", "correct"),  # 19.66 - 19.13
        ("sse = 0.5590", "correct"),  # with SST as Σy² − nȳ², ȳ = 3.415
        ("sse = 0.575", "wrong"),
        ("df_err = 11.0", "correct"),
        ("df_err = 11.01", "wrong"),
        ("df_err = 12", "df_n_minus_1"),
        ("b1 = -0.2702", "wrong_sign"),
        ("b1 = 3.60", "x_y_swapped"),
        ("b1 = 0.2494", "mixed_divisors"),
        ("r2 = 0.9709", "adjusted_r2"),  # though it is within 0.5 %
        ("r2 = 0.97", "correct"),
        ("s = 0.2091", "divided_by_n_minus_1"),  # made in MSE, which is not asked
        ("ci_b1 = [0.2405, 0.2999]", "correct"),
        ("ci_b1 = [0.241, 0.300]", "correct"),
        ("ci_b1 = [0.24, 0.30]", "partial"),
        ("ci_b1 = 0.270 ± 0.0297", "correct"),
        ("ci_b1 = 0.27 ± 0.03", "partial"),
        ("ci_b1 = [0.2438, 0.2967]", "z_for_t"),
        ("ci_b1 = [0.2405, 0.3100]", "wrong"),
        ("t_crit = 3.106", "other_level"),
        ("t_crit = 2.201 | ci_b1 = [0.2438, 0.2967]", "correct z_for_t"),
        ("ci_mean = [3.719, 4.733]", "mean_and_new_exchanged"),
        ("residual.3 = 0.1358", "correct"),
        ("residual.3 = 0.136", "correct"),
        ("residual.3 = -0.1358", "fitted_minus_observed"),
        ("line = y = 0.7131 + 0.2702x", "correct"),
        ("line = y = 0.9 + 0.2702x", "partial"),
        ("line = y = 0.2702 + 0.7131x", "coefficients_exchanged"),
    ],
)
def test_one_answer(answers, expected):
    assert outcomes(answers) == expected


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("b1 = 0.27 | sse = 0.541", "correct correct"),
        ("b1 = 0.24 | b0 = 1.015", "wrong follow-through"),
        ("b0 = 1.015 | b1 = 0.24", "follow-through wrong"),
        ("b1 = 0.24 | b0 = 0.7131", "wrong correct"),
        ("b1 = 0.24 | b0 = 0.82", "wrong wrong"),  # between the slip and the key
        ("b1 = 0.24 | b0 = 5.815", "wrong added_for_subtracted"),
        ("b1 = 0.24 | y_hat = 4.135", "wrong follow-through"),  # through the unasked intercept
        ("b1 = 0.24 | b0 = | y_hat = 4.135", "wrong blank follow-through"),
        ("b1 = 0.24 | b0 = 1.015 | line = 1.015 + 0.24x", "wrong follow-through follow-through"),
        ("b1 = 0.24 | ssr = 16.99", "wrong follow-through"),  # b1 Sxy
        ("b1 = 0.24 | ssr = 15.09", "wrong follow-through"),  # b1² Sxx
        ("b1 = 0.24 | ssr = 16.00", "wrong wrong"),  # between the two
        # SSR from the slipped Sxx and the true slope, which this student never had.
        ("sxx = 300 | b1 = 0.236 | ssr = 21.91", "wrong follow-through wrong"),
        ("sxx = 300 | b1 = 0.2702 | ssr = 21.91", "wrong correct follow-through"),
        ("mse = 0.04373 | s = 0.2091", "divided_by_n_minus_1 follow-through"),
        ("ssr = 0.5247 | sse = 19.13", "ssr_sse_exchanged follow-through"),
        ("b1 = 0.7131 | b0 = 0.2702", "coefficients_exchanged follow-through"),
        ("ssr = 19.13 | sse = 0.6269 | mse = 0.05699", "correct wrong follow-through"),
        ("mse = 4 | s = 2", "wrong wrong"),
        ("df_err = 11 | mse = 4 | s = 2", "correct wrong wrong"),
        ("sse = | mse = 4 | s = 2", "blank wrong wrong"),
        ("mse = 4 | s = 2 | se_b1 = 0.1236", "wrong follow-through follow-through"),  # Sxx is their own
        ("b1 = 0 | b0 = 3.415", "wrong wrong"),
        ("b1 = 0.00000001 | b0 = 3.415", "wrong wrong"),
        ("b1 = 1 | ssr = 70.8", "wrong wrong"),
        ("b1 = 0.2702 | b0 = 0.7131 | sse = 0.5395", "correct correct correct"),  # Σy² − b0 Σy − b1 Σxy
        ("ssr = 25 | r2 = 1.272", "wrong follow-through"),
        ("t_crit = 1.96 | ci_b1 = [0.2438, 0.2967]", "z_for_t follow-through"),
        ("fitted.3 = 2.1 | residual.3 = 0.1", "partial follow-through"),
        ("fitted.3 = 2.5 | residual.3 = -0.3 | residual.4 = 0.06553", "wrong follow-through correct"),
        # F was taken as t², though the book finds F first.
        ("se_b1 = 0.015 | t_b1 = 18.02 | f = 324.7", "wrong follow-through follow-through"),
        ("se_b1 = 0.2 | t_b1 = 1.351 | p_b1 = 0.2038 | reject_b1 = b", "wrong" + " follow-through" * 3),
        ("se_b1 = 0.2 | p_b1 = 0.2 < p < 0.5 | reject_b1 = b", "wrong follow-through follow-through"),
        ("t_b1 = 1.508 | p_b1 = 0.16", "wrong follow-through"),  # as R prints 0.1597
        ("t_b1 = 20.03 | reject_b1 = b", "correct decision_reversed"),
        ("p_b1 = 0.4 | reject_b1 = b", "wrong wrong"),  # an invented p buys no decision
        ("t_b1 = 20.03 | p_b1 = >0.002 | reject_b1 = b", "correct wrong decision_reversed"),
    ],
)
def test_follow_through(answers, expected):
    assert outcomes(answers) == expected


# Against 0.245 the slope has t = 1.870: p = 0.0884 two-sided, and 0.0442 one-sided.
@pytest.mark.parametrize(
    ("alternative", "typed", "expected"),
    [
        ("two-sided", "0.05 < p < 0.10", "correct"),
        ("two-sided", "0.088", "correct"),
        ("two-sided", "0.081", "wrong"),
        ("two-sided", "> 0.05", "partial"),
        ("two-sided", "< 0.05", "wrong"),
        ("two-sided", "< 1", "wrong"),
        ("two-sided", "0.04418", "p_halved"),
        ("greater", "0.025 < p < 0.05", "correct"),
        ("greater", "0.02 < p < 0.05", "partial"),
        ("greater", "0.05 < p < 0.10", "p_doubled"),
        ("greater", "0.0000", "null_value_ignored"),
        ("less", "> 0.25", "correct"),
        ("less", "> 0.10", "correct"),  # a table with no column for 0.25
        ("less", "0.04418", "p_wrong_tail"),
    ],
)
def test_p_values(alternative, typed, expected):
    assert outcomes(f"p_b1 = {typed}", h0_slope=0.245, alternative=alternative) == expected


def test_a_p_value_may_be_rounded_to_four_figures_and_then_to_three_decimals():
    # With software, p is 0.0644953: first 0.06450, and then 0.065.
    found = [outcomes(f"p_b1 = {p}", h0_slope=0.24251, method="software") for p in (0.064, 0.065, 0.066)]
    assert found == ["correct", "correct", "wrong"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("0.0000", "correct"), ("0.000", "correct"), ("0", "partial"), ("<0.05", "partial"), ("1e-12", "wrong")],
)
def test_a_tiny_p_value(typed, expected):
    assert outcomes(f"p_f = {typed}") == expected


@pytest.mark.parametrize(
    ("tolerance", "answers", "expected"),
    [
        ({"rel": 0.01}, "sxy = 71.508", "correct"),  # exactly the edge
        ({"rel": 0.01}, "sxy = 71.5080001", "wrong"),
        ({"abs": 0.1}, "sxy = 70.7", "correct"),
        ({"abs": 0.1, "rel": 0.0001}, "sxy = 70.69", "wrong"),
        ({"rel": 0.00001}, "b1 = 0.2702", "wrong"),
        ({"rel": 0.00001}, "b1 = 0.270229 | b0 = 0.713", "correct wrong"),
        ({"rel": 0.001}, "b1 = 0.27 | b0 = 0.7154", "correct follow-through"),
        ({"rel": 0.01}, "b1 = 0.24 | b0 = 1.02", "wrong follow-through"),
        ({"rel": 0.01}, "r2 = 0.9709", "correct"),
        ({"rel": 0.01}, "mse = 0.04373", "divided_by_n_minus_1"),
        ({"rel": 0.2}, "df_err = 12", "df_n_minus_1"),
        ({"rel": 0.01}, "ci_b1 = [0.239, 0.302]", "correct"),
        ({"rel": 0.01}, "p_f = <0.001", "correct"),
    ],
)
def test_an_instructors_tolerance(tolerance, answers, expected):
    assert outcomes(answers, tolerance=tolerance) == expected


def test_software_answers_stand_for_their_unrounded_values():
    # The prediction was 10.0049, and the margin is 0.5067.
    assert outcomes("y_hat = 10.00 | pi_new = [9.498, 10.51]", method="software") == "wrong follow-through"


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (
            "b0 = -2.301 | b1 = 3.602 | r2 = 0.9733 | s = 0.7974 | se_b1 = 0.1798",
            "follow-through x_y_swapped correct follow-through follow-through",
        ),
        ("x_mean = 3.415 | sxx = 19.66 | sst = 262", "x_y_swapped follow-through follow-through"),
        ("x_mean = 3.415 | sxx = 19.66 | b1 = 0.2702 | b0 = 0.7131", "other_mean wrong correct correct"),
        ("ci_b1 = [0.2460, 0.2945] | ci_mean = [4.095, 4.357]", "other_level follow-through"),
        ("ci_b1 = [0.2283, 0.3121] | pi_new = [3.511, 4.941]", "other_level follow-through"),
    ],
)
def test_solving_another_problem_throughout_costs_one_part(answers, expected):
    assert outcomes(answers) == expected


def test_software_gets_no_allowance_for_rounding_on_the_way():
    assert outcomes("sse = 0.5300", method="software") == "wrong"
    assert outcomes("sse = 0.5247", method="software") == "correct"


@pytest.mark.parametrize(
    ("typed", "expected"), [("2.042", "correct"), ("2.021", "correct"), ("2.000", "wrong")]
)
def test_neighbouring_table_rows_count_above_30_df(tmp_path, typed, expected):
    table = tmp_path / "35-df.csv"
    table.write_text("x,y\n" + "".join(f"{x},{x + x * x % 7}\n" for x in range(37)))
    assert outcomes(f"t_crit = {typed}", scenario=None, data=str(table)) == expected


@pytest.mark.parametrize("method", ["hand", "software"])
def test_past_the_tables_last_row_it_and_the_infinite_row_count(tmp_path, method):
    table = tmp_path / "200-df.csv"
    table.write_text("x,y\n" + "".join(f"{x},{x + x * x % 7}\n" for x in range(202)))
    keys = {"scenario": None, "data": str(table), "method": method}
    verdicts = [outcomes(f"t_crit = {t}", **keys) for t in ("1.980", "1.972", "1.960", "2.000")]
    assert verdicts == ["correct"] * 3 + ["wrong"]
    assert outcomes("p_b1 = 2.2e-16", **keys) == "correct"


def test_a_key_of_zero_accepts_float_noise(tmp_path):
    table = tmp_path / "through-the-origin.csv"
    table.write_text("x,y\n1,2\n2,1\n3,2\n4,5\n")
    keys = {"scenario": None, "data": str(table), "method": "software"}
    assert outcomes("b0 = -4.441e-16", **keys) == "correct"
    assert outcomes("b0 = 0.01", **keys) == "wrong"


def test_less_credit_for_follow_through_and_the_slip_is_named():
    slope, intercept = mark("b1 = 0.24 | b0 = 1.015", follow_through=0.5).parts
    assert (slope.score, intercept.score, intercept.follows_from) == (0, 0.5, ("1.b1",))
    assert "1.b1" in intercept.message


def test_follow_through_never_scores_below_a_later_rule():
    # The intercept from this slope is off, but the prediction at the mean of x is still within 0.5 %.
    assert mark("b1 = 0.24 | y_hat = 3.535", follow_through=0, x0=10.5).parts[1].score == 1


def test_the_other_reading_of_a_comma_is_reported():
    marked = mark("b0 = 68.78 | b1 = 1,303", scenario="blood-pressure")
    assert (marked.parts[1].verdict, marked.misread) == ("wrong", ("1.b1",))
