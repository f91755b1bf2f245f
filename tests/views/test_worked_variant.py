import re
from fractions import Fraction

import numpy as np
import pytest

from grader.assignment.outline import sheet_problem
from grader.assignment.scoring import ExactTolerance, Worth, plain_worths
from grader.assignment.sheet import Sheet
from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.formulas.tree import operators_in
from grader.formulas.typeset import plain
from grader.formulas.typeset.symbols import symbol_text
from grader.language import Language
from grader.marking.marker import mark_problem
from grader.marking.outcome import Rules
from grader.submission.answers import Entry
from grader.submission.reading import read_answers
from grader.views.worked.parts import typed_answer, worked_parts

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


def printed_formulas(variant):
    for part in worked_parts(variant, Language()):
        for step in part.steps:
            yield from step.sides
            yield from (header for table in step.tables for header in table.headers)


# Those that a formula prints by a name which only authors know.
AUTHORS_FUNCTIONS = {"normal_score", "signif", "nice", "floor", "pick", "uniform"}


@pytest.mark.parametrize("exercise", sorted(LIBRARY.exercise_paths))
def test_a_worked_formula_has_no_name_that_only_authors_know(exercise):
    variant = drawn(exercise)
    formulas, book = list(printed_formulas(variant)), variant.book
    words = {word for formula in formulas for word in re.findall(r"\w\w+", plain(formula, Language(), book))}
    assert {name for name in words & book.names if not symbol_text(name, Language(), book)} == set()
    assert AUTHORS_FUNCTIONS.isdisjoint(name for formula in formulas for name in operators_in(formula))


def test_data_converted_from_other_units_are_not_printed_with_ten_decimals():
    variant = drawn("own-sample")
    assert re.search(r"\.\d{10}", " ".join(variant.draw.data.y))
    printed = " ".join(plain(formula, Language(), variant.book) for formula in printed_formulas(variant))
    assert "Σy" in printed and not re.search(r"\.\d{9}", printed)
