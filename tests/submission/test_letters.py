"""Parts labelled as on the page: 1a, 1 b), 1.c."""

import json
from dataclasses import replace

import pytest

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem
from tests.submission.reading_support import read_saved
from tests.tables.table_support import workbook


def sheet_of(*problems, notation="b0-b1"):
    numbered = enumerate(problems, 1)
    parts = {
        n: tuple(SheetPart(f"{n}.{name}", "number", 1) for name in names.split()) for n, names in numbered
    }
    return Sheet("s001", tuple(SheetProblem(n, None, {}, own) for n, own in parts.items()), notation=notation)


# Part 1a is the slope, which a-b notation calls b. Part 1c is F, and 1f is not.
SHEET = sheet_of("b1 b0 f ssr sse r2 sst", "b1 mse")
A_B = replace(SHEET, notation="a-b")


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"{label} = 0"
            for label in ["1b", "1B", "1b)", "1 b)", "1.b", "1.b)", "1 b", "1(b)", "1 (b)", "1-b"]
        ),
        *(
            f"{label} = 0"
            for label in ["1b.", "Q1b", "Opgave 1 b)", "**1b**", "- **1b**", "1b intercept", "1b) b0"]
        ),
        *("1b 0", "1b) 0", "1 b) 0", "1b: 0", "1b. 0", "Problem 1\nb) 0", "Problem 1\n(b) = 0"),
    ],
)
def test_a_letter_is_the_part_in_that_place(line):
    assert read_saved(line, SHEET) == ({"1.b0": "0"}, [])


@pytest.mark.parametrize("style", ["{}{}", "{} {})", "{}.{}", "{}({})"])
@pytest.mark.parametrize("sheet", [SHEET, A_B], ids=["b0-b1", "a-b"])
def test_every_container_takes_letters(style, sheet):
    labels = [style.format(*label) for label in sheet.labels.values()]
    rows = [("student", "s001"), *((label, str(value)) for value, label in enumerate(labels))]
    expected = {part.id: str(value) for value, part in enumerate(sheet.parts)}
    asked = ",".join(f"{label} What is it?" for label in labels)
    for name, content in [
        ("a.txt", "".join(f"{label} = {text}\n" for label, text in rows)),
        ("a.csv", "".join(f"{label},{text}\n" for label, text in rows)),
        ("a.json", json.dumps(dict(rows))),
        ("a.xlsx", workbook([["", *row] for row in rows])),
        ("form.csv", f"student,{asked}\n" + ",".join(text for _, text in rows)),
    ]:
        assert read_saved(content, sheet, name) == (expected, []), name


@pytest.mark.parametrize(
    ("sheet", "text", "expected"),
    [
        (SHEET, "1.f = 7", {"1.f": "7"}),
        (SHEET, "1f = 7", {"1.r2": "7"}),
        (SHEET, "1 f) = 7\n1.b1 = 1", {"1.r2": "7", "1.b1": "1"}),
        (SHEET, "1a = 1\n1.f = 7", {"1.b1": "1", "1.f": "7"}),
        (SHEET, "1.e = 1\n1.f = 7", {"1.sse": "1", "1.r2": "7"}),
        (SHEET, "1b1 = 1\n1f = 7", {"1.b1": "1", "1.f": "7"}),
        (A_B, "1.a = 1\n1.b = 2\n1.r2 = 3", {"1.b0": "1", "1.b1": "2", "1.r2": "3"}),
        (A_B, "1.a = 1\n1.b = 2\n1.c = 3", {"1.b1": "1", "1.b0": "2", "1.f": "3"}),
        (A_B, "1a = 1\n1b = 2", {"1.b1": "1", "1.b0": "2"}),
        (A_B, "a = 1", {"1.b0": "1"}),
        (sheet_of("n a"), "1.a = 1\n1a = 2", {"1.a": "1", "1.n": "2"}),
    ],
)
def test_the_file_shows_whether_a_letter_is_a_name(sheet, text, expected):
    assert read_saved(text, sheet) == (expected, [])


@pytest.mark.parametrize(
    ("sheet", "text", "note"),
    [
        (A_B, "1.b = 7", "“1.b” could be any of 1.b1, 1.b0"),
        (SHEET, "1.a = 1\n1.sst = 2\n1.f = 7", "“1.f” could be any of 1.f, 1.r2"),
        (SHEET, "b) = 7", "could be any of 1.b0, 2.mse"),
        (SHEET, "b = 7", "No part is called “b”"),
        (SHEET, "1b slope = 7", "No part is called"),
        (SHEET, "1.r2 = 1\n1.d = 2\n1.sst = 3\n1.g = 7", "No part is called “1.g”"),
        (SHEET, "2c = 7", "No part is called"),
        (SHEET, "1. b", "is not read"),
    ],
)
def test_a_label_in_doubt_answers_nothing(sheet, text, note):
    given, notes = read_saved(text, sheet)
    assert "7" not in given.values()
    assert note in notes[0]


def test_a_weight_is_no_label():
    assert read_saved("1.b1,5g\n1.b0,3h\n", SHEET, "a.csv") == ({"1.b1": "5", "1.b0": "3"}, [])
