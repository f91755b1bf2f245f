"""The demo course's term page, in a real browser."""

import pytest

from grader.common.errors import GraderError
from grader.views.term.mistakes import persistent_mistakes
from grader.workflows.demo_course import demo_course


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, demo_course(folder).table


@pytest.fixture
def term(page, demo):
    page.goto((demo[0] / "results" / "term.html").as_uri())
    return page


def names(page):
    return [name.split()[0] for name in page.locator("#roll tbody tr:visible th").all_inner_texts()]


def test_mistakes_that_persist_are_counted_by_assignment_with_who_repeats_them(demo):
    found = {each.about: each for each in persistent_mistakes(demo[1])}
    assert set(found) == {"Coefficient of determination", "Intercept of the least-squares line"}
    root = found["Coefficient of determination"]
    assert (root.counts, [student.id for student in root.repeaters]) == ((2, 4, 2, 0), ["s003", "s005"])


def test_the_demo_leaves_a_folder_that_is_not_its_own(tmp_path):
    (tmp_path / "thesis.txt").write_text("")
    with pytest.raises(GraderError, match="left as it is"):
        demo_course(tmp_path)


def test_students_can_be_searched_narrowed_and_sorted(term):
    term.fill("#search", "S004")
    assert names(term) == ["Dan"]
    term.fill("#search", "")
    term.select_option("#group", "open")
    assert names(term) == ["Eva", "Finn", "Gia", "Hugo"]
    term.get_by_role("button", name="hw1").click()
    assert names(term)[:2] == ["Finn", "Eva"]
    term.locator("#mistakes li", has_text="Coefficient of determination").get_by_role("link").click()
    assert sorted(names(term)) == ["Cleo", "Eva"]


def test_a_grade_opens_the_students_answers(term):
    term.locator("#roll tr", has_text="Cleo").get_by_role("link").nth(1).click()
    assert "A single value is harder to predict" in term.inner_text("main")


@pytest.mark.parametrize("width", [360, 1280])
def test_no_grade_is_cut_off(term, width):
    term.set_viewport_size({"width": width, "height": 700})
    assert "1o is not marked yet" in term.inner_text("#open")
    edges = term.locator("td:visible").evaluate_all("all => all.map(td => td.getBoundingClientRect().right)")
    assert max(edges) < width == term.evaluate("document.documentElement.scrollWidth")
