import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader.cli.app import app
from grader.exports.github import ANNOTATIONS, SUMMARY_BYTES, literal
from grader.grading.results import Results, StudentResult
from grader.submission.records import OpenItem
from grader.workflows.github_actions import announce_grades
from tests.classroom import Classroom, problem

TYPED = "a%0A::notice::x ##[warning]y | <img src=x> [link](https://example.invalid)"


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "hw", problem(exercise="fit-line", ask=["b1", "b0"]))


def run(*arguments):
    """The exit code, and the lines that a runner would take for commands."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert "##[" not in result.output
    return result.exit_code, [line for line in result.output.splitlines() if line.lstrip().startswith("::")]


def test_grade_annotates_files_and_student_text_stays_text(room, summary):
    room.submit("s001", room.key("s001") | {"1.b0": TYPED.replace("#", "")}, name="s001, last.txt")
    (room.folder / "submissions" / "x\r::notice::##[error]<img>.txt").write_text("::notice::hello")
    code, commands = run("grade", room.folder, "--no-feedback", "--fail-under", 60)
    assert code == 1
    assert [command.split()[0] for command in commands] == ["::error", "::warning", "::warning"]
    assert "file=hw/submissions/s001%2C last.txt::" in commands[2] and "a%250A" in commands[2]
    assert "| s001 | 1 \\/ 2 |" in summary.read_text("utf-8")
    assert not re.search(r"(?<!\\)[<\[]", summary.read_text("utf-8"))


def test_check_points_at_the_line(room, summary):
    file = room.submit("s001", {"1.b1": "0.27", "1.b0": TYPED})
    code, commands = run("check", file)
    assert code == 1
    assert [c.split("::")[1] for c in commands] == ["error title=1.b0,file=hw/submissions/s001.txt,line=3"]
    assert "| 1\\.b1 | 0\\.27 | 0\\.27 |" in summary.read_text("utf-8")


def test_nothing_is_added_outside_github_actions(room, summary, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS")
    assert run("check", room.submit("s001", {"1.b0": "what"})) == (1, [])
    assert not summary.exists()


@pytest.mark.parametrize(("count", "whole"), [(1000, True), (20_000, False)])
def test_a_large_class_fits_in_the_summary(summary, count, whole):
    ids = [f"student.number.{number}@students.example.edu" for number in range(count)]
    students = tuple(StudentResult(name, "graded", 1, 2, copied_from=ids[0]) for name in ids)
    attention = tuple(OpenItem("𝑥" * 1000, "*" * 5000, name) for name in ids[:1000])
    assert len(announce_grades(Path(), Results(1, students, attention), [], [])) == ANNOTATIONS
    assert summary.stat().st_size <= SUMMARY_BYTES
    assert (literal(ids[-1]) in summary.read_text("utf-8")) == whole
    assert ("The rest is in" in summary.read_text("utf-8")) != whole
