"""The staff's routes, through their forms' own fields. What they decide is read back from the folder."""

import io
import re
import zipfile
from datetime import datetime
from html import unescape

import pytest

from grader.common import limits
from grader.exports.targets import TARGETS
from grader.grading import basis
from grader.grading.record.typed import add_hand_in, keep_attachment
from grader.grading.results import load_results
from grader.views.workbooks.entry import PaperEntry
from grader.web.drafts import Draft
from grader.web.staff.exports import OFFERS
from grader.web.staff.reports import current_term
from grader.workflows.history import history_of
from grader.workflows.quiz import enter_papers
from tests.classroom import Classroom, problem
from tests.web.student import Tab

AT = "/staff/assignment/hw1"
WHY = 'part.why = { written = true, points = 3, text = "Why?", rubric = ["It is {b1}."] }\n'
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def essays(tmp_path):
    room = Classroom(tmp_path / "hw1", problem(ask=["b1", "why"]) + WHY)
    for student in "s001", "s002", "s003":
        add_hand_in(room.folder, student, {"1.why": f"{student} says {MARKUP}"})
    return room


def post(client, address, **fields):
    return client.post(address, data=fields, headers={"Accept": "application/json"})


def field(page, name):
    return unescape(re.search(rf'name="{name}" value="(.*?)"', page.text)[1])


def decide(client, student, action, value, **fields):
    seen = field(client.get(f"{AT}/student/{student}"), "seen")
    return post(client, f"{AT}/decide", action=action, student=student, value=value, seen=seen, **fields)


def test_every_export_is_offered():
    assert {offer.target for offer in OFFERS.values()} == set(TARGETS)


def test_a_decision_on_work_that_has_changed_unseen_is_refused(room, served):
    add_hand_in(room.folder, "s001", {"1.b1": "123456"})
    client = served.client("instructor")
    seen = field(client.get(f"{AT}/student/s001"), "seen")
    add_hand_in(room.folder, "s001", room.key("s001"))
    reply = post(client, f"{AT}/decide", action="score", student="s001", value="0", seen=seen)
    assert reply.status_code == 409
    assert room.grade()["s001"].percent == 100


def test_an_adjustment_that_is_sent_twice_counts_once(room, served):
    add_hand_in(room.folder, "s001", room.key("s001"))
    client = served.client("instructor")
    seen = field(client.get(f"{AT}/student/s001"), "seen")
    sent = {"action": "adjust", "student": "s001", "value": "-1", "seen": seen}
    assert [post(client, f"{AT}/decide", **sent).status_code for _ in range(2)] == [200, 409]
    assert room.grade()["s001"].adjustment == -1


@pytest.mark.parametrize(
    ("action", "value", "told"),
    [
        ("score", "99", "more than"),
        ("score", "lots", "not a number"),
        ("extend", "2030-01-01", "no deadline"),
    ],
)
def test_a_bad_decision_says_why_and_leaves_no_trace(room, served, action, value, told):
    assert told in decide(served.client("instructor"), "s001", action, value).json["error"]
    assert not history_of(room.folder)


def test_a_form_leads_back_only_to_a_staff_page(served):
    reply = decide(served.client("instructor"), "s001", "score", "1", back="https://example.org/staff/")
    assert reply.json["next"] == f"{AT}/items"


def test_accepting_all_takes_no_item_that_was_not_shown(room, served):
    client = served.client("instructor")
    for student in "s001", "s002":
        add_hand_in(room.folder, student, room.key(student) | {"1.b1": "1 or 2"})
    shown = re.search(r'accept-all.*?name="seen" value="(.*?)"', client.get(f"{AT}/items").text, re.S)[1]
    add_hand_in(room.folder, "s003", room.key("s003") | {"1.b1": "1 or 2"})
    assert post(client, f"{AT}/accept-all", seen=shown).status_code == 409
    room.grade()
    assert len(room.graded.results.attention) == 3


def test_markers_are_given_different_answers_even_on_one_link(essays, serve):
    served = serve(essays.folder)
    pages = [served.client("marker").get(f"{AT}/written/1.why").text for _ in range(4)]
    assert [re.findall(r"(s00\d) says", page)[:1] for page in pages[:3]] == [["s001"], ["s002"], ["s003"]]
    assert "Other markers have them open" in pages[3]


