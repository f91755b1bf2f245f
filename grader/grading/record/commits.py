"""Files that were committed to a grading repository between two runs.

CI grades every push and keeps no record, so git alone knows what a file held before it was replaced, and
which of two files came first.
"""

import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignment.privacy import is_grading_repository
from grader.grading.record.deliveries import KeptFiles, files_in, kept_file
from grader.grading.record.entries import SUBMISSIONS, Delivery, RecordEntry
from grader.grading.record.store import Record, new_entry

_LOG = (
    "log --reverse --topo-order --raw --no-abbrev --no-renames --no-show-signature --relative -z --format=%H"
)
_ORDINARY_FILE = "100"  # how its mode starts


def add_commits(record: Record, kept: KeptFiles) -> list[RecordEntry]:
    """An entry for each commit, with what `kept` lacks of the files that are new in `submissions/`."""
    folder, entries = record.folder, []
    if not is_grading_repository(folder):
        return []
    present = files_in(folder, SUBMISSIONS)
    new = {found.origin for found in present if kept.is_new(SUBMISSIONS, found, found.place.file)}
    for blobs in _commits(folder, new) if new else ():
        with TemporaryDirectory() as scratch:
            for file, blob in blobs.items():
                (path := Path(scratch, SUBMISSIONS, file)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(_git(folder, "cat-file", "blob", blob))
            unseen = (found for found in files_in(Path(scratch), SUBMISSIONS) if not kept.has_seen(found))
            files = tuple(kept_file(folder, SUBMISSIONS, found) for found in unseen if not found.fault)
        if files:
            entries.append(replace(new_entry(after=record), deliveries=(Delivery(SUBMISSIONS, files),)))
            kept.add(entries[-1])
    return entries


def _commits(folder: Path, files: Collection[str]) -> Iterator[dict[str, str]]:
    """The earliest first: what each stored for these files. A deletion withdraws all before it."""
    commits: list[dict[str, str]] = []
    fields = iter(_git(folder, *_LOG.split(), "--", SUBMISSIONS).decode(errors="replace").split("\0"))
    for field in map(str.strip, fields):
        if not field.startswith(":"):
            commits.append({})
        elif (file := next(fields).removeprefix(f"{SUBMISSIONS}/")) in files:
            _, mode, _, blob, _ = field.split()
            if mode.startswith(_ORDINARY_FILE):
                commits[-1][file] = blob
            else:
                for earlier in commits:
                    earlier.pop(file, None)
    return filter(None, commits)


def _git(folder: Path, *arguments: str) -> bytes:
    """Nothing where there is no git, or no commit yet."""
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout
    return b""
