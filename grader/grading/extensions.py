"""Extensions that were granted on the learning platform."""

from collections.abc import Iterator
from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FILE
from grader.grading.results import Results
from grader.submission.records import Attention, Collection


def with_extensions(assignment: Assignment, collection: Collection) -> Assignment:
    """Where the assignment has a deadline of its own for the student, the later one counts."""
    late = assignment.spec.late
    if late is None:
        return assignment
    extensions = dict(late.extensions)
    for student, submission in collection.submissions.items():
        if submission.extension and (until := submission.extension.until):
            deadlines = extensions.get(student, late.deadline), until
            extensions[student] = max(deadlines, key=lambda time: time.replace(tzinfo=None))
    rule = late.model_copy(update={"extensions": extensions})
    return replace(assignment, spec=assignment.spec.model_copy(update={"late": rule}))


def unread_extensions(
    assignment: Assignment, collection: Collection, results: Results
) -> Iterator[Attention]:
    listed = assignment.spec.late.extensions if assignment.spec.late else {}
    for result in results.students:
        if result.penalty and result.id not in listed:
            submission = collection.submissions[result.id]
            if submission.extension and not submission.extension.until:
                yield Attention(
                    submission.file,
                    "Points were taken off for lateness, but the worksheet shows an extension whose date"
                    f" cannot be read: `{submission.extension.stated}`. Put it in late.extensions in {FILE}.",
                    result.id,
                )
