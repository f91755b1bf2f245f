"""What the files of the record hold."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from grader.submission.records import Attachment

SUBMISSIONS = "submissions"


@dataclass(frozen=True)
class KeptFile:
    file: str
    names: tuple[str, ...]  # of the folders and zips around it, and its own
    digest: str
    in_zip: str = ""  # the zip on disk that it lies in
    lines: tuple[str, ...] = ()  # of a text file
    copy: str = ""  # where any other file is kept, from the assignment's folder
    fault: str | None = None  # why it was not read
    is_readme: bool = False


@dataclass(frozen=True)
class Delivery:
    """What was new in one file, folder or zip when it was graded."""

    source: str  # its path from the assignment's folder
    files: tuple[KeptFile, ...] = ()
    gone: tuple[str, ...] = ()  # files that no longer count


@dataclass(frozen=True)
class TypedHandIn:
    """Answers that came in no file, from a student who is known."""

    student: str
    answers: dict[str, str]  # by part id, as typed
    source: str  # such as `browser` or `paper`
    submitted: datetime | None = None  # the time that a deadline is held against
    attachments: tuple[Attachment, ...] = ()
    is_check: bool = False  # it used one of the student's attempts, and is not graded
    sheet: str = ""  # the code of the version or the group's sheet that it answers
    # These are for hand-ins that are known only from the results of release 0.1.0.
    file: str = ""
    late: bool = False
    fault: str | None = None


@dataclass(frozen=True)
class Decision:
    """What the instructor or a marker decided. The latest on a matter counts.

    | action    | value                                      | subject                   |
    | score     | points, `full`, a percentage or `excused`  | a part, or none for all   |
    | adjust    | points to add, or with a minus to take off |                           |
    | extend    | the student's own deadline                 |                           |
    | comment   | text for the student                       | a part, or none for all   |
    | accept    |                                            | an open item              |
    | assign    |                                            | a hand-in, for `student`  |
    | withdraw  |                                            | hand-ins or a decision    |
    """

    action: Literal["score", "adjust", "extend", "comment", "accept", "assign", "withdraw"]
    student: str = ""
    subject: str = ""  # an id, or several with spaces between
    value: str = ""
    note: str = ""  # students never see it
    by: str = ""
    # What it was made on. It is open again if either changes.
    work: str = ""
    points: float | None = None
    id: str = ""
    time: datetime | None = None


@dataclass(frozen=True)
class RecordEntry:
    """One file of the record."""

    format: int
    id: str  # starts with the time, so that a later entry sorts later
    time: datetime
    by: str = ""
    deliveries: tuple[Delivery, ...] = ()
    hand_ins: tuple[TypedHandIn, ...] = ()
    decisions: tuple[Decision, ...] = ()
    variants: str = ""  # a digest of variants that were stored with no check of their own
