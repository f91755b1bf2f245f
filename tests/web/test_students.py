import errno
import os
import shutil
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from typer.testing import CliRunner

from grader.cli.app import app
from grader.grading.record.entries import Decision
from grader.grading.record.typed import receipts_of
from grader.grading.release import release, take_back
from grader.tables.records import Student
from grader.web import uploads
from grader.web.student.left_drafts import hand_in_draft, left_drafts
from grader.workflows.decide import decide
from grader.workflows.generate import generate
from tests.classroom import Classroom, problem
from tests.web.student import Tab

WRITTEN = 'part.why = { written = true, text = "Why?", points = 2 }\n'


def hours(count):
    return (datetime.now().astimezone() + timedelta(hours=count)).isoformat()


def set_deadline(room, when, more=""):
    kept = [line for line in room.path.read_text().splitlines() if not line.startswith("late")]
    room.path.write_text("\n".join([f"late = {{ deadline = {when}, penalty = 0.5{more} }}", *kept]))


@pytest.fixture
def pairs(tmp_path):
    folder = tmp_path / "hw1"
    folder.mkdir()
    (folder / "assignment.toml").write_text("groups = true\nattempts = 1\n" + problem(ask=["b1", "b0"]))
    generate(folder, [Student(f"s00{n}", f"Name {n}", group="AAB"[n - 1]) for n in (1, 2, 3)], seed=1)
    return folder


def test_the_reading_gives_no_hint_of_whether_an_answer_is_right(room, served):
    tab, right = Tab(served, "s001"), room.key("s001")["1.b1"]
    replies = [tab.save({"1.b1": text}).text.replace(text, "N") for text in (right, "77.25")]
    assert replies[0] == replies[1] and "Read as: N" in replies[0]
    assert tab.save({"1.b1": "1O.5"}).json["readings"]["1.b1"]["unreadable"]
    assert not receipts_of(room.folder, "s001")


def test_an_edit_never_replaces_a_text_that_its_page_has_not_seen(serve, pairs):
    served = serve(pairs)
    first, second = Tab(served, "s001"), Tab(served, "s002")
    first.save({"1.b1": "1"})
    reply = second.save({"1.b1": "2", "1.b0": "3"}).json
    assert reply["answers"] == {"1.b1": "1", "1.b0": "3"} and reply["writers"] == {"1.b1": "Name 1"}
    assert second.save({"1.b1": "2"}).json["answers"]["1.b1"] == "2"
    assert first.hand_in().status_code == 409 and not receipts_of(pairs, "s001")
    assert Tab(served, "s003").draft["answers"] == {}


def test_a_lost_reply_is_no_clash_and_a_delayed_request_undoes_nothing(served):
    tab = Tab(served, "s001")
    for turn, text in (1, "1"), (3, "123"), (2, "12"):
        reply = tab.post("draft", page="p", turn=turn, edits={"1.b1": {"text": text, "before": ""}})
    assert reply.json["answers"] == {"1.b1": "123"}


def test_a_group_shares_its_receipts_and_attempts(serve, pairs):
    served = serve(pairs)
    first, second, other = (Tab(served, f"s00{n}") for n in (1, 2, 3))
    receipt = first.hand_in({"1.b1": "1.234"}).json["url"]
    assert "Name 1" in second.client.get(receipt).text and other.client.get(receipt).status_code == 404
    assert first.check({"1.b1": "1.234"})["left"] == 0
    assert "used all" in second.check({"1.b1": "5.678"})["remark"]
    assert other.check({"1.b1": "5.678"})["verdicts"]


def test_a_page_for_a_sheet_that_was_replaced_saves_nothing(room, served):
    tab = Tab(served, "s001")
    tab.sheet = "OLD1-OLD2"
    assert "another sheet" in tab.save({"1.b1": "1"}).json["error"]


def test_the_list_follows_the_work(room, served):
    tab = Tab(served, "s001")

    def listed():
        return tab.client.get("/work/").text

    assert "Not started" in listed()
    tab.save(room.key("s001"))
    assert "Draft, not handed in" in listed()
    tab.hand_in()
    assert ">Handed in<" in listed()
    tab.save({"1.b1": "7"})
    assert "Changes not handed in" in listed()
    room.submit("s002", room.key("s002"))
    room.grade()
    assert ">Handed in<" in served.client("s002").get("/work/").text


