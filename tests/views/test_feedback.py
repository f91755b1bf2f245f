import html
import re
import shutil
from dataclasses import replace

import pytest

from grader.assignment.assignment import open_assignment
from grader.formulas.typeset import plain
from grader.grading.results import feedback_path
from grader.marking.verdicts import Cause, PartResult
from grader.tables.records import Student
from grader.views.feedback.page import feedback_page
from grader.views.feedback.text import feedback_text
from grader.views.worked.parts import typed_answer, worked_parts
from grader.workflows.generate import generate
from grader.workflows.grade import grade

ASSIGNMENT = """
title = "Week <1>"
[[problem]]
exercise = "full-analysis"
ask = ["b1", "b0", "line", "sse", "r2", "se_b1", "reject_b1", "ci_b1", "pi_new"]
"""
HOSTILE = ["<script>alert(1)</script>", "=1+1", "#panic()", "[bold]", "\x1b[31mred", "{score} $x$"]
STUDENTS = ("slipped", "hostile", "copier", "source", "absent", "empty")


def right_answers(assignment, student):
    (variant,) = assignment.variants(student)
    return {part.name: typed_answer(variant, part, assignment.language) for part in variant.parts}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    names = {"hostile": " ".join(HOSTILE), "source": "Made-up Classmate"}
    generate(folder, [Student(student, names.get(student, "")) for student in STUDENTS], seed=1)
    assignment = open_assignment(folder)
    key = assignment.variants("slipped")[0].keys.number
    slope = -key("b1")
    files = {
        "slipped": {
            "b1": f"{slope:.6g}",
            "b0": f"{key('y_mean') - slope * key('x_mean'):.6g}",
            "ci_b1": "[1, 2]",
        },
        "hostile": dict(zip(["b1", "b0", "line", "sse", "r2", "se_b1"], HOSTILE, strict=True)) | {"<b>": "1"},
        "copier": right_answers(assignment, "source"),
        "source": right_answers(assignment, "source"),
        "empty": {},
    }
    for student, answers in files.items():
        lines = [f"student = {student}", *(f"1.{part} = {typed}" for part, typed in answers.items())]
        (folder / "submissions" / f"{student}.txt").write_text("\n".join(lines), "utf-8")
    return assignment, {result.id: result for result in grade(folder).results.students}


def page_of(graded, student):
    return feedback_path(graded[0].folder, student).read_text("utf-8")


def words(page):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


def test_full_feedback_explains_a_slip(graded):
    assignment, results = graded
    page, (slope, intercept, *_) = page_of(graded, "slipped"), results["slipped"].parts
    assert (slope.mistake, intercept.follows_from) == ("wrong_sign", ("1.b1",))
    right = plain(
        worked_parts(assignment.variants("slipped")[0], assignment.language)[0].answers[0],
        assignment.language,
    )
    for expected in (
        "1 of 9 points",
        f"You wrote {slope.typed} Right answer",
        slope.message,
        "from your slip in 1a",
        "Your line and the right one",
        "Right interval",
        right.removeprefix("−"),
    ):
        assert expected in words(page)
    assert "<mfrac>" in page and "http" not in page.replace("http-equiv", "").replace("http://www.w3.org", "")


@pytest.mark.parametrize("level", ["hints", "scores"])
def test_lower_levels_do_not_depend_on_any_key(graded, level):
    assignment, results = graded
    result = results["slipped"]
    page = feedback_page(assignment, result, level)
    keyless = replace(result, parts=tuple(replace(part, key=()) for part in result.parts))
    assert feedback_page(assignment, keyless, level) == page
    own = {abs(number) for part in result.parts for number in part.numbers}
    printed = {float(number) for number in re.findall(r"\d+\.\d+", words(page)) if len(number) > 4} - own
    keys = [abs(key) for part in result.parts for key in part.key]
    assert not [number for number in printed for key in keys if abs(number - key) < key / 1000]
    assert page.count("<polyline") == (level == "hints")  # the student's own line alone
    assert "Worked solution" not in page and "Right answer" not in page
    assert (result.parts[0].message in words(page)) == (level == "hints")


@pytest.mark.parametrize("level", ["full", "hints", "scores"])
def test_no_page_shows_a_classmate(graded, level):
    assignment, results = graded
    assert results["copier"].copied_from == "source"
    parts = tuple(replace(part, override="as source has it") for part in results["copier"].parts)
    page = feedback_page(assignment, replace(results["copier"], parts=parts, override="ask source"), level)
    assert "source" not in page and "Classmate" not in page and "copied" not in page


@pytest.mark.parametrize(
    ("student", "says"), [("absent", "No answers were received"), ("empty", "not a zero")]
)
def test_a_student_who_may_still_hand_in_gets_no_solution(graded, student, says):
    page = page_of(graded, student)
    assert says in page and "<math>" not in page and "points" not in words(page)


