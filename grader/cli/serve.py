"""`grader serve`."""

import sys
from typing import Annotated

import typer

from grader.cli.console import show
from grader.cli.options import AnyFolder


def serve(
    folder: AnyFolder,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="By default only this computer can connect.")] = "127.0.0.1",
    url: Annotated[str | None, typer.Option(help="The address of an HTTPS proxy in front of it.")] = None,
) -> None:
    """Open an assignment or a course in the browser, for students and staff."""
    from grader.web.app import create_app
    from grader.web.server import Server

    app = create_app(folder)
    server, site = Server(app, host, port, url), app.extensions["site"]
    show(
        f"Your staff link, which you must keep to yourself: {site.people.owner().link(server.address)}",
        f"Make the students' links with: grader export {folder} links --url {server.address}",
        "Stop the server with Ctrl+C.",
    )
    sys.stdout.flush()
    try:
        server.run()
    finally:
        site.regrader.close()
