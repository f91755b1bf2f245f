"""Variants that are lost or given up."""

import shutil

import pytest

from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from grader.workflows.export import export
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade
from tests.classroom import Classroom, problem


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "hw", problem(exercise="fit-line", ask=["b1"]), count=2, seed=None)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def test_lost_variants_are_not_drawn_again(room):
    variants_path(room.folder).unlink()
    before = files(room.folder)
    for run in room.grade, lambda: generate(room.folder, numbered_students(2)):
        with pytest.raises(GraderError, match=r"(?s)variants\.json is missing.*backup.*--start-over"):
            run()
    assert files(room.folder) == before
    assert generate(room.folder, numbered_students(2), start_over=True).added == 2


def test_a_secret_without_variants_is_kept(room):
    secret = (room.folder / "private/secret").read_bytes()
    variants_path(room.folder).unlink()
    shutil.rmtree(room.folder / "handouts")
    generate(room.folder, numbered_students(2))
    assert (room.folder / "private/secret").read_bytes() == secret


def test_a_clone_needs_the_variants_alone(room):
    handouts = files(room.folder / "handouts")
    (room.folder / "private/secret").unlink()
    shutil.rmtree(room.folder / "handouts")
    generate(room.folder)
    assert files(room.folder / "handouts") == handouts


@pytest.mark.parametrize("trace", ["submissions", "results.json", "overrides.csv"])
def test_starting_over_is_refused_once_there_are_answers(room, tmp_path, trace):
    handed_in = room.submit("s001", room.key("s001"))
    if trace == "results.json":
        room.grade(handed_in.rename(tmp_path / "s001.txt"))
    elif trace == "overrides.csv":
        handed_in.unlink()
        (room.folder / trace).write_text("student,part,score\ns001,,1\n")
    before = files(room.folder)
    with pytest.raises(GraderError, match=f"(?s)grader init.*only a trial.*{trace}"):
        generate(room.folder, start_over=True)
    assert files(room.folder) == before


def test_starting_over_leaves_nothing_of_the_old_variants_but_their_copies(room):
    old = sorted(files(room.folder / "private").values())
    (room.folder / "submissions/.gitkeep").touch()
    grade(room.folder)
    for target in "junit", "gradescope":
        export(room.folder, target)
    own = room.folder / "results/notes.txt"
    own.write_text("mine")
    notes = " ".join(generate(room.folder, start_over=True).notes)
    assert list(files(room.folder / "results")) == [own]
    copies = list((room.folder / "private").glob("*-replaced-*"))
    assert sorted(path.read_bytes() for path in copies) == old
    assert all(str(path) in notes for path in copies)
