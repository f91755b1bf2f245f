import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from html import unescape
from textwrap import indent
from types import SimpleNamespace

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.exports.gradescope.metadata import User, identify
from grader.grading.record.entries import Decision
from grader.tables.records import Student
from grader.views.feedback.page import feedback_page
from grader.views.feedback.text import feedback_text
from grader.workflows.autograder import autograde
from grader.workflows.decide import decide
from grader.workflows.export import export
from tests.classroom import Classroom, problem
from tests.course.support import LINE, WHY, hand_in, solved, started
from tests.installing import copy_product, libraries, offline
from tests.tables.table_support import saved

DUE = "2027-02-01T15:00:00.000000-08:00"
EARLY, LATER = "2020-01-01T12:00:00.000000-08:00", "2099-01-01T12:00:00.000000-08:00"
ANALYSIS = problem(exercise="full-analysis")
LATE = "late = { deadline = 2027-02-02T00:00:00+01:00, penalty = 0.5 }\n"


class Replica:
    """Gradescope's folders, with the zip unpacked. Only a given `archive` brings the product, for `run`."""

    def __init__(self, room, archive=None):
        self.root = room.folder.parent / "autograder"
        shutil.rmtree(self.root, ignore_errors=True)
        with zipfile.ZipFile(archive or export(room.folder, "gradescope").paths[0]) as opened:
            wanted = (name for name in opened.namelist() if archive or not name.startswith("product/"))
            opened.extractall(self.root / "source", wanted)
        shutil.copy(self.root / "source" / "run_autograder", self.root)

    def hand_in(self, files, users=({"email": "s001@example.edu", "sid": None},), at=DUE, after=None):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, content in files.items():
            (self.root / "submission" / name).write_text(content, "utf-8")
        dates = {"due_date": DUE, "late_due_date": None, "total_points": "14.0"}
        metadata = {
            "id": 1,
            "created_at": at,
            "assignment": dates,
            "users": users,
            "previous_submissions": [
                {"submission_time": EARLY, "results": {}},
                {"submission_time": DUE, "results": after},
            ]
            * bool(after),
        }
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata))
        return self

    def graded(self):
        return valid(autograde(self.root))

    def run(self):
        subprocess.run(["bash", self.root / "run_autograder"], cwd=self.root, check=True, capture_output=True)
        return valid((self.root / "results" / "results.json").read_text("utf-8"))


def valid(text):
    results = json.loads(text, parse_constant=pytest.fail)
    assert isinstance(results.get("score", 0), int | float) and results["stdout_visibility"] == "hidden"
    assert all(each["output_format"] == "text" for each in [results, *results["tests"]])
    return results


def answers(key, **lines):
    return {"answers.txt": "".join(f"{label} = {text}\n" for label, text in (lines | key).items())}


def seen_at_once(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], results["extra_data"], tests], ensure_ascii=False)


def is_not_graded(results):
    flagged = results["output"].startswith("NOT GRADED") and results["extra_data"]["status"] == "needs-review"
    return (
        flagged
        and results["visibility"] == "visible"
        and not any("score" in t for t in [results, *results["tests"]])
    )


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "hw", ANALYSIS)


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's scripts are for Linux")
def test_a_zip_built_by_a_wheel_install_sets_itself_up_and_grades(tmp_path):
    folder = tmp_path / "hw"
    (folder / "solutions").mkdir(parents=True)
    (folder / "solutions" / "own.toml").write_text('[twice]\nname = "twice the slope"\nroutes = ["2 * b1"]\n')
    (folder / "t.csv").write_text("x,y\n1,3.1\n2,5.0\n3,8.1\n4,9.8\n5,12.4\n")
    (tmp_path / "outside.toml").write_text('title = "Own"\ntext = "Fit it."\nask = ["b1"]\n')
    room = Classroom(
        folder, problem(data="t.csv", ask=["twice"]) + problem(exercise="../outside.toml"), seed=None
    )
    room.submit("s002", room.key("s002"))

    environment, product = offline(libraries(tmp_path / "libraries")), copy_product(tmp_path / "product")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=product, check=True)
    shutil.unpack_archive(next(product.glob("dist/*.whl")), tmp_path / "installed", "zip")
    command = [sys.executable, "-m", "grader", "export", folder, "gradescope", "--out", tmp_path / "a.zip"]
    subprocess.run(command, cwd=tmp_path / "installed", check=True)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        secret = (folder / "private" / "secret").read_bytes().strip()
        assert not any(secret in archive.read(name) for name in archive.namelist())
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        own = {
            name.removeprefix("assignment/") for name in archive.namelist() if name.startswith("assignment/")
        }
    assert own == {"assignment.toml", "private/variants.json", "solutions/own.toml", "t.csv"}

    replica = Replica(room, tmp_path / "a.zip").hand_in(answers(room.key("s001")))
    venv.create(replica.root / "venv")
    site = sysconfig.get_path("purelib", "venv", {"base": replica.root / "venv"})
    with open(f"{site}/libraries.pth", "w") as file:
        file.write(environment.pop("PYTHONPATH"))
    environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), environment["PATH"]])
    subprocess.run(["bash", replica.root / "source" / "setup.sh"], env=environment, check=True)
    assert replica.run()["score"] == 2

    (replica.root / "submission_metadata.json").write_text("{")
    assert is_not_graded(replica.run())
    shutil.rmtree(replica.root / "venv")
    assert is_not_graded(replica.run())


