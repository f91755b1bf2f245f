"""The gradebook writers take any column of scores, with no assignment behind it."""

from dataclasses import replace

import pytest

from grader.common.errors import GraderError
from grader.exports import canvas
from grader.exports.gradebook import read_gradebook
from grader.exports.moodle import grades as moodle
from grader.exports.scores import Score, ScoreColumn
from grader.tables.records import Student
from tests.exports.moodle_site import Site
from tests.tables.table_support import saved

STUDENTS = [Student("a", "A", "kholm@u.example"), Student("b", "B", "ines@u.example"), Student("c")]
TERM = ScoreColumn("Term", STUDENTS, {"a": Score(82.5, 100)}, excused=["b"])
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Term (7)\n"
    '    Points Possible,,,,,"1,000.00"\nA,11,a,a,X,825\nB,12,b,b,X,\nC,13,c,c,X,4\n'
)


def test_canvas_scales_and_excuses(tmp_path):
    grades = canvas.grade_file(TERM, read_gradebook(saved(tmp_path, "book.csv", CANVAS)))
    assert grades.text().splitlines()[1:] == ["A,11,a,a,X,825.00", "B,12,b,b,X,EX"]
    assert len(grades.notes) == 1
    assert [row[-1] for row in canvas.grade_file(TERM, None).rows] == ["Term", "100", "82.50", "EX"]


@pytest.mark.parametrize("name", ["Final Score check", "My Current Points", "Override Grade", "Final Grades"])
def test_a_column_that_canvas_would_skip_is_refused(tmp_path, name):
    book = read_gradebook(saved(tmp_path, "book.csv", CANVAS.replace("Term", name)))
    for column, into, heading in (
        (TERM, book, name),
        (TERM, None, name),
        (replace(TERM, title=name), None, None),
    ):
        with pytest.raises(GraderError, match="would skip"):
            canvas.grade_file(column, into, heading)


@pytest.mark.parametrize("name", ["Final exam", "Final: Score", "final score"])
def test_a_name_that_only_looks_like_a_total_is_kept(name):
    assert canvas.grade_file(TERM, None, name).rows[0][-1] == name


def test_moodle_names_the_excused(tmp_path):
    grades = moodle.grade_file(TERM, read_gradebook(Site(tmp_path).course_list("gradebook.csv")))
    assert grades.rows == [["Email address", "Term"], ["kholm@u.example", "82.50"]]
    assert grades.notes[-1].endswith("for: b.")


def test_bonus_points_do_not_lose_a_moodle_grade(tmp_path):
    site = Site(tmp_path)
    grades = moodle.grade_file(replace(TERM, scores={"a": Score(11, 10)}), read_gradebook(site.worksheet()))
    site.upload(saved(tmp_path, "grades.csv", grades.text()))
    assert site.users[0].grade == 50 and "no higher grade: a." in grades.notes[1]
