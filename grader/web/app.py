"""The web application over a course or a single assignment."""

from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path

from flask import Flask, Response, request

from grader.web import entrance, lti, practice, staff, student
from grader.web.access import ANYONE, allow
from grader.web.errors import error_page
from grader.web.lti.tool import Tool
from grader.web.protections import protect
from grader.web.regrading import own_process
from grader.web.site import Site

BLUEPRINTS = [
    entrance.routes,
    student.routes,
    practice.routes,
    staff.routes,
    lti.routes,
]


def create_app(folder: Path, new_worker: Callable[[], Executor] = own_process) -> Flask:
    """`new_worker` makes what grades in the background."""
    app = Flask("grader.web")
    app.extensions["site"] = site = Site(folder.resolve(), new_worker)
    app.extensions["lti"] = Tool(site)
    protect(app, site.people.cookie_key())
    allow(*ANYONE)(app.view_functions["static"])
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, error_page)
    app.after_request(_leave_no_copy)
    return app


def _leave_no_copy(response: Response) -> Response:
    """Or the Back button of a shared computer would show the last person's pages."""
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response
