"""ODS and XLS, and formulas with no stored value. LibreOffice saved the two made-up files."""

import io
import re
import zipfile
from pathlib import Path

import pytest

from grader.common.errors import GraderError
from grader.submission.containers import read_file
from grader.tables.data import read_columns, read_table
from grader.tables.roster import read_roster
from tests.tables.table_support import saved, workbook, zipped

FILES = Path(__file__).with_name("files")
both_formats = pytest.mark.parametrize(
    "path", [FILES / "made-up.ods", FILES / "made-up.xls"], ids=["ods", "xls"]
)


def edited(content, part, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part], count = re.subn(pattern, replacement, parts[part])
    assert count
    return zipped(parts)


@both_formats
def test_data_and_rosters_are_read(path):
    assert read_table(path, "age", "wing").data.y == ("1.4", "1.5", "5")
    assert [(each.id, each.name) for each in read_roster(path)] == [("007", "Åse Ørn"), ("12345678", "Bo Ek")]


@both_formats
def test_answers_are_read_as_they_are_shown(path):
    (file,) = read_file(path.name, path.read_bytes())
    assert file.student == "s001"
    assert [(entry.label, None if entry.fault else entry.text) for entry in file.entries] == [
        ("1.b1", "0.27"),
        ("1.cv", "6.39%"),
        ("1.b0", None),  # a date
        ("1.s", "#DIV/0!"),
        ("1.f", ""),
        ("1.ci_b1", "[0.24; 0.3]"),
        ("1.why", "Søren's  plot\n# bends"),
    ]


@both_formats
def test_a_workbook_that_is_cut_short_is_damaged(path):
    with pytest.raises(GraderError, match="damaged"):
        read_file(path.name, path.read_bytes()[:3000])


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (
            rb'<table:table-row table:style-name="ro1"',
            b'<table:table-row table:number-rows-repeated="999999"',
            "rows",
        ),
        (rb'(?=office:value-type="percentage")', b'table:number-columns-repeated="99999999" ', "cells"),
        (rb"(?=# bends)", b'<text:s text:c="999999999"/>', "unpacks"),
    ],
)
def test_what_an_ods_repeats_is_counted_before_it_is_opened(pattern, replacement, message):
    with pytest.raises(GraderError, match=f"{message}.* the limit"):
        read_file("a.ods", edited((FILES / "made-up.ods").read_bytes(), "content.xml", pattern, replacement))


def test_formulas_that_a_script_wrote_are_neither_blank_nor_zero():
    with_zeros = workbook([["1.b1", "=54/200"], ["1.b0", 0], ["1.ci_b1", 1, "=1+1"]])
    with_nothing = edited(with_zeros, "xl/worksheets/sheet1.xml", rb"</f><v>0</v>", b"</f><v/>")
    for content in with_zeros, edited(with_nothing, "xl/workbook.xml", rb'fullCalcOnLoad="1"', b""):
        faults = ["no stored value" in str(entry.fault) for entry in read_file("a.xlsx", content)[0].entries]
        assert faults == [True, False, True]


def test_a_zero_that_a_spreadsheet_worked_out_is_an_answer():
    content = edited(workbook([["1.b1", "=1-1"]]), "xl/workbook.xml", rb'fullCalcOnLoad="1"', b"")
    assert [(entry.text, entry.fault) for entry in read_file("a.xlsx", content)[0].entries] == [("0", None)]


def test_an_ods_formula_with_no_value_is_named():
    content = edited((FILES / "made-up.ods").read_bytes(), "content.xml", rb'(?<=54/200").*?</text:p>', b">")
    assert "no stored value" in str(read_file("a.ods", content)[0].entries[0].fault)


@pytest.mark.parametrize("read", [read_table, lambda path: read_columns(path, ["id", "y"]), read_roster])
def test_an_instructors_table_with_such_a_formula_is_refused(tmp_path, read):
    with pytest.raises(GraderError, match="row 3: A formula has no stored value"):
        read(saved(tmp_path, "a.xlsx", workbook([["id", "y"], [1, 2], ["=A2+1", 3]])))


def test_a_table_with_zeros_from_a_crash_is_refused(tmp_path):
    with pytest.raises(GraderError, match="part of it was lost"):
        read_table(saved(tmp_path, "a.csv", "x,y\n1,2\n2,3\n3,5\n" + "\0" * 50))


def test_an_xls_whose_sectors_run_in_a_circle_is_damaged():
    content = bytearray((FILES / "made-up.xls").read_bytes())
    short_sectors = 512 * (1 + int.from_bytes(content[60:64], "little"))
    content[short_sectors + 4 : short_sectors + 8] = bytes(4)  # the second leads back to the first
    with pytest.raises(GraderError, match="damaged"):
        read_file("a.xls", bytes(content))
