"""CI grades a fresh clone, so the committed files must give the grades that the instructor saw."""

import pytest

from grader.grading.record.entries import Decision
from grader.workflows.decide import decide
from grader.workflows.grade import grade
from grader.workflows.init import init
from tests.classroom import Classroom, problem
from tests.installing import commit_all, git


@pytest.mark.parametrize("line_ends", ["input", "true"])
def test_a_clone_gives_the_same_grades(tmp_path, line_ends):
    """Also where git changes line ends, as it does by default between Windows and a Linux runner."""
    course = tmp_path / "course"
    course.mkdir()
    git(course, "init", "--quiet")
    init(course / "hw", ci="github", source="https://git.example.edu/stats/grader.git@v1")
    room = Classroom(course / "hw", problem(exercise="fit-line"))
    first = room.submit("s001", room.key("s001") | {"1.b1": "12345"})
    first.write_bytes(first.read_bytes().replace(b"\n", b"\r\n"))
    (room.folder / "submissions" / "s003.txt").write_bytes(b"student = s003\r\nno answers yet\r\n")
    late = tmp_path / "late.txt"
    late.write_text(f"student = s002\n1.b1 = {room.key('s002')['1.b1']}\n")
    room.grade(late)
    late.unlink()
    room.submit("s001", {"1.b1": room.key("s001")["1.b1"]}, name="s001-correction.txt")
    room.grade()
    decide(room.folder, [Decision("adjust", "s002", "", "2"), Decision("score", "s003", "", "4")])
    here = {student.id: student.score for student in room.grade().values()}
    assert here == {"s001": len(room.key("s001")), "s002": 3, "s003": 4}

    git(course, "config", "core.autocrlf", "input")
    git(room.folder, "add", "--force", "private/variants.json")
    commit_all(course)
    git(course, "clone", "--quiet", "--config", f"core.autocrlf={line_ends}", ".", tmp_path / "clone")
    there = grade(tmp_path / "clone" / "hw", feedback=False).results
    assert ({student.id: student.score for student in there.students}, there.attention) == (here, ())
