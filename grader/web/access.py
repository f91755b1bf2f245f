"""Who is asking, and whether they may. A route that declares no roles is closed to all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from flask import Flask, abort, current_app, g, request, session
from werkzeug.local import LocalProxy
from werkzeug.test import create_environ

from grader.common.limits import MEGABYTE
from grader.web.people import NOBODY, Person, Role
from grader.web.site import site

View = TypeVar("View", bound=Callable[..., Any])

STAFF = (Role.MARKER, Role.INSTRUCTOR)
ANYONE = tuple(Role)

REQUEST_BYTES = 2 * MEGABYTE


@dataclass(frozen=True)
class Access:
    roles: frozenset[Role] = frozenset()
    most_bytes: int = REQUEST_BYTES
    rate: str = ""  # in place of the usual one


def allow(*roles: Role, most_bytes: int = REQUEST_BYTES, rate: str = "") -> Callable[[View], View]:
    """Goes directly below the line that gives the route."""

    def declared(view: View) -> View:
        vars(view)["access"] = Access(frozenset(roles), most_bytes, rate)
        return view

    return declared


def access_to(app: Flask, endpoint: str) -> Access:
    return getattr(app.view_functions[endpoint], "access", Access())


def sign_in(who: Person) -> None:
    """Whoever was signed in in this browser is signed out, and their open pages can send nothing more."""
    if session.get("stamp") != who.stamp:
        session.clear()
        session.update(person=who.id, stamp=who.stamp)
    g.person = who


def sign_out() -> None:
    session.clear()
    g.person = NOBODY


def identify() -> None:
    found = site.people.find(session["person"]) if "person" in session else None
    g.person = found if found and found.stamp == session["stamp"] else NOBODY


def admit() -> None:
    if request.endpoint is None:  # there is no such route
        return
    access = access_to(current_app, request.endpoint)
    if g.person.role not in access.roles:
        abort(403)
    request.max_content_length = request.max_form_memory_size = access.most_bytes


def most_bytes(app: Flask, method: str, path: str, cookies: str) -> int:
    """For a request whose body is yet to come. Only those whom a route admits get its higher limit."""
    with app.request_context(create_environ(method=method) | {"PATH_INFO": path, "HTTP_COOKIE": cookies}):
        if request.endpoint is None:
            return REQUEST_BYTES
        identify()
        access = access_to(app, request.endpoint)
        return access.most_bytes if g.person.role in access.roles else REQUEST_BYTES


person = cast(Person, LocalProxy(lambda: g.get("person", NOBODY)))
