import re
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.common import limits
from grader.common.errors import GraderError
from grader.tables.data import read_table
from tests.tables.table_support import saved, workbook

X, Y = ("3", "4", "5"), ("1.4", "1.50", "2.2")


def read(tmp_path, content, *names):
    return read_table(saved(tmp_path, "table", content), *names)


@pytest.mark.parametrize("names", [(), ("age", "wing"), ("AGE", " Wing"), ("age", None), (None, "wing")])
@pytest.mark.parametrize(
    "content",
    [
        "age,wing\n3,1.4\n4,1.50\n5,2.2",
        "age;wing\r\n3;1,4\r\n4;1,50\r\n5;2,2\r\n;\r\n",
        "age\twing\r3\t1,4\r\r4\t1,50\r5\t2,2\r",
        "age   wing\n  3   1,4\n  4   1,50\n  5   2,2\n",
        'age, wing\n3, "1,4"\n4, "1,50" \n5, "2,2"\n',
        "sep=;\nage;wing\n3;1.4\n4;1.50\n5;2.2\n",
        "Spurve, målt i år\n\nage;wing\n3;1,4\n4;1,50\n5;2,2\n".encode("cp1252"),
        "age\twing\n3\t1.4\n4\t1.50\n5\t2.2\n".encode("utf-16"),
        "\ufeffage,wing\n+3,14e-1\n04,1.50\n5.,２.２\n",
        "Year,2020\nBy,AB\n\nage,wing\ndays,cm\n3,1.4\n4,1.50\n5,2.2\n",
        "Bird,Size\nage,wing\n3,1.4\n4,1.50\n5,2.2\n",
        "# made up\nage,wing\n3,1.4\n# a pause\n4,1.50\n5,2.2\n",
        '"","age","wing"\n"1",3,1.4\n"2",4,1.50\n"3",5,2.2\n',
        '"age" "wing"\n"1" 3 1.4\n"2" 4 1.50\n"3" 5 2.2\n',
        "site,age,wing,note\nA1,3,1.4,\nB2,4,1.50,wet\nN,5,2.2,\n",
        "rating,age,wing\naverage,3,1.4\ngood,4,1.50\naverage,5,2.2\n",
        "who,age,wing\nAnn,3,1.4\nBo,4,1.50\nMax,5,2.2\n",
        "age,wing\n3,1.4\n4,1.50\n5,2.2\nTotal,5.1\n",
        "site,age,wing\na,3,1.4\nb,4,1.50\nc,5,2.2\nn,3,3\nMean,4,1.7\nSD,1,0.44\n",
        "age,wing\n3,1.4\n4,1.50\n5,2.2\n\nSource: a survey in 1999\n",
        workbook([["Notes"]], [[], ["", "age", "wing"], ["", 3, 1.4], ["", 4, "1,50"], ["", 5, 2.2]]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, names):
    table = read(tmp_path, content, *names)
    assert (table.x_name, table.y_name, table.data.x, table.data.y) == ("age", "wing", X, Y)
    assert table.skipped_rows == ()


@pytest.mark.parametrize("content", ["3,1.4\n4,1.50\n5,2.2\n", "Birds\n3;1,4\n4;1,50\n5;2,2\n"])
def test_a_table_with_no_header_loses_no_row(tmp_path, content):
    table = read(tmp_path, content)
    assert (table.data.x, table.data.y) == (X, Y)


def test_columns_called_y_and_x_are_not_swapped(tmp_path):
    assert read(tmp_path, "obs,Y,X\n1,1.4,3\n2,1.50,4\n3,2.2,5\n").data.x == X


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1000000000000.4", "1.5e3", "-2.50E-3"], ["1000000000000.4", "1500", "-0.00250"]),
        (["1,234", "0,5", "−7"], ["1.234", "0.5", "-7"]),
        (["1,234", "2,345.5", "7"], ["1234", "2345.5", "7"]),
        (["1.234", "2.345,5", "7"], ["1234", "2345.5", "7"]),
        (["1.234", "2.345", "987"], ["1.234", "2.345", "987"]),
        (["1\xa0234,5", "1'234", ".5"], ["1234.5", "1234", "0.5"]),
    ],
)
def test_values_become_plain_decimals(tmp_path, cells, values):
    rows = "".join(f"{x}\t{y}\n" for x, y in zip(X, cells, strict=True))
    assert list(read(tmp_path, "x\ty\n" + rows).data.y) == values


