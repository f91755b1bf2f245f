"""Labels, repeats and the comma rule: what depends on the whole file."""

from dataclasses import replace

import pytest

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem, load_sheet, sheet_json
from grader.assignment.template import answer_template, outlined_sheet
from grader.formulas.spellings import Spelling
from grader.language import Language, Message
from grader.submission.answers import Blank, Entry, TypedFormula, Unreadable
from grader.submission.describe import describe
from grader.submission.reading import read_answers
from tests.submission.reading_support import PROBLEM, SHEET, answer, entries, read_saved, shown

SECOND = SheetProblem(2, None, {}, (SheetPart("2.b1", "number", 1), SheetPart("2.mse", "number", 1)))
TWO_PROBLEMS = Sheet("s001", (PROBLEM, SECOND))


def read(*lines, sheet=SHEET):
    """The parts that are not blank, and the notes."""
    answers = read_answers(entries(*lines), sheet)
    given = {part: each.reading for part, each in answers.by_part.items() if each.reading != Blank()}
    return {part: shown(reading) for part, reading in given.items()}, [str(note) for note in answers.notes]


@pytest.mark.parametrize(
    ("part", "labels"),
    [
        ("1.b1", ["1.B1", "1. b1", "1 b1", "1_b1", "1b1", "1) b1", "01.b1", "Q1.b1", "Opgave 1 b1", "b1"]),
        ("1.b1", ["1.b₁", "b_1", "1.β1", r"\hat{\beta}_1", "Slope", "hældning", "slope (b1)", "**1.b1**"]),
        ("1.b0", ["intercept", "1.b₀", "(Intercept)", "skæring"]),
        ("1.r2", ["R^2", "1.R²", "R-squared", "r 2"]),
        ("1.r", ["1.R", "correlation"]),
        ("1.residual.3", ["1.residual[3]", "residual 3", "1.residual_3", "e₃"]),
        ("1.y_hat", ["ŷ", "1.yhat", "y-hat"]),
        ("1.t_b1", ["t(b1)", "t slope", "t"]),
    ],
)
def test_a_label_is_forgiven_its_spelling(part, labels):
    for label in labels:
        assert read(f"{label} = 0.5") == ({part: "0.5"}, []), label


def test_a_and_b_are_the_coefficients_only_in_that_notation():
    lines = "1.a = 1", "b = 2", "ci_β = [1; 3]"
    expected = {"1.b0": "1", "1.b1": "2", "1.ci_b1": "[1, 3]"}
    assert read(*lines, sheet=replace(SHEET, notation="a-b")) == (expected, [])
    assert read(*lines[1:2])[0] == {}


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("1.bo = 1", "Line 1: No part is called “1.bo”. Did you mean 1.b0?"),
        ("1.mse = 1", "Line 1: No part is called “1.mse”. Did you mean 2.mse?"),
        ("1.slpoe = 1", "Did you mean 1.b1?"),
        ("3.r2 = 1", "Did you mean 1.r2?"),
        ("1.residual.7 = 1", "Did you mean 1.residual."),
        ("r2 (adjusted) = 1", "No part is called"),
        ("√mse = 1", "No part is called"),
        ("zzz = 1", "The parts are 1.b0, 1.b1"),
        ("b1 = 1", "could be any of 1.b1, 2.b1"),
        ("p = 1", "could be any of 1.p_f, 1.p_b1"),
        ("see the attached page", "is not read"),
        ("1.b1 - 0.27", "is not read"),
    ],
)
def test_a_label_that_fits_no_single_part_is_reported(line, note):
    given, notes = read(line, sheet=TWO_PROBLEMS)
    assert given == {}
    assert len(notes) == 1
    assert note in notes[0]


def test_a_heading_says_which_problem_is_meant():
    lines = "Problem 1", "b1 = 1", "Problem 2", "b1 = 2"
    assert read(*lines, sheet=TWO_PROBLEMS) == ({"1.b1": "1", "2.b1": "2"}, [])


