"""The marks of the last run, kept so that the next need only mark what is new. They may be deleted."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from grader.assignment.versioned import FORMAT, load_stored, sealed
from grader.common.errors import GraderError
from grader.grading.student import Marked


@dataclass(frozen=True)
class _Kept:
    format: int
    basis: str
    marks: dict[str, Marked]  # by the key of the work


@cache
def _adapter() -> TypeAdapter[_Kept]:
    return TypeAdapter(_Kept)


def marks_path(folder: Path) -> Path:
    return folder / "results" / ".marks.json"


def known_marks(folder: Path, basis: str) -> dict[str, Marked]:
    """None of them if anything that they depend on has changed."""
    try:
        kept = load_stored(marks_path(folder), _adapter(), "")
    except (GraderError, OSError):
        return {}
    return kept.marks if kept.basis == basis else {}


def marks_json(basis: str, marks: dict[str, Marked]) -> bytes:
    return sealed(_adapter().dump_json(_Kept(FORMAT, basis, marks)))
