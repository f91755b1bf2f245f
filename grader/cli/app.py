"""The `grader` command, and the one boundary where errors become exit codes.

Command modules import the library inside their functions, so that `--help` and `check` start quickly.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable

import typer

from grader.cli.browse import list_bank, show
from grader.cli.by_hand import enter, mark
from grader.cli.check import check
from grader.cli.console import warn
from grader.cli.decide import accept, decide, history, withdraw
from grader.cli.demo import demo
from grader.cli.export import export
from grader.cli.generate import generate
from grader.cli.grade import grade
from grader.cli.init import init
from grader.cli.practice import practice
from grader.cli.serve import match, open_, release, serve
from grader.cli.solve import solve
from grader.cli.term import term
from grader.cli.verify import verify
from grader.common.errors import GraderError, explained

app = typer.Typer(
    help="Set and grade regression homework, in which each student has their own data.",
    epilog="New here? Run `grader demo`. For your own class, run init, generate and grade, in that order.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

COMMANDS: list[Callable[..., None]] = [
    demo,
    init,
    generate,
    grade,
    export,
    decide,
    accept,
    withdraw,
    history,
    mark,
    enter,
    term,
    serve,
    open_,
    release,
    match,
    list_bank,
    show,
    verify,
    solve,
    check,
    practice,
]
_NAMES: dict[Callable[..., None], str] = {list_bank: "list", open_: "open"}
for command in COMMANDS:
    app.command(_NAMES.get(command))(command)


def main() -> None:
    # The arrays are small, and work is spread over processes: BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of small objects and next to no cycles.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="grader")
    except (GraderError, OSError) as error:
        warn(*f"Error: {explained(error) if isinstance(error, OSError) else error}".split("\n"))
        sys.exit(2)
    except Exception as error:
        if os.environ.get("GRADER_DEBUG"):
            raise
        warn(
            f"This is a fault in grader, not in your files: {error!r}", "Set GRADER_DEBUG=1 for a traceback."
        )
        sys.exit(2)