def test_semicolons_show_that_the_comma_is_decimal(tmp_path):
    assert read(tmp_path, "x;y\n1;1,234\n2;2,345\n").data.y == ("1.234", "2.345")


def test_rows_with_a_missing_value_are_counted(tmp_path):
    table = read(tmp_path, "x,y\nNA,1\n3,1.4\n7,\n4,1.50\n.,2\n\n5,2.2\n8\n")
    assert (table.data.x, table.skipped_rows) == (X, (2, 4, 6, 9))


def test_a_last_row_that_happens_to_add_up_is_data(tmp_path):
    table = read(tmp_path, "x,y\n0,0\n1,11\n2,19\n3,31\n6,61\n")
    assert (table.data.y, table.foot_rows) == (("0", "11", "19", "31", "61"), ())


@pytest.mark.parametrize(
    "foot",
    [
        *(f"{word},4,1.5" for word in ["Median", "Spredning", "Std. dev.", "Medelvärde", "Mean (all)", "Σ"]),
        *("Min,3,1.4", "MAX:,5,2.2", "n,3,3", "s,1,0.44", "Average,4,1.7", "Nedre kvartil,3.5,1.45"),
        "Min,3,1.4\nMax,5,2.2\nMedian,4,1.5\nSource: made up",
    ],
)
def test_a_statistic_at_the_foot_is_left_out_and_reported(tmp_path, foot):
    table = read(tmp_path, f"site,age,wing\na,3,1.4\nb,4,1.50\nc,5,2.2\n{foot}\n")
    assert (table.data.y, table.foot_rows[0]) == (Y, 5)


def test_years_head_the_columns_that_are_named_by_them(tmp_path):
    for names in ("2010", "2020"), ("2010", None):
        assert read(tmp_path, "country,2010,2020\nA,3,1.4\nB,4,1.50\nC,5,2.2\n", *names).data.y == Y


