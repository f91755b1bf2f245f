"""`grader serve`, `open`, `release` and `match`."""

import shlex
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show, warn
from grader.cli.options import AnyFolder, AssignmentFolder, Port
from grader.common.errors import GraderError

LOOPBACK = "127.0.0.1"


def serve(
    folder: AnyFolder,
    port: Port = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. The default is this computer only.")
    ] = LOOPBACK,
    url: Annotated[str | None, typer.Option(help="The address that students use, if behind a proxy.")] = None,
) -> None:
    """Start the server, for work in the browser.

    It prints your staff link. `grader export DIR links` writes the students' links.
    """
    run_server(folder, host, port, url)


def run_server(folder: Path, host: str, port: int, url: str | None = None, *, student: str = "") -> None:
    """`student` is one whose link is shown as well."""
    from grader.web.app import create_app
    from grader.web.server import Server

    app = create_app(folder)
    server, site = Server(app, host, port, url), app.extensions["site"]
    show(f"Your staff link, which you must keep to yourself: {site.people.owner().link(server.address)}")
    if student:
        # Under another name for this computer, so that one browser can be signed in as both.
        show(f"A student's link: {site.people.student(student).link(f'http://localhost:{server.port}')}")
    else:
        show(
            f"For the students' links: grader export {shlex.quote(str(folder))} links --url {server.address}"
        )
    show("Stop the server with Ctrl+C.")
    sys.stdout.flush()
    if server.is_unencrypted:
        warn("Other computers reach this server without HTTPS, so links and answers can be read on the way.")
    site.catch_up()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl+C
    try:
        server.run()
    finally:
        site.regrader.close()


def open_(
    folder: AssignmentFolder,
    undo: Annotated[bool, typer.Option("--undo", help="Hide the sheets again.")] = False,
) -> None:
    """Show students an assignment's sheets in the browser."""
    from grader.workflows.release import set_opened

    set_opened(folder, opened=not undo)
    if undo:
        show("In its course, students now see the sheets only from the time that `opens` gives.")
    else:
        show("Students can see their sheets in the browser, and hand in.")


def release(
    folder: AssignmentFolder,
    undo: Annotated[bool, typer.Option("--undo", help="Hide the feedback, and take hand-ins again.")] = False,
) -> None:
    """Show students their feedback in the browser.

    They can then no longer hand in.
    """
    from grader.workflows.release import set_released

    set_released(folder, released=not undo)
    if undo:
        show("The feedback is hidden, and students can hand in again. Some may have seen it.")
    else:
        show("The feedback is released. A student whose extension still runs gets theirs when it ends.")


def match(
    folder: AnyFolder,
    items: Annotated[list[str], typer.Argument(metavar="ITEM...", help="Ids of open items about accounts.")],
    student: Annotated[str | None, typer.Option(metavar="ID", help="The student on the roster.")] = None,
    new: Annotated[bool, typer.Option("--new", help="They are not on the roster: enrol them.")] = False,
) -> None:
    """Match a Canvas or Moodle account to a student."""
    from grader.workflows import accounts

    if new == (student is not None):
        raise GraderError("Say whose it is, with either --student ID or --new.")
    if student and items[1:]:
        raise GraderError("Give one item with --student.")
    show(*(f"{each.described} is {each.student}." for each in accounts.match(folder, items, student)))
    show(f"To bring the report up to date, run: grader grade {shlex.quote(str(folder))}")
