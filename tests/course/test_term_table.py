"""The course's file, and the rules of the term table."""

import shutil
import subprocess
import zipfile
from datetime import datetime

import pytest

from grader.assignment.course import ListedAssignment, open_course
from grader.common.errors import GraderError
from grader.grading.record.entries import Decision
from grader.grading.record.typed import add_hand_in
from grader.grading.release import release
from grader.grading.term import TermCell, term_row
from grader.tables.records import Student
from grader.workflows.course_order import term_order
from grader.workflows.decide import decide
from grader.workflows.export import export
from grader.workflows.term import term_of, write_term
from tests.course.support import LINE, csv_rows, graded, hand_in, rows_in, run, solved

STATES = {"x": TermCell("excused"), "-": TermCell("not-closed"), "?": TermCell("open")}


@pytest.mark.parametrize(
    ("grades", "weights", "drop", "total"),
    [
        ([100, 40], [1, 2], 0, 60),
        ([100, 40, 70], [1, 2, 1], 1, 85),
        ([100, "x", 40], [1, 5, 1], 0, 70),
        ([100, "x", 40], [1, 5, 1], 1, 100),
        ([50, "-", "-"], [1, 1, 1], 2, 50),
        ([0, 0, 90], [1, 3, 1], 1, 45),
        ([0, 60, 80], [0, 1, 1], 1, 80),
        ([100, "?", 100], [1, 1, 1], 1, None),
        ([100, "?"], [1, 0], 0, None),
        (["x", "-"], [1, 1], 0, None),
    ],
)
def test_the_total(grades, weights, drop, total):
    cells = [STATES.get(grade) or TermCell("graded", grade) for grade in grades]
    listings = [ListedAssignment(folder="hw", weight=weight) for weight in weights]
    assert term_row(Student("s1"), cells, listings, drop).percent == total


def course_with(folder, keys="", listing="", roster="id,name\ns1,Ann Madeup\ns2,Ben Invented\n"):
    (folder / "hw1").mkdir()
    (folder / "hw1" / "assignment.toml").write_text(keys + LINE)
    (folder / "course.toml").write_text(f'[[assignment]]\nfolder = "hw1"\n{listing}')
    (folder / "roster.csv").write_text(roster)
    run("generate", folder, "--seed", 1)
    hand_in(folder / "hw1", "s1")
    return folder


def states(folder, now=None):
    return [row.cells[0].state for row in term_of(open_course(folder), now=now).table.rows]


@pytest.mark.parametrize(
    ("keys", "listing", "expected"),
    [
        ("", "", "missing"),
        ("", "closed = false", "not-closed"),
        ("late = { deadline = 2027-02-09 }\n", "", "missing"),
        ("late = { deadline = 2027-02-10 }\n", "", "not-closed"),
        ("late = { deadline = 2027-02-10 }\n", "closed = true", "missing"),
        ("late = { deadline = 2027-02-01, extensions = { s2 = 2027-02-11 } }\n", "", "not-closed"),
    ],
)
def test_when_missing_work_counts_zero(tmp_path, keys, listing, expected):
    assert states(course_with(tmp_path, keys, listing), datetime(2027, 2, 10, 12).astimezone()) == [
        "graded",
        expected,
    ]


def test_an_extension_that_was_decided_keeps_it_from_closing(tmp_path):
    course_with(tmp_path, "late = { deadline = 2020-01-01 }\n")
    decide(tmp_path / "hw1", [Decision("extend", "s2", value="2099-01-01")])
    assert states(tmp_path) == ["graded", "not-closed"]


def test_a_file_that_is_nobodys_yet_keeps_missing_students_from_a_zero(tmp_path):
    (course_with(tmp_path) / "hw1" / "submissions" / "scan.pdf").write_bytes(b"%PDF-1.4")
    assert states(tmp_path) == ["graded", "open"]
    assert "scan.pdf" in run("term", tmp_path, status=1)


def test_the_table_grades_what_is_new_and_an_export_refuses_it(tmp_path):
    write_term(course_with(tmp_path, roster="id,email\ns1,a@example.edu\ns2,b@example.edu\n"))
    hand_in(tmp_path / "hw1", "s2")
    with pytest.raises(GraderError, match="out of date"):
        export(tmp_path, "moodle")
    write_term(tmp_path)
    assert [row[-1] for row in csv_rows(export(tmp_path, "moodle").paths[0])[1:]] == ["100.00"] * 2


def test_students_who_join_and_leave(tmp_path):
    (course_with(tmp_path) / "roster.csv").write_text("id,name\ns1,Ann Madeup\ns3,Cy Newcomer\n")
    assert "no longer lists them: s2" in run("term", tmp_path, status=1)
    assert states(tmp_path) == ["graded", "open"]
    run("generate", tmp_path / "hw1")
    assert states(tmp_path) == ["graded", "missing"]


def test_a_later_roster_with_other_ids_is_the_same_class(tmp_path):
    course_with(tmp_path, roster="id,email\ns1,ann@example.edu\ns2,ben@example.edu\n")
    (tmp_path / "roster.csv").write_text("email\nann@example.edu\nben@example.edu\n")
    (tmp_path / "hw2").mkdir()
    (tmp_path / "hw2" / "assignment.toml").write_text(LINE)
    (tmp_path / "course.toml").write_text('[[assignment]]\nfolder = "hw1"\n[[assignment]]\nfolder = "hw2"\n')
    run("generate", tmp_path)
    hand_in(tmp_path / "hw2", "ann@example.edu")
    rows = write_term(tmp_path).table.rows
    assert sorted((row.student.email, row.percent) for row in rows) == [
        ("ann@example.edu", 100),
        ("ben@example.edu", 0),
    ]


