import re
from xml.etree import ElementTree

import numpy as np
import pytest

from grader.bank.library import Library
from grader.bank.wording import worded
from grader.common.errors import GraderError
from grader.exports.moodle_quiz import pool
from grader.exports.moodle_quiz.cloze import Gap, GapAnswer, gap_text, whole_weights
from grader.formulas.typeset import plain
from grader.language import Language
from grader.marking.outcome import key_numbers
from grader.solver.ranges import facets, mistake_ranges
from grader.workflows.export import export
from tests.classroom import Classroom, problem
from tests.exports.cloze_reader import GAP, read_gap, read_quiz

OWN = """
title = "Own {1:NUMERICAL:=1} <b>"
text = "The model is y ~ x."
ask = ["b1", "pick", "typed", "chosen"]
show = ["data", "scatter"]

[part.pick]
text = "Tick the true ones."
multiple = true
options = [
  { text = "n > 2 # always", when = "n > 2" },
  { text = "y ~ x }", when = "n > 1" },
  { text = "= one", hint = "Not y ~ 1." },
  { text = "%50% two" },
  { text = "three" },
]

[part.typed]
text = "The slope?"
formula = "sxy / sxx"
symbols = ["sxx", "sxy"]

[part.chosen]
text = "The slope, again?"
formula = "sxy / sxx"
symbols = ["sxx", "sxy"]
mistakes.upside_down = { formula = "sxx / sxy", hint = "Upside down." }
mistakes.product = { formula = "sxx * sxy", hint = "Divide." }
"""


class Quiz:
    """An export as Moodle would read it, and the variant behind each question."""

    def __init__(self, folder, toml, count=2, seed=1):
        self.room, behind, write = Classroom(folder, toml, count, seed), [], pool.cloze_question

        def watched(assignment, paper, shown, gaps):
            behind.append((shown.number, paper.variants[shown.number - 1], gaps))
            return write(assignment, paper, shown, gaps)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pool, "cloze_question", watched)
            done = export(folder, "moodle-quiz")
        self.path, self.notes = done.paths[0], "\n".join(done.notes)
        self.questions, self.behind = read_quiz(self.path), sorted(behind, key=lambda each: each[0])

    def parts(self):
        for question, (_, variant, own) in zip(self.questions, self.behind, strict=True):
            gaps = iter(question.gaps)
            for part in variant.parts:
                yield variant, part, [next(gaps) for _ in own[part.name]]
            assert next(gaps, None) is None


def typed(value, figures=4):
    return f"{value:.{figures - 1}e}"


def check_number(quiz, variant, part, gap, quantity, end, key):
    whole = part.kind == "count"
    assert gap.enter(key).credit == 1
    assert float(gap.alternatives[0].answer) == pytest.approx(key, rel=1e-5, abs=1e-12)
    if not part.spec.within:
        results = facets(variant.panel.full_panel.result(quantity))[end]
        results = results[part.row - 1] if np.ndim(results) == 2 else results
        for answer in {
            value if whole else typed(value) for value in np.unique(results) if np.isfinite(value)
        }:
            assert gap.enter(answer).credit == 1, (part.name, answer)
    landings = list(mistake_ranges(variant.panel, quantity, part.row, variant.asked))
    for form, landing in landings:
        if f"{part.name}: Moodle cannot tell the mistake `{form.code}`" in quiz.notes:
            continue
        value = landing.exact[end]
        found = gap.enter(value if whole else typed(value))
        twins = [f for f, other in landings if other.exact[end] == pytest.approx(value, rel=2e-3)]
        hints = [
            plain(worded(variant, f.hint, Language(), part), Language(), variant.problem.book) for f in twins
        ]
        assert found.credit == 0, (part.name, form.code)
        assert found.feedback in [" ".join(hint.replace("~", "∼").split()) for hint in hints], form.code
    assert gap.enter(7e77).credit == 0


