"""A short course from end to end, through the installed command.

CI runs this file a second time on the lowest versions that pyproject.toml allows. So it must reach every
dependency, and it imports nothing that needs more than those, pytest and lti1p3platform.
"""

import csv
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.serving.visitor import Visitor, serving
from tests.web.lti.campus import Campus, person
from tests.web.lti.visiting import Visit, link_course, pick, until

ASSIGNMENT = """
title = "Main job"
language = "da"

[[problem]]
exercise = "full-analysis"

[[problem]]
exercise = "read-graph"

[[problem]]
exercise = "formulas"
ask = ["slope"]
"""


def grader(folder, *arguments, status=0):
    command = [sys.executable, "-m", "grader", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    said = done.stdout + done.stderr
    assert done.returncode == status and "fault in grader" not in said and "Warning" not in said, said
    return said


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "hw").mkdir()
    (folder / "hw" / "assignment.toml").write_text(ASSIGNMENT, "utf-8")
    (folder / "roster.csv").write_text("id,name,email\ns1,Åse Ærø,a@u.example\ns2,Bo,b@u.example\n", "cp1252")
    grader(folder, "generate", "hw", "--roster", "roster.csv", "--pdf")
    (folder / "s1.txt").write_text("student = s1\n1.b1 = 123456\n3.slope = sxy / sxx\n")
    grader(folder, "grade", "hw", "s1.txt")
    return folder


def test_the_demo(tmp_path):
    grader(tmp_path, "demo")
    assert any(row["status"] == "graded" for row in rows(tmp_path / "demo" / "results" / "grades.csv"))


def test_sheets_and_grades(course):
    assert (course / "hw" / "handouts" / "s1" / "sheet.pdf").read_bytes().startswith(b"%PDF")
    assert "Åse Ærø" in (course / "hw" / "results" / "report.html").read_text("utf-8")
    grader(course, "check", "s1.txt", "--sheet", "hw/handouts/s1/sheet.json")


@pytest.mark.parametrize("target", ["canvas", "moodle", "feedback", "junit", "moodle-quiz", "gradescope"])
def test_exports(course, target):
    assert "Wrote" in grader(course, "export", "hw", target)


def test_a_workbook_is_written_and_read_back(course):
    grader(course, "export", "hw", "handouts", "--out", "mail")
    assert "sheet.pdf" in zipfile.ZipFile(course / "mail" / "s2.zip").namelist()
    (course / "next").mkdir()
    shutil.copy(course / "hw" / "assignment.toml", course / "next")
    grader(course, "generate", "next", "--roster", "mail/mail-merge.xlsx")
    assert sorted(path.name for path in (course / "next" / "handouts").glob("s*")) == ["s1", "s2"]


def test_a_hand_in_through_the_server(course, tmp_path):
    shutil.copytree(course / "hw", tmp_path / "hw")
    with serving(tmp_path / "hw") as (_, staff_link):
        grader(
            tmp_path, "export", "hw", "links", "--url", staff_link.partition("/enter")[0], "--out", "l.csv"
        )
        student = Visitor(rows(tmp_path / "l.csv")[1]["link"])
        student.open_sheet("hw")
        student.save({"3.slope": "sxy / sxx"})
        student.hand_in()
        grader(tmp_path, "release", "hw")
        assert 'class="score">1 af' in student.get("/work/hw/feedback")
        assert "Main job" in Visitor(staff_link).get("/")


def test_a_launch_from_a_platform_and_the_grade_sent_back(course, tmp_path):
    shutil.copytree(course / "hw", tmp_path / "hw")
    with serving(tmp_path / "hw") as (_, staff_link):
        staff = Visit().enter(staff_link)
        campus = Campus(staff.base)
        campus.add(person("u1", "Åse Ærø", email="a@u.example"), person("u3", "Cy", "s3"))
        staff.send_form("/staff/platforms/register", **campus.details)
        link_course(staff, campus)
        link = pick(campus)
        assert Visit().launch(campus.address("u3", link)).url.endswith("/work/hw/")
        grader(tmp_path, "release", "hw")
        until(lambda: campus.gradebook(link) == {"u1": pytest.approx(1)})
        campus.stop()


def test_keys_as_a_pdf(course):
    grader(course, "export", "hw", "keys", "--out", "keys.pdf")
    assert (course / "keys.pdf").read_bytes().startswith(b"%PDF")


def test_solving_a_table(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,3.1\n2,5.0\n3,8.1\n4,9.8\n5,12.4\n")
    assert "2.34" in grader(tmp_path, "solve", "t.csv")


@pytest.mark.parametrize(
    ("call", "status", "told"),
    [
        ("--help", 0, "Usage"),
        ("export --help", 0, "--into"),
        ("grade", 2, "Missing argument"),
        ("generate hw --count many", 2, "--count"),
        ("grade nowhere", 2, "nowhere"),
    ],
)
def test_help_and_bad_calls(tmp_path, call, status, told):
    assert told in grader(tmp_path, *call.split(), status=status)


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_other_workbooks(tmp_path, suffix):
    table = Path(__file__).parent / "tables" / "files" / f"made-up.{suffix}"
    assert "wing" in grader(tmp_path, "solve", str(table), "--x", "age", "--y", "wing")
