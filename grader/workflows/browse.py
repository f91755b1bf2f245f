"""Looking through the bank: what it holds, and one variant of an exercise."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from grader.bank.borrowing import reusable_parts
from grader.bank.display import display
from grader.bank.drawing import Drawn, draw_variant
from grader.bank.exercise import Exercise
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.bank.variant import Variant
from grader.common.errors import GraderError, suggestion
from grader.language import Language
from grader.models.exhibits import DataTable, Plot
from grader.models.scenario import Scenario
from grader.views.feedback.practice import practice_page, problem_lines, question_lines, solution_lines
from grader.views.terminal import wrapped
from grader.views.worked.parts import worked_parts
from grader.workflows.course_order import every_exercise, ready_assignments
from grader.workflows.page_file import write_page


def bank_lines(folder: Path | None = None, topic: str = "", *, parts: bool = False) -> Iterator[str]:
    """All that the bank holds, or the exercises on a `topic`; or their reusable `parts`."""
    library = Library(_existing(folder))
    exercises = {name: library.as_written(name) for name in every_exercise(library)}
    topics = sorted({topic for exercise in exercises.values() for topic in exercise.topics})
    found = {name: exercise for name, exercise in exercises.items() if _is_about(topic, name, exercise)}
    if not found:
        raise GraderError(f"No exercise is about `{topic}`. {suggestion(topic, topics)}")
    if parts:
        yield from _section("Parts that any problem can `ask`", dict(_part_outlines(found)))
        return
    yield from _section("Exercises", {name: each.summary or each.title for name, each in found.items()})
    if not topic:
        yield from ("", *_section("Ready assignments", ready_assignments()))
        scenarios = {name: _outline(scenario) for name, scenario in library.scenarios.items()}
        yield from ("", *_section("Scenarios", scenarios))
        yield from ("", *wrapped(f"Topics, for `grader list TOPIC`: {', '.join(topics)}"))


def _is_about(topic: str, name: str, exercise: Exercise) -> bool:
    """Each word must start a word of its topics, name, title or summary."""
    words = _words(" ".join([*exercise.topics, name, exercise.title, exercise.summary]))
    return all(any(word.startswith(wanted) for word in words) for wanted in _words(topic))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def _part_outlines(exercises: Mapping[str, Exercise]) -> Iterator[tuple[str, str]]:
    for lender, exercise in exercises.items():
        for name, part in reusable_parts(exercise).items():
            cue = next((option.cue for option in part.options if option.cue), "")
            yield f"{lender}/{name}", f"{part.text} {cue}".replace("$", "").strip() or name


def _section(heading: str, entries: Mapping[str, str]) -> Iterator[str]:
    width = max(map(len, entries), default=0)
    yield heading
    yield from (f"  {name:<{width}}  {text}" for name, text in entries.items())


def preview(exercise: str, seed: int, scenario: str | None = None, folder: Path | None = None) -> Drawn:
    problem = load_problem(exercise, Library.around(exercise, _existing(folder)), scenario)
    return draw_variant(problem, np.random.default_rng(seed))


def _about_the_file(table: DataTable, language: Language) -> str:
    count = len(table.rows)
    if table.symbols == table.columns:
        start = language.say("The data file has {count} rows, and these columns:", count=count)
        return f"{start} {', '.join(table.columns)}"
    x, y = table.columns
    return language.say(
        "The data file has {count} rows. Its column “{x}” is x, and its column “{y}” is y.",
        count=count,
        x=x,
        y=y,
    )


def preview_lines(variant: Variant, language: Language, *, answers: bool = False) -> Iterator[str]:
    shown, book = display(variant, language), variant.book
    yield from problem_lines(shown, language, book)
    for exhibit in shown.exhibits:
        if isinstance(exhibit, Plot):
            yield from ("", *wrapped(f"[{exhibit.caption}. {exhibit.description}]"))
        elif isinstance(exhibit, DataTable) and not exhibit.printed:
            yield from ("", *wrapped(f"[{_about_the_file(exhibit, language)}]"))
    worked = worked_parts(variant, language) if answers else ()
    for position, asked in enumerate(shown.questions):
        yield from ("", *question_lines(f"({asked.part.name})", asked, language, book))
        if worked:
            yield from solution_lines(worked[position], language, book)


def write_preview(variant: Variant, language: Language, path: Path) -> None:
    """The story and the exhibits, for the plots that a terminal cannot show."""
    write_page(path, practice_page(display(variant, language), language, variant.book))


def _existing(folder: Path | None) -> Path | None:
    if folder and not folder.is_dir():
        raise GraderError(f"{folder}: there is no such folder.")
    return folder


def _outline(scenario: Scenario) -> str:
    notes = [scenario.field, "x assigned" if scenario.assigned else "x observed"]
    notes += ["real data"] if scenario.table else []
    *predictors, y = (f"{'ln ' * each.log}{each.name}" for each in scenario.variables.values())
    return f"{y} on {', '.join(predictors)} ({', '.join(filter(None, notes))})"
