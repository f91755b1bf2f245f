"""From a class's files to results, grades and feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.spec import load_spec
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.storage import locked, write_whole
from grader.grading.basis import PROBLEMS, SUBMISSIONS, basis_of
from grader.grading.changes import Change, changes
from grader.grading.classroom import mark_class
from grader.grading.extensions import unread_extensions, with_extensions
from grader.grading.regrade import regrade_attention
from grader.grading.results import (
    Results,
    StudentResult,
    feedback_folder,
    feedback_path,
    load_results,
    report_path,
    results_path,
    save_results,
    students_folder,
)
from grader.submission.collect import collect
from grader.submission.gathering.search import Fingerprint, search
from grader.views.report.grade_tables import grade_tables


@dataclass(frozen=True)
class Graded:
    results: Results
    changes: tuple[Change, ...] | None  # None on the first run
    has_deadline: bool

    def under(self, percent: float) -> list[StudentResult]:
        return [s for s in self.results.students if s.percent is not None and s.percent < percent]


def grade(
    folder: Path, paths: Sequence[Path] = (), *, feedback: bool = True, progress: Progress = no_progress
) -> Graded:
    """Mark the files, folders and zips in `paths`; by default `folder/submissions`."""
    load_spec(folder)  # first, or the lock would leave a file in a folder that is no assignment
    for path in paths:
        if not path.exists():
            raise GraderError(f"{path}: there is no such file or folder.")
    with locked(folder):
        assignment = open_assignment(folder)
        earlier = _earlier_results(folder)
        results = _marked(assignment, paths or _usual_place(folder), earlier, progress)
        if feedback:
            from grader.workflows.pages import write_pages  # slow to import, and not always wanted

            results = write_pages(assignment, results, progress)
        else:
            _remove_outdated_pages(folder, earlier, results)
        for name, table in grade_tables(results).items():
            write_whole(folder / "results" / name, table)
        save_results(folder, results)
    return Graded(results, changes(earlier, results) if earlier else None, assignment.spec.late is not None)


def _marked(
    assignment: Assignment, paths: Sequence[Path], earlier: Results | None, progress: Progress
) -> Results:
    basis = basis_of(assignment)  # first, so that an edit during the run counts as a later one
    sheets = {student: assignment.paper(student).sheet for student in assignment.enrolments}
    collection = collect(paths, assignment.students, sheets)
    # Files from elsewhere cannot be found again, to see whether they have changed.
    usual = [path for path in paths if path.resolve() == (assignment.folder / SUBMISSIONS).resolve()]
    if len(usual) == len(paths):
        basis[SUBMISSIONS] = collection.fingerprint
    elif usual:
        basis[SUBMISSIONS] = str(Fingerprint(search(usual)))
    results = mark_class(with_extensions(assignment, collection), collection, progress)
    attention = (
        *(regrade_attention(earlier, results) if earlier else ()),
        *unread_extensions(assignment, collection, results),
        *results.attention,
    )
    return replace(results, attention=attention, feedback=assignment.spec.feedback, graded_under=basis)


def _usual_place(folder: Path) -> list[Path]:
    """Git does not keep an empty folder, so before the first submission there may be none."""
    return [path for path in [folder / "submissions"] if path.exists()]


def _earlier_results(folder: Path) -> Results | None:
    return load_results(folder) if results_path(folder).exists() else None


def _remove_outdated_pages(folder: Path, earlier: Results | None, results: Results) -> None:
    """A page that shows another mark than the results do, or more than it may, must not be handed back."""
    if earlier and _wording(earlier) != _wording(results):
        earlier = None
    before = {student.id: student for student in earlier.students} if earlier else {}
    for student in results.students if feedback_folder(folder).exists() else ():
        if before.get(student.id) != student:
            feedback_path(folder, student.id).unlink(missing_ok=True)
            (students_folder(folder) / f"{student.id}.html").unlink(missing_ok=True)
    if not earlier or (earlier.students, earlier.attention) != (results.students, results.attention):
        report_path(folder).unlink(missing_ok=True)


def _wording(results: Results) -> tuple[str | None, ...]:
    """What shapes every page, whatever its marks."""
    return results.title, results.feedback, results.graded_under.get(PROBLEMS)
