"""Paths that must not come into an assignment's record."""

import re
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.common.errors import GraderError
from grader.grading.record.deliveries import files_in, source_of
from grader.grading.record.entries import SUBMISSIONS
from grader.grading.record.store import RECORD

FEWEST_OF_A_CLASS = 2  # One file with another code is a student's slip, and becomes an open item.

_SHEET_LINE = re.compile(rb"sheet\W{1,5}([A-Z0-9]{4})-[A-Z0-9]{4}\b")


def check_source(assignment: Assignment, path: Path) -> None:
    folder = assignment.folder
    if path.is_dir() and source_of(folder, path) in ("private", "results", RECORD):
        raise GraderError(f"{path} is the assignment's own, and holds no hand-in. Nothing was added.")
    if is_another_assignments(assignment, source_of(folder, path)):
        raise GraderError(
            f"{path} is another assignment's: no sheet code in it starts with {assignment.frozen.code}, as"
            f" those of {folder} do. Nothing was added. To add one of its files anyway, give that file alone."
        )


def is_another_assignments(assignment: Assignment, source: str) -> bool:
    """As when next week's download is saved over this week's. Its files with no sheet code are so too."""
    others = 0
    for found in files_in(assignment.folder, source) if source != SUBMISSIONS else ():
        if codes := {code.decode() for code in _SHEET_LINE.findall(found.content)}:
            if assignment.frozen.code in codes:
                return False
            others += 1
    return others >= FEWEST_OF_A_CLASS
