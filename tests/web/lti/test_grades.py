"""Grades going back. The platform's failures are staged by `Campus.trouble`."""

import subprocess
import time
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from flask import request

from benchmarks.serving.visitor import GRADER
from grader.grading.final_grades import NOT_RELEASED, FinalGrade, Withheld
from grader.grading.record.entries import Decision
from grader.grading.release import release, take_back
from grader.web.database import Database
from grader.web.lti import calls, courier
from grader.web.lti import outbox as queue
from grader.web.lti.outbox import Outbox, ScoreToSend
from grader.web.lti.platforms import GradebookColumn
from grader.workflows.decide import decide
from grader.workflows.generate import generate, numbered_students
from tests.web.lti.visiting import Visit, until

ALL = {"u1": 60, "u2": 40, "u3": 0}


@pytest.fixture
def page(room, staff, campus, link):
    """Gives the text of the column's page. Three have handed in, and the column is worth 60."""
    campus.columns[link]["scoreMaximum"] = 60
    room.submit("s001", room.key("s001"))
    room.submit("s002", room.key("s002") | {"1.r2": ""})
    room.submit("s003", {"1.b1": "987654"})
    room.grade()
    Visit().launch(campus.address("teacher", link))
    path = f"/staff/platforms/column/{GradebookColumn(campus.columns[link]['id'], '', '').id}"

    def text():
        return staff.text(path)

    text.path = path
    until(lambda: "3 not sent" in text())
    return text


def score(room, student, value):
    decide(room.folder, [Decision("score", student, value=value)])


def is_score():
    return request.path.endswith("/scores")


def test_released_grades_arrive_scaled_and_each_change_follows_once(room, campus, link, page):
    assert "not released" in page() and not campus.received
    release(room.folder, "test")
    until(lambda: "3 sent" in page())
    assert campus.gradebook(link) == ALL and "The platform has 40 of 60" in page()
    assert {(each["scoreMaximum"], each["gradingProgress"]) for each in campus.received} == {
        (60, "FullyGraded")
    }
    subprocess.run([*GRADER, "decide", room.folder, "s003", "--score", "50%"], check=True)
    until(lambda: campus.gradebook(link) == ALL | {"u3": 30})
    room.submit("s002", room.key("s002"))
    until(lambda: room.grade() and campus.gradebook(link)["u2"] == 60)
    assert len(campus.received) == 5


def test_staff_are_told_whose_grade_goes_nowhere(served, room, staff, campus, link, page):
    generate(room.folder, numbered_students(4))
    del campus.people["u3"]
    staff.send_form(
        "/staff/platforms/sync", course=next(iter(served.app.extensions["lti"].platforms.courses()))
    )
    release(room.folder, "test")
    until(lambda: "2 sent" in page())
    assert "No grade goes here for s004" in page() and "no longer in the course" in page()
    assert campus.gradebook(link) == {"u1": 60, "u2": 40}


def test_a_column_that_nobody_has_opened_is_found(served, room, staff, campus, link):
    campus.columns = {"other": {"id": "not ours", "resourceId": "hw1"}} | campus.columns
    room.submit("s001", room.key("s001"))
    release(room.folder, "test")
    staff.send_form(
        "/staff/platforms/sync", course=next(iter(served.app.extensions["lti"].platforms.courses()))
    )
    until(lambda: campus.gradebook(link) == {"u1": campus.columns[link]["scoreMaximum"]})


def test_an_open_item_an_unreadable_file_and_a_missing_student_are_never_a_zero(room, campus, link, page):
    for path in (room.folder / "submissions").iterdir():
        path.unlink()
    room.grade()
    room.submit("s001", room.key("s001") | {"1.b1": "1.2 or 3.4 or so ??"})
    (room.folder / "submissions" / "s002.pdf").write_bytes(b"%PDF-1.4 broken")
    release(room.folder, "test")
    until(lambda: page().count("An item is open") == 2)
    assert "Nothing was handed in" in page() and "3 not sent" in page() and not campus.received
    score(room, "s002", "0")
    until(lambda: campus.gradebook(link) == {"u2": 0})


def test_a_grade_that_is_void_is_cleared_and_one_in_doubt_is_left(room, campus, link, page):
    release(room.folder, "test")
    until(lambda: campus.gradebook(link) == ALL)
    (room.folder / "submissions" / "s001.pdf").write_bytes(b"%PDF-1.4 broken")
    score(room, "s002", "excused")
    until(lambda: campus.gradebook(link) == {"u1": 60, "u3": 0})
    assert "An item is open" in page() and "The platform has 60 of 60" in page() and "excused" in page()


def test_a_grade_waits_for_an_extension_to_end(monkeypatch, room, campus, link, page):
    monkeypatch.setattr(courier, "RECHECK_SECONDS", 0.5)
    room.path.write_text(f"{room.path.read_text()}[late]\ndeadline = 2020-01-01\n")
    end = (datetime.now() + timedelta(days=2)).date().isoformat()
    decide(room.folder, [Decision("extend", "s001", value=end)])
    release(room.folder, "test")
    until(lambda: "2 sent" in page())
    assert "An extension still runs" in page() and "u1" not in campus.gradebook(link)
    monkeypatch.setattr(courier, "datetime", SimpleNamespace(now=lambda: datetime.now() + timedelta(days=4)))
    until(lambda: campus.gradebook(link) == ALL)


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        (lambda: ("", 500), "answered 500"),
        (lambda: ("", 503) if is_score() else None, "answered 503"),
        (lambda: ("", 429), "answered 429"),
        (lambda: ("403 Forbidden (Rate Limit Exceeded)", 403), "answered 403"),
        (lambda: ("", 401) if is_score() else None, "answered 401"),
        (lambda: "<html>Back soon", "could not be read"),
        (lambda: time.sleep(1.5) or ("", 504), "did not answer in time"),
        (None, "could not be reached"),
    ],
)
def test_every_grade_arrives_once_the_platform_is_back(monkeypatch, room, campus, link, page, trouble, told):
    monkeypatch.setattr(calls, "TIMEOUT_SECONDS", 1)
    campus.trouble = trouble or campus.stop() or (lambda: None)
    release(room.folder, "test")
    until(lambda: told in page() and "3 waiting" in page())
    score(room, "s001", "50%")
    until(lambda: "1.5 of 3 points" in page())
    campus.trouble = lambda: None
    trouble or campus.start()
    until(lambda: "3 sent" in page())
    assert campus.gradebook(link) == ALL | {"u1": 30} and len(campus.received) == 3 and told not in page()


