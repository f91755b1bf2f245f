"""Every file in some folders and zips. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import re
import stat
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import IO

from grader.common import limits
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
_ASSIGNMENTS_OWN = {"assignment.toml", "overrides.csv", "handouts", "private", "results"}
_LINK = "This is a link, and links are not followed."
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Place:
    file: str  # as the instructor is told it
    names: tuple[str, ...]  # of the folders and zips on the way, outermost first, and of the file itself
    is_readme: bool = False  # never for a file that the instructor named

    def inside(self, *names: str) -> "Place":
        file = "/".join(filter(None, [self.file, *names]))
        return Place(file, (*self.names, *names), bool(_README.fullmatch(names[-1])))


@dataclass(frozen=True)
class Found:
    place: Place
    content: bytes = b""
    fault: str | None = None  # why there is no content


class Fingerprint:
    """Of the names and contents of some files, in whatever order they come."""

    def __init__(self, files: Iterable[Found] = ()) -> None:
        self._sum = 0
        for found in files:
            self.add(found)

    def add(self, found: Found) -> None:
        # A checkout on another system may have other line ends.
        content = found.content.replace(b"\r\n", b"\n")
        self._sum += int.from_bytes(sha256(f"{found.place.file!a}".encode() + content).digest())

    def __str__(self) -> str:
        return f"{self._sum % 2**64:016x}"


@dataclass
class _Allowance:
    """What is left for one zip together with the zips inside it."""

    entries: int = limits.ZIP_ENTRIES
    size: int = limits.ZIP_EXPANDED_BYTES


def search(paths: Sequence[Path]) -> Iterator[Found]:
    """The paths themselves may be links, since the instructor named them."""
    if absent := [path for path in paths if not path.exists()]:
        raise GraderError(f"{absent[0]}: there is no such file or folder.")
    real = {path.resolve(): path for path in sorted(paths)}
    roots = [path for target, path in real.items() if real.keys().isdisjoint(target.parents)]
    for path in roots:
        whole = Path(os.path.abspath(path))
        if path.is_dir():
            yield from _in_folder(path, Place(path.as_posix() if len(roots) > 1 else "", (whole.name,)))
        else:
            shown = path.as_posix() if len(roots) > 1 else path.name
            yield from _on_disk(str(path), Place(shown, (whole.parent.name, whole.name)))


def _in_folder(root: Path, place: Place) -> Iterator[Found]:
    waiting = [(str(root), place)]
    while waiting:
        folder, place = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if not _LITTER.fullmatch(entry.name)]
        except OSError as error:
            yield Found(place, fault=f"The folder cannot be opened: {error.strerror}.")
            continue
        if any(entry.name == "assignment.toml" for entry in entries):
            # Its templates and its table of grades would pass for answers.
            entries = [entry for entry in entries if entry.name not in _ASSIGNMENTS_OWN]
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


def _on_disk(path: str, place: Place) -> Iterator[Found]:
    name = place.names[-1]
    try:
        if fault := _reason_not_to_open(name, 0 if _is_zip(name) else os.path.getsize(path)):
            yield Found(place, fault=fault)
            return
        with open(path, "rb") as file:
            yield from _in_zip(file, place, _Allowance(), 1) if _is_zip(name) else [Found(place, file.read())]
    except OSError as error:
        yield Found(place, fault=f"The file cannot be opened: {error.strerror}.")


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _reason_not_to_open(name: str, size: int) -> str | None:
    if refusal := foreign.by_name(name):
        return str(refusal)
    limit = limits.ZIP_INNER_BYTES if _is_zip(name) else limits.ANSWER_FILE_BYTES
    return str(too_large(limit)) if size > limit else None


def _in_zip(file: IO[bytes], place: Place, allowance: _Allowance, depth: int) -> Iterator[Found]:
    if depth > limits.ZIP_NESTING:
        yield Found(place, fault=f"Zips are nested deeper than the limit of {limits.ZIP_NESTING}.")
        return
    try:
        archive = open_zip(file)
        members = _members(archive, place, allowance, depth)
    except UnreadableFile as error:
        yield Found(place, fault=str(error))
        return
    if all(inner.is_readme for _, inner, _ in members):
        yield Found(place, fault=f"The zip holds {'only a README' if members else 'no files'}.")
    for member, inner, fault in members:
        try:
            content = b"" if fault else read_member(archive, member)
        except UnreadableFile as error:
            content, fault = b"", str(error)
        if not fault and _is_zip(inner.names[-1]):
            yield from _in_zip(io.BytesIO(content), inner, allowance, depth + 1)
        else:
            yield Found(inner, content, fault)


def _members(
    archive: zipfile.ZipFile, place: Place, allowance: _Allowance, depth: int
) -> list[tuple[zipfile.ZipInfo, Place, str | None]]:
    """Each file, and any reason not to read it. A zip that is refused uses none of the allowance."""
    if len(archive.infolist()) > allowance.entries:
        raise too_many_entries()
    members: list[tuple[zipfile.ZipInfo, Place, str | None]] = []
    for member in archive.infolist():
        path = _member_path(member)
        names = [name for name in path.split("/") if name not in ("", ".")]
        if not names or path.endswith("/") or any(map(_LITTER.fullmatch, names)):
            continue
        if ".." in names or re.match("/|[A-Za-z]:/", path):
            # Its path says nothing trustworthy about whose it is.
            outside = Place(f"{place.file}/{path}", (*place.names, ""))
            members.append((member, outside, "The path leads out of the zip, and is not followed."))
            continue
        fault = _LINK if stat.S_ISLNK(member.external_attr >> 16) else None
        members.append(
            (member, place.inside(*names), fault or _reason_not_to_open(names[-1], member.file_size))
        )
    # An inner zip is charged for what is read from it, not for the PDFs that it also holds.
    sizes = [m.file_size - m.compress_size * _is_zip(m.filename) for m, _, fault in members if not fault]
    size = sum(max(0, each) for each in sizes)
    if depth > 1 and size > limits.ZIP_INNER_BYTES:
        raise expands_too_far(limits.ZIP_INNER_BYTES)
    if size > allowance.size:
        raise expands_too_far(limits.ZIP_EXPANDED_BYTES)
    allowance.size -= size
    allowance.entries -= len(archive.infolist())
    return sorted(members, key=lambda member: member[1].file)


def _member_path(member: zipfile.ZipInfo) -> str:
    path = member.filename.replace("\\", "/")
    if member.flag_bits & _UTF8_NAME:
        return path
    try:
        # macOS writes UTF-8 names without saying so.
        return path.encode("cp437").decode()
    except UnicodeError:
        return path
