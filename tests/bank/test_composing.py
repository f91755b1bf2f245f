"""A problem put together in assignment.toml from the bank's parts."""

import json
import re
from pathlib import Path

import pytest

from grader.bank.borrowing import reusable_parts
from grader.common.errors import GraderError
from grader.workflows.browse import bank_lines
from tests.bank.bank_support import BANK
from tests.classroom import Classroom

REUSABLE = [
    f"{name}/{part}" for name in BANK.exercise_paths for part in reusable_parts(BANK.as_written(name))
]


def composed(folder, ask, more=""):
    return Classroom(folder, f"[[problem]]\nask = {json.dumps(ask)}\n{more}", count=1)


def marked(room):
    room.submit("s001", room.key("s001"))
    return {part.id: part.verdict for part in room.grade()["s001"].parts}


@pytest.mark.parametrize("show", ["data", "summaries", "r-summary"])
def test_one_story_runs_through_numbers_and_choices(tmp_path, show):
    ask = [
        "line",
        "r2",
        "interpret/origin",
        "interpret/change",
        "t_b1",
        "slope-test/conclusion",
        "prediction/trust",
    ]
    verdicts = marked(composed(tmp_path, ask, f'show = ["scatter", "{show}"]'))
    names = ["line", "r2", "origin", "change", "t_b1", "conclusion", "trust"]
    assert verdicts == {f"1.{name}": "correct" for name in names}


def test_the_manuals_example_works_and_a_miscopied_slope_costs_only_the_equation(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "assignments.md").read_text("utf-8")
    room = Classroom(tmp_path, re.search(r"Composing.*?```toml\n(.*?)```", manual, re.DOTALL)[1], count=1)
    room.submit("s001", room.key("s001") | {"1.line": "y = 1234 + 567x"})
    verdicts = {part.id: part.verdict for part in room.grade()["s001"].parts}
    assert len(verdicts) == 10
    assert [name for name, verdict in verdicts.items() if verdict != "correct"] == ["1.line"]


def test_all_the_reusable_parts_fit_into_one_problem(tmp_path):
    verdicts = marked(composed(tmp_path, REUSABLE))
    assert len(verdicts) == len(REUSABLE) and set(verdicts.values()) == {"correct"}


@pytest.mark.parametrize(
    ("ask", "more"),
    [
        (["describe-scatter/direction", "kind"], 'exercise = "influence"'),
        (["r", "pattern"], 'exercise = "residual-plots"\nshow = ["r-summary", "residuals", "normal"]'),
    ],
)
def test_an_exercise_takes_other_parts_and_exhibits(tmp_path, ask, more):
    assert list(marked(composed(tmp_path, ask, more)).values()) == ["correct", "correct"]


def test_the_second_part_of_one_name_takes_its_exercise_too(tmp_path):
    room = composed(
        tmp_path, ["slope-test/conclusion", "intercept-test/conclusion"], "part.conclusion.points = 3"
    )
    assert list(marked(room)) == ["1.conclusion", "1.intercept_test_conclusion"]


def test_given_numbers_are_printed_without_a_word_on_show(tmp_path):
    composed(tmp_path, ["y_hat"], 'given = ["b0", "b1"]')
    assert "Summaries of the data" in next(tmp_path.rglob("sheet.html")).read_text("utf-8")
    assert not list(tmp_path.rglob("data-1.csv"))


@pytest.mark.parametrize(
    ("ask", "more", "message"),
    [
        (["interpret/orign"], "", "no such part.*origin"),
        (["interpet/origin"], "", "no exercise `interpet`.*interpret"),
        (["significance/verdict"], "", "leans on the rest of its exercise"),
        (["b1"], 'show = ["scatter"]', "nothing shows the numbers that `b1` takes"),
        (
            ["slope-test/conclusion"],
            'show = ["scatter"]',
            "nothing shows the numbers that `conclusion` takes",
        ),
        (["b1"], 'show = ["scatter"]\ngiven = ["r"]', "nothing prints these numbers"),
    ],
)
def test_what_cannot_be_composed_is_refused_with_the_cause(tmp_path, ask, more, message):
    with pytest.raises(GraderError, match=message):
        composed(tmp_path, ask, more)


def test_a_borrowed_name_never_takes_over_ones_own(tmp_path):
    (tmp_path / "exercises").mkdir()
    mine = 'title = "Mine"\nask = ["interpret/change"]\nvalues.rise = "7"'
    (tmp_path / "exercises" / "mine.toml").write_text(mine, "utf-8")
    with pytest.raises(GraderError, match="`rise`, which means something else"):
        Classroom(tmp_path, '[[problem]]\nexercise = "mine"', count=1)


def listed(topic, **options):
    return [line.split()[0] for line in bank_lines(None, topic, **options) if line.startswith("  ")]


def test_the_bank_is_searched_by_topic_and_by_the_start_of_any_word():
    assert {"lack-of-fit", "equal-variances"} <= set(listed("Replicates"))
    assert listed("bartl") == ["equal-variances"]
    assert listed("sas output") == ["read-sas-output"]
    assert "r-squared" in listed("R2")
    assert listed("", parts=True) and set(listed("", parts=True)) == set(REUSABLE)
    assert all(BANK.as_written(name).topics for name in BANK.exercise_paths)
    with pytest.raises(GraderError, match="intervals"):
        listed("intervalls")
