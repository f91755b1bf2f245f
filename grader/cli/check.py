"""`grader check`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show, tell_runner


def check(
    file: Annotated[Path, typer.Argument(help="Your answer file.")],
    sheet: Annotated[Path | None, typer.Option(help="Your sheet.json, if it is not beside the file.")] = None,
) -> None:
    """For students: see how your answers will be read.

    It does not say whether they are right.
    """
    from grader.workflows.check import check_file
    from grader.workflows.check_report import check_lines
    from grader.workflows.github_actions import announce_checks

    checks = check_file(file, sheet)
    for position, result in enumerate(checks):
        show(*([""] if position else []), *check_lines(result))
    tell_runner(announce_checks(checks, file))
    if not all(result.passed for result in checks):
        raise typer.Exit(1)
