"""What an export is asked to do."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.exports.protected import check_destination
from grader.grading.basis import SUBMISSIONS, basis_of, changed_since
from grader.grading.results import Results, load_results
from grader.submission.gathering.search import Fingerprint, search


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
        """Only while grading again would be under the same terms."""
        results, now = load_results(self.folder), basis_of(self.assignment)
        if SUBMISSIONS in results.graded_under and (self.folder / SUBMISSIONS).exists():
            now[SUBMISSIONS] = str(Fingerprint(search([self.folder / SUBMISSIONS])))
        if changed := changed_since(results.graded_under, now):
            paths = ", with the same paths as before"
            raise GraderError(
                f"The results are out of date: {' and '.join(changed)} since the last grading."
                f" Nothing was exported. Grade again first: grader grade {self.folder}{paths}"
            )
        return results

    def destination(self, name: str) -> Path:
        """For a file, which goes into `--out` if that is a folder."""
        return self.allowed(self.out / name) if self.out and self.out.is_dir() else self.place(name)

    def place(self, name: str) -> Path:
        """`--out` as it is given. The default is under `results/`, which stays out of version control."""
        return self.allowed(self.out or self.folder / "results" / "exports" / name)

    def allowed(self, path: Path) -> Path:
        if self.into and path.exists() and path.samefile(self.into):
            raise GraderError(f"{path} is the file that you gave to fill in. Choose another --out.")
        if self.out:
            check_destination(self.assignment, path)
        return path


@dataclass(frozen=True)
class Exported:
    paths: tuple[Path, ...]
    notes: tuple[str, ...] = ()  # what was left out, and what to do with the files
