"""What a student may see and do in the browser, at one moment of the server's clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from grader.assignment.assignment import Assignment
from grader.grading.decisions import Standing
from grader.grading.lateness import days_late, deadline_for, later_of, share_lost


@dataclass(frozen=True)
class Availability:
    deadline: datetime | None  # the student's own
    is_late: bool
    penalty: float  # the share that work handed in now would lose
    shows_sheet: bool
    shows_feedback: bool

    @property
    def takes_work(self) -> bool:
        """Nobody who may have seen the key can hand in."""
        return self.shows_sheet and not self.shows_feedback


@dataclass(frozen=True)
class Timetable:
    """One assignment's, for the whole class."""

    assignment: Assignment
    standing: Standing
    on_platform: Mapping[str, datetime]  # by student: the deadline in a platform's worksheet
    now: datetime
    released: bool
    opened: bool = False  # by the instructor
    alone: bool = False  # whether the students' links are for this assignment and no other

    def of(self, student: str) -> Availability:
        is_late, penalty = self.was_late(student, self.now), self.penalty(student, self.now)
        shows_feedback = self.released and not self._waits(student)
        return Availability(self.deadline(student), is_late, penalty, self.is_open, shows_feedback)

    def deadline(self, student: str) -> datetime | None:
        late = self.assignment.spec.late
        if late is None:
            return self.on_platform.get(student)
        own = deadline_for(late, student, self.standing.of(student).extension)
        return later_of(own, self.on_platform.get(student), late)

    def was_late(self, student: str, submitted: datetime | None) -> bool:
        late, deadline = self.assignment.spec.late, self.deadline(student)
        return bool(late and deadline and submitted and days_late(submitted, deadline, late))

    def penalty(self, student: str, submitted: datetime) -> float:
        late, deadline = self.assignment.spec.late, self.deadline(student)
        return share_lost(days_late(submitted, deadline, late), late) if late and deadline else 0

    @property
    def is_open(self) -> bool:
        """A course's sheets are made weeks ahead, and some are quizzes, so making them shows none."""
        opens = self.assignment.spec.opens
        return is_online(self.assignment) and (
            self.opened or (self._has_come(opens) if opens else self.alone)
        )

    @property
    def has_ended(self) -> bool:
        """Whether everyone has their feedback, so that its keys can help nobody."""
        return self.released and not self.extended

    @cached_property
    def extended(self) -> set[str]:
        """The students who have an extension that has not run out."""
        late = self.assignment.spec.late
        named = {*self.on_platform, *self.standing.extended, *(late.extensions if late else ())}
        return set(filter(self._has_more_time, named & self.assignment.enrolments.keys()))

    @property
    def has_common_keys(self) -> bool:
        """Whether one student's feedback can hold another's answers."""
        return bool(self.assignment.versions) or any(self.assignment.shared)

    def _waits(self, student: str) -> bool:
        if self.has_common_keys:
            return bool(self.extended)
        return any(member.id in self.extended for member in self.assignment.members(student))

    def _has_more_time(self, student: str) -> bool:
        late, own = self.assignment.spec.late, self.deadline(student)
        if late is None or own is None:
            return own is not None and not self._has_come(own)
        return days_late(own, late.deadline, late) > 0 and not days_late(self.now, own, late)

    def _has_come(self, time: datetime) -> bool:
        late = self.assignment.spec.late
        return self.now >= (
            time if time.tzinfo else time.replace(tzinfo=late.zone if late else None).astimezone()
        )


def is_online(assignment: Assignment) -> bool:
    """Or else it is done on paper."""
    return not assignment.spec.versions if assignment.spec.online is None else assignment.spec.online
