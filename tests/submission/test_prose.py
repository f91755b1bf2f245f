"""Written parts: prose is kept as typed, and harms nothing around it."""

import csv
import html
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem
from grader.assignment.template import answer_line, answer_template
from grader.common import limits
from grader.submission.containers import read_file
from tests.submission.reading_support import read_saved
from tests.tables.table_support import workbook

WHY = SheetPart("1.why", "written", 1)
PARTS = (
    WHY,
    SheetPart("1.b1", "number", 1),
    SheetPart("1.b0", "number", 1),
    SheetPart("1.more", "written", 1),
)
SHEET = Sheet("s001", (SheetProblem(1, None, {}, PARTS),))
LINES = [
    *("# not a comment", "1.b1 = 9", "1.b1 is the slope", "1b) 9", "1.b0;9", "1.b0\t9", "student = s002", ""),
    *('She said "no", twice; then: yes', '  "quoted" ', "```", "```r", ">>>", "1.more = <<<", "Problem 2"),
    *("First, the plot bends", "<b>x < 3 & y</b>", "Målt på 1,303 år ± ½", "?", "// x", "0,5", "a,]"),
]


def as_text(prose):
    return f"student = s001\n{answer_line(WHY, prose)}\n1.b1 = 0.27\n"


def as_csv(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def every_container(prose):
    rows = [("1.why", prose), ("student", "s001"), ("1.b1", "0.27")]
    form = [("Timestamp", "1.why Why is that?", "Student ID", "1b Slope"), ("", prose, "s001", "0.27")]
    paragraphs = "".join(f"<p>{html.escape(line) or '<br>'}</p>\n" for line in as_text(prose).split("\n"))
    yield "s001-hw1.txt", as_text(prose).replace("\n", "\r\n")
    yield "a.json", json.dumps(dict(rows))
    yield "x_text.html", f"<h1>Title</h1>{html.escape(as_text(prose)).replace(chr(10), '<br>')}"
    if not any(line[:1].isspace() for line in prose.split("\n")):  # which a page does not keep
        yield "onlinetext.html", paragraphs
    for table in rows, [("part", "answer"), *rows], form:
        yield from (("a.csv", as_csv(table, separator)) for separator in ",;\t")
        yield "a.xlsx", workbook(table)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=6).map("\n".join).map(str.strip).filter(bool))
def test_prose_comes_whole_out_of_every_container(prose):
    for name, content in every_container(prose):
        assert read_saved(content, SHEET, name) == ({"1.why": prose, "1.b1": "0.27"}, []), (name, content)
        (file,) = read_file(name, content.encode() if isinstance(content, str) else content)
        assert (file.student, file.also_named) == ("s001", ())


@pytest.mark.parametrize("prose", ["x" * (limits.WRITTEN_LENGTH + 1), "far too long\n" * 40_000], ids=len)
def test_prose_past_the_limit_costs_no_other_answer(prose):
    for name, content in every_container(prose):
        assert read_saved(content, SHEET, name) == ({"1.why": None, "1.b1": "0.27"}, []), name


def test_prose_may_reach_the_limit():
    prose = "x" * limits.WRITTEN_LENGTH
    assert read_saved(as_text(prose), SHEET)[0]["1.why"] == prose


@pytest.mark.parametrize(
    "text",
    [
        "1.why = Row #3 is far out,\nslope = 9 without it.\n\nSo, no.\n1.b1 = 0.27",
        "1a)\nRow #3 is far out,\nslope = 9 without it.\n\nSo, no.\n1b) 0.27",
        "1.why = <<<\nRow #3 is far out,\nslope = 9 without it.\n\nSo, no.\n1.b1 = 0.27\n1.more = <<<\n>>>",
        "1.why = <<< Row #3 is far out,\nslope = 9 without it.\n\nSo, no. >>>\n1.b1 = 0.27",
        "1.why = <<<\n\n>>>\nRow #3 is far out,\nslope = 9 without it.\n\nSo, no.\n1.b1 = 0.27",
        "1.why =\nRow #3 is far out,\nslope = 9 without it.\n\nSo, no.\n>>>\n1.b1 = 0.27",
    ],
)
def test_prose_is_found_when_its_fences_are_missing_or_moved(text):
    prose = "Row #3 is far out,\nslope = 9 without it.\n\nSo, no."
    assert read_saved(text, SHEET) == ({"1.why": prose, "1.b1": "0.27"}, [])


def test_prose_with_no_fence_swallows_no_answer():
    assert read_saved("why = It bends\nslope = 0.27", SHEET)[0] == {"1.why": "It bends", "1.b1": "0.27"}
    assert "Did you mean 1.b0?" in read_saved("1.why = It bends\n1.bo = 1", SHEET)[1][0]


def test_a_line_after_prose_keeps_its_number():
    assert read_saved("1.why = <<<\na\n\nb\n>>>\n1.bo = 1", SHEET)[1][0].startswith("Line 6:")


def test_the_template_has_blank_prose_and_survives_a_spreadsheet():
    template = answer_template(SHEET, {})
    assert read_saved(template, SHEET) == ({}, [])
    lines = template.replace("<<<\n", "<<<\nIt bends.\n1.b1 = 9", 1).split("\n")
    assert read_saved(workbook([[line] for line in lines]), SHEET) == ({"1.why": "It bends.\n1.b1 = 9"}, [])


def test_lines_from_r_are_joined():
    content = '{"1.why": ["It bends at 3.", "", "So 1 line is too few."]}'
    assert read_saved(content, SHEET, "a.json")[0] == {"1.why": "It bends at 3.\n\nSo 1 line is too few."}
