"""All that the record holds about each student, in the order that it came."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from grader.assignment.assignment import Assignment
from grader.grading.assessment import hand_ins_of
from grader.grading.decisions import Standing
from grader.grading.record import typed
from grader.grading.record.deliveries import KeptFiles
from grader.grading.record.entries import Decision
from grader.grading.record.store import Record
from grader.submission.collect import sort_out
from grader.submission.gathering.handins import HandIn, id_of
from grader.submission.gathering.ownership import CandidateHandIn
from grader.submission.gathering.search import Found
from grader.submission.records import AnswerFile


@dataclass(frozen=True)
class HandedIn:
    id: str
    time: datetime  # when the record got it
    students: tuple[str, ...]  # all whom it points to
    file: str
    source: str
    state: Literal["kept", "withdrawn", "removed", "check"]  # `removed` is from submissions/
    answers: Mapping[str, str] = field(default_factory=dict)  # by the labels that the student wrote
    submitted: datetime | None = None
    trouble: str = ""
    copy: str = ""  # where a file that is no plain text is kept, from the assignment's folder


@dataclass(frozen=True)
class Decided:
    decision: Decision
    time: datetime
    withdrawn: bool

    @property
    def id(self) -> str:
        return self.decision.id

    @property
    def students(self) -> tuple[str, ...]:
        return (self.decision.student,) * bool(self.decision.student)


Event = HandedIn | Decided


def history(assignment: Assignment, record: Record, student: str | None = None) -> list[Event]:
    """One student's, or everyone's."""
    standing = Standing(record.decisions)
    decided = (
        Decided(decision, entry.time, decision.id in standing.withdrawn)
        for entry in record.entries
        for decision in entry.decisions
    )
    events: list[Event] = [*_handed_in(assignment, record, standing), *decided]
    own = (event for event in events if student is None or student in event.students)
    return sorted(own, key=lambda event: event.time)


def _handed_in(assignment: Assignment, record: Record, standing: Standing) -> Iterator[HandedIn]:
    kept, rulings = KeptFiles(record), standing.rulings
    handed = hand_ins_of(assignment, record, kept.standing(), standing)
    for candidate in (*handed.candidates, *map(_platform_list, handed.listed)):
        own_id = candidate.hand_in.id
        owner = rulings.get(own_id)
        ruled = CandidateHandIn(candidate.hand_in, (owner,)) if owner else candidate
        yield _event(ruled, "withdrawn" if own_id in standing.withdrawn else "kept")
    removed = (found for versions in kept.all if versions.removed for found in kept.opened(versions))
    yield from (
        _event(each, "removed")
        for each in sort_out(removed, assignment.students, handed.sheets, sharing=handed.sharing).candidates
    )
    checks = (receipt for receipt in typed.receipts(record.entries) if receipt.hand_in.is_check)
    yield from (_event(typed.candidate(receipt), "check") for receipt in checks)


def _platform_list(found: Found) -> CandidateHandIn:
    place = found.place
    return CandidateHandIn(
        HandIn(place.file, place.names, None, AnswerFile(), id=id_of(found), arrival=found.arrival), ()
    )


def _event(candidate: CandidateHandIn, state: Literal["kept", "withdrawn", "removed", "check"]) -> HandedIn:
    hand_in, arrival = candidate.hand_in, candidate.hand_in.arrival
    assert arrival.received
    answers = {entry.label: entry.text for entry in hand_in.content.entries if entry.text}
    times = set(hand_in.content.times)
    submitted = times.pop() if len(times) == 1 else None
    where = hand_in.file, arrival.source
    return HandedIn(
        hand_in.id,
        arrival.received,
        candidate.students,
        *where,
        state,
        answers,
        submitted,
        candidate.trouble,
        arrival.copy,
    )
