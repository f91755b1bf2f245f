"""What the panels, box plots and time plots hold."""

import numpy as np
import pytest

from grader.common.errors import GraderError
from grader.models.diagnostics import box_plot
from grader.models.exhibits import BoxAndWhiskers
from tests.bank.bank_support import ENGLISH, bank_problem, drawn, exhibits, own_problem, variants


def keyed(variant, part):
    (right,) = variant.right_options(part)
    return part.options[right].text


def lines(variant):
    """The slope and the correlation of each panel."""
    points = [np.array(panel.points).T for panel in exhibits(variant)[0].panels]
    return np.array([(np.polyfit(x, y, 1)[0], np.corrcoef(x, y)[0, 1]) for x, y in points]).T


def test_each_panel_has_the_correlation_that_is_keyed_for_it():
    for variant in variants(bank_problem("match-correlations"), 6):
        names = [keyed(variant, part).strip("$r= {}") for part in variant.parts]
        assert lines(variant)[1] == pytest.approx([float(variant.keys[f"r{name}"]) for name in names])
        assert len({panel.y_limits for panel in exhibits(variant)[0].panels}) == 1


def test_the_strongest_panel_is_never_the_steepest():
    for variant in variants(bank_problem("compare-scatter"), 6):
        steepest, strongest = np.abs(lines(variant)).argmax(axis=1) + 1
        assert steepest != strongest
        assert [keyed(variant, part) for part in variant.parts[:2]] == [
            f"Plot {strongest}",
            f"Plot {steepest}",
        ]


def test_a_box_has_the_quartiles_that_keys_are_worked_from():
    # The quartiles lie 3.25, 5.5 and 7.75 places along 1 2 3 4 7 8 9 11 12 30, as with R's quantile().
    plot = box_plot("", {"a": np.array([1.0, 2, 4, 7, 8, 9, 11, 12, 30, 3])}, "", "", ENGLISH)
    assert plot.boxes == (BoxAndWhiskers("a", (1, 12), (3.25, 7.5, 10.5), (30,)),)


@pytest.mark.parametrize(
    ("order", "least", "most"),
    [("random", -0.4, 0.4), ("drift", 0.5, 1), ("waves", 0.5, 1), ("alternating", -1, -0.5)],
)
def test_the_order_of_the_rows_sets_the_pattern_in_time(tmp_path, order, least, most):
    shown = 'show = ["data", { kind = "residuals", against = "order" }]'
    problem = own_problem(tmp_path, f'ask = ["b1"]\n{shown}\ndraw = {{ n = [50, 50], order = "{order}" }}')
    variant = drawn(problem).variant
    time, residuals = np.array(exhibits(variant)[1].points).T
    assert list(time) == list(range(1, 51))
    assert residuals == pytest.approx(variant.keys.number("residual"))
    assert least < np.corrcoef(residuals[1:], residuals[:-1])[0, 1] < most


@pytest.mark.parametrize(
    ("shown", "message"),
    [
        ('"transformations"', "all above 0"),
        ('{ kind = "clouds", clouds = [{ r = 1.2 }] }', "between -1 and 1"),
        ('"clouds"', "go together"),
    ],
)
def test_panels_that_cannot_be_drawn_are_refused(tmp_path, shown, message):
    with pytest.raises(GraderError, match=message):
        drawn(own_problem(tmp_path, f'ask = ["b1"]\nshow = ["data", {shown}]', "medicine"))


def test_the_keyed_transformation_is_the_scenarios_own_and_its_panel_the_straightest():
    for variant in variants(bank_problem("choose-transformation"), 12):
        x, y = variant.scenario.x, variant.scenario.y
        assert keyed(variant, variant.parts[0]) == f"A line for {'ln ' * y.log}y against {'ln ' * x.log}x"
        assert np.abs(lines(variant)[1]).argmax() == y.log + 2 * x.log


def test_the_four_scales_start_from_the_recorded_values_whatever_the_model():
    variant = drawn(bank_problem("log-log")).variant
    recorded = np.array([variant.draw.data.x, variant.draw.data.y], dtype=float).T
    panels = exhibits(variant)[1].panels
    assert np.array(panels[0].points) == pytest.approx(recorded)
    assert np.array(panels[3].points) == pytest.approx(np.log(recorded))


def test_boxes_by_group_hold_the_residuals_of_one_line_through_both():
    variant = drawn(bank_problem("hidden-groups")).variant
    scatter, boxes = exhibits(variant)
    line = np.polyfit(*np.concatenate([group.points for group in scatter.groups]).T, 1)
    for group, box in zip(scatter.groups, boxes.boxes, strict=True):
        x, y = np.array(group.points).T
        assert box.label == group.label
        assert box.quartiles[1] == pytest.approx(np.median(y - np.polyval(line, x)))
