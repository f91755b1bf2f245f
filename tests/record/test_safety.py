"""Damage, failed writes, git, and what a later run reuses."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.assignment.store import variants_path
from grader.cli.app import main
from grader.common.errors import GraderError
from grader.grading import basis, marks
from grader.grading.record import typed
from grader.grading.results import results_path
from grader.workflows.export import export
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade
from grader.workflows.term import write_term
from tests.record.record_support import ASSIGNMENT, Room
from tests.tables.table_support import saved

M = "missing"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def change_a_digit(path):
    content = bytearray(path.read_bytes())
    place = next(place for place in range(len(content) * 2 // 3, 0, -1) if content[place] in b"12345678")
    content[place] += 1
    path.write_bytes(content)


def git(folder, *arguments):
    command = ["git", "-c", "user.name=T", "-c", "user.email=t@university.example", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def kept(room):
    room.grade(room.outside("all.zip", {"s001.txt": room.text("s001").encode("utf-16")}))
    room.run("decide", "s002", "--score", "5")
    return room


@pytest.mark.parametrize(
    "pattern", ["private/variants.json", "record/hand-ins/*", "record/decisions/*", "record/files/*"]
)
@pytest.mark.parametrize("harm", [change_a_digit, lambda path: path.write_bytes(b""), Path.unlink])
def test_damage_is_noticed_before_it_becomes_a_grade(kept, pattern, harm):
    (path,) = kept.folder.glob(pattern)
    whole, before = path.read_bytes(), contents(kept.folder / "results")
    harm(path)
    with pytest.raises(GraderError, match=f"{path.name}.*(damaged|missing).*Restore"):
        kept.grade()
    assert contents(kept.folder / "results") == before
    path.write_bytes(whole)
    assert kept.scores() == [6, 5, M]


def test_a_lost_record_is_noticed(kept):
    shutil.rmtree(kept.folder / "record")
    with pytest.raises(GraderError, match="record is missing"):
        kept.grade()


def test_a_record_from_a_newer_release_says_so(kept):
    (path,) = kept.folder.glob("record/decisions/*")
    path.write_text(path.read_text("utf-8").replace('"format": 2', '"format": 3'), "utf-8")
    with pytest.raises(GraderError, match="newer grader"):
        kept.grade()


@pytest.mark.parametrize("name", ["results.json", ".marks.json"])
def test_damaged_results_are_made_again(kept, name):
    whole = kept.grade()
    change_a_digit(kept.folder / "results" / name)
    if name == "results.json":
        with pytest.raises(GraderError, match="Make it again with: grader grade"):
            export(kept.folder, "junit")
    assert kept.grade() == whole


def test_a_damaged_secret_and_damaged_variants_have_a_way_out(room):
    (room.folder / "private" / "secret").write_bytes(b"\xff\0")
    with pytest.raises(GraderError, match=r"secret is damaged\. Delete it"):
        generate(room.folder, numbered_students(4))
    change_a_digit(variants_path(room.folder))
    assert generate(room.folder, numbered_students(4), start_over=True).added == 4


def test_an_open_workbook_leaves_all_results_as_they_were(kept, monkeypatch):
    grade(kept.folder)
    before, rename = contents(kept.folder / "results"), Path.replace

    for name in "grades.xlsx", "s003.html", "results.json":

        def refuse(source, target, name=name):
            if name in (source.name, Path(target).name) and ".replaced" not in source.parts:
                raise PermissionError(errno.EACCES, "Access is denied")
            return rename(source, target)

        kept.put("s003.txt", kept.text("s003"))
        with monkeypatch.context() as patch, pytest.raises(GraderError, match=f"{name}.*close the file"):
            patch.setattr(Path, "replace", refuse)
            grade(kept.folder)
        assert contents(kept.folder / "results") == before
        with pytest.raises(GraderError, match="out of date"):
            export(kept.folder, "junit")


def test_a_full_disk_says_what_to_do_and_gives_no_receipt(kept, monkeypatch, capsys):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(kept.folder)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        typed.add_hand_in(kept.folder, "s003", {"1.sxx": "1"})
    monkeypatch.setattr(Path, "write_bytes", full)
    monkeypatch.setattr(sys, "argv", ["grader", "grade", str(kept.folder)])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "the disk is full" in capsys.readouterr().err and contents(kept.folder) == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("renames", [1, 2, 5, 9, 14])
def test_a_killed_run_is_finished_or_forgotten(kept, renames):
    grade(kept.folder)
    kept.put("s003.txt", kept.text("s003"))
    if (child := os.fork()) == 0:
        left, rename = iter(range(renames)), Path.replace
        Path.replace = lambda *paths: os._exit(9) if next(left, None) is None else rename(*paths)
        try:
            grade(kept.folder)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    grade(kept.folder)
    after = contents(kept.folder / "results")
    shutil.rmtree(kept.folder / "results")
    assert [student.score for student in grade(kept.folder).results.students] == [6, 5, 6]
    assert contents(kept.folder / "results") == after


def test_a_killed_generate_leaves_nothing_among_the_handouts(room, monkeypatch):
    drafts, rename = [], Path.replace
    left = saved(room.folder / "handouts" / "s001", ".sheet.html.77.tmp", "half")
    monkeypatch.setattr(
        Path, "replace", lambda source, target: drafts.append(source) or rename(source, target)
    )
    generate(room.folder)
    assert drafts and not any("handouts" in draft.parts for draft in drafts) and not left.exists()


def test_git_stages_nothing_private_from_a_copied_assignment(tmp_path):
    git(tmp_path, "init")
    room = Room(tmp_path / "hw")
    for roster in saved(tmp_path, "class [A].csv", "s001\n"), saved(room.folder, "people.csv", "s002\n"):
        room.run("generate", "--roster", roster)
    saved(room.folder, "roster.csv", "s001\n")
    saved(room.folder, "keys.pdf", "%PDF")
    room.put("s001.txt", room.text("s001"))
    room.override("s002,,1\n", "Overrides.csv")
    room.grade()
    git(tmp_path, "add", ".")
    assert git(tmp_path, "ls-files").split() == [".gitignore", "hw/.gitignore", "hw/assignment.toml"]


def test_two_checkouts_merge_even_with_other_line_ends(kept, tmp_path):
    kept.put("s003.txt", kept.text("s003", wrong=["1.sxx"]))
    git(kept.folder, "init", "-b", "main")
    git(kept.folder, "add", "--force", "assignment.toml", "private/variants.json", "record", "submissions")
    git(kept.folder, "commit", "-m", "Start")
    git(tmp_path, "clone", "-c", "core.autocrlf=true", kept.folder, "other")
    other = Room.__new__(Room)
    other.folder = tmp_path / "other"
    assert b"\r\n" in next(other.folder.glob("record/decisions/*")).read_bytes()
    for checkout, decision in (kept, ["--adjust", "1"]), (other, ["--part", "1c", "--score", "0.5"]):
        checkout.grade()
        checkout.run("decide", "s003", *decision)
        git(checkout.folder, "add", "--force", "record")
        git(checkout.folder, "commit", "-m", "Decide")
    git(kept.folder, "pull", "--no-rebase", other.folder, "main")
    assert kept.scores() == [6, 5, 5.5] and not kept.items


OWN_EXERCISE = """title = "Twice"
text = "Find twice the slope."
ask = ["twice"]
[quantity.twice]
name = "twice the slope"
routes = ["2 * b1"]
"""


@pytest.fixture
def marked(monkeypatch):
    """The students who have been marked anew."""
    students, mark = [], marks.mark_students

    def noting(assignment, works):
        students.extend(student for student, _ in works)
        return mark(assignment, works)

    monkeypatch.setattr(marks, "mark_students", noting)
    return students


def test_only_new_work_is_marked_and_the_files_are_those_of_a_full_run(kept, marked):
    grade(kept.folder)
    kept.put("s003.txt", kept.text("s003") + "nonsense = 1\n")
    kept.run("decide", "s001", "--adjust", "-1")
    kept.run("accept", "--all")
    assert marked == ["s003"]
    reused = contents(kept.folder / "results")
    shutil.rmtree(kept.folder / "results")
    grade(kept.folder)
    assert contents(kept.folder / "results") == reused and len(marked) == 4


@pytest.mark.parametrize("change", ["program", "exercise", "book", "setting", "enrolment"])
def test_any_change_of_terms_marks_everyone_again(tmp_path, marked, monkeypatch, change):
    exercise = saved(tmp_path / "hw" / "exercises", "twice.toml", OWN_EXERCISE)
    room = Room(tmp_path / "hw", ASSIGNMENT + '[[problem]]\nexercise = "twice"\n')
    room.grade()
    marked.clear()
    if change == "program":
        monkeypatch.setattr(basis, "_program", lambda: "another")
    elif change == "exercise":
        exercise.write_text(OWN_EXERCISE.replace("2 * b1", "3 * b1"), "utf-8")
    elif change == "book":
        saved(room.folder / "solutions", "own.toml", '[half]\nname = "half"\nroutes = ["b1 / 2"]\n')
    elif change == "setting":
        room.edit("points = 6", "points = 6\nfollow_through = 0")
    else:
        generate(room.folder, numbered_students(4))
    room.grade()
    assert {"s001", "s002", "s003"} <= set(marked) and results_path(room.folder).exists()


def test_no_export_of_earlier_results_lies_ready_to_upload(room):
    (room.folder.parent / "course.toml").write_text('[[assignment]]\nfolder = "hw"\n')
    course, exports = room.folder.parent, room.folder / "results" / "exports"

    def lying():
        paths = (*exports.rglob("*.*"), *course.glob("results/**/*term.*"))
        return {path.name for path in paths if "handouts" not in path.parts}

    room.put("s001.txt", room.text("s001"))
    room.grade()
    for target in "moodle", "canvas", "junit", "feedback", "handouts":
        room.run("export", target)
    write_term(course)
    export(course, "moodle")
    before = lying()
    room.grade()
    assert lying() == before >= {"moodle-grades.csv", "feedback-s001.html", "term.csv", "moodle-term.csv"}
    assert "out of date" in room.run("decide", "s001", "--score", 3).output
    assert lying() == set() and (exports / "handouts" / "s001.zip").exists()
