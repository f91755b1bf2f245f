"""From made-up Canvas and Moodle downloads to the files that would be uploaded."""

import csv
import zipfile

import pytest

from grader.common.errors import GraderError
from grader.grading.record.entries import Decision
from grader.tables.roster import read_roster
from grader.workflows.decide import decide
from grader.workflows.export import export
from grader.workflows.generate import generate
from grader.workflows.grade import grade
from tests.classroom import Classroom, problem
from tests.tables.table_support import saved, zipped

TOML = 'title = "Homework 1"\n' + problem(exercise="fit-line", ask=["b1", "b0", "r2"])

CANVAS = (
    "\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;Quiz (5500);Homework 1 (5501);Current Score\n"
    ";;;;;;Manual Posting;\n"
    "    Points Possible;;;;;5,00;10,00;(read only)\n"
    "Berg, Åse;1001;s001;ase;A;4,00;;80,00\n"
    "=Dahl, Bo;1002;s002;bo;A;3,00;1,00;60,00\n"
    "Ek, Cy;1003;s003;cy;A;;;\n"
    "Falk, Di;1004;s004;di;A;;7,00;\n"
    "Gran, Ed;1005;s005;ed;A;;EX;\n"
    "Student, Test;1999;;9f8e;A;;;\n"
)
WORKSHEET = (
    "\ufeffIdentifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (submission),"
    "Online text,Last modified (grade),Feedback comments\n"
    'Participant 41,Åse Berg,s001,Submitted,,100.00,"Monday, 2 March 2026, 2:05 PM",=1+1,-,"Good, ""very"""\n'
    'Participant 42,Bo Dahl,s002,Submitted - 1 hour late,,100.00,"Tuesday, 3 March 2026, 1:00 AM",,-,\n'
    'Participant 43,Cy Ek,s003,Submitted,,100.00,"Monday, 2 March 2026, 9:00 AM",,-,\n'
    "Participant 44,Di Falk,s004,No submission,55.00,100.00,-,,-,\n"
)


@pytest.fixture
def classroom(tmp_path):
    return Classroom(tmp_path / "hw1", TOML, count=5)


def answers(classroom, student, leave_out=""):
    """With no line that says whose they are."""
    return "".join(f"{part} = {text}\n" for part, text in classroom.key(student).items() if part != leave_out)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def grade_canvas(classroom, tmp_path):
    book = saved(tmp_path, "gradebook.csv", CANVAS)
    download = {
        "bergåse_1001_77001_answers.txt": answers(classroom, "s001"),
        "dahlbo_LATE_1002_77002_answers-1.txt": answers(classroom, "s002", leave_out="1.r2"),
        "ekcy_1003_77003_answers.pdf": "%PDF",
        "graned_1005_77005_answers.txt": answers(classroom, "s005"),
    }
    generate(classroom.folder, read_roster(book))
    return book, classroom.grade(saved(tmp_path, "submissions.zip", zipped(download)))


def test_canvas_from_download_to_upload(classroom, tmp_path):
    book, results = grade_canvas(classroom, tmp_path)
    assert [results[s].status for s in ("s001", "s003", "s004")] == ["graded", "needs-review", "missing"]
    assert [result.id for result in results.values() if result.late] == ["s002"]

    exported = export(classroom.folder, "canvas", into=book, replace=True)
    assert rows(exported.paths[0]) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1 (5501)"],
        ["Berg, Åse", "1001", "s001", "ase", "A", "10.00"],
        ["'=Dahl, Bo", "1002", "s002", "bo", "A", "6.67"],
    ]
    notes = "\n".join(exported.notes)
    for told in "missing students: s004", "review: s003", "not assigned: s005", "Canvas has for: s002":
        assert told in notes
    feedback = contents(exported.paths[1])
    assert [name.split("_")[1:3] for name in feedback] == [
        ["1001", "77001"],
        ["1002", "77002"],
        ["1005", "77005"],
    ]
    text = feedback["feedback_1002_77002_feedback.txt"]
    assert "for s002\n2 of 3 points" in text
    assert "No answer: 0 of 1 points" in text
    assert text.count("Right answer") == 3


@pytest.mark.parametrize(("level", "verdicts"), [("hints", True), ("scores", False)])
def test_canvas_feedback_keeps_to_the_level(classroom, tmp_path, level, verdicts):
    classroom.edit("[[problem]]", f'feedback = "{level}"\n[[problem]]')
    grade_canvas(classroom, tmp_path)
    text = contents(export(classroom.folder, "canvas").paths[1])["feedback_1002_77002_feedback.txt"]
    assert "Right answer" not in text
    assert classroom.key("s002")["1.r2"] not in text
    assert ("Correct" in text) == verdicts


def test_canvas_feedback_for_an_anonymous_download(classroom, tmp_path):
    download = {
        "anon_Ab3xY_77001_answers.txt": "student = s001\n" + answers(classroom, "s001"),
        "LATE_anon_90210_77002_answers.txt": "student = s002\n" + answers(classroom, "s002"),
    }
    classroom.grade(saved(tmp_path, "submissions.zip", zipped(download)))
    feedback = contents(export(classroom.folder, "canvas").paths[1])
    assert "for s001" in feedback["anon_Ab3xY_77001_feedback.txt"]
    assert "for s002" in feedback["anon_90210_77002_feedback.txt"]


