"""Keeping the feedback pages and the report in step with the results."""

from collections.abc import Callable
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.common.parallel import map_all
from grader.common.progress import Progress
from grader.common.staging import Stage
from grader.grading.basis import terms
from grader.grading.results import Results, StudentResult, feedback_path, report_path

# Where each of a student's pages lies, from the assignment's folder and the student's id.
STUDENT_PAGES: tuple[Callable[[Path, str], Path], ...] = (feedback_path,)


def update_pages(
    stage: Stage,
    assignment: Assignment,
    earlier: Results | None,
    results: Results,
    progress: Progress,
    *,
    write: bool,
) -> list[str]:
    """Pages that are out of date are made again, or without `write` removed. Returns notes on any fault."""
    folder = assignment.folder
    if earlier and terms(earlier.graded_under) != terms(results.graded_under):
        earlier = None
    before = {student.id: student for student in earlier.students} if earlier else {}
    outdated = {student.id for student in results.students if before.get(student.id) != student}
    if not write:
        for path in (place(folder, student) for student in outdated for place in STUDENT_PAGES):
            stage.remove(path)
        if outdated or not earlier or earlier.attention != results.attention:
            stage.remove(report_path(folder))
        return []
    from grader.views.report.page import report_page  # slow to import, and not always wanted

    due = [
        student
        for student in results.students
        if student.id in outdated or not all(place(folder, student.id).exists() for place in STUDENT_PAGES)
    ]
    faults = map_all(lambda student: _write_pages(stage, assignment, student), due, "Feedback", progress)
    stage.write(report_path(folder), report_page(assignment, results))
    return list(filter(None, faults))


def _write_pages(stage: Stage, assignment: Assignment, result: StudentResult) -> str | None:
    from grader.views.feedback.page import feedback_page

    path = feedback_path(assignment.folder, result.id)
    try:
        page, fault = feedback_page(assignment, result), None
    except Exception as error:  # one page must not keep a class from its grades
        page = feedback_page(assignment, result, "scores")
        fault = f"The marks stand, but {path} shows scores only: making it failed with {error!r}."
    stage.write(path, page)
    return fault
