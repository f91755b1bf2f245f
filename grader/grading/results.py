"""`results.json`: every mark of one run. It is for the instructor, and holds keys."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from grader.assignment.versioned import load_stored, sealed
from grader.common.errors import GraderError
from grader.marking.verdicts import PartResult
from grader.submission.records import Attachment, OpenItem

FILE = "results.json"

Status = Literal["graded", "missing", "needs-review", "excused"]


@dataclass(frozen=True)
class CopyMatch:
    """An answer that is wrong for the student's own data and right for a classmate's."""

    part: str
    typed: str
    own_key: tuple[float, ...]
    their_key: tuple[float, ...]


@dataclass(frozen=True)
class StudentResult:
    id: str
    status: Status
    score: float | None  # None unless graded
    max_score: float
    copied_from: str | None = None
    parts: tuple[PartResult, ...] = ()  # none where no file was marked
    name: str = ""
    file: str | None = None
    notes: tuple[str, ...] = ()  # for the student: labels that were not understood
    review: str | None = None  # for the instructor: why the status is needs-review
    copy_evidence: tuple[CopyMatch, ...] = ()
    submitted: str | None = None  # ISO 8601, where the source records it
    late: bool = False
    penalty: float = 0  # points taken off for lateness
    override: str | None = None  # the instructor's note, where they set the total or excused the student
    adjustment: float = 0  # points that the instructor added, or took off
    comments: dict[str, str] = field(default_factory=dict)  # for the student: by part id, or "" for all
    attachments: tuple[Attachment, ...] = ()
    unread: tuple[str, ...] = ()  # digests of the student's files that could not be used
    sheet: str = ""  # the code of the group's sheet or the version that was graded; else empty

    @property
    def percent(self) -> float | None:
        return (
            None if self.score is None or not self.max_score else round(100 * self.score / self.max_score, 6)
        )


@dataclass(frozen=True)
class Results:
    format: int
    students: tuple[StudentResult, ...]  # by id
    attention: tuple[OpenItem, ...]  # the open items
    title: str = ""
    feedback: str = "full"  # the level that any pages were written at
    graded_under: dict[str, str] = field(default_factory=dict)  # see `basis`; empty in older files
    needs_record: bool = False  # whether they rest on more than submissions/ and overrides.csv
    platform_deadlines: dict[str, datetime] = field(default_factory=dict)  # by student, from a worksheet


@cache
def _adapter() -> TypeAdapter[Results]:
    return TypeAdapter(Results)


def results_path(folder: Path) -> Path:
    return folder / "results" / FILE


def feedback_folder(folder: Path) -> Path:
    return folder / "results" / "feedback"


def feedback_path(folder: Path, student: str) -> Path:
    return feedback_folder(folder) / f"{student}.html"


def students_folder(folder: Path) -> Path:
    """Of the instructor's pages, which hold keys at every feedback level."""
    return folder / "results" / "students"


def student_path(folder: Path, student: str) -> Path:
    return students_folder(folder) / f"{student}.html"


def report_path(folder: Path) -> Path:
    return folder / "results" / "report.html"


def results_json(results: Results) -> bytes:
    return sealed(_adapter().dump_json(results, indent=1))


def load_results(folder: Path) -> Results:
    path = results_path(folder)
    if not path.exists():
        raise GraderError(f"{folder} has no results yet. Make them with: grader grade {folder}")
    return load_stored(path, _adapter(), f"Make it again with: grader grade {folder}")
