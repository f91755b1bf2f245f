"""The queue of scores, on disk. It has one row for each student in each column, holding only the latest."""

import random
import time
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import Literal

from grader.grading.final_grades import FinalGrade, Withheld
from grader.web.database import Database

FIRST_PAUSE_SECONDS = 5.0
LONGEST_PAUSE_SECONDS = 900.0
LONGEST_ASKED_PAUSE_SECONDS = 24 * 3600
REFUSED_AGAIN_SECONDS = 3600  # an assignment that was unpublished may be published by then

_SCHEMA = """
CREATE TABLE IF NOT EXISTS scores (
    url TEXT, user TEXT, student TEXT NOT NULL, score REAL, max_score REAL, state TEXT NOT NULL,
    is_held INTEGER NOT NULL, note TEXT NOT NULL, fault TEXT NOT NULL, stamp REAL NOT NULL,
    delivered TEXT NOT NULL, PRIMARY KEY (url, user)
);
CREATE TABLE IF NOT EXISTS pauses (
    platform TEXT PRIMARY KEY, until REAL NOT NULL, asked_until REAL NOT NULL,
    failures INTEGER NOT NULL, reason TEXT NOT NULL
);
"""
_SAVE = "REPLACE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


@dataclass(frozen=True)
class ScoreToSend:
    url: str  # of its column
    user: str
    student: str
    score: float | None = None  # None if the platform should have none
    max_score: float | None = None
    state: Literal["sent", "waiting", "refused"] = "sent"  # "sent" if the platform has just this
    is_held: bool = False  # whatever its state, nothing is sent for now
    note: str = ""  # why the student has no grade to send
    fault: str = ""  # why the last try failed
    stamp: float = 0  # the time that the last try carried
    delivered: str = ""  # what the platform last took, in words

    @property
    def final(self) -> FinalGrade | None:
        return (
            None if self.score is None or self.max_score is None else FinalGrade(self.score, self.max_score)
        )

    def towards(self, student: str, grade: FinalGrade | Withheld) -> "ScoreToSend":
        """The row once this is what the student should have."""
        if isinstance(grade, FinalGrade):
            row = replace(self, student=student, is_held=False, note="")
            return row if grade == self.final else row._waiting(grade.score, grade.max_score)
        row = replace(self, student=student, is_held=False, note=grade.reason)
        if not self.stamp:
            return ScoreToSend(self.url, self.user, student, note=grade.reason)
        if self.final is None:
            return row
        return (
            row._waiting(None, None)
            if grade.clears or student != self.student
            else replace(row, is_held=True)
        )

    def _waiting(self, score: float | None, max_score: float | None) -> "ScoreToSend":
        return replace(self, score=score, max_score=max_score, state="waiting", fault="")

    def is_due(self, now: float) -> bool:
        is_old = self.state == "refused" and now - self.stamp > REFUSED_AGAIN_SECONDS
        return not self.is_held and (self.state == "waiting" or is_old)


@dataclass(frozen=True)
class Pause:
    until: float = 0
    asked_until: float = 0  # by the platform itself, which nobody here may overrule
    failures: int = 0
    reason: str = ""


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.create(_SCHEMA)

    def scores(self, url: str) -> list[ScoreToSend]:
        return [ScoreToSend(*row) for row in self._database.rows("SELECT * FROM scores WHERE url = ?", url)]

    def due(self, url: str) -> list[ScoreToSend]:
        """Those tried longest ago come first, so that one that always fails holds up no other."""
        rows = self._database.rows(
            "SELECT * FROM scores WHERE url = ? AND state != 'sent' ORDER BY stamp", url
        )
        return [score for row in rows if (score := ScoreToSend(*row)).is_due(time.time())]

    def queue(self, url: str, grades: Mapping[str, tuple[str, FinalGrade | Withheld]]) -> None:
        """`grades` has the student and their grade for each of the platform's users."""
        rows = {row.user: row for row in self.scores(url)}
        wanted = (
            rows.get(user, ScoreToSend(url, user, own[0])).towards(*own) for user, own in grades.items()
        )
        self.save(*(row for row in wanted if row != rows.get(row.user)))

    def stamped(self, row: ScoreToSend) -> ScoreToSend:
        """Later than every earlier try, so the platform drops one that comes late. Moodle counts seconds."""
        row = replace(row, stamp=max(time.time(), row.stamp + 1))
        self.save(row)
        return row

    def save(self, *rows: ScoreToSend) -> None:
        if rows:
            with self._database.writing() as change:
                change.executemany(_SAVE, map(astuple, rows))

    def try_again(self, platform: str, url: str) -> None:
        with self._database.writing() as change:
            change.execute("UPDATE scores SET state = 'waiting' WHERE url = ? AND state = 'refused'", (url,))
            change.execute("UPDATE pauses SET until = asked_until WHERE platform = ?", (platform,))

    def pause_of(self, platform: str) -> Pause:
        rows = self._database.rows("SELECT * FROM pauses WHERE platform = ?", platform)
        return Pause(*rows[0][1:]) if rows else Pause()

    def pause(self, platform: str, reason: str, asked_seconds: float) -> None:
        """For twice as long after each failure in a row, and at least as long as the platform has asked."""
        failures, now = self.pause_of(platform).failures, time.time()
        own = min(
            FIRST_PAUSE_SECONDS * 2 ** min(failures, 20) * random.uniform(1, 1.25), LONGEST_PAUSE_SECONDS
        )
        asked = now + min(asked_seconds, LONGEST_ASKED_PAUSE_SECONDS)
        pause = Pause(max(now + own, asked), asked, failures + 1, reason)
        with self._database.writing() as change:
            change.execute("REPLACE INTO pauses VALUES (?, ?, ?, ?, ?)", (platform, *astuple(pause)))

    def resume(self, platform: str) -> None:
        if self.pause_of(platform).failures:
            with self._database.writing() as change:
                change.execute("DELETE FROM pauses WHERE platform = ?", (platform,))
