"""What an exercise keys or asks must be true, possible and varied."""

import pytest

from grader.bank.display import display
from grader.formulas.typeset import plain
from tests.bank.bank_support import ENGLISH, bank_problem, own_problem, variants


def value(variant, name):
    return float(variant.keys[name])


def test_the_interval_bears_out_what_is_keyed_about_importance():
    for variant in variants(bank_problem("significance"), 40):
        near, far = sorted(map(abs, variant.keys.number("ci_b1").ends))
        needed = value(variant, "needed")
        if needed > abs(value(variant, "b1")):
            assert far < needed
        elif variant.keys["reject_b1"]:
            assert needed < near
    text = plain(display(variant, ENGLISH).paragraphs[-1], ENGLISH, variant.problem.book)
    assert f"{variant.scenario.y.unit} for each 1 {variant.scenario.x.unit}" in text


def test_no_limit_goes_below_zero_for_a_variable_that_cannot(tmp_path):
    weak = 'ask = ["pi_new"]\nsettings.level = 0.99\ndraw = { n = [8, 9], t = [1, 2] }'
    drawn = variants(own_problem(tmp_path, weak), 60)
    lower = [(v.scenario.y.range[0] >= 0, v.keys.number("pi_new").ends[0]) for v in drawn]
    assert all(limit >= 0 for positive, limit in lower if positive)
    assert any(limit < 0 for positive, limit in lower if not positive)


def test_extrapolation_goes_both_ways_and_stays_possible():
    drawn = variants(bank_problem("prediction"), 40)
    sides = {
        (value(v, "x_other") > value(v, "x_high")) - (value(v, "x_other") < value(v, "x_low")) for v in drawn
    }
    assert sides == {-1, 0, 1}
    assert all(value(variant, "x_other") >= 0 for variant in drawn)


def test_a_slope_interval_holds_zero_on_some_sheets_at_every_level():
    drawn = variants(bank_problem("coefficient-intervals"), 40)
    ends = [(value(variant, "level"), *variant.keys.number("ci_b1").ends) for variant in drawn]
    assert len({(level, low < 0 < high) for level, low, high in ends}) == 6


@pytest.mark.parametrize("variant", variants(bank_problem("read-graph"), 3))
def test_a_reading_from_a_graph_states_its_tolerance_as_a_number(variant):
    for question in display(variant, ENGLISH).questions:
        within = ENGLISH.number(variant.keys.evaluate(question.part.spec.within.tree))
        assert f"within {within} " in plain(question.prompt, ENGLISH, variant.problem.book)
