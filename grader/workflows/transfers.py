"""Files to and from an instructor who is not at the folder: uploads to grade, and exports to fetch."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.assignment.assignment import Assignment
from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.exports.request import exports_folder
from grader.exports.zips import zipped
from grader.grading.history import Event, HandedIn
from grader.grading.record.deliveries import KeptFiles, files_in
from grader.grading.record.store import load_record, read_copy
from grader.submission.records import OpenItem
from grader.workflows.export import export_with_items
from grader.workflows.grade import Graded, grade

UPLOADS = "private/uploads"

_LONGEST_NAME = 200  # bytes
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f\ud800-\udfff]')


@dataclass(frozen=True)
class Packed:
    files: tuple[str, ...]  # their names in `exports_folder`
    notes: tuple[str, ...]
    open_items: tuple[OpenItem, ...]  # their students are left out


def file_name(sent: str) -> str:
    """One that any system can store. Its words are kept, since they may say whose the work is."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", sent)[-1]).strip(". ")
    if not name or len(name.encode()) > _LONGEST_NAME:
        raise GraderError("The file's name is empty or too long. Rename the file, and upload it again.")
    return name


def grade_uploads(folder: Path, uploads: Sequence[Path]) -> Graded:
    """As if each were saved in one downloads folder: a zip that is fetched anew takes the old one's place.

    The record keeps what they hold, so the files themselves are not kept.
    """
    downloads = folder / UPLOADS
    downloads.mkdir(parents=True, exist_ok=True)
    try:
        return grade(folder, [Path(shutil.copyfile(path, downloads / path.name)) for path in uploads])
    finally:
        shutil.rmtree(downloads)


def whole_uploads(events: Iterable[Event]) -> dict[str, int]:
    """By source: how many hand-ins still count of each upload that holds several students'."""
    found = defaultdict(list)
    for event in events:
        if isinstance(event, HandedIn) and event.state == "kept" and event.source.startswith(f"{UPLOADS}/"):
            found[event.source].append(event.students)
    return {source: len(owners) for source, owners in found.items() if len(set(owners)) > 1}


def packed_export(
    folder: Path,
    target: str,
    into: Path | None = None,
    column: str | None = None,
    name: str = "",
    replace: bool = False,
) -> Packed:
    """Written where `grader export` writes it, or there under `name`. A folder is also zipped."""
    place = exports_folder(folder)
    try:
        exported, items = export_with_items(
            folder, target, place / name if name else None, into, column, replace
        )
    except GraderError as error:
        raise GraderError(_without_commands(str(error))) from None
    tops = dict.fromkeys(path.resolve().relative_to(place.resolve()).parts[0] for path in exported.paths)
    notes = tuple(map(_without_commands, exported.notes))
    return Packed(tuple(_as_a_file(place / top).name for top in tops), notes, items)


def _without_commands(text: str) -> str:
    """An export's messages give the option or the command in brackets, after saying it in words."""
    return re.sub(r" \((--|grader )[a-z]+\)", "", text)


def _as_a_file(path: Path) -> Path:
    if not path.is_dir():
        return path
    files = (each for each in path.rglob("*") if each.is_file())
    members = {each.relative_to(path).as_posix(): each.read_bytes() for each in files}
    write_whole(packed := path.with_suffix(".zip"), zipped(members))
    return packed


def handed_in_file(assignment: Assignment, event: HandedIn) -> tuple[str, bytes]:
    """The name and the content of the file that a hand-in came in."""
    folder, file = assignment.folder, re.sub(r", row \d+$", "", event.file)
    name = PurePosixPath(file).name
    if event.copy:
        return name, read_copy(folder, event.copy)
    for versions in KeptFiles(load_record(folder)).all:
        for kept, arrival in versions.saved:
            if (kept.file, arrival.source, arrival.received) == (file, event.source, event.time):
                if not kept.fault:
                    return name, "".join(kept.lines).encode()
                # The record has no copy of what cannot be read and lies in submissions/.
                for found in files_in(folder, event.source):
                    if found.fetch and (found.place.file, found.digest) == (file, kept.digest):
                        return name, found.fetch()
    raise GraderError(f"The record has no copy of {event.file}.")
