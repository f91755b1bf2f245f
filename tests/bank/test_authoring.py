"""An instructor's own folder, and the page that explains it."""

import re
import shlex
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from grader.bank import exercise
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.cli.app import app
from grader.common.errors import GraderError
from grader.formulas import manifest
from grader.formulas.quantity import Mistake, Quantity
from grader.formulas.tree import FUNCTIONS
from grader.models import scenario
from tests.bank.bank_support import drawn, own_problem
from tests.classroom import Classroom, problem

DOCS = Path(__file__).parents[2] / "docs"
PAGE = "".join(
    (DOCS / f"{name}.md").read_text("utf-8") for name in ("authoring", "exercise-files", "formulas")
)
FILES = dict(re.findall(r"```toml\n# (hw1/\S+)\n(.*?)```", PAGE, re.DOTALL))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def run(command):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def hw1(tmp_path, monkeypatch):
    """Every file that the guide has the reader save."""
    monkeypatch.chdir(tmp_path)
    for path, text in FILES.items():
        write(tmp_path / path, text)
    return tmp_path / "hw1"


def test_the_guides_exercise_shows_its_own_step(hw1):
    shown = run("show calibration --dir hw1 --answers")
    assert "Solve the equation of the line for x." in " ".join(shown.split())


def test_the_two_sample_test_has_follow_through_and_a_named_mistake(hw1):
    room = Classroom(hw1, problem(exercise="two-means"), count=3)
    for student, factor, unpooled in (("s001", 1, False), ("s002", 1.23, False), ("s003", 1, True)):
        table = pd.read_csv(hw1 / f"handouts/{student}/data-1.csv")
        one, two = (table.growth[table.feed == feed] for feed in ("pellets", "shrimp"))
        df = len(table) - 2
        pooled = factor * np.sqrt(((len(one) - 1) * one.var() + (len(two) - 1) * two.var()) / df)
        pooled = (one.std() + two.std()) / 2 if unpooled else pooled
        se = pooled * np.sqrt(1 / len(one) + 1 / len(two))
        t = (two.mean() - one.mean()) / se
        p = 2 * stats.t.sf(abs(t), df)
        numbers = {"difference": two.mean() - one.mean(), "pooled": pooled, "se": se, "t": t, "p": p}
        answers = {f"1.{name}": f"{value:.4g}" for name, value in numbers.items()}
        room.submit(student, answers | {"1.reject": "reject" if p < 0.05 else "do not reject"})
        if student == "s001":
            assert p == pytest.approx(stats.ttest_ind(one, two).pvalue)
    right, slipped, mistaken = room.grade().values()
    assert [student.score for student in (right, slipped, mistaken)] == [6, 5, 5]
    assert [part.verdict for part in slipped.parts[1:5]] == ["wrong", *["follow-through"] * 3]
    assert mistaken.parts[1].mistake == "deviations_averaged"


def test_the_two_sample_test_takes_an_instructors_table(hw1):
    shrimp, pellets = [36.2, 41.0, 38.7, 44.1, 35.3], [30.1, 33.8, 28.4, 35.9, 31.0, 37.2]
    rows = [*(f"shrimp,{gain}" for gain in shrimp), *(f"pellets,{gain}" for gain in pellets)]
    write(hw1 / "trout.csv", "\n".join(["feed,growth", *rows]))
    room = Classroom(hw1, problem(exercise="two-means", data="trout.csv", x="feed", y="growth"), count=1)
    sheet = (hw1 / "handouts/s001/sheet.html").read_text("utf-8")
    assert "with pellets (group 1) as with shrimp (group 2)" in sheet
    test = stats.ttest_ind(shrimp, pellets)
    room.submit("s001", room.key("s001") | {"1.t": f"{test.statistic:.4g}", "1.p": f"{test.pvalue:.4g}"})
    assert room.grade()["s001"].percent == 100
    write(hw1 / "trout.csv", "\n".join(["feed,growth", *rows[1:]]))
    with pytest.raises(GraderError, match="the data have changed"):
        room.grade()


def test_own_scenarios_quantities_and_mistakes_reach_the_marks(hw1):
    room = Classroom(hw1, problem(exercise="fit-line", scenario="bees", ask=["b1", "x_range"]), count=1)
    rows = (hw1 / "handouts/s001/data-1.csv").read_text("utf-8-sig").split()
    (x1, y1), (x2, y2) = (map(float, rows[i].split(",")) for i in (1, -1))
    room.submit("s001", {"1.b1": f"{(y2 - y1) / (x2 - x1):.5g}", "1.x_range": x2 - x1})
    assert rows[0] == "trees,honey"
    marks = [(part.verdict, part.mistake) for part in room.grade()["s001"].parts]
    assert marks == [("wrong", "end_points"), ("correct", None)]


def test_an_own_exercise_replaces_the_built_in_one_of_its_name(tmp_path):
    write(tmp_path / "exercises/fit-line.toml", 'title = "Just the slope"\nask = ["b1"]')
    assert drawn(load_problem("fit-line", Library(tmp_path))).variant.asked == {"b1"}
    assert "Just the slope" in run(f"list --dir {tmp_path}")


def test_the_list_names_every_predictor_of_a_scenario_and_its_logarithms():
    listed = run("list")
    assert "jump length on body height, sex (" in listed and "ln species count on ln island area (" in listed


def test_show_gives_the_answers_only_when_asked(tmp_path):
    command = "show fit-line --scenario sparrows"
    assert "0.27023" not in run(command) and "0.27023" in run(f"{command} --answers")
    run(f"show residual-plots --page {tmp_path / 'plots.html'}")
    assert (tmp_path / "plots.html").read_text("utf-8").count("<figure") == 3


def test_the_page_names_every_key():
    models = [getattr(exercise, name) for name in ("Exercise", "DrawSpec", "PartSpec", "Option", "Exhibit")]
    models += [exercise.Printing, scenario.Scenario, scenario.Variable, Quantity, Mistake]
    models += [manifest.Manifest, manifest.Setting, manifest.OtherProblem, manifest.Roles]
    keys = {key for model in models for key in model.model_fields}
    keys |= {*get_args(exercise.Exhibit.model_fields["kind"].annotation), *FUNCTIONS}
    assert [key for key in keys if not re.search(rf"`{key}[`. (]", PAGE)] == []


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
