"""An assignment through a term: enrolment, edits, overrides, regrades and accidents."""

import errno
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.assignment.assignment import open_assignment
from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from grader.grading import student as student_module
from grader.grading.classroom import mark_class
from grader.grading.results import load_results, results_path
from grader.submission.answers import Entry
from grader.submission.records import Collection, Submission
from grader.tables.records import Student
from grader.workflows.export import export
from grader.workflows.generate import generate, numbered_students
from tests.classroom import Classroom, problem

FIT = problem(exercise="fit-line")


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "hw", FIT)
    room.submit("s001", room.key("s001"))
    room.submit("s002", room.key("s002") | {"1.r2": "0.01"})
    return room


def overrides(room, *rows):
    (room.folder / "overrides.csv").write_text("\n".join(["student,part,score,note", *rows]) + "\n")


def test_statuses_and_scores(room):
    found = {s.id: (s.status, s.score, s.max_score) for s in room.grade().values()}
    assert found == {"s001": ("graded", 9, 9), "s002": ("graded", 8, 9), "s003": ("missing", None, 9)}
    assert room.graded.results.attention == ()


def test_grading_twice_in_any_order_gives_the_same_file(room):
    files = sorted((room.folder / "submissions").iterdir())
    room.grade(*files)
    first = results_path(room.folder).read_bytes()
    room.grade(*reversed(files))
    assert results_path(room.folder).read_bytes() == first
    assert room.graded.changes == ()


def test_late_enrolment_leaves_the_others_alone(room, tmp_path):
    before = open_assignment(room.folder).enrolments
    assert generate(room.folder, [Student("a-newcomer"), Student("s001", "Sample One")]).added == 1
    after = open_assignment(room.folder).enrolments
    assert all((after[s].draws, after[s].code) == (before[s].draws, before[s].code) for s in before)
    assert after["s001"].student.name == "Sample One"


def test_a_variant_depends_on_the_secret_and_the_id_alone(room, tmp_path):
    assert Classroom(tmp_path / "bigger", FIT, count=5).key("s002") == room.key("s002")
    assert Classroom(tmp_path / "other", FIT, seed=2).key("s002") != room.key("s002")
    assert Classroom(tmp_path / "a", FIT, seed=None).key("s001") != Classroom(
        tmp_path / "b", FIT, seed=None
    ).key("s001")


def test_another_seed_cannot_replace_the_variants(room):
    with pytest.raises(GraderError, match="--start-over"):
        generate(room.folder, numbered_students(3), seed=2)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("fit-line", "full-analysis", "`exercise`"),
        ("[[problem]]", "[[problem]]\nlevel = 0.9", "`level`"),
        ("[[problem]]", 'language = "da"\n[[problem]]', "`language`"),
        ("[[problem]]", FIT + "[[problem]]", "number of problems"),
    ],
)
def test_editing_a_problem_is_refused_with_the_way_forward(room, old, new, named):
    frozen = variants_path(room.folder).read_bytes()
    room.edit(old, new)
    for run in (room.grade, lambda: generate(room.folder, numbered_students(4))):
        with pytest.raises(GraderError, match=f"(?s){named}.*--start-over"):
            run()
    assert variants_path(room.folder).read_bytes() == frozen
    shutil.rmtree(room.folder / "submissions")
    generate(room.folder, start_over=True)
    assert [path.read_bytes() for path in (room.folder / "private").glob("variants-replaced-*")] == [frozen]
    assert len(open_assignment(room.folder).students) == 3


def test_an_edited_table_is_refused_and_a_deleted_one_is_not_needed(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("a,b\n1,2\n2,3\n3,5\n4,5\n")
    room = Classroom(tmp_path, problem(data="t.csv", ask=["b1"]))
    room.submit("s001", {"1.b1": "1.1"})
    table.write_text("a,b\n1,2\n2,3\n3,5\n4,6\n")
    with pytest.raises(GraderError, match="data have changed"):
        room.grade()
    table.unlink()
    assert room.grade()["s001"].score == 1


def test_an_own_exercise_may_have_its_key_fixed_but_not_its_text(tmp_path):
    (tmp_path / "exercises").mkdir()
    own = tmp_path / "exercises" / "mine.toml"
    own.write_text('title = "Mine"\nask = ["twice"]\n[quantity.twice]\nname = "twice n"\nroutes = "3 * n"\n')
    room = Classroom(tmp_path, problem(exercise="mine", scenario="sparrows"))
    room.submit("s001", {"1.twice": "26"})
    assert room.grade()["s001"].score == 0
    own.write_text(own.read_text().replace("3 * n", "2 * n"))
    assert room.grade()["s001"].score == 1
    own.write_text(own.read_text().replace("Mine", "Yours"))
    with pytest.raises(GraderError, match="`title` has changed"):
        room.grade()


def test_points_and_tolerances_may_change_and_the_regrade_says_so(room):
    room.grade()
    room.edit("[[problem]]", "[[problem]]\npart.r2.tolerance.abs = 1")
    assert room.grade()["s002"].score == 9
    assert [(c.after.id, c.causes) for c in room.graded.changes] == [("s002", ("1.r2 wrong -> correct",))]
    room.edit("[[problem]]", "points = 10\n[[problem]]")
    assert (room.grade()["s001"].score, room.grade()["s001"].max_score) == (10, 10)


def test_overrides_survive_and_settle(room):
    room.submit("s003", {})
    assert room.grade()["s003"].status == "needs-review"
    overrides(room, "s002,1.r2,0.5,right idea, wrong sum", "S003,,4,handed in on paper")
    for _ in range(2):
        students = room.grade()
        assert (students["s002"].score, students["s003"].status, students["s003"].score) == (8.5, "graded", 4)
        assert students["s002"].parts[-1].override == "right idea, wrong sum"
        assert room.graded.results.attention == ()


def test_one_overridden_part_does_not_zero_the_rest_of_an_unusable_file(room):
    (room.folder / "submissions" / "s003.txt").write_bytes(b"")
    overrides(room, "s003,1.b1,1,")
    assert room.grade()["s003"].score is None


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ("s01,,3,", "`s001`"),
        ("s001,1.bl,1,", "`1.b1`"),
        ("s001,1.b1,2,", "more than"),
        ("s001,,many,", "`many`"),
    ],
)
def test_a_bad_override_names_its_line_and_changes_nothing(room, row, named):
    room.grade()
    before = results_path(room.folder).read_bytes()
    overrides(room, row)
    with pytest.raises(GraderError, match=f"line 2.*{named}"):
        room.grade()
    assert results_path(room.folder).read_bytes() == before


