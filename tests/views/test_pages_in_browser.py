"""The feedback, the report and the instructor's view of a student in a browser, and what all pages share."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from grader.assignment.assignment import open_assignment
from grader.bank.library import Library
from grader.grading.results import feedback_path, report_path
from grader.submission.records import OpenItem
from grader.views.feedback.page import feedback_context, feedback_page
from grader.views.pages import environment
from grader.views.report.page import report_context, report_page
from grader.views.report.student import student_context
from grader.views.sheet.handouts import sheet_context
from grader.views.sheet.page import shown_sheet
from grader.workflows.grade import grade
from tests.classroom import Classroom, problem

UNFOLD = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
CUT_OFF = """[document.documentElement, ...document.querySelectorAll('.scroll, pre, .equation, .option')]
  .filter(box => box.scrollWidth > box.clientWidth + 1)
  .map(box => box.textContent.replace(/\\s+/g, ' ').slice(0, 90))"""
BROKEN = """[...document.querySelectorAll('code')].filter(code => /^[-\\d,]+$/.test(code.textContent))
  .filter(code => code.getClientRects().length > 1).map(code => code.textContent)"""
BRIGHTNESS = """['backgroundColor', 'color'].map(
  side => getComputedStyle(document.body)[side].match(/\\d+/g).reduce((sum, part) => sum + +part, 0) / 3)"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The first student has z for t, and the second has everything right."""
    toml = problem(exercise="fit-line") + problem(exercise="full-analysis", level=0.95)
    room = Classroom(tmp_path_factory.mktemp("class"), toml)
    room.submit("s001", room.key("s001") | {"2.t_crit": "1.960", "2.pi_new": "[1, 2]"})
    room.submit("s002", room.key("s002"))
    return open_assignment(room.folder), grade(room.folder).results


def test_feedback_starts_with_what_went_wrong_and_right_answers_unfold(page, graded):
    assignment = graded[0]
    labels = assignment.paper("s001").sheet.labels
    page.goto(feedback_path(assignment.folder, "s001").as_uri())
    wrong, right = page.locator(f"#part-{labels['2.t_crit']}"), page.locator("#part-1a")
    assert page.locator(".part, .brief").first.get_attribute("id") == wrong.get_attribute("id")
    assert wrong.locator(".note").bounding_box()["y"] < 700
    assert page.inner_text("main").count("normal distribution") == 1
    assert right.bounding_box()["height"] < wrong.bounding_box()["height"] / 5
    right.locator("summary").press("Enter")
    expect(right.locator(".equation").first).to_be_visible()
    page.evaluate(UNFOLD)
    text = page.inner_text("body")
    assert [word for word in (*labels, "z_for_t") if word in text] == []
    assert page.locator("a[href^='#']").evaluate_all("all => all.every(a => document.querySelector(a.hash))")


def test_the_report_leads_to_a_students_key_range_and_reason(page, graded):
    assignment = graded[0]
    labels = assignment.paper("s001").sheet.labels
    page.goto(report_path(assignment.folder).as_uri())
    assert [word for word in (*labels, "z_for_t", "z for t") if word in page.inner_text("body")] == []
    page.locator("#mistakes").get_by_role("link", name="s001").first.click()
    part = page.locator(f"#part-{labels['2.t_crit']}")
    typed, key, accepted = part.locator("dd").all_inner_texts()
    low, high = map(float, accepted.split(" to "))
    right = assignment.variants("s001")[1].keys.number("t_crit")
    assert typed == "1.960" and float(key) == pytest.approx(right, abs=1e-3)
    assert 1.96 < low < right < high < 1.05 * right
    expect(part).to_contain_text("normal distribution")
    page.get_by_role("link", name="Their feedback").click()
    expect(page.locator("#wrong")).to_be_visible()


def test_a_report_of_a_thousand_is_searched_sorted_and_narrowed(page, graded, tmp_path):
    assignment, results = graded
    slipped, right, missing = results.students
    others = [replace((right, missing)[n % 10 == 0], id=f"t{n}", name=f"Made Up {n}") for n in range(999)]
    items = tuple(OpenItem(f"file-{n}.pdf", "It is a PDF.", f"t{n}") for n in range(17))
    students = (replace(slipped, name="Søren Ågren"), *others)
    (tmp_path / "report.html").write_text(
        report_page(assignment, replace(results, students=students, attention=items)), "utf-8"
    )
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#attention li:visible")).to_have_count(17)
    expect(page.locator("#attention li").last).to_contain_text("Made Up 16 (t16)")
    rows, show = page.locator("#roll tbody tr:not([hidden])"), page.locator("#group")
    page.fill("#search", "AGREN, soren")
    expect(rows).to_have_text([re.compile("Søren Ågren")])
    page.click("[data-group=missing]")
    expect(page.locator("#found")).to_have_text("Showing 100 of 1000")
    for group, count in ("open", 17), ("m1", 1), ("graded", 900):
        show.select_option(group)
        expect(rows).to_have_count(count)
    page.locator("th button", has_text="Score").press("Enter")
    expect(rows.first).to_contain_text("Søren")
    page.locator("th button", has_text="Score").press("Enter")
    expect(rows.last).to_contain_text("Søren")
    expect(page.locator("[aria-sort=descending]")).to_have_text("Score")
    page.locator("th button", has_text="Name").press("Enter")
    expect(rows.nth(1)).to_contain_text("Made Up 2t2")


