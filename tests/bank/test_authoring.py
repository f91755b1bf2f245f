"""An instructor's own folder, and the page that explains it."""

import re
import shlex
from pathlib import Path
from typing import get_args

import pytest
from typer.testing import CliRunner

from grader.bank import exercise, scenario
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.cli.app import app
from grader.common.errors import GraderError
from grader.formulas.quantity import Mistake, Quantity
from tests.bank.bank_support import drawn, own_problem
from tests.classroom import Classroom, problem

PAGE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text("utf-8")
EXERCISE, SCENARIO, SOLUTIONS = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def run(command):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_first_exercise_is_short_and_verifies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "hw1/exercises/calibration.toml", EXERCISE)
    shown, verified = map(run, re.findall(r"^grader (.*)$", PAGE, re.MULTILINE))
    assert len(EXERCISE.splitlines()) < 30
    assert (
        "Solve the equation of the line for x." in " ".join(shown.split()) and "No faults found." in verified
    )


def test_own_scenarios_quantities_and_mistakes_reach_the_marks(tmp_path):
    write(tmp_path / "exercises/scenarios/mine.toml", SCENARIO)
    write(tmp_path / "solutions/mine.toml", SOLUTIONS)
    room = Classroom(tmp_path, problem(exercise="fit-line", scenario="bees", ask=["b1", "x_range"]), count=1)
    rows = (tmp_path / "handouts/s001/data-1.csv").read_text("utf-8-sig").split()
    (x1, y1), (x2, y2) = (map(float, rows[i].split(",")) for i in (1, -1))
    room.submit("s001", {"1.b1": f"{(y2 - y1) / (x2 - x1):.5g}", "1.x_range": x2 - x1})
    assert rows[0] == "trees,honey"
    marks = [(part.verdict, part.mistake) for part in room.grade()["s001"].parts]
    assert marks == [("wrong", "end_points"), ("correct", None)]


def test_an_own_exercise_replaces_the_built_in_one_of_its_name(tmp_path):
    write(tmp_path / "exercises/fit-line.toml", 'title = "Just the slope"\nask = ["b1"]')
    assert drawn(load_problem("fit-line", Library(tmp_path))).variant.asked == {"b1"}
    assert "Just the slope" in run(f"list --dir {tmp_path}")


def test_show_gives_the_answers_only_when_asked(tmp_path):
    command = "show fit-line --scenario sparrows"
    assert "0.27023" not in run(command) and "0.27023" in run(f"{command} --answers")
    run(f"show residual-plots --page {tmp_path / 'plots.html'}")
    assert (tmp_path / "plots.html").read_text("utf-8").count("<figure") == 3


def test_the_page_names_every_key():
    models = [getattr(exercise, name) for name in ("Exercise", "Design", "PartSpec", "Option", "Exhibit")]
    models += [exercise.Printing, scenario.Scenario, scenario.Variable, Quantity, Mistake]
    keys = {key for model in models for key in model.model_fields}
    keys |= set(get_args(exercise.Exhibit.model_fields["kind"].annotation))
    assert [key for key in keys if not re.search(rf"`{key}[`. ]", PAGE)] == []


CHOICE = '[part.c]\ntext = "?"\noptions = [{{ text = "a", when = "b1 > 0", {} }}, {{ text = "b" }}]'


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('aks = ["b1"]', r"mine\.toml: aks: unknown key.*ask"),
        ('ask = ["b2"]', r"mine: ask: `b2` is not a quantity"),
        ('ask = ["b1", "b1"]', r"mine: ask: `b1` is asked twice"),
        ('ask = ["b1.2"]', r"mine: ask: `b1.2`: only a per-observation"),
        ("", r"mine: ask: nothing is asked"),
        ('ask = ["b1"]\ndraw.n = [9, 4]', r"mine\.toml: draw\.n: give the smaller end first"),
        ('ask = ["b1"]\ndraw.r2 = [0.5, 1]', r"mine\.toml: draw\.r2.*between 0 and 1"),
        ('ask = ["b1"]\nshow = ["scater"]', r"mine\.toml: show.*scatter"),
        ('ask = ["b1"]\nshow = [{ kind = "sas", hide = ["ms"] }]', r"mine: show: `ms` is not a known name"),
        ('ask = ["b1"]\nrequire = "r3 > 0"', r"mine: require: `r3` is not a known name"),
        ('ask = ["b1"]\nrequire = "r2 > pick(1, 2)"', r"mine: require: `uniform` and `pick` belong"),
        ('ask = ["b1"]\nrequire = "residual > 0"', r"mine: require: `residual > 0` has a value for each"),
        ('ask = ["b1"]\nvalues.sse = "2"', r"mine: `sse` is already a name"),
        ('ask = ["b1"]\ngiven.b1 = 4', r"mine: ask: `b1` is printed on the sheet"),
        ('ask = ["b1"]\ngiven.ci_b1 = 4', r"mine: given: `ci_b1` is not a number"),
        ('ask = ["b1"]\ntext = "It costs $5 or so, at most."', r"mine: text: .*Write a dollar sign as \$\$"),
        ('ask = ["b1"]\nwhere = "assigned and not assigned"', r"mine: no scenario fits"),
        (CHOICE.format('hint = "{xx_unit}"'), r"mine: part\.c: the placeholder \{xx_unit\}.*x_unit"),
        (CHOICE.format('only = "sid == 1"'), r"mine: part\.c: `sid` is not a known name"),
    ],
)
def test_a_fault_names_its_file_and_key(tmp_path, toml, message):
    with pytest.raises(GraderError, match=message):
        own_problem(tmp_path, toml)
