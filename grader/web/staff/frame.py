"""What all staff pages share: their navigation, and how a form is answered."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from flask import abort, current_app, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.assignment.assignment import Assignment
from grader.common.errors import GraderError
from grader.grading.availability import is_online
from grader.grading.release import is_released
from grader.language import Language
from grader.tables.records import Student
from grader.tables.register import Register
from grader.views.feedback.marks import paragraphs
from grader.views.report.wording import shown
from grader.views.times import shown_time
from grader.web.access import access_to, person
from grader.web.pages import ENGLISH, page
from grader.web.people import Role
from grader.web.site import site
from grader.web.uploads import copy_name, is_picture

ASSIGNMENT = "/assignment/<name>"
STUDENT = f"{ASSIGNMENT}/student/<student>"


@dataclass(frozen=True)
class Tab:
    """Shown to those whom its page admits."""

    text: str
    endpoint: str
    also: tuple[str, ...] = ()  # the endpoints of the pages under it
    applies: Callable[[Assignment], bool] = lambda assignment: True


def takes_papers(assignment: Assignment) -> bool:
    """A marker may type in only what is done on paper, or they could answer any homework for a student."""
    return not is_online(assignment) or person.role == Role.INSTRUCTOR


COURSE_TABS = [
    Tab("Overview", "staff.home"),
    Tab("Term", "staff.reports.term"),
    Tab("Links", "staff.links.listing", ("staff.links.of_student",)),
    Tab(
        "Platforms",
        "lti.linking.overview",
        ("lti.linking.registering", "lti.linking.accounts", "lti.sending.scores"),
    ),
]
ASSIGNMENT_TABS = [
    Tab("Class", "staff.classroom.roll", ("staff.reports.student_view",)),
    Tab("Open items", "staff.decisions.items"),
    Tab(
        "Written",
        "staff.written.questions",
        ("staff.written.answer", "staff.written.marks"),
        lambda each: each.has_written_parts,
    ),
    Tab("Paper", "staff.paper.papers", ("staff.paper.paper",), takes_papers),
    Tab("Report", "staff.reports.report"),
    Tab("Files", "staff.files.listing"),
    Tab("History", "staff.decisions.whole_history"),
]


def staff_page(template: str, language: Language = ENGLISH, /, **context: Any) -> str:
    """One that extends `staff/layout.html`. On an assignment's page it also gets `name` and `assignment`."""
    name = (request.view_args or {}).get("name")
    assignment = site.assignment(name) if name else None
    shared = {
        "course": site.course,
        "name": name,
        "assignment": assignment,
        "tabs": list(tabs(name)),
        "is_instructor": person.role == Role.INSTRUCTOR,
        "here": request.script_root + quote(request.path),
        "counted": counted,
        "shown": shown,
        "prose": prose,
        "when": lambda time: assignment and when(time, assignment),
        "is_released": assignment and is_released(assignment.folder),
        "copy_name": copy_name,
        "is_picture": is_picture,
    }
    return page(template, language, **shared | context)


def tabs(name: str | None) -> Iterator[tuple[str, str, bool]]:
    """The text and the address of each, and whether the page is under it."""
    for tab in ASSIGNMENT_TABS if name else COURSE_TABS:
        if person.role in access_to(current_app, tab.endpoint).roles and (
            not name or tab.applies(site.assignment(name))
        ):
            address = url_for(tab.endpoint, name=name)
            yield tab.text, address, request.endpoint in (tab.endpoint, *tab.also)


def when(time: datetime | str, assignment: Assignment) -> str:
    return shown_time(datetime.fromisoformat(time) if isinstance(time, str) else time, assignment.spec)


def done(text: str, address: str, tone: str = "good") -> ResponseReturnValue:
    """forms.js sends the forms, so that a refused one keeps what was typed. It is told where to go on."""
    if text:
        flash(prose(text, 1000), tone)
    return (
        {"next": address} if request.accept_mimetypes.best == "application/json" else redirect(address, 303)
    )


def ask_again(text: str, **fields: str) -> ResponseReturnValue:
    """The form is given these values, with which it is taken if it is sent once more."""
    return {"error": text, "fields": fields}, 409


def enrolled_student(assignment: Assignment, student: str) -> Student:
    """The one in a page's address."""
    return assignment.enrolments[student].student if student in assignment.enrolments else abort(404)


def typed_student(students: list[Student], text: str) -> str:
    """The id of the one whom a person means by an id, a whole name or an e-mail address."""
    register = Register(students)
    if found := register.by_email(text.strip()) or register.by_name(text):
        return found
    raise GraderError(f"`{shown(text, 80)}` is not one student's id or name. Pick one from the list.")


def prose(text: str, longest: int) -> str:
    """As `shown`, but with its lines."""
    return paragraphs(text[:longest]) + "…" * (len(text) > longest)


def typed_text(text: str) -> str:
    """A form sends each line's end as two characters."""
    return text.replace("\r\n", "\n").strip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
