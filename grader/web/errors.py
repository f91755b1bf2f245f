"""The one boundary where errors become pages. Only staff are told about the folder's files."""

import logging
import sqlite3

from flask import g, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from grader.common.errors import GraderError, explained
from grader.language import Message
from grader.web.access import STAFF, person
from grader.web.pages import ENGLISH, page
from grader.web.site import site

log = logging.getLogger("grader.web")

_OUR_FAULT = Message("The server could not do this, and the fault is not yours. Tell your instructor.")
_NOT_STORED = Message(
    "The server could not store this, so it has not been received. Try again, and tell your instructor."
)


class Refused(Exception):
    """With a reason that anyone may read."""

    def __init__(self, reason: Message | str, status: int = 409) -> None:
        self.reason, self.status = reason, status


def error_page(error: Exception) -> ResponseReturnValue:
    reason, status = _reason(error)
    language = ENGLISH if person.role in STAFF else g.get("language") or site.language
    text = language.render(reason) if isinstance(reason, Message) else reason
    if request.accept_mimetypes.best == "application/json":
        return {"error": text}, status
    return page("web/error.html", language, text=text), status


def _reason(error: Exception) -> tuple[Message | str, int]:
    if isinstance(error, Refused):
        return error.reason, error.status
    if isinstance(error, HTTPException):
        return _http_reason(error), error.code or 500
    if isinstance(error, GraderError):
        if person.role in STAFF:
            return str(error), 422
        log.warning("%s", error)
        return _OUR_FAULT, 503
    if isinstance(error, OSError | sqlite3.OperationalError):
        told = explained(error) if isinstance(error, OSError) else f"{site.database.path}: {error}."
        log.error("%s", told)
        return told if person.role in STAFF else _NOT_STORED, 507
    log.error("A fault in grader, at %s:", request.endpoint, exc_info=error)
    return f"This is a fault in grader: {error!r}" if person.role in STAFF else _OUR_FAULT, 500


def _http_reason(error: HTTPException) -> Message:
    if isinstance(error, CSRFError):
        return Message("This page is from an earlier visit. Load it again.")
    match error.code:
        case 403 if not person.id:
            return Message("Open your personal link, or come in from your course's platform.")
        case 403:
            return Message("Your link does not open this page.")
        case 404:
            return Message("There is no such page.")
        case 413:
            return Message("This is larger than the server takes, and has not been received.")
        case 429:
            return Message("That was too much at once. Wait a while and try again.")
    return Message("The server did not understand this request.")
