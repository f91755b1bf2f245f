"""Exports that would send out old marks, write over the assignment, or ignore an option."""

import os

import pytest

from grader.common.errors import GraderError
from grader.exports.targets import OPTIONS, TARGETS
from grader.grading.results import feedback_path, report_path
from grader.workflows.export import export
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade
from tests.classroom import Classroom, problem
from tests.tables.table_support import saved, zipped

OVERRIDES = "student,part,score,note\n"


@pytest.fixture
def room(tmp_path):
    (tmp_path / "hw").mkdir()
    saved(tmp_path / "hw", "table.csv", "x,y\n1,3.1\n2,5.0\n3,8.1\n4,9.8\n5,12.4\n")
    room = Classroom(tmp_path / "hw", "points = 4\n" + problem(data="table.csv", ask=["b1", "b0"]), count=2)
    room.submit("s001", room.key("s001"))
    saved(room.folder, "overrides.csv", OVERRIDES + "s002,,3,paper\n")
    room.grade()
    return room


def own_solution(room):
    (room.folder / "solutions").mkdir()
    saved(room.folder / "solutions", "own.toml", '[twice]\nname = "twice the slope"\nroutes = ["2 * b1"]\n')


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda room: room.edit("points = 4", "points = 8"), "assignment.toml"),
        (lambda room: room.edit("points = 4", 'points = 4\nfeedback = "hints"'), "assignment.toml"),
        (lambda room: saved(room.folder, "overrides.csv", OVERRIDES + "s002,,2,paper\n"), "overrides.csv"),
        (lambda room: (room.folder / "overrides.csv").unlink(), "overrides.csv"),
        (lambda room: room.submit("s001", {"1.b1": "7"}), "submissions/"),
        (own_solution, "a solution"),
    ],
)
def test_outdated_results_are_not_exported(room, change, named):
    change(room)
    for target in "canvas", "moodle", "junit":
        with pytest.raises(GraderError, match=f"{named}.*Grade again"):
            export(room.folder, target)
    assert not (room.folder / "results" / "exports").exists()
    room.grade()
    assert export(room.folder, "junit").paths


def test_comments_layout_and_notes_outdate_nothing(room):
    room.edit("points = 4", '# Week 1\nfeedback = "full"\npoints=4.0')
    saved(room.folder, "overrides.csv", OVERRIDES + "# seen\ns002,,3.0,on paper\n")
    generate(room.folder, numbered_students(3))
    assert "Wrote 2 grades" in "\n".join(export(room.folder, "canvas").notes)


def test_pages_of_another_feedback_level_are_removed(room):
    grade(room.folder)
    room.grade()
    assert feedback_path(room.folder, "s001").exists() and report_path(room.folder).exists()
    room.edit("points = 4", 'points = 4\nfeedback = "hints"')
    room.grade()
    assert not list((room.folder / "results" / "feedback").iterdir())


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.parametrize("target", TARGETS)
def test_no_export_writes_over_the_assignment(room, tmp_path, target):
    other = Classroom(tmp_path / "other", problem(exercise="fit-line"), count=1)
    saved(room.folder, "roster.csv", "s001\n")
    before = files_in(tmp_path)
    for out in (
        *("private/variants.json", "private", "Private/new.xml", "submissions/s001.txt", "handouts/s001"),
        *("assignment.toml", "overrides.csv", "table.csv", "roster.csv", "results/../private/secret"),
        *("results/results.json", "results/grades.csv", "results/feedback", other.folder / "handouts/s001"),
    ):
        with pytest.raises(GraderError, match="another --out"):
            export(room.folder, target, out=room.folder / out)
    assert files_in(tmp_path) == before


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_leads_no_export_among_the_handouts(room, tmp_path):
    (tmp_path / "link").symlink_to(room.folder / "handouts" / "s001")
    with pytest.raises(GraderError, match="whole class"):
        export(room.folder, "junit", out=tmp_path / "link")


def test_a_graded_download_is_kept_and_an_earlier_export_replaced(room, tmp_path):
    download = saved(tmp_path, "all.zip", zipped({"s001.txt": "1.b1 = 2"}))
    room.grade(download)
    with pytest.raises(GraderError, match="another --out"):
        export(room.folder, "junit", out=download)
    for out in [room.folder / "marks.xml", room.folder / "results" / "marks.xml"] * 2:
        assert export(room.folder, "junit", out=out).paths == (out,)


@pytest.mark.parametrize("target", sorted(TARGETS.keys() - OPTIONS["--into"]))
def test_an_option_that_the_target_does_not_use_is_refused(tmp_path, target):
    for option, value in ("into", tmp_path / "x.csv"), ("column", "x"):
        with pytest.raises(GraderError, match=f"takes no --{option}"):
            export(tmp_path, target, **{option: value})
