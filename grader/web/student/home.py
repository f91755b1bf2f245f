"""A student's list of assignments."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from grader.common.errors import GraderError
from grader.grading.availability import is_online
from grader.language import Message
from grader.views.times import shown_time
from grader.web.access import allow, person
from grader.web.pages import page
from grader.web.people import Role
from grader.web.site import site
from grader.web.student.feedback import is_graded
from grader.web.student.left_drafts import is_handed_in
from grader.web.student.work import OwnWork, routes

log = logging.getLogger("grader.web")


@dataclass(frozen=True)
class ListedWork:
    work: OwnWork
    status: Message
    tone: str


@routes.get("/")
@allow(Role.STUDENT)
def home() -> str:
    faulty: list[str] = []
    listed = list(_listed(faulty))
    name = listed[-1].work.name_of(person.student) if listed else person.student
    context = {"title": site.course.spec.title, "name": name, "listed": listed, "faulty": faulty}
    return page("student/home.html", site.language, time=shown_time, **context)


def _listed(faulty: list[str]) -> Iterator[ListedWork]:
    """A fault in one assignment's files keeps nobody from the others."""
    for name in site.generated():
        try:
            if person.student in (assignment := site.assignment(name)).enrolments:
                work = OwnWork(name, assignment, person.student)
                yield ListedWork(work, *_status(work))
        except GraderError as error:
            log.warning("%s", error)
            faulty.append(name)


def _status(work: OwnWork) -> tuple[Message, str]:
    now, spec = work.availability, work.assignment.spec
    if now.shows_feedback:
        return _mark(work)
    if not is_online(work.assignment):
        return Message("Not in the browser"), "quiet"
    if not now.shows_sheet and spec.opens:
        return Message("Opens {time}", time=shown_time(spec.opens, spec)), "quiet"
    if not now.shows_sheet:
        return Message("Not open in the browser"), "quiet"
    draft = work.draft
    if not is_handed_in(draft, work.receipts):
        return Message("Changes not handed in") if work.receipts else Message("Draft, not handed in"), "warn"
    if work.receipts or work.student in site.summary(work.name).handed_in:
        return Message("Handed in"), "good"
    return (Message("Overdue"), "bad") if now.is_late else (Message("Not started"), "quiet")


def _mark(work: OwnWork) -> tuple[Message, str]:
    result = site.summary(work.name).totals.get(work.student) if is_graded(work) else None
    if result and result.status == "excused":
        return Message("Excused"), "quiet"
    if result and result.status == "missing":
        return Message("No answers were received"), "quiet"
    if result and result.status == "needs-review":
        return Message("Not marked yet"), "quiet"
    if result and result.score is not None:
        score, most = round(float(result.score), 2), round(float(result.max_score), 2)
        return Message("{score} of {most} points", score=score, most=most), "carried"
    return Message("Feedback"), "carried"
