"""Overrides and deadlines as instructors write them, and what a regrade says about them."""

from dataclasses import replace
from datetime import datetime

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.grading.changes import changes
from grader.grading.classroom import mark_class
from grader.submission.answers import Entry
from grader.submission.records import Collection, Submission
from grader.views.report.class_table import change_lines, class_lines
from tests.classroom import Classroom, problem

HEADER = "student,part,score,note\n"


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path, problem(scenario="sparrows", ask=["b1", "b0"]), count=2)
    room.submit("s001", room.key("s001"))
    room.grade()
    return room


def regrade(room, overrides=""):
    (room.folder / "overrides.csv").write_text(overrides)
    room.grade()
    return list(change_lines(room.graded.changes))[2:]


@pytest.mark.parametrize(
    "rule",
    [
        "deadline = 2027-02-01",
        'deadline = "2027-02-01"',
        "deadline = 2027-01-01\nextensions.s001 = 2027-02-01",
    ],
)
def test_a_bare_date_lasts_to_the_end_of_its_day(room, rule):
    room.edit("[[problem]]", f"[late]\n{rule}\nper_day = 0.25\n[[problem]]")
    entries = tuple(Entry(part, text, 1) for part, text in room.key("s001").items())
    for time, score in {"01T23:59:59": 2, "01T12:00Z": 2, "02T00:00": 1.5, "02T23:59": 1.5}.items():
        sent = Submission("s001", "a.txt", entries, submitted=datetime.fromisoformat(f"2027-02-{time}"))
        results = mark_class(open_assignment(room.folder), Collection({"s001": sent}, ()))
        assert results.students[0].score == score


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (HEADER + "s001,1.b1,0,5", "Write 0.5"),
        (HEADER + "s001,1.b1,0,5,x", "Write 0.5"),
        ("student,part,score\ns001,1.b1,0,5", "Write 0.5"),
        (HEADER + "s001,1.b1,,x", "the score is empty"),
    ],
)
def test_a_doubtful_score_is_refused(room, text, named):
    with pytest.raises(GraderError, match=f"line 2.*{named}"):
        regrade(room, text)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("# none yet\n", 2),
        (HEADER + 's001,1.b1,"0,5",7', 1.5),
        ("student;part;score;note\ns001;1.b1;0;5", 1),
    ],
)
def test_a_plain_score_is_taken(room, text, score):
    regrade(room, text)
    assert room.graded.results.students[0].score == score


def test_parts_of_a_missing_student_count_once_all_are_set(room):
    assert regrade(room, HEADER + "s002,1.b1,1,paper") == []
    (item,) = room.graded.results.attention
    assert (item.file, item.student, item.reason.endswith("also 1b.")) == ("overrides.csv", "s002", True)
    assert regrade(room, HEADER + "s002,1.b1,1,paper\ns002,1.b0,0,paper") == [
        "- s002: missing -> 1 / 2: every part set (paper)"
    ]
    assert room.graded.results.attention == ()
    assert list(class_lines(room.graded.results))[2].endswith("1 / 2  2 overridden")


def test_new_points_are_reported_only_for_those_with_a_score(room):
    room.edit("[[problem]]", "points = 4\n[[problem]]")
    assert regrade(room) == ["- s001: 2 / 2 -> 4 / 4: points changed"]


def test_a_file_that_needs_review_is_not_called_graded(room):
    room.submit("s002", {})
    (line,) = regrade(room)
    assert line.startswith("- s002: missing -> needs-review: s002.txt: ")
    assert "graded" not in line


def test_lateness_that_costs_nothing_is_no_cause(room):
    before = room.graded.results
    after = replace(before, students=(replace(before.students[0], late=True, max_score=3),))
    assert changes(before, after)[0].causes == ("points changed",)
