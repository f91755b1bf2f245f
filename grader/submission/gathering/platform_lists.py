"""A Canvas gradebook or Moodle grading worksheet that lies beside the submissions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from grader.common.text import some_of
from grader.submission.gathering import moodle_status
from grader.submission.gathering.accounts import upload_in
from grader.submission.gathering.search import Found
from grader.submission.records import Extension, OpenItem, Submission
from grader.tables import platforms
from grader.tables.files import grids_in
from grader.tables.platforms import CANVAS_ID, MOODLE_PARTICIPANT
from grader.tables.records import Student
from grader.tables.register import Register
from grader.tables.roster import find_header, list_students
from grader.tables.timestamps import read_times

_TELLTALE = re.compile(rb"SIS|Se[ck]tion|Status|Participant|Deltag")
_DRAFT = (
    "Moodle shows this as a draft, which the student has not submitted. It has been marked."
    " Accept the mark, or withdraw the hand-in."
)

Key = tuple[str, str]


@dataclass(frozen=True)
class WorksheetRow:
    """One row of a worksheet."""

    worksheet: str
    time: datetime | None
    late: bool
    draft: bool
    extension: Extension | None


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
    sent: dict[Key, WorksheetRow] = field(default_factory=dict)
    sent_in_run: dict[tuple[str, str], WorksheetRow] = field(default_factory=dict)  # by run and participant
    given: dict[str, str] = field(default_factory=dict)  # a list's file, by the kind of its accounts

    def take(self, found: Found) -> bool:
        """Learn from the file if it is such a list."""
        try:
            read = _read_list(found)
        except Exception:  # No file may stop the class. It is tried as answers next, and listed if it fails.
            return False
        if read is None:
            return False
        kind, rows = read
        self.given[kind] = min(self.given.get(kind, found.place.file), found.place.file)
        for listed, sent in rows:
            if student := self.register.same_as(listed):
                for alias in listed.aliases.items():
                    self.owners.setdefault(alias, set()).add(student)
            if number := listed.aliases.get(MOODLE_PARTICIPANT):
                own = found.arrival.run, number
                self.sent_in_run[own] = max(self.sent_in_run.get(own, sent), sent, key=_order)
                for key in (MOODLE_PARTICIPANT, number), ("student", student or ""):
                    self.sent[key] = max(self.sent.get(key, sent), sent, key=_order)
        return True

    def owner(self, kind: str, number: str) -> str | None:
        owners = self.owners.get((kind, number), set())
        return min(owners) if len(owners) == 1 else None

    def dated(self, submission: Submission) -> Submission:
        """With the time, the late mark and the extension that a worksheet records for it."""
        if sent := self._sent(submission):
            return replace(
                submission,
                submitted=submission.submitted or sent.time,
                late=submission.late or sent.late,
                extension=sent.extension,
            )
        return submission

    @property
    def deadlines(self) -> dict[str, datetime]:
        """By student, also for those who have handed in nothing yet."""
        given = {student: sent.extension for (kind, student), sent in self.sent.items() if kind == "student"}
        return {student: own.until for student, own in sorted(given.items()) if student and own and own.until}

    def sent_with(self, submission: Submission, run: str) -> WorksheetRow | None:
        """The row for an upload in a worksheet of that run, if it was submitted at a known time."""
        upload = upload_in(submission.file.split("/"))
        sent = self.sent_in_run.get((run, upload.account.number)) if upload else None
        return sent if sent and sent.time and not sent.draft else None

    def attention(self, submissions: Iterable[Submission]) -> Iterator[OpenItem]:
        """Drafts, and worksheets whose participant numbers are not those of the files."""
        misfits: dict[str, list[str]] = {}
        for submission in submissions:
            if sent := self._sent(submission):
                if sent.draft and not submission.review:
                    yield OpenItem(
                        submission.file, _DRAFT, submission.student, "remark", hand_ins=(submission.hand_in,)
                    )
            elif other := self.sent.get(("student", submission.student)):
                misfits.setdefault(other.worksheet, []).append(submission.student)
        for worksheet, students in misfits.items():
            yield OpenItem(
                worksheet,
                "This seems to be another assignment's worksheet: its participant numbers differ from the"
                f" zip's for {some_of(students)}. Its times were not used for them."
                " Download the worksheet from the same assignment as the zip.",
            )

    def _sent(self, submission: Submission) -> WorksheetRow | None:
        if not self.sent:
            return None
        upload = upload_in(submission.file.split("/"))
        if upload and upload.account.kind == MOODLE_PARTICIPANT:
            return self.sent.get((MOODLE_PARTICIPANT, upload.account.number))
        return self.sent.get(("student", submission.student))


def _read_list(found: Found) -> tuple[str, list[tuple[Student, WorksheetRow]]] | None:
    """The kind of its accounts, and its rows. None if it is no such list."""
    grid = grids_in(found.content)[0]
    index = find_header(grid) or 0
    header, body = grid.rows[index], grid.rows[index + 1 :]
    is_canvas = platforms.is_canvas(header)
    if not is_canvas and not platforms.is_worksheet(header, body):
        return None
    listed, columns = list_students(grid), platforms.worksheet_columns(header)
    times = read_times([entry.row.cell(columns.submitted) for entry in listed])
    statuses = [entry.row.cell(columns.status) for entry in listed]
    extensions = moodle_status.extensions(statuses, [entry.row.cell(columns.due) for entry in listed])
    rows = []
    for entry, time, status, extension in zip(listed, times, statuses, extensions, strict=True):
        sent = WorksheetRow(
            found.place.file,
            time[0] if len(set(time)) == 1 else None,
            moodle_status.is_late(status),
            moodle_status.is_draft(status),
            extension,
        )
        rows.append((entry.student, sent))
    return CANVAS_ID if is_canvas else MOODLE_PARTICIPANT, rows


def _order(sent: WorksheetRow) -> tuple[object, ...]:
    """Of two worksheets, the one that seems the newer comes last."""
    times = sent.time, sent.extension.until if sent.extension else None
    seconds = [time.timestamp() if time else 0 for time in times]
    return *seconds, bool(sent.extension), not sent.draft, sent.late, sent.worksheet
