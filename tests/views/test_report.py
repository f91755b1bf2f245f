import re
from dataclasses import replace
from html import unescape
from urllib.parse import unquote

import numpy as np
import pytest
from typer.testing import CliRunner

from grader.assignment.assignment import open_assignment
from grader.cli.app import app
from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import Cause, PartResult
from grader.submission.records import OpenItem
from grader.tables.records import Student
from grader.views.pages import render_page
from grader.views.report.class_statistics import part_statistics
from grader.views.report.page import report_page
from grader.views.report.student import student_context, student_page
from grader.workflows.generate import generate
from grader.workflows.grade import grade
from grader.workflows.history import history_of
from tests.classroom import Classroom, problem

HOSTILE = "<script>alert(1)</script>"
IDS = ["a+b@example.org", "007", "å #1%20'"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "assignment.toml").write_text(
        f'title = "{HOSTILE}"\nlanguage = "da"\n[[problem]]\nexercise = "fit-line"\n', "utf-8"
    )
    generate(tmp_path, [Student(id, HOSTILE) for id in IDS], seed=1)
    return tmp_path


def text_of(page):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.S)).split())


def report(folder):
    return (folder / "results" / "report.html").read_text("utf-8")


def test_a_class_that_has_handed_in_nothing(folder):
    grade(folder)
    assert "0 of 3 students graded" in text_of(report(folder))
    assert "re-teach" not in text_of(report(folder)).lower()


def test_every_link_opens_a_file_and_outside_text_stays_text(folder):
    (folder / "submissions" / "007.txt").write_text(f"student = 007\n1.b1 = {HOSTILE}\n1.b0 = 1\n")
    (folder / "overrides.csv").write_text(f"student,part,score,note\n007,1.b0,1,{HOSTILE}\n")
    grade(folder)
    page = report(folder)
    links = {unquote(unescape(link)) for link in re.findall(r'<a href="([^#"][^"]*)"', page)}
    assert links >= {f"students/{id}.html" for id in IDS}
    assert all((folder / "results" / link).is_file() for link in links)
    assert HOSTILE not in page + (folder / "results/students/007.html").read_text("utf-8")
    assert f"1g set to 1 of 1. {HOSTILE}" in text_of(page)


def test_hints_are_in_english_and_lateness_is_shown(folder):
    part = PartResult("1.b1", "2", "wrong", 0, 1, mistake="x_y_swapped", message="På dansk.")
    late = StudentResult("007", "graded", 3, 9, parts=(part,), late=True, penalty=0.5)
    students = (replace(late, submitted="2027-02-02T08:15:00+01:00"),)
    assignment = open_assignment(folder)
    text = text_of(report_page(assignment, Results(1, students, (OpenItem("x.pdf", "A PDF."),))))
    assert "regression of x on y" in text and "På dansk" not in text
    assert "Handed in 2027-02-02 08:15+01:00. Points taken off: 0.5." in text
    assert text.index("A PDF.") < text.index("What to re-teach")


def test_a_run_without_feedback_updates_the_tables_and_leaves_no_outdated_report(folder):
    grade(folder)
    (folder / "overrides.csv").write_text("student,part,score,note\n007,,5,oral\n")
    grade(folder, feedback=False)
    assert not (folder / "results" / "report.html").exists()
    assert ",graded,5,9," in (folder / "results" / "grades.csv").read_text("utf-8")


def student(id, verdicts, **more):
    parts = tuple(
        PartResult(f"1.p{i}", "", verdict, float(verdict in ("correct", "follow-through")), 1)
        for i, verdict in enumerate(verdicts)
    )
    return StudentResult(id, "graded", sum(p.score for p in parts), len(parts), parts=parts, **more)


def test_difficulty_and_discrimination():
    scores = np.random.default_rng(1).integers(0, 2, (30, 4))
    students = [student(str(i), ["correct" if s else "wrong" for s in row]) for i, row in enumerate(scores)]
    first = part_statistics(Results(1, tuple(students), ()))[0]
    assert first.difficulty == pytest.approx(scores[:, 0].mean())
    assert first.discrimination == pytest.approx(np.corrcoef(scores[:, 0], scores[:, 1:].sum(axis=1))[0, 1])