def test_reading_problems_show_at_once_and_marks_and_keys_later(room):
    key = room.key("s001")
    results = Replica(room).hand_in(answers({"1.b1": key["1.b1"], "1.b0": "<script>"})).graded()
    assert results["score"] == 1 and results["visibility"] == "after_due_date"
    assert sum(test.get("max_score", 0) for test in results["tests"]) == len(key)
    assert "Unreadable, line 2" in seen_at_once(results)
    assert not any(word in seen_at_once(results) for word in (key["1.b0"], key["1.r2"], "Correct", "score"))
    assert f"Right answer: {key['1.r2']}" in json.dumps(results)


@pytest.mark.parametrize(
    ("level", "marks", "hint", "key"),
    [
        ("full", "after_published", True, True),
        ("full", "visible", True, False),
        ("hints", "after_due_date", True, False),
        ("scores", "after_due_date", False, False),
    ],
)
def test_feedback_levels(tmp_path, level, marks, hint, key):
    room = Classroom(tmp_path / "hw", f'feedback = "{level}"\n{ANALYSIS}')
    (room.folder / "gradescope.toml").write_text(f'marks = "{marks}"')
    results = Replica(room).hand_in(answers({"1.r2": "0.001234"})).graded()
    assert {test["visibility"] for test in results["tests"] if "score" in test} == {marks}
    assert ("Not right" in json.dumps(results)) == hint
    assert (room.key("s001")["1.r2"] in json.dumps(results)) == key


@pytest.mark.parametrize(
    "common",
    [{"data": "t.csv", "ask": ["b1"]}, {"exercise": "formulas"}, {"exercise": "significance"}],
    ids=str,
)
def test_answers_that_classmates_share_wait_until_grades_are_published(tmp_path, common):
    """Whoever has an extension is not in this student's metadata."""
    saved(tmp_path / "hw", "t.csv", "x,y\n1,3.1\n2,5.0\n3,8.1\n4,9.8\n5,12.4\n")
    room = Classroom(tmp_path / "hw", problem(**common))
    results = Replica(room).hand_in(answers(room.key("s001"))).graded()
    assert {each["visibility"] for each in [results, *results["tests"][1:]]} == {"after_published"}
    assert "Right answer" not in seen_at_once(results)


def test_the_files_own_claim_counts_for_nothing(room, capsys):
    replica = Replica(room)
    own = replica.hand_in(answers(room.key("s001"), student="s002")).graded()
    assert own["score"] == len(room.key("s001")) and "names another student" in seen_at_once(own)

    copied = replica.hand_in(answers(room.key("s002"), student="s002")).graded()
    room.submit("s001", room.key("s002"))
    assert copied["score"] == room.grade()["s001"].score < 4
    assert "s002" not in json.dumps(copied)
    assert "solve the data of s002" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "users", "reason"),
    [
        (answers({"1.b1": "1"}, student="s001"), [{"email": "stranger@example.edu"}], "e-mail address"),
        (answers({"1.b1": "1"}), [], "e-mail address"),
        (answers({"1.b1": "1"}), [{"sid": "s001"}, {"sid": "s002"}], "group"),
        ({}, None, "one text file"),
        ({"answers.pdf": "%PDF-1.7"}, None, "PDF"),
        ({"answers.docx": "PK word/document.xml"}, None, "answers.docx"),
        ({"answers.txt": ""}, None, "empty"),
        (answers({"1.b1": "", "1.b0": ""}), None, "one text file"),
        (answers({"1.b1": "what", "1.b0": "who"}), None, "could be read"),
        (answers({"1.b1": "1"}, sheet="ZZZZ-ZZZZ"), None, "another assignment"),
        ({"a.txt": "1.b1 = 1", "b.txt": "1.b1 = 2"}, None, "one text file"),
    ],
)
def test_what_cannot_be_marked_is_no_earned_zero(room, files, users, reason):
    results = Replica(room).hand_in(files, [{"sid": "s001"}] if users is None else users).graded()
    assert is_not_graded(results) and reason in results["output"]


