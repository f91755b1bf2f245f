"""`grader history`, `decide`, `accept` and `withdraw`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.console import progress_bars, show
from grader.cli.options import AssignmentFolder
from grader.common.errors import GraderError

if TYPE_CHECKING:
    from grader.grading.record.entries import Decision

Note = Annotated[str, typer.Option(metavar="TEXT", help="Your reason. Students never see it.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decides. By default, your login.")]


def history(
    folder: AssignmentFolder,
    student: Annotated[
        str | None, typer.Argument(help="A student's id. By default, the whole class.")
    ] = None,
) -> None:
    """Show what was handed in and decided, and when."""
    from grader.workflows.history import history_text

    show(*history_text(folder, student))


def decide(
    folder: AssignmentFolder,
    student: Annotated[str, typer.Argument(help="The student's id.")],
    score: Annotated[
        str | None, typer.Option(metavar="POINTS", help="Set the score: points, a percentage, or `full`.")
    ] = None,
    excuse: Annotated[bool, typer.Option("--excuse", help="Excuse the student.")] = False,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="Show this in their feedback.")] = None,
    part: Annotated[
        str, typer.Option("--part", metavar="PART", help="Score, excuse or comment on one part, such as 1b.")
    ] = "",
    adjust: Annotated[
        str | None, typer.Option(metavar="POINTS", help="Add points, or with a minus take them off.")
    ] = None,
    extend: Annotated[
        str | None, typer.Option(metavar="DATE", help="Give the student this deadline.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="NAME", help="Count this file as theirs. Give its name or id.")
    ] = None,
    group: Annotated[
        bool | None,
        typer.Option(
            "--group/--alone",
            help="Apply it to their whole group, or only to them. "
            "By default, only a part or a deadline applies to the group.",
        ),
    ] = None,
    note: Note = "",
    by: By = None,
) -> None:
    """Set a score, excuse, extend a deadline or comment.

    For example: grader decide hw1 s002 --part 1b --score full
    """
    from grader.grading.record.entries import Decision
    from grader.grading.scores import EXCUSED

    if excuse and score:
        raise GraderError("Give --score or --excuse, not both.")
    options = (
        Decision("assign", student, file) if file is not None else None,
        Decision("extend", student, "", extend) if extend is not None else None,
        Decision("score", student, part, EXCUSED) if excuse else None,
        Decision("score", student, part, score) if score is not None and not excuse else None,
        Decision("adjust", student, "", adjust) if adjust is not None else None,
        Decision("comment", student, part, comment) if comment is not None else None,
    )
    decisions = list(filter(None, options))
    if not decisions:
        raise GraderError("Say what you decide: --score, --adjust, --excuse, --extend, --comment or --file.")
    if part and not any(decision.subject == part for decision in decisions):
        raise GraderError("--part goes with --score, --excuse or --comment.")
    _decide(folder, decisions, note, by, group)


def accept(
    folder: AssignmentFolder,
    items: Annotated[
        list[str] | None, typer.Argument(metavar="[ITEM]...", help="Ids that `grader grade` prints in [ ].")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Do so for every student who has a mark.")
    ] = False,
    note: Note = "",
    by: By = None,
) -> None:
    """Settle open items by leaving the marks as they are."""
    from grader.grading.record.entries import Decision

    if bool(items) == everything:
        raise GraderError(f"Give the ids that `grader grade {folder}` lists, or --all.")
    _decide(folder, [Decision("accept", subject=item) for item in items] if items else None, note, by)


def withdraw(
    folder: AssignmentFolder,
    names: Annotated[
        list[str], typer.Argument(metavar="NAME...", help="A file's name, or an id from `grader history`.")
    ],
    note: Note = "",
    by: By = None,
) -> None:
    """Stop counting a hand-in, or take back a decision.

    It stays in the history, and you can withdraw the withdrawal.
    """
    from grader.grading.record.entries import Decision

    _decide(folder, [Decision("withdraw", subject=name) for name in names], note, by)


def _decide(
    folder: Path, decisions: "Sequence[Decision] | None", note: str, by: str | None, group: bool | None = None
) -> None:
    from grader.views.report.class_table import change_lines
    from grader.views.report.history import attention_lines, decided_lines
    from grader.workflows import decide as workflow

    with progress_bars() as progress:
        made, graded = workflow.decide(folder, decisions, note=note, by=by, group=group, progress=progress)
    show(*decided_lines(made, graded.results))
    show(*change_lines(graded.changes or ()), *graded.notes)
    show(*attention_lines(graded.results.attention, folder))
    raise typer.Exit(1 if graded.results.attention else 0)
