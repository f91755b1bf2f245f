"""The report, each student's view and the term table: the pages that also exist as files."""

from flask import Blueprint, abort, url_for

from grader.grading.freshness import has_news, settled_only
from grader.grading.history import Event, HandedIn, history
from grader.grading.record.store import load_record
from grader.grading.results import Results, StudentResult, results_path
from grader.views.feedback.page import feedback_page
from grader.views.report.page import report_context
from grader.views.report.student import student_context
from grader.views.report.wording import english
from grader.views.term.mistakes import persistent_mistakes
from grader.views.term.page import term_context
from grader.web.access import allow
from grader.web.pages import framed
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.classroom import whole_timetable
from grader.web.staff.decisions import deciding_context
from grader.web.staff.exports import TERM_OFFERS
from grader.web.staff.frame import ASSIGNMENT, STUDENT, staff_page
from grader.workflows.term import TermReport, term_of

routes = Blueprint("reports", __name__)


@routes.get(f"{ASSIGNMENT}/report")
@allow(Role.INSTRUCTOR)
def report(name: str) -> str:
    assignment = site.assignment(name)
    context = report_context(assignment, site.results(name))
    context["student_link"] = lambda student: url_for(".student_view", name=name, student=student)
    return staff_page("staff/report.html", english(assignment), **context)


@routes.get(STUDENT)
@allow(Role.INSTRUCTOR)
def student_view(name: str, student: str) -> str:
    assignment, results = site.assignment(name), site.results(name)
    result = _result_of(student, results)
    items = [item for item in results.attention if item.student == student]
    members = {member.id for member in assignment.members(student)}
    events = history(assignment, load_record(assignment.folder))
    own = [each for each in events if _is_theirs(each, student, members)]
    context = student_context(assignment, result, items, own) | deciding_context(assignment, results, events)
    context["deadline"] = whole_timetable(name, results).deadline(student)
    context["links"] = {
        "Their sheet": url_for("staff.classroom.sheet", name=name, student=student),
        "Their feedback": url_for(".feedback", name=name, student=student),
        "Their link": url_for("staff.links.of_student", student=student),
    }
    return staff_page("staff/student.html", english(assignment), **context)


def _is_theirs(event: Event, student: str, members: set[str]) -> bool:
    """A hand-in by any member of a group is theirs too."""
    return student in event.students or (
        isinstance(event, HandedIn) and not members.isdisjoint(event.students)
    )


@routes.get(f"{STUDENT}/feedback")
@allow(Role.INSTRUCTOR)
def feedback(name: str, student: str) -> str:
    """As the student gets it once it is released."""
    assignment, result = site.assignment(name), _result_of(student, settled_only(site.results(name)))
    return framed(lambda: feedback_page(assignment, result), assignment.language)


@routes.get("/term")
@allow(Role.INSTRUCTOR)
def term() -> str:
    found = current_term()
    context = term_context(found.table, persistent_mistakes(found.table))
    context["report_link"] = lambda name: url_for(".report", name=name)
    context["student_link"] = lambda name, student: url_for(".student_view", name=name, student=student)
    return staff_page("staff/term.html", notes=found.notes, offers=TERM_OFFERS, **context)


def current_term() -> TermReport:
    """Grading is done first, in its own process. This one grades only what arrives meanwhile."""
    for name in site.generated():
        folder = site.folder_of(name)
        if results_path(folder).exists() or has_news(folder):
            site.results(name)
    return term_of(site.course, in_memory={name: site.assignment(name) for name in site.generated()})


def _result_of(student: str, results: Results) -> StudentResult:
    return next((result for result in results.students if result.id == student), None) or abort(404)
