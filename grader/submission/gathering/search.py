"""Every file in a folder or a zip. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from grader.common import limits
from grader.common.digests import file_digest
from grader.common.errors import GraderError
from grader.submission.containers import foreign
from grader.tables.archives import expands_too_far, open_zip, read_member, too_many_entries
from grader.tables.grid import UnreadableFile, too_large

_LITTER = re.compile(
    r"\.(?!\.?$).*|__macosx|__pycache__|thumbs\.db|desktop\.ini|icon\r|~\$.*|.*~|.*\.rproj"
    r"|licen[cs]e(?:\.\w+)?",
    re.IGNORECASE | re.DOTALL,
)
_README = re.compile(r"readme(?:\.\w+)?", re.IGNORECASE)
_ASSIGNMENTS_OWN = re.compile(
    r"assignment\.toml|overrides\..*|handouts|private|record|results", re.IGNORECASE
)
_LINK = "This is a link, and links are not followed."
_CROWDED = (
    f"The zip unpacks to more than the limit of {limits.ZIP_EXPANDED_BYTES // limits.MEGABYTE} MB,"
    " so its largest files are not read. Unpack this one, and grade it by itself."
)
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class FilePlace:
    file: str  # as the instructor is told it
    names: tuple[str, ...]  # of the folders and zips on the way, outermost first, and of the file itself
    is_readme: bool = False  # never for a file that the instructor named

    def inside(self, *names: str) -> "FilePlace":
        file = "/".join(filter(None, [self.file, *names]))
        return FilePlace(file, (*self.names, *names), bool(_README.fullmatch(names[-1])))


_Member = tuple[zipfile.ZipInfo, FilePlace, str | None]  # with any reason not to read it


@dataclass(frozen=True)
class Arrival:
    """How a file came into the record."""

    run: str = ""  # a later one sorts later
    received: datetime | None = None
    source: str = ""
    place: str = ""  # the same for each version of a file
    version: int = 0  # how many were saved there before it
    is_current: bool = True  # false once another version has been saved over it
    among_others: bool = False  # it came in a zip, or with other files
    copy: str = ""  # where a file that is no plain text is kept, from the assignment's folder


@dataclass(frozen=True)
class Found:
    place: FilePlace
    content: bytes = b""
    fault: str | None = None  # why there is no content
    digest: str = ""  # also of a file that is not read
    origin: str = ""  # the file on disk that it is, or lies in
    # The bytes of a file that is not read, for keeping a copy. Only until the search goes on.
    fetch: Callable[[], bytes] | None = field(default=None, compare=False)
    arrival: Arrival = field(default_factory=Arrival)


@dataclass
class _Allowance:
    """What is left for one zip together with the zips inside it."""

    entries: int
    size: int

    def takes(self, size: int, entries: int = 0) -> bool:
        """Large files never get the last quarter, so that one student's cannot crowd out the class."""
        large = size > limits.MEGABYTE or entries > limits.ZIP_ENTRIES // 100
        spare = (limits.ZIP_EXPANDED_BYTES // 4, limits.ZIP_ENTRIES // 4) if large else (0, 0)
        if size > self.size - spare[0] or entries > self.entries - spare[1]:
            return False
        self.size -= size
        self.entries -= entries
        return True


def search(path: Path, *, leave_out: Path | None = None) -> Iterator[Found]:
    """The path itself may be a link, since the instructor named it."""
    if not path.exists():
        raise GraderError(f"{path}: there is no such file or folder.")
    whole = Path(os.path.abspath(path))
    name = _printable(whole.name)
    if path.is_dir():
        return _in_folder(path, FilePlace("", (name,)), leave_out)
    return _on_disk(str(path), FilePlace(name, (_printable(whole.parent.name), name)))


def _in_folder(root: Path, place: FilePlace, leave_out: Path | None) -> Iterator[Found]:
    waiting = [(str(root), place)]
    while waiting:
        folder, place = waiting.pop()
        if leave_out and Path(folder).resolve() == leave_out.resolve():
            continue
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if not _LITTER.fullmatch(entry.name)]
        except OSError as error:
            yield Found(place, fault=f"The folder cannot be opened: {error.strerror}.")
            continue
        if any(entry.name == "assignment.toml" for entry in entries):
            # Its templates and its table of grades would pass for answers.
            entries = [entry for entry in entries if not _ASSIGNMENTS_OWN.fullmatch(entry.name)]
        for entry in entries:
            inner = place.inside(_printable(entry.name))
            if entry.is_symlink():
                yield Found(inner, fault=_LINK)
            elif entry.is_dir():
                waiting.append((entry.path, inner))
            elif entry.is_file():
                yield from _on_disk(entry.path, inner)
            else:
                yield Found(inner, fault="This is not an ordinary file.")


