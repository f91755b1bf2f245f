"""A made-up term through the command line. Answers come from numpy, and totals are worked out here."""

import re

import pypdfium2
import pytest

from tests.course.support import LINE, WHY, WRONG, csv_rows, filled, hand_in, rows_in, run, solved

COURSE = """
title = "Made-up term"
roster = "class.csv"
drop_lowest = 1

[[assignment]]
folder = "hw1"

[[assignment]]
folder = "pairs"
weight = 2

[[assignment]]
folder = "quiz"
weight = 3
droppable = false

[[assignment]]
folder = "hw2"

[[assignment]]
folder = "next"
weight = 9
"""
ASSIGNMENTS = {
    "hw1": "late = { deadline = 2020-02-01, penalty = 0.2 }\n" + LINE,
    "pairs": "groups = true\n" + LINE + WHY,
    "quiz": "versions = 2\n" + LINE,
    "hw2": '[[problem]]\nexercise = "our-line"\n',
    "next": "late = { deadline = 2099-01-01 }\n" + LINE,
}
SHARED = 'title = "Our line"\ntext = "Fit {y} on {x}."\nask = ["x_mean", "y_mean", "b1", "b0"]\n'
STUDENTS = ann, ben, cy, di, eve = "ann1", "ben2", "cy3", "di4", "eve5"
ONE_WRONG = {"1.b0": WRONG}


def on_paper(folder, version):
    """The answers to a printed version, from the table on the page."""
    text = pypdfium2.PdfDocument(folder / "private" / "versions" / f"{version}.pdf")[0].get_textpage()
    assert f"version {version}" in text.get_text_bounded() and "Student id" in text.get_text_bounded()
    holder = next(
        student
        for student in STUDENTS
        if re.search(r"sheet = (\S+)", (folder / "handouts" / student / "answers.txt").read_text("utf-8"))[1]
        in text.get_text_bounded()
    )
    return dict(zip(["1a", "1b", "1c", "1d"], solved(folder, holder).values(), strict=True)) | {
        "version": version
    }


def test_a_term_from_the_roster_to_the_gradebook(tmp_path):
    course = tmp_path
    (course / "course.toml").write_text(COURSE)
    rows = (
        f"{s},{s[:-1].title()} Madeup,{s}@example.edu,{g}" for s, g in zip(STUDENTS, "AABBB", strict=True)
    )
    (course / "class.csv").write_text("\n".join(["id,name,email,group", *rows]))
    (course / "exercises").mkdir()
    (course / "exercises" / "our-line.toml").write_text(SHARED)
    for name, toml in ASSIGNMENTS.items():
        (course / name).mkdir()
        (course / name / "assignment.toml").write_text(toml)
    hw1, pairs, quiz, hw2, _ = (course / name for name in ASSIGNMENTS)
    run("generate", course, "--seed", 1)
    assert solved(hw1, ann) != solved(course / "next", ann)

    # Ben is late, and Eve hands in nothing.
    hand_in(hw1, ann), hand_in(hw1, cy, ONE_WRONG), hand_in(hw1, di)
    late = solved(hw1, ben)
    form = tmp_path / "form.csv"
    form.write_text(
        f"Timestamp,student,{','.join(late)}\n2020-02-03 10:00:00,{ben},{','.join(late.values())}\n"
        f"2020-01-30 10:00:00,{di},{','.join(solved(hw1, di).values())}\n"
    )
    run("grade", hw1, form)
    hand_in(pairs, ben, {"1.why": "Because\nof the slope."})
    hand_in(pairs, eve, ONE_WRONG | {"1.why": "It just is."})
    hand_in(hw2, ann, ONE_WRONG), hand_in(hw2, ben), hand_in(hw2, eve, ONE_WRONG)
    assert "grader mark" in run("grade", course, status=1)

    # Di is ill for the quiz, and Cy for the last homework.
    run("enter", quiz)
    a, b = on_paper(quiz, "A"), on_paper(quiz, "B")
    typed = {ann: b, ben: b | {"1d": WRONG}, cy: a, eve: a | {"1c": "", "1d": ""}}
    run("enter", quiz, filled(quiz / "private" / "entry.xlsx", typed))
    run("decide", quiz, di, "--excuse")
    run("decide", hw2, cy, "--excuse")

    assert "No total until pairs is settled" in run("term", course, status=1)
    assert [(row[3], row[-1]) for row in csv_rows(course / "results" / "term.csv")[1:]] == [("", "")] * 5

    run("mark", pairs, "--markers", "Kim,Lee")
    kim = filled(
        pairs / "private" / "marking-Kim.xlsx", {"group A": {"score": "4", "comment": "Good."}}, "k.xlsx"
    )
    lee = filled(pairs / "private" / "marking-Lee.xlsx", {"group B": {"score": "1"}}, "l.xlsx")
    run("mark", pairs, kim, status=1)
    run("mark", pairs, lee)
    run("decide", pairs, di, "--adjust", "2")
    run("term", course)

    expected = {
        ann: ["100", "100", "100", "75", (100 + 2 * 100 + 3 * 100) / 6],
        ben: ["80", "100", "75", "100", (2 * 100 + 3 * 75 + 100) / 6],
        cy: ["75", "50", "100", "excused", (75 + 3 * 100) / 4],
        di: ["100", "75", "excused", "0", (100 + 2 * 75) / 3],
        eve: ["0", "50", "50", "75", (2 * 50 + 3 * 50 + 75) / 6],
    }
    header, *table = csv_rows(course / "results" / "term.csv")
    assert header == ["student", "name", *ASSIGNMENTS, "percent"]
    assert {row[0]: row[2:7] for row in table} == {s: [*own[:4], ""] for s, own in expected.items()}
    totals = {student: pytest.approx(own[4], abs=0.0051) for student, own in expected.items()}
    assert {row[0]: float(row[7]) for row in table} == totals
    assert {
        row["student"]: float(row["percent"]) for row in rows_in(course / "results" / "term.xlsx")
    } == totals
    assert all(
        "Good." in (pairs / "results" / "feedback" / f"{s}.html").read_text("utf-8") for s in (ann, ben)
    )

    run("export", course, "moodle")
    exported = csv_rows(course / "results" / "exports" / "moodle-term.csv")
    assert {row[0].partition("@")[0]: float(row[-1]) for row in exported[1:]} == totals

    book = tmp_path / "canvas.csv"
    lines = (f'"Madeup, {s[:-1].title()}",{n},{s},{s},One,' for n, s in enumerate(STUDENTS, 71))
    heading = "Student,ID,SIS User ID,SIS Login ID,Section,Homework (5)"
    book.write_text("\n".join([heading, "    Points Possible,,,,,50", *lines]))
    run("export", course, "canvas", "--into", book, "--column", "Homework")
    halves = {
        row[2]: float(row[5])
        for row in csv_rows(course / "results" / "exports" / "canvas-term.csv")
        if row[2] in STUDENTS
    }
    assert halves == {student: pytest.approx(own[4] / 2, abs=0.0051) for student, own in expected.items()}
