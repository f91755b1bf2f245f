"""Hand-ins that come in no file: typed in a browser, or typed in from paper."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.common import limits
from grader.common.digests import digest, short_id
from grader.common.errors import GraderError
from grader.grading.record.entries import RecordEntry, TypedHandIn
from grader.grading.record.store import (
    append,
    entry_names,
    keep_copy,
    load_entries,
    new_entry,
    record_locked,
    student_tag,
)
from grader.submission.answers import Entry
from grader.submission.gathering.accounts import upload_in
from grader.submission.gathering.handins import HandIn
from grader.submission.gathering.ownership import CandidateHandIn
from grader.submission.gathering.search import Arrival
from grader.submission.records import AnswerFile, Attachment

BROWSER, PAPER = "browser", "paper"


class NoAttemptsLeft(GraderError):
    pass


@dataclass(frozen=True)
class Receipt:
    id: str
    received: datetime
    hand_in: TypedHandIn
    by: str = ""
    run: str = ""  # the id of its entry

    @property
    def counts_from(self) -> datetime:
        """A draft that staff hand in counts from when it was saved."""
        return self.hand_in.submitted or self.received


def add_hand_in(
    folder: Path,
    student: str,
    typed: Mapping[str, str],
    *,
    source: str = BROWSER,
    by: str = "",
    attachments: Sequence[Attachment] = (),
    sheet: str = "",
    submitted: datetime | None = None,
) -> Receipt:
    """Keep answers, by part id. They are on the disk when this returns, and count at the next grading.

    A deadline is held against the time of a hand-in from the browser, and against no other. `submitted`
    takes the place of that time, and `sheet` is the code of the sheet that was answered. A hand-in from the
    browser names all its files, so one that it leaves out is withdrawn.
    """
    entry = new_entry(by)
    submitted = submitted or (entry.time if source == BROWSER else None)
    hand_in = TypedHandIn(student, storable(typed), source, submitted, tuple(attachments), sheet=sheet)
    return _added(folder, entry, hand_in)


def add_check(
    folder: Path,
    student: str,
    typed: Mapping[str, str],
    attempts: int,
    *,
    sheet: str = "",
    members: Sequence[str] = (),
) -> Receipt:
    """Use one of the `attempts` that the student shares with any `members` of a group.

    The answers are kept, and not graded.
    """
    with record_locked(folder):
        if (
            sum(each.hand_in.is_check for each in receipts_on(folder, members or [student], sheet))
            >= attempts
        ):
            raise NoAttemptsLeft(f"All {attempts} attempts have been used.")
        check = TypedHandIn(student, storable(typed), BROWSER, is_check=True, sheet=sheet)
        return _added(folder, new_entry(), check)


def keep_attachment(folder: Path, part: str, name: str, content: bytes) -> Attachment:
    """It counts once a hand-in names it."""
    if len(content) > limits.KEPT_FILE_BYTES:
        raise GraderError(
            f"The file is larger than the limit of {limits.KEPT_FILE_BYTES // limits.MEGABYTE} MB."
        )
    return Attachment(part, _whole(name[:200]), keep_copy(folder, name, content))


def receipts_of(folder: Path, student: str) -> list[Receipt]:
    """One student's typed hand-ins and checks, the earliest first, without reading the rest of the record."""
    entries = load_entries(folder, entry_names(folder, f"*-{student_tag(student)}"))
    return [receipt for receipt in receipts(entries) if receipt.hand_in.student == student]


def receipts_on(folder: Path, students: Sequence[str], sheet: str) -> list[Receipt]:
    """Those of several students, without any for another sheet than the one with this code."""
    return on_sheet((receipt for student in students for receipt in receipts_of(folder, student)), sheet)


def on_sheet(found: Iterable[Receipt], sheet: str) -> list[Receipt]:
    """The earliest first."""
    return sorted((each for each in found if each.hand_in.sheet in ("", sheet)), key=lambda each: each.run)


def receipts(entries: Sequence[RecordEntry]) -> Iterator[Receipt]:
    for entry in entries:
        for position, hand_in in enumerate(entry.hand_ins):
            yield Receipt(short_id(entry.id, "hand-in", position), entry.time, hand_in, entry.by, entry.id)


def sheets_typed_in(entries: Sequence[RecordEntry]) -> dict[str, str]:
    """By student, the code on their latest one. Only that tells which version of a quiz they had."""
    return {each.hand_in.student: each.hand_in.sheet for each in receipts(entries)}


def entries_of(typed: Mapping[str, str]) -> tuple[Entry, ...]:
    return tuple(Entry(label, text, 0) for label, text in typed.items())


def candidate(receipt: Receipt) -> CandidateHandIn:
    typed = receipt.hand_in
    file = typed.file or f"{typed.source}, {receipt.received:%Y-%m-%d %H:%M:%S}"
    entries = entries_of(typed.answers)
    content = AnswerFile(
        typed.student or None,
        typed.sheet or None,
        entries=entries,
        times=(typed.submitted,) if typed.submitted else (),
    )
    names, arrival = tuple(file.split("/")), Arrival(receipt.run, receipt.received, typed.source, receipt.id)
    own_digest = digest(typed.answers, typed.file)
    hand_in = HandIn(file, names, upload_in(names), content, typed.fault, receipt.id, own_digest, arrival)
    students = (typed.student,) * bool(typed.student)
    attachments = typed.attachments if typed.attachments or typed.source == BROWSER else None
    hand_in = replace(hand_in, is_typed=True, marked_late=typed.late, attachments=attachments)
    return CandidateHandIn(hand_in, students, typed.student or None)


def unenrolled(typed: CandidateHandIn) -> CandidateHandIn:
    return CandidateHandIn(typed.hand_in, (), doubt=f"The student `{typed.holder}` is not on the roster.")


def _added(folder: Path, entry: RecordEntry, hand_in: TypedHandIn) -> Receipt:
    entry = replace(entry, hand_ins=(hand_in,))
    append(folder, entry)
    return next(receipts([entry]))


def storable(typed: Mapping[str, str]) -> dict[str, str]:
    if sum(len(part) + len(text) for part, text in typed.items()) > limits.ANSWER_FILE_BYTES:
        raise GraderError(
            f"The answers are longer than the limit of {limits.ANSWER_FILE_BYTES // limits.MEGABYTE} MB."
        )
    return {_whole(part): _whole(text).strip() for part, text in typed.items() if text.strip()}


def _whole(text: str) -> str:
    """Without half a surrogate pair, which a browser can send and no file can hold."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()
