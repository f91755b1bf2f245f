"""A student's deadline, and what handing in after it costs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.assignment.spec import Late
from grader.grading.record.entries import Decision
from grader.submission.records import OpenItem, Submission

_DAY, _CLOCK_CHANGE = timedelta(days=1), timedelta(hours=1)


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    share: float = 0  # of the score, to take off
    submitted: datetime | None = None


def deadline_for(
    late: Late, student: str, granted: Decision | None, submission: Submission | None = None
) -> datetime:
    """A decision replaces the assignment's deadline. An extension on the platform counts if it is later."""
    own = datetime.fromisoformat(granted.value) if granted else late.extensions.get(student, late.deadline)
    return later_of(own, submission.extension.until if submission and submission.extension else None, late)


def later_of(deadline: datetime, other: datetime | None, late: Late) -> datetime:
    return other if other and days_late(other, deadline, late) else deadline


def share_lost(days: int, late: Late) -> float:
    return min(late.penalty + late.per_day * days, 1) if days else 0


def days_late(submitted: datetime, deadline: datetime, late: Late) -> int:
    """Days or parts of one, as the course's clock counts them: a day with a change of clocks is one day."""
    if zone := late.zone:
        deadline, submitted = (t.astimezone(zone) if t.tzinfo else t for t in (deadline, submitted))
    on_the_clock = submitted.replace(tzinfo=None) - deadline.replace(tzinfo=None)
    if deadline.tzinfo is None or submitted.tzinfo is None:
        return max(math.ceil(on_the_clock / _DAY), 0)
    passed = timedelta(seconds=submitted.timestamp() - deadline.timestamp())
    if passed <= timedelta(0):
        return 0
    same_clock = abs(passed - on_the_clock) <= _CLOCK_CHANGE
    return max(math.ceil((min(passed, on_the_clock) if same_clock else passed) / _DAY), 1)


def is_past(late: Late | None, now: datetime) -> bool:
    """Whether there is a deadline for the class, and it has passed."""
    return late is not None and days_late(now, late.deadline, late) > 0


def lateness(submission: Submission, late: Late | None, granted: Decision | None) -> Lateness:
    """Work is as late as the latest hand-in that it draws on."""
    each = (_of_one(version, late, granted) for version in submission.versions)
    return max(each, key=lambda found: (found.share, found.late, found.submitted is not None))


def _of_one(submission: Submission, late: Late | None, granted: Decision | None) -> Lateness:
    days = _days(submission, late, granted)
    if late is None or not days:
        return Lateness(submission.late, 0, submission.submitted)
    return Lateness(min(days) > 0, share_lost(min(days), late), submission.submitted)


def _days(submission: Submission, late: Late | None, granted: Decision | None) -> list[int]:
    """On each reading of its time."""
    times = [submission.submitted] if submission.submitted else submission.possible_times
    if late is None or not times:
        return []
    deadline = deadline_for(late, submission.student, granted, submission)
    return [days_late(time, deadline, late) for time in times]


def doubts(submission: Submission, late: Late | None, granted: Decision | None) -> Iterator[OpenItem]:
    if late is None or not (late.penalty or late.per_day):
        return
    days, file, student = _days(submission, late, granted), submission.file, submission.student
    if days and min(days) == 0 < max(days):
        readings = " or ".join(f"{time.day} {time:%B}" for time in submission.possible_times)
        reason = f"The date can be read as {readings}, and only one of them is late. Nothing was taken off."
        yield OpenItem(file, reason, student, "late")
    if submission.late and not days and not granted and student not in late.extensions:
        reason = "The platform marks this as late, but gives no time, so nothing was taken off."
        yield OpenItem(file, f"{reason} Adjust the score if you wish, and accept this.", student, "late")
    stated = submission.extension.stated if submission.extension and not submission.extension.until else None
    if stated and days and min(days) and not granted and student not in late.extensions:
        reason = (
            "Points were taken off for lateness, but the worksheet shows an extension whose date"
            f" cannot be read: `{stated}`. Extend the student's deadline to that date."
        )
        yield OpenItem(file, reason, student, "late")
