"""What an export is asked to do."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.common.progress import Progress, no_progress
from grader.exports.protected import check_destination, check_not_filled_in
from grader.grading.freshness import current_results, settled_only
from grader.grading.results import Results
from grader.submission.records import OpenItem


def exports_folder(folder: Path) -> Path:
    """Under `results/`, which stays out of version control."""
    return folder / "results" / "exports"


@dataclass(frozen=True)
class ExportRequest:
    assignment: Assignment
    out: Path | None = None
    into: Path | None = None  # the instructor's own gradebook or worksheet, to be filled in
    column: str | None = None  # of that gradebook
    progress: Progress = no_progress
    replace: bool = False  # also those of its grades that did not come from here

    @property
    def folder(self) -> Path:
        return self.assignment.folder

    @cached_property
    def graded(self) -> Results:
        """As they are stored, and only while grading again would give the same."""
        return current_results(self.assignment)

    @cached_property
    def results(self) -> Results:
        """What may go to students or to a gradebook: a student with an open item has no grade."""
        return settled_only(self.graded)

    @property
    def open_items(self) -> tuple[OpenItem, ...]:
        """Those that the export has to name: none unless it has used `results`."""
        return self.graded.attention if "results" in vars(self) else ()

    def destination(self, name: str) -> Path:
        """For a file, which goes into `--out` if that is a folder."""
        return self.allowed(self.out / name) if self.out and self.out.is_dir() else self.place(name)

    def place(self, name: str) -> Path:
        """`--out` as it is given."""
        return self.allowed(self.out or exports_folder(self.folder) / name)

    def allowed(self, path: Path) -> Path:
        check_not_filled_in(path, self.into)
        if self.out:
            check_destination(self.assignment, path)
        return path


@dataclass(frozen=True)
class Exported:
    paths: tuple[Path, ...]
    notes: tuple[str, ...] = ()  # what was left out, and what to do with the files