@pytest.mark.parametrize(
    ("student", "day", "share"),
    [("s001", 1, 1), ("s001", 2, 0.7), ("s001", 3, 0.6), ("s002", 3, 1), ("s001", None, 1)],
)
def test_the_deadline(room, student, day, share):
    rules = (
        "deadline = 2027-02-01T12:00:00Z\npenalty = 0.2\nper_day = 0.1\nextensions.s002 = 2027-02-09T12:00:00"
    )
    room.edit("[[problem]]", f"[late]\n{rules}\n[[problem]]")
    entries = tuple(Entry(part, text, 1) for part, text in room.key(student).items())
    submitted = day and datetime(2027, 2, day, 12, tzinfo=UTC)
    collection = Collection({student: Submission(student, "a.txt", entries, submitted=submitted)}, ())
    (result,) = (s for s in mark_class(open_assignment(room.folder), collection).students if s.id == student)
    assert (result.score, result.late) == (pytest.approx(9 * share), share < 1)


def test_our_own_fault_is_nobodys_zero(room, monkeypatch):
    def read_answers(entries, sheet, real=student_module.read_answers):
        return 1 / 0 if sheet.student == "s001" else real(entries, sheet)

    monkeypatch.setattr(student_module, "read_answers", read_answers)
    students = room.grade()
    assert (students["s001"].status, students["s001"].score, students["s002"].score) == (
        "needs-review",
        None,
        8,
    )


def test_a_full_disk_leaves_results_and_variants_whole(room, monkeypatch):
    room.grade()
    stored = {path: path.read_bytes() for path in (results_path(room.folder), variants_path(room.folder))}
    room.submit("s003", room.key("s003"))

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for run in (room.grade, lambda: generate(room.folder, numbered_students(5))):
        with pytest.raises(OSError, match="No space"):
            run()
    assert {path: path.read_bytes() for path in stored} == stored
    assert not list(room.folder.rglob("*.tmp"))


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("command", [["grade"], ["generate", "--count", "5"]])
def test_a_killed_run_leaves_results_and_variants_whole(room, command):
    room.grade()
    stored = {path: path.read_bytes() for path in (results_path(room.folder), variants_path(room.folder))}
    room.submit("s003", room.key("s003"))
    dying = "import os, grader.cli.app as c; os.fsync = lambda _: os.kill(os.getpid(), 9); c.main()"
    assert subprocess.run([sys.executable, "-c", dying, *command, room.folder]).returncode == -9
    assert {path: path.read_bytes() for path in stored} == stored
    assert room.grade()["s003"].status == "graded"


def test_two_runs_at_once_both_count(room, tmp_path):
    runs = []
    for name in "ab":
        (tmp_path / name).write_text(f"id\n{name}1\n{name}2\n")
        command = [sys.executable, "-m", "grader", "generate", room.folder, "--roster", tmp_path / name]
        runs.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
    assert [run.wait() for run in runs] == [0, 0]
    assert len(open_assignment(room.folder).students) == 7


@pytest.mark.parametrize(("edit", "named"), [(b'"format":99', "newer grader"), (b'"format":', "damaged")])
def test_a_stored_file_that_cannot_be_trusted_is_refused(room, edit, named):
    path = variants_path(room.folder)
    path.write_bytes(path.read_bytes().replace(b'"format":2', edit))
    with pytest.raises(GraderError, match=named):
        generate(room.folder, numbered_students(4))


def test_a_classmates_sheet_is_traced_and_earns_nothing_from_it(tmp_path):
    room = Classroom(
        tmp_path, problem(exercise="full-analysis") + problem(scenario="sparrows", ask=["b1"]), 30
    )
    room.submit("s001", room.key("s001"))
    room.submit("s002", room.key("s017"))
    students = room.grade()
    assert (students["s001"].copied_from, students["s002"].copied_from) == (None, "s017")
    assert {part.id for part in students["s002"].parts if part.score} <= {"1.t_crit", "2.b1"}
    assert not any("s017" in part.message for part in students["s002"].parts)
    assert load_results(room.folder) == room.graded.results


def test_submissions_are_never_modified(room):
    def state():
        return {
            path: (path.read_bytes(), path.stat().st_mtime_ns)
            for path in Path(room.folder, "submissions").iterdir()
        }

    before = state()
    room.grade()
    assert state() == before


def test_a_change_in_submissions_is_noticed_though_other_paths_were_graded_too(room, tmp_path):
    late = room.submit("s003", room.key("s003")).rename(tmp_path / "s003.txt")
    room.grade(room.folder / "submissions", late)
    assert export(room.folder, "junit").paths
    room.submit("s002", room.key("s002"))
    with pytest.raises(GraderError, match="submissions/ have changed"):
        export(room.folder, "junit")
