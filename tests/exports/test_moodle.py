"""Sheets out, and grades and feedback back, against a made-up Moodle."""

from datetime import timedelta

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.tables.roster import read_roster
from grader.views.worked.parts import typed_answer
from grader.workflows.export import export
from grader.workflows.generate import generate
from grader.workflows.grade import grade
from tests.classroom import problem
from tests.exports.moodle_site import DUE, Site
from tests.tables.table_support import saved

TOML = f"late = {{ deadline = {DUE.isoformat()}, penalty = 0.5 }}\n" + problem(
    exercise="fit-line", ask=["b1", "b0"]
)


@pytest.fixture
def folder(tmp_path):
    return saved(tmp_path / "hw", "assignment.toml", TOML).parent


def hand_out(folder, site, roster=None):
    generate(folder, read_roster(roster or site.worksheet()), seed=1)
    done = export(folder, "moodle-sheets", into=site.worksheet())
    site.upload(done.paths[0])
    return "\n".join(done.notes)


def hand_in(folder, user, parts=2, when=DUE):
    """The right answers for the sheet that Moodle shows this user."""
    assignment = open_assignment(folder)
    (student,) = (s for s, entry in assignment.enrolments.items() if entry.code in user.files["sheet.html"])
    (variant,) = assignment.variants(student)
    lines = [f"1.{part.name} = {typed_answer(variant, part, assignment.language)}" for part in variant.parts]
    user.work, user.sent = "\n".join([f"student = {student}", *lines[:parts]]), when


def returned(folder, site):
    site.now = max(site.now, DUE + timedelta(days=5))
    worksheet = site.worksheet()
    graded = grade(folder, [site.submissions(), worksheet], feedback=False)
    return graded, export(folder, "moodle", into=worksheet)


@pytest.mark.parametrize("order", [1, -1], ids=["grades first", "feedback first"])
@pytest.mark.parametrize(
    "settings", [{}, {"language": "sv"}, {"anonymous": True}, {"workflow": True, "typed": True}], ids=str
)
def test_a_homework_and_its_regrade(folder, tmp_path, settings, order):
    site = Site(tmp_path, **settings)
    assert ("Released" in hand_out(folder, site)) == site.workflow
    first, second, third, absent = site.users
    comments = ["- check units, -5 is no length", 'See <a href="notes">my notes</a>', "", "=) get well"]
    for user, comment in zip(site.users, comments, strict=True):
        user.comment = comment
    hand_in(folder, first)
    hand_in(folder, second, parts=1)
    hand_in(folder, third, when=DUE + timedelta(hours=1))
    for path in returned(folder, site)[1].paths[::order]:
        site.upload(path)
    assert [user.grade for user in site.users] == [50, 25, 25, None]
    assert "feedback.html" not in absent.files
    assert len({user.files["feedback.html"] for user in (first, second, third)}) == 3

    saved(folder, "assignment.toml", TOML.replace("0.5", "0.1"))
    done = returned(folder, site)[1]
    for path in done.paths[::order]:
        site.upload(path)
    assert [user.grade for user in site.users] == [50, 25, 45, None]
    assert sum("will change the grades" in line for line in done.notes) == 1
    assert [user.comment for user in site.users] == comments


@pytest.mark.parametrize(
    "roster", ["participants.csv", "participants.xlsx", "gradebook.csv", "gradebook.xlsx"]
)
def test_each_gets_their_own_sheet_whatever_the_roster(folder, tmp_path, roster):
    site = Site(tmp_path)
    told = hand_out(folder, site, site.course_list(roster))
    assert ("Not in worksheet.csv: t@u.example" in told) == roster.startswith("participants")
    for user in site.users:
        student = user.id_number if roster.startswith("gradebook") and user.id_number else user.email
        assert user.files == {
            p.name: p.read_bytes().decode() for p in (folder / "handouts" / student).iterdir()
        }


def test_a_newcomer_without_a_sheet_is_named(folder, tmp_path):
    site = Site(tmp_path)
    newcomer = site.users.pop()
    generate(folder, read_roster(site.worksheet()))
    site.users.append(newcomer)
    assert "as the roster: Participant 52." in export(folder, "moodle-sheets", into=site.worksheet()).notes[1]


def test_sheets_need_a_worksheet_that_says_who_is_who(folder, tmp_path):
    site = Site(tmp_path, anonymous=True)
    generate(folder, read_roster(site.course_list("gradebook.csv")))
    for into in None, site.course_list("gradebook.csv"):
        with pytest.raises(GraderError, match="Download grading worksheet"):
            export(folder, "moodle-sheets", into=into)
    with pytest.raises(GraderError, match="anonymous"):
        export(folder, "moodle-sheets", into=site.worksheet())


@pytest.mark.parametrize("language", ["en", "sv"])
def test_an_override_is_that_students_deadline(folder, tmp_path, language):
    site = Site(tmp_path, language)
    hand_out(folder, site)
    for user, days in zip(site.users, [0, 3, 1, None], strict=True):
        user.due = None if days is None else DUE + timedelta(days=days)
        hand_in(folder, user, when=DUE + timedelta(days=2))
    results = returned(folder, site)[0].results
    scores = {result.id: result.score for result in results.students}
    assert [scores[user.email] for user in site.users[:3]] == [1, 2, 1]
    assert [item.student for item in results.attention if "no due date" in item.reason] == ["mei@u.example"]


def test_a_grade_that_was_typed_into_moodle_stays(folder, tmp_path):
    site = Site(tmp_path)
    hand_out(folder, site)
    typed, regraded, *_ = site.users
    for user in typed, regraded:
        hand_in(folder, user, when=DUE + timedelta(hours=1))
    site.upload(returned(folder, site)[1].paths[0])
    typed.grade = 31
    saved(folder, "assignment.toml", TOML.replace("0.5", "0.1"))
    done = returned(folder, site)[1]
    site.upload(done.paths[0])
    assert (typed.grade, regraded.grade) == (31, 45)
    assert f"did not come from here: {typed.email}." in "\n".join(done.notes)
    site.upload(export(folder, "moodle", into=tmp_path / "worksheet.csv", replace=True).paths[0])
    assert typed.grade == 45


def test_the_same_answers_uploaded_again_are_not_late(folder, tmp_path):
    site = Site(tmp_path)
    hand_out(folder, site)
    same, more, *_ = site.users
    hand_in(folder, same)
    hand_in(folder, more, parts=1)
    returned(folder, site)
    for user in same, more:
        hand_in(folder, user, when=DUE + timedelta(hours=1))
    site.upload(returned(folder, site)[1].paths[0])
    assert (same.grade, more.grade) == (50, 25)