def test_an_error_counts_where_it_was_made_and_copies_do_not_count():
    students = student("a", ["wrong", "follow-through"]), student("b", ["wrong", "wrong"], copied_from="a")
    assert [(len(p.answers), p.stumbled) for p in part_statistics(Results(1, students, ()))] == [
        (1, 1),
        (1, 0),
    ]


def test_what_to_reteach_is_ranked_by_the_share_of_those_asked(folder):
    def answered(id, **verdicts):
        parts = tuple(
            PartResult(f"1.{name}", "", v, float(v == "correct"), 1) for name, v in verdicts.items()
        )
        return StudentResult(id, "graded", 1, 2, parts=parts)

    few = [answered("007", sxx="correct", b1="blank")] * 2
    many = [answered("007", sxx=verdict) for verdict in ("blank",) * 3 + ("correct",) * 5]
    text = text_of(report_page(open_assignment(folder), Results(1, (*few, *many), ())))
    assert text.index("Slope of the least-squares line 2 of 2") < text.index("from its mean 3 of 10")


@pytest.mark.parametrize("level", ["full", "scores"])
def test_the_view_of_a_student_is_whole_at_any_feedback_level(tmp_path, level):
    toml = f'feedback = "{level}"\nlanguage = "sv"\n' + problem(exercise="slope-test")
    room = Classroom(tmp_path, toml, count=1)
    key = room.key("s001")
    room.submit("s001", key | {"1.se_b1": f"-{key['1.se_b1']}"})
    first = grade(tmp_path).results.students[0].parts[0]
    ruled = replace(first, rule="named-mistake", cause=Cause("data", "row_skipped", first.id, ""))
    written = text_of((tmp_path / "results/students/s001.html").read_text("utf-8"))
    assert re.search(
        rf"Typed {first.typed} Key {key['1.se_b1'].replace(',', '.')} Accepted [\d.]+ to ", written
    )
    page = student_page(open_assignment(tmp_path), StudentResult("s001", "graded", 0, 1, parts=(ruled,)))
    assert "Reason: It matches a named mistake. One row of the data was skipped." in text_of(page)


def test_a_copy_is_red_until_the_reports_own_command_settles_it(tmp_path, monkeypatch):
    room = Classroom(tmp_path, problem(exercise="fit-line"), count=2)
    for each in "s001", "s002":
        room.submit(each, room.key("s001"))
    grade(tmp_path)
    pages = tmp_path / "results/report.html", tmp_path / "results/students/s002.html"
    assert all('badge bad">another' in page.read_text("utf-8") for page in pages)
    (command,) = re.findall(r"<code>grader (accept [^<]+)</code>", report(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, command.split()).exit_code == 0
    assert not any('badge bad">another' in page.read_text("utf-8") for page in pages)
    assert "Nothing is open" in report(tmp_path) and "settled" in text_of(report(tmp_path))

    assignment, copier = open_assignment(tmp_path), grade(tmp_path).results.students[1]
    context = student_context(assignment, copier, events=history_of(tmp_path, "s002"))
    history = text_of(render_page("report/student.html", assignment.language, **context)).partition(
        "History"
    )[2]
    assert history.index("handed in s002.txt") < history.index("accepted")


def test_a_data_slip_is_a_mistake_but_no_reason_to_reteach_the_part_that_bears_it(folder):
    cause = Cause("data", "row_skipped", "1.x_mean", "")
    part = PartResult("1.x_mean", "1", "wrong", 0, 1, mistake=cause.code, cause=cause)
    results = Results(1, (StudentResult("007", "graded", 0, 1, parts=(part,)),), ())
    reteach, _, mistakes = text_of(report_page(open_assignment(folder), results)).partition("Commonest")
    assert "Mean of x" not in reteach and "1a One row of the data was skipped." in mistakes
