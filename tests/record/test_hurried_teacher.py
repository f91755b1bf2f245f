"""Files that are saved over each other, given twice or given to the wrong assignment."""

import errno
from unittest.mock import patch

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.common.staging import Stage
from grader.workflows.export import export
from grader.workflows.grade import grade
from tests.classroom import problem
from tests.record.record_support import ASSIGNMENT, HEADER, Room
from tests.tables.table_support import saved

M = "missing"


def test_next_weeks_zip_under_the_same_name_changes_nothing(room):
    students, own = ["s001", "s002", "s003"], open_assignment(room.folder).paper("s001").sheet.code
    download = room.outside("submissions.zip", {f"{s}.txt": room.text(s) for s in students})
    assert room.scores(download) == [6, 6, 6]
    lines = ["sheet = ZZZZ-AAAA\n", "sheet = ZZZZ-BBBB\n", ""]
    next_week = {f"{s}.txt": f"{line}1.sxx = 5\n" for s, line in zip(students, lines, strict=True)}
    room.outside("submissions.zip", next_week)
    assert export(room.folder, "moodle").paths
    with pytest.raises(GraderError, match="another assignment's"):
        room.grade(download)
    assert room.scores() == [6, 6, 6] and not room.items
    room.grade(room.outside("mixed.zip", next_week | {"s001-b.txt": f"sheet = {own}\n1.sxx = 5\n"}))
    assert {item.student for item in room.items} == {"s001", "s002"}


@pytest.mark.parametrize("name", ["private", "results", "record"])
def test_the_assignments_own_folders_are_no_hand_ins(room, name):
    room.grade(room.outside("s001.txt", room.text("s001")))
    with pytest.raises(GraderError, match="holds no hand-in"):
        room.grade(room.folder / name)


def test_two_students_right_answers_to_shared_data_under_one_name(tmp_path):
    room = Room(tmp_path / "hw", problem(scenario="sparrows", ask=["x_mean", "sxx"]))
    for student in "s001", "s002":
        scores = room.scores(room.outside("answers.txt", room.text(student)))
    assert scores == [2, 2, M] and room.open_for() == [("s001", "remark")]
    room.run("withdraw", room.items[0].id)
    assert room.scores() == [M, 2, M] and not room.items


def test_an_empty_file_is_not_forgotten_when_a_classmates_is_saved_over_it(room):
    room.grade(room.outside("answers.txt", "student = s001\n"))
    assert room.scores(room.outside("answers.txt", room.text("s002"))) == ["needs-review", 6, M]


def test_grading_a_withdrawn_file_again_says_how_to_count_it(room):
    files = {f"{student}.txt": room.text(student) for student in ("s001", "s002")}
    room.grade(room.outside("all.zip", files))
    room.run("withdraw", "all.zip")
    assert room.scores(room.outside("all (1).zip", files)) == [M, M, M]
    (note,) = room.graded.notes
    room.run("withdraw", note.split()[-1])
    assert room.scores(room.outside("all.zip", files)) == [6, 6, M] and not room.graded.notes


def test_a_new_note_in_the_table_does_not_undo_a_later_decision(room):
    room.put("s001.txt", room.text("s001", wrong=["1.sxx"]))
    room.override("s001,1c,1,half\n")
    room.grade()
    room.run("decide", "s001", "--part", "1c", "--score", "full")
    room.override("s001,1c,1,half right\n")
    assert room.scores()[0] == 6
    room.override("s001,1c,0.5,half right\n")
    assert room.scores()[0] == 4.5


@pytest.mark.parametrize(
    ("typed", "leave_out", "is_open"),
    [
        ("Here is my homework, thanks", "", False),
        ("Hi Kim: sorry for the delay!", "1.t_b1", False),
        ("Sorry, the slope should be 0.31", "", True),
        ("I would not reject", "1.conclusion", True),
    ],
)
def test_a_greeting_holds_back_no_grade(tmp_path, typed, leave_out, is_open):
    room = Room(tmp_path / "hw", problem(exercise="slope-test", ask=["t_b1", "conclusion"]))
    start, answers = "s001_7_assignsubmission", room.text("s001", only=room.key("s001").keys() - {leave_out})
    page = f"<!DOCTYPE html><html><body><p>{typed}</p></body></html>"
    files = {f"{start}_file_answers.txt": answers, f"{start}_onlinetext_onlinetext.html": page}
    room.grade(room.outside("all.zip", files))
    assert bool(room.items) == is_open


def test_the_terminal_and_github_speak_to_the_instructor_in_the_sheets_words(room, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary.md"))
    key = room.key("s001")
    room.put("s001.txt", "1.x_mean = 1 or 2\n1.y_mean = 5\n1.sxx = 3\n1.sxx = 4\n")
    room.submit("s003", {"1.x_mean": room.key("s003")["1.y_mean"], "1.y_mean": room.key("s003")["1.x_mean"]})
    room.put("s002.txt", "")
    said = room.run("grade").output
    assert "1a (mean of x) = 1 or 2" in said and "Tell the sender: “Write your answers" in said
    assert len(room.items) == 3 and "1a Mean of x" in summary.read_text("utf-8")
    said += room.run("decide", "s001", "--part", "1.sxx", "--score", "full").output
    assert "1c set to full" in said and not any(part in said for part in key)


def test_an_adjustment_counts_once_when_its_run_fails_and_is_repeated(room):
    room.put("s001.txt", room.text("s001"))
    room.grade()
    with patch.object(Stage, "write", side_effect=OSError(errno.ENOSPC, "full")):
        for _ in range(2):
            with pytest.raises(OSError, match="full"):
                room.run("decide", "s001", "--adjust", -1)
    room.run("decide", "S001", "--adjust", -1)
    assert room.scores()[0] == 5
    room.run("decide", "s001", "--adjust", -1)
    assert room.scores()[0] == 4


def test_a_title_above_the_overrides_is_passed_over(room):
    saved(room.folder, "overrides.csv", f"Week 1,,,\n,,,\n{HEADER}s001,,4,\n")
    assert room.scores() == [4, M, M]
    room.override(",,4,\n")
    with pytest.raises(GraderError, match="line 2: the student is empty"):
        room.grade()


def test_a_forms_times_that_lost_their_format_still_meet_the_deadline(tmp_path):
    room = Room(tmp_path / "hw", "late = { deadline = 2027-02-13T10:00:00, penalty = 0.5 }\n" + ASSIGNMENT)
    times = {"s001": "46431.4166666667", "s002": "46431.4173611111"}
    rows = "".join(f"{time},{s},{','.join(room.key(s).values())}\n" for s, time in times.items())
    assert room.scores(room.outside("form.csv", f"Timestamp,student,1a,1b,1c\n{rows}")) == [6, 3, M]


@pytest.mark.parametrize("line", ["0.2702", "a. 0.2702", "| 1a | 0.2702 |"])
def test_a_file_with_no_label_that_fits_says_why_it_has_no_answer(room, line):
    room.put("s001.txt", f"My homework\n{line}\n")
    (item,) = grade(room.folder, feedback=False).results.attention
    assert item.blocks and f"Line 2: “{line}” is not read. Write an answer as label = answer" in item.reason
