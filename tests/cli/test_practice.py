import re
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.cli.app import app
from grader.language import Language
from grader.views.worked.parts import typed_answer
from grader.workflows.course_order import COURSE_ORDER

SEED = 5


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.fixture
def exercise(tmp_path):
    def write(*lines):
        path = tmp_path / "own.toml"
        path.write_text("\n".join(['title = "Own"', *lines]))
        return str(path)

    return write


def drawn(name):
    return draw_variant(load_problem(name, Library.around(name)), np.random.default_rng(SEED)).variant


def right(name, language=Language()):  # noqa: B008
    variant = drawn(name)
    return {part.name: typed_answer(variant, part, language) for part in variant.parts}


def practise(name, *typed, language="en"):
    arguments = ["practice", name, "--seed", str(SEED), "--language", language]
    result = CliRunner().invoke(
        app, arguments, input="".join(f"{line}\n" for line in typed), catch_exceptions=False
    )
    assert result.exit_code == 0
    return " ".join(result.stdout.split())


@pytest.mark.parametrize("code", ["en", "da"])
def test_a_clean_run(code):
    answers = right("fit-line", Language(code))
    output = practise("fit-line", *answers.values(), language=code)
    assert output.count("✓") == len(answers)
    assert re.search(r"grader practice (?!fit-line)", output)  # something new comes next


def test_a_hint_another_try_and_then_the_step(exercise):
    name = exercise('ask = ["b1"]')
    slope = float(right(name)["b1"])
    before, second, after = practise(name, -slope, 0).split("> ")
    assert "the sign is not" in second and "b₁ = Sxy/Sxx Try once more" in second
    assert str(abs(slope)) not in before + second.partition("The size")[2]
    assert f"Right answer: {slope}".replace("-", "−") in after and "Σxy =" in after
    assert "Go over these: - Slope of the least-squares line. The size is right" in after


def test_an_unreadable_answer_costs_no_try_and_stays_text(exercise):
    name = exercise('ask = ["b1"]')
    output = practise(name, "<script>", "#panic()", "[bold]", "\x1b[2J", "", right(name)["b1"])
    assert "Try once more" not in output and "[bold]" in output and "\x1b" not in output
    assert "Right on your own: 1." in output


def test_a_slip_is_not_carried_past_its_solution(exercise):
    name = exercise('ask = ["b1", "b0"]')
    key = drawn(name).keys.number
    from_the_slip = key("y_mean") + key("b1") * key("x_mean")
    output = practise(name, -key("b1"), -key("b1"), from_the_slip, right(name)["b0"])
    assert output.count("✗") == 3 and "Right on your own: 0. Right with help: 1. Shown: 1." in output


def test_copying_a_shown_result_is_not_the_students_own_work(exercise):
    name = exercise('ask = ["ssr", "msr"]')
    assert "Right on your own: 0. Right with help: 1." in practise(name, "skip", right(name)["msr"])


def test_inputs_are_asked_before_a_solution_could_show_them(exercise):
    assert "[1/2] Slope" in practise(exercise('ask = ["b0", "b1"]'))


def test_a_decision_has_one_try(exercise):
    name = exercise('ask = ["reject_b1"]')
    output = practise(name, {"a": "b", "b": "a"}[right(name)["reject_b1"]])
    assert "Try once more" not in output and "Shown: 1." in output


@pytest.mark.parametrize("typed", [(), ("quit",), ("?",)])
def test_leaving_early(typed):
    assert "Shown: 0. Not reached: 9." in practise("fit-line", *typed)


def test_plots_and_long_tables_become_files(exercise):
    output = practise(exercise('ask = ["b1"]', 'show = ["download", "scatter"]'))
    data, page = (Path(path) for path in re.findall(r"are in (\S+)", output))
    assert "<svg" in page.read_text("utf-8") and len(data.read_text("utf-8").splitlines()) > 8


def test_a_weak_spot_gets_a_shorter_exercise():
    answers = right("full-analysis") | {"b1": "skip"}
    following = re.search(
        r"Practise next: .*? grader practice (\S+)", practise("full-analysis", *answers.values())
    )[1]
    assert "b1" in drawn(following).asked and len(drawn(following).parts) < len(answers)


def test_the_course_order_names_only_exercises():
    assert set(COURSE_ORDER.read_text().split()) <= Library().exercise_paths.keys()
