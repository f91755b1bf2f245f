"""The staff's pages."""

from flask import Blueprint

from grader.web.access import STAFF, allow
from grader.web.pages import page
from grader.web.site import site

routes = Blueprint("staff", __name__, url_prefix="/staff")


@routes.get("/")
@allow(*STAFF)
def home() -> str:
    return page("staff/home.html", course=site.course)