def test_an_open_item_holds_back_the_grade_and_the_feedback(classroom, tmp_path):
    sheet, _, _ = grade_moodle(classroom, tmp_path, WORKSHEET.replace("s001,Submitted", "s001,Draft"))
    table, feedback = export(classroom.folder, "moodle", into=sheet).paths
    assert [row[2] for row in rows(table)[1:]] == ["s002"] == [name[:4] for name in contents(feedback)]
    decide(classroom.folder, None)
    decide(classroom.folder, [Decision("score", "s004", "", "excused")])
    assert [row[-1] for row in rows(export(classroom.folder, "canvas").paths[0])[1:]] == [
        "3",
        "3.00",
        "2.25",
        "EX",
    ]


def test_a_grade_that_was_typed_into_canvas_stays(classroom, tmp_path):
    book, _ = grade_canvas(classroom, tmp_path)
    exported = export(classroom.folder, "canvas", into=book)
    assert [row[2] for row in rows(exported.paths[0])[1:]] == ["s001"]
    assert "did not come from here: s002." in "\n".join(exported.notes)


def test_canvas_with_no_gradebook_never_invents_a_canvas_number(classroom):
    classroom.submit("s001", classroom.key("s001"))
    classroom.grade()
    (path,) = export(classroom.folder, "canvas").paths
    assert rows(path)[1:] == [
        ["Points Possible", "", "", "", "", "3"],
        ["s001", "", "s001", "s001", "", "3.00"],
    ]


def test_canvas_column_is_never_guessed_over_other_grades(classroom, tmp_path):
    grade_canvas(classroom, tmp_path)
    book = saved(tmp_path, "other.csv", CANVAS.replace("Homework 1", "Regression"))
    with pytest.raises(GraderError, match="--column"):
        export(classroom.folder, "canvas", into=book)
    assert rows(export(classroom.folder, "canvas", into=book, column="quiz").paths[0])[1][-1] == "5.00"
    with pytest.raises(GraderError, match="Choose another --out"):
        export(classroom.folder, "canvas", into=book, column="quiz", out=book)


def test_moodle_from_download_to_upload(classroom, tmp_path):
    classroom.edit("[[problem]]", "[late]\ndeadline = 2026-03-02T23:59:00\npenalty = 0.25\n[[problem]]")
    sheet = saved(tmp_path, "worksheet.csv", WORKSHEET)
    download = {
        "Åse Berg_41_assignsubmission_file/answers.txt": answers(classroom, "s001"),
        "Bo Dahl_42_assignsubmission_file_/answers.txt": answers(classroom, "s002"),
        "Cy Ek_43_assignsubmission_file/answers.txt": "",
    }
    grade(classroom.folder, [saved(tmp_path, "all.zip", zipped(download)), sheet])

    table, feedback = export(classroom.folder, "moodle", into=sheet).paths
    assert [(row[0], row[4]) for row in rows(table)[1:]] == [
        ("Participant 41", "100.00"),
        ("Participant 42", "75.00"),
    ]
    pages = classroom.folder / "results" / "feedback"
    assert contents(feedback) == {
        "s001_41_assignsubmission_file_/feedback.html": (pages / "s001.html").read_text("utf-8"),
        "s002_42_assignsubmission_file_/feedback.html": (pages / "s002.html").read_text("utf-8"),
    }


def test_a_blind_swedish_worksheet_is_filled_by_who_uploaded_the_file(classroom, tmp_path):
    sheet = saved(
        tmp_path,
        "worksheet.csv",
        "Identifierare,Status,Betyg,Maximalt betyg,Senast modifierat (inlämning),Senast modifierat (betyg)\n"
        'Deltagare 41,Inlämnad,,"10,00","måndag, 2 mars 2026, 14:05",-\nDeltagare 42,,,"10,00",-,-\n',
    )
    download = {
        "Deltagare_41_assignsubmission_file/a.txt": "student = s002\n" + answers(classroom, "s002", "1.r2")
    }
    results = classroom.grade(saved(tmp_path, "all.zip", zipped(download)), sheet)
    assert results["s002"].submitted == "2026-03-02T14:05:00"
    assert [row[2] for row in rows(export(classroom.folder, "moodle", into=sheet).paths[0])] == [
        "Betyg",
        "6,67",
    ]


def test_moodle_gradebook_import_has_a_key_for_every_row(classroom, tmp_path):
    classroom.submit("s001", classroom.key("s001"))
    classroom.submit("s002", classroom.key("s002"))
    classroom.grade()
    book = saved(
        tmp_path, "grades.csv", "First name,Last name,ID number,Email address\nÅse,Berg,s001,a@u.example\n"
    )
    exported = export(classroom.folder, "moodle", into=book)
    scales = "Homework 1 (out of 3)", "Homework 1 (out of 100)"
    assert rows(exported.paths[0]) == [["Email address", *scales], ["a@u.example", "3.00", "100.00"]]
    assert "Graded, but not in grades.csv: s002." in exported.notes
    assert rows(export(classroom.folder, "moodle").paths[0])[0] == ["ID number", *scales]


