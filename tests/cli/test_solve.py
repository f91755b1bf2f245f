import doctest
import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader.cli.app import app
from grader.common.errors import GraderError

PLAIN = "x,y\n1,2\n2,4\n3,5\n4,4\n5,7\n"
REPLICATED = "dose,growth\n1,1\n1,3\n2,4\n2,5\n2,9\n3,7\n3,8\n"


@pytest.fixture
def run(tmp_path):
    def solve(table, *options):
        (tmp_path / "data.csv").write_text(table, "utf-8")
        return CliRunner().invoke(
            app, ["solve", str(tmp_path / "data.csv"), *options], catch_exceptions=False
        )

    return solve


def row(output, label):
    return next(line for line in output.splitlines() if line.strip().startswith(label)).split()


def test_the_tables(run):
    output = run(PLAIN, "--h0-slope=-1", "--alternative", "greater", "--x0", "9").stdout
    assert row(output, "Slope")[1:7] == ["1", "0.326599", "β₁", ">", "−1", "6.12372"]
    assert row(output, "Residual  ")[1:] == ["3", "3.2", "1.06667"]
    assert "extrapolation" in output and "Pure error" not in output


def test_replicates_give_four_rows(run):
    table = run(REPLICATED).stdout.partition("with replicates")[2]
    assert [
        row(table, source)[-5 if source[0] in "RL" else -3] for source in ("Regr", "Lack", "Pure")
    ] == list("114")
    assert row(table, "Total")[1] == "6"


def test_json_is_alone_on_stdout(run):
    result = run(PLAIN + "6,\n", "--json", "--h0-intercept", "1", "--alternative-intercept", "less")
    solved = json.loads(result.stdout)
    assert solved["b0"] == {"value": 1.4, "exact": "7/5"}
    assert solved["p_b0"]["value"] > 0.5
    assert "missing value: 1 (row 7)" in result.stderr


def test_text_needs_no_exact_strings(run, monkeypatch):
    monkeypatch.delattr("grader.solver.solution.exact_text")
    assert run(REPLICATED).exit_code == 0


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("x,y\n1,2\n2,3\n3,\n", [], "at least 3.*missing value: 1"),
        ("x,y\n1,2\n1,3\n1,5\n", [], "x is constant"),
        ("x,y\n1,2\n2,two\n3,5\n4,4\n", [], "`two`"),
        ("x,y\n1e-200,1e200\n2e-200,3e200\n3e-200,2e200\n", [], "other units"),
        (PLAIN, ["--level", "95"], "between 0 and 1"),
        (PLAIN, ["--x0", "nan"], "x0"),
        (PLAIN, ["--language", "dk"], "`da`"),
    ],
)
def test_refusals_name_the_cause(run, table, options, cause):
    with pytest.raises(GraderError, match=cause):
        run(table, *options)


DEGENERATE = [
    ("x,y\n1,2\n2,4\n3,6\n", "The fit is perfect"),
    ("x,y\n1,2\n2,2\n3,2\n", "y is constant"),
    ("x,y\n1,2\n1,3\n1,5\n4,9\n", "leverage of 1"),
    ("x,y\n1,-1\n2,2\n3,-1\n", "mean of y is 0"),
    ("x,y\n1,1\n1,1\n2,4\n2,4\n3,5\n", "no pure error"),
]


@pytest.mark.parametrize(("table", "note"), DEGENERATE)
def test_degenerate_data_leave_out_only_what_is_undefined(run, table, note):
    output = run(table, "--x0", "2").stdout
    assert note in output and "Slope" in output


def test_a_column_name_cannot_steer_the_terminal(run):
    output = run(PLAIN.replace("x,y", "[bold]\x1b[31m,=1+1")).stdout
    assert "\x1b" not in output and "[bold]" in output


def test_the_documented_python_example():
    page = (Path(__file__).parents[2] / "docs" / "solver.md").read_text("utf-8")
    example = "".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    runner = doctest.DocTestRunner()
    outcome = runner.run(doctest.DocTestParser().get_doctest(example, {}, "solver.md", None, 0))
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("table", [REPLICATED, *(table for table, _ in DEGENERATE)])
def test_the_page_for_any_table(run, tmp_path, table):
    named = "<script>,=1+1\n" + table.partition("\n")[2]
    run(named, "--x0", "2", "--page", str(tmp_path / "page.html"), "--language", "sv")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert '<html lang="sv">' in page and "<svg" in page and "<mfrac>" in page
    assert "<script" not in page and "&lt;script&gt;" in page


def test_the_page_cannot_replace_the_data(run, tmp_path):
    with pytest.raises(GraderError, match="html"):
        run(PLAIN, "--page", str(tmp_path / "data.csv"))
    assert (tmp_path / "data.csv").read_text() == PLAIN
