"""An author's own quantities are marked like the book's."""

import pytest

from tests.marking.sheets import mark, outcomes

EXERCISE = """
title = "Made up"
ask = ["half", "area", "root", "share", "origin_line"]

[quantity.half]
name = "half the side"
routes = "17.3 / 2"

[quantity.area]
name = "area"
routes = "3.1 * half^2"

[quantity.root]
name = "root"
routes = "sqrt(area)"

[quantity.share]
name = "share"
routes = "root / 40"

[quantity.origin_line]
name = "line of x on y"
kind = "line"
routes = "x_mean - sxy / sst * y_mean + sxy / sst * x"
mistakes.usual_line = { formula = "x_mean - sxy / sxx * y_mean + sxy / sxx * x", hint = "Divide by SST." }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "exercises").mkdir()
    (folder / "exercises" / "made-up.toml").write_text(EXERCISE)
    return folder


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("half = 8.65 | area = 231.9 | root = 15.23 | share = 0.3807", "correct " * 3 + "correct"),
        ("half = 9.65 | area = 288.7 | root = 16.99 | share = 0.4248", "wrong" + " follow-through" * 3),
        ("origin_line = -2.301 + 3.602x", "correct"),
        ("origin_line = 0.7131 + 0.2702x", "x_y_swapped"),
    ],
)
def test_own_quantities(folder, answers, expected):
    assert outcomes(answers, exercise="made-up", folder=folder) == expected


def test_a_named_mistake_in_a_line_keeps_no_half(folder):
    (line,) = mark("origin_line = 9.077 + 0.2702x", exercise="made-up", folder=folder).parts
    assert (line.score, line.mistake, line.message) == (0, "usual_line", "Divide by SST.")


@pytest.mark.parametrize("row", ["0", "n + 1"])
def test_a_mistake_that_takes_a_row_outside_the_data_matches_nothing(tmp_path, row):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "rows.toml").write_text(
        'title = "Made up"\nask = ["y_mean"]\n[quantity.y_mean]\n'
        f'mistakes.one_row = {{ formula = "at(y, {row})", hint = "Use all the rows." }}\n'
    )
    assert outcomes("y_mean = 5.000", exercise="rows", folder=tmp_path, x0=None) == "wrong"