def check_choice(variant, part, gap):
    right, everything = variant.right_options(part), range(len(gap.alternatives))
    assert gap.tick(right) == pytest.approx(1)
    assert all(gap.tick([i]) == 0 and gap.alternatives[i].feedback for i in everything if i not in right)
    assert gap.type != "MULTIRESPONSE" or gap.tick(everything) == pytest.approx(0)


def check_quiz(quiz):
    for variant, part, gaps in quiz.parts():
        if part.kind == "formula":
            assert re.search(rf"{'typed formula' if gaps else 'LEFT OUT'}.*\.{part.name}\b", quiz.notes)
        elif part.options or part.kind == "decision":
            check_choice(variant, part, *gaps)
        else:
            numbers = (
                [(name, 0) for name in part.line_parts]
                if part.kind == "line"
                else [(part.quantity, 0), (part.quantity, 1)]
            )
            for gap, number, key in zip(gaps, numbers[: len(gaps)], key_numbers(variant, part), strict=True):
                check_number(quiz, variant, part, gap, *number, key)


@pytest.mark.parametrize("exercise", sorted(Library().exercise_paths))
def test_correct_work_scores_and_each_mistake_gets_its_hint(tmp_path, exercise):
    quiz = Quiz(tmp_path, problem(exercise=exercise))
    assert quiz.questions
    check_quiz(quiz)
    owned_up = " ".join(quiz.room.notes)
    assert all(code in owned_up for code in re.findall("cannot tell the mistake (`.*?`)", quiz.notes))


def test_a_variant_whose_ranges_would_pass_a_mistake_is_drawn_anew(tmp_path):
    quiz = Quiz(tmp_path, problem(exercise="own-sample"), count=8)
    assert len(quiz.questions) == 8
    assert "drawn anew" in quiz.notes and "cannot tell" not in quiz.notes
    check_quiz(quiz)
    first = quiz.path.read_bytes()
    export(tmp_path, "moodle-quiz")
    assert quiz.path.read_bytes() == first


def test_own_text_stays_text_and_no_part_is_dropped_silently(tmp_path):
    (tmp_path / "own.toml").write_text(OWN, "utf-8")
    quiz = Quiz(tmp_path, 'title = "Week 1/2"\n' + problem(exercise="own.toml"))
    check_quiz(quiz)
    question = quiz.questions[0]
    assert question.category == "$course$/top/Week 1//2/Problem 1"
    assert [gap.type for gap in question.gaps] == ["NUMERICAL", "MULTIRESPONSE", "MULTICHOICE_VS"]
    shown = {each.answer for each in question.gaps[1].alternatives}
    assert shown == {"n > 2 # always", "y ∼ x }", "= one", "%50% two", "three"}
    assert "<b>" not in question.text
    assert question.files["data-1.csv"] == (tmp_path / "handouts/s001/data-1.csv").read_bytes()
    assert question.files["plot-2.svg"].startswith(b"<svg")
    assert re.search(r"LEFT OUT.*: 1\.typed\.", quiz.notes) and "maximum mark 3" in quiz.notes
    assert "follow-through" in quiz.notes


@pytest.mark.parametrize(("language", "told"), [("en", "a point"), ("da", "punktum"), ("sv", "punkt och")])
def test_students_are_told_how_to_type_a_number(tmp_path, language, told):
    (question,) = Quiz(
        tmp_path, f'language = "{language}"\n' + problem(exercise="slope-test"), count=1
    ).questions
    assert told in question.text and "-18.75" in question.text and "0,0001" not in question.text


