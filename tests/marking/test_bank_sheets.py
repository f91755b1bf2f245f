"""One cause costs one part on the bank's sheets, whatever they print and however few numbers they ask for."""

from math import exp, floor, log, log10, sqrt

import numpy as np
import pytest
from scipy.special import fdtrc, stdtr, stdtrit
from scipy.stats import rankdata

from grader.bank.problem import load_problem
from grader.workflows.sweep.trial import run_trial
from tests.marking.sheets import causes, drawn, library, lost


def shown(figures=5, **numbers):
    return {name: f"{value:#.{figures}g}" for name, value in numbers.items()}


def column(variant, name):
    return np.array(variant.draw.data[name], float)


def test_two_slips_cost_two_parts_where_each_could_follow_from_its_own_result():
    variant, mark = drawn("partial-f", case="sums")
    key = variant.keys.number
    df, extra = int(key("df_err")) - 5, round(2.3 * key("ss_extra"), 1)
    f = extra / 2 / (key("sse") / df)
    marked = mark(
        df_extra=2,
        df_err=df,
        ss_extra=extra,
        **shown(mse=key("sse") / df, f_partial=f, p_partial=fdtrc(2, df, f)),
    )
    assert [part.id for part in marked.parts if part.verdict == "wrong"] == ["1.df_err", "1.ss_extra"]


@pytest.mark.parametrize("groups", [3, 5, 6])
def test_miscounted_groups_cost_one_part(groups):
    variant, mark = drawn("compare-means")
    df, pairs = variant.keys.rows - groups, groups * (groups - 1) // 2
    t = stdtrit(df, 1 - (1 - variant.settings["level"]) / (2 * pairs))
    marked = mark(df_err=df, pairs=pairs, **shown(t_bonferroni=t))
    assert (lost(marked), causes(marked)) == (1, ["slip_in_group_count"])