def test_no_mark_before_the_release_and_no_hand_in_after_it(room, served):
    tab = Tab(served, "s001")
    tab.hand_in(room.key("s001"))
    room.grade()
    assert tab.client.get("/work/hw1/feedback").status_code == 403
    assert "3 of 3" not in tab.client.get("/work/").text
    release(room.folder, "me")
    assert "3 of 3 points" in tab.client.get("/work/hw1/", follow_redirects=True).text
    assert "3 of 3 points" in tab.client.get("/work/").text
    assert tab.hand_in().status_code == tab.save({"1.b1": "1"}).status_code == 409
    take_back(room.folder)
    assert tab.hand_in().status_code == 200


def test_feedback_is_never_from_before_the_students_last_hand_in(room, served):
    tab = Tab(served, "s001")
    tab.hand_in({"1.b1": "77.25"})
    served.site.results("hw1")
    tab.hand_in(room.key("s001"))
    release(room.folder, "me")
    assert "3 of 3 points" in tab.client.get("/work/hw1/feedback").text


def test_a_student_with_an_extension_works_on_and_gets_no_key(room, served):
    set_deadline(room, hours(-2), f", extensions = {{ s003 = {hours(-1)} }}")
    decide(room.folder, [Decision("extend", "s001", value=hours(1))])
    release(room.folder, "me")
    tab = Tab(served, "s001")
    assert tab.client.get("/work/hw1/feedback").status_code == 403
    assert not tab.draft["late"] and tab.hand_in(room.key("s001")).status_code == 200
    assert [served.client(s).get("/work/hw1/feedback").status_code for s in ("s002", "s003")] == [200, 200]
    assert room.grade()["s001"].score == 3


def test_the_servers_clock_makes_work_late_and_the_student_is_warned(room, served):
    set_deadline(room, hours(-1))
    tab = Tab(served, "s001")
    assert "50 %" in tab.draft["late"]
    assert ">Late<" in tab.client.get(tab.hand_in(room.key("s001")).json["url"]).text
    assert room.grade()["s001"].score == 1.5


def test_pressing_again_after_the_deadline_does_not_make_the_same_work_late(room, served):
    tab = Tab(served, "s001")
    first = tab.hand_in(room.key("s001")).json
    set_deadline(room, hours(0))
    assert tab.hand_in().json == first
    assert room.grade()["s001"].score == 3


def test_the_draft_at_the_deadline_is_kept_whatever_is_typed_later(room, served):
    tab = Tab(served, "s001")
    tab.save(room.key("s001"))
    Tab(served, "s002").hand_in(room.key("s002"))
    Tab(served, "s003")
    set_deadline(room, hours(0))
    tab.save({"1.b1": "77.25"})
    with served.app.app_context():
        ((student, draft),) = left_drafts("hw1").items()
        hand_in_draft("hw1", student, draft, "me")
        assert not left_drafts("hw1") and list(left_drafts("hw1", in_time=False)) == ["s001"]
    assert room.grade()["s001"].score == 3
    assert "Changes not handed in" in tab.client.get("/work/").text


@pytest.mark.parametrize(
    "line",
    [f"opens = {hours(1)}", "opens = 2999-01-01", "online = false"],
    ids=["in an hour", "on a later day", "on paper"],
)
def test_a_sheet_that_is_not_open_shows_nothing(room, served, line):
    tab = Tab(served, "s001")
    room.edit("[[problem]]", f"{line}\n[[problem]]")
    assert tab.client.get("/work/hw1/").status_code == tab.client.get("/work/hw1/data/1").status_code == 403
    assert tab.save({"1.b1": "1"}).status_code == 403
    assert "/work/hw1/" not in tab.client.get("/work/").text


def test_a_quiz_in_versions_stays_on_paper(tmp_path, serve):
    quiz = Classroom(tmp_path / "hw1", "versions = 2\n" + problem(ask=["b1"]))
    assert serve(quiz.folder).client("s001").get("/work/hw1/").status_code == 403


def test_a_fault_in_the_files_is_told_to_no_student(room, served):
    client = served.client("s001")
    room.edit('"r2"', '"sse"')
    assert "cannot be shown" in client.get("/work/").text
    reply = client.get("/work/hw1/")
    assert reply.status_code == 503 and str(room.folder) not in reply.text


