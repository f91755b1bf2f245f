"""Who has opened and handed in an assignment, their deadlines, and the release of their feedback."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from grader.grading.availability import Timetable, is_online
from grader.grading.lateness import is_past
from grader.grading.release import close_sheets, open_sheets, release, take_back
from grader.grading.results import Results, StudentResult
from grader.grading.summary import has_handed_in
from grader.views.report.wording import score_words
from grader.web.access import allow, person
from grader.web.drafts import Draft
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.drafts import LeftDraft, left_behind
from grader.web.staff.frame import ASSIGNMENT, STUDENT, done, enrolled_student, staff_page
from grader.web.student.sheet import preview

STAGES = {"handed-in": "Handed in", "begun": "Begun", "opened": "Opened", "not-opened": "Not opened"}
_FILTERS = {"not-handed-in": "Not handed in", "late": "Late", "extended": "With an extension"}

routes = Blueprint("classroom", __name__)


@dataclass(frozen=True)
class ClassRow:
    result: StudentResult
    stage: str  # a key of `STAGES`
    since: datetime | str | None
    extension: datetime | None
    is_open: bool

    @property
    def filters(self) -> list[str]:
        further = {
            "not-handed-in": self.stage != "handed-in",
            "late": self.result.late,
            "extended": self.extension,
        }
        return [self.stage, *(name for name, applies in further.items() if applies)]


@routes.get(f"{ASSIGNMENT}/")
@allow(Role.INSTRUCTOR)
def roll(name: str) -> str:
    assignment, results = site.assignment(name), site.results(name)
    drafts, timetable = site.drafts.all(assignment), whole_timetable(name, results)
    with_items = {item.student for item in results.attention if item.student}
    rows = {
        each.id: ClassRow(
            each,
            *_stage(each, drafts.get(each.id)),
            _extension(timetable, each.id),
            each.id in with_items,
        )
        for each in results.students
    }
    stages = STAGES if is_online(assignment) else STAGES | {"not-opened": "Not typed in"}
    left = left_behind(name)
    further = [each for each in left if _replaces(each, rows[each.student].result)]
    return staff_page(
        "staff/class.html",
        rows=rows,
        stages=stages,
        filters=stages | _FILTERS,
        sizes=Counter(each for row in rows.values() for each in row.filters),
        only=[each for each in left if each not in further],
        further=further,
        is_early=assignment.spec.late and not is_past(assignment.spec.late, timetable.now),
        with_items=len(with_items),
        timetable=timetable,
        is_online=is_online(assignment),
        score_words=score_words,
    )


def _replaces(left: LeftDraft, result: StudentResult) -> bool:
    """A draft from before the deadline replaces no late work: the better of the two counts."""
    return has_handed_in(result) and not (left.is_in_time and result.late)


def _stage(result: StudentResult, draft: Draft | None) -> tuple[str, datetime | str | None]:
    if has_handed_in(result):
        return "handed-in", result.submitted
    if draft is None:
        return "not-opened", None
    return ("begun", draft.saved) if draft.answers or draft.attachments else ("opened", draft.opened)


def whole_timetable(name: str, results: Results) -> Timetable:
    """With a platform's extensions, also before the deadline."""
    return replace(site.timetable(name), on_platform=results.platform_deadlines)


def _extension(timetable: Timetable, student: str) -> datetime | None:
    own, late = timetable.deadline(student), timetable.assignment.spec.late
    return own if (late and own != late.deadline) or student in timetable.extended else None


@routes.get(f"{STUDENT}/sheet")
@allow(Role.INSTRUCTOR)
def sheet(name: str, student: str) -> str:
    """The one that their work was graded on: of a quiz, the version that they had."""
    enrolled_student(site.assignment(name), student)
    result = site.stored_result(name, student)
    return preview(name, student, result.sheet if result else "")


@routes.post(f"{ASSIGNMENT}/open")
@allow(Role.INSTRUCTOR)
def open_to_students(name: str) -> ResponseReturnValue:
    open_sheets(site.assignment(name).folder, person.name)
    return done("Students can see their sheets now, and hand in.", url_for(".roll", name=name))


@routes.post(f"{ASSIGNMENT}/close")
@allow(Role.INSTRUCTOR)
def take_opening_back(name: str) -> ResponseReturnValue:
    close_sheets(site.assignment(name).folder)
    return done("The opening is taken back. All drafts and hand-ins are kept.", url_for(".roll", name=name))


@routes.post(f"{ASSIGNMENT}/release")
@allow(Role.INSTRUCTOR)
def release_feedback(name: str) -> ResponseReturnValue:
    release(site.assignment(name).folder, person.name)
    site.changed(name)
    waits = " Some of it waits until the extensions end." * (not site.timetable(name).has_ended)
    return done(f"The feedback is released.{waits}", url_for(".roll", name=name))


@routes.post(f"{ASSIGNMENT}/take-back")
@allow(Role.INSTRUCTOR)
def take_feedback_back(name: str) -> ResponseReturnValue:
    take_back(site.assignment(name).folder)
    site.changed(name)
    return done("The feedback is hidden, and students can hand in again.", url_for(".roll", name=name))
