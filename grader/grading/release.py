"""Whether the instructor has let students see their feedback."""

from datetime import datetime
from pathlib import Path

from grader.assignment.privacy import keep_private
from grader.common.storage import write_whole
from grader.grading.record.store import RECORD


def release_path(folder: Path) -> Path:
    """In the record, so that it is put aside with the rest when an assignment starts over."""
    return folder / RECORD / "released.txt"


def is_released(folder: Path) -> bool:
    return release_path(folder).exists()


def release(folder: Path, by: str) -> None:
    keep_private(folder)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    write_whole(release_path(folder), f"Feedback was released at {now} by {by}.\n", durable=True)


def take_back(folder: Path) -> None:
    release_path(folder).unlink(missing_ok=True)
