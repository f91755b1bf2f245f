"""The instructor's and the marker's main jobs in Chromium. The command then grades the same folder."""

import csv

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from grader.assignment.assignment import open_assignment
from grader.cli.app import app
from grader.grading.record.typed import add_hand_in, keep_attachment
from grader.tables.roster import read_roster
from grader.views.worked.parts import typed_answer
from grader.web.drafts import Draft
from grader.workflows.demo_course import demo_course
from grader.workflows.generate import generate
from tests.classroom import Classroom, problem
from tests.exports.moodle_site import DUE, Site

WHY = 'part.why = { written = true, points = 3, text = "Why?", rubric = ["Mentions the scatter."] }\n'
PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c6360000002000100e221bc330000000049454e44ae426082"
)


@pytest.fixture
def page(page):
    """A refusal is an answer here, and no fault."""
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    page.errors[:] = [error for error in page.errors if not any(f"of {n}" in str(error) for n in (409, 422))]


def press(scope, text):
    scope.get_by_role("button", name=text, exact=True).click()


def go(page, *links):
    for text in links:
        page.get_by_role("link", name=text, exact=True).first.click()


def keys(page, typed):
    before, after = typed.split("\t")
    page.keyboard.type(before)
    page.keyboard.press("Tab")
    page.keyboard.type(after)


def told(page, text):
    expect(page.get_by_role("status").filter(has_text=text)).to_be_visible()


def fetched(page, text):
    with page.expect_download() as download:
        go(page, text)
    return download.value.path()


def graded_by_the_command(folder):
    """From the record alone."""
    for made in (folder / "results").glob("*.*"):
        made.unlink()
    CliRunner().invoke(app, ["grade", str(folder)], catch_exceptions=False)
    return (folder / "results" / "grades.csv").read_bytes()


def scores_in(table):
    return {
        row["student"]: row["score"] or row["status"]
        for row in csv.DictReader(table.decode("utf-8-sig").splitlines())
    }


def same_grades(page, folder):
    go(page, "Files")
    table = fetched(page, "grades.csv").read_bytes()
    assert table == graded_by_the_command(folder)
    return scores_in(table)


def test_an_instructor_settles_a_class_and_releases_its_feedback(tmp_path, serve, page):
    late = "[late]\ndeadline = 2020-01-01\npenalty = 0.5\n"
    room = Classroom(tmp_path / "hw1", late + problem(ask=["b1", "b0"]), count=5)
    served, answers = serve(room.folder), room.key("s003")
    add_hand_in(room.folder, "s001", room.key("s001"))
    add_hand_in(room.folder, "s002", room.key("s002") | {"1.b1": "1 or 2"}, source="paper")
    (room.folder / "submissions" / "mine.txt").write_text("".join(f"{k} = {v}\n" for k, v in answers.items()))
    served.site.drafts.change(
        served.site.assignment("hw1"), "s005", lambda _: Draft(answers=room.key("s005")), is_late=False
    )
    served.enter(page, "instructor")

    go(page, "Open items")
    item = page.locator(".items > li", has_text="s002")
    item.get_by_text("Set a score").click()
    item.get_by_label("Points").fill("7")
    press(item, "Set 1a")
    told(page, "7 is more than the 1 that can be earned")
    item.get_by_label("Points").fill("0,5")
    press(item, "Set 1a")
    told(page, "s002: 1a set to 0.5")
    page.get_by_text("Say whose it is").click()
    page.get_by_label("Whose is mine.txt?").fill("s003")
    press(page, "Count it as theirs")
    told(page, "counted as theirs")
    while page.locator(".items > li").count():  # The file has no time, and came after the deadline.
        with page.expect_navigation():
            page.get_by_role("button", name="Accept as it is").first.click()

    go(page, "Class")
    press(page, "Hand it in")
    told(page, "Handed in 1 draft")
    page.get_by_text("Give an extension").click()
    page.get_by_label("Student", exact=True).fill("s001")
    page.get_by_label("New deadline").fill("2999-01-01")
    press(page, "Extend the deadline")
    told(page, "s001: deadline moved to 2999-01-01 23:59")

    go(page, "s003")
    for points in "-1", "-0.25":
        page.get_by_text("Add or take off points").click()
        page.get_by_label("Points, such as").fill(points)
        press(page, "Adjust the score")
        told(page, f"adjusted by {points}")
    press(page.locator("#history li", has_text="adjusted by -1"), "Undo")
    told(page, "withdrew")
    go(page, "Class", "s004")
    page.get_by_text("Excuse", exact=True).click()
    press(page, "Excuse from the assignment")
    told(page, "s004: excused")

    go(page, "Class")
    press(page, "Release feedback")
    told(page, "The feedback is released. Some of it waits until the extensions end")
    assert "1.75" in served.client("s003").get("/work/hw1/feedback").text
    expected = {"s001": "2", "s002": "1.5", "s003": "1.75", "s004": "excused", "s005": "1"}
    assert same_grades(page, room.folder) == expected


