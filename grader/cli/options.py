"""Arguments and options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.common.errors import GraderError, suggestion

if TYPE_CHECKING:
    from grader.language import Language

AssignmentFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The assignment's folder.")]
AnyFolder = Annotated[Path, typer.Argument(metavar="DIR", help="An assignment's folder, or a course's.")]
LibraryFolder = Annotated[
    Path | None, typer.Option("--dir", help="A folder with your own exercises/ and solutions/.")
]
ExerciseName = Annotated[str, typer.Argument(help="A name from `grader list`, or a TOML file.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The server's port. 0 takes any free one.")]
LanguageCode = Annotated[str, typer.Option(help="en, da or sv.")]


def language_named(code: str) -> "Language":
    from grader.language import Language, language_codes

    if code not in language_codes():
        raise GraderError(f"--language: `{code}` is not a language. {suggestion(code, language_codes())}")
    return Language(code)
