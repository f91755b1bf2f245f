"""Paper quizzes: printed versions, and typing the answers in."""

import datetime
import shutil

import pypdfium2
import pytest
from xlsxwriter import Workbook

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.grading.record.store import load_record
from grader.views.feedback.page import feedback_page
from grader.workflows.export import export
from grader.workflows.quiz import hand_back, write_entry_workbook
from grader.workflows.written import write_workbooks
from tests.course.support import (
    LINE,
    WHY,
    WRONG,
    answer_file,
    filled,
    graded,
    hand_in,
    rows_in,
    scores,
    solved,
    started,
)

HOLDERS = {"A": "s1", "B": "s2"}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    return started(tmp_path_factory.mktemp("quiz") / "quiz", "versions = 2\n" + LINE, "---")


@pytest.fixture
def folder(printed, tmp_path):
    return shutil.copytree(printed, tmp_path / "quiz")


def paper(folder, version=None, student=None, **changes):
    answers = solved(folder, student or HOLDERS[version]).values()
    row = dict(zip(["1a", "1b", "1c", "1d"], answers, strict=True)) | {f"1{k}": v for k, v in changes.items()}
    return row | ({"version": version} if version else {})


def enter(folder, rows, path=None):
    return hand_back(folder, [filled(path or write_entry_workbook(folder), rows)])[0]


def pages(path):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)]


def test_the_pile_has_the_versions_in_turn_and_no_names(printed):
    sheets = list(filter(None, pages(printed / "private" / "class-sheets.pdf")))
    assert [text.partition("version ")[2][0] for text in sheets] == ["A", "B", "A"]
    assert not any("s1" in text or "data-1.csv" in text for text in sheets)


def test_each_version_has_one_key_with_accepted_ranges(folder, tmp_path):
    (path,) = export(folder, "keys", out=tmp_path / "keys.pdf").paths
    keys = [text for text in pages(path) if "Accepted" in text]
    assert [text.partition("version ")[2][0] for text in keys] == ["A", "B"]


def test_a_paper_is_marked_on_the_version_that_it_is(folder):
    enter(folder, {"s1": paper(folder, "B", d=WRONG), "s2": paper(folder, "B") | {"version": "b"}})
    assert scores(folder) == [3, 4, "missing"]
    results = graded(folder)
    assert not results.attention
    assert f"{float(solved(folder, 's2')['1.b0']):.4g}"[:-1].lstrip("-") in feedback_page(
        open_assignment(folder), results.students[0]
    )


def test_typed_in_answers_get_the_same_marks_as_a_file(tmp_path):
    by_file, on_paper = (started(tmp_path / name, LINE, "-") for name in ("file", "paper"))
    slope = f"{1.3 * float(solved(by_file, 's1')['1.b1']):.5g}"
    hand_in(by_file, "s1", {"1.b1": slope, "1.x_mean": "1O"})
    enter(on_paper, {"s1": paper(on_paper, student="s1", c=slope, a="1O")})
    assert graded(on_paper).students[0].parts == graded(by_file).students[0].parts


def test_the_wrong_version_is_noticed_and_can_be_corrected(folder):
    path = write_entry_workbook(folder)
    enter(folder, {"s1": paper(folder, "B") | {"version": "A"}}, path)
    (item,) = graded(folder).attention
    assert "solve version B, not A" in item.reason
    assert enter(folder, {"s1": paper(folder, "B")}, path).replaced == ("s1",)
    assert scores(folder)[0] == 4 and not graded(folder).attention


def test_a_row_replaces_all_of_the_earlier_one_and_the_same_row_adds_nothing(folder):
    enter(folder, {"s1": paper(folder, "A")})
    assert rows_in(write_entry_workbook(folder))[0].items() >= paper(folder, "A").items()
    enter(folder, {"s1": {"1d": ""}})
    assert scores(folder)[0] == 3
    entries = load_record(folder).entries
    hand_back(folder, [folder / "private" / "filled.xlsx"])
    assert load_record(folder).entries == entries


def test_two_typists_do_not_undo_each_other(folder):
    enter(folder, {"s1": paper(folder, "A", d=WRONG)})
    path = write_entry_workbook(folder)
    enter(folder, {"s1": paper(folder, "A")}, path)
    assert enter(folder, {"s2": paper(folder, "A")}, path).superseded == ("s1",)
    assert scores(folder) == [4, 4, "missing"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": ""}, "row 3: give the version"),
        ({"version": "C"}, "A or B"),
        ({"student": "s77"}, "not a student"),
        ({"student": "s1", "1a": "1"}, "s1 has different answers"),
        ({"entry ref": "ZZZZ-1"}, "another assignment's"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_taken(folder, change, cause):
    with pytest.raises(GraderError, match=cause):
        enter(folder, {"s1": paper(folder, "A"), "s2": paper(folder, "A") | change})
    assert scores(folder) == ["missing"] * 3


def test_a_cell_that_became_a_date_is_refused(folder, tmp_path):
    with Workbook(tmp_path / "own.xlsx", {"default_date_format": "d-m"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Student", "Version", "1a"])
        sheet.write_row(1, 0, ["s1", "A", datetime.date(2027, 3, 12)])
    with pytest.raises(GraderError, match=r"row 2.*date"):
        hand_back(folder, [tmp_path / "own.xlsx"])


def test_a_student_cannot_choose_a_version_by_its_code(folder):
    other = answer_file(folder, "s2", solved(folder, "s2")).replace("student = s2", "student = s1")
    (folder / "submissions" / "s1.txt").write_text(other)
    hand_in(folder, "s3")
    assert scores(folder) == ["needs-review", "missing", 4]


def test_numbers_that_a_spreadsheet_stored_are_read_in_any_language(tmp_path):
    folder = started(tmp_path / "quiz", 'language = "da"\n' + LINE, "-")
    key = open_assignment(folder).variants("s1")[0].keys
    row = {
        f"1{letter}": round(float(key[name]), 3)
        for letter, name in zip("ab", ["x_mean", "y_mean"], strict=True)
    }
    enter(folder, {"s1": row})
    assert scores(folder) == [2] and not graded(folder).attention


def test_a_written_part_takes_its_points_now_or_later(tmp_path):
    folder = started(tmp_path / "quiz", LINE + WHY, "--")
    enter(folder, {"s1": paper(folder, student="s1", e="3"), "s2": paper(folder, student="s2")})
    assert scores(folder) == [7, "needs-review"]
    assert rows_in(*write_workbooks(folder).paths)[0]["answer"] == "(Answered on paper)"
    with pytest.raises(GraderError, match="1e: 5 is more than"):
        enter(folder, {"s2": {"1e": "5"}})
    enter(folder, {"s1": {"1d": WRONG}, "s2": {"1e": "0"}})
    assert scores(folder) == [6, 4]


def test_a_label_in_the_overrides_means_that_part_of_the_version_that_was_taken(tmp_path):
    folder = started(tmp_path / "quiz", 'versions = 4\n[[problem]]\nexercise = "anova-blanks"\n', "-")
    assignment = open_assignment(folder)
    third = {each.name: assignment.shared_paper(each).sheet.parts[2].id for each in assignment.versions}
    other = next(name for name, part in third.items() if part != third["A"])
    enter(folder, {"s1": {"version": other, "1c": WRONG}})
    (folder / "overrides.csv").write_text("student,part,score\ns1,1c,full\n")
    assert [part.id for part in graded(folder).students[0].parts if part.score] == [third[other]]
