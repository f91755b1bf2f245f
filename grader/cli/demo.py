"""`grader demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import progress_bars, show
from grader.cli.options import Port
from grader.cli.serve import LOOPBACK, run_server


def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="A new or empty folder.")] = Path("demo"),
    course: Annotated[
        bool, typer.Option("--course", help="Make a whole course, with groups and a paper quiz.")
    ] = False,
    serve: Annotated[
        bool, typer.Option("--serve", help="Open that course in the browser, as staff and student.")
    ] = False,
    port: Port = 8000,
) -> None:
    """Grade a made-up class, to see how it all works."""
    if serve:
        return _served(folder, port)
    if course:
        return _course(folder)
    from grader.assignment.handout_paths import handout_folder
    from grader.grading.results import feedback_path, report_path
    from grader.views.report.class_table import class_lines
    from grader.views.report.history import attention_lines
    from grader.workflows import demo as workflow

    with progress_bars() as progress:
        done = workflow.demo(folder, progress)
    if done.again:
        show(f"{folder} already holds a demo. It was graded again; delete it to start afresh.", "")
    else:
        show(f"{len(workflow.CLASS)} made-up students each got their own problems, and were graded.", "")
    show(*class_lines(done.results), *attention_lines(done.results.attention, folder))
    show(
        "",
        "Open these:",
        f"  The class report       {report_path(folder)}",
        f"  A student's feedback   {feedback_path(folder, workflow.INSTRUCTIVE)}",
        f"  A student's sheet      {handout_folder(folder, workflow.MISSING) / 'sheet.html'}",
        f"  The grades             {folder / 'results' / 'grades.xlsx'}",
        "",
        f"To try it yourself, fill in that sheet, save the answers in {folder / 'submissions'} and run:",
        f"  grader grade {shlex.quote(str(folder))}",
    )


def _course(folder: Path) -> None:
    from grader.views.term.page import PAGE_FILE, term_lines
    from grader.workflows.demo_course import demo_course

    with progress_bars() as progress:
        term = demo_course(folder, progress)
    show("A made-up class is some weeks into its term.", "", *term_lines(term.table), "")
    show(f"Open the term table: {folder / 'results' / PAGE_FILE}")
    show(f"To mark the written answers that are left, run: grader mark {shlex.quote(str(folder / 'hw2'))}")


def _served(folder: Path, port: int) -> None:
    from grader.workflows.demo_course import STUDENT, demo_course

    with progress_bars() as progress:
        demo_course(folder, progress)
    show("A made-up class is some weeks into its term.")
    run_server(folder, LOOPBACK, port, student=STUDENT)
