import csv
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from python_calamine import CalamineWorkbook

from grader.common.errors import GraderError
from grader.tables.records import Student
from grader.workflows.export import export
from grader.workflows.generate import generate
from tests.classroom import Classroom, problem

STUDENTS = [
    Student("007", "=1+1", "a@example.org"),
    Student("b@example.org", "Åse <script>a</script>"),
    Student("c #1", "\x1b[31mRed"),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "assignment.toml").write_text(problem(exercise="fit-line", ask=["b1"]))
    generate(tmp_path, STUDENTS, seed=1)
    return tmp_path


def test_each_row_of_the_mail_merge_names_that_students_zip(folder):
    done = export(folder, "handouts")
    _, table, workbook = done.paths
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [(row["email"], row["name"]) for row in rows] == [
        ("a@example.org", "'=1+1"),
        ("b@example.org", "Åse <script>a</script>"),
        ("", "\\x1b[31mRed"),
    ]
    for row in rows:
        with zipfile.ZipFile(row["attachment"]) as archive:
            packed = {name: archive.read(name) for name in archive.namelist()}
        assert packed == {
            path.name: path.read_bytes() for path in (folder / "handouts" / row["student"]).iterdir()
        }
    cells = CalamineWorkbook.from_path(workbook).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert cells[1] == ["a@example.org", "=1+1", "007", rows[0]["attachment"]]
    assert Path(rows[0]["attachment"]).is_absolute()
    assert "1 of 3: c #1" in done.notes[-1]


def test_the_feedback_mail_merge_has_only_marks_that_stand(tmp_path):
    room = Classroom(
        tmp_path / "hw", 'language = "da"\npoints = 3\n' + problem(exercise="fit-line", ask=["b1", "b0"])
    )
    room.submit("s001", {"1.b1": room.key("s001")["1.b1"]})
    withdrawn = room.submit("s002", room.key("s002"))
    room.grade()
    out, table, _ = export(room.folder, "feedback").paths
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [(row["student"], row["score"], row["max_score"]) for row in rows] == [
        ("s001", "1,5", "3"),
        ("s002", "3", "3"),
    ]
    for row, other in zip(rows, ["s002", "s001"], strict=True):
        page = Path(row["attachment"]).read_text("utf-8")
        assert row["student"] in page and other not in page

    withdrawn.unlink()
    room.grade()
    assert "missing students: s002, s003" in "\n".join(export(room.folder, "feedback").notes)
    assert [path.name for path in out.glob("*.html")] == ["feedback-s001.html"]


def test_a_zip_has_the_pdf_and_nothing_that_was_left_in_the_folder(folder):
    generate(folder, pdf=True)
    (folder / "handouts/007/answers.txt").write_text("1.b1 = 123.456")
    (folder / "handouts/007/notes.txt").write_text("mine")
    with zipfile.ZipFile(export(folder, "handouts").paths[0] / "007.zip") as archive:
        assert archive.namelist() == ["answers.txt", "data-1.csv", "sheet.html", "sheet.json", "sheet.pdf"]
        assert b"123.456" not in archive.read("answers.txt")


def test_starting_over_removes_the_exports_of_the_old_variants(folder):
    paths = [export(folder, target).paths[0] for target in ("handouts", "keys")]
    generate(folder, start_over=True)
    assert not any(path.exists() for path in paths)


def test_keys_as_pages(folder):
    index, _ = export(folder, "keys").paths
    listing = index.read_text("utf-8")
    assert 'href="students/c%20%231.html"' in listing and "<script>" not in listing
    assert "<mfrac>" in (index.parent / "students" / "c #1.html").read_text("utf-8")


def test_keys_as_one_pdf(folder):
    (path,) = export(folder, "keys", out=folder / "keys.pdf").paths
    with pypdfium2.PdfDocument(path) as document:
        text = "".join(page.get_textpage().get_text_range() for page in document)
    assert all(f"Answer key: Homework · {student.id}" in text for student in STUDENTS)


@pytest.mark.parametrize(("target", "out"), [("keys", "handouts/keys.pdf"), ("handouts", "handouts/007")])
def test_the_whole_class_never_goes_among_the_handouts(folder, target, out):
    with pytest.raises(GraderError, match="whole class"):
        export(folder, target, out=folder / out)
