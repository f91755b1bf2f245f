"""`grader verify`."""

from typing import Annotated

import typer

from grader.cli.console import progress_bars, show
from grader.cli.options import LibraryFolder


def verify(
    exercises: Annotated[
        list[str] | None,
        typer.Argument(metavar="[EXERCISE]...", help="Names in the bank, or TOML files. By default, all."),
    ] = None,
    draws: Annotated[int, typer.Option(min=1, help="Variants to try of each exercise.")] = 20,
    folder: LibraryFolder = None,
    proofs: Annotated[
        bool, typer.Option("--proofs", help="List every proof, not only their number.")
    ] = False,
) -> None:
    """For authors: test an exercise and its formulas.

    It checks the formulas, and marks right answers, named mistakes and guesses on many variants.
    """
    from grader.workflows import verify as workflow
    from grader.workflows.verify_report import report_lines

    with progress_bars() as progress:
        done = workflow.verify(exercises or (), draws, folder, progress)
    show(*report_lines(done, every_proof=proofs))
    if done.faults:
        raise typer.Exit(1)