def test_a_bound_from_a_table_confirms_miscounted_degrees_of_freedom():
    variant, mark = drawn("brown-forsythe")
    key, df = variant.keys.number, variant.keys.rows - 2
    wrong = df - 5
    t = key("t_spread") * sqrt(wrong / df)
    columns = [0, 0.002, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    at = np.searchsorted(columns, 2 * stdtr(wrong, -abs(t)))
    right = shown(**{name: key(name) for name in ("median_1", "median_2", "spread_1", "spread_2")})
    bound = f"{columns[at - 1]} < p < {columns[at]}"
    assert lost(mark(**right, **shown(pooled=key("pooled") * df / wrong, t_spread=t), p_spread=bound)) == 1


def durbin_watson(residuals):
    squares, steps = (residuals**2).sum(), (np.diff(residuals) ** 2).sum()
    return shown(6, squared_residuals=squares, squared_steps=steps, d_statistic=steps / squares)


def test_a_skipped_residual_costs_one_part():
    variant, mark = drawn("durbin-watson")
    marked = mark(**durbin_watson(np.delete(np.array(variant.draw.given["residual"], float), 4)))
    assert (lost(marked), causes(marked)) == (1, ["row_skipped"])


def test_the_zero_before_the_point_can_be_miscopied():
    variant, mark = drawn("durbin-watson", scenario="sparrows")
    residuals = np.array(variant.draw.given["residual"], float)
    assert abs(residuals).max() < 1
    residuals[5] += np.sign(residuals[5])
    marked = mark(**durbin_watson(residuals))
    assert (lost(marked), causes(marked)) == (1, ["value_miscopied"])


def test_a_miscopied_f_costs_one_part_though_only_a_bound_confirms_it():
    variant, mark = drawn("one-way-blanks", case="within_and_f")
    key = variant.keys.number
    f = 0.7 if key("f") > 2 else 9.7
    bound = "p > 0.25" if f < 1 else "p < 0.005"
    marked = mark(**shown(sse=key("sse"), msr=f * key("mse")), p_f=bound)
    assert [part.verdict for part in marked.parts if part.verdict != "blank"][-1] == "follow-through"
    assert lost(marked) == 1


def test_a_correlation_that_is_miscopied_as_nearly_1_costs_one_part():
    variant, mark = drawn("correlation-test", scenario="sparrows", ask=["df_rho", "se_r", "t_rho"])
    assert variant.draw.given["r"] == "0.9866"
    df, r = variant.keys.rows - 2, 0.9966
    error = sqrt((1 - r * r) / df)
    marked = mark(df_rho=df, **shown(6, se_r=error, t_rho=r / error))
    assert (lost(marked), causes(marked)) == (1, ["slip_in_r"])
    assert len(marked.unexplained) < 2  # so it flags nobody, though a classmate may have that very r


def test_a_typo_in_a_printed_number_is_found_from_two_answers_that_it_hardly_moves():
    variant, mark = drawn("partial-f", case="sums")
    key = variant.keys.number
    place = 10 ** (floor(log10(key("sse"))) - 2)
    read = key("sse") + place * (4 if key("sse") // place % 10 < 5 else -4)
    marked = mark(**shown(4, ss_extra=key("sse_reduced") - read, mse=read / key("df_err")))
    assert (lost(marked), causes(marked)) == (1, ["slip_in_sse"])


def test_a_lost_sign_is_named_though_all_follows_from_the_slope():
    variant, mark = drawn("through-origin", scenario="medicine")
    x, y = column(variant, "x"), column(variant, "y")
    y[-1] = abs(y[-1])
    slope = x @ y / (x @ x)
    sse = ((y - slope * x) ** 2).sum()
    marked = mark(**shown(6, slope_origin=slope, sse_origin=sse, mse_origin=sse / (len(x) - 1)))
    assert (lost(marked), causes(marked)) == (1, ["value_miscopied"])


def test_a_change_may_be_the_difference_of_two_rounded_predictions():
    variant, mark = drawn("quadratic")
    key = variant.keys.number

    def predicted(x):
        terms = (key("b0"), key("b1") * x, key("b2") * x * x)
        return float(f"{sum(float(f'{term:.4g}') for term in terms):.4g}")

    first, second = predicted(key("new1")), predicted(key("x_next"))
    assert lost(mark(**shown(4, y_hat=first, change=second - first))) == 0


def test_a_rank_of_1_is_a_miscount_and_no_invented_number():
    variant, mark = drawn("spearman", case="no_ties")
    u, v = (variant.keys.number(name).copy() for name in ("rank_x", "rank_y"))
    assert v[1] > 1
    v[1], n = 1, len(u)
    gaps = ((u - v) ** 2).sum()
    answers = {"rank_x.2": f"{u[1]:.0f}", "rank_y.2": 1, "squared_gaps": f"{gaps:.4f}"}
    assert lost(mark(**answers, **shown(spearman=1 - 6 * gaps / (n * (n * n - 1))))) == 1


@pytest.mark.parametrize(("error", "cost"), [(0.004, 0), (0.022, 1)])
def test_a_small_error_in_a_logarithm_costs_its_part_once_it_grows(error, cost):
    variant, mark = drawn("log-response", scenario="bacteria")
    y_hat = variant.keys.number("y_hat") + error
    assert error < 0.005 * y_hat
    marked = mark(**shown(y_hat=y_hat, y_hat_back=exp(y_hat)))
    assert lost(marked) == cost
    rules = {part.id: part.rule for part in marked.parts if part.verdict != "blank"}
    assert rules["1.y_hat"] == ("magnified" if cost else "near-key")


def test_a_miscopied_number_in_the_question_is_not_taken_for_other_units():
    variant, mark = drawn("fisher-interval")
    key = variant.keys.number
    claimed = float(variant.draw.values["other_r"]) / 10
    z = (key("fisher_z") - np.arctanh(claimed)) / sqrt(key("se_fisher") ** 2 + 1 / (key("other_n") - 3))
    marked = mark(**shown(fisher_z=key("fisher_z"), z_studies=z))
    assert lost(marked) == 1 and "other_units" not in causes(marked)


def test_two_figures_that_hang_together_cost_one_part_however_far_they_drift():
    variant, mark = drawn("equal-variances", case="equal")
    key = variant.keys.number
    raw, correction = (
        float(f"{value:.2g}") for value in (1.4 * key("bartlett_raw"), key("bartlett_correction"))
    )
    marked = mark(
        **shown(2, ms_pure=1.03 * key("ms_pure"), bartlett_raw=raw, bartlett_correction=correction),
        **shown(2, bartlett=raw / correction),
    )
    assert (lost(marked), causes(marked)) == (1, ["rounded_early"])


def test_one_decimal_beside_an_exact_answer_costs_half_a_part():
    variant, mark = drawn("spearman", case="no_ties")
    key = variant.keys.number
    marked = mark(squared_gaps=f"{key('squared_gaps'):.0f}", spearman=f"{key('spearman'):.1f}")
    assert (lost(marked), causes(marked)) == (0.5, ["short_answers"])


@pytest.mark.parametrize("short_formula", [True, False])
def test_a_row_entered_twice_costs_one_part_though_it_makes_a_tie(short_formula):
    variant, mark = drawn("spearman", case="no_ties")
    x, y = (np.append(values, values[-1]) for values in (column(variant, "x"), column(variant, "y")))
    u, v = (
        (values[:, None] > values).sum(1) + ((values[:, None] == values).sum(1) + 1) / 2 for values in (x, y)
    )
    gaps, n = ((u - v) ** 2).sum(), len(x)
    answers = {"rank_x.2": u[1], "rank_y.2": v[1], "squared_gaps": gaps}
    spearman = 1 - 6 * gaps / (n * (n * n - 1)) if short_formula else np.corrcoef(u, v)[0, 1]
    assert lost(mark(**answers, **shown(spearman=spearman))) == 1


def test_it_matters_which_column_is_out_of_step_where_a_row_is_asked_for():
    variant, mark = drawn("fit-and-check")
    x, y = column(variant, "x"), column(variant, "y")
    x[[9, 10]] = x[[10, 9]]
    b1, b0 = np.polyfit(x, y, 1)
    at_row = {"fitted.10": b0 + b1 * x[9], "residual.10": y[9] - b0 - b1 * x[9]}
    marked = mark(**shown(6, b1=b1, b0=b0, r2=np.corrcoef(x, y)[0, 1] ** 2, **at_row))
    assert (lost(marked), causes(marked)) == (1, ["values_out_of_step"])


@pytest.mark.parametrize(("row", "factor"), [(11, 10), (40, 0.1), (57, 10)])
def test_a_gross_typo_in_a_predictor_of_a_long_table_is_found(row, factor):
    variant, mark = drawn("multiple-software")
    design = np.column_stack([np.ones(variant.keys.rows), column(variant, "x1"), column(variant, "x2")])
    design[row, 2] *= factor
    b, (sse,), *_ = np.linalg.lstsq(design, column(variant, "y"))
    error = sqrt(sse / (len(design) - 3) * np.linalg.inv(design.T @ design)[2, 2])
    marked = mark(**shown(6, b0=b[0], b1=b[1], b2=b[2], se_b2=error, t_b2=b[2] / error))
    assert (lost(marked), causes(marked)) == (1, ["value_miscopied"])
    assert f"row {row + 1} " in marked.causes[0].message


def test_an_interval_is_carried_on_with_the_digits_that_were_not_typed():
    variant, mark = drawn("back-transform", case="natural")
    centre = variant.keys.number("y_hat")
    low, high = round(centre - 0.11, 3) + 0.00045, round(centre + 0.11, 3) - 0.00045
    marked = mark(
        **shown(y_hat=centre, y_hat_back=exp(centre)),
        pi_new=f"[{low:.3f}, {high:.3f}]",
        pi_new_back=f"[{exp(low):.6g}, {exp(high):.6g}]",
    )
    assert lost(marked) == 1


def test_the_other_base_of_logarithms_is_one_mistake():
    variant, mark = drawn("log-log")
    key = variant.keys.number
    marked = mark(**shown(b1=key("b1"), b0=key("b0") / log(10), y_hat=key("y_hat") / log(10)))
    assert (lost(marked), causes(marked)) == (1, ["wrong_base"])


def test_guesses_with_one_decimal_do_not_pass_as_early_rounding():
    variant, mark = drawn("check-and-predict")
    key, rng = variant.keys.number, np.random.default_rng(1)
    for _ in range(6):
        keys = {
            "s": key("s"),
            "fitted.10": key("fitted", 10),
            "y_hat": key("y_hat"),
            "y_other": key("y_other"),
        }
        marked = mark(**{name: f"{value * rng.uniform(0.6, 0.9):.1f}" for name, value in keys.items()})
        assert lost(marked) == len(keys)


def test_an_option_that_is_read_rightly_from_invented_numbers_is_not_called_a_mistake():
    variant, mark = drawn("durbin-watson", case="independent")
    (verdict,) = (part for part in variant.parts if part.name == "verdict")
    correlated = "abc"[variant.draw.option_order["verdict"].index(0)]
    steps = 0.61 * variant.keys.number("squared_steps")
    result = mark(**shown(squared_steps=steps, d_statistic=0.4662), verdict=correlated).parts[-1]
    assert (result.id, result.score, result.mistake, result.rule) == (
        f"1.{verdict.name}",
        0,
        None,
        "no-evidence",
    )


def test_a_mistake_with_every_digit_is_not_taken_for_early_rounding():
    variant, mark = drawn("equal-variances")
    names = ("ms_pure", "bartlett_raw", "bartlett_correction")
    answers = {name: f"{variant.keys.number(name):.3f}" for name in names}
    (cause,) = mark(**answers, bartlett=answers["bartlett_raw"]).causes
    assert (cause.kind, cause.part) == ("mistake", "1.bartlett")


@pytest.mark.parametrize(("exercise", "draw"), [("with-software", 151), ("read-r-output", 395)])
def test_a_mistake_that_is_within_a_last_digit_of_careful_work_earns_nothing(exercise, draw):
    trial = run_trial(load_problem(exercise, library(None)), draw)
    assert trial.mistakes and not [remark for remark in trial.remarks if remark.is_fault]


@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
def test_a_wrong_critical_value_in_every_interval_is_named_as_such(level):
    variant, mark = drawn("own-sample", level=level)
    key, t = variant.keys.number, stdtrit(variant.keys.rows - 2, 1 - (1 - level) / 4)
    parts = {"ci_b1": ("b1", "se_b1"), "ci_mean": ("y_hat", "se_mean"), "pi_new": ("y_hat", "se_pred")}
    intervals = {
        part: f"[{key(centre) - t * key(error):.7g}, {key(centre) + t * key(error):.7g}]"
        for part, (centre, error) in parts.items()
    }
    marked = mark(**intervals)
    assert lost(marked) == 1 and causes(marked) in (["level_halved_twice"], ["other_level"])


@pytest.mark.parametrize(("half", "less"), [(1, 3), (1 / 2, 2)])
def test_one_mistake_in_every_fisher_statistic_costs_one_part(half, less):
    variant, mark = drawn("fisher-interval")
    key = variant.keys.number
    z, claimed, other = (2 * half * np.arctanh(key(name)) for name in ("r", "rho_claimed", "other_r"))
    error = 1 / sqrt(key("n") - less)
    studies = (z - other) / sqrt(error**2 + 1 / (key("other_n") - less))
    numbers = shown(fisher_z=z, se_fisher=error, z_claim=(z - claimed) / error, z_studies=studies)
    assert lost(mark(**numbers, ci_fisher=f"{z:.5g} ± {key('z_star') * error:.5g}")) == 1


def test_other_degrees_of_freedom_above_cost_one_part():
    variant, mark = drawn("full-and-reduced", case="origin_fits")
    key = variant.keys.number
    above = key("k") - 2
    f = (key("sse_reduced") - key("sse_full")) / above / key("ms_full")
    counts = {name: int(key(name)) for name in ("df_full", "df_reduced")}
    marked = mark(**counts, **shown(4, f_models=f, p_models=fdtrc(above, key("df_full"), f)))
    assert (lost(marked), causes(marked)) == (1, ["slip_in_df_gap"])


def test_sizes_that_are_added_in_both_comparisons_cost_one_part():
    variant, mark = drawn("compare-means")
    key = variant.keys.number
    first, last = (sqrt(key("mse") / (key(f"size{g}") + key(f"size{g + 1}"))) for g in (1, 3))
    centre, margin = key("difference4_3"), key("t_tukey") * last
    marked = mark(**shown(se_difference2_1=first), tukey4_3=f"[{centre - margin:.5g}, {centre + margin:.5g}]")
    assert (lost(marked), causes(marked)) == (1, ["sizes_added"])


@pytest.mark.parametrize("option", "ab")
def test_either_side_of_the_line_follows_from_a_residual_of_0(option):
    variant, mark = drawn("story-from-summaries", ask=["y_hat", "miss", "r2", "side_of_line"])
    key = variant.keys.number
    observed = key("y_hat") + key("miss")
    assert lost(mark(**shown(y_hat=observed, r2=key("r2")), miss="0.0", side_of_line=option)) == 1


@pytest.mark.parametrize(("times", "code"), [(1, "square_left_out"), (2, "doubled_for_squared")])
def test_one_wrong_square_throughout_costs_one_part(times, code):
    variant, mark = drawn("quadratic")
    key = variant.keys.number
    y_hat, y_next, y_turning = (
        key("b0") + key("b1") * key(x) + key("b2") * times * key(x)
        for x in ("new1", "x_next", "turning_point")
    )
    marked = mark(
        **shown(y_hat=y_hat, change=y_next - y_hat, turning_point=key("turning_point"), y_turning=y_turning)
    )
    assert (lost(marked), causes(marked)) == (1, [code])


def test_the_other_interval_is_named_where_the_listing_has_the_standard_error():
    variant, mark = drawn("read-sas-output")
    low, high = variant.keys.number("pi_new").ends
    assert causes(mark(ci_mean=f"[{low:.5g}, {high:.5g}]")) == ["mean_and_new_exchanged"]


def test_an_r2_above_1_is_no_percentage_if_r_is_worked_from_it():
    variant, mark = drawn("r-squared")
    marked = mark(r2="2.280", r=f"{np.sign(variant.keys.number('b1')) * sqrt(2.28):.4f}")
    assert lost(marked) == 1


@pytest.mark.parametrize("typed", ["0.126", "0.127"])
def test_half_of_a_printed_p_value_may_be_rounded_either_way(typed):
    variant, mark = drawn("story-from-output", seed=8)
    assert variant.keys.number("p_b1") == 0.253
    assert lost(mark(p_one_sided=typed)) == 0


@pytest.mark.parametrize("exercise", ["model-criteria", "cross-validation"])
@pytest.mark.parametrize("seed", range(3))
def test_a_models_letter_is_that_of_its_option(exercise, seed):
    variant, _ = drawn(exercise, seed=seed)
    assert [option.text for option in variant.parts[-1].options] == ["Model A", "Model B", "Model C"]


@pytest.mark.parametrize(("third", "code"), [(3, "intercept_not_counted"), (2, "df_n_minus_2")])
def test_of_two_mistakes_that_give_the_same_it_is_the_one_that_the_other_parts_show(third, code):
    variant, mark = drawn("model-criteria")
    key, n = variant.keys.number, variant.keys.rows
    counted = {"_a": 2, "_b": 2, "": third}
    adjusted = {f"r2_adj{m}": 1 - key(f"sse{m}") / (n - p) / key("sst") * (n - 1) for m, p in counted.items()}
    marked = mark(**shown(**adjusted, **{f"aic{m}": key(f"aic{m}") for m in counted}))
    assert (lost(marked), causes(marked)) == (1, [code])


@pytest.mark.parametrize("seed", range(3))
def test_a_reversed_dummy_costs_one_part(seed):
    variant, mark = drawn("log-with-dummy", seed=seed)
    b0, b1, b2, r2 = map(variant.keys.number, ("b0", "b1", "b2", "r2"))
    marked = mark(**shown(b0=b0 + b2, b1=b1, b2=-b2, r2=r2, percent=100 * (exp(-b2) - 1)))
    assert (lost(marked), causes(marked)) == (1, ["dummy_reversed"])


@pytest.mark.parametrize("row", [9, 11])
@pytest.mark.parametrize("exercise", ["check-and-predict", "fit-and-check"])
def test_the_row_beside_the_asked_one_costs_one_part(exercise, row):
    variant, mark = drawn(exercise)
    marked = mark(
        **shown(**{f"{name}.10": variant.keys.number(name, row) for name in ("fitted", "residual")})
    )
    assert (lost(marked), causes(marked)) == (1, ["other_row"])
    assert f"observation {row}." in marked.causes[0].message


@pytest.mark.parametrize("seed", range(4))
def test_the_sum_between_groups_may_come_from_squared_means(seed):
    variant, mark = drawn("one-way-summaries", seed=seed)
    key = variant.keys.number
    grand = float(f"{key('y_mean'):.4g}")
    ssr = sum(key(f"size{g}") * key(f"mean{g}") ** 2 for g in (1, 2, 3, 4)) - key("n") * grand**2
    assert lost(mark(**shown(4, y_mean=grand, ssr=ssr, msr=ssr / 3, f=ssr / 3 / key("mse")))) == 0


@pytest.mark.parametrize("typed", ["{:.4g}% decrease", "falls by {:.4g} %", "{:.4g} % lower"])
def test_a_fall_in_per_cent_may_be_given_in_words(typed):
    variant, mark = next(
        filter(lambda each: each[0].keys["b1"] < 0, (drawn("log-log", seed=s) for s in range(20)))
    )
    assert lost(marked := mark(percent=typed.format(-variant.keys.number("percent")))) == 0, marked


def test_a_count_may_be_followed_by_df():
    _, mark = drawn("breusch-pagan")
    assert [part.verdict for part in mark(df_pagan="1 df").parts if part.typed] == ["correct"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ties", ["ordinal", "min"])
def test_ties_that_share_no_rank_cost_one_part(ties, seed):
    variant, mark = drawn("spearman", case="ties", seed=10 * seed)
    u, v = (rankdata(column(variant, name), ties) for name in "xy")
    answers = {"rank_x.2": u[1], "rank_y.2": v[1]}
    marked = mark(**answers, **shown(rank_products=(u - u.mean()) @ v, spearman_tied=np.corrcoef(u, v)[0, 1]))
    assert (lost(marked), causes(marked)) == (1, ["ties_not_shared"])


def test_medians_of_unsorted_residuals_cost_one_part():
    variant, mark = drawn("brown-forsythe")
    groups = np.split(np.array(variant.draw.given["residual"], float), [int(variant.keys.number("n_1"))])
    first, second = ((each[(len(each) - 1) // 2] + each[len(each) // 2]) / 2 for each in groups)
    assert (first, second) != tuple(map(np.median, groups))
    marked = mark(**shown(median_1=first, median_2=second))
    assert (lost(marked), causes(marked)) == (1, ["not_sorted"])


@pytest.mark.parametrize("code", ["not_transformed", "root_left_out"])
def test_one_mistake_in_both_of_fishers_tests_costs_one_part(code):
    variant, mark = drawn("fisher-interval")
    key, root = variant.keys.number, sqrt if code == "not_transformed" else float
    claimed, other = map(key, ("rho_claimed", "other_r"))
    claimed, other = (claimed, other) if code == "not_transformed" else np.arctanh([claimed, other])
    z, variance = key("fisher_z"), 1 / (key("n") - 3)
    both = variance + 1 / (key("other_n") - 3)
    answers = {"z_claim": (z - claimed) / root(variance), "z_studies": (z - other) / root(both)}
    marked = mark(**shown(fisher_z=z, se_fisher=root(variance), **answers))
    assert (lost(marked), causes(marked)) == (1, [code])


def test_ranks_from_the_top_are_not_taken_for_swapped_variables():
    for seed in range(20):
        variant, mark = drawn("spearman", case="no_ties", seed=seed)
        key = variant.keys.number
        ranks = {f"{name}.2": variant.keys.rows + 1 - key(name, 2) for name in ("rank_x", "rank_y")}
        marked = mark(**ranks, **shown(squared_gaps=key("squared_gaps"), spearman=key("spearman")))
        assert (lost(marked), causes(marked)) == (1, ["ranked_from_the_top"])


@pytest.mark.parametrize("seed", range(4))
def test_variances_within_groups_may_come_from_squared_means(seed):
    variant, mark = drawn("equal-variances", seed=seed)
    x, y = column(variant, "x"), column(variant, "y")
    groups = [y[x == each] for each in set(x)]
    sums = np.array([each @ each - len(each) * float(f"{each.mean():.4g}") ** 2 for each in groups])
    dfs = np.array([len(each) - 1 for each in groups])
    pooled = sums.sum() / dfs.sum()
    statistic = dfs.sum() * log(pooled) - dfs @ np.log(sums / dfs)
    assert lost(mark(**shown(4, ms_pure=pooled, bartlett_raw=statistic))) == 0


@pytest.mark.parametrize("letter", "PQ")
def test_a_line_may_be_picked_by_its_own_letter(letter):
    variant, mark = drawn("residuals")
    (part,) = (part for part in variant.parts if part.options and "Line " in part.options[0].text)
    by_letter, by_name = (mark(**{part.name: typed}) for typed in (letter, f"Line {letter}"))
    assert [(p.verdict, p.read_as) for p in by_letter.parts] == [
        (p.verdict, p.read_as) for p in by_name.parts
    ]
    assert "unreadable" not in {each.verdict for each in by_letter.parts}
