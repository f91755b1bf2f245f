"""Writing every student's feedback page, and the class report."""

from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.common.parallel import map_all
from grader.common.progress import Progress
from grader.common.storage import write_whole
from grader.grading.results import Results, StudentResult, feedback_path, report_path, students_folder
from grader.submission.records import Attention
from grader.views.feedback.page import feedback_page
from grader.views.report.page import report_page
from grader.views.report.student import student_page


def write_pages(assignment: Assignment, results: Results, progress: Progress) -> Results:
    """The results, with any page that could not be made whole added to what needs attention."""
    faults = map_all(
        lambda result: _write_page(assignment, result, results), results.students, "Feedback", progress
    )
    results = replace(results, attention=(*results.attention, *filter(None, faults)))
    write_whole(report_path(assignment.folder), report_page(assignment, results))
    return results


def _write_page(assignment: Assignment, result: StudentResult, results: Results) -> Attention | None:
    path, fault = feedback_path(assignment.folder, result.id), None
    try:
        items = [item for item in results.attention if item.student == result.id]
        write_whole(students_folder(assignment.folder) / path.name, student_page(assignment, result, items))
        page = feedback_page(assignment, result)
    except Exception as error:  # one page must not keep a class from its grades
        page = feedback_page(assignment, result, "scores")
        reason = f"The marks stand, but this feedback shows scores only: making it failed with {error!r}."
        fault = Attention(path.relative_to(assignment.folder).as_posix(), reason, result.id)
    write_whole(path, page)
    return fault
