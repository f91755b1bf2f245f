"""Who may come in: the staff's links, and each student's."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, request, url_for
from flask.typing import ResponseReturnValue

from grader.common.errors import GraderError
from grader.tables.records import Student
from grader.web.access import allow, person, sign_in
from grader.web.links import FILE, links_csv
from grader.web.pages import base_url
from grader.web.people import OWNER, Person, Role
from grader.web.server import LOOPBACK
from grader.web.site import site
from grader.web.staff.files import download
from grader.web.staff.frame import done, staff_page, typed_student

LONGEST_NAME = 60

routes = Blueprint("links", __name__, url_prefix="/links")


@routes.get("")
@allow(Role.INSTRUCTOR)
def listing() -> str:
    return staff_page(
        "staff/links.html",
        staff=site.people.staff(),
        students=list(_students().values()),
        base=base_url(),
        is_local=urlsplit(base_url()).hostname in (LOOPBACK, "localhost", "::1"),
        owner=OWNER,
        shown_one=request.args.get("show"),
    )


@routes.get(f"/{FILE}")
@allow(Role.INSTRUCTOR)
def table() -> Response:
    return download(FILE, links_csv(site.people, list(_students().values()), base_url()))


@routes.post("/staff")
@allow(Role.INSTRUCTOR)
def add() -> ResponseReturnValue:
    name = " ".join(request.form["staff-name"].split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise GraderError(f"Give a name of at most {LONGEST_NAME} letters. It signs their marks.")
    if any(each.name.casefold() == name.casefold() for each in site.people.staff()):
        raise GraderError(f"Someone is called {name} already. Give another name, to tell their marks apart.")
    role = Role.INSTRUCTOR if request.form.get("role") == Role.INSTRUCTOR else Role.MARKER
    added = site.people.add_staff(name, role)
    return done(f"{name} has a link now. Copy it, and send it to them.", url_for(".listing", show=added.id))


@routes.post("/staff/replace")
@allow(Role.INSTRUCTOR)
def replace() -> ResponseReturnValue:
    holder = site.people.replace_link(_of_the_staff().id) or abort(404)
    if holder.id == person.id:
        sign_in(holder)
    return done(
        f"{holder.name} has a new link. The old one opens nothing.", url_for(".listing", show=holder.id)
    )


@routes.post("/staff/revoke")
@allow(Role.INSTRUCTOR)
def revoke() -> ResponseReturnValue:
    holder = _of_the_staff()
    if holder.id in (OWNER, person.id):
        raise GraderError("This link can be replaced, but not revoked.")
    site.people.remove(holder.id)
    return done(f"The link of {holder.name} opens nothing now. Their marks stand.", url_for(".listing"))


@routes.post("/student")
@allow(Role.INSTRUCTOR)
def find() -> ResponseReturnValue:
    student = typed_student(list(_students().values()), request.form["student"])
    return done("", url_for(".of_student", student=student))


@routes.get("/student/<student>")
@allow(Role.INSTRUCTOR)
def of_student(student: str) -> str:
    whose = _students().get(student) or abort(404)
    return staff_page(
        "staff/student_link.html", student=whose, link=site.people.student(student).link(base_url())
    )


@routes.post("/student/<student>")
@allow(Role.INSTRUCTOR)
def replace_for_student(student: str) -> ResponseReturnValue:
    whose = _students().get(student) or abort(404)
    site.people.replace_link(site.people.student(whose.id).id)
    text = "This is the new link. The old one opens nothing, and all their work is kept."
    return done(text, url_for(".of_student", student=student))


def _of_the_staff() -> Person:
    return next((each for each in site.people.staff() if each.id == request.form["person"]), None) or abort(
        404
    )


def _students() -> dict[str, Student]:
    return {student.id: student for name in site.generated() for student in site.assignment(name).students}
