"""A student's pages. No address names a student: each gets their own things."""

from flask import Blueprint

from grader.web.access import allow
from grader.web.pages import page
from grader.web.people import Role
from grader.web.site import site

routes = Blueprint("student", __name__, url_prefix="/work")


@routes.get("/")
@allow(Role.STUDENT)
def home() -> str:
    return page("student/home.html", site.language, course=site.course)
