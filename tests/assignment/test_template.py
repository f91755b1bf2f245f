from dataclasses import replace

import pytest

from grader.assignment.sheet import SheetPart
from grader.assignment.template import answer_template, outlined_sheet
from tests.submission.reading_support import PARTS, SHEET


def test_everything_but_the_labels_is_a_comment():
    sheet = replace(SHEET, code="K7QD-2MXA", title="Week 1\n1.b1 = 5")
    lines = answer_template(sheet, {"1.b1": "Two\u2028lines"}).splitlines()
    expected = ["student = s001", "sheet = K7QD-2MXA", *(f"{part.id} = " for part in PARTS)]
    assert [line for line in lines if line and not line.startswith("#")] == expected


def test_the_outline_holds_all_that_reading_needs():
    sheet = replace(SHEET, language="sv", notation="a-b")
    problem = replace(sheet.problems[0], parts=tuple(replace(part, points=0) for part in PARTS))
    outlined = outlined_sheet(answer_template(sheet, {}).splitlines())
    assert outlined == replace(sheet, student="", problems=(problem,))


@pytest.mark.parametrize(
    ("old", "new"), [('"en"', '"../x"'), ('"interval"', '"essay"'), ("}}}", ""), ('"x":["age"]', '"x":7')]
)
def test_a_damaged_outline_is_no_outline(old, new):
    assert outlined_sheet(answer_template(SHEET, {}).replace(old, new).splitlines()) is None


def test_a_formula_s_symbols_are_listed_as_they_are_typed():
    part = SheetPart("1.intercept", "formula", 1, symbols=("y_mean", "b1", "x_mean"))
    sheet = replace(SHEET, problems=(replace(SHEET.problems[0], parts=(part,)),), notation="a-b")
    assert "these symbols: ybar, b, xbar\n" in answer_template(sheet, {})