def test_attachments_are_kept_and_never_served_as_a_page(tmp_path, serve, monkeypatch):
    room = Classroom(tmp_path / "hw1", problem(ask=["b1"]) + WRITTEN)
    tab, script = Tab(serve(room.folder), "s001"), b"<script>alert(1)</script>"
    for name in "a.html", "a.svg", "a.png.exe":
        assert tab.attach("1.why", name, script).status_code == 415
    assert tab.attach("1.b1", "a.png", script).status_code == 400
    assert tab.attach("1.why", "a.png", b"x" * (uploads.FILE_BYTES + 1)).status_code == 413
    (file,) = tab.attach("1.why", "../<b>ø.PNG", script).json["attachments"]
    reply = tab.client.get(f"/work/hw1/files/{file['copy']}")
    assert reply.data == script and reply.mimetype == "image/png"
    assert reply.headers["Content-Disposition"].startswith("attachment")
    monkeypatch.setattr(uploads, "BYTES_A_SHEET", 30)
    assert "in all" in tab.attach("1.why", "b.png", b"more than is left").json["error"]
    assert "<b>ø" not in tab.client.get(tab.hand_in({"1.b1": "1"}).json["url"]).text
    assert [each.part for each in room.grade()["s001"].attachments] == ["1.why"]


@pytest.mark.parametrize("body", ["", "[]", '{"sheet": 1}', '{"sheet": "\\ud800"}', "[" * 5000])
def test_a_broken_request_is_refused(served, body):
    client = served.client("s001")
    for action in "draft", "check", "hand-in":
        assert client.post(f"/work/hw1/{action}", data=body).status_code == 400


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_full_disk_gives_an_error_and_no_receipt(room, served, monkeypatch, call):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    tab = Tab(served, "s001")
    tab.hand_in({"1.b0": "77.25"})
    tab.save(room.key("s001"))
    with monkeypatch.context() as patch:
        patch.setattr(os, call, full)
        reply = tab.hand_in()
    assert reply.status_code == 507 and list(reply.json) == ["error"]
    assert len(receipts_of(room.folder, "s001")) == 1
    assert tab.hand_in().status_code == 200 and room.grade()["s001"].score == 3


def detach(tab, file):
    data = {"sheet": tab.sheet, "part": file["part"], "copy": file["copy"]}
    tab.draft = tab.client.post(tab.base + "detach", data=data).json


@pytest.fixture
def essay(tmp_path):
    return Classroom(tmp_path / "hw1", problem(ask=["b1"]) + WRITTEN, count=1)


def test_a_file_that_is_removed_and_handed_in_again_is_withdrawn(essay, serve):
    tab = Tab(serve(essay.folder), "s001")
    (file,) = tab.attach("1.why", "private.png", b"the wrong photograph").json["attachments"]
    tab.hand_in(essay.key("s001"))
    assert essay.grade()["s001"].status == "needs-review"
    detach(tab, file)
    assert "Changes not handed in" in tab.client.get("/work/").text
    tab.hand_in()
    result = essay.grade()["s001"]
    assert (result.attachments, result.score) == ((), 1)


@pytest.mark.parametrize(("mark", "score"), [("2", 1.5), ("0", 1)])
def test_a_file_that_is_attached_after_the_deadline_is_late(essay, serve, mark, score):
    tab = Tab(serve(essay.folder), "s001")
    tab.hand_in(essay.key("s001"))
    set_deadline(essay, hours(0))
    tab.attach("1.why", "a.png", b"a plot")
    tab.hand_in()
    essay.grade()
    decide(essay.folder, [Decision("score", "s001", "1.why", mark)])
    assert essay.grade()["s001"].score == score


def test_a_file_alone_is_a_hand_in_that_goes_to_the_marker(essay, serve):
    tab = Tab(serve(essay.folder), "s001")
    tab.attach("1.why", "a.png", b"a plot")
    tab.hand_in()
    essay.grade()
    assert [item.kind for item in essay.graded.results.attention] == ["written"]


def test_drafts_are_found_in_a_backup_under_another_name(room, served, serve):
    Tab(served, "s001").save({"1.b1": "1.5"})
    restored = serve(shutil.copytree(room.folder, room.folder.with_name("backup")))
    assert Tab(restored, "s001", "backup").draft["answers"] == {"1.b1": "1.5"}


def test_a_draft_that_was_lost_starts_from_the_last_hand_in(essay, serve):
    served = serve(essay.folder)
    tab = Tab(served, "s001")
    tab.attach("1.why", "a.png", b"a plot")
    tab.hand_in({"1.b1": "1.25"})
    with served.site.database.writing() as database:
        database.execute("DELETE FROM drafts")
    assert Tab(served, "s001").draft == tab.draft


def test_accepting_all_does_not_wait_for_the_written_marks(essay, serve):
    Tab(serve(essay.folder), "s001").hand_in({"1.b1": "1O.5", "1.why": "Because."})
    essay.grade()
    made, graded = decide(essay.folder, None)
    assert len(made) == 1 and [item.kind for item in graded.results.attention] == ["written"]