def test_a_slow_old_score_never_replaces_a_newer_one(monkeypatch, room, campus, link, page):
    monkeypatch.setattr(calls, "TIMEOUT_SECONDS", 0.5)
    held, let_go = [], []

    def hold_the_first():
        if is_score() and request.json["scoreGiven"] == 60:
            held.append(1)
            until(lambda: campus.gradebook(link).get("u1") == 30)
            let_go.append(1)

    campus.trouble = hold_the_first
    release(room.folder, "test")
    until(lambda: held)
    score(room, "s001", "50%")
    until(lambda: len(let_go) == len(held) and "3 sent" in page())
    assert campus.gradebook(link) == ALL | {"u1": 30}


def test_the_queue_and_the_platforms_wish_survive_a_restart(serve, served, room, staff, campus, link, page):
    campus.trouble = lambda: ("", 429, {"Retry-After": "3"})
    release(room.folder, "test")
    until(lambda: "answered 429" in page())
    staff.send_form(f"{page.path}/again")
    campus.trouble, (refused_at, _), before = (lambda: None), campus.calls[-1], len(campus.calls)
    served.close()
    serve(room.folder)
    until(lambda: campus.gradebook(link) == ALL)
    assert campus.calls[before][0] >= refused_at + 3


def test_what_waits_is_held_when_the_release_is_taken_back(room, campus, link, page):
    campus.trouble = lambda: ("", 500) if is_score() else None
    release(room.folder, "test")
    until(lambda: "answered 500" in page())
    take_back(room.folder)
    until(lambda: "3 not sent" in page())
    campus.trouble = lambda: None
    time.sleep(0.7)  # past the longest pause
    assert not campus.received
    release(room.folder, "test")
    until(lambda: campus.gradebook(link) == ALL)


@pytest.mark.parametrize(("status", "shown"), [(422, "1 refused"), (500, "1 waiting")])
def test_one_failing_score_holds_up_no_other(room, staff, campus, link, page, status, shown):
    reply = {"errors": "User not found in course"}, status
    campus.trouble = lambda: reply if is_score() and request.json["userId"] == "u1" else None
    release(room.folder, "test")
    until(lambda: "2 sent" in page() and shown in page())
    assert "User not found in course" in page() and shown in staff.text("/staff/platforms")
    campus.trouble = lambda: None
    staff.send_form(f"{page.path}/again")
    until(lambda: campus.gradebook(link) == ALL)


def test_a_change_of_keys_does_not_stop_the_grades(room, campus, link, page):
    campus.use_key(2)  # which also voids the access token that we hold
    release(room.folder, "test")
    until(lambda: campus.gradebook(link) == ALL)


def test_nothing_is_sent_from_an_assignment_that_cannot_be_graded(room, campus, link, page):
    room.edit('"r2"', '"r"')
    release(room.folder, "test")
    until(lambda: "cannot be graded" in page())
    assert not campus.received
    room.edit('"r"', '"r2"')
    until(lambda: campus.gradebook(link) == ALL)


def test_each_pause_is_longer_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.undo()
    outbox, pauses = Outbox(Database(tmp_path)), []
    for _ in range(12):
        began = time.time()
        outbox.pause("p", "Down.", 0)
        pauses.append(outbox.pause_of("p").until - began)
    assert pauses[:7] == sorted(pauses[:7]) and pauses[6] >= 64 * queue.FIRST_PAUSE_SECONDS
    assert pauses[-1] == pytest.approx(queue.LONGEST_PAUSE_SECONDS, abs=5)


SENT = ScoreToSend("c", "u", "s1", 4, 6, "sent", stamp=1)


@pytest.mark.parametrize(
    ("row", "student", "grade", "sends"),
    [
        (SENT, "s1", FinalGrade(4, 6), "nothing"),
        (SENT, "s1", FinalGrade(4, 8), FinalGrade(4, 8)),
        (SENT, "s1", NOT_RELEASED, "nothing"),
        (SENT.towards("s1", NOT_RELEASED), "s1", FinalGrade(4, 6), "nothing"),
        (SENT, "s1", Withheld("Excused.", clears=True), None),
        (SENT, "s2", Withheld("An item is open."), None),  # the score there is another student's
        (
            SENT.towards("s1", FinalGrade(5, 6)),
            "s1",
            FinalGrade(4, 6),
            FinalGrade(4, 6),
        ),  # the 5 may have got through
        (
            ScoreToSend("c", "u", "s1"),
            "s1",
            Withheld("Missing.", clears=True),
            "nothing",
        ),  # a teacher's own entry stays
    ],
)
def test_what_a_change_sends(row, student, grade, sends):
    after = row.towards(student, grade)
    assert (after.final if after.is_due(2) else "nothing") == sends
