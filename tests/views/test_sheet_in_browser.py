import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from grader.assignment.assignment import open_assignment
from grader.common import limits
from grader.submission.containers.plain_text import read_lines
from grader.submission.reading import read_answers
from grader.tables.records import Student
from grader.views.sheet.handouts import handout_files, saved_name
from grader.views.sheet.page import shown_sheet
from grader.workflows.generate import generate
from tests.classroom import Classroom, problem

EXERCISES = ("full-analysis", "anova-blanks", "model", "formulas", "read-graph", "read-r-output", "fit-line")
NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('refused') }})"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    toml = 'language = "da"\n' + "".join(problem(exercise=name) for name in EXERCISES)
    return Classroom(tmp_path_factory.mktemp("class"), toml, count=2)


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
    page.check("#keep")
    for part, answer in room.key("s001").items():
        if field(page, part).is_visible():
            field(page, part).fill(answer)
        else:
            for letter in answer.split(", "):
                page.locator(f'[name="pick-{part}"][value="{letter or "none"}"]').dispatch_event("click")
    ticked = page.locator("form :checked").count()
    page.reload()
    saved = downloaded(page)
    (room.folder / "submissions" / "Homework-s001.txt").write_bytes(saved)
    student = room.grade()["s001"]
    assert student.score == student.max_score > 40
    assert not room.graded.results.attention

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(field(page, "1.b1")).to_be_empty()
    load(page, saved)
    assert page.locator("form :checked").count() == ticked > 0
    assert downloaded(page) == saved


def test_a_draft_belongs_to_one_sheet_and_reaches_a_second_tab(page, room):
    visit(page, room)
    other = page.context.new_page()
    visit(other, room)
    page.check("#keep")
    field(page, "1.b1").fill("0,5")
    expect(field(other, "1.b1")).to_have_value("0,5")
    visit(page, room, "s002")
    expect(field(page, "1.b1")).to_be_empty()


def test_a_browser_that_refuses_storage_says_so_and_still_saves(page, room):
    page.add_init_script(NO_STORAGE)
    visit(page, room)
    field(page, "1.b1").fill("$& 1,5")
    page.click("#keep")
    expect(page.locator("#message")).to_contain_text("ingen kladde")
    expect(page.locator("#keep")).not_to_be_checked()
    page.click("#save")
    assert b"\n1.b1 = $& 1,5\n" in downloaded(page, "#anyway")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edited_file_loads_as_typed(page, room, encoding):
    visit(page, room)
    load(page, "1.ci_b1=2 ± 1\r\n2.reject_f = forkast\r\nslope = 3\r\n".encode(encoding))
    expect(field(page, "2.reject_f")).to_be_visible()
    expect(page.locator("#message")).to_contain_text("3")
    page.click("#save")
    assert {"1.ci_b1 = 2 ± 1", "2.reject_f = forkast"} <= set(
        downloaded(page, "#anyway").decode().split("\n")
    )


@pytest.mark.parametrize("who", ["student = s001 # Anna", 'Student: "S001"', "student =  # me"])
def test_a_file_loads_however_it_names_its_student_and_parts(page, room, who):
    visit(page, room)
    load(page, f"{who}\n1.B1 = 2\n2a: 7\n".encode())
    expect(field(page, "1.b1")).to_have_value("2")
    expect(page.locator("#part-2a .answer")).to_have_value("7")


def test_the_next_student_finds_nothing_unless_a_draft_was_asked_for(page, room):
    visit(page, room)
    field(page, "1.b1").press_sequentially("0,5")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    with page.expect_event("dialog") as leaving:
        page.evaluate("setTimeout(() => location.reload())")
    assert leaving.value.type == "beforeunload"
    with page.expect_navigation():
        leaving.value.accept()
    expect(field(page, "1.b1")).to_be_empty()


def test_a_draft_can_be_given_up_or_cleared(page, room):
    visit(page, room)
    field(page, "1.b1").fill("0,5")
    page.check("#keep")
    page.uncheck("#keep")
    assert page.evaluate("localStorage.length") == 0
    page.check("#keep")
    page.reload()
    expect(field(page, "1.b1")).to_have_value("0,5")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#clear")
    expect(field(page, "1.b1")).to_be_empty()
    assert page.evaluate("localStorage.length") == 0