@pytest.mark.parametrize(
    ("target", "content", "message"),
    [
        ("canvas", WORKSHEET, "not a Canvas gradebook"),
        ("canvas", CANVAS.replace("s00", "t00"), "no row matches"),
        ("canvas", CANVAS.replace("s002", "s001"), "rows 4 and 5 both match s001"),
        ("moodle", WORKSHEET.replace("100.00", "Pass"), "no maximum grade"),
    ],
    ids=lambda value: value[:20],
)
def test_the_wrong_file_is_refused(classroom, tmp_path, target, content, message):
    classroom.submit("s001", classroom.key("s001"))
    classroom.grade()
    with pytest.raises(GraderError, match=message):
        export(classroom.folder, target, into=saved(tmp_path, "book.csv", content))


def grade_moodle(classroom, tmp_path, *worksheets):
    classroom.edit("[[problem]]", "[late]\ndeadline = 2026-03-02T23:59:00\npenalty = 0.25\n[[problem]]")
    download = {
        "Åse Berg_41_assignsubmission_file/s001.txt": answers(classroom, "s001"),
        "Bo Dahl_42_assignsubmission_file/s002.txt": answers(classroom, "s002"),
    }
    sheets = [saved(tmp_path, f"worksheet{i}.csv", text) for i, text in enumerate(worksheets)]
    results = classroom.grade(saved(tmp_path, "all.zip", zipped(download)), *sheets)
    return sheets[0], results, classroom.graded.results.attention


@pytest.mark.parametrize(
    ("status", "score", "listed"),
    [
        ("Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM", 3, False),
        ("Inlämnad för betygsättning - Förlängning beviljad till: fredag, 6 mars 2026, 23:59", 3, False),
        ("Submitted - 1 hour late - Extension granted until: Tuesday, 3 March 2026, 12:00 AM", 2.25, False),
        ("Submitted for grading - Extension granted until: perjantai, 6. maaliskuuta 2026", 2.25, True),
    ],
)
def test_an_extension_on_moodle(classroom, tmp_path, status, score, listed):
    newer = WORKSHEET.replace("Submitted - 1 hour late", f'"{status}"')
    _, results, attention = grade_moodle(classroom, tmp_path, newer, WORKSHEET)
    assert (results["s002"].score, results["s002"].late) == (score, score < 3)
    assert [item.student for item in attention if "extension" in item.reason] == ["s002"] * listed
    assert export(classroom.folder, "moodle").paths


def test_a_moodle_draft_is_pointed_out(classroom, tmp_path):
    sheet = WORKSHEET.replace("s001,Submitted", "s001,Draft (not submitted)")
    _, results, (item,) = grade_moodle(classroom, tmp_path, sheet)
    assert results["s001"].score == 3 and item.student == "s001" and "draft" in item.reason


def test_moodle_says_what_it_replaces_and_what_is_locked(classroom, tmp_path):
    head = "Identifier,ID number,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n"
    body = "Participant 41,s001,Submitted,{},100.00,Yes\nParticipant 42,s002,Submitted,20.00,100.00,No\n"
    sheet, _, _ = grade_moodle(classroom, tmp_path, head + body.format("55.00"))
    exported = export(classroom.folder, "moodle", into=sheet, replace=True)
    assert [row[3] for row in rows(exported.paths[0])] == ["Grade", "100.00"]
    for told in "Filled in 1 ", "Moodle has for: s001.", "cannot be changed: s002.":
        assert told in "\n".join(exported.notes)
    same = saved(tmp_path, "same.csv", head + body.format("100.0"))
    assert "Moodle has" not in "\n".join(export(classroom.folder, "moodle", into=same).notes)


def test_another_assignments_worksheet(classroom, tmp_path):
    other = WORKSHEET.replace("Participant 4", "Participant 9")
    sheet, results, (item,) = grade_moodle(classroom, tmp_path, other)
    assert results["s002"].score == 3 and "another assignment's worksheet" in item.reason
    with pytest.raises(GraderError, match="another assignment's worksheet"):
        export(classroom.folder, "moodle", into=sheet)


def test_canvas_accounts_that_are_not_on_the_roster(classroom, tmp_path):
    download = {
        "bergåse_1001_77001_answers.txt": answers(classroom, "s001"),
        "studenttest_1999_77009_answers.txt": "student = s001\n1.b1 = 1",
        "newnils_1006_77006_answers.txt": "1.b1 = 1",
    }
    book = saved(tmp_path, "gradebook.csv", CANVAS + "New, Nils;1006;s006;nils;A;;;\n")
    assert classroom.grade(saved(tmp_path, "all.zip", zipped(download)), book)["s001"].score == 3
    (item,) = classroom.graded.results.attention
    assert "1006" in item.file and "beside the zip" not in item.reason


def test_a_file_with_no_table_is_refused(classroom, tmp_path):
    classroom.grade()
    with pytest.raises(GraderError):
        export(classroom.folder, "moodle", into=saved(tmp_path, "book.csv", "```Status"))
