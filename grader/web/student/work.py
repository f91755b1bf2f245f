"""One student's work on one assignment, as a request finds it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import cast
from weakref import ref

from flask import Blueprint, abort, g

from grader.assignment.assignment import Assignment
from grader.assignment.sheet import Sheet
from grader.grading.availability import Availability, Timetable
from grader.grading.record.typed import Receipt, receipts_on
from grader.language import Message
from grader.web.access import person
from grader.web.drafts import Draft
from grader.web.errors import Refused
from grader.web.site import site

routes = Blueprint("student", __name__, url_prefix="/work")

SHEETS_KEPT = 1000


@dataclass(frozen=True)
class OwnWork:
    name: str
    assignment: Assignment
    student: str

    @cached_property
    def timetable(self) -> Timetable:
        return site.timetable(self.name, self.assignment)

    @cached_property
    def availability(self) -> Availability:
        return self.timetable.of(self.student)

    @property
    def code(self) -> str:
        return self.assignment.enrolments[self.student].code

    @property
    def sheet(self) -> Sheet:
        """It holds no key, and is wanted at every pause in the typing."""
        return _sheet(ref(self.assignment), self.student)

    @cached_property
    def receipts(self) -> list[Receipt]:
        """Of the student's or the group's typed hand-ins that count, the earliest first."""
        found = receipts_on(self.assignment.folder, self.assignment.authors(self.student), self.code)
        withdrawn = site.standing(self.name).withdrawn
        return [each for each in found if not each.hand_in.is_check and each.id not in withdrawn]

    @property
    def draft(self) -> Draft:
        return site.drafts.of(self.assignment, self.student)

    def change_draft(self, change: Callable[[Draft], Draft]) -> Draft:
        return site.drafts.change(self.assignment, self.student, change, is_late=self.availability.is_late)

    @property
    def member_names(self) -> list[str]:
        return [member.name or member.id for member in self.assignment.members(self.student)]

    def name_of(self, student: str) -> str:
        entry = self.assignment.enrolments.get(student)
        return entry.student.name or student if entry else student


@lru_cache(SHEETS_KEPT)
def _sheet(assignment: ref[Assignment], student: str) -> Sheet:
    """By a weak reference, so that an assignment leaves memory when its files change."""
    return cast(Assignment, assignment()).paper(student).sheet


def own_work(name: str) -> OwnWork:
    """Of the student who is asking."""
    if not site.is_generated(name) or person.student not in (assignment := site.assignment(name)).enrolments:
        abort(404)
    g.language = assignment.language
    return OwnWork(name, assignment, person.student)


def visible_work(name: str) -> OwnWork:
    work = own_work(name)
    if not work.availability.shows_sheet:
        raise Refused(Message("This assignment is not open in the browser."), 403)
    return work


def open_work(name: str, code: str) -> OwnWork:
    """For changing it. `code` is that of the sheet which the page shows."""
    work = visible_work(name)
    if not work.availability.takes_work:
        raise Refused(Message("Feedback has been released, so this assignment takes no more answers."))
    if code != work.code:
        raise Refused(Message("You have been given another sheet. Load this page again."))
    return work