def test_a_mark_never_replaces_one_that_its_marker_has_not_seen(essays, serve):
    served, address = serve(essays.folder), f"{AT}/written/1.why"
    first, second = served.client("marker"), served.client("marker")
    ref = field(first.get(address), "ref")
    assert post(first, address, ref=ref, score="1", comment="Thin.").status_code == 200
    refused = post(second, address, ref=ref, score="3")
    assert "Marker has just given this 1, with the comment “Thin.”" in refused.json["error"]
    assert essays.grade()["s001"].score == 1
    assert post(second, address, score="3", **refused.json["fields"]).status_code == 200
    assert essays.grade()["s001"].score == 3


def test_a_mark_on_an_answer_that_was_replaced_does_not_count(essays, serve):
    client, address = serve(essays.folder).client("marker"), f"{AT}/written/1.why"
    ref = field(client.get(address), "ref")
    add_hand_in(essays.folder, "s001", {"1.why": "A much better answer."})
    post(client, address, ref=ref, score="0")
    assert essays.grade()["s001"].score is None


@pytest.mark.parametrize(("score", "status"), [("4", 422), ("", 422), ("-1", 422), ("Excused", 403)])
def test_a_marker_gives_only_points_that_can_be_earned(essays, serve, score, status):
    client, address = serve(essays.folder).client("marker"), f"{AT}/written/1.why"
    assert post(client, address, ref=field(client.get(address), "ref"), score=score).status_code == status
    assert essays.grade()["s001"].status == "needs-review"


@pytest.mark.parametrize("too_many", [0, 1])
def test_a_marker_is_told_of_an_answer_that_is_cut_off(essays, serve, too_many):
    add_hand_in(essays.folder, "s001", {"1.why": "x" * (limits.WRITTEN_LENGTH + too_many)})
    page = serve(essays.folder).client("marker").get(f"{AT}/written/1.why").text
    assert "xxx" in page and page.count("cut off at the limit") == too_many


def test_a_marker_can_mark_and_nothing_else(essays, serve):
    served = serve(essays.folder)
    client, rules = served.client("marker"), served.app.url_map.iter_rules()
    values = {"name": "hw1", "student": "s001", "part": "1.why"}
    opened = set()
    for rule in (rule for rule in rules if rule.rule.startswith("/staff/")):
        address = re.sub(r"<(.*?)>", lambda found: values.get(found[1], "x"), rule.rule)
        reply = client.post(address) if "POST" in rule.methods else client.get(address)
        opened |= {rule.endpoint.split(".")[1]} if reply.status_code != 403 else set()
    assert opened == {"home", "written"}


def test_what_students_wrote_stays_text_on_every_page(essays, serve):
    attached = keep_attachment(essays.folder, "1.why", f"{MARKUP}.png", b"<script>alert(1)</script>")
    add_hand_in(essays.folder, "s001", {"1.b1": MARKUP, "1.why": MARKUP}, attachments=[attached])
    (essays.folder / "submissions" / "s002 & co.html").write_text(f"<html>{MARKUP}</html>")
    client = serve(essays.folder).client("instructor")
    pages = ["items", "history", "student/s001", "written/1.why", "written/1.why/marks"]
    texts = [client.get(f"{AT}/{page}").text for page in pages]
    assert all("&lt;img src=x" in text and MARKUP not in text for text in texts)
    addresses = set(re.findall(r'href="(\S*/(?:attachment|handed-in)/\S*)"', "".join(texts)))
    assert len(addresses) == 2
    for reply in map(client.get, addresses):
        assert reply.headers["Content-Disposition"].startswith("attachment")
        assert reply.mimetype in ("image/png", "application/octet-stream")


def test_a_marker_gets_no_kept_file_but_an_attachment(essays, serve):
    other = keep_attachment(essays.folder, "1.why", "never-handed-in.png", b"x")
    reply = serve(essays.folder).client("marker").get(f"{AT}/written/attachment/{other.copy.split('/')[-1]}")
    assert reply.status_code == 404


def test_two_typists_do_not_replace_each_other_unawares(room, served):
    client, address = served.client("instructor"), f"{AT}/paper/s001"
    ref, slope = field(client.get(address), "ref"), room.key("s001")["1.b1"]
    assert post(client, address, ref=ref, **{"answer-1a": slope}).status_code == 200
    refused = post(client, address, ref=ref, **{"answer-1a": "123456"})
    assert f"1a = {slope}" in refused.json["error"]
    assert room.grade()["s001"].parts[0].verdict == "correct"


def test_an_empty_paper_is_not_a_zero(room, served):
    client, address = served.client("instructor"), f"{AT}/paper/s001"
    assert (
        post(client, address, ref=field(client.get(address), "ref"), **{"answer-1a": " "}).status_code == 422
    )
    assert room.grade()["s001"].status == "missing"


