"""Looking through the bank: what it holds, and one variant of an exercise."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grader.bank.display import display
from grader.bank.drawing import Drawn, draw_variant
from grader.bank.exhibits import DataTable, Plot
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.bank.scenario import Scenario
from grader.bank.variant import Variant
from grader.common.errors import GraderError
from grader.language import Language
from grader.views.feedback.practice import practice_page, problem_lines, question_lines, solution_lines
from grader.views.feedback.worked_variant import worked_parts
from grader.views.terminal import wrapped
from grader.workflows.course import course_order
from grader.workflows.page_file import write_page


def bank_lines(folder: Path | None = None) -> Iterator[str]:
    library = Library(_existing(folder))
    course = course_order(library)
    exercises = {name: library.exercise(name) for name in dict.fromkeys([*course, *library.exercise_paths])}
    width = max(map(len, [*exercises, *library.scenarios]))
    yield "Exercises"
    for name, exercise in exercises.items():
        yield f"  {name:<{width}}  {exercise.summary or exercise.title}"
    yield from ("", "Scenarios")
    for name, scenario in library.scenarios.items():
        yield f"  {name:<{width}}  {_outline(scenario)}"


def preview(exercise: str, seed: int, scenario: str | None = None, folder: Path | None = None) -> Drawn:
    problem = load_problem(exercise, Library.around(exercise, _existing(folder)), scenario)
    return draw_variant(problem, np.random.default_rng(seed))


def preview_lines(variant: Variant, language: Language, *, answers: bool = False) -> Iterator[str]:
    shown, book = display(variant, language), variant.problem.book
    yield from problem_lines(shown, language, book)
    for exhibit in shown.exhibits:
        if isinstance(exhibit, Plot):
            yield from ("", *wrapped(f"[{exhibit.caption}. {exhibit.description}]"))
        elif isinstance(exhibit, DataTable) and not exhibit.printed:
            x, y = exhibit.columns
            note = language.say(
                "The data file has {count} rows. Its column “{x}” is x, and its column “{y}” is y.",
                count=len(exhibit.x),
                x=x,
                y=y,
            )
            yield from ("", *wrapped(f"[{note}]"))
    worked = worked_parts(variant, language) if answers else ()
    for position, asked in enumerate(shown.questions):
        yield from ("", *question_lines(f"({asked.part.name})", asked, language, book))
        if worked:
            yield from solution_lines(worked[position], language, book)


def write_preview(variant: Variant, language: Language, path: Path) -> None:
    """The story and the exhibits, for the plots that a terminal cannot show."""
    write_page(path, practice_page(display(variant, language), language, variant.problem.book))


def _existing(folder: Path | None) -> Path | None:
    if folder and not folder.is_dir():
        raise GraderError(f"{folder}: there is no such folder.")
    return folder


def _outline(scenario: Scenario) -> str:
    notes = [scenario.field, "x assigned" if scenario.assigned else "x observed"]
    notes += ["real data"] if scenario.table else []
    return f"{scenario.y.name} on {scenario.x.name} ({', '.join(filter(None, notes))})"
