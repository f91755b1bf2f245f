"""Who has opened and handed in an assignment, their deadlines, and the release of their feedback."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from grader.assignment.assignment import Assignment
from grader.grading.availability import has_more_time, is_online
from grader.grading.decisions import Standing
from grader.grading.lateness import deadline_for, is_past
from grader.grading.release import release, take_back
from grader.grading.results import StudentResult
from grader.views.report.wording import score_words
from grader.web.access import allow, person
from grader.web.drafts import Draft
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.drafts import left_behind
from grader.web.staff.frame import ASSIGNMENT, STUDENT, done, enrolled_student, staff_page
from grader.web.staff.overview import has_handed_in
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
    assignment, results, standing = site.assignment(name), site.results(name), site.standing(name)
    drafts, now = site.drafts.all(assignment), datetime.now().astimezone()
    with_items = {item.student for item in results.attention if item.student}
    rows = {
        each.id: ClassRow(
            each,
            *_stage(each, drafts.get(each.id)),
            _extension(assignment, standing, each.id),
            each.id in with_items,
        )
        for each in results.students
    }
    stages = STAGES if is_online(assignment) else STAGES | {"not-opened": "Not typed in"}
    return staff_page(
        "staff/class.html",
        rows=rows,
        stages=stages,
        filters=stages | _FILTERS,
        sizes=Counter(each for row in rows.values() for each in row.filters),
        left=left_behind(name),
        is_early=assignment.spec.late and not is_past(assignment.spec.late, now),
        with_items=len(with_items),
        with_time=sum(has_more_time(assignment, student, standing, now) for student in rows),
        score_words=score_words,
    )


def _stage(result: StudentResult, draft: Draft | None) -> tuple[str, datetime | str | None]:
    if has_handed_in(result):
        return "handed-in", result.submitted
    if draft is None:
        return "not-opened", None
    return ("begun", draft.saved) if draft.answers or draft.attachments else ("opened", draft.opened)


def own_deadline(assignment: Assignment, standing: Standing, student: str) -> datetime | None:
    late = assignment.spec.late
    return deadline_for(late, student, standing.of(student).extension) if late else None


def _extension(assignment: Assignment, standing: Standing, student: str) -> datetime | None:
    own, late = own_deadline(assignment, standing, student), assignment.spec.late
    return own if late and own != late.deadline else None


@routes.get(f"{STUDENT}/sheet")
@allow(Role.INSTRUCTOR)
def sheet(name: str, student: str) -> str:
    """The one that their work was graded on: of a quiz, the version that they had."""
    enrolled_student(site.assignment(name), student)
    result = site.stored_results(name).get(student)
    return preview(name, student, result.sheet if result else "")


@routes.post(f"{ASSIGNMENT}/release")
@allow(Role.INSTRUCTOR)
def release_feedback(name: str) -> ResponseReturnValue:
    release(site.assignment(name).folder, person.name)
    site.changed(name)
    return done("Students can see their feedback now.", url_for(".roll", name=name))


@routes.post(f"{ASSIGNMENT}/take-back")
@allow(Role.INSTRUCTOR)
def take_feedback_back(name: str) -> ResponseReturnValue:
    take_back(site.assignment(name).folder)
    site.changed(name)
    return done("The feedback is hidden, and students can hand in again.", url_for(".roll", name=name))
