"""Decisions hold while their work and points do, and every reader agrees on what is open."""

import csv
import io

import pytest
from xlsxwriter import Workbook

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.common.storage import locked
from grader.grading.freshness import OutOfDate
from grader.grading.record.entries import Decision
from grader.grading.record.typed import add_hand_in
from grader.workflows.decide import add_decisions
from grader.workflows.export import export
from tests.classroom import problem
from tests.record.record_support import Room
from tests.tables.table_support import saved

M, REVIEW = "missing", "needs-review"


def exported(room):
    done = export(room.folder, "moodle")
    rows = csv.reader(io.StringIO(done.paths[0].read_text("utf-8-sig")))
    return {row[0]: row[1] for row in rows if row[0].startswith("s0") and row[-1]}, "\n".join(done.notes)


@pytest.fixture
def slipped(room):
    room.put("s001.txt", room.text("s001", wrong=["1.sxx"]))
    room.grade()
    return room


@pytest.mark.parametrize(
    ("row", "score"),
    [
        ("1.sxx,0.5", 4.5),
        ("1C,full", 6),
        ("1.sxx,25 %", 4.5),
        ("1.sxx,excused", 6),
        ("1.x_mean,excused", 3),
        (",Full", 6),
        (",50%", 3),
        (",excused", "excused"),
    ],
)
def test_a_score_may_be_written_in_several_ways(slipped, row, score):
    slipped.override(f"s001,{row},why\n")
    assert slipped.scores()[0] == score and not slipped.items


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("s001,1.sxx,0,5 right method", "Write 0.5"),
        ("s001,,37,5%", "Write 37.5"),
        ("s001,1.sxx,3", "more than the 2"),
        ("s001,,120%", "more than 100"),
        ("s001,,-1", "not a number of points"),
        ("s001,1.sx,1", "Did you mean `1.sxx`"),
        ("s01,,1", "Did you mean `s001`"),
    ],
)
def test_a_doubtful_row_is_refused_and_changes_nothing(slipped, row, told):
    slipped.override(row)
    with pytest.raises(GraderError, match=f"line 2: .*{told}"):
        slipped.grade()
    slipped.override("")
    assert slipped.scores()[0] == 4 and "overrides" not in slipped.run("history").output


@pytest.mark.parametrize(("points", "shown"), [(2.6087, "0.87"), (1.3333, "0.44")])
def test_the_maximum_that_a_page_shows_is_full_marks(slipped, points, shown):
    slipped.edit("points = 6", f"points = {points}")
    slipped.override(f"s001,1.sxx,{shown}\n")
    assert slipped.grade()["s001"].percent == 100


@pytest.mark.parametrize("name", ["overrides.csv.txt", "Overrides.csv", "overrides.xlsx"])
def test_overrides_are_read_as_people_save_them(slipped, name):
    if name.endswith("xlsx"):
        with Workbook(slipped.folder / name) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["student", "part", "score"])
            sheet.write_row(1, 0, ["s001", "1.sxx"])
            sheet.write(1, 2, 0.75, book.add_format({"num_format": "0%"}))
    else:
        slipped.override("s001,1.sxx,1.5\n", name)
    assert slipped.scores()[0] == 5.5 and not slipped.items


@pytest.mark.parametrize("name", ["override.csv", "overrides (1).csv", "overrides.numbers"])
def test_any_other_file_of_overrides_is_named(slipped, name):
    slipped.override("s001,1.sxx,2\n", name)
    assert slipped.scores()[0] == 4 and [item.file for item in slipped.items] == [name]


@pytest.mark.parametrize("graded_between", [True, False])
def test_a_zero_for_an_empty_file_does_not_outlive_a_resubmission(room, graded_between):
    room.put("s001.txt", "")
    room.grade()
    room.override("s001,,0,empty\n")
    if graded_between:
        assert room.scores()[0] == 0 and not room.items
    room.put("s001.txt", room.text("s001"))
    for _ in range(2):
        assert room.scores()[0] == REVIEW and room.open_for() == [("s001", "reopened")]
    room.run("accept", "--all")
    assert room.scores()[0] == REVIEW
    room.run("withdraw", room.items[0].id)
    assert room.scores()[0] == 6 and not room.items


