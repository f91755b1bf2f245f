"""Giving up an assignment's variants, which is safe only while nobody has answered them."""

import secrets
import shutil
from pathlib import Path

from grader.assignment import store
from grader.common.errors import GraderError
from grader.exports.request import exports_folder
from grader.grading import overrides
from grader.grading.intake import is_irreplaceable
from grader.grading.record.store import RECORD, load_record
from grader.grading.results import feedback_folder, load_results, report_path, results_path, students_folder
from grader.grading.reuse import marks_path
from grader.submission.gathering.search import search
from grader.views.report.grade_tables import TABLE_FILES
from grader.workflows.handouts import remove_printouts


def refuse_if_answered(folder: Path) -> None:
    submissions, results = folder / "submissions", results_path(folder)
    work = []
    if submissions.is_dir() and next(search(submissions), None):
        work.append(f"the files in {submissions}")
    if results.exists() and any(student.status != "missing" for student in load_results(folder).students):
        work.append(str(results))
    work += (str(path) for path in overrides.override_files(folder) if overrides.has_overrides(path))
    if is_irreplaceable(load_record(folder)):
        work.append(str(folder / RECORD))
    if work:
        raise GraderError(
            "Answers have been handed in or graded, and new variants would not fit them. "
            "Nothing was changed.\n"
            "To drop a faulty part, set its points to 0. To set new problems, start another folder "
            "with `grader init`.\n"
            f"If that was only a trial, move these away and try again: {', '.join(work)}."
        )


def clear(folder: Path) -> list[str]:
    """Copy the variants and the secret, remove all that was made from them, and say where the copies are."""
    kept = store.keep_copies(folder)
    if (folder / RECORD).exists():
        (folder / "private").mkdir(mode=0o700, exist_ok=True)
        kept.append(
            (folder / RECORD).rename(folder / "private" / f"{RECORD}-replaced-{secrets.token_hex(3)}")
        )
    results = results_path(folder).parent
    for made in folder / "handouts", feedback_folder(folder), students_folder(folder), exports_folder(folder):
        if made.exists():
            shutil.rmtree(made)
    for made in (
        *(results / name for name in TABLE_FILES),
        report_path(folder),
        marks_path(folder),
        results_path(folder),
    ):
        made.unlink(missing_ok=True)
    remove_printouts(folder)
    return [f"What was replaced is kept in {' and '.join(map(str, kept))}."] if kept else []
