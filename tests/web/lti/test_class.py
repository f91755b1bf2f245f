"""The class list, from the platform to the folder."""

import re

import pytest
from flask import request
from typer.testing import CliRunner

from grader.assignment.accounts import load_accounts
from grader.assignment.assignment import open_assignment
from grader.assignment.course import open_course
from grader.cli.app import app
from grader.workflows.generate import generate
from grader.workflows.term import term_of
from tests.classroom import problem
from tests.web.lti.campus import Campus, person
from tests.web.lti.visiting import Visit, link_course, pick


def grader(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)))
    return " ".join(f"{done.output} {done.exception}".split())


@pytest.fixture
def sync(served, staff):
    courses = served.app.extensions["lti"].platforms.courses
    return lambda: staff.send_form("/staff/platforms/sync", course=next(iter(courses()))).text


def owners(folder):
    return {account.user: account.student for account in load_accounts(folder).values() if account.courses}


def test_every_page_is_read_and_those_enrolled_keep_all_they_have(room, staff, campus):
    room.submit("s002", room.key("s002"))
    before = open_assignment(room.folder).enrolments
    campus.add(person("u2", "Bo Dahl-Falk", "S002"), person("gone", "Gil Gone", "s099", status="Inactive"))
    campus.add(*(person(f"n{n}", f"Newcomer{n}", email=f"n{n}@u.example") for n in range(4)))
    link_course(staff, campus)
    after = open_assignment(room.folder).enrolments
    assert list(after) == [*(f"n{n}@u.example" for n in range(4)), "s001", "s002", "s003"]
    assert all((after[key].code, after[key].draws) == (old.code, old.draws) for key, old in before.items())
    assert after["s002"].student.name == "Bo Dahl-Falk" and room.grade()["s002"].percent == 100


@pytest.mark.parametrize("reply", [("", 500), ({"id": "no members"}, 200), ("<html>Maintenance", 200)])
def test_a_list_that_breaks_off_changes_nothing(room, campus, link, sync, reply):
    before = owners(room.folder)
    campus.trouble = lambda: reply if request.args.get("page") == "2" else None
    assert "The sync failed" in sync() and owners(room.folder) == before and len(before) == 3


def test_a_doubt_is_an_open_item_everywhere_until_it_is_settled(served, room, staff, campus):
    campus.add(person("u2", "Bo Dahl", email="bo@elsewhere.example"))
    room.submit("s002", room.key("s002"))
    room.grade()
    link_course(staff, campus)
    link, doubt = pick(campus), "Bo Dahl (bo@elsewhere.example) on the platform may be s002"
    assert "must first confirm" in Visit().launch(campus.address("u2", link)).text
    assert len(open_assignment(room.folder).enrolments) == 3
    assert doubt in staff.text("/staff/assignment/hw1/items")
    assert "It is Bo Dahl (s002)" in staff.text("/staff/platforms")
    said = grader("grade", room.folder)
    assert doubt in said and "grader match" in said
    assert doubt in (room.folder / "results" / "report.html").read_text()
    item = re.search(r"\[(\w+)\] accounts.json", said)[1]
    assert doubt in grader("accept", room.folder, "--all")
    assert "Did you mean `s002`" in grader("match", room.folder, item, "--student", "s0002")
    assert "is s002." in grader("match", room.folder, item, "--student", "s002")
    assert "Nothing is open" in staff.text("/staff/assignment/hw1/items")
    assert (
        open_assignment(room.folder).enrolments["s002"].code
        in Visit().launch(campus.address("u2", link)).text
    )


def test_a_namesake_is_enrolled_apart_and_a_wrong_match_can_be_put_right(served, room, staff, campus, sync):
    campus.add(person("u2", "Bo Dahl", "s777"))
    link_course(staff, campus)
    (account,) = (each.id for each in load_accounts(room.folder).values() if each.is_in_doubt)
    staff.send_form("/staff/platforms/accounts", accounts=account, student="s002")
    assert (visit := Visit()).launch(campus.address("u2")).ok
    staff.send_form("/staff/platforms/accounts", accounts=account)
    sync()
    assert owners(room.folder)["u2"] == "s777" and "s777" in open_assignment(room.folder).enrolments
    assert visit.get(f"{served.url}/work/hw1/").status_code == 403
    assert "Bo Dahl (s777) is Bo Dahl (s777) not from the roster" in staff.text("/staff/platforms/accounts")


@pytest.mark.parametrize("roster", ["id,name\ns001,Ada Berg\n", None])
def test_a_course_with_or_without_a_roster(tmp_path, serve, roster):
    for name in "a", "b":
        (tmp_path / name).mkdir()
        (tmp_path / name / "assignment.toml").write_text(problem(ask=["b1"]))
    (tmp_path / "course.toml").write_text('[[assignment]]\nfolder = "a"\n[[assignment]]\nfolder = "b"\n')
    if roster:
        (tmp_path / "roster.csv").write_text(roster)
        generate(tmp_path / "a")
    served = serve(tmp_path)
    staff, campus = Visit().enter(served.person("instructor").link(served.url)), Campus(served.url)
    campus.add(person("u1", "Ada Berg", "s001"), person("u9", "Dee Falk", "s009"))
    staff.send_form("/staff/platforms/register", **campus.details)
    link_course(staff, campus)
    generate(tmp_path / "a")
    generate(tmp_path / "b")
    assert Visit().launch(campus.address("u9", pick(campus, 1))).url.endswith("/work/b/")
    campus.stop()
    assert [list(open_assignment(tmp_path / name).enrolments) for name in "ab"] == [["s001", "s009"]] * 2
    assert [row.student.id for row in term_of(open_course(tmp_path)).table.rows] == ["s001", "s009"]
