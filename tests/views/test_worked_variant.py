from fractions import Fraction

import numpy as np
import pytest

from grader.assignment.assignment import sheet_problem
from grader.assignment.scoring import ExactTolerance, Worth, plain_worths
from grader.assignment.sheet import Sheet
from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.language import Language
from grader.marking.marker import mark_problem
from grader.marking.outcome import Rules
from grader.submission.answers import Entry
from grader.submission.reading import read_answers
from grader.views.feedback.worked_variant import typed_answer, worked_parts

LIBRARY = Library()


def drawn(exercise):
    return draw_variant(load_problem(exercise, LIBRARY), np.random.default_rng(3)).variant


def not_correct(variant, language, worths):
    problem = sheet_problem(1, variant, worths, language)
    sheet = Sheet("", (problem,), language=language.code, notation=language.notation)
    entries = [Entry(f"1.{p.name}", typed_answer(variant, p, language, worths), 0) for p in variant.parts]
    marked = mark_problem(variant, read_answers(entries, sheet).by_part, Rules(worths, language))
    return [(part.id, part.typed, part.message) for part in marked.parts if part.verdict != "correct"]


@pytest.mark.parametrize("exercise", LIBRARY.exercise_paths)
def test_printed_answers_score_full_marks_and_no_step_comes_twice(exercise):
    variant = drawn(exercise)
    for language in Language(), Language("da", "a-b"):
        assert not_correct(variant, language, plain_worths(variant)) == []
        steps = [step.of for worked in worked_parts(variant, language) for step in worked.steps]
        assert len(steps) == len(set(steps))


def test_a_tight_tolerance_gets_more_digits():
    variant = drawn("full-analysis")
    worths = {part.name: Worth(1, ExactTolerance(Fraction(1, 10**8), Fraction(0))) for part in variant.parts}
    assert not_correct(variant, Language(), worths) == []