def test_the_right_answer_can_be_pasted(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n5,3.1\n4,5.0\n3,8.1\n2,9.8\n1,12.4\n")
    (question,) = Quiz(tmp_path, 'language = "da"\n' + problem(data="t.csv", ask=["b1"])).questions
    shown = re.search("Rigtigt svar: (.*)", re.sub("<.*?>", "", question.general_feedback))[1]
    assert question.gaps[0].enter(shown).credit == 1


def test_spaces_between_tags_survive_the_import(tmp_path):
    quiz = Quiz(tmp_path, 'title = "A & < ]]> B"\n' + problem(exercise="full-analysis"), count=1)
    (question,), whole = quiz.questions, ElementTree.parse(quiz.path)
    assert "> <" in question.text and question.name.startswith("A & < ]]")
    assert question.text == GAP.sub("[gap]", whole.findtext("question/questiontext/text"))


def test_nothing_is_written_if_moodle_can_ask_nothing(tmp_path):
    (tmp_path / "own.toml").write_text(OWN, "utf-8")
    with pytest.raises(GraderError, match="typed formula"):
        Quiz(tmp_path, problem(exercise="own.toml", ask=["typed"]))


@pytest.fixture
def own_table(tmp_path):
    """Its slope is 2.34."""
    (tmp_path / "t.csv").write_text("x,y\n1,3.1\n2,5.0\n3,8.1\n4,9.8\n5,12.4\n")
    return problem(data="t.csv", ask=["b1", "ci_b1", "p_b1"])


@pytest.mark.parametrize(
    ("setting", "credits"),
    [
        ("", {"2.340": 1, "2.351": 1, "2.36": 0, "2.3": 0.5, "2.31": 0}),
        ("tolerance = { rel = 0.02 }", {"2.3868": 1, "2.2932": 1, "2.3869": 0}),
        ("tolerance = { abs = 0.001 }", {"2.341": 1, "2.342": 0, "2.3": 0}),
    ],
)
def test_tolerances(tmp_path, own_table, setting, credits):
    (question,) = Quiz(tmp_path, f"{setting}\n{own_table}").questions
    assert {answer: question.gaps[0].enter(answer).credit for answer in credits} == credits


def test_points_become_whole_weights_and_a_tiny_p_may_be_zero(tmp_path, own_table):
    quiz = Quiz(tmp_path, own_table + "part.b1.points = 1.5\n")
    assert [gap.weight for gap in quiz.questions[0].gaps] == [3, 1, 1, 2]
    assert "maximum mark 3.5" in quiz.notes
    assert quiz.questions[0].gaps[-1].enter(0).credit == 1


@pytest.mark.usefixtures("own_table")
def test_r_squared_may_be_a_percentage(tmp_path):
    (question,) = Quiz(tmp_path, problem(data="t.csv", ask=["r2"])).questions
    assert [question.gaps[0].enter(answer).credit for answer in ("0.9939", "99.39", "9.939")] == [1, 1, 0]


def test_a_tolerance_that_passes_a_mistake_is_reported(tmp_path, own_table):
    assert "1.ci_b1: Moodle cannot tell" in Quiz(tmp_path, "tolerance = { rel = 0.2 }\n" + own_table).notes


@pytest.mark.parametrize(
    ("level", "hints", "solution"), [("full", True, True), ("hints", True, False), ("scores", False, False)]
)
def test_feedback_levels(tmp_path, own_table, level, hints, solution):
    (question,) = Quiz(tmp_path, f'feedback = "{level}"\n{own_table}').questions
    assert any(each.feedback for gap in question.gaps for each in gap.alternatives) == hints
    assert ("2.34" in question.general_feedback) == bool(question.general_feedback) == solution
    assert "2.34" not in question.text


@pytest.mark.parametrize("text", ["a < b & c", "&#126; &amp;", "{#1}", "ends in &", "50 %", "=1"])
def test_text_in_a_gap_comes_back_as_written(text):
    gap = Gap("MULTICHOICE_V", (GapAnswer(text, 100, text), GapAnswer(text, 0, text)))
    read = read_gap(*GAP.fullmatch(gap_text(gap, 1, with_feedback=True)).groups())
    assert [(a.credit, a.answer, a.feedback) for a in read.alternatives] == [(1, text, text), (0, text, text)]


@pytest.mark.parametrize(
    ("points", "weights"),
    [([2, 4], [2, 4]), ([10 / 14, 5 / 14], [2, 1]), ([1.5, 1, 0], [3, 2, 0]), ([0, 0], [1, 1])],
)
def test_whole_weights(points, weights):
    assert whole_weights(points) == weights
