"""What a student may see and do in the browser, at one moment of the server's clock."""

from dataclasses import dataclass
from datetime import datetime

from grader.assignment.assignment import Assignment
from grader.grading.decisions import Standing
from grader.grading.lateness import days_late, deadline_for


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


def availability(
    assignment: Assignment, student: str, standing: Standing, now: datetime, *, released: bool
) -> Availability:
    """Feedback waits while the student, or any member of their group, has an extension that still runs."""
    late = assignment.spec.late
    deadline = deadline_for(late, student, standing.of(student).extension) if late else None
    days = days_late(now, deadline, late) if late and deadline else 0
    penalty = min(late.penalty + late.per_day * days, 1) if late and days else 0
    members = (member.id for member in assignment.members(student))
    waits = released and any(has_more_time(assignment, member, standing, now) for member in members)
    shows_sheet = is_online(assignment) and has_opened(assignment, now)
    return Availability(deadline, days > 0, penalty, shows_sheet, released and not waits)


def is_online(assignment: Assignment) -> bool:
    """Or else it is done on paper."""
    return not assignment.spec.versions if assignment.spec.online is None else assignment.spec.online


def has_opened(assignment: Assignment, now: datetime) -> bool:
    opens, zone = assignment.spec.opens, assignment.spec.late.zone if assignment.spec.late else None
    return opens is None or now >= (opens if opens.tzinfo else opens.replace(tzinfo=zone).astimezone())


def has_more_time(assignment: Assignment, student: str, standing: Standing, now: datetime) -> bool:
    """Whether the student has an extension, and it has not run out."""
    late = assignment.spec.late
    if late is None:
        return False
    own = deadline_for(late, student, standing.of(student).extension)
    return days_late(own, late.deadline, late) > 0 and not days_late(now, own, late)
