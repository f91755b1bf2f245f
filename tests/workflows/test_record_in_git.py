"""CI grades a fresh clone, so the committed files must give the grades that the instructor saw."""

import pytest

from grader.grading.record.entries import Decision
from grader.workflows.decide import decide
from grader.workflows.export import export
from grader.workflows.grade import grade
from grader.workflows.init import init
from tests.classroom import Classroom, problem
from tests.installing import commit_all, git
from tests.record.record_support import Room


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


def test_ci_counts_what_earlier_pushes_held(tmp_path):
    """Nobody grades between the commits but CI, which keeps no record."""
    course = tmp_path / "course"
    course.mkdir()
    git(course, "init", "--quiet")
    init(course / "hw", ci="github", source="https://git.example.edu/stats/grader.git@v1")
    room = Room(course / "hw")
    git(room.folder, "add", "--force", "private/variants.json")
    for student in "s001", "s002", "s003":
        room.put(f"{student} å.txt", room.text(student, wrong=["1.sxx"]))
    commit_all(course)
    room.put("s001 å.txt", room.text("s001", only=["1.sxx"]))
    room.put("a-correction.txt", room.text("s002", only=["1.sxx"]))
    (room.folder / "submissions" / "s003 å.txt").unlink()
    commit_all(course)
    room.put("s003 å.txt", room.text("s003", only=["1.sxx"]))
    commit_all(course)
    git(course, "clone", "--quiet", ".", tmp_path / "clone")
    there = grade(tmp_path / "clone" / "hw", feedback=False).results
    assert ([student.score for student in there.students], there.attention) == ([6, 6, 2], ())
    assert room.scores() == room.scores() == [6, 6, 2]


def test_downloads_and_exports_of_any_name_stay_out_of_git(tmp_path):
    git(tmp_path, "init", "--quiet")
    room = Room(tmp_path / "hw")
    downloads = [
        room.outside("all [1].zip", {"s001.txt": room.text("s001")}),
        room.outside("hw/late.txt", room.text("s002")),
        room.outside("mail/week 1/s003.txt", room.text("s003")).parent,
    ]
    book = room.outside("book.csv", "First name,Last name,ID number,Email address\nA,B,s001,a@u.example\n")
    room.outside("mail/notes.md", "mine")
    assert room.scores(*downloads) == [6, 6, 6]
    export(room.folder, "moodle", into=book, out=tmp_path / "upload.csv")
    for target in "keys", "feedback", "gradescope":
        export(room.folder, target, out=tmp_path / "out" / target)
    commit_all(tmp_path)
    git(tmp_path, "clone", "--quiet", ".", "clone")
    files = {p.relative_to(tmp_path / "clone") for p in (tmp_path / "clone").rglob("*") if p.is_file()}
    tracked = {path.as_posix() for path in files if path.parts[0] != ".git"}
    assert tracked == {".gitignore", "hw/.gitignore", "hw/assignment.toml", "mail/notes.md"}


@pytest.mark.parametrize("own_lines", [None, ".DS_Store\n"])
def test_a_folder_with_no_lines_of_ours_keeps_its_record_out_of_git(tmp_path, own_lines):
    """As release 0.1.0 left a folder that `init` had not made."""
    git(tmp_path, "init", "--quiet")
    room = Room(tmp_path / "hw")
    room.grade(room.outside("s001.txt", room.text("s001")))
    (room.folder / ".gitignore").unlink()
    if own_lines:
        (room.folder / ".gitignore").write_text(own_lines)
    export(room.folder, "moodle")
    commit_all(tmp_path)
    git(tmp_path, "clone", "--quiet", ".", "clone")
    assert {path.name for path in (tmp_path / "clone" / "hw").iterdir()} == {".gitignore", "assignment.toml"}
