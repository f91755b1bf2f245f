import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.assignment.assignment import open_assignment
from grader.grading.checks import checkable, checked
from grader.workflows.attempts import use_attempt
from tests.classroom import Classroom, problem
from tests.web.student import Tab


@pytest.fixture
def room(tmp_path):
    problems = problem(ask=["b1", "b0", "t_b1", "p_b1", "reject_b1"]) + problem(exercise="slope-test")
    return Classroom(tmp_path / "hw1", "attempts = 2\n" + problems, count=2)


def told(room, typed):
    assignment = open_assignment(room.folder)
    paper = assignment.paper("s001")
    return checked(assignment, paper, checkable(paper.sheet, typed))


def test_a_check_names_the_cause_and_gives_no_key(room, served):
    keys, tab = open_assignment(room.folder).variants("s001")[0].keys, Tab(served, "s001")
    wrong = float(keys["y_mean"] + keys["b1"] * keys["x_mean"])
    reply = tab.check({"1.b1": room.key("s001")["1.b1"], "1.b0": f"{wrong:.5g}"})
    assert [reply["verdicts"][part]["tone"] for part in ("1.b1", "1.b0")] == ["good", "bad"]
    assert "usual mistakes" not in reply["verdicts"]["1.b0"]["text"]
    assert not re.search(r"\d[.,]\d", reply["verdicts"]["1.b0"]["text"])
    assert Tab(served, "s001").carried["attempts"] == reply and reply["left"] == 1
    assert room.grade()["s001"].status == "missing"


@pytest.mark.parametrize("slip", [{}, {"1.t_b1": "0.3141", "1.p_b1": "0.7592"}])
def test_what_is_said_is_the_same_whichever_option_is_picked(room, slip):
    work, sheet = room.key("s001") | slip, open_assignment(room.folder).paper("s001").sheet
    picked = [part for part in sheet.parts if part.options]
    assert {part.kind for part in picked} >= {"decision", "choice"}
    unpicked = told(room, work | {part.id: "" for part in picked})
    assert unpicked and not unpicked.keys() & {part.id for part in picked}
    for part in picked:
        for letter in "abcdefgh"[: len(part.options)]:
            assert told(room, work | {part.id: letter}) == unpicked


@pytest.mark.parametrize("bound", ["< 0.05", "> 0.05", "p < 0.001", "0.000", "0", "2.2e-16", "0.05", "0+"])
def test_a_bound_on_a_p_value_does_not_settle_the_decision(room, bound):
    assert told(room, {"1.p_b1": bound}) == {}


def test_only_a_check_that_shows_something_new_uses_an_attempt(served):
    tab = Tab(served, "s001")
    unreadable = tab.check({"1.b1": "1O.5", "1.b0": "2.345"})
    assert (unreadable["left"], unreadable["verdicts"]) == (2, {}) and "1a" in unreadable["remark"]
    assert tab.check({"1.reject_b1": "a"})["left"] == tab.check({})["left"] == 2
    assert (
        tab.check({"1.b1": "10.5"})["left"] == tab.check({"1.b1": "10.5 ", "1.reject_b1": "b"})["left"] == 1
    )
    last = tab.check({"1.b1": "11.5"})
    assert tab.check({"1.b1": "12.5"})["verdicts"] == last["verdicts"] and last["left"] == 0


def test_checks_at_the_same_moment_get_no_more_than_the_attempts(room):
    assignment = open_assignment(room.folder)
    with ThreadPoolExecutor(8) as pool:
        seen = pool.map(
            lambda n: use_attempt(assignment, "s001", {"1.b1": f"{n}.25"}).typed["1.b1"], range(8)
        )
        assert len(set(seen)) <= 2


def test_without_attempts_nothing_is_checked(room, served):
    room.edit("attempts = 2", "")
    assert "error" in Tab(served, "s001").check(room.key("s001"))


@pytest.mark.parametrize("last_is_right", [True, False])
def test_handing_in_each_option_gains_nothing_where_the_best_counts(room, served, last_is_right):
    room.edit("attempts = 2", 'count = "best"')
    key, tab = room.key("s001"), Tab(served, "s001")
    options = sorted("ab", key=lambda letter: (letter == key["1.reject_b1"]) == last_is_right)
    tab.hand_in(key | {"1.reject_b1": options[0]})
    tab.hand_in({"1.reject_b1": ""})
    tab.hand_in({"1.reject_b1": options[1]})
    tab.hand_in({"1.b0": "77777.25"})
    result = room.grade()["s001"]
    assert result.score == result.max_score - (not last_is_right)