@pytest.mark.parametrize(
    ("lines", "part", "expected"),
    [
        (["1.b1 0.27"], "1.b1", "0.27"),
        (["1.b1 -0.27"], "1.b1", "-0.27"),
        (["1.b1 ≈ 0.27"], "1.b1", "0.27"),
        (["b1 <- 0.27"], "1.b1", "0.27"),
        (["1 = b1 = 0.27"], "1.b1", "0.27"),
        (["1.residual 3 0.25"], "1.residual.3", "0.25"),
        (["1.p_f < 0.001"], "1.p_f", "p < 0.001"),
        (["1.p_f <= 0.001"], "1.p_f", "p < 0.001"),
        (["1.b1 =", "0.27"], "1.b1", "0.27"),
        (["1.b1 = age", "0.27"], "1.b1", "0.27"),
        (["1.line =", "y = 1 + 2x"], "1.line", "y = 1 + 2·x"),
        (["1.ci_b1 = 2.5 %  97.5 %", "age 0.24 0.30"], "1.ci_b1", "[0.24, 0.30]"),
        (["1.pi_new =", "fit  lwr  upr", "1 4.2 3.7 4.7"], "1.pi_new", "[3.7, 4.7]"),
    ],
)
def test_an_answer_in_the_wrong_place_on_its_line_is_found(lines, part, expected):
    assert read(*lines) == ({part: expected}, [])


def test_a_misspelt_label_never_fills_the_blank_above_it():
    given, notes = read("1.b1 =", "1.bo = 0.71")
    assert (given, len(notes)) == ({}, 1)


@pytest.mark.parametrize(
    "lines", [("1.b1 =", "slope = 0.27"), ("1.b1 = 0.27", "1.b1 ="), ("1.b1 = 0.27", "b1 = 0,27 cm")]
)
def test_a_harmless_repeat_is_one_answer(lines):
    assert read(*lines) == ({"1.b1": "0.27"}, [])


def test_differing_answers_name_both_lines():
    given, notes = read("1.b1 = 0.27", "1.b0 = 1", "slope = 0.28")
    assert given == {"1.b1": None, "1.b0": "1"}
    assert notes == ["1.b1 has different answers on lines 1 and 3. Keep one."]


def test_a_flood_of_stray_lines_is_counted():
    given, notes = read(*(f"stray{number} = 1" for number in range(500)), "1.b1 = 2")
    assert given == {"1.b1": "2"}
    assert notes[-1] == "450 more lines name no part of the sheet."


@pytest.mark.parametrize(
    ("others", "language", "expected", "other"),
    [
        ([], "en", None, None),
        ([], "da", "1.303", "1303"),
        (["b0 = 68,78"], "en", "1.303", "1303"),
        (["ci_b1 = [0,24; 0,30]"], "en", "1.303", "1303"),
        (["b0 = 68.78"], "en", "1303", "1.303"),
        (["b0 = 68.78"], "sv", "1303", "1.303"),
        (["b0 = 68.78", "s = 2,57"], "en", None, None),
        (["b0 = 68.78", "s = 2,57"], "da", "1.303", "1303"),
        (["b0 = 68.78", "f = 401.1", "s = 25,52"], "en", "1303", "1.303"),
        (["b0 = 68,78", "f = 401,1", "s = 25.52"], "en", "1.303", "1303"),
        (["b0 = 68.78", "f = 401.1", "s = 25,52", "r = 0,9"], "en", None, None),
        (["b0 = 68.78", "s = 0.27 or 0,28"], "en", "1303", "1.303"),
        (["b0 = 68 # or 68.78", "df_err = 18", "ssr = 6,750"], "en", None, None),
        (["f = F(1,18) = 1022"], "en", None, None),
    ],
)
def test_a_comma_is_settled_by_the_file_and_then_by_the_language(others, language, expected, other):
    found = read_answers(entries("b1 = 1,303", *others), replace(SHEET, language=language)).by_part["1.b1"]
    assert (shown(found.reading), found.other and shown(found.other)) == (expected, other)


def test_an_unsettled_comma_says_what_to_write():
    assert "Write 1.303 or 1303." in str(answer("b1", "1,303 mmHg").reading.cause)


def test_a_stored_number_says_nothing_about_commas():
    cells = [Entry("b0", "68.78", 1, stored_number=True), Entry("b1", "1,303", 2)]
    assert shown(read_answers(cells, replace(SHEET, language="da")).by_part["1.b1"].reading) == "1.303"


def test_a_fault_of_the_container_is_the_cause():
    fault = Message("The cell holds a date.")
    answers = read_answers([Entry("1.b1", "", 4, fault=fault)], SHEET)
    assert answers.by_part["1.b1"].reading == Unreadable(fault)


def test_a_formula_goes_to_the_formula_reader():
    part = SheetPart("1.b1", "formula", 1, symbols=("sxy", "sxx"))
    sheet = Sheet("s001", (SheetProblem(1, None, {}, (part,)),))
    assert isinstance(answer("b1", "Sxy / Sxx # from the book", sheet).reading, TypedFormula)
    assert isinstance(answer("b1", "Sxy / (", sheet).reading, Unreadable)


