"""Writing so that a killed run, a full disk or a second run leaves earlier files whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.common.errors import GraderError

LOCK_WAIT_SECONDS = 60
DRAFTS = ".*.tmp"


def write_whole(
    path: Path, content: str | bytes, *, durable: bool = False, drafts: Path | None = None
) -> None:
    """Replace `path` in one step. `durable` also waits for the disk, for what cannot be made again.

    The draft lies beside `path`, or in the folder `drafts` where a killed run must leave nothing there.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or path.parent) / f".{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("wb") as file:
            file.write(as_bytes(content))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        _sync_folder(path.parent)


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _sync_folder(folder: Path) -> None:
    """A file's name is on the disk only once its folder is. Windows has no such call."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Let one run at a time work on a folder."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise GraderError(f"Another run is working on {folder}. Try again when it has finished.") from None
    try:
        yield
    finally:
        lock.release()
