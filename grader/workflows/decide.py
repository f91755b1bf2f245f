"""Adding decisions to the record. They take effect at the next grading, and never wait for one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.part_labels import part_id_of
from grader.assignment.spec import FILE, read_deadline
from grader.common import limits
from grader.common.digests import short_id
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.user import user_name
from grader.grading.basis import ungraded
from grader.grading.decisions import did_you_mean, id_on_roster, tied_to_work, work_in
from grader.grading.freshness import knows_the_class
from grader.grading.groups import for_the_others, is_about_the_work
from grader.grading.history import Decided, Event, HandedIn, history
from grader.grading.record.deliveries import source_of
from grader.grading.record.entries import SUBMISSIONS, Decision
from grader.grading.record.store import append, load_record, new_entry, with_decisions
from grader.grading.results import Results, StudentResult, load_results, results_path
from grader.grading.scores import read_adjustment, read_score
from grader.grading.student import max_scores_of
from grader.workflows.grade import Graded, grade_again


def add_decisions(
    assignment: Assignment,
    decisions: Iterable[Decision],
    seen: Results,
    by: str,
    *,
    group: bool | None = None,
) -> tuple[Decision, ...]:
    """All of them or none. Each is tied to the work in `seen`, the results that its maker was looking at.

    `group` says whether they hold for the student's whole group. By default those about the work do.
    """
    checker = _Checker(assignment, seen)
    checked = list(map(checker.checked, decisions))
    for decision in list(checked) if assignment.spec.groups else ():
        if is_about_the_work(decision) if group is None else group:
            checked += map(checker.checked, for_the_others(decision, seen, checker.record.decisions))
    checked = list(dict.fromkeys(checked))
    entry = with_decisions(new_entry(by, after=checker.record), checked)
    if entry.decisions:
        append(assignment.folder, entry)
    return entry.decisions


def result_ref(result: StudentResult) -> str:
    """Changes with the student's work and with whatever is decided on it."""
    scores = [points for part in result.parts for points in (part.score, part.max_score)]
    # As text, since a score that was just worked out may be 0 where the stored one is 0.0.
    written = [f"{points:g}" for points in (result.score or 0, result.adjustment, *scores)]
    return short_id(work_in(result), written, result.status, result.comments)


def as_marked(results: Results, note: str = "") -> Iterator[Decision]:
    """Decisions that accept every open item, except those that leave a student with no mark to accept."""
    waiting = {item.student for item in results.attention if item.blocks and item.kind != "written"}
    for item in results.attention:
        if item.student not in waiting and "accept" in item.actions:
            yield Decision("accept", subject=item.id, note=note)


def decide(
    folder: Path,
    decisions: Sequence[Decision] | None,
    *,
    note: str = "",
    by: str | None = None,
    group: bool | None = None,
    progress: Progress = no_progress,
) -> tuple[tuple[Decision, ...], Graded]:
    """Decide on the last results, and grade again. With None for `decisions`, accept all as marked."""
    assignment = open_assignment(folder)
    seen = load_results(folder) if results_path(folder).exists() else None
    if seen is None or not knows_the_class(seen, assignment):
        seen = grade_again(folder, progress).results
    noted = (
        replace(each, note=each.note or note)
        for each in (as_marked(seen) if decisions is None else decisions)
    )
    by = by or user_name()
    wanted = [each for each in noted if not _is_retry(each, by, assignment, seen)]
    made = add_decisions(assignment, wanted, seen, by, group=group)
    return made, grade_again(folder, progress)


def _is_retry(decision: Decision, by: str, assignment: Assignment, seen: Results) -> bool:
    """Adjustments add up, so one that was stored by a run that then failed must not be stored again."""
    if decision.action != "adjust":
        return False
    same = (
        "adjust",
        id_on_roster(decision.student, assignment.enrolments),
        read_adjustment(decision.value),
        by,
    )
    waiting = ungraded(load_record(assignment.folder).entries, seen.graded_under)
    return any((d.action, d.student, d.value, d.by) == same for entry in waiting for d in entry.decisions)


