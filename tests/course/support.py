"""What an instructor, a student and a marker do with files. The students are made up."""

import csv

import numpy as np
from typer.testing import CliRunner
from xlsxwriter import Workbook

from grader.assignment.assignment import open_assignment
from grader.cli.app import app
from grader.tables.files import read_grids
from grader.tables.records import Student
from grader.workflows.generate import generate
from grader.workflows.grade import grade

LINE = '[[problem]]\nexercise = "fit-line"\nask = ["x_mean", "y_mean", "b1", "b0"]\n'
WHY = 'part.why = { written = true, text = "Why?", points = 4, rubric = "Mentions the slope, {b1}." }\n'
WRONG = "98765"


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def line_of(x, y):
    """The answers to `LINE`, by numpy and not by our solver."""
    slope, intercept = np.polyfit(x, y, 1)
    values = {"1.x_mean": np.mean(x), "1.y_mean": np.mean(y), "1.b1": slope, "1.b0": intercept}
    return {part: f"{value:.7g}" for part, value in values.items()}


def solved(folder, student):
    """From the data in the student's handout."""
    _, *rows = csv.reader((folder / "handouts" / student / "data-1.csv").read_text("utf-8-sig").splitlines())
    return line_of(*np.array(rows, float).T)


def answer_file(folder, student, answers):
    """The handout's own template, filled in."""
    text = (folder / "handouts" / student / "answers.txt").read_text("utf-8")
    for part, answer in answers.items():
        if part == "1.why":
            text = text.replace("1.why = <<<\n", f"1.why = <<<\n{answer}")
        else:
            text = text.replace(f"\n{part} = ", f"\n{part} = {answer}")
    return text


def hand_in(folder, student, changes=None, name=None):
    path = folder / "submissions" / (name or f"{student}.txt")
    path.parent.mkdir(exist_ok=True)
    path.write_text(answer_file(folder, student, solved(folder, student) | (changes or {})), "utf-8")
    return path


def started(folder, toml, groups):
    """`groups` has a letter for each of s1, s2, ..., or a dash for one who is in none."""
    folder.mkdir(exist_ok=True)
    (folder / "assignment.toml").write_text(toml, "utf-8")
    regroup(folder, groups, seed=1)
    return folder


def regroup(folder, groups, **options):
    students = [Student(f"s{n}", group=group.strip("-")) for n, group in enumerate(groups, 1)]
    return " ".join(generate(folder, students, **options).notes)


def graded(folder, *paths):
    return grade(folder, paths, feedback=False).results


def scores(folder, *paths):
    return [
        result.status if result.score is None else result.score for result in graded(folder, *paths).students
    ]


def code(folder, student):
    return open_assignment(folder).enrolments[student].code


def rows_in(path):
    """Of a workbook's first sheet, by the first line of each heading."""
    header, *rows = read_grids(path)[0].rows
    headings = [cell.partition("\n")[0] for cell in header.cells]
    return [{heading: row.cell(column) for column, heading in enumerate(headings)} for row in rows]


def saved(path, rows):
    with Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for line, cells in enumerate([rows[0], *(row.values() for row in rows)]):
            sheet.write_row(line, 0, list(cells))
    return path


def filled(path, by_student, name="filled.xlsx"):
    """A copy of the workbook, with these cells typed in."""
    return saved(path.with_name(name), [row | by_student.get(row["student"], {}) for row in rows_in(path)])


def csv_rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))
