"""Plots and photographs that go with a written answer."""

from dataclasses import replace
from typing import Any

from flask import Response, abort, request

from grader.common.limits import MEGABYTE
from grader.grading.record.typed import keep_attachment
from grader.language import Message
from grader.submission.records import Attachment
from grader.web import uploads
from grader.web.access import allow
from grader.web.drafts import Draft
from grader.web.errors import Refused
from grader.web.people import Role
from grader.web.student.sheet import state
from grader.web.student.work import open_work, routes, visible_work


@routes.post("/<name>/attach")
@allow(Role.STUDENT, most_bytes=uploads.FILE_BYTES + MEGABYTE)
def attach(name: str) -> dict[str, Any]:
    work, part, file = open_work(name, request.form["sheet"]), request.form["part"], request.files["file"]
    if not any(each.id == part and each.kind == "written" for each in work.sheet.parts):
        abort(400)
    content, given_name = file.read(), file.filename or ""
    _check_file(given_name, content)
    _check_room(work.draft, part, content)
    attachment = keep_attachment(work.assignment.folder, part, given_name, content)

    def with_it(draft: Draft) -> Draft:
        others = _without(draft, part, attachment.copy)
        return replace(draft, attachments=(*others, attachment), uploaded=draft.uploaded + len(content))

    return state(work, work.change_draft(with_it))


@routes.post("/<name>/detach")
@allow(Role.STUDENT)
def detach(name: str) -> dict[str, Any]:
    work, part, copy = open_work(name, request.form["sheet"]), request.form["part"], request.form["copy"]
    return state(work, work.change_draft(lambda each: replace(each, attachments=_without(each, part, copy))))


@routes.get("/<name>/files/<copy>")
@allow(Role.STUDENT)
def attachment(name: str, copy: str) -> Response:
    work = visible_work(name)
    own = [*work.draft.attachments, *(file for each in work.receipts for file in each.hand_in.attachments)]
    found = next((each for each in own if _is_copy(each, copy)), None) or abort(404)
    return uploads.attachment_response(work.assignment.folder, found)


def _check_file(name: str, content: bytes) -> None:
    if uploads.ending_of(name) not in uploads.ENDINGS:
        raise Refused(
            Message("Attach a file of one of these kinds: {kinds}", kinds=" ".join(uploads.ENDINGS)), 415
        )
    if not content:
        raise Refused(Message("This file is empty."), 400)
    if len(content) > uploads.FILE_BYTES:
        raise Refused(Message("A file may be at most {size} MB.", size=uploads.FILE_MEGABYTES), 413)


def _check_room(draft: Draft, part: str, content: bytes) -> None:
    if sum(each.part == part for each in draft.attachments) >= uploads.FILES_A_PART:
        raise Refused(Message("A part can have {count} files. Remove one first.", count=uploads.FILES_A_PART))
    if draft.uploaded + len(content) > uploads.BYTES_A_SHEET:
        size = uploads.BYTES_A_SHEET // MEGABYTE
        raise Refused(Message("You can upload {size} MB in all to one assignment.", size=size), 413)


def _without(draft: Draft, part: str, copy: str) -> tuple[Attachment, ...]:
    return tuple(each for each in draft.attachments if not (each.part == part and _is_copy(each, copy)))


def _is_copy(attachment: Attachment, copy: str) -> bool:
    return uploads.copy_name(attachment) == copy.rpartition("/")[2]