def test_a_new_unread_file_reopens_the_total_given_for_the_old_one(room):
    room.put("s001.pdf", "%PDF first")
    room.run("decide", "s001", "--score", "5")
    assert room.scores()[0] == 5
    room.put("s001.pdf", "%PDF second")
    assert room.scores()[0] == REVIEW
    (reopened,) = (item for item in room.items if item.kind == "reopened")
    assert room.run("accept", reopened.id).exit_code == 0 and room.scores()[0] == 5


def test_new_points_reopen_a_decision_on_every_run(room):
    room.override("s001,,6,paper\ns002,,full,paper\n")
    room.grade()
    room.edit("points = 6", "points = 100")
    for _ in range(2):
        assert room.scores() == [REVIEW, 100, M] and len(room.items) == 2
    assert "from 6 to 100" in room.items[0].reason
    room.run("accept", "--all")
    room.override("s001,,100,paper\ns002,,full,paper\n")
    assert room.scores() == [100, 100, M] and not room.items
    room.edit("points = 100", "points = 10")
    room.grade()
    with pytest.raises(GraderError, match="no mark to accept"):
        room.run("accept", room.items[0].id)


def test_new_points_reopen_a_score_and_not_the_item_that_it_settled(room):
    room.put("s001.txt", room.text("s001", only=["1.x_mean"]) + "1.sxx = 3 or 4\n")
    room.run("decide", "s001", "--part", "1c", "--score", "1")
    room.edit("points = 6", "points = 12")
    assert room.scores()[0] == REVIEW and room.open_for() == [("s001", "reopened")]
    room.run("withdraw", room.items[0].id)
    assert room.scores()[0] == 4 and room.open_for() == [("s001", "answer")]


def test_a_parts_score_rests_on_that_part_alone(slipped):
    slipped.run("decide", "s001", "--part", "1c", "--score", "1", "--comment", "Check the sign.")
    slipped.put("more.txt", "student = s001\n1.x_mean = -5\n")
    student = slipped.grade()["s001"]
    assert (student.score, student.comments, slipped.items) == (3, {"1.sxx": "Check the sign."}, ())
    slipped.put("fix.txt", slipped.text("s001"))
    student = slipped.grade()["s001"]
    assert (student.status, student.comments) == (REVIEW, {})


def test_a_new_note_does_not_confirm_an_outdated_row(slipped):
    slipped.override("s001,1.sxx,1,a\n")
    slipped.grade()
    slipped.put("s001.txt", slipped.text("s001"))
    slipped.grade()
    slipped.override("s001,1.sxx,1,b\n")
    assert slipped.scores()[0] == REVIEW
    slipped.override("")
    assert slipped.scores()[0] == 6


def test_the_latest_decision_counts_and_the_history_keeps_all(slipped):
    slipped.override("s001,,1,first\n")
    slipped.grade()
    second = slipped.run("decide", "S001", "--score", "2", "--by", "Ada", "--note", "second").output[1:9]
    slipped.run("decide", "s001", "--adjust", "-0,5")
    assert "2 / 6" not in slipped.run("decide", "s001", "--adjust", "+2").output
    assert slipped.scores()[0] == 3.5
    slipped.run("withdraw", second)
    assert slipped.scores()[0] == 2.5
    told = slipped.run("history", "s001").output
    assert "the total set to 2 (by Ada; second) [withdrawn]" in told and "(by overrides.csv; first)" in told
    assert "1c (1.sxx) = -987.6" in told


def test_the_history_calls_parts_as_the_sheet_does(slipped):
    slipped.run("decide", "s001", "--part", "1.sxx", "--score", "full")
    assert "1c set to full" in slipped.run("history", "s001").output
    assert "s001  1c set to full" in slipped.run("history").output


