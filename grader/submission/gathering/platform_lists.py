"""A Canvas gradebook or Moodle grading worksheet that lies beside the submissions."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from grader.common.errors import GraderError
from grader.submission.gathering.accounts import upload_in
from grader.submission.gathering.search import Found
from grader.submission.records import Submission
from grader.tables import platforms
from grader.tables.files import grids_in
from grader.tables.platforms import MOODLE_PARTICIPANT
from grader.tables.register import Register
from grader.tables.roster import find_header, list_students
from grader.tables.timestamps import read_times

_TELLTALE = re.compile(rb"SIS|Se[ck]tion|Status|Participant|Deltag")
_LATE = re.compile(r"\blate\b|for sent|för sent|\bsen\b|försenad", re.IGNORECASE)


Key = tuple[str, str]


@dataclass(frozen=True)
class Sent:
    time: datetime | None
    late: bool


def may_be_list(found: Found) -> bool:
    """A quick look, which spares parsing every student's CSV twice."""
    start = found.content[:2000].replace(b"\0", b"")
    return found.place.file.lower().endswith(".csv") and bool(_TELLTALE.search(start))


@dataclass
class PlatformLists:
    """Whose each account is, and when each student handed in."""

    register: Register
    owners: dict[Key, set[str]] = field(default_factory=dict)
    # By student, and also by participant number, which is all that blind marking gives.
    sent: dict[Key, Sent] = field(default_factory=dict)

    def take(self, found: Found) -> bool:
        """Learn from the file if it is such a list."""
        try:
            grid = grids_in(found.content)[0]
            index = find_header(grid) or 0
            header, body = grid.rows[index], grid.rows[index + 1 :]
            if not platforms.is_canvas(header) and not platforms.is_worksheet(header, body):
                return False
            listed = list_students(grid)
        except GraderError:
            return False
        columns = platforms.worksheet_columns(header)
        times = read_times([entry.row.cell(columns.submitted) for entry in listed])
        for entry, time in zip(listed, times, strict=True):
            if student := self.register.same_as(entry.student):
                for alias in entry.student.aliases.items():
                    self.owners.setdefault(alias, set()).add(student)
            if number := entry.student.aliases.get(MOODLE_PARTICIPANT):
                sent = Sent(
                    time[0] if len(set(time)) == 1 else None,
                    bool(_LATE.search(entry.row.cell(columns.status))),
                )
                for key in (MOODLE_PARTICIPANT, number), ("student", student or ""):
                    self.sent[key] = max(self.sent.get(key, sent), sent, key=_order)
        return True

    def owner(self, kind: str, number: str) -> str | None:
        owners = self.owners.get((kind, number), set())
        return min(owners) if len(owners) == 1 else None

    def dated(self, submission: Submission) -> Submission:
        """With the time and the late mark that a worksheet records for it."""
        upload = upload_in(submission.file.split("/"))
        by_account = upload and self.sent.get((upload.account.kind, upload.account.number))
        if sent := by_account or self.sent.get(("student", submission.student)):
            return replace(
                submission, submitted=submission.submitted or sent.time, late=submission.late or sent.late
            )
        return submission


def _order(sent: Sent) -> tuple[float, bool]:
    return sent.time.timestamp() if sent.time else 0, sent.late
