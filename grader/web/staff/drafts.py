"""Drafts that were left when a student's time ran out, and handing them in for the student."""

from dataclasses import dataclass

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from grader.common.digests import short_id
from grader.web.access import allow, person
from grader.web.drafts import Draft
from grader.web.errors import Refused
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.frame import ASSIGNMENT, counted, done
from grader.web.student.left_drafts import hand_in_draft, left_drafts

routes = Blueprint("drafts", __name__, url_prefix=ASSIGNMENT)


@dataclass(frozen=True)
class LeftDraft:
    student: str  # of a group, the first member
    draft: Draft
    is_in_time: bool

    @property
    def ref(self) -> str:
        return short_id(self.student, self.draft.saved)


def left_behind(name: str) -> list[LeftDraft]:
    """As each stood at its deadline. Once feedback is out, also those that were only begun after it."""
    timetable = site.timetable(name)
    assignment, released = timetable.assignment, timetable.released
    if not (released or assignment.spec.late):
        return []
    drafts = (left_drafts(name, in_time=False) if released else {}) | left_drafts(name)
    found: dict[str, LeftDraft] = {}
    for student in sorted(drafts):
        own = timetable.of(student)
        if own.is_late or own.shows_feedback:
            left = LeftDraft(student, drafts[student], not timetable.was_late(student, drafts[student].saved))
            found.setdefault(assignment.members(student)[0].id, left)
    return list(found.values())


@routes.post("/drafts")
@allow(Role.INSTRUCTOR)
def hand_in(name: str) -> ResponseReturnValue:
    """Those that the page showed, and no others."""
    left, wanted = {each.ref: each for each in left_behind(name)}, set(request.form["drafts"].split())
    if not wanted <= left.keys():
        raise Refused(
            "Nothing was handed in, since the drafts changed after this page was loaded. Load it again."
        )
    for ref in wanted:
        hand_in_draft(name, left[ref].student, left[ref].draft, person.name)
    return done(f"Handed in {counted(len(wanted), 'draft')}.", url_for("staff.classroom.roll", name=name))
