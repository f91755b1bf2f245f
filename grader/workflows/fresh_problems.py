"""A practice problem as an assignment of its own, which gives away nothing that a course still grades.

Fresh data make most answers new. These are not: anything worked from a table of real data, a formula, a
choice that rests on the wording alone, and a problem whose few numbers happen to be those on a sheet.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from grader.assignment import store
from grader.assignment.assignment import Assignment
from grader.assignment.problems import build_problem
from grader.assignment.spec import FILE, AssignmentSpec, ProblemSpec, load_spec
from grader.assignment.versioned import FORMAT
from grader.bank.drawing import draw_variant
from grader.bank.exercise import PartSpec
from grader.bank.library import Library
from grader.bank.problem import Problem, load_problem
from grader.bank.variant import Draw, Part, Variant
from grader.grading.record.typed import entries_of
from grader.grading.results import StudentResult
from grader.grading.student import mark_student
from grader.language import Language
from grader.marking.verdicts import points
from grader.models.scenario import FACTS
from grader.submission.records import Submission
from grader.tables.records import Data, Student
from grader.workflows.course_order import every_exercise

STUDENT = "practice"
# Of two columns' distinct values. With more in common, they are the same data.
_MOST_SHARED = 0.5


@dataclass(frozen=True)
class AskedForGrades:
    """What one assignment asks."""

    questions: frozenset[Hashable]
    numbers: frozenset[Hashable]  # of its sheets, where the problem shows no data
    tables: tuple[Data, ...]


@dataclass(frozen=True)
class Practice:
    assignment: Assignment  # with one problem and the one `STUDENT`
    left_out: int  # parts

    def marked(self, typed: Mapping[str, str]) -> StudentResult:
        submission = Submission(STUDENT, STUDENT, entries_of(typed))
        marked = mark_student(self.assignment, self.assignment.paper(STUDENT), submission).marked
        if marked.failed:
            raise RuntimeError(marked.concerns[0].reason)
        return replace(marked.result, score=points(sum(part.score for part in marked.result.parts)))


@cache
def bank() -> Library:
    """Never an instructor's own exercises, which may be an exam's."""
    return Library()


@cache
def exercise_titles() -> dict[str, str]:
    return {name: bank().as_written(name).title for name in every_exercise(bank())}


def graded_in(assignment: Assignment) -> AskedForGrades:
    frozen = assignment.frozen
    draws = chain(*(each.draws for each in frozen.students), *(each.draws for each in frozen.sheets))
    return _graded(assignment.problems, filter(None, draws))


def planned_in(folder: Path) -> AskedForGrades:
    """For an assignment that has not been generated."""
    spec, library = load_spec(folder), Library(folder)
    return _graded(
        [build_problem(each, library, spec.figures, str(folder / FILE))[0] for each in spec.problem], ()
    )


def _graded(problems: Sequence[Problem], draws: Iterable[Draw]) -> AskedForGrades:
    asked = (p.part_spec(name) for p in problems for recipe in p.recipes.values() for name in recipe.ask)
    return AskedForGrades(
        frozenset(question for spec in asked for question in _questions(spec)),
        frozenset(_numbers(draw) for draw in draws if draw.values or draw.given),
        tuple(problem.table for problem in problems if problem.table),
    )


def practice_problem(
    name: str, seed: int, language: Language, graded: Sequence[AskedForGrades]
) -> Practice | None:
    """None if nothing of this exercise can be practised while `graded` are open."""
    variant = _drawn(name, seed)
    table = variant.problem.table
    if table and any(_same_data(table, other) for each in graded for other in each.tables):
        return None
    if _is_on_a_sheet(variant, graded):
        return None
    held = {part.name for part in variant.parts if _gives_away(variant, part, graded)}
    ask = tuple(each for each in variant.recipe.ask if each not in held)
    problem = _asking(name, variant.draw.case, ask) if held and ask else variant.problem
    return Practice(_assignment(problem, variant.draw, language), len(held)) if ask else None


@cache
def _problem(name: str) -> Problem:
    return load_problem(name, bank())


@lru_cache(maxsize=256)
def _drawn(name: str, seed: int) -> Variant:
    """Graded sheets are drawn from a keyed digest of 256 bits, which no seed here can be."""
    return draw_variant(_problem(name), np.random.default_rng(seed)).variant


@lru_cache(maxsize=256)
def _asking(name: str, case: str, ask: tuple[str, ...]) -> Problem:
    exercise = _problem(name).exercise
    cases = {
        each: own.model_copy(update={"ask": ask}) if each == case else own
        for each, own in exercise.case.items()
    }
    return replace(
        _problem(name), exercise=exercise.model_copy(update={"case": cases} if case else {"ask": ask})
    )


def _assignment(problem: Problem, draw: Draw, language: Language) -> Assignment:
    spec = AssignmentSpec(
        title=language.translate(problem.exercise.title),
        language=language.code,
        notation=language.notation,
        problem=(ProblemSpec(exercise=problem.name),),
    )
    frozen = store.FrozenProblem({}, problem.exercise, dict(problem.scenarios), problem.table)
    enrolment = store.Enrolment(Student(STUDENT), "", (draw,))
    return Assignment(Path(), spec, store.Frozen(FORMAT, "", {}, (frozen,), (enrolment,)), (problem,))


def _questions(spec: PartSpec) -> Iterator[Hashable]:
    """What a part is known by in any exercise that borrows it."""
    if spec.formula:
        yield spec.formula.text
    if spec.options:
        yield frozenset(option.text for option in spec.options)


def _gives_away(variant: Variant, part: Part, graded: Sequence[AskedForGrades]) -> bool:
    is_asked = any(question in each.questions for question in _questions(part.spec) for each in graded)
    return is_asked and not (part.options and _rests_on_the_data(variant, part))


def _rests_on_the_data(variant: Variant, part: Part) -> bool:
    """A case that only a plot shows must be read off the data too."""
    cases, inputs = set(variant.problem.exercise.case), set(part.truths.inputs)
    if inputs & cases and any(exhibit.is_plot for exhibit in variant.recipe.show):
        return True
    settings = {each.constant or name for name, each in variant.book.settings.items()}
    return bool(inputs - cases - settings - set(FACTS))


def _is_on_a_sheet(variant: Variant, graded: Sequence[AskedForGrades]) -> bool:
    shows_data = any(each.kind != "summaries" for each in variant.recipe.show)
    return not shows_data and any(_numbers(variant.draw) in each.numbers for each in graded)


def _numbers(draw: Draw) -> Hashable:
    return hash(
        (draw.case, draw.scenario, repr(sorted(draw.values.items())), repr(sorted(draw.given.items())))
    )


def _same_data(table: Data, other: Data) -> bool:
    """Whatever its columns are called, and also if it is a part of the table."""
    theirs = [_values(column) for column in other.values()]
    own = _values(table["y"])
    return any(len(own & each) > _MOST_SHARED * min(len(own), len(each)) for each in theirs)


def _values(column: Sequence[str]) -> set[object]:
    """To three figures, since a copy of a table may be rounded."""
    return {
        f"{float(Fraction(cell)):.3g}" if cell.lstrip("-").replace(".", "").isdigit() else cell
        for cell in column
    }
