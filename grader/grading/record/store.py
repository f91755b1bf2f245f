"""Adding to the record and reading it. Any number of threads and processes may add at once, with no lock."""

import re
import secrets
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter

from grader.assignment.privacy import keep_private
from grader.assignment.versioned import FORMAT, load_stored, sealed
from grader.common.digests import file_digest, short_id
from grader.common.errors import GraderError
from grader.common.storage import DRAFTS, locked, write_whole
from grader.grading.record.entries import Decision, RecordEntry

RECORD = "record"
HAND_INS, DECISIONS, COPIES = "hand-ins", "decisions", "files"
CONTENTS = "contents.txt"
RESTORE = "Restore it from a backup or from version control."
ABANDONED_AFTER_SECONDS = 3600

_STAMP = "%Y%m%dT%H%M%S.%fZ"
_ENTRY_ID = re.compile(r"\d{8}T\d{6}\.\d{6}Z")
_ATTRIBUTES = f"{COPIES}/* -text\n{CONTENTS} merge=union\n"


@dataclass(frozen=True)
class Record:
    folder: Path  # the assignment's
    entries: tuple[RecordEntry, ...] = ()  # the earliest first

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        return tuple(decision for entry in self.entries for decision in entry.decisions)

    def plus(self, entry: RecordEntry) -> "Record":
        return replace(self, entries=(*self.entries, entry))


class _Clock:
    """Never gives a time twice or goes back, even if the computer's clock does."""

    def __init__(self) -> None:
        self._lock, self._last = threading.Lock(), datetime.min.replace(tzinfo=UTC)

    def after(self, latest: datetime | None) -> datetime:
        with self._lock:
            earliest = max(self._last, latest or self._last) + timedelta(microseconds=1)
            self._last = max(datetime.now(UTC), earliest)
            return self._last


_CLOCK = _Clock()


@cache
def _adapter() -> TypeAdapter[RecordEntry]:
    return TypeAdapter(RecordEntry)


def new_entry(by: str = "", *, after: Record | None = None) -> RecordEntry:
    """An empty one, later than all of the record `after`."""
    now = _CLOCK.after(after.entries[-1].time.astimezone(UTC) if after and after.entries else None)
    return RecordEntry(FORMAT, f"{now.strftime(_STAMP)}-{secrets.token_hex(3)}", now.astimezone(), by)


def with_decisions(entry: RecordEntry, decisions: Iterable[Decision]) -> RecordEntry:
    stamped = (
        replace(decision, id=short_id(entry.id, position), time=entry.time, by=decision.by or entry.by)
        for position, decision in enumerate(decisions)
    )
    return replace(entry, decisions=tuple(stamped))


def append(folder: Path, entry: RecordEntry) -> None:
    """The entry is safely on the disk when this returns."""
    content = sealed(_adapter().dump_json(entry, indent=1, exclude_defaults=True))
    write_whole(_prepared(folder) / _name(entry), content, durable=True)


def record_locked(folder: Path) -> AbstractContextManager[None]:
    """For the few writers whose entry depends on what the record already holds."""
    (folder / RECORD).mkdir(exist_ok=True)
    return locked(folder / RECORD)


def keep_copy(folder: Path, name: str, content: bytes) -> str:
    """Returns its path from `folder`. Of the name only the ending is used, and only if it is a plain one."""
    suffix = PurePosixPath(name).suffix.lower()
    copy = f"{COPIES}/{file_digest(content)}{suffix if re.fullmatch(r'[.][a-z0-9]{1,5}', suffix) else ''}"
    path = _prepared(folder) / copy
    if not path.exists() or path.read_bytes() != content:
        write_whole(path, content, durable=True)
    return f"{RECORD}/{copy}"


def read_copy(folder: Path, copy: str) -> bytes:
    path = folder / RECORD / COPIES / PurePosixPath(copy).name
    if not path.is_file() or file_digest(content := path.read_bytes()) != path.stem:
        raise GraderError(f"{path} is missing or damaged, and holds a student's work. {RESTORE}")
    return content


def entry_names(folder: Path, pattern: str = "*") -> list[str]:
    """Their paths from `record/`, the earliest first."""
    paths = (
        path for kind in (HAND_INS, DECISIONS) for path in (folder / RECORD / kind).glob(f"{pattern}.json")
    )
    found = sorted((path.name, path.parent.name) for path in paths if _ENTRY_ID.match(path.name))
    return [f"{kind}/{name}" for name, kind in found]


def decision_files(folder: Path) -> list[Path]:
    """All that another copy of the folder needs to apply the same decisions."""
    return [folder / RECORD / name for name in entry_names(folder) if name.startswith(DECISIONS)]


def load_entries(folder: Path, names: Sequence[str]) -> tuple[RecordEntry, ...]:
    entries = (load_stored(folder / RECORD / name, _adapter(), RESTORE) for name in names)
    # By id, so that a second copy of a file, as a backup program may leave, does not count twice.
    return tuple({entry.id: entry for entry in entries}.values())


def load_record(folder: Path) -> Record:
    listed, names = _listed(folder), entry_names(folder)
    if lost := sorted(listed - set(names)):
        raise GraderError(
            f"{folder / RECORD / lost[0]} is missing, and grades may depend on it. {RESTORE}\n"
            f"If it is lost for good, delete its line in {folder / RECORD / CONTENTS}."
        )
    return Record(folder, load_entries(folder, names))


def tidy(record: Record) -> None:
    """List the entries, so that the loss of one is noticed, and remove what killed writers left."""
    root, listed = record.folder / RECORD, _listed(record.folder)
    names = set(map(_name, record.entries))
    if names - listed:
        write_whole(root / CONTENTS, "".join(f"{name}\n" for name in sorted(names | listed)))
    for draft in root.glob(f"**/{DRAFTS}"):
        try:
            if draft.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
                draft.unlink()
        except FileNotFoundError:  # its writer has just finished
            continue


def student_tag(student: str) -> str:
    """What ends the names of a student's own entries, so that they are found without reading the rest."""
    return student if re.fullmatch(r"[a-z0-9]{1,20}", student) else short_id(student)


def _name(entry: RecordEntry) -> str:
    students = {hand_in.student for hand_in in entry.hand_ins}
    tag = f"-{student_tag(min(students))}" if len(students) == 1 else ""
    return f"{DECISIONS if entry.decisions else HAND_INS}/{entry.id}{tag}.json"


def _listed(folder: Path) -> set[str]:
    path = folder / RECORD / CONTENTS
    lines = path.read_text("utf-8", errors="replace").split() if path.exists() else []
    return {line for line in lines if line.endswith(".json")}


def _prepared(folder: Path) -> Path:
    root = folder / RECORD
    if not (root / ".gitattributes").exists():
        keep_private(folder)
        for kind in HAND_INS, DECISIONS:
            (root / kind).mkdir(parents=True, exist_ok=True)
        write_whole(root / ".gitattributes", _ATTRIBUTES, durable=True)
    return root
