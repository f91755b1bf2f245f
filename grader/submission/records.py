"""What is found when a class's files are collected."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from grader.submission.answers import Entry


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


ItemKind = Literal[
    "file",  # cannot be read, or it is unclear whose it is
    "named",  # a classmate handed in a file that names this student
    "rivals",  # two hand-ins differ, and neither is known to be the later
    "remark",  # a hand-in counts, but something about it is odd
    "answer",  # one answer cannot be read or judged
    "copied",
    "late",
    "reopened",  # a decision whose work or points have changed
    "not-counted",  # a decision that cannot take effect yet
    "unmarked",  # only a score can settle it
    "written",  # an answer that waits for its marker
    "account",  # on a platform, and it is unclear whose it is
    "page",  # feedback that could not be made; the grade stands
    "other",
]
Action = Literal["accept", "score", "excuse", "extend", "assign", "withdraw", "match", "enrol"]


@dataclass(frozen=True)
class OpenItem:
    """An open item: something that the instructor must look at."""

    file: str
    reason: str
    student: str | None = None
    kind: ItemKind = "other"
    part: str | None = None  # a score for this part settles it; a total settles any item of the student's
    hand_ins: tuple[str, ...] = ()  # the ids of those that it concerns
    decision: str | None = None  # likewise
    about: str = ""  # what it rests on, in any words that change when that does; by default the reason
    blocks: bool = False  # whether the student has no grade until it is settled
    # These two are filled in when the class is graded.
    id: str = ""  # the same in every run, until the work or the points change
    actions: tuple[Action, ...] = ()  # the decisions that settle it


def by_student(items: Iterable[OpenItem]) -> dict[str | None, list[OpenItem]]:
    found: dict[str | None, list[OpenItem]] = {}
    for item in items:
        found.setdefault(item.student, []).append(item)
    return found


@dataclass(frozen=True)
class Extension:
    stated: str  # in the platform's words
    until: datetime | None  # None where no date can be read in them


@dataclass(frozen=True)
class Attachment:
    """A picture or another file that goes with an answer. It is kept, and never read."""

    part: str
    name: str  # as the student called it
    copy: str  # where it lies, from the assignment's folder


@dataclass(frozen=True)
class Submission:
    """A student's work as it stands after a hand-in, or why none can be graded."""

    student: str
    file: str  # relative to the path that was searched; through a zip, `all.zip/inner/answers.txt`
    entries: tuple[Entry, ...] = ()  # without the `student` and `sheet` lines
    review: str | None = None  # why the student needs review in place of a grade
    # Where the source records it, and never a file's own timestamp. It may have no time zone.
    submitted: datetime | None = None
    late: bool = False  # as the learning platform marked it
    extension: Extension | None = None  # granted on the learning platform
    possible_times: tuple[datetime, ...] = ()  # in place of `submitted`, for a date such as 03/02/2027
    earlier: "Submission | None" = None  # the work before this hand-in, which answers the parts it leaves out
    hand_in: str = ""  # its id
    has_sheet_code: bool = True
    is_typed: bool = False  # it came in no file, so its labels are part ids
    sheet: str = ""  # the code of the sheet that it answers, where sheets are shared
    attachments: tuple[Attachment, ...] = ()  # all that stand after this hand-in

    @property
    def versions(self) -> list["Submission"]:
        """The work after each hand-in, the latest first."""
        found = [self]
        while found[-1].earlier:
            found.append(found[-1].earlier)
        return found


@dataclass(frozen=True)
class Collection:
    submissions: Mapping[str, Submission]  # by student id; a missing student has none
    attention: tuple[OpenItem, ...]
    # By student: digests of their files that hold no answers that we read. Decisions are tied to these too.
    unread: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # By student: work on further sheets, as of a group that they have left. The best counts.
    others: Mapping[str, Sequence[Submission]] = field(default_factory=dict)
