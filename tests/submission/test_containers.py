import json
import subprocess
import sys
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.common import limits
from grader.submission.answers import Entry
from grader.submission.containers import UnreadableFile, read_file
from tests.tables.table_support import workbook, zipped

TEXT = "student = s001\nsheet = ABCD-EFGH\n1.b1 = 0,27\n1.ci_b1 = [0,24; 0,3]\n"
ROWS = [["student", "s001"], ["sheet", "ABCD-EFGH"], ["1.b1", "0,27"], ["1.ci_b1", "[0,24; 0,3]"]]
COLUMNS = [list(column) for column in zip(*ROWS, strict=True)]


def read(name, content):
    return read_file(name, content.encode() if isinstance(content, str) else content)


def answers(name, content):
    (file,) = read(name, content)
    return {entry.label: entry.text for entry in file.entries}


def delimited(rows, separator):
    return "".join(separator.join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.txt", f"# Øvelse\n{TEXT}".encode(e)) for e in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        ("a", TEXT.replace("\n", "\r").replace(" = ", ":")),
        ("a.md", f"```text\n{TEXT}```\n"),
        ("a.txt", TEXT.replace("student = s001", 'Student ID: "s001"  # me\nName = Ann Berg')),
        ("a.csv", TEXT),
        ("a.csv", '# outline {"a":1,"b":"c"}\n' + TEXT),
        ("a.csv", TEXT.replace(" = ", ",")),
        ("a.csv", "part,answer\n" + TEXT.replace(" = ", ",")),
        ("a.csv", TEXT.replace(" = ", " =;")),
        *(("a.csv", delimited(rows, mark)) for rows in (ROWS, COLUMNS) for mark in ",;\t"),
        ("a.txt", delimited(ROWS, "\t").encode("utf-16")),
        ("a.csv", delimited([["Homework 1"], ["", "x"], *ROWS], ",")),
        ("a.csv", delimited([["", "Del", "Svar", "Note"], *([1, *row, "see p. 2"] for row in ROWS)], ";")),
        ("a.csv", delimited([["student", "part", "answer"], *(["s001", *row] for row in ROWS[1:])], ",")),
        ("a.xlsx", workbook([["x", "y"], [1, 2]], [[], *(["", *row] for row in ROWS)])),
        ("a.xlsx", workbook(ROWS[:3], ROWS[3:])),
        ("a.csv", workbook(COLUMNS)),
        ("a.xlsx", workbook([[n, 2 * n, "", *row] for n, row in enumerate(ROWS)] + [[9, 9]])),
        ("a.xlsx", workbook([ROWS[0], ROWS[1], ROWS[2] + ROWS[3]])),
        ("a.csv", "label,answer,comment\n" + TEXT.replace(" = ", ",").replace("]", "],hm")),
        ("a.txt", TEXT.replace("\n", "\u2028").replace("student =", "student")),
        ("a.xlsx", workbook([[line] for line in TEXT.splitlines()])),
        ("a.json", json.dumps(dict(ROWS))),
        ("a.txt", json.dumps([{label: [text] for label, text in ROWS}])),
        ("a.json", "// mine\n" + json.dumps(dict(ROWS))[:-1] + ",}"),
        ("onlinetext.html", "<html><body>" + TEXT.replace("\n", "<br>").replace(" = ", "&nbsp;= ")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_every_container_gives_the_same_answers(name, content):
    (file,) = read(name, content)
    assert (file.student, file.code) == ("s001", "ABCD-EFGH")
    assert answers(name, content) == {"1.b1": "0,27", "1.ci_b1": "[0,24; 0,3]"}


def test_text_keeps_lines_as_typed():
    (file,) = read("a.txt", "# Title\n\n1.line: y = 2 + 3x # hm\n1.b0 =\nstray words\n")
    assert file.entries == (
        Entry("1.line", "y = 2 + 3x # hm", 3),
        Entry("1.b0", "", 4),
        Entry("stray words", "", 5),
    )
    assert (file.student, file.comments) == (None, ("Title",))


def test_json_numbers_keep_their_digits_and_a_repeated_label_is_kept():
    (file,) = read("a.json", '{"a": 0.2700, "b": [0.24, 3e-1], "c": null, "d": ["a", "c"], "a": "1,5"}')
    assert [(entry.label, entry.text, entry.stored_number) for entry in file.entries] == [
        ("a", "0.2700", True),
        ("b", "[0.24; 3e-1]", True),
        ("c", "", False),
        ("d", "a; c", False),
        ("a", "1,5", False),
    ]


def test_workbook_cells_read_as_they_are_shown():
    rows = [
        ["1.r2", (0.9733, "0.0%")],
        ["1.cv", (0.123, "0%")],
        ["1.s", (12.3, '0.0"%"')],
        ["1.b1", 0.1 + 0.2],
    ]
    content = workbook([*rows, ["1.ci", 0.24, 0.3], ["1.n", 13, "birds"]])
    assert list(answers("a.xlsx", content).values()) == [
        "97.33%",
        "12.3%",
        "12.3",
        "0.3",
        "[0.24; 0.3]",
        "13",
    ]
    assert all(entry.stored_number for entry in read("a.xlsx", content)[0].entries)


@pytest.mark.parametrize(
    "content", [workbook([["1.b1", date(2026, 5, 1)]]), "1.b1;01-maj\n", "1.b1,1/5/2026\n", "1.b1,May-27\n"]
)
def test_a_cell_turned_into_a_date_is_named_as_such(content):
    assert "into the date" in str(read("a.csv", content)[0].entries[0].fault)


def test_a_forms_export_has_one_record_a_row():
    first, second = read(
        "form.xlsx",
        workbook(
            [
                [
                    "ID",
                    "Start time",
                    "Completion time",
                    "Email",
                    "What is your student ID?",
                    "1.b1 The slope?",
                ],
                [1, datetime(2026, 3, 2, 9), datetime(2026, 3, 2, 10), "ann@u.example", "s001", 0.27],
                [2, datetime(2026, 3, 2, 9), datetime(2026, 3, 3, 0), "bo@u.example", "s002", ""],
            ]
        ),
    )
    assert (first.student, first.email, first.times) == ("s001", "ann@u.example", (datetime(2026, 3, 2, 10),))
    assert first.entries == (Entry("1.b1", "0.27", 2, stored_number=True),)
    assert (second.student, second.row, second.times) == ("s002", 3, (datetime(2026, 3, 3),))


def test_a_row_whose_cells_have_slid_is_not_read_into_the_wrong_parts():
    (file,) = read("a.csv", "student,1.b1,1.b0\ns001,0,27,5\n")
    assert [entry.fault is not None for entry in file.entries] == [True, True]


def test_labels_side_by_side_need_no_problem_number():
    assert answers("a.csv", "student,b1,b0\ns001,0.27,5\n") == {"b1": "0.27", "b0": "5"}
    assert answers("a.csv", "b1,b0\n0.27,5\n") == {"b1": "0.27", "b0": "5"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("answers.txt", b"%PDF-1.7", "from a PDF"),
        ("answers.txt", rb"{\rtf1 1.b1 = 2}", "Word, RTF"),
        ("answers.txt", zipped({"word/document.xml": ""}), "Word, RTF"),
        ("answers.doc", b"\xd0\xcf\x11\xe0", "Word, RTF"),
        ("answers", b"\x89PNG\r\n", "from an image"),
        ("answers.xls", b"\xd0\xcf\x11\xe0", "damaged"),
        ("sheet.html", b"<!DOCTYPE html><p>1.b1 = 2", "web page"),
        ("work.R", b"b1 = sxy / sxx", "not run"),
        ("answers.txt", bytes(range(1, 27)) * 9, "not a text file"),
        ("answers.txt", b" \r\n", "empty"),
        ("answers.xlsx", workbook(ROWS)[:-200], "damaged"),
        ("answers.json", b'{"student": s001}', "line 1, column 13"),
        ("answers.json", b"[" * 50_000, "one flat object"),
        ("answers.txt", b"#" * (limits.ANSWER_FILE_BYTES + 1), "limit of 5 MB"),
        ("form.csv", b"student,1.b1\n" + b"s,1\n" * (limits.FORM_ROWS + 1), f"limit of {limits.FORM_ROWS}"),
        ("answers.txt", b"a=1\n" * (limits.ANSWER_LINES + 1), f"limit of {limits.ANSWER_LINES}"),
        ("answers.xlsx", workbook([[1], *[[]] * 5000, [""] * 5000 + [1]]), f"limit of {limits.TABLE_CELLS}"),
        ("answers.xlsx", workbook([["a" * 30_000]] * 2000), "unpacks to more than"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unreadable_file_says_why(name, content, message):
    with pytest.raises(UnreadableFile) as refusal:
        read_file(name, content)
    assert message in str(refusal.value.message)


@pytest.mark.parametrize(
    "text", [TEXT[:-6] + "\0" * 200, TEXT + "\0" * 4, "\0" * 99, TEXT + "\0" * 4 + TEXT], ids=len
)
def test_a_file_with_zeros_from_a_crash_is_not_marked(text):
    with pytest.raises(UnreadableFile, match="damaged"):
        read("a.txt", text)


def test_reading_text_imports_nothing_heavy():
    script = (
        "import sys; from grader.submission.containers import read_file; read_file('a.txt', b'a=1');"
        "print(sorted({'numpy', 'pydantic', 'python_calamine'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


PIECES = [
    *',;\t\n\r"=:#{}[] \0',
    "student",
    "1.b1",
    "1.b0",
    "part",
    "answer",
    "0,27",
    "Timestamp",
    "ø",
    "sep=;",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(["a.txt", "a.csv", "a.json"]), st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_records_or_a_refusal(name, pieces):
    try:
        assert read(name, "".join(pieces))
    except UnreadableFile as refusal:
        assert str(refusal.message).endswith(".")
