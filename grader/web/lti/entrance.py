"""Coming in from a platform. It happens in a window of its own, where no browser blocks our cookies."""

import threading
from collections.abc import Callable
from typing import cast

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.language import Message
from grader.web.access import ANYONE, STAFF, View, allow, sign_in
from grader.web.errors import Refused
from grader.web.lti.claims import Launch
from grader.web.lti.picking import picker
from grader.web.lti.platforms import GradebookColumn, Platform, PlatformCourse
from grader.web.lti.tool import own_url, tool
from grader.web.pages import page
from grader.web.people import Role
from grader.web.protections import POLICY, csrf, talisman
from grader.web.site import site

OURS = "from_grader"  # on a request that one of the pages below has sent again
_LOGIN_FIELDS = "iss", "client_id", "login_hint", "lti_message_hint"
# A browser holds `form-action` against every redirect, and a platform's go through hosts that we do not know.
_LEADS_ON = {name: sources for name, sources in POLICY.items() if name != "form-action"}
_FRAMED = {name: sources for name, sources in _LEADS_ON.items() if name != "frame-ancestors"}

# A class that waited for a slow platform, or for its sheets, would take up every thread and hold up hand-ins.
_launching = threading.Semaphore(6)

routes = Blueprint("entrance", __name__, url_prefix="/lti")


def _for_platforms(**headers: object) -> Callable[[View], View]:
    """A platform's form has no token of ours. The login's state guards against a forged one."""

    def opened(view: View) -> View:
        return cast(View, csrf.exempt(talisman(**headers)(view)))

    return opened


@routes.get("/jwks")
@allow(*ANYONE)
def jwks() -> ResponseReturnValue:
    return tool.keys.public_set()


@routes.route("/login", methods=["GET", "POST"])
@allow(*ANYONE)
@_for_platforms(frame_options=None, content_security_policy=_FRAMED)
def login() -> ResponseReturnValue:
    """The only page that may be framed. It shows nothing but a button."""
    tool.handshakes.platform(request.values.get("iss"), request.values.get("client_id"))
    if OURS in request.form:
        return tool.handshakes.begin(own_url("launch"))
    return _send_again("lti/login.html", *_LOGIN_FIELDS)


@routes.post("/launch")
@allow(*ANYONE)
@_for_platforms(content_security_policy=_LEADS_ON)
def launch() -> ResponseReturnValue:
    # A form from another site comes without the session's cookie, and a new session would end open tabs.
    if OURS not in request.form or not _launching.acquire(blocking=False):
        return _send_again("lti/launch.html", "state", "id_token")
    try:
        return _let_in(*tool.handshakes.finish())
    finally:
        _launching.release()


def _let_in(platform: Platform, launched: Launch) -> ResponseReturnValue:
    if not launched.context:
        raise Refused(Message("Open this link from inside your course on the platform."), 403)
    known = tool.platforms.courses().get(launched.course(platform).id)
    if known is None:
        return _not_linked(platform, launched)
    course = launched.course(platform, known)
    if course != known:
        tool.platforms.note(course)
        tool.courier.sync_soon(course)
    if launched.role not in STAFF:
        tool.classes.dismiss(course, launched)
    if launched.picking:
        return picker(platform, launched)
    _note_column(course, launched)
    return _as_staff(course, launched) if launched.role in STAFF else _as_student(platform, course, launched)


def _send_again(template: str, *names: str) -> str:
    fields = {name: request.values[name] for name in names if name in request.values} | {OURS: "1"}
    return page(template, site.language, fields=fields, is_busy=OURS in request.form, navigation="")


def _not_linked(platform: Platform, launched: Launch) -> ResponseReturnValue:
    if launched.role != Role.INSTRUCTOR:
        raise Refused(Message("Your instructor has not linked this course yet."), 403)
    course = launched.course(platform)
    tool.platforms.note(course)
    return page("lti/not_linked.html", course=course, navigation=""), 403


def _note_column(course: PlatformCourse, launched: Launch) -> None:
    if launched.assignment and launched.assignment not in site.generated():
        text = Message("The assignment {name} is not here. Tell your instructor.", name=launched.assignment)
        raise Refused(text, 404)
    name = launched.assignment or (next(site.generated(), "") if site.course.is_single else "")
    column = GradebookColumn(launched.column_url or "", course.id, name)
    if column.url and column.name and column not in tool.platforms.columns(course):
        tool.platforms.add_column(column)
        tool.courier.wake()


def _as_staff(course: PlatformCourse, launched: Launch) -> ResponseReturnValue:
    sign_in(tool.classes.admit_teacher(course, launched))
    if launched.assignment and launched.role == Role.INSTRUCTOR:
        return redirect(url_for("staff.classroom.roll", name=launched.assignment), 303)
    return redirect(url_for("staff.home"), 303)


def _as_student(platform: Platform, course: PlatformCourse, launched: Launch) -> ResponseReturnValue:
    if launched.role != Role.STUDENT:
        raise Refused(Message("This is only for the students and teachers of the course."), 403)
    name = launched.assignment
    account = tool.classes.admit_student(platform, course, launched, name)
    if not account.student:
        raise Refused(Message("Your instructor must first confirm who you are on the class list. Tell them."))
    sign_in(site.people.student(account.student))
    return redirect(url_for("student.sheet", name=name) if name else url_for("student.home"), 303)
