"""A student's feedback, once it is released."""

import threading
import time

from flask.typing import ResponseReturnValue

from grader.assignment.spec import FILE
from grader.assignment.store import variants_path
from grader.grading.record.store import DECISIONS, HAND_INS, RECORD
from grader.grading.release import release_path
from grader.grading.results import results_path
from grader.language import Message
from grader.views.feedback.page import feedback_context
from grader.web.access import allow
from grader.web.errors import Refused
from grader.web.kept import TICK_SECONDS, changed_at
from grader.web.pages import page
from grader.web.people import Role
from grader.web.site import site
from grader.web.student.work import OwnWork, own_work, routes

# A class that waited for its grading would take up every thread, and hold up hand-ins.
_waiting = threading.Semaphore(2)


@routes.get("/<name>/feedback")
@allow(Role.STUDENT)
def feedback(name: str) -> ResponseReturnValue:
    if not is_graded(_released_work(name)):
        _grade_if_few_wait(name)
    work = _released_work(name)  # again, since the grading may have found an extension in a worksheet
    assignment, language = work.assignment, work.assignment.language
    result = site.stored_result(name, work.student) if is_graded(work) else None
    if not result:
        return page("student/waiting.html", language, work=work), {"Refresh": "3"}
    context = feedback_context(assignment, result)
    return page("student/feedback.html", language, work=work, files=result.attachments, **context)


def _released_work(name: str) -> OwnWork:
    work = own_work(name)
    if not work.availability.shows_feedback:
        raise Refused(Message("The feedback has not been released yet."), 403)
    return work


def _grade_if_few_wait(name: str) -> None:
    if _waiting.acquire(blocking=False):
        try:
            time.sleep(TICK_SECONDS)  # so that this grading is known to be later than the release
            site.results(name)
        finally:
            _waiting.release()


def is_graded(work: OwnWork) -> bool:
    """Whether the last grading is later than the release and the student's hand-ins.

    Any other change since then is graded in the background.
    """
    folder, graded_at = work.assignment.folder, site.regrader.graded_at.get(work.assignment.folder, 0)
    sources = folder / FILE, variants_path(folder), folder / RECORD / HAND_INS, folder / RECORD / DECISIONS
    if graded_at < changed_at(*sources) or not results_path(folder).exists():
        site.regrader.soon(folder, postpone=False)
    needed = [changed_at(release_path(folder)), *(each.received.timestamp() for each in work.receipts)]
    return graded_at > max(needed) and work.student in site.summary(work.name).totals
