"""A later roster: who is new, and who only goes by another id."""

import pytest

from grader.assignment.assignment import open_assignment
from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from grader.tables.roster import read_roster
from grader.workflows.generate import generate
from grader.workflows.grade import grade
from tests.classroom import problem

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"
CY = '"Li, Cy",1003,s003,cyli,A\n'
DEE = '"Oh, Dee",1004,s004,deeoh,A\n'
WORKSHEET = "Identifier,Full name,Email address,Status\n"


@pytest.fixture
def enrol(tmp_path):
    (tmp_path / "assignment.toml").write_text(problem(scenario="sparrows", ask=["b1"]))

    def run(roster):
        (tmp_path / "roster.csv").write_text(roster)
        return generate(tmp_path, read_roster(tmp_path / "roster.csv"))

    return run


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (CANVAS + '"Li, Cy",1003,,cyli,A\n', CANVAS + CY),
        (CANVAS + '"Li, Cy",1003,,,A\n', CANVAS + CY),
        (CANVAS + '"Wu, Cy",1003,temp7,cywu,A\n', CANVAS + CY),
        (CANVAS + CY, CANVAS + '"Li, Cy",1003,,,A\n'),
        (CANVAS + CY, CANVAS + '"Li, Cy",2003,s003,cyli,A\n'),
        (CANVAS + CY, "username\nCYLI\n"),
        ("username\ncyli\n", CANVAS + CY),
        ("id\n1003\n", CANVAS + CY),
        ("email\ncyli@uni.example\n", CANVAS + CY),
        ("id,email\n17,cy@uni.example\n", "student id,email\ns003,Cy@uni.example\n"),
        ("email,name\ncyli@uni.example,Cyrus Li\n", CANVAS + CY),
        ("id\n007\n", "id\n7\n"),
        ("Identifier,Status\nParticipant 44,\n", WORKSHEET + "Participant 44,Cy Li,cy@uni.example,\n"),
    ],
)
def test_a_student_keeps_their_id_and_variant(enrol, first, later):
    (before,) = enrol(first).assignment.enrolments.values()
    for roster in later, later, first:
        (after,) = enrol(roster).assignment.enrolments.values()
        assert (after.student.id, after.code, after.draws) == (before.student.id, before.code, before.draws)


def test_the_new_id_is_learnt_and_finds_the_student(enrol, tmp_path):
    enrol(CANVAS + '"Li, Cy",1003,,cyli,A\n')
    done = enrol(CANVAS + CY + DEE)
    assert (done.added, done.notes[0]) == (1, "Enrolled under another id, which they keep: s003 is cyli.")
    assert open_assignment(tmp_path).enrolments["cyli"].student.aliases["sis_id"] == "s003"
    (tmp_path / "submissions/answers.txt").write_text("student = s003\n1.b1 = 0.2702\n")
    scores = {s.id: s.score for s in grade(tmp_path, feedback=False).results.students}
    assert scores == {"cyli": 1, "s004": None}


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("id,name\n1004,Al Ek\n", CANVAS + DEE),
        ("id\ns003\n1004\n", CANVAS + CY + DEE),
        (CANVAS + CY, CANVAS + '"Lin, Cyd",1009,s009,cyli,A\n'),
        ("email\nann@a.example\n", "email\nann@b.example\n"),
        ("id,name\ns1,Cy Li\n", "id,name\ns1,Cy Li\ns2,Cy Li\n"),
    ],
)
def test_a_likeness_does_not_give_a_newcomer_another_students_place(enrol, first, later):
    enrol(first)
    assert enrol(later).added == 1


@pytest.mark.parametrize(
    ("first", "later", "named"),
    [
        ("id,name\n17,Cy Li\n", CANVAS + CY + DEE, "(?s)`s003`.*`17`.*list both"),
        (CANVAS + '"Ek, Al",77,,,A\n', CANVAS + '"Li, Cy",1003,77,cyli,A\n', "belongs to"),
        (CANVAS + CY + DEE, CANVAS + '"Li, Cy",1003,s004,cyli,A\n', "belongs to"),
        (CANVAS + CY, "id\ns003\ncyli\n", "both match"),
    ],
)
def test_a_doubt_is_refused_and_changes_nothing(enrol, tmp_path, first, later, named):
    enrol(first)
    before = variants_path(tmp_path).read_bytes()
    with pytest.raises(GraderError, match=named):
        enrol(later)
    assert variants_path(tmp_path).read_bytes() == before


def test_those_who_left_the_roster_are_named(enrol):
    enrol(CANVAS + CY + DEE)
    assert enrol(CANVAS + CY).notes == ("Not on this roster, and still enrolled: s004.",)
