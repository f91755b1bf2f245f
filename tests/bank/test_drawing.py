from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from grader.bank.variant import Variant
from grader.bank.wording import question
from grader.common.errors import GraderError
from grader.models.data import draw_data
from grader.models.design import DrawSpec
from grader.models.errors import Unusable
from grader.models.patterns import confirm_pattern
from grader.solver.calculations import Precision
from grader.solver.keys import Keys
from tests.bank.bank_support import BANK, ENGLISH, bank_problem, drawn, own_problem, variants

SHAPES = ("sound", "curved", "fanning", "skewed", "outlier")


def test_a_seed_gives_the_same_variant_again():
    problem = bank_problem("permutation-test")
    assert drawn(problem, 4).variant.draw == drawn(problem, 4).variant.draw != drawn(problem, 5).variant.draw


@pytest.mark.parametrize("name", [name for name, found in BANK.scenarios.items() if found.slope])
def test_data_are_plausible_for_their_scenario(name):
    scenario = BANK.scenarios[name]
    data = draw_data(DrawSpec(n=(40, 40)), scenario, Precision(), np.random.default_rng(1))
    for texts, variable in ((data.x, scenario.x), (data.y, scenario.y)):
        assert all(variable.range[0] <= float(text) <= variable.range[1] for text in texts)
        assert {len(text.partition(".")[2]) for text in texts} == {variable.decimals}
    assert np.sign(Keys(BANK.book, data, {}).number("b1")) == scenario.trend


def test_redraws_do_not_favour_an_easy_case(tmp_path):
    toml = 'ask = ["n"]\n[case.easy]\n[case.hard]\nrequire = "n == 16"'
    found = variants(own_problem(tmp_path, toml), 60)
    hard = [variant for variant in found if variant.draw.case == "hard"]
    assert 20 <= len(hard) <= 40
    assert {variant.keys["n"] for variant in hard} == {16}


def test_redraws_do_not_favour_an_easy_pick(tmp_path):
    toml = 'ask = ["n"]\nvalues.hard = "pick(0, 1)"\nrequire = "n == 16 or not hard"'
    picks = Counter(variant.draw.values["hard"] for variant in variants(own_problem(tmp_path, toml), 60))
    assert 20 <= picks["1"] <= 40


def test_a_scenario_is_fitted_to_the_drawn_alternative(tmp_path):
    toml = 'ask = ["n"]\nsettings.alternative = ["less", "greater"]\nwhere = "side == trend"'
    found = variants(own_problem(tmp_path, toml), 12)
    assert {(v.settings["alternative"], v.keys["b1"] > 0) for v in found} == {
        ("less", False),
        ("greater", True),
    }


def test_an_impossible_requirement_is_named(tmp_path):
    with pytest.raises(GraderError, match="`n > 99` does not hold"):
        drawn(own_problem(tmp_path, 'ask = ["n"]\nrequire = "n > 99"'))


def test_real_data_that_fit_no_case_are_refused_with_the_cause_for_each(tmp_path):
    toml = """case = { few.require = "n < 5", many.require = "n > 99" }
[part.size]
text = "How many?"
options = [{ text = "Few", when = "few" }, { text = "Many", when = "many" }]"""
    with pytest.raises(
        GraderError, match=r"plainly fit any .* For `few`, .*`n < 5`.* For `many`, .*`n > 99`"
    ):
        drawn(own_problem(tmp_path, toml, "sparrows"))


def test_an_answer_that_the_summaries_do_not_settle_is_blamed_on_them(tmp_path):
    with pytest.raises(GraderError, match=r"`r` cannot be worked out from the sheet. Add to `given`"):
        drawn(own_problem(tmp_path, 'ask = ["r"]\nshow = ["summaries"]\ngiven = ["r2"]'))


def test_a_mistake_that_would_pass_is_redrawn(tmp_path):
    toml = """ask = ["b1"]
draw.n = [8, 9]
quantity.b1.mistakes.near = { formula = "b1 * (1.00001 + (n - 8))", hint = "Near." }"""
    assert {variant.keys["n"] for variant in variants(own_problem(tmp_path, toml), 8)} == {9}


def test_fixed_data_own_up_to_what_they_cannot_tell_apart():
    flaws = drawn(bank_problem("fit-line", "blood-pressure")).flaws
    assert ("b1", "mistake", "fitted_to_group_means") in flaws


def test_a_comparison_keeps_clear_of_its_threshold(tmp_path):
    toml = """draw.r2 = [0.4, 0.6]
[part.half]
text = "Is more than half explained?"
options = [{ text = "Yes", when = "r2 > 0.5" }, { text = "No", when = "r2 <= 0.5" }]"""
    shares = [variant.keys["r2"] for variant in variants(own_problem(tmp_path, toml), 12)]
    assert not [share for share in shares if 0.45 < share < 0.55]


