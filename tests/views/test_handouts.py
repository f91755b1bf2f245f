import csv
import io
import re
import subprocess
import sys
from dataclasses import replace

import pandas
import pypdfium2
import pytest

from grader.assignment.assignment import open_assignment
from grader.common.content import BUILT_IN
from grader.language import Language
from grader.models.exhibits import DataTable
from grader.tables.records import Student
from grader.views.print.keys import key_page, key_pdf
from grader.views.print.sheet import sheet_pdf
from grader.views.sheet.critical_values import excerpts
from grader.views.sheet.data_files import data_csv
from grader.views.sheet.handouts import handout_files
from grader.views.sheet.page import shown_sheet
from grader.workflows.export import export
from grader.workflows.generate import generate, numbered_students
from tests.classroom import Classroom, problem

BANK = sorted(path.stem for path in (BUILT_IN / "exercises").glob("*.toml"))


def pages(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def tables_of(tmp_path, count=1, **keys):
    Classroom(tmp_path, problem(**keys), count=count)
    assignment = open_assignment(tmp_path)
    return {excerpts(assignment.variants(student), Language()) for student in assignment.enrolments}


def key_pages(folder):
    (path,) = export(folder, "keys", out=folder / "keys.pdf").paths
    return pages(path)


def test_every_exercise_is_set_on_paper_with_its_key(tmp_path):
    Classroom(
        tmp_path, 'language = "sv"\nnotation = "a-b"\n' + "".join(problem(exercise=e) for e in BANK), count=1
    )
    assignment = open_assignment(tmp_path)
    paper = assignment.paper("s001")
    sheet = " ".join(pages(sheet_pdf(shown_sheet(assignment, paper), assignment.language)))
    key = " ".join(pages(key_pdf(assignment, paper)))
    for text in sheet, key, key_page(assignment, paper), handout_files(assignment, paper)["sheet.html"]:
        assert [label for label in paper.sheet.labels.values() if label not in text] == []
    assert [part.id for part in paper.sheet.parts if part.id in sheet + key] == []


def test_no_handout_holds_a_key_or_the_secret(tmp_path):
    room = Classroom(
        tmp_path, problem(exercise="full-analysis") + problem(exercise="lack-of-fit"), 1, seed=987654
    )
    generate(tmp_path, pdf=True)
    files = list((tmp_path / "handouts").rglob("*.*"))
    assert {path.name for path in files} == {
        *("sheet.html", "sheet.json", "sheet.pdf", "answers.txt", "data-1.csv", "data-2.csv")
    }
    handed_out = " ".join(" ".join(pages(p)) if p.suffix == ".pdf" else p.read_text("utf-8") for p in files)
    numbers = {n for text in room.key("s001").values() for n in re.findall(r"\d+\.\d+", text) if len(n) > 5}
    assert len(numbers) > 15
    assert not numbers & set(re.findall(r"\d+\.\d+", handed_out))
    assert "987654" not in handed_out
    assert numbers <= set(re.findall(r"\d+\.\d+", " ".join(key_pages(tmp_path))))


def test_the_pdf_has_the_data_row_by_row(tmp_path):
    (tmp_path / "own.csv").write_text("age,wing\n3,1.40\n4,-1.5\n5,2.25\n6,2.4\n")
    Classroom(tmp_path, 'language = "da"\n' + problem(data="own.csv", ask=["b1"]), count=1)
    generate(tmp_path, pdf=True)
    command = ["pdftotext", "-layout", tmp_path / "handouts/s001/sheet.pdf", "-"]
    lines = [line.split() for line in subprocess.check_output(command, text=True).splitlines()]
    assert ["1", "3", "1,40"] in lines and ["2", "4", "−1,5"] in lines


def test_the_pdf_names_every_column_of_a_file_that_is_too_long_to_print(tmp_path):
    rows = "".join(f"{i},{i * i % 7},{i % 5 + i}\n" for i in range(1, 80))
    (tmp_path / "own.csv").write_text("age,brood,wing\n" + rows)
    own = problem(data="own.csv", model="wing ~ age + brood", ask=["r2"])
    Classroom(tmp_path, own + problem(exercise="log-with-dummy", scenario="office-pay"), count=1)
    generate(tmp_path, pdf=True)
    text = " ".join(pages(tmp_path / "handouts/s001/sheet.pdf"))
    assert "Data age brood wing" in text and "position: Position" in text


@pytest.mark.parametrize(
    "text", ["<script>a</script>", "=1+1", "#panic()", "[bold] *a* $b$ \\ @c", "\x1b[31mred"]
)
def test_names_titles_and_columns_stay_text(tmp_path, text):
    with (tmp_path / "own.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[text, "wing"], [3, 1.4], [4, 1.5], [5, 2.2], [6, 2.3]])
    title = text.replace("\\", "\\\\").replace("\x1b", "\\u001b")
    (tmp_path / "assignment.toml").write_text(f'title = "{title}"\n' + problem(data="own.csv", ask=["b1"]))
    generate(tmp_path, [Student("s1", text)], pdf=True)
    folder, visible = tmp_path / "handouts/s1", text.replace("\x1b", "\\x1b")
    assert pages(folder / "sheet.pdf")[0].count(visible) >= 4
    assert key_pages(tmp_path)[0].count(visible) >= 3
    assert "<script>a" not in (folder / "sheet.html").read_text("utf-8")
    assert (folder / "data-1.csv").read_text("utf-8").split(",")[0] == "'" * text.startswith("=") + visible
    assert not [
        path.name for path in folder.iterdir() if path.stem != "sheet" and b"\x1b" in path.read_bytes()
    ]


@pytest.mark.parametrize(
    ("code", "columns", "options", "marked"),
    [
        ("en", ("age", "wing, left"), {}, False),
        ("en", ("ID", "wing"), {}, True),
        ("da", ("alder", "vingelængde"), {"sep": ";", "decimal": ","}, True),
    ],
)
def test_data_files_open_in_pandas_and_have_the_mark_that_excel_needs(code, columns, options, marked):
    language = Language(code)
    x, y = (tuple(map(language.digits, column)) for column in (("1.5", "-2"), ("1.303", "40")))
    content = data_csv(
        DataTable(columns, columns, columns, tuple(zip(x, y, strict=True)), True), language
    ).encode()
    frame = pandas.read_csv(io.BytesIO(content), **options)
    assert (tuple(frame.columns), frame.values.tolist()) == (columns, [[1.5, 1.303], [-2, 40]])
    assert content.startswith(b"\xef\xbb\xbf") == marked


@pytest.mark.parametrize(
    ("keys", "caption", "df", "tail", "printed"),
    [
        ({"exercise": "full-analysis"}, "of t", "11", "0.025", "2.201"),
        ({"exercise": "full-analysis", "level": 0.92}, "of t", "10", "0.04", "1.948"),
        ({"exercise": "lack-of-fit"}, "F with 3", "15", "0.05", "3.287"),
        ({"exercise": "equal-variances"}, "χ²", "4", "0.05", "9.488"),
    ],
)
def test_critical_values(tmp_path, keys, caption, df, tail, printed):
    (table,) = (table for table in tables_of(tmp_path, **keys).pop() if caption in table.caption)
    assert {row[0]: row for row in table.rows}[df][table.headers[0].index(tail)] == printed


@pytest.mark.parametrize("exercise", ["full-analysis", "lack-of-fit"])
def test_the_tables_do_not_tell_the_degrees_of_freedom(tmp_path, exercise):
    assert len(tables_of(tmp_path, count=8, exercise=exercise)) == 1


@pytest.mark.parametrize(
    "keys", [{"exercise": "fit-line"}, {"exercise": "full-analysis", "method": "software"}]
)
def test_no_tables_where_none_is_needed(tmp_path, keys):
    assert tables_of(tmp_path, **keys) == {()}


def test_work_with_software_has_its_own_precision_rule(tmp_path):
    toml = problem(exercise="fit-line") + problem(exercise="fit-line", method="software")
    Classroom(tmp_path, f"figures = 5\n{toml}", count=1)
    first, second = (tmp_path / "handouts/s001/sheet.html").read_text("utf-8").split('id="problem-2"')
    assert "Work and answer with at least 5" in first and "Use software" not in first
    assert "Use software" in second


def test_each_student_starts_on_a_fresh_leaf(tmp_path):
    Classroom(tmp_path, problem(exercise="fit-line", ask=["b1"]))
    generate(tmp_path, pdf=True)
    owners = [set(re.findall(r"s00\d", page)) for page in pages(tmp_path / "private/class-sheets.pdf")]
    assert owners == [{"s001"}, set(), {"s002"}, set(), {"s003"}, set()]


def test_a_large_class_is_printed_from_several_files(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.workflows.handouts.SHEETS_A_FILE", 2)
    Classroom(tmp_path, problem(exercise="fit-line", ask=["b1"]))
    generate(tmp_path, pdf=True)
    assert len(pages(tmp_path / "private/class-sheets.pdf")) == 4
    assert "s003" in pages(tmp_path / "private/class-sheets-2.pdf")[0]
    generate(tmp_path, start_over=True)
    assert not list(tmp_path.rglob("*.pdf"))


def test_no_pdf_is_left_out_of_date(tmp_path):
    room = Classroom(tmp_path, 'title = "Before"\n' + problem(exercise="fit-line", ask=["b1"]), count=1)
    assert not list(tmp_path.rglob("*.pdf"))
    generate(tmp_path, pdf=True)
    room.edit("Before", "After")
    generate(tmp_path, numbered_students(2))
    assert ["After" in pages(path)[0] for path in tmp_path.rglob("*.pdf")] == [True] * 3
    keys = (tmp_path / "private/keys").iterdir()
    assert ["After" in path.read_text("utf-8") for path in keys] == [True] * 2
    generate(tmp_path, start_over=True)
    assert not list(tmp_path.rglob("*.pdf"))


def test_compiling_before_or_after_a_fork_does_not_hang():
    script = """
from grader.common import parallel
from grader.views.print.pdf import compile_all, compile_pdf
parallel.WORTH_A_PROCESS = 2
document = dict.fromkeys(["title", "student", "owner", "code", "points", "footer"], "a")
def work(student):
    return compile_pdf("key.typ", document | {"language": "en", "problems": []})[:4]
for _ in range(2):
    assert compile_all(work, list("abcdef"), "", parallel.no_progress) == [b"%PDF"] * 6
    work("a")
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


def test_a_printed_key_gives_ranges_and_table_bounds(tmp_path):
    Classroom(tmp_path, problem(exercise="slope-test"), count=1)
    assignment = open_assignment(tmp_path)
    paper = assignment.paper("s001")
    low, high = re.search(r"1a Standard error.*?([\d.]+) to ([\d.]+)", key_pages(tmp_path)[0]).groups()
    key = paper.variants[0].keys.number("se_b1")
    assert 0.97 * key < float(low) < key < float(high) < 1.03 * key
    for text in key_pages(tmp_path)[0], key_page(assignment, paper):
        assert f"{low} to {high}" in text and "From the table: " in text


def test_paper_has_the_data_that_the_form_offers_as_a_download(tmp_path):
    Classroom(tmp_path, problem(exercise="own-sample"), count=1)
    generate(tmp_path, pdf=True)
    text = " ".join(pages(tmp_path / "handouts/s001/sheet.pdf"))
    numbers = re.findall(
        r"[\d.]+", (tmp_path / "handouts/s001/data-1.csv").read_text("utf-8").partition("\n")[2]
    )
    assert len(numbers) == 40 and all(number in text for number in numbers)


def test_a_name_that_no_font_has_is_warned_of(tmp_path):
    (tmp_path / "assignment.toml").write_text(problem(exercise="fit-line", ask=["b1"]))
    notes = generate(tmp_path, [Student("greek", "Νίκη Ж"), Student("lacking", "\U00050000")], pdf=True).notes
    assert "Νίκη Ж" in pages(tmp_path / "handouts/greek/sheet.pdf")[0]
    (warning,) = [note for note in notes if "no font" in note]
    assert "lacking" in warning and "greek" not in warning


def test_no_question_is_alone_on_a_page_and_a_continued_problem_is_named(tmp_path):
    Classroom(tmp_path, problem(exercise="full-analysis"), count=1)
    assignment = open_assignment(tmp_path)
    sheet = shown_sheet(assignment, assignment.paper("s001"))
    (whole,) = sheet.problems
    continued = 0
    for count in range(12, 22):
        shorter = replace(sheet, problems=(replace(whole, fields=(whole.fields * 2)[:count]),))
        second = "".join(pages(sheet_pdf(shorter, assignment.language))[1:2])
        if questions := len(re.findall(r"\b1[a-z] 1 point", second)):
            continued += 1
            assert questions >= 3 and f"Problem 1: {whole.display.title}, continued" in second
    assert continued


def test_prose_gets_ruled_space_on_paper(tmp_path):
    Classroom(tmp_path, problem(exercise="fit-line", ask=["b1"]), count=1)
    assignment = open_assignment(tmp_path)
    sheet = shown_sheet(assignment, assignment.paper("s001"))
    (shown,) = sheet.problems
    written = replace(shown.fields[0], part=replace(shown.fields[0].part, kind="written"))
    drawn = []
    for each in sheet, replace(sheet, problems=(replace(shown, fields=(written,)),)):
        with pypdfium2.PdfDocument(sheet_pdf(each, assignment.language)) as document:
            drawn.append(
                sum(piece.type == pypdfium2.raw.FPDF_PAGEOBJ_PATH for piece in document[0].get_objects())
            )
    assert drawn[1] - drawn[0] >= 5
