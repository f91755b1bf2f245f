"""What is found when a class's files are collected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from grader.submission.answers import Entry

NAMES_SHOWN = 20


@dataclass(frozen=True)
class AnswerFile:
    """One student's share of a file: all of it, or one row of a forms export."""

    student: str | None = None
    code: str | None = None
    entries: tuple[Entry, ...] = ()  # without the lines that say whose it is
    comments: tuple[str, ...] = ()  # whole-line comments, without their `#`
    name: str = ""
    email: str = ""
    also_named: tuple[str, ...] = ()  # further `student` lines that disagree with the first
    row: int | None = None  # in a table with one row a student
    # When the row was sent: day first and month first where the column does not show which is meant.
    times: tuple[datetime, ...] = ()


@dataclass(frozen=True)
class Attention:
    """Something that the instructor must look at."""

    file: str
    reason: str
    student: str | None = None


def some_of(students: Sequence[str]) -> str:
    more = f" and {len(students) - NAMES_SHOWN} more" * (len(students) > NAMES_SHOWN)
    return ", ".join(students[:NAMES_SHOWN]) + more


@dataclass(frozen=True)
class Extension:
    stated: str  # in the platform's words
    until: datetime | None  # None where no date can be read in them


@dataclass(frozen=True)
class Submission:
    """The one file that counts for a student, or why none can be chosen."""

    student: str
    file: str  # relative to the path that was searched; through a zip, `all.zip/inner/answers.txt`
    entries: tuple[Entry, ...] = ()  # without the `student` and `sheet` lines
    review: str | None = None  # why the student needs review in place of a grade
    # Where the source records it, and never a file's own timestamp. It may have no time zone.
    submitted: datetime | None = None
    late: bool = False  # as the learning platform marked it
    extension: Extension | None = None  # granted on the learning platform


@dataclass(frozen=True)
class Collection:
    submissions: Mapping[str, Submission]  # by student id; a missing student has none
    attention: tuple[Attention, ...]
    fingerprint: str = field(default="", compare=False)  # of every file that was found