def test_a_reading_is_described_with_the_decimal_mark_of_the_language():
    assert describe(answer("ci_b1", "0.240 to 1300.5").reading, Language("da")) == "[0,240; 1300,5]"


def test_a_spreadsheet_that_parts_cells_by_semicolons_writes_decimal_commas():
    intervals = '1.ci_b1;[0.24, 0.30]\n1.pi_new;"[3.7; 4.7]"\n1.line;1.5 + 2.5x\n'
    assert read_saved(f"1.t_b1;-3,292\n1.b0;0,71\n{intervals}", SHEET, "a.csv")[0]["1.t_b1"] == "-3.292"
    assert read_saved("1.ssr;6,750\n1.b0;0.71\n", SHEET, "a.csv")[0]["1.ssr"] == "6750"


@pytest.mark.parametrize(
    ("name", "typed", "letter"),
    [("b1", "1O.5", "O"), ("b1", "O.5", "O"), ("b1", "2.7o2 cm", "o"), ("b1", "l.5", "l"),
     ("p_f", "< 0.OO1", "O"), ("ci_b1", "[1O.5; 12]", "O"), ("line", "y = 1O.5 + 2x", "O")],
)  # fmt: skip
def test_a_letter_among_digits_is_named(name, typed, letter):
    assert f"the letter {letter} among" in str(answer(name, typed).reading.cause)


@pytest.mark.parametrize(
    ("name", "typed", "unit"),
    [
        ("b1", "-2317 euros per year", "euros per year"),
        ("b1", "b1 = 70/3 = 23.33 thousand kr, so it rises", "thousand kr"),
        ("b1", "decreases by $2317 per year", "$ per year"),
        ("b1", "2.5l", "l"),
        ("b1", "0.27", ""),
        ("ci_b1", "[1; 2] euros", "euros"),
        ("ci_b1", "1 cm to 2 cm", "cm"),
        ("ci_b1", "1.5 ± 0.5 cm", "cm"),
    ],
)
def test_the_unit_is_kept_beside_the_value(name, typed, unit):
    found = answer(name, typed)
    assert (found.unit, isinstance(found.reading, Unreadable)) == (unit, False)


def test_a_long_sum_is_not_nested():
    assert shown(answer("b1", "(" + "+".join("1" * 240) + ")/2").reading) == "120"
    assert shown(answer("line", "+".join("1" * 240) + " + 2x").reading) == "y = 240 + 2·x"
    part = SheetPart("1.b1", "formula", 1, symbols=("n",))
    typed = answer("b1", "+".join("n" * 240), Sheet("s001", (SheetProblem(1, None, {}, (part,)),)))
    assert describe(typed.reading, Language())


def test_names_and_ways_of_writing_come_from_the_sheet(tmp_path):
    own = {"b1": Spelling(), "gap": Spelling(labels="difference", change=True)}
    parts = SheetPart("1.b1", "number", 1), SheetPart("1.gap", "number", 1)
    sheet = Sheet("s001", (SheetProblem(1, None, {}, parts, own_spellings=own),))
    (tmp_path / "sheet.json").write_text(sheet_json(sheet), "utf-8")
    for each in (
        sheet,
        load_sheet(tmp_path / "sheet.json"),
        outlined_sheet(answer_template(sheet, {}).splitlines()),
    ):
        given, notes = read("difference = falls by 2", "slope = 3", sheet=each)
        assert (given, len(notes)) == ({"1.gap": "-2"}, 1)


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("p_f", "P-value = 0+", "p < 0.001"),
        ("p_f", "3 ‰", "0.003"),
        ("b1", "decreases by $1.290", "-1.290"),
        ("b1", "the wing length falls by about 1.29 a year", "-1.29"),
        ("b1", "2317,- kr", "2317"),
        ("b1", "1·29", None),
        ("t_b1", "(3.292)", None),
        ("t_b1", "(-3.292)", "-3.292"),
        ("r2", "\u202a0.8972\u202c", "0.8972"),
        ("ci_b1", "(-$1.50, -$1.20)", "[-1.50, -1.20]"),
        ("ci_b1", "$1.20 to $1.50", "[1.20, 1.50]"),
    ],
)
def test_what_textbooks_print(name, typed, expected):
    assert shown(answer(name, typed).reading) == expected
