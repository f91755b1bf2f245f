import pytest
from typer.testing import CliRunner

from grader.cli.app import app
from grader.common.errors import GraderError
from grader.marking import results, standing
from grader.workflows.sweep.guessing import guessing_remarks
from grader.workflows.sweep.trial import Picked
from grader.workflows.verify import verify

OWN = """
title = "Own"
ask = ["b1", "line", "ci_b1", "cov", "reject_b1", "trend", "facts", "slope_formula"]

[case.clear]
require = "reject_b1"

[case.unclear]
draw.t = [0.8, 1.6]
require = "not reject_b1"

[quantity.cov]
name = "covariance"
routes = "sxy / (n - 1)"
other_routes = "r * sd_x * sd_y"
mistakes.divided_by_n = { formula = "sxy / n", hint = "Divide by n − 1." }

[part.trend]
text = "The line"
options = [
    { text = "rises", when = "b1 > 0", mistake = "sign_misread" },
    { text = "falls", when = "b1 < 0", mistake = "sign_misread" },
]

[part.facts]
text = "Which hold?"
multiple = true
options = [
    { text = "r is positive", when = "r > 0", mistake = "sign_misread" },
    { text = "r is negative", when = "r < 0", mistake = "sign_misread" },
    { text = "R² is positive", when = "1" },
]

[part.slope_formula]
text = "The slope"
formula = "sxy / sxx"
symbols = ["sxy", "sxx", "sst"]
mistakes.x_y_swapped = { formula = "sxy / sst", hint = "Divide by the spread of x." }
mistakes.ratio_upside_down = { formula = "1 / b1", hint = "Turn it over." }
"""


def run(folder, exercise, *options):
    path = folder / "own.toml"
    path.write_text(exercise, "utf-8")
    return CliRunner().invoke(app, ["verify", str(path), "--draws", "6", *options])


def faults(result):
    return "\n".join(line for line in result.output.splitlines() if "FAULT" in line)


def test_a_sound_exercise_is_clean(tmp_path):
    result = run(tmp_path, OWN, "--proofs")
    assert (result.exit_code, faults(result)) == (0, "")
    assert "b₀ and b₁ minimise Σe², for every n ≥ 3" in result.output
    assert "cov = r * sd_x * sd_y, for every n ≥ 3" in result.output
    for reported in "6 variants", "of draws redrawn", "% unclear", "% do not reject", "% rises":
        assert reported in result.output


@pytest.mark.parametrize(
    ("sound", "planted", "said"),
    [
        ('"r * sd_x * sd_y"', '"r * sd_x / sd_y"', "it is false that cov = r * sd_x / sd_y"),
        ('"sxy / n"', '"b1 * sd_x^2"', "they are equal for every n"),
        ('"sxy / sst"', '"r * sd_y / sd_x"', "`x_y_swapped` earns credit"),
        ('formula = "sxy / sxx"', 'formula = "r * sd_y / sd_x"', "answer is marked unreadable"),
        ('when = "b1 < 0"', 'when = "b1 > 0"', "no usable variant"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, sound, planted, said):
    result = run(tmp_path, OWN.replace(sound, planted), "--draws", "1")
    assert result.exit_code == 1
    assert said in faults(result)


def test_a_wrong_route_in_an_instructors_book_is_found(tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "own.toml").write_text('[mse]\nroutes = "sse / (n - 1)"')
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "mine.toml").write_text('title = "Mine"\nask = ["b1"]')
    done = verify(draws=1, folder=tmp_path)
    assert [swept.exercise for swept in done.exercises] == ["mine"]
    assert [proof.claim for proof in done.proofs if proof.outcome != "proved"] == ["mse = sse / (n - 1)"]
    assert done.faults == 1


def test_twin_mistakes_are_a_note(tmp_path):
    twin = 'mistakes.twin = { formula = "cov * (n - 1) / n", hint = "" }\n[part.trend]'
    result = run(tmp_path, OWN.replace("[part.trend]", twin), "--draws", "1")
    assert result.exit_code == 0
    assert "`twin` cannot be told from `divided_by_n` (1 of 1 draws)" in result.output


def test_marking_that_names_no_mistake_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(standing, "mistake_ranges", lambda *arguments: ())
    assert "b1: the mistake `wrong_sign` is not named" in faults(run(tmp_path, OWN, "--draws", "1"))


def test_marking_that_refuses_the_worked_answer_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "_verdict", lambda remarks: "wrong")
    assert "slope_formula: the worked solution's answer is marked wrong" in faults(
        run(tmp_path, OWN, "--draws", "1")
    )


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(GraderError, match="not a folder"):
        verify(folder=tmp_path / "absent")


def picks(positions, contents, can_be_right=2, credit=0):
    pairs = zip(positions, contents, strict=True)
    return [Picked("p", False, 2, can_be_right, frozenset({int(at)}), (text,), credit) for at, text in pairs]


@pytest.mark.parametrize(
    ("drawn", "said"),
    [
        (picks("01" * 100, "uuvv" * 50), []),
        (picks("0001" * 2, "uuuv" * 2), []),  # too few to tell
        (picks("0001" * 50, "uv" * 100), [("option a is right 75 %", True)]),
        (picks("01" * 100, "uuuv" * 50), [("“u” is right 75 %", True)]),
        (picks("01" * 10, "u" * 20), [("“u” is right 100 %", True)]),
        (picks("01" * 10, "u" * 20, can_be_right=1), [("the same on every sheet", False)]),
        (picks("01" * 10, "uv" * 10, credit=0.5), [("ticking every option", True)]),
    ],
)
def test_guessing(drawn, said):
    for remark, (text, is_fault) in zip(guessing_remarks(drawn), said, strict=True):
        assert text in remark.text
        assert remark.is_fault == is_fault