@pytest.mark.parametrize("level", ["full", "hints", "scores"])
def test_names_and_answers_stay_text(graded, level):
    page = feedback_page(graded[0], graded[1]["hostile"], level)
    assert "<script" not in page and "<b>" not in page and "\x1b" not in page and "Week &lt;1&gt;" in page
    for text in HOSTILE:
        assert words(page).count(text.replace("\x1b", "\\x1b")) >= 2  # in the name, and as an answer


def test_overrides_and_penalties_are_explained(graded):
    assignment, results = graded
    first, *rest = results["slipped"].parts
    changed = replace(results["slipped"], parts=(replace(first, score=1, override=""), *rest), penalty=0.5)
    text = words(feedback_page(assignment, changed))
    assert "Marked by your instructor" in text and first.message not in text and "late: 0.5" in text
    by_hand = replace(results["absent"], status="graded", score=7, override="on paper")
    assert "7 of 9 points Your instructor set this total." in words(feedback_page(assignment, by_hand))


def test_a_page_that_fails_does_not_stop_the_class(graded, monkeypatch, tmp_path):
    shutil.copytree(graded[0].folder, tmp_path / "week")
    feedback_path(tmp_path / "week", "source").unlink()
    monkeypatch.setattr("grader.views.feedback.page.worked_parts", lambda *_, **__: 1 / 0)
    results = grade(tmp_path / "week").results
    assert {result.id: result for result in results.students} == graded[1]
    assert any(item.student == "source" and "scores only" in item.reason for item in results.attention)
    assert "9 of 9 points" in feedback_path(tmp_path / "week", "source").read_text("utf-8")


@pytest.fixture
def with_prose(graded, monkeypatch):
    """The slipped student's result, as if their first part were a written one."""
    assignment, results = graded
    paper = assignment.paper("slipped")
    (problem,) = paper.sheet.problems
    outlines = (replace(problem.parts[0], kind="written"), *problem.parts[1:])
    sheet = replace(paper.sheet, problems=(replace(problem, parts=outlines),))
    monkeypatch.setattr(type(assignment), "paper", lambda *_: replace(paper, sheet=sheet))
    prose = "\n".join([*HOSTILE, "word " * 300 + "end"])

    def result(status, verdict, score):
        part = PartResult("1.b1", prose, verdict, score, 1)
        said = {"1.b1": "Say <i>why</i>.\nGood start."}
        return replace(
            results["slipped"], status=status, comments=said, parts=(part, *results["slipped"].parts[1:])
        )

    return assignment, result


@pytest.mark.parametrize("level", ["full", "scores"])
def test_prose_is_shown_whole_as_text_with_its_comment(with_prose, level):
    assignment, result = with_prose
    page = feedback_page(assignment, result("graded", "partial", 0.5), level)
    assert "<script" not in page and "<i>why" not in page and "\x1b" not in page
    assert "0.5 of 1" in words(page) and "word end Comment: Say <i>why</i>. Good start." in words(page)
    assert page.count('id="part-1a"') == 1 and "=1+1\n#panic()" in page


def test_unmarked_prose_is_no_zero_and_releases_nothing(with_prose):
    assignment, result = with_prose
    text = words(feedback_page(assignment, result("needs-review", "unmarked", 0)))
    assert "1a Not marked yet" in text and "word end" in text and "not a zero" in text
    assert "of 1" not in text and "Right answer" not in text and "Good start" not in text


def test_a_cause_is_named_once_with_the_parts_that_follow_from_it(graded):
    assignment, results = graded
    cause = Cause("data", "row_skipped", "1.b0", "Row 4 is left out.")
    made = {
        "1.b1": {"verdict": "correct", "score": 1, "message": ""},
        "1.b0": {"verdict": "wrong", "score": 0, "message": cause.message, "cause": cause},
    }
    follows = {"verdict": "follow-through", "score": 1, "message": "It follows from 1.b0.", "cause": cause}
    parts = tuple(replace(part, **made.get(part.id, follows)) for part in results["slipped"].parts)
    text = words(feedback_page(assignment, replace(results["slipped"], parts=parts)))
    assert text.index(cause.message) < text.index("Data No.") < text.index("1c, 1d")
    assert text.count(cause.message) == text.count("It follows from 1b.") == 1
    assert text.index(cause.message) < text.index("1c, 1d, 1e, 1f, 1g, 1h, 1i:") < text.index("1a Slope")


@pytest.mark.parametrize("level", ["full", "scores"])
def test_adjustments_comments_and_excuses_reach_the_student(graded, level):
    assignment, results = graded
    said = {"": "See me <soon>.", "1.b1": "Mind the sign.", "1.b0": "Well carried."}
    changed = replace(results["slipped"], adjustment=-0.5, comments=said)
    for text in words(feedback_page(assignment, changed, level)), feedback_text(assignment, changed):
        assert "Points taken off by your instructor: 0.5." in text
        assert [text.count(comment) for comment in said.values()] == [1, 1, 1]
    excused = replace(results["slipped"], status="excused", score=None, override="in hospital")
    text = words(feedback_page(assignment, excused, level))
    assert "You are excused" in text and "hospital" not in text and "Right answer" not in text
