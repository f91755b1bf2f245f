"""Handing in, and the receipt."""

from typing import Any

from flask import abort, url_for

from grader.grading.record.typed import Receipt, add_hand_in, storable
from grader.language import Message
from grader.views.times import shown_time
from grader.web.access import allow
from grader.web.drafts import Draft
from grader.web.errors import Refused
from grader.web.pages import page
from grader.web.people import Role
from grader.web.remarks import readings
from grader.web.sheets import sent
from grader.web.site import site
from grader.web.student.sheet import PostedAnswers
from grader.web.student.work import OwnWork, open_work, routes, visible_work
from grader.web.uploads import copy_name

HAND_IN_RATE = "200 per hour"  # since each is kept for good


class PostedHandIn(PostedAnswers):
    attachments: list[str] = []  # the names of their copies


@routes.post("/<name>/hand-in")
@allow(Role.STUDENT, rate=HAND_IN_RATE)
def hand_in(name: str) -> dict[str, Any]:
    """It takes the draft, if that is what the page shows. The reply comes when it is on the disk."""
    request = sent(PostedHandIn)
    work = open_work(name, request.sheet)
    draft = work.draft
    attached = list(map(copy_name, draft.attachments))
    shown = {part: text for part, text in request.answers.items() if text}
    if shown != draft.answers or attached != request.attachments:
        raise Refused(Message("Nothing was handed in: the answers have just been changed. Look them over."))
    if not (attached or any(map(str.strip, shown.values()))):
        raise Refused(Message("Nothing was handed in: there is no answer yet."))
    receipt = _repeated(work, draft) or add_hand_in(
        work.assignment.folder, work.student, shown, attachments=draft.attachments, sheet=work.code
    )
    site.changed(name)
    return {"receipt": receipt.id, "url": url_for(".receipt", name=name, receipt=receipt.id)}


def _repeated(work: OwnWork, draft: Draft) -> Receipt | None:
    """After the deadline, the last hand-in if this is the same: a lost reply must not make work late."""
    if not (work.availability.is_late and work.receipts):
        return None
    last = work.receipts[-1]
    is_same = (
        last.hand_in.answers == storable(draft.answers) and last.hand_in.attachments == draft.attachments
    )
    return last if is_same else None


@routes.get("/<name>/receipt/<receipt>")
@allow(Role.STUDENT)
def receipt(name: str, receipt: str) -> str:
    work = visible_work(name)
    found = next((each for each in work.receipts if each.id == receipt), None) or abort(404)
    earlier = {part for each in work.receipts if each.run < found.run for part in each.hand_in.answers}
    return page(
        "student/receipt.html",
        work.assignment.language,
        work=work,
        receipt=found,
        readings=readings(work.sheet, found.hand_in.answers),
        earlier=earlier,
        is_late=work.timetable.was_late(work.student, found.hand_in.submitted),
        time=shown_time,
    )
