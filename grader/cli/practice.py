"""`grader practice`."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show
from grader.cli.options import ExerciseName, LanguageCode, language_named


def practice(
    exercise: ExerciseName = "fit-line",
    seed: Annotated[int | None, typer.Option(min=0, help="The same number gives the same problem.")] = None,
    language: LanguageCode = "en",
) -> None:
    """For students: work a new problem, with instant feedback."""
    import secrets

    from grader.workflows.practice import Terminal, practise

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows has line editing of its own
            import_module("readline")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    practise(exercise, seed, language_named(language), Terminal(_ask, show, _open_page))


def _ask(prompt: str) -> str:
    typed = input(prompt)
    if not sys.stdin.isatty():
        show(typed[:200])  # as a terminal would have echoed it
    return typed


def _open_page(page: Path) -> None:
    """Only on a desktop: elsewhere a text browser would take over the terminal."""
    import webbrowser

    desktop = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    if desktop and sys.stdin.isatty():
        webbrowser.open(page.as_uri())
