import csv
import io

import pytest
from python_calamine import CalamineWorkbook

from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import PartResult
from grader.views.report.grade_tables import grade_tables
from grader.views.spreadsheets import spreadsheet_text

PARTS = (PartResult("1.b1", "2", "correct", 1, 1), PartResult("1.b0", "3", "partial", 0.5, 1, override="ok"))
CLASS = Results(
    1,
    (
        StudentResult("007", "graded", 1.25, 2, parts=PARTS, name="Æ Ø Å", penalty=0.25),
        StudentResult("s2", "missing", None, 2, name="=1+1"),
        StudentResult("s3", "needs-review", None, 2, parts=PARTS[:1], name="<r>&</r>"),
    ),
    (),
)


@pytest.fixture
def tables(tmp_path):
    for name, table in grade_tables(CLASS).items():
        (tmp_path / name).write_bytes(table)
    return tmp_path


def test_csv_leaves_no_mark_empty_and_keeps_names_as_text(tables):
    assert (tables / "grades.csv").read_text("utf-8").splitlines() == [
        "\ufeffstudent,name,status,score,max_score,percent,1.b1,1.b0,late_penalty,override",
        "007,Æ Ø Å,graded,1.25,2,62.5,1,0.5,0.25,1.b0: ok",
        "s2,'=1+1,missing,,2,,,,,",
        "s3,<r>&</r>,needs-review,,2,,,,,",
    ]


def test_decimal_comma_csv(tables):
    text = (tables / "grades-decimal-comma.csv").read_text("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), delimiter=";"))
    assert rows[1][:8] == ['="007"', "Æ Ø Å", "graded", "1,25", "2", "62,5", "1", "0,5"]
    assert rows[2][:4] == ["s2", "'=1+1", "missing", ""]


def test_workbook_keeps_text_and_numbers_apart(tables):
    rows = (
        CalamineWorkbook.from_path(tables / "grades.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[1][:4] == ["007", "Æ Ø Å", "graded", 1.25]
    assert rows[2][:4] == ["s2", "=1+1", "missing", ""]
    assert rows[3][1].strip() == "<r>&</r>"


def test_equal_marks_give_equal_bytes(tables):
    assert {table.name: table.read_bytes() for table in tables.iterdir()} == grade_tables(CLASS)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("@SUM(A1)", "'@SUM(A1)"),
        (" -2+3", "' -2+3"),
        ("a;=1+1", "a;'=1+1"),
        ("Test-Name, A", "Test-Name, A"),
        ("a@example.org", "a@example.org"),
    ],
)
def test_formulas_stay_text(text, cell):
    assert spreadsheet_text(text) == cell
