from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from grader.bank.exhibits.shuffles import with_shuffles
from grader.common.errors import GraderError
from grader.models.diagnostics import MOST_POINTS, diagnostic_plots
from grader.models.exhibits import CellToFill
from grader.models.printing import to_figures
from grader.solver.keys import Keys
from grader.solver.settings import Settings
from grader.tables.records import Data
from tests.bank.bank_support import BANK, ENGLISH, bank_problem, drawn, exhibits, own_problem, variants


def listing(folder, kind, scenario, ask):
    (shown,) = exhibits(drawn(own_problem(folder, f'show = ["{kind}"]\nask = ["{ask}"]', scenario)).variant)
    return shown.text


def test_the_r_listing_has_the_published_figures_in_rs_digits(tmp_path):
    assert [line.rstrip() for line in listing(tmp_path, "r-summary", "fuel", "n").splitlines()[7:]] == [
        "Coefficients:",
        "            Estimate Std. Error t value Pr(>|t|)",
        "(Intercept)  0.14593    0.11106   1.314    0.199",
        "tonnes       0.77835    0.07285  10.685 9.57e-12 ***",
        "---",
        "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1",
        "",
        "Residual standard error: 0.1802 on 30 degrees of freedom",
        "Multiple R-squared:  0.7919,    Adjusted R-squared:  0.785",
        "F-statistic: 114.2 on 1 and 30 DF,  p-value: 9.566e-12",
    ]


def test_a_hidden_p_value_leaks_through_neither_its_stars_nor_the_f_test(tmp_path):
    lines = listing(tmp_path, "r-summary", "fuel", "p_b1").splitlines()
    assert lines[10].split() == ["tonnes", "0.77835", "0.07285", "10.685", "?"]
    assert lines[-1].endswith("p-value: ?")


def test_the_sas_listing_hides_a_sum_of_squares_in_both_its_places(tmp_path):
    rows = [line.split() for line in listing(tmp_path, "sas", "sparrows", "ssr").splitlines()]
    assert ["Model", "1", "?", "?", "401.09", "<.0001"] in rows
    assert ["Error", "11", "0.52471", "0.04770"] in rows
    assert ["age", "1", "0.27023", "0.01349", "20.03", "<.0001"] in rows


@pytest.mark.parametrize("name", ["read-r-output", "read-sas-output"])
def test_a_listing_prints_all_that_its_keys_rest_on_and_nothing_asked(name):
    for variant in variants(bank_problem(name), 6):
        text = "\n".join(shown.text for shown in exhibits(variant) if hasattr(shown, "text"))
        words = set(text.replace(",", " ").replace("<.0001", "0.0000").split())
        assert variant.asked.isdisjoint(variant.draw.given)
        for quantity, printed in variant.draw.given.items():
            if isinstance(printed, str) and not (quantity.startswith("p_") and float(printed) < 1e-15):
                assert printed in words
        assert max(map(len, text.splitlines())) <= 80


def test_a_listing_refuses_hypotheses_that_it_does_not_test():
    with pytest.raises(GraderError, match="two-sided tests against zero"):
        drawn(replace(bank_problem("read-r-output", "fuel"), settings=Settings(h0_slope=1)))


def test_every_pattern_of_anova_blanks_leads_back_to_the_data():
    found = {variant.draw.case: variant for variant in variants(bank_problem("anova-blanks"), 14)}
    assert len(found) == 6
    for variant in found.values():
        (table,) = exhibits(variant)
        cells = [cell for row in table.rows for cell in row[1:] if cell]
        blanks = [cell.part for cell in cells if isinstance(cell, CellToFill)]
        assert (len(cells), len(blanks)) == (10, 7)
        for name in blanks:
            assert variant.keys.number(name) == pytest.approx(variant.data_keys.number(name), rel=0.03)


def test_the_bars_beyond_the_observed_slope_add_up_to_the_p_value():
    for variant in variants(bank_problem("permutation-test"), 8):
        (plot,) = exhibits(variant)
        size, side = abs(variant.data_keys.number("b1")) * (1 - 1e-9), variant.keys["side"]
        high = sum(int(bar.label) for bar in plot.bars if bar.left >= size)
        low = sum(int(bar.label) for bar in plot.bars if bar.right <= -size)
        assert sum(bar.height for bar in plot.bars) == 1000
        assert variant.keys["p"] * 1000 == high * (side >= 0) + low * (side <= 0)


def test_shuffles_that_tie_with_the_observed_slope_count_as_extreme():
    x, y = ("0.1", "0.2", "0.3", "0.4"), ("0.1", "0.3", "0.2", "0.4")
    variant = drawn(bank_problem("permutation-test")).variant.changed(data=Data(x, y))
    values = with_shuffles(variant, np.random.default_rng(0)).draw.values
    exact = np.mean([np.dot([1, 2, 3, 4], order) >= 29 for order in permutations([1, 2, 3, 4])])
    assert int(values["shuffles_high"]) / 1000 == pytest.approx(exact, abs=0.035)


def test_a_graph_to_read_shows_the_intercept_on_a_countable_grid():
    for variant in variants(bank_problem("read-graph"), 12):
        (plot,) = exhibits(variant)
        assert plot.x_limits[0] == 0 and plot.y_limits[0] <= variant.keys.number("b0") <= plot.y_limits[1]
        assert 5 <= np.ptp(plot.y_limits) / plot.grid[1] <= 22
        assert not any(character.isdecimal() for character in plot.description)


def test_the_labelled_point_is_the_one_that_is_asked_about():
    variant = drawn(bank_problem("influence")).variant
    plot, _, table = exhibits(variant)
    (row,) = {part.row for part in variant.parts if part.row}
    assert [(i, label) for i, label in enumerate(plot.point_labels, 1) if label] == [(row, str(row))]
    assert [cells[:2] for cells in table.rows] == [((str(row),), (variant.draw.data.x[row - 1],))]


@pytest.mark.parametrize(
    ("x", "y", "count"),
    [("1 2 3 4", "1 3 2 5", 4), ("1 1 2", "1 2 3", 3), ("1 2 3", "2 4 6", 1), ("1 1 1", "1 2 3", 1)],
)
def test_diagnostic_plots_leave_out_what_is_undefined(x, y, count):
    keys = Keys(BANK.book, Data(tuple(x.split()), tuple(y.split())), {})
    assert len(diagnostic_plots(keys, "x", "y", ENGLISH)) == count


def test_a_long_table_is_thinned_but_keeps_its_outlier():
    y = [row + row * row % 97 for row in range(6000)]
    y[3000] += 900
    keys = Keys(BANK.book, Data(tuple(map(str, range(6000))), tuple(map(str, y))), {})
    plots = diagnostic_plots(keys, "x", "y", ENGLISH)
    assert all(0 < len(plot.points) <= MOST_POINTS for plot in plots)
    assert (3000, y[3000]) in plots[0].points


@pytest.mark.parametrize(
    ("value", "text"), [(9.99996, "10.00"), (123456, "123500"), (-0.00012, "-0.0001200"), (0, "0.000")]
)
def test_a_summary_is_printed_to_its_figures(value, text):
    assert to_figures(value, 4) == text