def test_names_stay_text(tmp_path):
    name = "=1+1 <script>alert(1)</script>"
    write_term(course_with(tmp_path, roster=f"id,name\ns1,{name}\n007,Bo\n"))
    results = tmp_path / "results"
    assert csv_rows(results / "term.csv")[2][1] == f"'{name}"
    assert [(row["student"], row["name"]) for row in rows_in(results / "term.xlsx")] == [
        ("007", "Bo"),
        ("s1", name),
    ]
    assert b"<f>" not in zipfile.ZipFile(results / "term.xlsx").read("xl/worksheets/sheet1.xml")
    assert "<script>alert" not in (results / "term.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('[[assignment]]\nfolder = "hw2"', "has no assignment.toml"),
        ('[[assignment]]\nfolder = "../hw1"', "beside course.toml"),
        ('[[assignment]]\nfolder = "results"', "means something else"),
        ('[[assignment]]\nfolder = "hw1"\n[[assignment]]\nfolder = "HW1/"', "listed twice"),
        ('[[assignment]]\nfolder = "hw1"\nwieght = 2', "weight"),
        ("drop_lowest = 1", "assignment: this is required"),
    ],
)
def test_a_faulty_course_file_is_named(tmp_path, toml, cause):
    (tmp_path / "course.toml").write_text(toml)
    with pytest.raises(GraderError, match=cause):
        open_course(tmp_path)


@pytest.mark.parametrize("out", ["course.toml", "roster.csv", "hw1/handouts/all.csv", "hw1/record/x.csv"])
def test_no_export_writes_over_the_course_or_to_students(tmp_path, out):
    graded(course_with(tmp_path) / "hw1")
    with pytest.raises(GraderError, match="another --out"):
        export(tmp_path, "moodle", out=tmp_path / out)


def test_a_fault_in_one_assignment_stops_no_other(tmp_path):
    course_with(tmp_path)
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad" / "assignment.toml").write_text('[[problem]]\nexercise = "no-such"')
    (tmp_path / "course.toml").write_text('[[assignment]]\nfolder = "bad"\n[[assignment]]\nfolder = "hw1"\n')
    assert "Students: 2 (0 new)" in run("generate", tmp_path, status=2)


def test_shared_formulas_reach_every_assignment_and_gradescope(tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "own.toml").write_text(
        '[twice]\nname = "twice the slope"\nroutes = ["2 * b1"]\n'
    )
    course_with(tmp_path, '[[problem]]\nask = ["twice"]\nshow = ["data"]\n')
    assert "solutions/own.toml" in zipfile.ZipFile(export(tmp_path / "hw1", "gradescope").paths[0]).namelist()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")
def test_git_sees_no_name_key_or_grade(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    write_term(course_with(tmp_path))
    seen = subprocess.check_output(
        ["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True
    )
    assert seen.split() == [".gitignore", "course.toml", "hw1/.gitignore", "hw1/assignment.toml"]


def test_init_starts_a_course_from_the_ready_assignments(tmp_path):
    run("init", tmp_path / "stats", "--course")
    course = open_course(tmp_path / "stats")
    assert list(course.folders) == [f"hw{number + 1}" for number in range(len(term_order()))]
    with pytest.raises(GraderError, match=r"roster\.csv is missing"):
        run("generate", course.folder)
    with pytest.raises(GraderError, match="already exists"):
        run("init", course.folder, "--course")
    course.roster.write_text("id\ns1\n")
    run("generate", next(iter(course.folders.values())))
    assert "not generated yet" in run("term", course.folder)


def test_the_first_hand_in_in_the_browser_gives_nobody_a_zero(tmp_path):
    folder = course_with(tmp_path) / "hw1"
    add_hand_in(folder, "s1", solved(folder, "s1"))
    assert states(tmp_path) == ["graded", "not-closed"]
    release(folder, "Ada")
    assert states(tmp_path) == ["graded", "missing"]


def test_no_totals_are_exported_while_a_whole_class_has_zero_for_work_that_was_never_graded(tmp_path):
    folder = course_with(tmp_path, "late = { deadline = 2020-01-01 }\n") / "hw1"
    (folder / "submissions" / "s1.txt").unlink()
    run("grade", tmp_path)
    with pytest.raises(GraderError, match="hw1 has closed, but nobody's work is in it"):
        export(tmp_path, "canvas")
    (tmp_path / "course.toml").write_text('[[assignment]]\nfolder = "hw1"\nclosed = true\n')
    assert [row[-1] for row in csv_rows(export(tmp_path, "canvas").paths[0])[-2:]] == ["0.00"] * 2


def test_an_extension_in_moodle_keeps_it_from_closing(tmp_path):
    course_with(tmp_path, "late = { deadline = 2020-01-01 }\n")
    (tmp_path / "worksheet.csv").write_text(
        "Identifier,Full name,ID number,Status,Grade,Last modified (submission)\n"
        'Participant 12,Ben Invented,s2,"No submission - Extension granted until: '
        'Monday, 2 March 2099, 2:05 PM",,-\n'
    )
    graded(tmp_path / "hw1", tmp_path / "worksheet.csv")
    assert states(tmp_path) == ["graded", "not-closed"]
