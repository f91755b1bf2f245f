import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.common.errors import GraderError
from grader.grading.results import load_results
from grader.marking.verdicts import causes_of
from grader.workflows.demo import BLANK, CLASS, COPIED, COPIER, MISSING, demo


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    place = tmp_path_factory.mktemp("demo")
    command = [sys.executable, "-m", "grader", "demo"]
    return place, subprocess.run(command, cwd=place, capture_output=True, text=True)


def test_it_succeeds_and_names_files_that_exist(run):
    place, done = run
    assert done.returncode == 0, done.stderr
    named = [word for word in done.stdout.split() if Path(word).suffix in (".html", ".xlsx")]
    assert len(named) == 4
    assert all((place / name).is_file() for name in named)


def test_each_student_loses_just_the_parts_where_they_erred(run):
    results = {student.id: student for student in load_results(run[0] / "demo").students}
    assert results.pop(BLANK).status == "needs-review"
    assert results.pop(MISSING).status == "missing"
    assert results.pop(COPIER).copied_from == COPIED
    miscopied, rounded = results.pop("s020"), results.pop("s021")
    (cause,) = causes_of(miscopied.parts)
    assert (cause.code, "row 4" in cause.message, miscopied.score) == ("value_miscopied", True, 22)
    assert [cause.code for cause in causes_of(rounded.parts)] == ["rounded_early"]
    assert 22 <= rounded.score <= 22.5
    for id, result in results.items():
        lost = {part.id for part in result.parts if part.score < part.max_score}
        assert (result.status, result.copied_from) == ("graded", None)
        assert lost == {*CLASS[id].errors, *CLASS[id].skips}, id


def test_the_report_finds_what_was_planted(run):
    page = (run[0] / "demo" / "results" / "report.html").read_text("utf-8")
    assert page.partition('class="topics"')[2].partition("</h3>")[0].endswith("two-sided interval")
    assert "The answer is 3 times the right answer" in page
    assert "answered the sheet of" in page and COPIED in page.partition("answered the sheet of")[2][:80]


def test_a_second_run_keeps_what_was_tried(run, tmp_path):
    folder = shutil.copytree(run[0] / "demo", tmp_path / "demo")
    edited = folder / "submissions" / f"{BLANK}.txt"
    edited.write_text("1.b1 = 12345\n")
    again = demo(folder)
    assert again.again and edited.read_text() == "1.b1 = 12345\n"
    assert next(s for s in again.results.students if s.id == BLANK).status == "graded"


@pytest.mark.parametrize("target", [".", "assignment.toml"])
def test_it_leaves_other_folders_and_files_alone(tmp_path, target):
    (tmp_path / "assignment.toml").write_text("mine")
    with pytest.raises(GraderError, match="is not a demo"):
        demo(tmp_path / target)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("assignment.toml", "mine")]
