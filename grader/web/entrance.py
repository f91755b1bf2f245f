"""Coming in by a link, and leaving."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.language import Message
from grader.web.access import ANYONE, STAFF, allow, person, sign_in, sign_out
from grader.web.errors import Refused
from grader.web.pages import page
from grader.web.people import ENTRANCE, Role
from grader.web.site import site

routes = Blueprint("entrance", __name__)


@routes.get("/")
@allow(*ANYONE)
def home() -> ResponseReturnValue:
    if person.role in STAFF:
        return redirect(url_for("staff.home"))
    if person.role == Role.STUDENT:
        return redirect(url_for("student.home"))
    return page("web/welcome.html", site.language)


@routes.get(ENTRANCE)
@allow(*ANYONE)
def door() -> ResponseReturnValue:
    return page("web/door.html", site.language)


@routes.post(ENTRANCE)
@allow(*ANYONE)
def enter() -> ResponseReturnValue:
    holder = site.people.holder_of(request.form.get("secret", ""))
    if holder is None:
        sign_out()
        raise Refused(
            Message("This link is incomplete or has been replaced. Ask your instructor for your link."), 403
        )
    sign_in(holder)
    return redirect(url_for(".home"), 303)


@routes.post("/leave")
@allow(*ANYONE)
def leave() -> ResponseReturnValue:
    sign_out()
    return redirect(url_for(".home"), 303)