def _printable(name: str) -> str:
    """A name that is not UTF-8 could not be written into the results."""
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def _on_disk(path: str, place: FilePlace) -> Iterator[Found]:
    name = place.names[-1]
    try:
        size = os.path.getsize(path)
        if fault := _reason_not_to_open(name, 0 if _is_zip(name) else size):
            if size > limits.KEPT_FILE_BYTES:
                yield Found(place, b"", fault, str(size), place.file)
            else:
                fetch = Path(path).read_bytes
                yield Found(place, b"", fault, file_digest(fetch()), place.file, fetch)
            return
        with open(path, "rb") as file:
            if _is_zip(name):
                allowance = _Allowance(limits.ZIP_ENTRIES, limits.ZIP_EXPANDED_BYTES)
                yield from (replace(each, origin=place.file) for each in _in_zip(file, place, allowance, 1))
            else:
                yield _read(place, file.read())
    except OSError as error:
        yield Found(place, fault=f"The file cannot be opened: {error.strerror}.")


def _read(place: FilePlace, content: bytes) -> Found:
    return Found(place, content, None, file_digest(content), place.file)


def _unread_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, place: FilePlace, fault: str) -> Found:
    # What unpacks to many times its size is no photograph or document, and could fill the disk.
    worth_keeping = member.file_size <= min(limits.KEPT_FILE_BYTES, 20 * member.compress_size)
    fetch = partial(read_member, archive, member) if worth_keeping and fault != _LINK else None
    return Found(place, b"", fault, f"{member.CRC:08x}-{member.file_size}", fetch=fetch)


def for_instructor(fault: object) -> str:
    """Why a file cannot be read. What follows the first sentence of that is meant for its maker."""
    cause, stop, advice = str(fault).partition(". ")
    return f"{cause}. Tell the sender: “{advice}”" if stop else cause


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _reason_not_to_open(name: str, size: int) -> str | None:
    if refusal := foreign.by_name(name):
        return for_instructor(refusal)
    limit = limits.ZIP_INNER_BYTES if _is_zip(name) else limits.ANSWER_FILE_BYTES
    return str(too_large(limit)) if size > limit else None


def _in_zip(file: IO[bytes], place: FilePlace, allowance: _Allowance, depth: int) -> Iterator[Found]:
    if depth > limits.ZIP_NESTING:
        yield Found(place, fault=f"Zips are nested deeper than the limit of {limits.ZIP_NESTING}.")
        return
    try:
        archive = open_zip(file)
        members = _members(archive, place, allowance, depth)
    except UnreadableFile as error:
        yield Found(place, fault=for_instructor(error))
        return
    if all(inner.is_readme for _, inner, _ in members):
        yield Found(place, fault=f"The zip holds {'only a README' if members else 'no files'}.")
    for member, inner, fault in members:
        try:
            content = b"" if fault else read_member(archive, member)
        except UnreadableFile as error:
            content, fault = b"", for_instructor(error)
        if not fault and _is_zip(inner.names[-1]):
            yield from _in_zip(io.BytesIO(content), inner, allowance, depth + 1)
        else:
            yield _read(inner, content) if not fault else _unread_member(archive, member, inner, fault)


def _members(archive: zipfile.ZipFile, place: FilePlace, allowance: _Allowance, depth: int) -> list[_Member]:
    """Each file, and any reason not to read it."""
    if depth > 1 and not allowance.takes(0, len(archive.infolist())):
        raise too_many_entries()
    members: list[_Member] = []
    for member in archive.infolist():
        path = _member_path(member)
        names = [name for name in path.split("/") if name not in ("", ".")]
        if not names or path.endswith("/") or any(map(_LITTER.fullmatch, names)):
            continue
        if ".." in names or re.match("/|[A-Za-z]:/", path):
            # Its path says nothing trustworthy about whose it is.
            outside = FilePlace(f"{place.file}/{path}", (*place.names, ""))
            members.append((member, outside, "The path leads out of the zip, and is not followed."))
            continue
        fault = _LINK if stat.S_ISLNK(member.external_attr >> 16) else None
        members.append(
            (member, place.inside(*names), fault or _reason_not_to_open(names[-1], member.file_size))
        )
    return sorted(_within(members, allowance, depth), key=lambda member: member[1].file)


def _within(members: list[_Member], allowance: _Allowance, depth: int) -> Iterator[_Member]:
    """A student's zip is taken whole or refused. Of a class's zip only the largest files are refused."""
    if depth > 1:
        size = sum(map(_size, members))
        if size > limits.ZIP_INNER_BYTES:
            raise expands_too_far(limits.ZIP_INNER_BYTES)
        if not allowance.takes(size):
            raise expands_too_far(limits.ZIP_EXPANDED_BYTES)
        yield from members
        return
    for member in sorted(members, key=_size):
        yield member if allowance.takes(_size(member)) else (*member[:2], _CROWDED)


def _size(member: _Member) -> int:
    """An inner zip is charged for what is read from it, not for the PDFs that it also holds."""
    info, _, fault = member
    return 0 if fault else max(0, info.file_size - info.compress_size * _is_zip(info.filename))


def _member_path(member: zipfile.ZipInfo) -> str:
    path = member.filename.replace("\\", "/")
    if member.flag_bits & _UTF8_NAME:
        return path
    try:
        # macOS writes UTF-8 names without saying so.
        return path.encode("cp437").decode()
    except UnicodeError:
        return path
