"""Job summaries and annotations for GitHub Actions, in which outside text stays text."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.common.text import inert

# GitHub drops a larger summary whole, and keeps only so many annotations of a level in a step.
SUMMARY_BYTES = 1024 * 1024
ANNOTATIONS = 10
LONGEST_TEXT = 400

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@dataclass(frozen=True)
class Annotation:
    level: Literal["error", "warning"]
    title: str
    message: str
    file: Path | None = None
    line: int = 0

    def command(self) -> str:
        properties = {"title": self.title, "file": _in_workspace(self.file), "line": str(self.line or "")}
        listed = ",".join(
            f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in properties.items()
            if value
        )
        return f"::{self.level} {listed}::{_escaped(self.message)}"


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def commands(annotations: Sequence[Annotation]) -> list[str]:
    """Lines to print as they are. The summary has room for what these leave out."""
    return [
        annotation.command()
        for level in ("error", "warning")
        for annotation in [found for found in annotations if found.level == level][:ANNOTATIONS]
    ]


def literal(text: str) -> str:
    """Markdown that shows `text` on one line, with no link, image, tag or table cell in it."""
    return _PUNCTUATION.sub(r"\\\g<0>", _shortened(text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield ""
    yield f"| {' | '.join(map(literal, header))} |"
    yield "|" + " --- |" * len(header)
    yield from (f"| {' | '.join(map(literal, row))} |" for row in rows)
    yield ""


def add_summary(lines: Iterable[str], if_cut: str) -> None:
    """Append as many lines as the step has room for, and then `if_cut` if that was not all."""
    if not (name := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    ending = f"\n{literal(if_cut)}\n\n".encode()
    with open(name, "ab") as summary:
        room = SUMMARY_BYTES - summary.tell() - len(ending)
        if room < 0:
            return
        for line in lines:
            content = f"{line}\n".encode()
            if (room := room - len(content)) < 0:
                summary.write(ending)
                return
            summary.write(content)


def _shortened(text: str) -> str:
    return inert(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…")


def _escaped(text: str) -> str:
    return _shortened(text).replace("%", "%25")


def _in_workspace(file: Path | None) -> str:
    """An annotation's path counts from the top of the repository."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    if file is None or not os.path.isfile(file) or not file.resolve().is_relative_to(workspace):
        return ""
    return file.resolve().relative_to(workspace).as_posix()