def test_a_decision_is_tied_to_the_work_that_its_maker_saw_and_waits_for_no_run(slipped):
    seen, assignment = slipped.graded.results, open_assignment(slipped.folder)
    slipped.put("s001.txt", slipped.text("s001"))
    slipped.grade()
    with locked(slipped.folder):
        add_decisions(assignment, [Decision("score", "s001", "1.sxx", "1")], seen, "marker")
    assert slipped.scores()[0] == REVIEW


def test_decisions_are_added_all_or_none(slipped):
    decisions = [Decision("score", "s001", "", "1"), Decision("score", "s002", "", "7")]
    with pytest.raises(GraderError, match="more than the 6"):
        add_decisions(open_assignment(slipped.folder), decisions, slipped.graded.results, "marker")
    assert slipped.scores()[0] == 4


def test_a_score_can_show_that_late_work_was_not_the_better(slipped):
    slipped.edit("[[problem]]", "[late]\ndeadline = 2001-01-01\npenalty = 0.25\n[[problem]]")
    add_hand_in(slipped.folder, "s001", slipped.key("s001"))
    assert slipped.scores()[0] == 4.5
    slipped.override("s001,1.sxx,0\n")
    assert slipped.scores()[0] == slipped.scores()[0] == 4 and not slipped.items


def test_a_copied_sheet_is_open_until_it_is_settled(tmp_path):
    room = Room(tmp_path / "hw", problem(exercise="full-analysis"))
    room.submit("s001", room.key("s002"))
    first = room.run("grade")
    (item,) = room.items
    report = room.folder / "results" / "report.html"
    assert (first.exit_code, item.kind) == (1, "copied")
    assert item.id in first.output and "and not the student" in report.read_text("utf-8")
    assert room.run("accept", item.id).exit_code == room.run("grade").exit_code == 0
    assert "and not the student" not in report.read_text("utf-8")
    room.submit("s001", room.key("s003"))
    assert room.run("grade").exit_code == 1


@pytest.mark.parametrize("own_file", [True, False])
def test_settling_the_student_who_handed_in_a_classmates_file_settles_both(room, own_file):
    room.put("s001.txt", room.text("s002"))
    if own_file:
        room.put("s002.txt", room.text("s002"))
    assert room.scores() == [REVIEW, 6 if own_file else REVIEW, M]
    room.override("s001,,0,a classmate's file\n")
    assert room.scores() == [0, 6 if own_file else M, M] and not room.items


def test_an_export_names_what_is_open_and_one_command_accepts_it(room):
    room.put("s001.txt", room.text("s001"))
    room.put("s002.txt", room.text("s002", only=["1.x_mean"]) + "1.sxx = 3 or 4\n")
    room.put("s003.docx", "words")
    room.grade()
    grades, notes = exported(room)
    assert list(grades) == ["s001"] and all(item.id in notes for item in room.items) and len(room.items) == 2
    assert room.run("accept", "--all").exit_code == 1
    grades, notes = exported(room)
    assert {student: float(score) for student, score in grades.items()} == {"s001": 6, "s002": 2}
    assert "s003.docx" in notes and room.scores()[2] == REVIEW


def test_an_export_is_refused_after_a_newer_download(room):
    download = room.outside("all.zip", {"s001.txt": room.text("s001", wrong=["1.sxx"])})
    room.grade(download)
    room.outside("all.zip", {"s001.txt": room.text("s001")})
    with pytest.raises(OutOfDate, match=r"all\.zip has changed.*grader grade .*all\.zip"):
        exported(room)
    assert room.scores()[0] == 4 and room.open_for() == [(None, "other")]
    assert room.scores(download)[0] == 6 and not room.items
    download.unlink()
    assert list(exported(room)[0]) == ["s001"]


def test_an_enrolment_that_changes_a_grade_outdates_the_results(room):
    room.put("s004.txt", "student = s004\n1.sxx = 1\n")
    room.grade()
    room.run("generate", "--roster", saved(room.folder, "roster.csv", "s004\n"))
    with pytest.raises(OutOfDate, match="enrolment"):
        exported(room)