def test_looking_at_a_sheet_does_not_open_it_for_its_student(room, served):
    client = served.client("instructor")
    assert "answer-1.b1" in client.get(f"{AT}/student/s001/sheet").text
    assert "3 not opened" in client.get(f"{AT}/").text
    served.client("s001").get("/work/hw1/")
    assert "2 not opened" in client.get(f"{AT}/").text


def test_the_sheet_of_a_quiz_is_the_version_that_the_student_had(tmp_path, serve):
    room = Classroom(tmp_path / "hw1", "versions = 2\n" + problem(ask=["b1"]))
    served = serve(room.folder)
    client, assignment = served.client("instructor"), served.site.assignment("hw1")
    for version in assignment.versions:
        enter_papers(assignment, [PaperEntry("s001", {"1a": "1"}, version.name)])
        client.get(f"{AT}/student/s001")
        assert version.code in client.get(f"{AT}/student/s001/sheet").text


def test_one_action_hands_in_left_drafts_on_time_and_replaces_no_hand_in(tmp_path, serve):
    late = "[late]\ndeadline = 2999-01-01\npenalty = 0.5\n"
    room = Classroom(tmp_path / "hw1", late + problem(ask=["b1", "b0"]))
    served = serve(room.folder)
    add_hand_in(room.folder, "s003", room.key("s003"))
    for student, answers in (
        ("s001", room.key("s001")),
        ("s002", room.key("s002")),
        ("s003", {"1.b1": "7777"}),
    ):
        draft = Draft(answers=answers)
        served.site.drafts.change(served.site.assignment("hw1"), student, lambda _, d=draft: d, is_late=False)
    client = served.client("instructor")
    assert 'id="drafts"' not in client.get(f"{AT}/").text
    room.edit("2999-01-01", datetime.now().astimezone().isoformat())
    drafts = field(client.get(f"{AT}/"), "drafts")
    assert [post(client, f"{AT}/drafts", drafts=drafts).status_code for _ in range(2)] == [200, 409]
    assert [(each.percent, each.late) for each in room.grade().values()] == [(100, False)] * 3
    assert "1 draft beside a hand-in" in client.get(f"{AT}/").text


@pytest.mark.parametrize(("penalty", "percents"), [(0.25, [100, 100, 75]), (0, [100, 50, 100])])
def test_handing_in_late_is_no_worse_than_leaving_the_draft(tmp_path, serve, penalty, percents):
    late = f"[late]\ndeadline = 2999-01-01\npenalty = {penalty}\n"
    room = Classroom(tmp_path / "hw1", late + problem(ask=["x_mean", "y_mean"]))
    served, wrong = serve(room.folder), {"1.y_mean": "7777"}
    same, worse, better = (Tab(served, student) for student in ("s001", "s002", "s003"))
    same.save(room.key("s001")), worse.save(room.key("s002")), better.save(room.key("s003") | wrong)
    room.edit("2999-01-01", datetime.now().astimezone().isoformat())
    same.hand_in(), worse.hand_in(wrong), better.hand_in(room.key("s003"))
    client = served.client("instructor")
    if penalty:
        post(client, f"{AT}/drafts", drafts=field(client.get(f"{AT}/"), "drafts"))
    assert 'id="drafts"' not in client.get(f"{AT}/").text
    assert [each.percent for each in room.grade().values()] == percents
    assert "Handed in" in better.client.get("/work/").text


@pytest.mark.parametrize("target", sorted(set(OFFERS) - {"moodle-sheets"}))
def test_each_export_can_be_fetched(room, served, target):
    client = served.client("instructor")
    add_hand_in(room.folder, "s001", room.key("s001"))
    html = post(client, f"{AT}/files/export/{target}").json["html"]
    replies = [client.get(address, buffered=True) for address in re.findall(r'href="(.*?)" download', html)]
    assert replies and all(reply.status_code == 200 and reply.data for reply in replies)
    for reply in replies:
        if reply.headers["Content-Disposition"].endswith(".zip"):
            assert zipfile.ZipFile(io.BytesIO(reply.data)).namelist()


def test_a_zip_that_was_uploaded_by_mistake_is_withdrawn_whole(room, served):
    client, content = served.client("instructor"), io.BytesIO()
    add_hand_in(room.folder, "s001", room.key("s001"))
    with zipfile.ZipFile(content, "w") as archive:
        for student in "s001", "s002":
            archive.writestr(f"{student}.txt", "1.b1 = 123456")
    post(client, f"{AT}/files/upload", files=(io.BytesIO(content.getvalue()), "wrong.zip"))
    assert room.grade()["s002"].score == 0
    page = client.get(f"{AT}/files")
    post(client, f"{AT}/decide", **{name: field(page, name) for name in ("action", "subject", "value")})
    assert [each.percent for each in room.grade().values()] == [100, None, None]
    assert "withdrew the 2 hand-ins in wrong.zip" in client.get(f"{AT}/history").text


