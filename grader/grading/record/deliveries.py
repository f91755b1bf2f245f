"""Files that were handed in: taking new ones into the record, and finding those that count in it."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.common.digests import digest
from grader.grading.record.entries import SUBMISSIONS, Delivery, KeptFile, RecordEntry
from grader.grading.record.store import RECORD, Record, keep_copy, read_copy
from grader.submission.gathering.search import Arrival, FilePlace, Found, search
from grader.tables.grid import UnreadableFile

LONGEST_INLINE = 100_000


@dataclass
class SavedFile:
    """All that was saved under one name, followed through any renaming."""

    place: str
    saved: list[tuple[KeptFile, Arrival]] = field(default_factory=list)
    removed: RecordEntry | None = None  # the one that found it gone

    @property
    def latest(self) -> KeptFile:
        return self.saved[-1][0]


class KeptFiles:
    """The files of a record, by source and name."""

    def __init__(self, record: Record) -> None:
        self._folder = record.folder
        self.all: list[SavedFile] = []
        self._named: dict[str, dict[str, SavedFile]] = {}
        for entry in record.entries:
            self.add(entry)

    @property
    def sources(self) -> list[str]:
        return list(self._named)

    def add(self, entry: RecordEntry) -> None:
        count = sum(len(delivery.files) for delivery in entry.deliveries)
        for delivery in entry.deliveries:
            named = self._named.setdefault(delivery.source, {})
            leaving = [named[file] for file in delivery.gone if file in named and not named[file].removed]
            for versions in leaving:
                versions.removed = entry
            renamed = {versions.latest.digest: versions for versions in leaving if versions.latest.digest}
            for kept in delivery.files:
                arrival = Arrival(entry.id, entry.time, delivery.source, copy=kept.copy)
                self._save(kept, replace(arrival, among_others=count > 1 or bool(kept.in_zip)), renamed)

    def _save(self, kept: KeptFile, arrival: Arrival, renamed: dict[str, SavedFile]) -> None:
        named = self._named[arrival.source]
        versions = named.get(kept.file)
        if versions and _same(versions.latest, kept):  # put back, or taken in by two checkouts
            versions.removed = None
            return
        if versions is None or versions.removed:
            if versions := renamed.pop(kept.digest, None):
                named.pop(versions.latest.file, None)
                versions.removed = None
            else:
                versions = SavedFile(str(len(self.all)))
                self.all.append(versions)
            named[kept.file] = versions
        versions.saved.append((kept, replace(arrival, place=versions.place, version=len(versions.saved))))

    def standing(self) -> Iterator[Found]:
        return (found for versions in self.all if not versions.removed for found in self.opened(versions))

    def opened(self, versions: SavedFile) -> Iterator[Found]:
        for kept, arrival in versions.saved:
            content = "".join(kept.lines).encode()
            if kept.copy and not kept.fault:
                content = read_copy(self._folder, kept.copy)
            place = FilePlace(kept.file, kept.names, kept.is_readme)
            dated = arrival if kept is versions.latest else replace(arrival, is_current=False)
            yield Found(place, content, kept.fault, kept.digest, arrival=dated)

    def is_new(self, source: str, found: Found | KeptFile, file: str) -> bool:
        versions = self._named.get(source, {}).get(file)
        return versions is None or bool(versions.removed) or not _same(versions.latest, found)

    def has_seen(self, found: Found) -> bool:
        """As any version of that file in `submissions/`."""
        versions = self._named.get(SUBMISSIONS, {}).get(found.place.file)
        return versions is not None and any(_same(kept, found) for kept, _ in versions.saved)

    def gone(self, source: str, present: Sequence[Found]) -> Iterator[str]:
        """Only `submissions/` withdraws work. From elsewhere only a fault goes, such as a broken download."""
        files, on_disk = {each.place.file for each in present}, {each.origin for each in present}
        closed = tuple(f"{each.place.file}/".lstrip("/") for each in present if not each.digest)
        for file, versions in self._named.get(source, {}).items():
            if file not in files and not versions.removed:
                kept = versions.latest
                if not kept.digest or (
                    source == SUBMISSIONS
                    and (kept.in_zip or file) not in on_disk
                    and not file.startswith(closed)
                ):
                    yield file


def _same(kept: KeptFile, other: Found | KeptFile) -> bool:
    return (kept.digest, bool(kept.fault)) == (other.digest, bool(other.fault))


def source_of(folder: Path, path: Path) -> str:
    """The path from the assignment's folder, which stays true when a whole course is moved."""
    real = path.resolve()
    if real.is_relative_to((folder / SUBMISSIONS).resolve()):
        return SUBMISSIONS
    try:
        return Path(os.path.relpath(real, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return real.as_posix()


def files_in(folder: Path, source: str) -> Iterator[Found]:
    """None if the source is gone. Each file's name is made unique, since a zip can hold one name twice."""
    path = Path(os.path.normpath(folder.resolve() / source))
    others = None if source == SUBMISSIONS else folder / SUBMISSIONS
    seen = Counter[str]()
    for found in search(path, leave_out=others) if path.exists() and source != RECORD else ():
        seen[file := found.place.file] += 1
        again = replace(found.place, file=f"{file} ({seen[file]})") if seen[file] > 1 else None
        yield replace(found, place=again) if again else found


def fingerprint(files: Iterable[Found]) -> str:
    return digest(sorted((found.place.file, found.digest) for found in files))


def delivery(folder: Path, kept: KeptFiles, source: str) -> tuple[Delivery, str]:
    """What the record lacks of a source, and its fingerprint. Copies are written as they are found."""
    present, new = [], []
    for found in files_in(folder, source):
        present.append(replace(found, content=b"", fetch=None) if found.fetch else found)
        if kept.is_new(source, found, found.place.file):
            new.append(kept_file(folder, source, found))
    in_order = tuple(sorted(new, key=lambda each: each.file))
    return Delivery(source, in_order, tuple(sorted(kept.gone(source, present)))), fingerprint(present)


def kept_file(folder: Path, source: str, found: Found) -> KeptFile:
    place, content = found.place, found.content
    in_zip = found.origin if found.origin != place.file else ""
    kept = KeptFile(
        place.file, place.names, found.digest, in_zip, fault=found.fault, is_readme=place.is_readme
    )
    if found.fault:
        # What lies in submissions/ can be opened there.
        if found.fetch and source != SUBMISSIONS:
            with suppress(UnreadableFile):
                return replace(kept, copy=keep_copy(folder, place.names[-1], found.fetch()))
        return kept
    if len(content) <= LONGEST_INLINE:
        with suppress(UnicodeError):
            return replace(kept, lines=tuple(content.decode().splitlines(keepends=True)))
    return replace(kept, copy=keep_copy(folder, place.names[-1], content))
