import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from grader.assignment.sheet import sheet_json
from grader.assignment.template import answer_template
from grader.cli.app import app
from grader.submission.containers import read_file
from grader.submission.reading import read_answers
from grader.workflows.check import check_file
from tests.submission.reading_support import SHEET as PLAIN_SHEET

SHEET = replace(PLAIN_SHEET, code="K7QD-2MXA", title="Homework 1")
ANSWERS = {
    "1.b1": "1,303",
    "1.r2": "97,33",
    "1.line": "wing = 0,71 + 0,27 age",
    "1.decision": "forkast",
    "1.meaning": "β₁ < 0",
}


def filled(answers, sheet=SHEET):
    text = answer_template(sheet, {"1.b1": "The slope,\nin cm = per day"})
    for part, typed in answers.items():
        text = text.replace(f"\n{part} = \n", f"\n{part} = {typed}\n")
    return text


def check(folder, text, *options):
    (folder / "answers.txt").write_text(text, "utf-8")
    result = CliRunner().invoke(app, ["check", str(folder / "answers.txt"), *map(str, options)])
    return result.exit_code, " ".join(result.output.split())


def test_each_answer_is_shown_as_it_is_read(tmp_path):
    status, output = check(tmp_path, filled(ANSWERS))
    assert status == 0
    for row in (
        "1b (1.b1) 1,303 1.303 (not 1303)",
        "(1.decision) forkast (a) Reject H₀",
        "1a (1.b0) no answer",
        "Read: 5.",
    ):
        assert row in output
    assert "inferred" not in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_lone_template_is_read_as_grade_reads_it(tmp_path, encoding):
    sheet = replace(SHEET, language="da", notation="a-b")
    content = (filled(ANSWERS, sheet) + "a = 6,750\n").replace("\n", "\r\n").encode(encoding)
    (tmp_path / "answers.txt").write_bytes(content)
    (checked,) = check_file(tmp_path / "answers.txt")
    assert checked.answers == read_answers(read_file("answers.txt", content)[0].entries, sheet)
    assert checked.passed


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (filled({"1.b1": "0.27 or 0.28"}), "Unreadable, line"),
        (filled({"1.b1": "0.27"}) + "1.bo = 0.7\n", "Did you mean 1.b0?"),
        (filled({"1.b1": "0.27"}) + "slope = 0.28\n", "different answers on lines"),
        (filled({}), "holds no answer"),
        ("", "empty"),
        ("%PDF-1.7\n", "PDF"),
        ("1.bl = 0.27\n1.b0 = 1\n", "Did you mean 1.b1?"),
    ],
    ids=range(7),
)
def test_a_problem_is_named_and_fails_the_check(tmp_path, text, said):
    status, output = check(tmp_path, text)
    assert status == 1
    assert said in output


def test_with_no_sheet_the_kinds_come_from_the_labels(tmp_path):
    text = "1.r2 = 97.33\nci_b1 = 0.24-0.30\n1.p_f = <.001\n1.residual[3] = 0.1\n1.pattern = b\n"
    status, output = check(tmp_path, text + "1.share = 1 - SSE/SST\n")
    assert status == 0
    assert "cannot be checked without the sheet: 1.share" in output
    for said in (
        "0.9733",
        "[0.24, 0.30]",
        "p < 0.001",
        "1.residual.3",
        "1.pattern b (b)",
        "inferred from its label",
    ):
        assert said in output


def test_the_sheet_beside_the_file_is_used(tmp_path):
    (tmp_path / "sheet.json").write_text(sheet_json(replace(SHEET, language="da")), "utf-8")
    assert check(tmp_path, "1.b1 = 1,303\n")[0] == 0


def test_another_week_s_sheet_gives_way_to_the_file_s_outline_unless_it_is_named(tmp_path):
    other = tmp_path / "sheet.json"
    other.write_text(sheet_json(replace(SHEET, code="AAAA-BBBB", problems=())), "utf-8")
    assert check(tmp_path, filled(ANSWERS))[0] == 0
    status, output = check(tmp_path, filled(ANSWERS), "--sheet", other)
    assert status == 1
    assert "is for sheet K7QD-2MXA" in output


def test_a_damaged_outline_falls_back_on_the_labels(tmp_path):
    status, output = check(tmp_path, filled({"1.b1": "0.27"}).replace('"problems"', '"problms"'))
    assert "inferred from its label" in output
    assert (status, "1.b1 0.27 0.27" in output) == (0, True)


def test_typed_text_cannot_drive_the_terminal(tmp_path):
    output = check(tmp_path, filled({"1.b1": "[bold]\x1b[2J"}))[1]
    assert "\x1b" not in output
    assert "[bold]" in output


HEAVY = {"numpy", "sympy", "scipy", "jinja2"}
WEB = {"flask", "werkzeug", "waitress", "requests", "jwt", "jwcrypto", "pylti1p3", "grader.web"}


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "grader", *map(str, arguments)]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "grader.cli.app" in imported
    return imported


@pytest.mark.parametrize("text", [filled({"1.b1": "70.8/262"}), "1.b1 = 0.27\n"], ids=["template", "bare"])
def test_checking_numbers_imports_no_heavy_or_web_library(tmp_path, text):
    (tmp_path / "answers.txt").write_text(text, "utf-8")
    assert not imported_by("check", tmp_path / "answers.txt") & (HEAVY | WEB)


def test_help_imports_no_heavy_or_web_library():
    assert not imported_by("--help") & (HEAVY | WEB)


def test_the_library_checks_without_pydantic(tmp_path):
    """Apart from the command, since recent versions of typer import pydantic for every command."""
    (tmp_path / "answers.txt").write_text("1.b1 = 70.8/262\n", "utf-8")
    script = (
        "import sys, pathlib, grader.workflows.check as check;"
        "print(check.check_file(pathlib.Path('answers.txt'))[0].passed, 'pydantic' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.split() == ["True", "False"]


def test_with_no_sheet_a_letter_is_not_guessed(tmp_path):
    status, output = check(tmp_path, "1a = 0.27\n1 b) = b\n1f = 3\n")
    assert status == 0
    assert "cannot be checked without the sheet: 1a, 1 b), 1f" in output
