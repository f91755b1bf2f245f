"""Typing in a quiz that was done on paper, one paper after another."""

from collections.abc import Mapping

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from grader.assignment.assignment import Assignment
from grader.common.digests import short_id
from grader.common.errors import GraderError
from grader.views.sheet.page import shown_sheet
from grader.views.workbooks.entry import PaperEntry
from grader.web.access import STAFF, allow, person
from grader.web.pages import ENGLISH
from grader.web.site import site
from grader.web.staff.frame import (
    ASSIGNMENT,
    ask_again,
    done,
    enrolled_student,
    staff_page,
    takes_papers,
    typed_student,
)
from grader.web.staff.written import refuse_excuse
from grader.workflows import quiz

_ANSWER = "answer-"  # and a label, in the form

routes = Blueprint("paper", __name__, url_prefix=f"{ASSIGNMENT}/paper")


@routes.get("")
@allow(*STAFF)
def papers(name: str) -> str:
    return staff_page("staff/papers.html", entered=quiz.entered_papers(_on_paper(name)))


@routes.post("")
@allow(*STAFF)
def find(name: str) -> ResponseReturnValue:
    assignment, version = _on_paper(name), request.form.get("version", "").strip().upper()
    student = typed_student(assignment.students, request.form["student"])
    quiz.paper_of(assignment, student, version)
    return done("", url_for(".paper", name=name, student=student, version=version or None))


@routes.get("/<student>")
@allow(*STAFF)
def paper(name: str, student: str) -> str:
    assignment = _on_paper(name)
    whose = enrolled_student(assignment, student)
    entry, ref = quiz.standing_paper(assignment, student)
    version = request.args.get("version", entry.version)
    unknown = assignment.versions and not version
    sheet = None if unknown else shown_sheet(assignment, quiz.paper_of(assignment, student, version))
    return staff_page("staff/paper.html", student=whose, entry=entry, ref=ref, version=version, sheet=sheet)


@routes.post("/<student>")
@allow(*STAFF)
def enter(name: str, student: str) -> ResponseReturnValue:
    form, assignment = request.form, _on_paper(name)
    whose = enrolled_student(assignment, student)
    entry = PaperEntry(student, _typed(form), form.get("version", ""))
    unreadable = quiz.unreadable_in(assignment, entry)
    if unreadable and form.get("checked") != (checked := short_id([entry.answers[k] for k in unreadable])):
        causes = "".join(f"{label}: {ENGLISH.render(cause)}\n" for label, cause in unreadable.items())
        return ask_again(
            f"{causes}Correct it, or save again if that is what the paper says.", checked=checked
        )
    try:
        quiz.enter_papers(assignment, [entry], person.name, quiz.PaperSeen(student, form["ref"]))
    except quiz.TypedMeanwhile as clash:
        typed = "; ".join(f"{label} = {text}" for label, text in clash.entry.answers.items())
        return ask_again(f"Not saved. {clash} It has {typed}. Save again to replace that.", ref=clash.ref)
    site.changed(name)
    return done(f"Saved the paper of {whose.name or student}.", url_for(".papers", name=name))


def _typed(form: Mapping[str, str]) -> dict[str, str]:
    fields = {
        key.removeprefix(_ANSWER): text.strip() for key, text in form.items() if key.startswith(_ANSWER)
    }
    for text in fields.values():
        refuse_excuse(text)
    if not any(fields.values()):
        raise GraderError("Nothing is typed in. Leave out a student who was absent or answered nothing.")
    return {label: text for label, text in fields.items() if text}


def _on_paper(name: str) -> Assignment:
    assignment = site.assignment(name)
    return assignment if takes_papers(assignment) else abort(403)
