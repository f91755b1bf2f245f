"""A scenario's words in the texts of a sheet, and in refusals."""

import pytest

from grader.bank.display import display
from grader.common.errors import GraderError
from grader.formulas.typeset import plain
from grader.language import Language
from tests.bank.bank_support import BANK, bank_problem, drawn, own_problem
from tests.classroom import Classroom, problem

DANISH = Language("da")
SCENARIO = """[mine]
story = "{story}"
x = {{ name = "age", column = "age", unit = "years", range = [1, 30] }}
y = {{ name = "weight", column = "weight", unit = "points", range = [0, 900], decimals = 1 }}
slope = [4, 6]
centre = [300, 400]
"""
HOURS_AND_POINTS = """[mine]
x = { name = "time", column = "time", unit = "hours", unit_singular = "hour", range = [1, 30] }
y = { name = "score", column = "score", unit = "points", unit_singular = "point", range = [0, 900] }
slope = [4, 6]
centre = [300, 400]
translated = true
"""


def own_variant(folder, scenario, toml='ask = ["b1"]'):
    (folder / "exercises/scenarios").mkdir(parents=True)
    (folder / "exercises/scenarios/mine.toml").write_text(scenario, "utf-8")
    return drawn(own_problem(folder, toml, "mine")).variant


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (1, "en", "1 point for 1 hour, or 21 hours; 0.1 hours"),
        (2, "en", "2 points for 1 hour, or 21 hours; 0.1 hours"),
        (1.5, "da", "1,5 point for 1 time, or 21 timer; 0.1 timer"),
    ],
)
def test_a_unit_agrees_with_its_number(tmp_path, number, code, text):
    toml = f'ask = ["b1"]\nvalues.needed = {number}\n'
    toml += 'text = "{needed} {y_unit} for 1 {x_unit}, or 21 {x_unit}; 0.1 {x_unit}"'
    shown = display(own_variant(tmp_path, HOURS_AND_POINTS, toml), Language(code))
    assert plain(shown.paragraphs[-1], Language(code)) == text


def test_each_plural_unit_of_the_bank_has_its_singular():
    variables = [each for scenario in BANK.scenarios.values() for each in scenario.variables.values()]
    plural = {each.unit for each in variables if each.unit.isalpha() and each.unit.endswith("s")}
    lacking = {each.unit for each in variables if each.unit in plural and not each.unit_singular}
    assert "points" in plural and lacking <= {"s", "species"}


@pytest.mark.parametrize(
    ("story", "more", "headings"),
    [
        ("Dogs were weighed.", "", ("Age (years)", "Weight (points)")),
        ("Dogs were weighed.", "translated = true", ("Alder (år)", "Vægt (point)")),
        (BANK.scenarios["fuel"].story, "", ("Alder (år)", "Vægt (point)")),
    ],
)
def test_an_own_scenario_keeps_its_words(tmp_path, story, more, headings):
    variant = own_variant(tmp_path, SCENARIO.format(story=story) + more)
    assert display(variant, DANISH).exhibits[0].headings == headings


@pytest.mark.parametrize("keys", [{"x": "age", "y": "weight"}, {"model": "weight ~ age"}])
def test_an_own_table_keeps_its_headings(tmp_path, keys):
    (tmp_path / "dogs.csv").write_text("age,weight\n1,3.1\n2,5.2\n3,6.4\n5,11.9\n6,12.3\n")
    Classroom(tmp_path, 'language = "da"\n' + problem(data="dogs.csv", ask=["b1"], **keys), count=1)
    assert (tmp_path / "handouts/s001/data-1.csv").read_text("utf-8-sig").startswith("age;weight\n")


def test_a_question_that_real_data_leave_open_is_refused_in_its_own_words():
    with pytest.raises(GraderError) as refusal:
        drawn(bank_problem("choose-transformation", "sparrows"))
    assert str(refusal.value).endswith(
        "`scales` (“Which model should be fitted?”) has no clear answer on these data: none of its 3 options "
        "is right. Choose other data, or list the other parts in `ask`."
    )


def test_an_author_is_told_of_two_right_options(tmp_path):
    toml = 'part.c = { text = "?", options = [{ text = "a", when = "1" }, { text = "b", when = "1" }] }'
    with pytest.raises(GraderError, match="`c` has no single answer: 2 of its 2 options are right"):
        drawn(own_problem(tmp_path, toml))
