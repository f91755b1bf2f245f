"""What counts, of all that is handed in over a term."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from grader.assignment.assignment import open_assignment
from grader.assignment.spec import Late
from grader.common import limits
from grader.common.errors import GraderError
from grader.common.storage import locked
from grader.grading.lateness import days_late
from grader.grading.record import typed
from grader.workflows.generate import generate, numbered_students
from tests.record.record_support import WRONG

M, REVIEW = "missing", "needs-review"


def form(room, *rows):
    """Each row is a time, a student and the parts that they answer."""
    parts = list(room.key("s001"))
    lines = [",".join(["Timestamp", "Email Address", *parts])]
    for time, student, given in rows:
        cells = (given.get(part, "") or (room.key(student)[part] if part in given else "") for part in parts)
        lines.append(",".join([time, f"{student}@university.example", *cells]))
    return "\n".join(lines) + "\n"


ALL = dict.fromkeys(["1.x_mean", "1.y_mean", "1.sxx"], "")


def test_a_late_file_adds_to_the_class_and_outlives_its_path(room):
    download = room.outside("all.zip", {f"{s}.txt": room.text(s) for s in ("s001", "s002")})
    late = room.outside("late.txt", room.text("s003").encode("utf-16"))
    assert room.scores(download) == [6, 6, M]
    assert room.scores(late) == [6, 6, 6]
    download.unlink(), late.unlink()
    shutil.rmtree(room.folder / "results")
    assert room.scores() == [6, 6, 6] and not room.items


@pytest.mark.parametrize("way", ["path", "another name", "saved over", "browser"])
def test_a_correction_wipes_out_nothing(room, way):
    room.put("s001.txt", room.text("s001", wrong=["1.sxx"]))
    assert room.scores()[0] == 4
    correction, paths = room.text("s001", only=["1.sxx"]), []
    if way == "path":
        paths = [room.outside("again.txt", correction)]
    elif way == "browser":
        typed.add_hand_in(room.folder, "s001", {"1.sxx": room.key("s001")["1.sxx"], "1.x_mean": " "})
    else:
        room.put("s001.txt" if way == "saved over" else "a.txt", correction)
    assert room.scores(*paths)[0] == 6 and not room.items


def test_a_later_form_row_corrects_one_answer_in_any_download(room):
    first = ("2027-02-01 09:00", "s001", ALL | {"1.sxx": WRONG})
    second = ("2027-02-01 10:00", "s001", {"1.sxx": ""})
    assert room.scores(room.outside("new.csv", form(room, first, second)))[0] == 6
    assert room.scores(room.outside("old.csv", form(room, first)))[0] == 6 and not room.items


def test_a_download_that_brings_an_old_file_again_undoes_no_correction(room):
    files = {"s001.txt": room.text("s001", wrong=["1.sxx"]), "s002.txt": room.text("s002")}
    download = room.outside("all.zip", files)
    room.grade(download)
    room.grade(room.outside("fix.txt", room.text("s001", only=["1.sxx"])))
    assert room.scores(download) == [6, 6, M]
    assert room.scores(room.outside("all (1).zip", files | {"s003.txt": room.text("s003")})) == [6, 6, 6]


@pytest.mark.parametrize("names", [["a.txt"] * 3, ["a.txt", "b.txt", "c.txt"]])
def test_a_student_can_go_back_to_earlier_answers(room, names):
    texts = room.text("s001"), room.text("s001", wrong=["1.sxx"]), room.text("s001")
    assert [room.scores(room.outside(*each))[0] for each in zip(names, texts, strict=True)] == [6, 4, 6]


def test_removing_a_file_withdraws_it_and_renaming_changes_nothing(room):
    first = room.put("s001.txt", room.text("s001", wrong=["1.sxx"]))
    room.grade()
    correction = room.put("fix.txt", room.text("s001", only=["1.sxx"]))
    room.grade()
    first = first.rename(first.with_name("first.txt"))
    assert room.scores()[0] == 6
    aside = correction.rename(room.folder.parent / "fix.txt")
    assert room.scores()[0] == 4
    aside.rename(correction)
    assert room.scores()[0] == 6
    first.unlink(), correction.unlink()
    assert room.scores()[0] == M
    assert room.run("history", "s001").output.count("[removed from submissions/]") == 2


def test_correcting_the_id_in_a_file_moves_it_to_its_student(room):
    room.put("answers.txt", room.text("s002").replace("s002", "s003"))
    room.grade()
    room.put("answers.txt", room.text("s002"))
    assert room.scores() == [M, 6, M] and not room.items


def test_a_file_saved_over_a_classmates_loses_neither(room):
    for student in "s001", "s002":
        room.put("answers.txt", room.text(student))
        room.grade()
    assert room.scores() == [6, 6, M]


def test_files_that_come_together_must_not_disagree(room):
    room.put("a.txt", room.text("s001", only=["1.x_mean", "1.sxx"]))
    room.put("b.txt", room.text("s001", only=["1.y_mean", "1.sxx"]))
    room.put("c.txt", room.text("s002"))
    room.put("d.txt", room.text("s002", wrong=["1.sxx"]))
    assert room.scores() == [6, REVIEW, M] and room.open_for() == [("s002", "rivals")]
    assert room.run("withdraw", "d.txt").exit_code == 0
    assert room.scores() == [6, 6, M]


def test_a_withdrawal_holds_through_new_downloads_and_can_be_taken_back(room):
    files = {f"{s}.txt": room.text(s) for s in ("s001", "s002")}
    room.grade(room.outside("all.zip", files))
    withdrawal = room.run("withdraw", "s001.txt").output[1:9]
    assert room.scores(room.outside("again.zip", files)) == [M, 6, M]
    room.run("withdraw", withdrawal)
    assert room.scores() == [6, 6, M]
    assert "withdrew the 2 hand-ins" in room.run("withdraw", "all.zip").output
    assert room.scores() == [M, M, M]


def test_a_file_that_nobody_owns_stays_open_until_it_is_given_to_someone(room):
    path = room.outside("answers.txt", room.text("s002").partition("\n")[2])
    room.grade(path)
    path.unlink()
    assert room.scores() == [M, M, M] and room.open_for() == [(None, "file")]
    assert room.run("decide", "s002", "--file", room.items[0].id).exit_code == 0
    assert room.scores() == [M, 6, M]


def test_an_unread_file_is_kept_and_a_correction_does_not_hide_it(room):
    room.grade(room.outside("all.zip", {"s001.docx": b"my answers", "s002.txt": ""}))
    assert [path.read_bytes() for path in room.folder.glob("record/files/*.docx")] == [b"my answers"]
    room.put("s001.txt", room.text("s001", only=["1.sxx"]))
    room.put("s002.txt", room.text("s002", only=["1.sxx"]))
    assert room.scores() == [2, 2, M] and room.open_for() == [("s001", "file")]
    room.put("s001.txt", room.text("s001"))
    assert room.scores() == [6, 2, M] and not room.items


def test_a_broken_download_is_forgotten_once_it_is_whole(room):
    room.grade(room.outside("all.zip", b"PK\x03\x04"))
    assert room.open_for() == [(None, "file")]
    assert room.scores(room.outside("all.zip", {"s001.txt": room.text("s001")}))[0] == 6 and not room.items


def test_the_best_hand_in_can_count(room):
    for wrong in ["1.sxx"], [], ["1.sxx", "1.x_mean"]:
        typed.add_hand_in(room.folder, "s001", room.key("s001") | dict.fromkeys(wrong, WRONG))
    assert room.scores()[0] == 2
    room.edit("points = 6", 'points = 6\ncount = "best"')
    assert room.scores()[0] == 6


@pytest.mark.parametrize(("penalty", "score", "late"), [(0.25, 4.5, True), (0.5, 4, False), (1, 4, False)])
def test_a_late_correction_never_costs_more_than_it_earns(room, penalty, score, late):
    room.edit("[[problem]]", f"[late]\ndeadline = 2027-02-01\npenalty = {penalty}\n[[problem]]")
    rows = ("2027-02-01 09:00", "s001", ALL | {"1.sxx": WRONG}), ("2027-02-02 09:00", "s001", {"1.sxx": ""})
    room.put("form.csv", form(room, *rows))
    student = room.grade()["s001"]
    assert (student.score, student.late) == (score, late)


def test_an_unreadable_answer_in_work_that_might_be_the_best_is_open(room):
    room.edit("points = 6", 'points = 6\ncount = "best"')
    key = room.key("s001")
    typed.add_hand_in(room.folder, "s001", key | {"1.sxx": WRONG})
    typed.add_hand_in(room.folder, "s001", key | {"1.sxx": WRONG, "1.x_mean": "3 or 4"})
    assert room.scores()[0] == 4 and not room.items
    typed.add_hand_in(room.folder, "s001", key | {"1.sxx": "1 or 2", "1.x_mean": "3 or 4"})
    assert room.scores()[0] == 4 and {item.part for item in room.items} == {"1.sxx", "1.x_mean"}


@pytest.mark.parametrize(
    ("deadline", "score", "kinds"),
    [("2027-02-02", 5.4, []), ("2027-02-20", 6, ["late"]), ("2027-03-20", 6, [])],
)
def test_a_date_with_two_readings_costs_what_it_does_on_both(room, deadline, score, kinds):
    room.edit("[[problem]]", f"[late]\ndeadline = {deadline}\nper_day = 0.1\n[[problem]]")
    room.put("form.csv", form(room, ("03/02/2027 10:00", "s001", ALL)))
    assert room.scores()[0] == score and [item.kind for item in room.items] == kinds


def test_work_that_canvas_calls_late_is_open_where_lateness_costs(room):
    room.put("s001_LATE_1001_77001_answers.txt", room.text("s001"))
    assert room.scores()[0] == 6 and not room.items
    room.edit("[[problem]]", "[late]\ndeadline = 2027-02-01\npenalty = 0.1\n[[problem]]")
    assert room.scores()[0] == 6 and room.open_for() == [("s001", "late")]


@pytest.mark.parametrize(
    ("deadline", "submitted", "zone", "days"),
    [
        ("2027-10-30T23:59+02:00", "2027-10-31T23:30+01:00", None, 1),
        ("2027-10-30T23:59+02:00", "2027-10-31T22:30Z", "Europe/Copenhagen", 1),
        ("2027-10-30T23:59", "2027-10-30T22:30Z", "Europe/Copenhagen", 1),
        ("2027-10-30T23:59+02:00", "2027-11-01T00:30+01:00", None, 2),
        ("2027-10-31T02:30+02:00", "2027-10-31T02:10+01:00", "Europe/Copenhagen", 1),
        ("2027-03-27T23:59+01:00", "2027-03-28T00:30+02:00", None, 0),
        ("2027-02-01T12:00+01:00", "2027-02-02T04:00-08:00", None, 2),
    ],
)
def test_a_day_with_a_change_of_clocks_is_one_day(deadline, submitted, zone, days):
    late = Late(deadline=deadline, timezone=zone)
    assert days_late(datetime.fromisoformat(submitted), late.deadline, late) == days


@pytest.mark.parametrize("name", ["grades.csv", "grades-decimal-comma.csv", "grades.xlsx"])
def test_a_table_of_grades_is_nobodys_answers(room, name):
    room.put("s001.txt", room.text("s001"))
    room.grade()
    room.put(f"copy of {name}", (room.folder / "results" / name).read_bytes())
    assert room.scores() == [6, M, M]
    assert [(item.student, "table of grades" in item.reason) for item in room.items] == [(None, True)]


def test_overrides_among_the_hand_ins_are_no_answers(room):
    room.put("overrides.csv", "student,part,score,note\ns001,1.sxx,1,\n")
    assert room.scores() == [M, M, M] and room.open_for() == [(None, "file")]


@pytest.mark.parametrize("name", ["sheet.html", "sheet.pdf", "sheet (1).html"])
def test_a_handout_that_came_back_alone_is_open(room, name):
    room.put("s001.txt", room.text("s001"))
    room.put(name, "<html>")
    assert room.run("grade").exit_code == 1 and [item.file for item in room.items] == [name]


def test_answers_to_a_sheet_from_before_starting_over_are_open(room):
    old = room.text("s001")
    generate(room.folder, numbered_students(3), seed=2, start_over=True)
    room.put("s001.txt", old)
    room.put("s002.txt", room.text("s002", wrong=["1.sxx", "1.x_mean"]))
    assert room.scores() == [REVIEW, 2, M] and "earn 100 %" in room.items[0].reason


def test_oversized_files_in_the_class_zip_name_their_student(room, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_EXPANDED_BYTES", 8 * limits.MEGABYTE)
    large = {f"s001/data{number}.txt": b"\x01" * (2 * limits.MEGABYTE) for number in range(5)}
    download = room.outside("all.zip", large | {"s002/answers.txt": room.text("s002")})
    assert room.scores(download) == [REVIEW, 6, M] and {item.student for item in room.items} == {"s001"}
    assert sum("largest files are not read" in item.reason for item in room.items) == 3


def test_a_path_around_the_assignment_takes_nothing_twice(room):
    path = room.put("s001.txt", room.text("s001"))
    room.outside("s002.txt", room.text("s002"))
    room.grade()
    assert room.scores(room.folder.parent, path) == [6, 6, M] and not room.items
    path.unlink()
    assert room.scores() == [M, 6, M]


def test_many_writers_add_at_once_while_a_run_holds_the_lock(room):
    def hand_in(number):
        return typed.add_hand_in(room.folder, f"s00{number % 3 + 1}", {"1.sxx": str(number)})

    with locked(room.folder), ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(hand_in, range(48)))
    own = typed.receipts_of(room.folder, "s001")
    assert {receipt.id for receipt in own} == {receipt.id for receipt in receipts[::3]} and len(own) == 16
    assert room.grade()["s001"].parts[2].typed == own[-1].hand_in.answers["1.sxx"]


def test_checks_stop_at_the_limit_and_are_not_graded(room):
    def check(_):
        try:
            return typed.add_check(room.folder, "s001", room_key, attempts=3)
        except typed.NoAttemptsLeft:
            return None

    room_key = room.key("s001")
    with ThreadPoolExecutor(6) as pool:
        assert sum(map(bool, pool.map(check, range(6)))) == 3
    assert room.scores() == [M, M, M]


def test_an_attachment_is_kept_under_a_name_of_ours(room):
    plot = typed.keep_attachment(room.folder, "1.sxx", "../../plot.PNG", b"\x89PNG\r\n")
    typed.add_hand_in(room.folder, "s001", room.key("s001"), attachments=[plot])
    typed.add_hand_in(room.folder, "s001", {"1.x_mean": "half a pair \ud83d"}, source="paper")
    assert room.grade()["s001"].attachments == (plot,)
    assert plot.copy.startswith("record/files/") and (room.folder / plot.copy).read_bytes() == b"\x89PNG\r\n"
    with pytest.raises(GraderError, match="limit of 50 MB"):
        typed.keep_attachment(room.folder, "1.sxx", "a.png", bytes(limits.KEPT_FILE_BYTES + 1))


def test_paper_is_never_late_and_the_browser_can_be(room):
    room.edit("[[problem]]", "[late]\ndeadline = 2001-01-01\npenalty = 0.5\n[[problem]]")
    typed.add_hand_in(room.folder, "s001", room.key("s001"), source=typed.PAPER, by="marker")
    typed.add_hand_in(room.folder, "s002", room.key("s002"))
    assert room.scores() == [6, 3, M]
    room.run("decide", "s002", "--extend", "2999-01-01")
    assert room.scores() == [6, 6, M] and open_assignment(room.folder).spec.late.extensions == {}
