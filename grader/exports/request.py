"""What an export is asked to do."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.common.progress import Progress, no_progress
from grader.marking.results import Results, load_results


@dataclass(frozen=True)
class ExportRequest:
    assignment: Assignment
    out: Path | None = None
    into: Path | None = None  # the instructor's own gradebook or worksheet, to be filled in
    column: str | None = None  # of that gradebook
    progress: Progress = no_progress

    @property
    def folder(self) -> Path:
        return self.assignment.folder

    @cached_property
    def results(self) -> Results:
        return load_results(self.folder)

    def destination(self, name: str) -> Path:
        """Under `results/` by default, which stays out of version control."""
        if self.out is None:
            return self.folder / "results" / "exports" / name
        return self.out / name if self.out.is_dir() else self.out


@dataclass(frozen=True)
class Exported:
    paths: tuple[Path, ...]
    notes: tuple[str, ...] = ()  # what was left out, and what to do with the files
