import re

import pytest

from grader.common.errors import GraderError
from grader.tables.data import read_columns
from grader.tables.records import DataColumn
from tests.tables.table_support import saved, workbook

NAMES = ("mpg", "wt", "gear.box")


def read(tmp_path, content, names=NAMES, **options):
    return read_columns(saved(tmp_path, "table", content), names, **options)


@pytest.mark.parametrize(
    "content",
    [
        "car,MPG,Gear box,wt (t),hp\nA,21,manual,2.62,\nB,22.8,none,2.32,93\nC,18.1,manual,3.46,105\n",
        "Cars\n\nMPG;Gear box;wt (t)\n21;manual;2,62\n22,8;none;2,32\n18,1; manual ;3,46\nMean;;2,8\n",
        'MPG "Gear box" "wt (t)"\n"1" 21 manual 2.62\n"2" 22.8 none 2.32\n"3" 18.1 manual 3.46\n',
        workbook(
            [
                ["MPG", "Gear box", "wt (t)"],
                [21, "manual", 2.62],
                [22.8, "none", 2.32],
                [18.1, "manual", 3.46],
            ]
        ),
    ],
    ids=["csv", "danish", "r", "workbook"],
)
def test_columns_are_numbers_or_levels(tmp_path, content):
    assert read(tmp_path, content).columns == {
        "mpg": DataColumn("MPG", ("21", "22.8", "18.1"), True),
        "wt": DataColumn("wt (t)", ("2.62", "2.32", "3.46"), True),
        "gear.box": DataColumn("Gear box", ("manual", "none", "manual"), False),
    }


def test_a_factor_may_mix_words_and_numbers(tmp_path):
    table = read(
        tmp_path, "y,dose,cyl\n1,control,4\n\n2,10,6.0\n", ["y", "dose", "cyl"], factors=["dose", "cyl"]
    )
    assert table.columns["dose"] == DataColumn("dose", ("control", "10"), False)
    assert table.columns["cyl"] == DataColumn("cyl", ("4", "6.0"), True)
    assert table.rows == (2, 4)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,2,a\n2,,b\n3,NA,b", "row 3, column `wt`: the value is missing, like 1 more"),
        ("1,2,a\n2,3,NA", "row 3, column `gear box`: the value is missing."),
        ("1,2,a\n2,3", "row 3, column `gear box`: the value is missing."),
        ("1,2.O,a\n2,3,b", "row 2, column `wt`: `2.O` is not a number"),
        ("1,2 kg,a\n2,3 kg,b", "row 2, column `wt`: `2 kg` is not a number"),
        ("1,2,auto\n2,3,Auto", "row 3, column `gear box`: `Auto` is nearly the same as `auto`"),
        ("-,-,\n1,2,auto\n2,3,auto.", "row 4, column `gear box`: `auto.` is nearly the same"),
        ("", "no rows of numbers"),
    ],
)
def test_a_cell_in_doubt_is_named(tmp_path, rows, message):
    with pytest.raises(GraderError, match=re.escape(message)):
        read(tmp_path, f"mpg,wt,gear box\n{rows}\n")


def test_a_misspelt_name_gets_the_nearest(tmp_path):
    with pytest.raises(GraderError, match=r"no column `gaer`\. Did you mean `gear`"):
        read(tmp_path, "y,gear\n1,a\n2,b\n", ["y", "gaer"])
