import re

import pytest
from scipy import stats

from grader.assignment.assignment import open_assignment
from grader.language import Language
from grader.views.report.accepted import accepted_lines
from grader.views.sheet.critical_values import excerpts
from grader.views.worked.look_ups import look_up, table_bounds
from tests.bank.bank_support import drawn, own_problem
from tests.classroom import Classroom, problem

ENGLISH = Language()


def variants(folder, count, **keys):
    room = Classroom(folder, problem(**keys), count=count)
    assignment = open_assignment(folder)
    return room, {student: assignment.variants(student)[0] for student in assignment.enrolments}


@pytest.mark.parametrize(
    ("exercise", "name"),
    [
        ("slope-test", "p_b1"),
        ("anova-blanks", "p_f"),
        ("lack-of-fit", "p_lof"),
        ("equal-variances", "p_bartlett"),
    ],
)
def test_the_bounds_come_from_the_sheets_table_and_earn_the_mark(tmp_path, exercise, name):
    room, drawn = variants(tmp_path, 8, exercise=exercise)
    for student, variant in drawn.items():
        printed = {cell for table in excerpts([variant], ENGLISH) for row in table.rows for cell in row}
        entries = re.findall(r"([\d.]+) \((?:one|two|upper)", look_up(variant, name, ENGLISH))
        assert set(entries) <= printed and (entries or table_bounds(variant, name, ENGLISH) == "p > 0.5")
        room.submit(student, room.key(student) | {f"1.{name}": table_bounds(variant, name, ENGLISH)})
    assert {result.percent for result in room.grade().values()} == {100}


def test_a_critical_value_is_found_by_row_and_column(tmp_path):
    variant = variants(tmp_path, 1, exercise="full-analysis", level=0.9)[1]["s001"]
    df = variant.draw.data.rows - 2
    assert look_up(variant, "t_crit", ENGLISH) == (
        f"In the table of t, take the row for {df} df. "
        f"The one-sided column 0.05 (two-sided 0.1) gives {stats.t.ppf(0.95, df):.3f}."
    )


def test_a_sheet_for_software_has_no_table_and_gets_a_command(tmp_path):
    variant = variants(tmp_path, 1, exercise="own-sample", level=0.9)[1]["s001"]
    assert look_up(variant, "t_crit", ENGLISH) == "In R: qt(0.95, 18)"
    assert table_bounds(variant, "p_b1", ENGLISH) == ""


@pytest.mark.parametrize(
    ("kind", "ranges", "lines"),
    [
        ("number", [(0.268851, 0.271589)], ["0.2689 to 0.2715"]),
        ("number", [(-1000.00449, -1000.00121)], ["−1000.0044 to −1000.0013"]),
        ("number", [(123456.7, 124999.9)], ["123457 to 124999"]),
        ("count", [(17.0, 17.0)], ["17"]),
        ("line", [(1, 2), (-3, -2.5)], ["Intercept: 1 to 2", "Slope: −3 to −2.5"]),
    ],
)
def test_a_printed_range_is_rounded_inwards(kind, ranges, lines):
    assert accepted_lines(kind, ranges, ENGLISH) == lines


def test_a_quantile_inside_a_formula_is_found_in_the_sheets_table(tmp_path):
    variant = variants(tmp_path, 1, exercise="confidence-band", level=0.9)[1]["s001"]
    name = next(name for name in variant.recipe.ask if variant.book[name].symbol == "W")
    df = variant.draw.data.rows - 2
    entry = f"{stats.f.ppf(0.9, 2, df):.3f}"
    assert look_up(variant, name, ENGLISH) == (
        f"In the table of F with 2 df in the numerator, take the row for {df} df. "
        f"The column for the upper tail 0.1 gives {entry}."
    )
    assert any(entry in row for table in excerpts([variant], ENGLISH) for row in table.rows)


def quantile(folder, formula, method="hand"):
    toml = f'method = "{method}"\nask = ["c"]\nquantity.c = {{ name = "c", routes = "{formula}" }}'
    return drawn(own_problem(folder, toml)).variant


@pytest.mark.parametrize(("below", "tail"), [(0.975, 0.025), (0.025, 0.975)])
def test_either_quantile_of_chi_square_has_its_column(tmp_path, below, tail):
    variant = quantile(tmp_path, f"sse / chi2_quantile({below}, 7)")
    entry = f"{stats.chi2.ppf(below, 7):.3f}"
    assert look_up(variant, "c", ENGLISH) == (
        f"In the table of χ², take the row for 7 df. The column for the upper tail {tail} gives {entry}."
    )
    (table,) = excerpts([variant], ENGLISH)
    assert table.rows[6][table.headers[0].index(str(tail))] == entry


@pytest.mark.parametrize(
    ("formula", "method", "text"),
    [
        ("f_quantile(0.95, 2, 9)", "software", "In R: qf(0.95, 2, 9)"),
        ("chi2_quantile(0.9, 4)", "software", "In R: qchisq(0.9, 4)"),
        ("q_quantile(0.95, 3, 12)", "software", "In R: qtukey(0.95, 3, 12)"),
        (
            "q_quantile(0.95, 3, 12)",
            "hand",
            "In a table of the studentized range for the upper tail 0.05, take the column for 3 means "
            "and the row for 12 df. In R: qtukey(0.95, 3, 12)",
        ),
    ],
)
def test_quantiles_that_no_table_on_the_sheet_gives(tmp_path, formula, method, text):
    variant = quantile(tmp_path, formula, method)
    assert (look_up(variant, "c", ENGLISH), table_bounds(variant, "c", ENGLISH)) == (text, "")
