"""What was handed in and decided."""

from collections.abc import Iterator
from pathlib import Path

from grader.assignment.assignment import open_assignment
from grader.grading.decisions import id_on_roster
from grader.grading.history import Event, history
from grader.grading.record.store import load_record
from grader.grading.record.typed import sheets_typed_in
from grader.views.report.history import history_lines


def history_of(folder: Path, student: str | None = None) -> list[Event]:
    assignment = open_assignment(folder)
    return history(assignment, load_record(folder), student and id_on_roster(student, assignment.enrolments))


def history_text(folder: Path, student: str | None = None) -> Iterator[str]:
    assignment, record = open_assignment(folder), load_record(folder)
    events = history(assignment, record, student and id_on_roster(student, assignment.enrolments))
    sheets = sheets_typed_in(record.entries) if assignment.versions else {}
    named = {each for event in events for each in event.students} & assignment.enrolments.keys()
    labels = {each: assignment.paper(each, sheets.get(each, "")).sheet.labels for each in named}
    return history_lines(events, labels, in_full=student is not None)
