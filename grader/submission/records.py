"""What is found when a class's files are collected."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from grader.submission.answers import Entry


@dataclass(frozen=True)
class Attention:
    """Something that the instructor must look at."""

    file: str
    reason: str
    student: str | None = None


@dataclass(frozen=True)
class Submission:
    """The one file that counts for a student, or why none can be chosen."""

    student: str
    file: str  # relative to the path that was searched; through a zip, `all.zip/inner/answers.txt`
    entries: tuple[Entry, ...] = ()  # without the `student` and `sheet` lines
    review: str | None = None  # why the student needs review in place of a grade
    submitted: datetime | None = None  # where the source records it; never a file's own timestamp
    late: bool = False  # as the learning platform marked it


@dataclass(frozen=True)
class Collection:
    submissions: Mapping[str, Submission]  # by student id; a missing student has none
    attention: tuple[Attention, ...]
