"""Writing so that a killed run, a full disk or a second run leaves earlier files whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.common.errors import GraderError

LOCK_WAIT_SECONDS = 60


def write_whole(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace `path` in one step. `durable` also waits for the disk, for what cannot be made again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Let one run at a time work on an assignment folder."""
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
