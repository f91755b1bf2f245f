"""Practice on the bank's exercises. It needs no link, and nothing of it is kept."""

import secrets
from collections.abc import Container, Iterator, Mapping
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from grader.assignment.spec import FILE
from grader.assignment.store import variants_path
from grader.grading.checks import Checked
from grader.grading.release import is_released
from grader.language import Message
from grader.views.feedback.marks import shown_marks
from grader.views.feedback.page import feedback_context
from grader.web.access import ANYONE, allow
from grader.web.errors import Refused
from grader.web.gate import PRACTICE
from grader.web.pages import page
from grader.web.remarks import readings, verdicts
from grader.web.sheets import data_response, sent, served_context
from grader.web.site import site
from grader.workflows.fresh_problems import (
    STUDENT,
    AskedForGrades,
    Practice,
    exercise_titles,
    graded_in,
    planned_in,
    practice_problem,
)

routes = Blueprint("practice", __name__, url_prefix=PRACTICE)

SEEDS = 10**9
TRIES = 5  # at a seed whose numbers are on nobody's sheet
PROBLEM = f"/<exercise>/<int(max={SEEDS}):seed>"

_IN_USE = Message(
    "This exercise is part of an assignment. You can practise it when the feedback is released."
)


class PostedPractice(BaseModel):
    answers: dict[str, str]


@routes.get("/")
@allow(*ANYONE)
def home() -> str:
    return page("practice/home.html", site.language, titles=exercise_titles())


@routes.get("/<exercise>/")
@allow(*ANYONE)
def fresh(exercise: str) -> ResponseReturnValue:
    for seed in (secrets.randbelow(SEEDS) for _ in range(TRIES)):
        if _drawn(exercise, seed):
            return redirect(url_for(".sheet", exercise=exercise, seed=seed))
    raise Refused(_IN_USE)


@routes.get(f"{PROBLEM}/")
@allow(*ANYONE)
def sheet(exercise: str, seed: int) -> str:
    practice = _practice(exercise, seed)
    context = served_context(practice.assignment, practice.assignment.paper(STUDENT))
    place = {"exercise": exercise, "seed": seed}
    return page("practice/sheet.html", site.language, place=place, left_out=practice.left_out, **context)


@routes.get(f"{PROBLEM}/data")
@allow(*ANYONE)
def data(exercise: str, seed: int) -> Response:
    assignment = _practice(exercise, seed).assignment
    return data_response(assignment, assignment.paper(STUDENT), 1)


@routes.post(f"{PROBLEM}/read")
@allow(*ANYONE)
def read(exercise: str, seed: int) -> dict[str, Any]:
    outline = _practice(exercise, seed).assignment.paper(STUDENT).sheet
    return readings(outline, _own(sent(PostedPractice).answers, outline.labels))


@routes.post(f"{PROBLEM}/mark")
@allow(*ANYONE)
def mark(exercise: str, seed: int) -> dict[str, Any]:
    practice = _practice(exercise, seed)
    typed = _own(sent(PostedPractice).answers, practice.assignment.paper(STUDENT).sheet.labels)
    result, language = practice.marked(typed), site.language
    marks = shown_marks(result)
    parts = {p.id: Checked(p.verdict, marks[p.id].message) for p in result.parts if p.verdict != "blank"}
    score = language.say(
        "{score} of {most} points", score=round(result.score or 0.0, 2), most=float(result.max_score)
    )
    return {"verdicts": verdicts(parts, typed, language), "score": score}


@routes.post(f"{PROBLEM}/solution")
@allow(*ANYONE)
def solution(exercise: str, seed: int) -> str:
    practice = _practice(exercise, seed)
    typed = _own(request.form, practice.assignment.paper(STUDENT).sheet.labels)
    context = feedback_context(practice.assignment, practice.marked(typed))
    return page("practice/solution.html", site.language, exercise=exercise, **context)


def _own(typed: Mapping[str, str], parts: Container[str]) -> dict[str, str]:
    return {part: text for part, text in typed.items() if part in parts and text}


def _practice(exercise: str, seed: int) -> Practice:
    if practice := _drawn(exercise, seed):
        return practice
    raise Refused(_IN_USE)


def _drawn(exercise: str, seed: int) -> Practice | None:
    if exercise not in exercise_titles():
        abort(404)
    return practice_problem(exercise, seed, site.language, list(_still_graded()))


def _still_graded() -> Iterator[AskedForGrades]:
    """A fault in an assignment's files stops practice too, since nobody can tell what it asks."""
    for name, folder in site.course.folders.items():
        if not (is_released(folder) and site.timetable(name).has_ended):
            yield site.kept(
                ("graded", folder), [folder / FILE, variants_path(folder)], partial(_graded, name)
            )


def _graded(name: str) -> AskedForGrades:
    return graded_in(site.assignment(name)) if site.is_generated(name) else planned_in(site.folder_of(name))
