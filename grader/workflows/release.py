"""Opening an assignment's sheets and releasing its feedback, for someone who is at the folder."""

from pathlib import Path

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.common.user import user_name
from grader.grading.availability import is_online
from grader.grading.release import close_sheets, open_sheets, release, take_back


def set_opened(folder: Path, *, opened: bool) -> None:
    if not is_online(open_assignment(folder)):
        raise GraderError(f"{folder} is done on paper. To answer it in the browser, set `online = true`.")
    if opened:
        open_sheets(folder, user_name())
    else:
        close_sheets(folder)


def set_released(folder: Path, *, released: bool) -> None:
    open_assignment(folder)  # refuses a folder that is no assignment
    if released:
        release(folder, user_name())
    else:
        take_back(folder)