def test_of_two_rival_files_the_one_that_is_chosen_is_withdrawn(room, served):
    room.submit("s001", room.key("s001"), "s001-a.txt")
    room.submit("s001", {"1.b1": "123456"}, "s001-b.txt")
    client = served.client("instructor")
    form = next(
        f for f in client.get(f"{AT}/items").text.split("<form") if re.search("Withdraw .: s001-b", f)
    )
    post(client, f"{AT}/decide", **dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', form)))
    assert room.grade()["s001"].percent == 100


def test_a_draft_that_was_begun_late_is_shown_once_its_student_cannot_hand_it_in(tmp_path, serve):
    room = Classroom(tmp_path / "hw1", "[late]\ndeadline = 2020-01-01\npenalty = 0.5\n" + problem(ask=["b1"]))
    served = serve(room.folder)
    Tab(served, "s001").save(room.key("s001"))
    client = served.client("instructor")
    assert 'id="drafts"' not in client.get(f"{AT}/").text
    post(client, f"{AT}/release")
    assert "1 draft left" in client.get("/staff/").text
    post(client, f"{AT}/drafts", drafts=field(client.get(f"{AT}/"), "drafts"))
    assert room.grade()["s001"].percent == 50


def test_the_first_page_counts_a_file_that_was_put_into_the_folder(room, served):
    client = served.client("instructor")
    assert "0 of 3 students handed in" in client.get(f"{AT}/").text
    room.submit("s001", room.key("s001"))
    assert "1 of 3 students handed in" in client.get("/staff/").text


def test_results_from_before_an_upgrade_are_graded_again_once(room, served, monkeypatch):
    room.grade()
    monkeypatch.setattr(basis, "_program", lambda: "a later release")
    served.client("instructor").get(f"{AT}/")
    assert load_results(room.folder).graded_under[basis.PROGRAM] == "a later release"


def test_a_students_replaced_link_is_the_one_in_the_table(served):
    client, old = served.client("instructor"), served.person("s001").secret
    post(client, "/staff/links/student/s001")
    table = client.get("/staff/links/links.csv").text
    assert old not in table and served.person("s001").secret in table


def test_a_wrong_gradebook_is_named_as_its_sender_knows_it(served):
    into = io.BytesIO(b"a,b\n1,2\n"), "my marks.csv"
    error = post(served.client("instructor"), f"{AT}/files/export/canvas", into=into).json["error"]
    assert error.startswith("my marks.csv")


def test_a_revoked_marker_is_out_at_once_and_the_owner_cannot_be(served):
    instructor, marker = served.client("instructor"), served.client("marker")
    assert post(instructor, "/staff/links/staff", **{"staff-name": "marker"}).status_code == 422
    assert post(instructor, "/staff/links/staff/revoke", person="staff:marker").status_code == 200
    assert marker.get("/staff/").status_code == 403
    assert post(instructor, "/staff/links/staff/revoke", person="staff:owner").status_code == 422


def test_replacing_ones_own_link_signs_out_every_other_browser(served):
    here, elsewhere = served.client("instructor"), served.client("instructor")
    post(here, "/staff/links/staff/replace", person="staff:owner")
    assert (here.get("/staff/").status_code, elsewhere.get("/staff/").status_code) == (200, 403)


def test_a_fault_in_an_assignment_is_told_on_the_first_page(room, served):
    client = served.client("instructor")
    room.edit('"r2"', '"sse"')
    assert "since the sheets were generated" in client.get("/staff/").text


def test_an_export_speaks_of_no_option_and_no_grades_out_of_nothing(room, served):
    client = served.client("instructor")

    def told(target):
        reply = client.post(
            f"/staff/assignment/hw1/files/export/{target}", headers={"Accept": "application/json"}
        )
        return reply.text

    assert "Nobody has a score" in told("canvas")
    room.submit("s001", room.key("s001"))
    said = [told(target) for target in ("canvas", "moodle", "moodle-sheets")]
    assert "its gradebook." in said[0] and "--" not in "".join(said)


def test_the_term_holds_no_second_copy_of_the_sheets_and_no_right_answer(room, served):
    room.submit("s001", room.key("s001") | {"1.r2": "77.25"})
    with served.app.app_context():
        table = current_term().table
        assert table.columns[0].assignment is served.site.assignment("hw1")
    assert [part.typed for part in table.rows[0].cells[0].result.parts] == ["", "", "77.25"]