@pytest.mark.parametrize(
    ("content", "names", "message"),
    [
        ("x,y\n1,2\n2,abc\n3,4\n", (), "row 3, column `y`: `abc` is not a number"),
        ("x,y\n1,about 2\n2,3\n3,4\n", (), "row 2, column `y`: `about 2`"),
        ("x,y\n1 d,2 cm\n2,3\n3,4\n", (), "row 2, column `x`: `1 d`"),
        ("x,y\n1,$2\n2,$-3\n", (), "row 2, column `y`: `$2` is not a number"),
        ("x,y\n1,2\n2,3\n3,10²\n", (), "`10²` is not a number"),
        ("x,y\n1,2\nabc,def\n3,4\n", ("x", "y"), "row 3, column `x`"),
        ('x,y\n1,"1,234"\n2,"2,345"\n', (), "could be 1.234 or 1234"),
        ("x;y\n1;987\n2;1,234\n", (), "could be 1.234 or 1234"),
        ("x;y\n1,5;2\n2,5;1.234\n", (), "could be 1.234 or 1234"),
        ("x,y\n1,1,4\n2,1,5\n3,2,2\n", (), "more cells than the header"),
        ("1,5 -2,5\n2,5 -3,5\n", (), "unclear where the cells part"),
        ("a,b,c\n1,2,3\n4,5,6\n", (), "The columns are: `a`, `b`, `c`"),
        ("id,a,b\n1,2,3 cm\n2,5,6 cm\n", (), "3 columns hold numbers"),
        ("g,x,y\na,1,2\nTotal,1,2\nb,4,6\n", (), "row 3 is labelled `Total`"),
        ("g,x,y\na,1,2\nb,2,3\nMedian,1,2\nSlope,4,6\n", (), "row 4 is labelled `Median`"),
        ("g,x,y\n" + "a,1,2\nb,2,3\nc,6,7\nAverage,3,4\n" * 2, (), "row 5 is labelled `Average`"),
        (",x,y\n,1,2\n,2,3\n,3,5\nQ3,2.5,4\n", (), "row 5 is labelled `Q3`"),
        ("no,x,y\n1,1,2\n2,2,3\n3,3,5\nCV,0.5,0.4\n", ("x", "y"), "row 5 is labelled `CV`"),
        ("x,y\n1,2\n2,5\n3,6\n\n6,13\n", (), "row 6 has no label, but holds the sums or means"),
        ("g,x,y\na,1,2\nb,2,5\nc,3,6\n,2,4.33\n", (), "row 5 has no label"),
        ("x,y\n" + "1,2\n2,5\n" * 5 + "15,35\n", (), "row 12 has no label"),
        ("country,2010,2020\nA,3,4\nB,4,6\n", (), "row 1 (`country, 2010, 2020`) could be a header"),
        (",10,20\nA,3,4\nB,4,6\n", (), "could be a header or data"),
        ("2010,2020\n3,4\n4,6\n", (), "could be a header or data"),
        (",Before,After\nland,2010,2020\nA,3,4\nB,4,6\n", (), "row 2 (`land, 2010, 2020`) could be"),
        ("a  b  c\n1  2  3\n4     6\n7  8  9\n", ("a", "b"), "row 3 has 2 of 3 cells"),
        ("1  2\n   6\n7  8\n", (), "row 2 has 1 of 2 cells"),
        ("a,b,c\n1,2,3\n4,6\n7,8,9\n", ("a", "b"), "row 3 has 2 of 3 cells"),
        ("age,wing\n1,2\n", ("age", "wign"), "Did you mean `wing`?"),
        ("a,b,b\n1,2,3\n", ("a", "b"), "fits columns 2 and 3"),
        ("a,b\n1,2\n", ("a", "A"), "the same column"),
        ('x,y\n1,2\n"3,4\n5,6\n', (), "Line 3 has a stray quotation mark"),
        ("x,y\n1,2\n2,1e999999999\n", (), f"limit of {limits.EXPONENT}"),
        ("x,y\n" + "1,2\n" * (limits.TABLE_ROWS + 1), (), f"limit of {limits.TABLE_ROWS}"),
        (workbook([["x", "y"], [1, 2], [2, date(2026, 5, 1)]]), (), "is a date"),
        ("x,y\n", (), "no rows of numbers"),
        ("\n", (), "empty"),
        (b"%PDF-1.7", (), "Save it as CSV or XLSX"),
        (b"PK\x03\x04 cut short", (), "damaged"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_in_doubt_is_refused_with_its_cause(tmp_path, content, names, message):
    with pytest.raises(GraderError, match=re.escape(message)):
        read(tmp_path, content, *names)


def test_a_name_need_not_repeat_the_unit(tmp_path):
    assert read(tmp_path, "Age (days),Wing length [cm],z\n3,1.4,0\n", "age", "wing_length").data.y == ("1.4",)


DECIMALS = st.decimals(-(10**6), 10**6, places=2)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(DECIMALS, DECIMALS), min_size=1, max_size=4),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t."]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from(["", "Målinger\n", "Vægt, målt i år; kladde\n\n"]),
)
def test_any_way_of_saving_keeps_every_value(tmp_path_factory, pairs, marks, encoding, line_end, title):
    separator, point = marks
    rows = [("højde", "vægt"), *([f"{value:f}".replace(".", point) for value in pair] for pair in pairs)]
    text = title + line_end.join(map(separator.join, rows))
    table = read(tmp_path_factory.getbasetemp(), text.encode(encoding))
    assert (table.x_name, table.y_name) == ("højde", "vægt")
    assert list(zip(map(Decimal, table.data.x), map(Decimal, table.data.y), strict=True)) == pairs
