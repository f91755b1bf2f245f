"""Noticing answers to a sheet that `generate --start-over` replaced, where no sheet code shows it."""

from collections.abc import Iterator

from grader.assignment import store
from grader.assignment.assignment import Assignment, as_frozen
from grader.common.errors import GraderError
from grader.grading.decisions import work_in
from grader.grading.student import Marked, mark_student
from grader.submission.records import OpenItem, Submission

_REASON = (
    "These answers fit the sheet that the student had before `generate --start-over`, where they would"
    " earn {percent:.0f} %. Set the score, or ask for answers to the new sheet."
)


def replaced_assignments(assignment: Assignment) -> Iterator[Assignment]:
    for path in store.replaced_variants(assignment.folder):
        try:
            yield as_frozen(assignment.folder, store.read_frozen(path))
        except GraderError:  # Starting over is also the way out of variants that cannot be opened.
            continue


def old_sheet_concerns(old: Assignment, submission: Submission, marked: Marked) -> Iterator[OpenItem]:
    numeric = [part for part in marked.result.parts if part.numbers]
    if submission.student not in old.enrolments or all(part.verdict == "correct" for part in numeric):
        return
    then = mark_student(old, old.paper(submission.student), submission).marked
    right = {part.id for part in then.result.parts if part.verdict == "correct"}
    gained = sum((part.id in right) - (part.verdict == "correct") for part in numeric)
    if gained >= min(2, len(numeric)):
        reason = _REASON.format(
            percent=100 * sum(part.score for part in then.result.parts) / then.result.max_score
        )
        yield OpenItem(submission.file, reason, submission.student, about=work_in(marked.result), blocks=True)