def test_our_own_fault_is_no_earned_zero(room, monkeypatch):
    replica = Replica(room).hand_in(answers(room.key("s001")))
    monkeypatch.setattr("grader.grading.student.mark_problem", None)
    results = replica.graded()
    assert is_not_graded(results) and "not your fault" in results["output"]


def test_an_undecided_formula_is_not_summed_as_zero(tmp_path, monkeypatch):
    room = Classroom(tmp_path / "hw", problem(exercise="formulas", ask=["slope"]) + ANALYSIS)
    replica = Replica(room).hand_in(answers(room.key("s001")))
    monkeypatch.setattr("grader.algebra.equivalence.same_formula", lambda *_: None)
    results = replica.graded()
    assert is_not_graded(results) and "Right answer" not in seen_at_once(results)


def test_overrides_apply_and_their_notes_stay_private(room):
    (room.folder / "overrides.csv").write_text("student,part,score,note\ns001,1.b0,1,hush\ns002,,9,hush\n")
    replica = Replica(room)
    part = replica.hand_in(answers({"1.b0": "12345"}), at=EARLY).graded()
    total = replica.hand_in({"answers.pdf": "%PDF"}, [{"sid": "s002"}], EARLY).graded()
    assert (part["score"], total["score"]) == (1, 9) and "hush" not in json.dumps([part, total])


@pytest.mark.parametrize(
    ("at", "own_due", "share", "visibility"),
    [
        (DUE, DUE, 1, "after_due_date"),
        ("2027-02-01T15:00:01.000000-08:00", DUE, 0.5, "after_due_date"),
        ("2027-02-03T10:00:00.000000-08:00", "2027-02-04T10:00:00.000000-08:00", 1, "after_published"),
    ],
)
def test_deadline_and_extension(tmp_path, at, own_due, share, visibility):
    room = Classroom(tmp_path / "hw", LATE + ANALYSIS)
    user = {"sid": "s001", "assignment": {"due_date": own_due}}
    results = Replica(room).hand_in(answers(room.key("s001")), [user], at).graded()
    assert (results["score"], results["visibility"]) == (share * len(room.key("s001")), visibility)


def test_a_later_upload_wipes_out_nothing(room):
    replica, key = Replica(room), room.key("s001")
    first = replica.hand_in(answers(key | {"1.r2": "12345"})).graded()
    word = replica.hand_in({"answers.docx": "PK word/document.xml"}, after=first).graded()
    corrected = replica.hand_in(answers({"1.r2": key["1.r2"]}), after=word).graded()
    assert [each["score"] for each in (first, word, corrected)] == [len(key) - 1, len(key) - 1, len(key)]
    assert "answers.docx" in seen_at_once(word) and "earlier answers still count" in seen_at_once(word)


@pytest.mark.parametrize("left", ["our fallback", "nothing of ours"])
def test_a_correction_after_a_failed_run_is_not_graded_as_the_whole(room, left):
    replica, key = Replica(room), room.key("s001")
    fallback = json.loads((replica.root / "source" / "not-graded.json").read_text("utf-8"))
    failed = fallback if left == "our fallback" else {"score": 0}
    alone = replica.hand_in(answers({"1.r2": key["1.r2"]}), after=failed).graded()
    assert is_not_graded(alone) and "Upload all your answers again" in alone["output"]
    assert replica.hand_in(answers(key), after=failed).graded()["score"] == len(key)
    all_but_one = answers({part: text for part, text in key.items() if part != "1.b0"})
    assert replica.hand_in(all_but_one, after=alone).graded()["score"] == len(key) - 1


def test_the_same_answers_again_are_not_late(tmp_path):
    room = Classroom(tmp_path / "hw", LATE + ANALYSIS)
    replica, files = Replica(room), answers(room.key("s001"))
    first = replica.hand_in(files).graded()
    assert replica.hand_in(files, at=LATER, after=first).graded()["score"] == len(room.key("s001"))


@pytest.mark.parametrize("by_row", [False, True])
def test_a_score_is_for_the_work_that_had_been_uploaded(room, by_row):
    if by_row:
        (room.folder / "overrides.csv").write_text("student,part,score,note\ns001,,2,\n")
    else:
        decide(room.folder, [Decision("score", "s001", "", "2")])
    replica = Replica(room)
    before = replica.hand_in(answers({"1.b1": "12345"}), at=EARLY).graded()
    assert (before["score"], before["extra_data"]["status"]) == (2, "graded")
    again = replica.hand_in(answers(room.key("s001")), at=LATER, after=before).graded()
    assert is_not_graded(again)


