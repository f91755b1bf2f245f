"""The staff's pages. A marker marks written answers and types in papers; the rest is the instructor's."""

from flask import Blueprint

from grader.web.access import STAFF, allow
from grader.web.site import site
from grader.web.staff import classroom, decisions, drafts, files, links, paper, reports, written
from grader.web.staff.frame import staff_page
from grader.web.staff.overview import overview

routes = Blueprint("staff", __name__, url_prefix="/staff")
for module in classroom, decisions, drafts, files, links, paper, reports, written:
    routes.register_blueprint(module.routes)


@routes.get("/")
@allow(*STAFF)
def home() -> str:
    return staff_page("staff/home.html", assignments=list(map(overview, site.course.folders)))
