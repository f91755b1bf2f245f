"""A student's jobs, in a real browser at a phone's width."""

import csv
import re

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from grader.cli.app import app
from grader.grading.record.typed import receipts_of
from grader.tables.records import Student
from grader.workflows.generate import generate
from tests.classroom import Classroom, problem

PROBLEMS = problem(ask=["b1", "b0", "reject_b1"])
WRITTEN = 'part.why = { written = true, text = "Why?", points = 2 }\n'


def grader(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def open_sheet(served, page, student):
    served.enter(page, student)
    page.get_by_role("link", name="Homework").click()


def field(page, label):
    return page.get_by_role("textbox", name=re.compile(f"^{label} "))


def saved(page):
    expect(page.locator("#count")).to_have_text("Draft saved")


def hand_in(page):
    page.get_by_role("button", name="Hand in", exact=True).click()


@pytest.fixture
def other_device(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()


def test_from_the_link_to_the_feedback_with_the_same_grade_as_the_command(tmp_path, serve, page):
    room = Classroom(tmp_path / "hw1", "attempts = 2\n" + PROBLEMS)
    served, key = serve(room.folder), room.key("s001")
    open_sheet(served, page, "s001")
    field(page, "1a").fill("1O.5")
    expect(field(page, "1a")).to_have_attribute("aria-invalid", "true")
    field(page, "1a").fill("")
    # From here on, by keyboard alone.
    page.keyboard.type(f"{key['1.b1']}\n154,5 / 2\n")
    page.keyboard.press("Space" if key["1.reject_b1"] == "a" else "ArrowDown")
    expect(field(page, "1b")).to_have_accessible_description("Read as: 77.25")
    page.get_by_role("button", name="Check (2 left)").press("Enter")
    expect(field(page, "1a")).to_have_accessible_description(re.compile("Correct"))
    expect(field(page, "1b")).to_have_accessible_description(re.compile("Not right"))
    expect(page.locator("#part-1c .remark")).to_be_empty()
    page.get_by_role("button", name="Hand in", exact=True).press("Enter")
    receipt = page.locator("#receipt").inner_text()

    assert receipt in grader("history", room.folder, "s001").output
    grader("grade", room.folder)
    grader("release", room.folder)
    page.get_by_role("link", name="Assignments").click()
    page.get_by_role("link", name="Homework").click()
    expect(page.locator(".score")).to_have_text("2 of 3 points")
    grades = csv.DictReader((room.folder / "results" / "grades.csv").read_text("utf-8-sig").splitlines())
    assert float(next(grades)["score"]) == 2


def test_a_draft_outlasts_a_lost_connection_and_follows_to_another_device(served, page, other_device):
    open_sheet(served, page, "s001")
    address = page.url
    page.context.set_offline(True)
    field(page, "1a").fill("1.234")
    expect(page.locator("#count")).to_have_text("Not saved")
    hand_in(page)
    expect(page.locator("#message")).to_contain_text("You have no receipt")
    page.context.set_offline(False)
    saved(page)

    page.route("**/draft", lambda route: route.abort())
    field(page, "1b").fill("5.678")
    reopened = page.context.new_page()
    page.close()
    reopened.goto(address)
    expect(field(reopened, "1b")).to_have_value("5.678")
    saved(reopened)
    assert reopened.evaluate("localStorage.length") == 0
    open_sheet(served, other_device, "s001")
    assert [field(other_device, label).input_value() for label in ("1a", "1b")] == ["1.234", "5.678"]
    page.errors[:] = [error for error in page.errors if "net::ERR" not in str(error)]


def test_two_of_a_group_never_overwrite_each_other_unawares(tmp_path, serve, page, other_device):
    folder = tmp_path / "hw1"
    folder.mkdir()
    (folder / "assignment.toml").write_text("groups = true\n" + PROBLEMS)
    generate(folder, [Student("s1", "Ada <i>", group="A"), Student("s2", "Ben", group="A")])
    served = serve(folder)
    open_sheet(served, page, "s2")
    page.route("**/draft", lambda route: route.abort())
    open_sheet(served, other_device, "s1")
    field(other_device, "1a").fill("1.111")
    field(other_device, "1b").fill("2.222")
    saved(other_device)
    held = []  # Or a save in between would show Ada the change before she hands in.
    other_device.route("**/draft", lambda route: route.continue_() if held is None else held.append(route))
    field(page, "1a").fill("9.999")
    page.unroute("**/draft")
    hand_in(page)
    expect(page.locator(".clash")).to_contain_text("Ada <i> wrote:1.111")
    assert [field(page, label).input_value() for label in ("1a", "1b")] == ["9.999", "2.222"]
    assert not receipts_of(folder, "s2")
    page.get_by_role("button", name="Keep what is here").click()
    saved(page)

    other_device.get_by_role("radio").first.check()
    hand_in(other_device)
    waiting, held = held, None
    for route in waiting:
        route.continue_()
    expect(field(other_device, "1a")).to_have_value("9.999")
    expect(other_device.locator("#message")).to_contain_text("the answers have just been changed")
    assert not receipts_of(folder, "s1")
    page.errors[:] = [error for error in page.errors if "net::ERR" not in str(error)]


def test_a_written_answer_with_a_picture_and_a_warning_of_what_is_blank(tmp_path, serve, page):
    room = Classroom(tmp_path / "hw1", PROBLEMS + WRITTEN)
    open_sheet(serve(room.folder), page, "s001")
    prose = "\nTwo lines,\n</textarea><script>alert(1)</script>"
    field(page, "1d").fill(prose)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Attach a picture").click()
    chooser.value.set_files({"name": "plot.png", "mimeType": "image/png", "buffer": b"a plot"})
    expect(page.get_by_role("link", name="plot.png")).to_be_visible()
    page.reload()
    expect(field(page, "1d")).to_have_value(prose)
    hand_in(page)
    expect(page.get_by_role("dialog")).to_contain_text("Still blank: 1a, 1b, 1c")
    page.get_by_role("button", name="Go back").click()
    assert not receipts_of(room.folder, "s001")
    hand_in(page)
    page.get_by_role("button", name="Hand in anyway").click()
    expect(page.locator(".handed")).to_contain_text("<script>alert(1)</script>")
    with page.expect_download() as download:
        page.get_by_role("link", name="plot.png").click()
    assert download.value.path().read_bytes() == b"a plot"


def test_on_a_shared_computer_the_next_student_gets_nothing_of_the_last(served, page):
    open_sheet(served, page, "s001")
    field(page, "1a").fill("1.234")
    saved(page)
    second = page.context.new_page()
    open_sheet(served, second, "s002")
    field(page, "1b").fill("5.678")
    expect(page.locator("#message")).to_contain_text("earlier visit")
    second.reload()
    assert [field(second, label).input_value() for label in ("1a", "1b")] == ["", ""]
    second.get_by_role("button", name="Sign out").click()
    second.get_by_role("link", name="Practise without a link").wait_for()
    second.go_back()
    expect(second.get_by_role("alert")).to_contain_text("Open your personal link")
    page.close()
    page.errors[:] = [error for error in page.errors if "status of 40" not in str(error)]


def test_practice_with_no_link(served, page):
    page.goto(served.url)
    page.get_by_role("link", name="Practise without a link").click()
    page.locator("a[href$='/fit-line/']").click()
    field(page, "1a").fill("-77777.25")
    page.get_by_role("button", name="Check").click()
    expect(field(page, "1a")).to_have_accessible_description(re.compile("Not right"))
    page.get_by_role("button", name="Worked solution").click()
    expect(page.locator("#part-1a")).to_contain_text("-77777.25")
    expect(page.locator("#part-1a")).to_contain_text("Right answer")