def test_a_new_marker_marks_by_keyboard_beside_the_instructor(tmp_path, serve, page, browser):
    room = Classroom(tmp_path / "hw1", problem(ask=["b1", "why"]) + WHY, count=4)
    plot = keep_attachment(room.folder, "1.why", "plot.png", PIXEL)
    for student in "s001", "s002", "s003", "s004":
        add_hand_in(
            room.folder, student, {"1.why": f"Essay of {student}"}, attachments=[plot][student != "s001" :]
        )
    served = serve(room.folder)
    served.enter(page, "instructor")
    go(page, "Links")
    page.get_by_label("A new member of staff").fill("Bo")
    press(page, "Make a link")
    with browser.new_context() as context:
        bo = context.new_page()
        bo.goto(page.get_by_label("The link of Bo").input_value())

        def at(student):
            expect(bo.locator("#text")).to_have_text(f"Essay of {student}")
            expect(bo.get_by_label("Points")).to_be_focused()

        go(bo, "Written", "Mark 1b")
        at("s001")
        expect(bo.locator("#judging")).to_contain_text("Mentions the scatter.")
        expect(bo.locator("img.attached")).to_have_js_property("naturalWidth", 1)
        go(page, "Assignments", "Written", "Mark 1b")
        expect(page.locator("#text")).to_have_text("Essay of s002")

        keys(bo, "2\tSay why.")
        bo.keyboard.press("Control+Shift+Enter")
        at("s003")
        bo.keyboard.type("a\n")
        at("s004")
        bo.keyboard.type("p")
        at("s003")
        expect(bo.get_by_label("Comment, for the student")).to_have_value("Say why.")
        bo.keyboard.type("1\n")
        at("s004")

        go(page, "0 of 4 marked", "s004")
        expect(page.get_by_text("Bo has this answer open too")).to_be_visible()
        bo.keyboard.type("3\n")
        at("s002")
        page.get_by_label("Points").fill("0")
        page.keyboard.press("Enter")
        told(page, "Bo has just given this 3")
        bo.keyboard.type("0\n")
        expect(bo.get_by_text("All 4 answers to 1b are marked")).to_be_visible()

    assert same_grades(page, room.folder) == {"s001": "2", "s002": "0", "s003": "1", "s004": "3"}
    assert [each.comments.get("1.why") for each in room.grade().values()] == [
        "Say why.",
        None,
        "Say why.",
        None,
    ]


def test_a_marker_types_in_a_quiz_by_keyboard(tmp_path, serve, page):
    room = Classroom(tmp_path / "quiz", "versions = 2\n" + problem(ask=["b1", "b0", "why"]) + WHY)
    assignment = open_assignment(room.folder)
    (variant,) = assignment.shared_paper(assignment.versions[1]).variants
    slope, intercept = (typed_answer(variant, part, assignment.language) for part in variant.parts[:2])
    served = serve(room.folder)
    served.enter(page, "marker")
    go(page, "Paper")
    for student, typed in ("s001", f"{slope}\n{intercept}\n2\n"), ("s002", f"{slope}\n1O.5\n0\n"):
        expect(page.get_by_label("Whose is the next paper?")).to_be_focused()
        keys(page, f"{student}\tb\n")
        expect(page.locator("[name=answer-1a]")).to_be_focused()
        page.keyboard.type(typed)
    told(page, "Correct it, or save again")
    page.locator("[name=answer-1b]").fill("123456")
    press(page, "Save the paper")
    told(page, "Saved the paper of s002")
    assert scores_in(graded_by_the_command(room.folder)) == {"s001": "4", "s002": "1", "s003": "missing"}


def test_a_moodle_homework_goes_out_and_back_through_the_browser(tmp_path, serve, page):
    moodle, room = Site(tmp_path), tmp_path / "hw1"
    room.mkdir()
    (room / "assignment.toml").write_text(problem(ask=["b1", "b0"]))
    generate(room, read_roster(moodle.worksheet()), seed=1)
    serve(room).enter(page, "instructor")

    def export(title, file):
        go(page, "Files")
        offer = page.locator("details", has_text=title)
        offer.get_by_text(title).click()
        offer.locator("[type=file]").set_input_files(moodle.worksheet())
        press(offer, "Export")
        moodle.upload(fetched(page, f"Download {file}").rename(tmp_path / file))

    export("Moodle: sheets", "moodle-sheets.zip")
    user, assignment = moodle.users[2], open_assignment(room)
    (variant,) = assignment.variants(user.email)
    slope = typed_answer(variant, variant.parts[0], assignment.language)
    user.work, user.sent = user.files["answers.txt"].replace("1.b1 =", f"1.b1 = {slope}"), DUE
    page.get_by_label("Files").set_input_files([moodle.submissions(), moodle.worksheet()])
    press(page, "Upload and grade")
    told(page, "1 graded")
    export("Moodle: grades and feedback", "moodle-grades.csv")
    assert [each.grade for each in moodle.users] == [None, None, 25, None]
    assert same_grades(page, room)[user.email] == "1"


def test_every_page_of_a_course_fits_a_phone_and_has_labels(tmp_path, serve, page):
    demo_course(folder := tmp_path / "course")
    served = serve(folder)
    served.enter(page, "instructor")
    tabs = ["", "items", "written", "written/1.why", "written/1.why/marks", "report", "files", "history"]
    paths = ["", "term", "links", "links/student/s003", "assignment/quiz/paper", "assignment/quiz/paper/s001"]
    paths += [
        f"assignment/hw2/{tab}"
        for tab in (*tabs, "student/s005", "student/s003/sheet", "student/s003/feedback")
    ]
    for path in paths:
        assert page.goto(f"{served.url}/staff/{path}").ok
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        fields = "[...document.querySelectorAll('input:not([type=hidden], [hidden]), select, textarea')]"
        assert page.evaluate(f"{fields}.every((each) => each.labels.length || each.ariaLabel)"), path
    page.goto(f"{served.url}/staff/term")
    table = fetched(page, "term.csv").read_bytes()
    CliRunner().invoke(app, ["term", str(folder)], catch_exceptions=False)
    assert table == (folder / "results" / "term.csv").read_bytes()