def test_keys_come_from_the_printed_summaries():
    variant = drawn(bank_problem("from-summaries")).variant
    given = {name: Fraction(text) for name, text in variant.draw.given.items()}
    assert variant.keys["b1"] == given["r"] * given["sd_y"] / given["sd_x"] != variant.data_keys["b1"]
    assert not variant.has_data_file


def test_a_sample_is_each_students_own():
    problem = bank_problem("own-sample")
    rows = [list(zip(v.draw.data.x, v.draw.data.y, strict=True)) for v in variants(problem, 2)]
    assert rows[0] != rows[1] and len(rows[0]) == 20
    assert set(rows[0]) <= set(zip(problem.table.x, problem.table.y, strict=True))


def test_the_question_holds_the_cue_of_its_right_option_alone():
    positions = set()
    for variant in variants(bank_problem("model"), 12):
        part = next(part for part in variant.parts if part.name == "broken")
        prompt = "".join(question(variant, part, ENGLISH).prompt)
        assert {i for i, option in enumerate(part.options) if option.cue in prompt} == variant.right_options(
            part
        )
        positions |= variant.right_options(part)
    assert len(positions) > 2


def test_only_the_conclusions_for_the_drawn_alternative_are_offered():
    words = {"two-sided": "differs from", "less": "is less than", "greater": "is greater than"}
    for variant in variants(bank_problem("slope-test"), 6):
        part = next(part for part in variant.parts if part.name == "conclusion")
        assert [words[variant.settings["alternative"]] in o.text for o in part.options] == [True, True]


def test_a_drawn_pattern_is_confirmed_as_itself_and_as_no_other():
    found = variants(bank_problem("residual-plots"), 22)
    assert {variant.draw.case for variant in found} == set(SHAPES)
    for variant in found:
        confirm_pattern(variant.draw.case, variant.data_keys)
        for other in set(SHAPES) - {variant.draw.case}:
            with pytest.raises(Unusable):
                confirm_pattern(other, variant.data_keys)


def test_a_pattern_in_a_fixed_table_is_found_whichever_case_is_tried_first(tmp_path):
    data = next(v for v in variants(bank_problem("residual-plots"), 22) if v.draw.case == "curved").draw.data
    folder = tmp_path / "exercises" / "scenarios"
    folder.mkdir(parents=True)
    (folder / "bent.csv").write_text(
        "\n".join(map(",".join, [("a", "b"), *zip(data.x, data.y, strict=True)]))
    )
    (folder / "bent.toml").write_text(
        '[bent]\ntable = "bent.csv"\nx = { name = "a", column = "a" }\ny = { name = "b", column = "b" }'
    )
    toml = BANK.exercise_path("residual-plots").read_text("utf-8").partition("\n")[2]
    assert {variant.draw.case for variant in variants(own_problem(tmp_path, toml, "bent"), 2)} == {"curved"}


@pytest.mark.parametrize(
    ("exercise", "scenario", "cause"),
    [
        ("residual-plots", "sparrows", "takes 30"),
        ("residual-plots", "fuel", "no one pattern"),
        ("lack-of-fit", "sparrows", "no replicates"),
        ("equal-variances", "fuel", "at least two differing values"),
        ("intercept-test", "fuel", "needs: zero_meaningful"),
        ("own-sample", "sparrows", "more than its 13 rows"),
        ("own-sample", "trees", "needs a scenario with a table"),
    ],
)
def test_data_that_cannot_carry_an_exercise_are_refused(exercise, scenario, cause):
    with pytest.raises(GraderError, match=cause):
        drawn(bank_problem(exercise, scenario))


def test_a_drawn_value_reaches_the_keys_that_rest_on_it(tmp_path):
    toml = """ask = ["scaled"]
values = { step = "2", factor = "step + n", shown = "scaled + step" }
quantity.scaled = { name = "scaled slope", routes = ["factor * b1"] }
"""
    variant = drawn(own_problem(tmp_path, toml)).variant
    assert {"step", "factor", "shown"} & variant.book.values_aside == {"step", "shown"}
    reopened = Variant(variant.problem, variant.draw).keys
    assert variant.keys["scaled"] == reopened["scaled"] == (2 + reopened["n"]) * reopened["b1"]
    assert variant.keys["shown"] == reopened["shown"] == pytest.approx(reopened["scaled"] + 2)
    assert variant.keys.method is reopened.method
