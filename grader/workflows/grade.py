"""From a class's files to results, grades and feedback."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.privacy import keep_out_of_git, keep_private, kept_out_notes
from grader.assignment.spec import load_spec
from grader.assignment.versioned import Damaged
from grader.common import limits
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.staging import finish_staged, staged
from grader.common.storage import locked
from grader.grading import basis
from grader.grading.assessment import assess
from grader.grading.changes import Change, changes
from grader.grading.decisions import Standing
from grader.grading.freshness import OutOfDate, current_results
from grader.grading.intake import is_irreplaceable, take_in
from grader.grading.overrides import load_overrides
from grader.grading.record.deliveries import KeptFiles, files_in, source_of
from grader.grading.record.entries import SUBMISSIONS
from grader.grading.record.sources import check_source
from grader.grading.record.store import append, load_record, tidy
from grader.grading.results import (
    FILE,
    Results,
    StudentResult,
    load_results,
    report_path,
    results_json,
    results_path,
)
from grader.grading.reuse import known_marks, marks_json, marks_path
from grader.grading.student import Marked
from grader.submission.gathering.handins import id_of
from grader.tables.handed_back import command_for
from grader.views.report.grade_tables import grade_tables
from grader.workflows import outdated
from grader.workflows.pages import remove_outdated_pages, write_pages


@dataclass(frozen=True)
class Graded:
    results: Results
    changes: tuple[Change, ...] | None  # None where there are no earlier results to compare with
    has_deadline: bool
    notes: tuple[str, ...] = ()

    def under(self, percent: float) -> list[StudentResult]:
        return [s for s in self.results.students if s.percent is not None and s.percent < percent]


def grade(
    folder: Path, paths: Sequence[Path] = (), *, feedback: bool = True, progress: Progress = no_progress
) -> Graded:
    """Add what is new in `folder/submissions` and in `paths` to the record, and grade the whole record."""
    load_spec(folder)  # first, or the lock would leave a file in a folder that is no assignment
    for path in paths:
        if not path.exists():
            raise GraderError(f"{path}: there is no such file or folder.")
        is_small = path.is_file() and path.stat().st_size <= limits.TABLE_FILE_BYTES
        if is_small and (command := command_for(path.name, path.read_bytes())):
            raise GraderError(f"{path} is no hand-in. Hand it back with: grader {command} {folder} {path}")
    with locked(folder):
        assignment, stored = open_assignment(folder), results_path(folder)
        keep_private(folder)
        ignoring = keep_out_of_git(folder, *paths)
        for path in paths:
            check_source(assignment, path)
        finish_staged(stored.parent, FILE)
        earlier, notes = _earlier_results(folder)
        results, marks = _recorded_and_marked(assignment, paths, earlier, progress)
        with staged(stored.parent, FILE) as stage:
            if feedback:
                results = write_pages(stage, assignment, earlier, results, progress)
            else:
                remove_outdated_pages(stage, folder, earlier, results)
            if is_new := outdated.differ(earlier, results):
                notes += outdated.remove_exports(stage, folder)
            for name, table in grade_tables(results).items():
                stage.write(stored.with_name(name), table)
            stage.write(marks_path(folder), marks_json(basis.marking_basis(results.graded_under), marks))
            stage.write(stored, results_json(results))
    notes += outdated.remove_term_tables(folder) if is_new else ()
    notes += [*_still_withdrawn(assignment, paths), *kept_out_notes(ignoring)]
    changed = changes(earlier, results) if earlier else None
    return Graded(results, changed, assignment.spec.late is not None, tuple(notes))


def grade_again(folder: Path, progress: Progress = no_progress) -> Graded:
    """With pages, unless the last run went without."""
    pages = report_path(folder).exists() or not results_path(folder).exists()
    return grade(folder, feedback=pages, progress=progress)


def up_to_date(folder: Path, progress: Progress = no_progress) -> Results:
    """The stored results, or new ones if anything has changed since."""
    assignment = open_assignment(folder)
    if results_path(folder).exists():
        with locked(folder), suppress(OutOfDate, Damaged):
            return current_results(assignment, strictly=True)
    return grade_again(folder, progress).results


def _recorded_and_marked(
    assignment: Assignment, paths: Sequence[Path], earlier: Results | None, progress: Progress
) -> tuple[Results, dict[str, Marked]]:
    folder, rows = assignment.folder, load_overrides(assignment)
    settings = basis.settings_basis(assignment, rows)
    intake = take_in(assignment, load_record(folder), paths, earlier)
    # Before any marking, so that the hand-ins are kept whatever happens to this run.
    for entry in intake.new:
        append(folder, entry)
    record, known = intake.record, known_marks(folder, basis.marking_basis(settings))
    done = assess(
        assignment, record, rows, earlier=earlier, known=known, other_items=intake.items, progress=progress
    )
    if done.overridden.decisions:
        append(folder, done.overridden)
        record = record.plus(done.overridden)
    tidy(record)
    graded_under = settings | basis.record_basis(record.entries) | intake.fingerprints
    return replace(done.results, graded_under=graded_under, needs_record=is_irreplaceable(record)), done.marks


def _still_withdrawn(assignment: Assignment, paths: Sequence[Path]) -> Iterator[str]:
    """Grading a file again does not take back its withdrawal, though someone may think so."""
    folder = assignment.folder
    record, sources = load_record(folder), {source_of(folder, path) for path in paths} - {SUBMISSIONS}
    withdrawn = Standing(record.decisions).withdrawn
    kept = {id_of(found): found for found in KeptFiles(record).standing()} if sources and withdrawn else {}
    given = {found.digest for source in sources for found in files_in(folder, source)} if kept else set()
    for decision in (
        each for each in record.decisions if each.action == "withdraw" and each.id not in withdrawn
    ):
        if any(each in kept and kept[each].digest in given for each in decision.subject.split()):
            yield (
                f"{decision.value} was withdrawn, and stays so. To count it again, run:"
                f" grader withdraw {folder} {decision.id}"
            )


def _earlier_results(folder: Path) -> tuple[Results | None, list[str]]:
    try:
        return load_results(folder) if results_path(folder).exists() else None, []
    except Damaged:
        if not load_record(folder).entries:
            raise Damaged(
                f"{results_path(folder)} is damaged, and there is no record to make it again from. Restore"
                " it from a backup; or delete it, and grade with every file and zip that was handed in."
            ) from None
        return None, [f"{results_path(folder)} was damaged, and has been made again from the record."]