def test_pages_follow_a_dark_screen_and_print_light(page, graded):
    folder = graded[0].folder
    for path in (
        "handouts/s001/sheet.html",
        "results/feedback/s001.html",
        "results/students/s001.html",
        "results/report.html",
    ):
        page.goto((folder / path).as_uri())
        page.emulate_media(color_scheme="dark", media="screen")
        ground, ink = page.evaluate(BRIGHTNESS)
        assert ground < 40 and ink > 200
        assert page.evaluate(CUT_OFF) == []
        page.emulate_media(media="print")
        assert page.evaluate(BRIGHTNESS)[1] < 60


def test_a_server_can_extend_each_page_under_a_strict_policy(page, graded, tmp_path):
    assignment, results = graded
    language, first = assignment.language, results.students[0]
    items = (OpenItem("a.pdf", "It is a PDF.", "s001"),)
    sheet = sheet_context(shown_sheet(assignment, assignment.paper("s001")), language)
    pages = {
        "sheet/page.html": ("buttons", sheet | {"typed": {"1.b1": '"><b>'}}),
        "feedback/page.html": ("actions", feedback_context(assignment, first)),
        "report/page.html": ("item_actions", report_context(assignment, replace(results, attention=items))),
        "report/student.html": ("item_actions", student_context(assignment, first, items)),
    }
    policy = "<meta http-equiv=Content-Security-Policy content=\"default-src 'nonce-abc'; img-src data:\">"
    for number, (template, (block, context)) in enumerate(pages.items()):
        button = "<button id=own>{{ item.file if item is defined }}</button>"
        own = f'{{% extends "{template}" %}}{{% block {block} %}}{button}{{% endblock %}}'
        (tmp_path / f"{number}.html").write_text(own)
        html = environment(language, tmp_path).get_template(f"{number}.html").render(context, nonce="abc")
        (tmp_path / "served.html").write_text(html.replace("<title>", f"{policy}<title>", 1), "utf-8")
        page.goto((tmp_path / "served.html").as_uri())
        expect(page.locator("#own")).to_have_text("a.pdf" * (block == "item_actions"))
        assert page.evaluate("getComputedStyle(document.body).maxWidth") != "none"
        if block == "buttons":
            expect(page.locator('[name="1.b1"]')).to_have_value('"><b>')


def test_no_exercise_has_a_number_cut_off_on_a_phone(page, tmp_path):
    exercises = "".join(problem(exercise=name) for name in Library().exercise_paths)
    rows = (
        f"{n * 7 % 11}.25,{1000 + n * n}.5,{n * 5 % 7}00.5,{'ab'[n % 2]}ype,{n * 3 % 13}1.125\n"
        for n in range(14)
    )
    (tmp_path / "wide.csv").write_text("consumption,weight,horsepower,gearbox,displacement\n" + "".join(rows))
    model = "consumption ~ weight + horsepower + gearbox + displacement"
    exercises += problem(data="wide.csv", model=model, ask=["b1", "se_b2", "p_b3", "ci_b4", "r2"])
    room = Classroom(tmp_path, 'language = "da"\n' + exercises, count=1)
    room.submit("s001", room.key("s001"))
    result = room.grade()["s001"]
    (tmp_path / "feedback.html").write_text(feedback_page(open_assignment(tmp_path), result), "utf-8")
    (tmp_path / "scores.html").write_text(feedback_page(open_assignment(tmp_path), result, "scores"), "utf-8")
    cut_off = []
    for path in "handouts/s001/sheet.html", "scores.html", "feedback.html":
        page.goto((tmp_path / path).as_uri())
        page.evaluate(UNFOLD)
        cut_off += page.evaluate(CUT_OFF) + page.evaluate(BROKEN)
    assert not cut_off, "\n".join(cut_off)
    assert not re.findall(r"\d,\d{13,}", page.inner_text("main"))
