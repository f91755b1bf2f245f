"""Keeping the feedback pages and the report in step with the results."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.common.digests import short_id
from grader.common.parallel import map_all
from grader.common.progress import Progress
from grader.common.staging import Stage
from grader.grading.basis import marking_basis
from grader.grading.results import Results, StudentResult, feedback_path, report_path, student_path
from grader.submission.records import OpenItem, by_student


def write_pages(
    stage: Stage, assignment: Assignment, earlier: Results | None, results: Results, progress: Progress
) -> Results:
    """Make those that are missing or out of date. One that fails becomes an open item."""
    from grader.views.report.page import report_page  # slow to import, and not always wanted

    folder, outdated, items = assignment.folder, _outdated(earlier, results), by_student(results.attention)
    due = [s for s in results.students if s.id in outdated or not all(map(Path.exists, _pages(folder, s.id)))]
    faults = map_all(lambda s: _write(stage, assignment, s, items.get(s.id, [])), due, "Feedback", progress)
    results = replace(results, attention=(*results.attention, *filter(None, faults)))
    stage.write(report_path(folder), report_page(assignment, results))
    return results


def remove_outdated_pages(stage: Stage, folder: Path, earlier: Results | None, results: Results) -> None:
    """A page that shows another mark than the results do, or more than it may, must not be handed back."""
    outdated = _outdated(earlier, results)
    for student in outdated:
        for path in _pages(folder, student):
            stage.remove(path)
    if outdated or not earlier or earlier.attention != results.attention:
        stage.remove(report_path(folder))


def _pages(folder: Path, student: str) -> tuple[Path, Path]:
    return feedback_path(folder, student), student_path(folder, student)


def _outdated(earlier: Results | None, results: Results) -> set[str]:
    if earlier is None or marking_basis(earlier.graded_under) != marking_basis(results.graded_under):
        return {student.id for student in results.students}
    before = {student.id: student for student in earlier.students}
    changed = {student.id for student in results.students if before.get(student.id) != student}
    return changed | {item.student for item in {*earlier.attention} ^ {*results.attention} if item.student}


def _write(
    stage: Stage, assignment: Assignment, result: StudentResult, items: Sequence[OpenItem]
) -> OpenItem | None:
    from grader.views.feedback.page import feedback_page
    from grader.views.report.student import student_page

    (path, instructors), fault = _pages(assignment.folder, result.id), None
    try:
        paper = assignment.paper(result.id, result.sheet)
        pages = feedback_page(assignment, result, paper=paper), student_page(assignment, result, items, paper)
    except Exception as error:  # one page must not keep a class from its grades
        pages = (feedback_page(assignment, result, "scores"),) * 2
        reason = f"The marks stand, but this feedback shows scores only: making it failed with {error!r}."
        fault = OpenItem(path.relative_to(assignment.folder).as_posix(), reason, result.id, "page")
    stage.write(path, pages[0])
    stage.write(instructors, pages[1])
    return fault and replace(fault, id=short_id(fault.file))
