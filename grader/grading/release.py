"""Whether the instructor has let students see their sheets, and their feedback."""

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
    _note(folder, release_path(folder), "Feedback was released", by)


def take_back(folder: Path) -> None:
    release_path(folder).unlink(missing_ok=True)


def is_opened(folder: Path) -> bool:
    return _opening_path(folder).exists()


def open_sheets(folder: Path, by: str) -> None:
    _note(folder, _opening_path(folder), "The sheets were opened", by)


def close_sheets(folder: Path) -> None:
    _opening_path(folder).unlink(missing_ok=True)


def _opening_path(folder: Path) -> Path:
    return folder / RECORD / "opened.txt"


def _note(folder: Path, path: Path, what: str, by: str) -> None:
    keep_private(folder)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    write_whole(path, f"{what} at {now} by {by}.\n", durable=True)
