"""`grader export`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import progress_bars, show
from grader.cli.options import AnyFolder
from grader.common.errors import GraderError
from grader.exports.targets import TARGETS


def export(
    folder: AnyFolder,
    target: Annotated[str, typer.Argument(help=f"One of: {', '.join(TARGETS)}, links.")],
    out: Annotated[Path | None, typer.Option(help="Where to write. By default, DIR/results/exports.")] = None,
    into: Annotated[
        Path | None, typer.Option(help="Canvas, Moodle: the gradebook or worksheet that you downloaded.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="Canvas, Moodle: the gradebook's column for this assignment.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Canvas, Moodle: also replace grades that were typed in there.")
    ] = False,
    url: Annotated[str | None, typer.Option(help="links: the server's address.")] = None,
) -> None:
    """Write sheets, grades or feedback to send out.

    \b
    handouts, feedback   a file for each student, and a table for mail merge
    keys                 answer keys; one PDF with --out keys.pdf
    links                each student's link to `grader serve`
    canvas, moodle       grades and feedback to upload
    moodle-sheets        the sheets, in one upload
    moodle-quiz          questions that Moodle marks itself
    gradescope           an autograder
    junit                a test report for CI
    """
    from grader.workflows import export as workflow

    if (target == "links") != bool(url) or (url and (into or column or replace)):
        raise GraderError(
            "`links` needs the server's address in --url, and its only other option is --out: "
            f"grader export {folder} links --url http://127.0.0.1:8000"
        )
    if url:
        from grader.web.links import export_links

        done = export_links(folder, url, out)
    else:
        with progress_bars() as progress:
            done = workflow.export(
                folder, target, out=out, into=into, column=column, replace=replace, progress=progress
            )
    show(*(f"Wrote {path}" for path in done.paths), *done.notes)
