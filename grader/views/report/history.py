"""The record and its open items, as the terminal shows them."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.assignment.part_labels import part_labels, with_labels
from grader.common.text import some_of
from grader.grading.history import Decided, Event, HandedIn
from grader.grading.record.entries import SUBMISSIONS, Decision
from grader.grading.results import Results
from grader.grading.scores import EXCUSED
from grader.submission.records import Action, OpenItem

ITEMS_SHOWN_WITH_ALL = 2

_HOW: dict[Action, tuple[str, str]] = {
    "accept": ("accept {folder} ITEM", "leave it as it is"),
    "score": ("decide {folder} STUDENT --score POINTS", "set the total, or with --part one part"),
    "excuse": ("decide {folder} STUDENT --excuse", "excuse the student"),
    "extend": ("decide {folder} STUDENT --extend DATE", "give a later deadline"),
    "assign": ("decide {folder} STUDENT --file ITEM", "count the file as that student's"),
    "withdraw": ("withdraw {folder} ITEM", "withdraw the file or the decision"),
    "match": ("match {folder} ITEM --student STUDENT", "the account is that student's"),
    "enrol": ("match {folder} ITEM --new", "the account is a new student's"),
}
_STATES = {
    "kept": "",
    "withdrawn": " [withdrawn]",
    "removed": " [removed from submissions/]",
    "check": " [a check]",
}


def item_line(item: OpenItem) -> str:
    where = " ".join(filter(None, [item.file, item.student and f"({item.student})"]))
    return f"- [{item.id}] {where}: {item.reason}"


def attention_lines(items: Sequence[OpenItem], folder: Path) -> Iterator[str]:
    yield from _written_lines(items, folder)
    if not (items := [item for item in items if item.kind != "written"]):
        return
    yield from (
        "",
        "Needs your attention:",
        *map(item_line, items),
        "",
        "To settle an item, with its id for ITEM:",
    )
    offered = {action for item in items for action in item.actions}
    ways = [way for action, way in _HOW.items() if action in offered]
    if sum("accept" in item.actions and not item.blocks for item in items) >= ITEMS_SHOWN_WITH_ALL:
        ways.append(("accept {folder} --all", "accept the marks of every student who has one"))
    commands = [(command.format(folder=folder), meaning) for command, meaning in ways]
    width = max(len(command) for command, _ in commands)
    yield from (f"  grader {command:<{width}}  {meaning}" for command, meaning in commands)


def settling_commands(item: OpenItem) -> Iterator[tuple[str, str]]:
    """Each command that settles the item, as it is typed in the assignment's folder, and what it does."""
    filled = {"ITEM": item.id, "STUDENT": shlex.quote(item.student) if item.student else "STUDENT"}
    for command, meaning in (way for action, way in _HOW.items() if action in item.actions):
        yield (
            " ".join(filled.get(word, word) for word in f"grader {command}".format(folder=".").split()),
            meaning,
        )


def _written_lines(items: Sequence[OpenItem], folder: Path) -> Iterator[str]:
    """One line for all, since a whole class may be waiting."""
    if waiting := list(dict.fromkeys(item.student or "" for item in items if item.kind == "written")):
        yield from ("", f"No grade until their written answers are marked: {some_of(waiting)}.")
        yield f"For a workbook to mark them in, run: grader mark {folder}"


def left_out_lines(items: Sequence[OpenItem], folder: Path) -> Iterator[str]:
    """For an export."""
    if items:
        yield from ("", "These items are open, and the students whom they name were left out:")
        yield from (item_line(item) for item in items if item.kind != "written")
        yield from _written_lines(items, folder)
        yield f"Settle them and export again. To accept the marks as they are: grader accept {folder} --all"


def history_lines(
    events: Sequence[Event], labels: Mapping[str, Mapping[str, str]], *, in_full: bool
) -> Iterator[str]:
    """`labels` are by student. `in_full` is for one student: with the answers, and without their id."""
    if not events:
        yield "Nothing has been handed in or decided."
    for event in events:
        who = "" if in_full else f"{', '.join(event.students) or '-'}  "
        own = labels.get(event.students[0], {}) if event.students else {}
        text = with_labels(event_text(event), own) if isinstance(event, Decided) else event_text(event)
        yield f"{event.time:%Y-%m-%d %H:%M}  [{event.id}]  {who}{text}"
        if in_full and isinstance(event, HandedIn):
            names = {part: f"{label} ({part})" for part, label in own.items()}
            details = [event.trouble, event.copy and f"Kept as {event.copy}"]
            details += (f"{names.get(label, label)} = {typed}" for label, typed in event.answers.items())
            yield from (f"    {detail}" for detail in details if detail)


def event_text(event: Event) -> str:
    return _hand_in_text(event) if isinstance(event, HandedIn) else _decided_text(event)


def decided_lines(made: Sequence[Decision], results: Results) -> Iterator[str]:
    parts = {student.id: student.parts for student in results.students}
    for decision in made:
        labels = part_labels(part.id for part in parts.get(decision.student, ()))
        who = f"{decision.student}: " * bool(decision.student)
        yield f"[{decision.id}] {who}{with_labels(decision_text(decision), labels)}"


def decision_text(decision: Decision) -> str:
    part, value = decision.subject or "the total", decision.value
    match decision.action:
        case "score" if value == EXCUSED:
            return f"excused from {decision.subject}" if decision.subject else "excused"
        case "score":
            return f"{part} set to {value}"
        case "adjust":
            return f"score adjusted by {value}"
        case "extend":
            return f"deadline moved to {value[:16].replace('T', ' ')}"
        case "comment":
            return f"comment{f' on {part}' if decision.subject else ''}: {value}"
        case "accept":
            return f"accepted: {value}"
        case "assign":
            return f"{value} counted as theirs"
        case "withdraw":
            if (count := len(decision.subject.split())) > 1:
                return f"withdrew the {count} hand-ins in {value}"
            return f"withdrew [{decision.subject}] {value}".rstrip()


def _decided_text(event: Decided) -> str:
    decision = event.decision
    note = f"; {decision.note}" if decision.note else ""
    return f"{decision_text(decision)} (by {decision.by}{note}){' [withdrawn]' * event.withdrawn}"


def _hand_in_text(event: HandedIn) -> str:
    named = event.source.rpartition("/")[2] in event.file
    source = "" if named else f" from {event.source}{'/' * (event.source == SUBMISSIONS)}"
    sent = f", sent {event.submitted:%Y-%m-%d %H:%M}" if event.submitted else ""
    return f"handed in {event.file}{source}{sent}{_STATES[event.state]}"
