"""The bank's exercises on several predictors and on groups, held against R and against real answers."""

import csv
import shutil
import subprocess

import numpy as np
import pytest
from scipy import stats

from grader.assignment.assignment import open_assignment
from grader.bank.exhibits.listings import R_KINDS
from grader.bank.vetting import Flaw, flaws
from grader.common.errors import GraderError
from grader.formulas.typeset import plain
from grader.models.exhibits import CellToFill, Listing, Table
from grader.models.r_output import HIDDEN
from grader.views.worked.parts import worked_parts
from grader.workflows.browse import preview_lines
from tests.bank.bank_support import BANK, ENGLISH, bank_problem, drawn, exhibits, own_problem, variants
from tests.classroom import Classroom, problem

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
BREAK = "=" * 9
CALLS = {
    "r-summary": "summary(lm({model}))",
    "r-anova": "anova(lm({model}))",
    "r-comparison": "anova(lm({reduced}), lm({model}))",
}
WITH_LISTINGS = [
    name
    for name in sorted(BANK.exercise_paths)
    if (written := BANK.as_written(name)).model
    and any(shown.kind in R_KINDS for recipe in (written, *written.case.values()) for shown in recipe.show)
]


def in_r(folder, jobs):
    """What R prints for each call, on its variant's data."""
    script = []
    for number, (variant, call) in enumerate(jobs):
        data, variables = variant.draw.data, variant.scenario.variables
        columns = {variable.column: data[role] for role, variable in variables.items() if role in data}
        with open(folder / f"{number}.csv", "w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        script.append(f"with(read.csv('{number}.csv'), {call.format(**variant.book.words)}); cat('{BREAK}')")
    (folder / "jobs.R").write_text("\n".join(script))
    run = subprocess.run(
        ["env", "LC_ALL=C.UTF-8", "Rscript", "jobs.R"], cwd=folder, capture_output=True, check=True
    )
    return [text.strip("\n").expandtabs() for text in run.stdout.decode().split(BREAK)[:-1]]


def listings_beside_those_of_r(folder, count):
    found = [
        (variant, f"print({CALLS[exhibit.kind]})", shown.text)
        for name in WITH_LISTINGS
        for variant in variants(bank_problem(name), count)
        for exhibit, shown in zip(variant.recipe.show, exhibits(variant), strict=True)
        if isinstance(shown, Listing)
    ]
    theirs = in_r(folder, [(variant, call) for variant, call, _ in found])
    return [(ours, text) for (*_, ours), text in zip(found, theirs, strict=True)]


def agree(ours, theirs):
    """Character for character. Where entries are hidden, columns may move, so word for word."""
    if HIDDEN not in ours:
        return ours == theirs
    words = (
        [word.rstrip(",") for word in text.split("\n---")[0].replace("< ", "<").split() if word.strip("*.")]
        + [word.rstrip(",") for word in text.partition("Residual standard")[2].replace("< ", "<").split()]
        for text in (ours, theirs)
    )
    return all(one in (other, HIDDEN) for one, other in zip(*words, strict=True))


@needs_r
def test_the_sheets_listings_are_those_of_r(tmp_path):
    pairs = listings_beside_those_of_r(tmp_path, 3)
    assert len(pairs) > len(WITH_LISTINGS) > 0 and [pair for pair in pairs if not agree(*pair)] == []


@needs_r
def test_tukeys_interval_and_press_are_those_of_r(tmp_path):
    groups, models = (drawn(bank_problem(name)).variant for name in ("compare-means", "cross-validation"))
    level, (x1, x2, _, y) = groups.settings["level"], (v.column for v in models.scenario.variables.values())
    left_out = f"function(i) {y}[i] - predict(lm({y} ~ {x1} + {x2}, subset = -i), data.frame({x1}, {x2}))[i]"
    jobs = [
        (groups, f"cat(TukeyHSD(aov({{model}}), conf.level = {level})[[1]][1, 2:3])"),
        (models, f"cat(sum(sapply(seq_along({y}), {left_out})^2))"),
    ]
    ends, (press,) = ([float(word) for word in text.split()] for text in in_r(tmp_path, jobs))
    assert list(groups.data_keys.number("tukey2_1").ends) == pytest.approx(ends, rel=1e-5)
    assert models.keys.number("press_a") == pytest.approx(press, rel=1e-6)


def test_a_table_shows_given_numbers_and_blanks_and_the_summaries_leave_them_out():
    variant = drawn(bank_problem("model-criteria")).variant
    models, summaries = (shown for shown in exhibits(variant) if isinstance(shown, Table))
    assert models.rows[0][1:] == ((variant.draw.given["sse_a"],), CellToFill("r2_adj_a"), CellToFill("aic_a"))
    assert [cell for _, cell in summaries.rows] == [(variant.draw.given[name],) for name in ("n", "sst")]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("", "`rows` go together"),
        (', header = ["a"], rows = [["a", "n"]]', "the same number of cells"),
        (', rows = [["a", "nn"]]', "`nn` is not a known name"),
        (', rows = [["a", "residual"]]', "a value for each observation"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, keys, message):
    with pytest.raises(GraderError, match=message):
        own_problem(tmp_path, f'ask = ["b1"]\nshow = [{{ kind = "table"{keys} }}]')


def test_a_groups_mean_is_worked_from_its_own_rows():
    variant = drawn(bank_problem("one-way-anova")).variant
    count, mean = worked_parts(variant, ENGLISH)[1].steps
    level, data = variant.scenario.x.levels[1], variant.draw.data
    own = [float(y) for x, y in zip(data["x"], data["y"], strict=True) if x == level]
    assert not count.tables and [float(line[-1]) for line in mean.tables[0].lines] == own
    assert level in plain(mean.sides[1], ENGLISH, variant.book)


def test_a_fit_with_software_is_explained_by_its_command_and_shown_in_the_terminal():
    variant = drawn(bank_problem("log-with-dummy", "holiday-homes")).variant
    (step,) = worked_parts(variant, ENGLISH)[2].steps
    assert (
        step.conclusion == 'In R: coef(fit)["locationseaside"], where fit is lm(log(price) ~ area + location)'
    )
    assert "area, location, price" in " ".join(preview_lines(variant, ENGLISH))


def test_a_pattern_with_several_predictors_shows_against_the_fitted_values():
    found = variants(bank_problem("check-and-predict"), 24)
    assert {variant.draw.case for variant in found} == {"sound", "curved", "fanning", "outlier"}
    for variant in found:
        fitted, residual = variant.keys.number("fitted"), variant.keys.number("residual")
        bend = abs(np.corrcoef((fitted - fitted.mean()) ** 2, residual)[0, 1])
        assert (bend > 0.5) == (variant.draw.case == "curved")
        assert (np.abs(residual).max() > 4 * residual.std()) == (variant.draw.case == "outlier")


@pytest.mark.parametrize("x", ["x", "x1", "x₁", "x_1", "*area"])
def test_a_groups_line_may_name_its_predictor_as_any_page_does(tmp_path, x):
    room = Classroom(
        tmp_path, problem(exercise="dummy-variables", scenario="heating", ask=["line2"]), count=1
    )
    keys = open_assignment(tmp_path).variants("s001")[0].keys
    room.submit("s001", {"1.line2": f"ŷ = {keys.number('intercept2'):.4g} + {keys.number('b1'):.4g}{x}"})
    assert [part.verdict for part in room.grade()["s001"].parts] == ["correct"]


@pytest.mark.parametrize(
    ("exercise", "part", "formula", "mistake"),
    [
        ("two-predictors", "b1", lambda k: k("sxy1") / k("sxx1"), "simple_slope"),
        ("inverse-matrix", "se_b1", lambda k: k("mse") * k("c1_1"), "root_left_out"),
        ("extra-sums", "ss_extra", lambda k: k("ss_term1"), "sequential_for_partial"),
        ("partial-f", "f_partial", lambda k: k("ss_extra") / k("mse"), "extra_df_left_out"),
        ("collinearity", "vif_pair", lambda k: 1 / (1 - k("r_pair")), "r_for_r2"),
        ("interaction", "gap", lambda k: k("b2"), "interaction_left_out"),
        (
            "one-way-summaries",
            "y_mean",
            lambda k: sum(k(f"mean{g}") for g in "1234") / 4,
            "unweighted_mean",
        ),
        ("compare-means", "t_bonferroni", lambda k: k("t_crit"), "unadjusted_t"),
        ("inverse-matrix", "mse", lambda k: k("sse") / (k("n") - 2), "df_n_minus_2"),
        ("two-predictors", "s", lambda k: np.sqrt(k("sse") / (k("n") - 1)), "df_n_minus_1"),
        ("extra-sums", "ssr", lambda k: k("ssr") + k("sse"), "residual_row_added"),
        ("one-way-anova", "msr", lambda k: k("ssr") / k("df_err"), "df_exchanged"),
        ("one-way-anova", "p_f", lambda k: stats.f.sf(k("f"), k("df_err"), k("df_reg")), "df_exchanged"),
        (
            "log-with-dummy",
            "y_hat_back",
            lambda k: np.exp(k("y_hat") + k("mse") / 2),
            "back_transformed_mean",
        ),
    ],
)
def test_a_mistake_of_the_syllabus_is_named(tmp_path, exercise, part, formula, mistake):
    room = Classroom(tmp_path, problem(exercise=exercise), count=1)
    keys = open_assignment(tmp_path).variants("s001")[0].keys
    room.submit("s001", room.key("s001") | {f"1.{part}": f"{formula(keys.number):.5g}"})
    lost = [(p.id, p.mistake) for p in room.grade()["s001"].parts if p.score < p.max_score]
    assert lost == [(f"1.{part}", mistake)]


def test_an_omitted_variable_is_keyed_by_what_the_residual_plots_show():
    seen = set()
    for variant in variants(bank_problem("omitted-variable"), 24):
        x1, x2, x3, y = (np.array(variant.draw.data[role], float) for role in ("x1", "x2", "x3", "y"))
        residuals = y - np.polyval(np.polyfit(x1, y, 1), x1)
        second, third = (abs(np.corrcoef(residuals, x)[0, 1]) for x in (x2, x3))
        assert not any(0.13 < size < 0.49 for size in (second, third))
        (part,) = variant.parts
        (right,) = variant.right_options(part)
        keyed = part.options[right].text
        assert keyed == ["Neither", "Only {x2}", "Only {x3}", "Both"][(second > 0.3) + 2 * (third > 0.3)]
        seen.add(keyed)
    assert len(seen) == 4


def test_a_mistake_that_looks_like_the_key_cut_short_is_a_flaw():
    variant = drawn(bank_problem("one-way-summaries")).variant
    groups = zip("1234", ("10", "9", "6", "5"), ("12.0", "10.3", "9.3", "11.6"), strict=True)
    given = {
        name: text for g, size, mean in groups for name, text in ((f"size{g}", size), (f"mean{g}", mean))
    }
    # The grand mean is 10.883, and the mean of the four means 10.8.
    assert Flaw("y_mean", "mistake", "unweighted_mean") in flaws(
        variant.changed(given=variant.draw.given | given)
    )


def on_own_table(folder, exercise, model, second, **more):
    """A class on 80 rows where y rises with `a`, and by `second` with `b`, which follows `a` or not."""
    rng = np.random.default_rng(1)
    a, b, c, noise = np.linalg.qr(np.c_[np.ones(80), rng.normal(size=(80, 4))])[0].T[1:] * 90
    b += more.pop("link", 0) * a
    rows = np.c_[2 * a + second * b + noise, a, b, c].round(2) + 200
    np.savetxt(folder / "own.csv", rows, "%.2f", ",", header="y,a,b,c", comments="")
    return Classroom(folder, problem(exercise=exercise, data="own.csv", model=model, **more), count=1)


@pytest.mark.parametrize("second", [0.25, 0.4])
def test_a_faint_slope_in_real_residuals_is_not_keyed(tmp_path, second):
    with pytest.raises(GraderError, match=r"`missing` .* has no clear answer on these data"):
        on_own_table(tmp_path, "omitted-variable", "y ~ a + b + c", second)


def test_a_plain_slope_in_real_residuals_is_asked_about(tmp_path):
    on_own_table(tmp_path, "omitted-variable", "y ~ a + b + c", 1)
    assert "Only b" in (tmp_path / "handouts/s001/answers.txt").read_text("utf-8")


def test_a_change_of_sign_is_asked_about_only_where_real_data_have_one(tmp_path):
    with pytest.raises(GraderError, match=r"`reason` .* has no clear answer on these data"):
        on_own_table(tmp_path, "confounding", "y ~ a + b", 4, link=1)
    on_own_table(tmp_path, "confounding", "y ~ a + b", -4, link=1)
    assert "change sign" in (tmp_path / "handouts/s001/answers.txt").read_text("utf-8")


def test_no_experiment_is_keyed_as_unable_to_show_a_cause(tmp_path):
    with pytest.raises(GraderError, match="not assigned"):
        on_own_table(tmp_path, "confounding", "y ~ a + b", -4, link=1, assigned=True)
