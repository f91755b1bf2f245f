"""Open items, and the one route by which the instructor's decisions reach the record."""

from collections.abc import Sequence
from typing import Any, get_args, get_type_hints

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_labels, with_labels
from grader.common.digests import short_id
from grader.common.text import some_of
from grader.grading.history import Event, HandedIn, history
from grader.grading.record.entries import Decision
from grader.grading.record.store import load_record
from grader.grading.results import Results, StudentResult
from grader.views.report.history import decision_text, event_text
from grader.web.access import allow, person
from grader.web.errors import Refused
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.frame import ASSIGNMENT, counted, done, staff_page, typed_student, typed_text
from grader.workflows.decide import add_decisions, as_marked, result_ref

ITEMS_SHOWN = 100
EVENTS_A_PAGE = 200

_ACTIONS = get_args(get_type_hints(Decision)["action"])
_GROUP = {"all": True, "alone": False}
_CHANGED = "Nothing was decided, since {} after this page was loaded. Load it again, and look."

routes = Blueprint("decisions", __name__, url_prefix=ASSIGNMENT)


@routes.get("/items")
@allow(Role.INSTRUCTOR)
def items(name: str) -> str:
    assignment, results = site.assignment(name), site.results(name)
    others = [item for item in results.attention if item.kind != "written"]
    acceptable = list(as_marked(results))
    return staff_page(
        "staff/items.html",
        items=others[:ITEMS_SHOWN],
        more=len(others[ITEMS_SHOWN:]),
        waiting=len({item.student for item in results.attention if item.kind == "written"}),
        acceptable=len(acceptable),
        acceptable_ref=_ref(acceptable),
        **deciding_context(assignment, results, history(assignment, load_record(assignment.folder))),
    )


@routes.get("/history")
@allow(Role.INSTRUCTOR)
def whole_history(name: str) -> str:
    """The latest first. It also has what is nobody's, such as a file that was withdrawn."""
    assignment = site.assignment(name)
    results, events = site.results(name), history(assignment, load_record(assignment.folder))
    start = max(request.args.get("from", 0, int), 0)
    end = start + EVENTS_A_PAGE
    return staff_page(
        "staff/history.html",
        events=events[::-1][start:end],
        older=end if events[end:] else None,
        event_text=event_text,
        **deciding_context(assignment, results, events),
    )


def deciding_context(assignment: Assignment, results: Results, events: Sequence[Event]) -> dict[str, Any]:
    """What the forms of `staff/decisions.html` need."""
    by_id = {result.id: result for result in results.students}
    return {
        "by_id": by_id,
        "hand_ins": {event.id: event for event in events if isinstance(event, HandedIn)},
        "labels_of": lambda student: _labels(by_id.get(student)),
        "with_labels": with_labels,
        "result_ref": result_ref,
    }


@routes.post("/decide")
@allow(Role.INSTRUCTOR)
def decide(name: str) -> ResponseReturnValue:
    form, assignment, results = request.form, site.assignment(name), site.results(name)
    if form["action"] not in _ACTIONS:
        abort(400)
    by_id, student = {result.id: result for result in results.students}, form.get("student", "")
    if student and student not in by_id:
        student = typed_student(assignment.students, student)
    if "item" in form and all(item.id != form["item"] for item in results.attention):
        raise Refused(_CHANGED.format("this item was settled or changed"))
    if "seen" in form and student and form["seen"] != result_ref(by_id[student]):
        raise Refused(_CHANGED.format("the student's work or score changed"))
    value = "T".join(filter(None, map(typed_text, form.getlist("value"))))  # a deadline is a date and a time
    action: Any = form["action"]
    decision = Decision(action, student, form.get("subject", ""), value, typed_text(form.get("note", "")))
    made = add_decisions(
        assignment, [decision], results, person.name, group=_GROUP.get(form.get("group", ""))
    )
    site.changed(name)
    students = some_of(list(dict.fromkeys(each.student for each in made if each.student)))
    text = with_labels(decision_text(made[0]), _labels(by_id.get(made[0].student)))
    return done(f"{students or 'The class'}: {text}", _back(name))


@routes.post("/accept-all")
@allow(Role.INSTRUCTOR)
def accept_all(name: str) -> ResponseReturnValue:
    results = site.results(name)
    decisions = list(as_marked(results))
    if request.form["seen"] != _ref(decisions):
        raise Refused(_CHANGED.format("the open items changed"))
    add_decisions(site.assignment(name), decisions, results, person.name)
    site.changed(name)
    return done(f"Accepted {counted(len(decisions), 'item')} as marked.", _back(name))


def _ref(decisions: Sequence[Decision]) -> str:
    return short_id([decision.subject for decision in decisions])


def _labels(result: StudentResult | None) -> dict[str, str]:
    return part_labels(part.id for part in result.parts) if result else {}


def _back(name: str) -> str:
    """To the page that the form was on, which must be one of the staff's."""
    address = request.form.get("back", "")
    is_ours = address.startswith(url_for("staff.home")) and address.isprintable()
    return address if is_ours else url_for(".items", name=name)