def test_an_excuse_and_an_extension_that_were_decided(tmp_path):
    late = 'late = { deadline = 2027-02-02T00:00:00, penalty = 0.5, timezone = "Europe/Copenhagen" }\n'
    room = Classroom(tmp_path / "hw", late + ANALYSIS)
    room.grade()
    decide(
        room.folder, [Decision("score", "s002", "", "excused"), Decision("extend", "s001", "", "2027-02-09")]
    )
    replica, key, at = Replica(room), room.key("s001"), "2027-02-08T10:00:00.000000-08:00"
    extended = replica.hand_in(answers(key), at=at).graded()
    assert (extended["score"], extended["visibility"]) == (len(key), "after_published")
    assert replica.hand_in(answers(room.key("s003")), [{"sid": "s003"}], at).graded()["score"] == len(key) / 2
    excused = replica.hand_in(answers({"1.b1": "1"}), [{"sid": "s002"}], EARLY).graded()
    assert "score" not in excused and "excused" in excused["output"]


def test_a_deadline_with_no_time_zone_is_refused(tmp_path):
    room = Classroom(tmp_path / "hw", LATE.replace("+01:00", "") + ANALYSIS)
    with pytest.raises(GraderError, match="offset from UTC"):
        export(room.folder, "gradescope")


@pytest.mark.parametrize(
    ("email", "sid", "student"),
    [
        ("Anna@Example.edu", None, "007"),
        ("other@example.org", 7, "007"),
        ("anna@example.edu", "unknown", "007"),
        ("bo@example.org", "", "bo"),
        ("cy@example.edu", None, "cy"),
        ("anna@example.edu", "bo", None),
        ("anna@example.org", None, None),
        ("cy@example.org", None, None),
        (None, None, None),
    ],
)
def test_who_handed_in(email, sid, student):
    roster = [Student("007", "Anna", "anna@example.edu"), Student("bo"), Student("cy", "", "c.y@example.edu")]
    assert identify(User(email=email, sid=sid), roster) == student


@pytest.mark.parametrize("with_code", [False, True])
def test_the_instructor_is_told_of_a_file_that_names_a_classmate(room, capsys, with_code):
    lines = {"sheet": open_assignment(room.folder).enrolments["s001"].code} if with_code else {}
    replica = Replica(room)
    replica.hand_in(answers(room.key("s001"), student="s001", **lines)).graded()
    assert "it names" not in capsys.readouterr().out
    results = replica.hand_in(answers(room.key("s001"), student="s002", **lines)).graded()
    assert "handed in by s001, but it names s002" in capsys.readouterr().out
    assert "s002" not in json.dumps(results)


def test_the_page_canvas_and_gradescope_say_the_same(tmp_path):
    room = Classroom(tmp_path / "hw", "points = 10\n" + problem(exercise="fit-line", ask=["b1", "b0", "r2"]))
    (room.folder / "overrides.csv").write_text("student,part,score,note\ns001,1.b1,1,\n")
    assignment = open_assignment(room.folder)
    key = room.key("s001") | {"1.b1": f"{1 / float(room.key('s001')['1.b1']):.6g}"}
    room.submit("s001", key)
    result = room.grade()["s001"]
    hint = result.parts[0].message
    tests = Replica(room).hand_in(answers(key)).graded()["tests"]
    shown = next(test["output"] for test in tests if test["name"] == "1a")
    assert result.parts[0].mistake and hint in unescape(feedback_page(assignment, result))
    assert all(text in shown for text in (hint, "Read as", "Marked by your instructor: 1 of 3.33 points"))
    assert indent(shown, "  ", lambda _: True) in feedback_text(assignment, result)


def test_a_group_hands_in_together_and_one_members_adjustment_is_not_shared(tmp_path):
    folder = started(tmp_path / "hw", "groups = true\n" + LINE, "AAB")
    decide(folder, [Decision("score", "s1", value="1")])
    replica, files = Replica(SimpleNamespace(folder=folder)), answers(solved(folder, "s1"), student="s1")
    users = [{"email": f"{student}@example.edu", "sid": None} for student in ("s1", "s2", "s3")]
    together = replica.hand_in(files, users[:2]).graded()
    assert together["score"] == 4 and "another student" not in json.dumps(together)
    assert is_not_graded(replica.hand_in(files, users).graded())


def test_a_written_answer_has_no_score_until_it_is_marked(tmp_path):
    folder = started(tmp_path / "hw", LINE + WHY, "-")
    room, users = SimpleNamespace(folder=folder), [{"email": "s1@example.edu", "sid": None}]
    files = {"answers.txt": hand_in(folder, "s1", {"1.why": "Because."}).read_text("utf-8")}
    waiting = Replica(room).hand_in(files, users).graded()
    assert not any("score" in each for each in [waiting, *waiting["tests"]])
    decide(folder, [Decision("score", "s1", "1e", "3")])
    assert Replica(room).hand_in(files, users).graded()["score"] == 7