class _Checker:
    """Turns a decision as it was typed into one that can be stored, or says what is wrong with it."""

    def __init__(self, assignment: Assignment, seen: Results) -> None:
        self._assignment, self.record = assignment, load_record(assignment.folder)
        self._results = {student.id: student for student in seen.students}
        self._items = {item.id: item for item in seen.attention}

    @cached_property
    def _events(self) -> list[Event]:
        return history(self._assignment, self.record)

    def checked(self, decision: Decision) -> Decision:
        if max(len(decision.note), len(decision.value)) > limits.WRITTEN_LENGTH:
            raise GraderError(f"A note or comment may be at most {limits.WRITTEN_LENGTH} characters long.")
        if decision.action == "accept":
            return self._accepting(decision)
        if decision.action == "withdraw" and (inside := self._inside(decision.subject)):
            name = decision.value or decision.subject
            return replace(decision, student="", subject=" ".join(inside), value=name)
        if decision.action == "withdraw":
            event = self._event(decision.subject, "withdraw")
            student = event.students[0] if event.students else ""
            return replace(decision, student=student, subject=event.id, value=_named(event))
        student = decision.student
        student = student if student in self._results else id_on_roster(student, self._results)
        return self._about_a_student(replace(decision, student=student))

    def _about_a_student(self, decision: Decision) -> Decision:
        match decision.action:
            case "assign":
                event = self._event(decision.subject, "assign")
                if isinstance(event, Decided):
                    raise GraderError(f"`{decision.subject}` is a decision, not a hand-in.")
                return replace(decision, subject=event.id, value=event.file)
            case "extend":
                if self._assignment.spec.late is None:
                    raise GraderError(f"There is no deadline to extend: {FILE} has no [late].")
                return replace(decision, value=read_deadline(decision.value).isoformat())
            case "score":
                decision = replace(decision, value=read_score(decision.value))
            case "adjust":
                decision = replace(decision, subject="", value=read_adjustment(decision.value))
        paper = self._assignment.paper(decision.student, self._results[decision.student].sheet)
        decision = replace(decision, subject=part_id_of(decision.subject, paper.sheet.labels))
        return tied_to_work(decision, self._results[decision.student], max_scores_of(paper))

    def _accepting(self, decision: Decision) -> Decision:
        item = self._items.get(decision.subject.lower())
        if item is None:
            raise GraderError(
                f"No open item has the id `{decision.subject}`.{did_you_mean(decision.subject, self._items)}"
            )
        if "accept" not in item.actions:
            raise GraderError(f"{item.id} has no mark to accept. {item.reason}")
        return replace(decision, student=item.student or "", subject=item.id, value=item.reason)

    def _inside(self, name: str) -> list[str]:
        """The ids of the hand-ins in a whole zip, folder or table, if it holds several students'."""
        source = source_of(self._assignment.folder, Path(name))
        inside = [
            event
            for event in self._events
            if isinstance(event, HandedIn) and event.state == "kept"
            if _is_named(event, name, source) and not f"/{event.file}".endswith(f"/{name}")
        ]
        return [event.id for event in inside] if len({event.students for event in inside}) > 1 else []

    def _event(self, name: str, verb: str) -> Event:
        """By its id, by the id of an open item about it, or by the name of its file."""
        item, source = self._items.get(name.lower()), source_of(self._assignment.folder, Path(name))
        ids = {name.lower(), *((*item.hand_ins, item.decision) if item else ())}
        found = [event for event in self._events if event.id in ids] or [
            event
            for event in self._events
            if isinstance(event, HandedIn) and event.state == "kept" and _is_named(event, name, source)
        ]
        found = [event for event in found if _named(event) == name] or found
        if len(found) > 1:
            listed = ", ".join(f"{event.id} ({_named(event)})" for event in found[:10])
            raise GraderError(f"`{name}` fits several hand-ins. Give the id of the one to {verb}: {listed}.")
        if not found:
            see = f"grader history {self._assignment.folder} STUDENT"
            raise GraderError(f"`{name}` is no hand-in or decision. To see their ids, run: {see}")
        return found[0]


def _is_named(event: HandedIn, name: str, source: str) -> bool:
    """By the end of its name, by the zip or table that it is in, or by the path that it was graded from."""
    return (
        f"/{event.file}".endswith(f"/{name}")
        or event.file.startswith((f"{name}/", f"{name}, row "))
        or event.source == source != SUBMISSIONS
    )


def _named(event: Event) -> str:
    return (
        event.file if isinstance(event, HandedIn) else f"{event.decision.action} {event.decision.value}"[:80]
    )