def test_each_student_and_homework_saves_under_a_name_of_its_own(page, room):
    for student in "s001", "s002":
        visit(page, room, student)
        with page.expect_download() as download:
            page.click("#save")
        assert download.value.suggested_filename == f"Homework-{student}.txt"
        expect(page.locator("#message")).to_contain_text(f"Homework-{student}.txt")


def test_a_title_in_the_file_name_is_not_taken_for_a_classmate(tmp_path):
    room = Classroom(tmp_path, 'title = "Uge 3: s002/ø"\n' + problem(exercise="fit-line"), count=2)
    assignment = open_assignment(tmp_path)
    name = saved_name(shown_sheet(assignment, assignment.paper("s001")))
    room.submit("s001", room.key("s001"), name)
    assert (name, room.grade()["s001"].percent) == ("Uge3S002Ø-s001.txt", 100)


@pytest.mark.parametrize(("part", "text"), [("1.b1", "0.27 or 0.28"), ("1.b1", "O.5"), ("1.ci_b1", "0,24")])
def test_a_doubtful_answer_is_pointed_out_before_saving(page, room, part, text):
    visit(page, room)
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    field(page, part).fill(text)
    expect(page.locator("#count")).to_contain_text("Besvaret: 0 af")
    page.click("#save")
    expect(page.locator("#message")).to_contain_text(field(page, part).get_attribute("data-label"))
    expect(field(page, part)).to_be_focused()
    expect(field(page, part)).to_have_accessible_description(re.compile("måske ikke læses"))
    assert f"{part} = {text}\n" in downloaded(page, "#anyway").decode()
    assert len(downloads) == 1
    field(page, part).fill("[1; 2]" if "ci" in part else "1,5")
    expect(field(page, part)).to_have_attribute("aria-invalid", "false")
    expect(page.locator("#count")).to_contain_text("Besvaret: 1 af")


def test_a_preview_that_blocks_downloads_says_so_and_offers_the_text(page, room):
    page.set_content('<iframe sandbox="allow-scripts" width="340" height="650"></iframe>')
    html = (room.folder / "handouts/s001/sheet.html").read_text("utf-8")
    page.locator("iframe").evaluate("(frame, html) => frame.srcdoc = html", html)
    preview = page.frame_locator("iframe")
    expect(preview.locator("#preview")).to_be_visible()
    field(preview, "1.b1").fill("0,5")
    preview.locator("#save").click()
    expect(preview.locator("#message")).to_contain_text("blokeret")
    expect(preview.locator("#text")).to_be_visible()
    assert "\n1.b1 = 0,5\n" in preview.locator("#text").input_value()
    page.errors[:] = [error for error in page.errors if "Download is disallowed" not in str(error)]


def test_a_choice_is_cleared_by_keyboard(page, room):
    visit(page, room)
    part = page.locator("fieldset:has([type=radio])").first
    part.locator("[value=a]").press("Space")
    expect(part.locator(".answer")).to_have_value("a")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(part.locator(".answer")).to_have_value("")
    expect(part.locator(":checked")).to_have_count(0)
    expect(part.locator("[value=a]")).to_be_focused()


def test_prose_is_saved_whole_read_as_typed_and_loaded_again(page, room, tmp_path):
    assignment = open_assignment(room.folder)
    paper = assignment.paper("s001")
    first, *rest = paper.sheet.problems
    parts = tuple(replace(part, kind="written") if part.id == "1.b1" else part for part in first.parts)
    sheet = replace(paper.sheet, problems=(replace(first, parts=parts), *rest))
    path = tmp_path / "sheet.html"
    path.write_text(handout_files(assignment, replace(paper, sheet=sheet))["sheet.html"], "utf-8")
    page.goto(path.as_uri())
    prose = "Fordi :-)\n\n# 1.b0 = 7\n>>>\nstudent = s002\n1.b0 = \n</textarea> $& >>>>"
    field(page, "1.b1").fill("x" * (limits.WRITTEN_LENGTH + 1))
    expect(field(page, "1.b1")).to_have_accessible_description(re.compile("Forkort det"))
    field(page, "1.b1").fill(prose)
    field(page, "1.b0").fill("3")
    saved = downloaded(page)
    answers = read_answers(read_lines(saved.decode()).entries, sheet).by_part
    assert (answers["1.b1"].reading.text, answers["1.b0"].typed) == (prose, "3")
    page.reload()
    load(page, saved)
    expect(field(page, "1.b1")).to_have_value(prose)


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
