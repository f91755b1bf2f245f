"""Opening zips, which workbooks also are, with bounded work."""

import os
import zipfile
from typing import IO

from grader.common import limits
from grader.language import Message
from grader.tables.grid import UnreadableFile

_DIRECTORY_ENTRY = b"PK\x01\x02"
_DIRECTORY_BYTES = 40 * limits.MEGABYTE


def damaged() -> UnreadableFile:
    return UnreadableFile(Message("The file is damaged or protected by a password. Save it again."))


def too_many_entries() -> UnreadableFile:
    return UnreadableFile(
        Message("The zip has more entries than the limit of {limit}.", limit=limits.ZIP_ENTRIES)
    )


def expands_too_far(limit: int) -> UnreadableFile:
    return UnreadableFile(
        Message("The file unpacks to more than the limit of {limit} MB.", limit=limit // limits.MEGABYTE)
    )


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    # `zipfile` builds its whole directory before it can be asked how long that is.
    file.seek(max(0, file.seek(0, os.SEEK_END) - _DIRECTORY_BYTES))
    if file.read().count(_DIRECTORY_ENTRY) > limits.ZIP_ENTRIES:
        raise too_many_entries()
    try:
        return zipfile.ZipFile(file)
    except Exception:  # A broken zip raises errors of half a dozen unrelated types.
        raise damaged() from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the size that the zip declares, which the caller has checked."""
    # Only these two can be unpacked a bounded piece at a time.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile(Message("The zip uses an unusual compression. Make an ordinary zip."))
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except Exception:
        raise damaged() from None
