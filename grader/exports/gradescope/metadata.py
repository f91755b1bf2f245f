"""`submission_metadata.json`: who handed in, and when, by Gradescope's own record."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ConfigDict

from grader.exports.gradescope.options import Visibility
from grader.exports.gradescope.uploads import EarlierUpload
from grader.submission.records import Extension
from grader.tables.ids import id_key
from grader.tables.records import Student
from grader.tables.register import Register


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Dates(_Record):
    due_date: AwareDatetime | None = None
    late_due_date: AwareDatetime | None = None

    @property
    def closing(self) -> datetime | None:
        return max(filter(None, [self.due_date, self.late_due_date]), default=None)


class User(_Record):
    email: str | None = None
    sid: str | None = None
    assignment: Dates | None = None  # with this user's extension


class ExtraData(_Record):
    uploads: tuple[EarlierUpload, ...] | None = None


class PreviousResults(_Record):
    extra_data: ExtraData | None = None


class Previous(_Record):
    submission_time: AwareDatetime
    results: PreviousResults | None = None


class Metadata(_Record):
    created_at: AwareDatetime | None = None
    assignment: Dates | None = None
    users: tuple[User, ...] = ()
    previous_submissions: tuple[Previous, ...] = ()

    @property
    def extension(self) -> Extension | None:
        """Granted on Gradescope."""
        usual, own = (dates.due_date for dates in self._dates())
        return Extension(own.isoformat(), own) if usual and own and own > usual else None

    @property
    def uploads(self) -> Sequence[EarlierUpload] | None:
        """As the run before this one stored them. None if it failed to, so that they are unknown."""
        if not self.previous_submissions:
            return ()
        results = max(self.previous_submissions, key=lambda previous: previous.submission_time).results
        return results.extra_data.uploads if results and results.extra_data else None

    def visibility(self, wanted: Visibility, extended: datetime | None) -> Visibility:
        """A student who may hand in after the others must not get the keys when they do."""
        usual, own = (dates.closing for dates in self._dates())
        if usual and extended and not extended.tzinfo:
            extended = extended.replace(tzinfo=usual.tzinfo)
        has_longer = usual and any(time and time > usual for time in (own, extended))
        return "after_published" if wanted == "after_due_date" and has_longer else wanted

    def _dates(self) -> tuple[Dates, Dates]:
        return self.assignment or Dates(), self.users[0].assignment or Dates()


def load_metadata(path: Path) -> Metadata:
    return Metadata.model_validate_json(path.read_bytes())


def identify(user: User, students: Sequence[Student]) -> str | None:
    """Never by name, which a user may change, nor where the address and the SID are two students'."""
    register, email, sid = Register(students), id_key(user.email or ""), user.sid or ""
    by_address = {s.id for s in students if email and email in (id_key(s.id), id_key(s.email))}
    by_sid = register.same_as(Student(sid)) if sid.strip() and "@" not in sid else None
    found = by_address | ({by_sid} if by_sid else set())
    # anna@ another domain is not the anna@ of the roster.
    if not found and (local := register.by_id(email.partition("@")[0])):
        known = id_key(register.students[local].email)
        found = {local} if not known or known.partition("@")[2] == email.partition("@")[2] else set()
    return found.pop() if len(found) == 1 else None