def test_an_extension_afterwards_puts_the_later_draft_in_time(room, served):
    tab = Tab(served, "s001")
    tab.save({"1.b1": "77.25"})
    set_deadline(room, hours(0))
    tab.save(room.key("s001"))
    decide(room.folder, [Decision("extend", "s001", value=hours(0))])
    with served.app.app_context():
        assert left_drafts("hw1")["s001"].answers == room.key("s001")


def test_a_change_of_groups_hides_no_receipt_or_draft_and_gives_no_new_attempt(serve, pairs):
    served = serve(pairs)
    Tab(served, "s003").save({"1.b1": "7.25"})
    mover = Tab(served, "s001")
    mover.check({"1.b1": "1.234"})
    receipt = mover.hand_in({"1.b1": "1.234"}).json["url"]
    generate(pairs, [Student(f"s00{n}", f"Name {n}", group="BAB"[n - 1]) for n in (1, 2, 3)], regroup=True)
    stayer = Tab(served, "s002")
    assert stayer.client.get(receipt).status_code == 200 and stayer.carried["attempts"]["left"] == 0
    with served.app.app_context():
        assert left_drafts("hw1").keys() == {"s001", "s003"}


def test_in_a_course_no_sheet_shows_until_its_assignment_is_opened(room, serve):
    (room.folder.parent / "course.toml").write_text('[[assignment]]\nfolder = "hw1"\n')
    served = serve(room.folder.parent)
    student, instructor = served.client("s001"), served.client("instructor")

    def statuses():
        return {student.get(f"/work/hw1/{path}").status_code for path in ("", "data/1")}

    assert statuses() == {403} and "Not open" in student.get("/work/").text
    assert "hidden from students" in instructor.get("/staff/").text
    instructor.post("/staff/assignment/hw1/open")
    assert statuses() == {200} and Tab(served, "s001").hand_in({"1.b1": "1"}).status_code == 200
    instructor.post("/staff/assignment/hw1/close")
    assert statuses() == {403}
    assert CliRunner().invoke(app, ["open", str(room.folder)]).exit_code == 0 and statuses() == {200}
    assert CliRunner().invoke(app, ["open", str(room.folder), "--undo"]).exit_code == 0 and statuses() == {
        403
    }
    room.edit("[[problem]]", f"opens = {hours(-1)}\n[[problem]]")
    assert statuses() == {200}


@pytest.mark.parametrize("has_deadline", [True, False])
def test_an_extension_in_moodles_worksheet_holds_back_the_feedback(room, served, has_deadline):
    if has_deadline:
        set_deadline(room, hours(-2))
    year = datetime.now().year + 2
    rows = [
        "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (submission)",
        f'Participant 1,A,s001,"No submission - Extension granted until: 1 February {year}, 12:00 PM",,100,-',
        'Participant 2,B,s002,"No submission - Extension granted until: 1 February 2020, 12:00 PM",,100,-',
    ]
    (room.folder / "submissions" / "worksheet.csv").write_text("\n".join(rows))
    release(room.folder, "me")
    assert [served.client(s).get("/work/hw1/feedback").status_code for s in ("s001", "s002")] == [403, 200]
    assert not Tab(served, "s001").draft["late"]
    assert "extended to" in served.client("instructor").get("/staff/assignment/hw1/").text


@pytest.mark.parametrize(
    "text", ["versions = 2\n" + problem(ask=["b1"]), problem(ask=["b1"], scenario="fuel")]
)
def test_keys_that_the_class_has_in_common_wait_for_the_last_extension(tmp_path, serve, text):
    room = Classroom(tmp_path / "hw1", text, count=2)
    client = serve(room.folder).client("s002")
    release(room.folder, "me")
    for until, status in (1, 403), (-1, 200):
        set_deadline(room, hours(-2), f", extensions = {{ s001 = {hours(until)} }}")
        assert client.get("/work/hw1/feedback").status_code == status


def test_hand_ins_have_a_rate_of_their_own(served, monkeypatch):
    view = served.app.view_functions["student.hand_in"]
    monkeypatch.setattr(view, "access", replace(view.access, rate="2 per hour"))
    tab = Tab(served, "s001")
    assert [tab.hand_in({"1.b1": f"{n}.5"}).status_code for n in range(3)] == [200, 200, 429]
    assert (
        tab.save({"1.b1": "7"}).status_code == Tab(served, "s002").hand_in({"1.b1": "1"}).status_code == 200
    )
