import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from grader.tables.records import Student
from grader.workflows.generate import generate
from tests.classroom import Classroom, problem

EXERCISES = ("full-analysis", "anova-blanks", "model", "formulas", "read-graph", "read-r-output", "fit-line")
NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('refused') }})"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if not program and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    assert program, "CI must install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    toml = 'language = "da"\n' + "".join(problem(exercise=name) for name in EXERCISES)
    return Classroom(tmp_path_factory.mktemp("class"), toml, count=2)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 360, "height": 700})
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield page
    context.close()
    assert not errors


def visit(page, room, student="s001"):
    page.goto((room.folder / "handouts" / student / "sheet.html").as_uri())


def field(page, part):
    return page.locator(f'.answer[name="{part}"]')


def downloaded(page, selector="#save"):
    with page.expect_download() as download:
        page.click(selector)
    return download.value.path().read_bytes()


def load(page, content):
    page.evaluate("document.getElementById('message').textContent = ''")
    page.set_input_files("#file", {"name": "answers.txt", "mimeType": "text/plain", "buffer": content})
    expect(page.locator("#message")).not_to_be_empty()


def test_fill_in_reload_save_grade_and_load_again(page, room):
    visit(page, room)
    assert downloaded(page) == (room.folder / "handouts/s001/answers.txt").read_bytes()
    for part, answer in room.key("s001").items():
        if field(page, part).is_visible():
            field(page, part).fill(answer)
        else:
            for letter in answer.split(", "):
                page.locator(f'[name="pick-{part}"][value="{letter or "none"}"]').dispatch_event("click")
    ticked = page.locator(":checked").count()
    page.reload()
    saved = downloaded(page)
    (room.folder / "submissions" / "answers.txt").write_bytes(saved)
    student = room.grade()["s001"]
    assert student.score == student.max_score > 40
    assert not room.graded.results.attention

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(field(page, "1.b1")).to_be_empty()
    load(page, saved)
    assert page.locator(":checked").count() == ticked > 0
    assert downloaded(page) == saved


def test_a_draft_belongs_to_one_sheet_and_reaches_a_second_tab(page, room):
    visit(page, room)
    other = page.context.new_page()
    visit(other, room)
    field(page, "1.b1").fill("0,5")
    expect(field(other, "1.b1")).to_have_value("0,5")
    visit(page, room, "s002")
    expect(field(page, "1.b1")).to_be_empty()


def test_a_browser_that_refuses_storage_says_so_and_still_saves(page, room):
    page.add_init_script(NO_STORAGE)
    visit(page, room)
    field(page, "1.b1").fill("$& 1,5")
    expect(page.locator("#message")).not_to_be_empty()
    assert b"\n1.b1 = $& 1,5\n" in downloaded(page)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edited_file_loads_as_typed(page, room, encoding):
    visit(page, room)
    load(page, "1.ci_b1=2 ± 1\r\n2.reject_f = forkast\r\nslope = 3\r\n".encode(encoding))
    expect(field(page, "2.reject_f")).to_be_visible()
    expect(page.locator("#message")).to_contain_text("3")
    assert {"1.ci_b1 = 2 ± 1", "2.reject_f = forkast"} <= set(downloaded(page).decode().split("\n"))


def test_loading_never_replaces_work_unasked(page, room):
    visit(page, room)
    field(page, "1.b1").fill("1")
    load(page, (room.folder / "handouts/s002/answers.txt").read_bytes().replace(b"1.b0 = ", b"1.b0 = 7"))
    expect(field(page, "1.b0")).to_be_empty()
    with page.expect_event("dialog") as asked:
        page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"1.b1 = 2"})
    asked.value.dismiss()
    expect(field(page, "1.b1")).to_have_value("1")


def test_none_of_these_excludes_the_other_options(page, room):
    visit(page, room)
    part = page.locator("fieldset:has([type=checkbox])").first
    for value, answer in ("a", "a"), ("c", "a, c"), ("none", "none"), ("b", "b"):
        part.locator(f"[value={value}]").check()
        expect(part.locator(".answer")).to_have_value(answer)


def test_the_data_are_downloaded_and_copied(page, room):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, room)
    content = (room.folder / "handouts/s001/data-1.csv").read_bytes()
    assert downloaded(page, "[data-download='data-1.csv']") == content
    page.click("[data-copy='data-1.csv']")
    expect(page.locator("#message")).not_to_be_empty()
    assert page.evaluate("navigator.clipboard.readText()") == content.decode("utf-8-sig").replace(";", "\t")


def test_the_page_fits_a_phone_and_every_field_and_link_is_tied_up(page, room):
    visit(page, room)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("form input").evaluate_all("all => all.every(input => input.labels.length == 1)")
    links = page.locator("a.blank").evaluate_all(
        "all => all.map(a => !!document.getElementById(a.hash.slice(1)))"
    )
    assert links and all(links)
    field(page, "1.b1").press("Enter")
    expect(field(page, "1.b0")).to_be_focused()


def test_names_and_titles_stay_text(page, tmp_path):
    text = "</script><script>window.ran = 1</script><!-- {count}"
    room = Classroom(tmp_path, f'title = "{text}"\n' + problem(exercise="fit-line"), count=1)
    generate(tmp_path, [Student("x", text)])
    visit(page, room, "x")
    assert page.inner_text("h1") == page.inner_text("bdi >> nth=0") == text
    assert page.evaluate("window.ran") is None
    assert text in downloaded(page).decode()
