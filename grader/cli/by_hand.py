"""`grader mark` and `grader enter`: each writes a workbook, and takes it back filled in."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.console import progress_bars, show
from grader.cli.options import AssignmentFolder
from grader.common.errors import GraderError

if TYPE_CHECKING:
    from grader.workflows.grade import Graded
    from grader.workflows.written import MarksTaken

Filled = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Workbooks that you have filled in."),
]


def mark(
    folder: AssignmentFolder,
    files: Filled = None,
    markers: Annotated[
        str, typer.Option(metavar="NAME,NAME", help="Write a workbook for each of these markers.")
    ] = "",
    everything: Annotated[bool, typer.Option("--all", help="Include answers that have a mark.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Also replace marks given since the workbook was written.")
    ] = False,
) -> None:
    """Mark written answers in a workbook.

    With no FILE, this writes the workbook. Fill it in, and run the command again with the workbook as FILE.
    """
    from grader.workflows import written

    if (files and (markers or everything)) or (replace and not files):
        raise GraderError("--markers and --all are for writing workbooks, and --replace for reading one.")
    if files:
        with progress_bars() as progress:
            taken, graded = written.hand_back(folder, files, replace=replace, progress=progress)
        _tell_marks(taken)
        _finish(folder, graded, bool(taken.outdated or taken.clashes))
    names = [name.strip() for name in markers.split(",") if name.strip()]
    with progress_bars() as progress:
        made = written.write_workbooks(folder, names, everything=everything, progress=progress)
    show(f"Written answers: {made.unmarked} to mark, {made.marked} marked.")
    show(*(f"Wrote {path} with {count} of them." for path, count in made.paths.items()))
    if made.paths:
        show(f"When filled in, run: {shlex.join(['grader', 'mark', str(folder), *map(str, made.paths)])}")


def _tell_marks(taken: "MarksTaken") -> None:
    show(f"Marks taken: {len(taken.taken)}.")
    if taken.outdated:
        show("", "Not taken, as the answer or its points have changed, or it is another assignment's:")
        show(*(f"- {mark.place}" for mark in taken.outdated))
    if taken.superseded:
        show("", "These rows are as the workbook was written, so the later marks stand:")
        show(*(f"- {mark.place}" for mark in taken.superseded))
    if taken.clashes:
        show("", "Not taken, as the answer has a mark that this workbook did not show:")
        for mark, answer in taken.clashes:
            stands = f"{answer.score or 'a comment'}{f' by {answer.by}' if answer.by else ''}"
            show(f"- {mark.place}: {mark.score or 'a comment'} here, but {stands} stands")
        show("To let this workbook's marks count, hand it back by itself with --replace.")


def enter(folder: AssignmentFolder, files: Filled = None) -> None:
    """Type in a paper quiz through a workbook.

    With no FILE, this writes the workbook. Fill it in, and run the command again with the workbook as FILE.
    """
    from grader.common.text import some_of
    from grader.workflows import quiz

    if not files:
        path = quiz.write_entry_workbook(folder)
        show(
            f"Wrote {path}", f"When filled in, run: {shlex.join(['grader', 'enter', str(folder), str(path)])}"
        )
        return
    with progress_bars() as progress:
        entered, graded = quiz.hand_back(folder, files, progress)
    show(f"New papers: {len(entered.new)}.")
    if entered.replaced:
        show(f"Replaced what was typed in before for {some_of(entered.replaced)}.")
    if entered.superseded:
        unchanged = f"The rows of {some_of(entered.superseded)} are as the workbook was written"
        show(f"{unchanged}, so what was typed in later stands. To change that, use a new workbook.")
    _finish(folder, graded)


def _finish(folder: Path, graded: "Graded", left_over: bool = False) -> None:
    from grader.views.report.class_table import class_lines
    from grader.views.report.history import attention_lines

    show("", *class_lines(graded.results), *graded.notes, *attention_lines(graded.results.attention, folder))
    raise typer.Exit(1 if graded.results.attention or left_over else 0)
