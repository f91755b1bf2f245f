"""The sheet, and what its script asks for while the student types."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from flask import Response, redirect, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from grader.common import limits
from grader.language import Message
from grader.views.times import shown_time
from grader.web import uploads
from grader.web.access import allow
from grader.web.drafts import Draft, Edit, Writer
from grader.web.errors import Refused
from grader.web.pages import page
from grader.web.people import Role
from grader.web.remarks import readings, verdicts
from grader.web.sheets import data_response, sent, served_context
from grader.web.site import site
from grader.web.student.left_drafts import begun, is_handed_in
from grader.web.student.work import OwnWork, open_work, own_work, routes, visible_work
from grader.workflows.attempts import Attempts, attempts_of, use_attempt

# An answer that is too long is still saved, so that its student can shorten it.
LONGEST_SAVED = 3 * limits.WRITTEN_LENGTH


class Edits(BaseModel):
    sheet: str
    page: str = Field(min_length=1, max_length=40)
    turn: int = Field(ge=0, lt=2**53)
    edits: dict[str, Edit]


class PostedAnswers(BaseModel):
    sheet: str
    answers: dict[str, str]


@routes.get("/<name>/")
@allow(Role.STUDENT)
def sheet(name: str) -> ResponseReturnValue:
    if own_work(name).availability.shows_feedback:
        return redirect(url_for(".feedback", name=name))
    work = visible_work(name)
    draft = work.draft if work.draft.opened else work.change_draft(partial(begun, handed=work.receipts))
    carried = {
        "sheet": work.code,
        "key": f"{name} {work.code} {work.student}",
        "draft": state(work, draft),
        "attempts": _attempts(work, attempts_of(work.assignment, work.student)),
        "together": len(work.assignment.members(work.student)) > 1,
        "longest": LONGEST_SAVED,
        "fileBytes": uploads.FILE_BYTES,
    }
    is_done = bool(work.receipts) and is_handed_in(draft, work.receipts)
    return _page(work, typed=draft.answers, carried=carried, receipts=work.receipts, is_done=is_done)


def preview(name: str, student: str, sheet: str = "") -> str:
    """For staff: the sheet as that student gets it. Nothing that is typed in it is kept."""
    return _page(
        OwnWork(name, site.assignment(name), student), sheet, carried=None, receipts=(), is_done=False
    )


def _page(work: OwnWork, sheet: str = "", **context: Any) -> str:
    assignment = work.assignment
    context = served_context(assignment, assignment.paper(work.student, sheet)) | context
    return page(
        "student/sheet.html", assignment.language, work=work, uploads=uploads, time=shown_time, **context
    )


@routes.get("/<name>/data/<int:number>")
@allow(Role.STUDENT)
def data(name: str, number: int) -> Response:
    work = visible_work(name)
    return data_response(work.assignment, work.assignment.paper(work.student), number)


@routes.post("/<name>/draft")
@allow(Role.STUDENT)
def save(name: str) -> dict[str, Any]:
    """With no edits, it only fetches what others have saved."""
    request = sent(Edits)
    work = open_work(name, request.sheet)
    check_answers(work, {part: edit.text for part, edit in request.edits.items()})
    writer = Writer(work.student, request.page, request.turn)
    return state(work, work.change_draft(lambda draft: draft.edited(request.edits, writer)))


@routes.post("/<name>/check")
@allow(Role.STUDENT)
def check(name: str) -> dict[str, Any]:
    request = sent(PostedAnswers)
    work = open_work(name, request.sheet)
    check_answers(work, request.answers)
    if not work.assignment.spec.attempts:
        raise Refused(Message("This assignment has no checks."), 403)
    return _attempts(work, use_attempt(work.assignment, work.student, request.answers))


def check_answers(work: OwnWork, answers: Mapping[str, str]) -> None:
    labels = work.sheet.labels
    if not answers.keys() <= labels.keys():
        raise Refused(Message("You have been given another sheet. Load this page again."))
    if too_long := [labels[part] for part, text in answers.items() if len(text) > LONGEST_SAVED]:
        raise Refused(Message("This is too long to be saved: {parts}.", parts=", ".join(too_long)), 413)


def state(work: OwnWork, draft: Draft) -> dict[str, Any]:
    others = {part: by.student for part, by in draft.writers.items() if by.student != work.student}
    return {
        "answers": draft.answers,
        "writers": {part: work.name_of(student) for part, student in others.items()},
        "readings": readings(work.sheet, draft.answers),
        "attachments": [
            {"part": each.part, "name": each.name, "copy": uploads.copy_name(each)}
            for each in draft.attachments
        ],
        "late": lateness_note(work),
    }


def lateness_note(work: OwnWork) -> str:
    now, language = work.availability, work.assignment.language
    if now.penalty:
        cost = language.say(
            "The deadline has passed. Handing in now costs {percent} % of the whole score.",
            percent=100.0 * now.penalty,
        )
        return f"{cost} {language.say('Work that you handed in on time still counts if it scores better.')}"
    return language.say("The deadline has passed. If you hand in now, it is marked as late.") * now.is_late


def _attempts(work: OwnWork, attempts: Attempts) -> dict[str, Any]:
    language = work.assignment.language
    return {
        "left": attempts.left,
        "verdicts": verdicts(attempts.parts, attempts.typed, language),
        "remark": language.render(attempts.remark) if attempts.remark else "",
    }
