"""The instructor's view of what was sent to a gradebook, what waits and what was refused."""

from collections import Counter
from datetime import datetime

from flask import Blueprint, abort, url_for
from flask.typing import ResponseReturnValue

from grader.common.text import some_of
from grader.web.access import allow
from grader.web.lti.outbox import ScoreToSend
from grader.web.lti.platforms import GradebookColumn, PlatformCourse
from grader.web.lti.tool import tool
from grader.web.people import Role
from grader.web.site import site
from grader.web.staff.frame import done, staff_page

# In the order in which they are listed, each with its tone.
STATUSES = {"refused": "bad", "waiting": "warn", "not sent": "quiet", "sent": "good"}

routes = Blueprint("sending", __name__, url_prefix="/staff/platforms/column/<column>")


@routes.get("")
@allow(Role.INSTRUCTOR)
def scores(column: str) -> str:
    course, found = _column(column)
    rows = tool.courier.outbox.scores(found.url)
    return staff_page(
        "lti/scores.html",
        linked=course,
        column=found,
        rows=sorted(rows, key=lambda row: (list(STATUSES).index(_status(row)), row.student)),
        names={account.student: account.name for account in tool.classes.accounts.values()},
        unreached=some_of(_without_an_account(found, rows)),
        status_of=_status,
        tones=STATUSES,
        counts=_counts(found),
        pause=tool.courier.outbox.pause_of(course.platform),
        clock=clock,
    )


@routes.post("/again")
@allow(Role.INSTRUCTOR)
def again(column: str) -> ResponseReturnValue:
    course, found = _column(column)
    tool.courier.outbox.try_again(course.platform, found.url)
    tool.courier.wake()
    return done(
        "Trying again. Load this page in a moment to see how it went.", url_for(".scores", column=column)
    )


@routes.post("/forget")
@allow(Role.INSTRUCTOR)
def forget(column: str) -> ResponseReturnValue:
    tool.platforms.remove_column(_column(column)[1])
    return done(
        "The column is forgotten, until it is found on the platform again.", url_for("lti.linking.overview")
    )


def column_summaries(course: PlatformCourse) -> list[tuple[GradebookColumn, list[tuple[str, str]]]]:
    return [(column, _counts(column)) for column in tool.platforms.columns(course)]


def clock(time: float) -> str:
    return datetime.fromtimestamp(time).astimezone().strftime("%d %b %H:%M:%S %Z")


def _without_an_account(column: GradebookColumn, rows: list[ScoreToSend]) -> list[str]:
    if column.name not in site.generated():
        return []
    return sorted(site.summary(column.name).totals.keys() - {row.student for row in rows})


def _counts(column: GradebookColumn) -> list[tuple[str, str]]:
    """The text and the tone of a badge for each status."""
    counts = Counter(map(_status, tool.courier.outbox.scores(column.url)))
    return [(f"{counts[status]:,} {status}", tone) for status, tone in STATUSES.items() if counts[status]]


def _status(row: ScoreToSend) -> str:
    return "not sent" if row.is_held or (row.state == "sent" and not row.final) else row.state


def _column(column: str) -> tuple[PlatformCourse, GradebookColumn]:
    courses = tool.platforms.courses().values()
    found = (
        (course, each) for course in courses for each in tool.platforms.columns(course) if each.id == column
    )
    return next(found, None) or abort(404)
