"""The one thread that syncs classes and sends grades. It notices changes by the folder's files."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from grader.assignment.accounts import LinkedAccount, accounts_path
from grader.common.errors import GraderError
from grader.grading.final_grades import NOT_RELEASED, FinalGrade, Withheld, final_grades, grade_sources
from grader.grading.release import is_released
from grader.web.kept import changed_at
from grader.web.lti.calls import Calls, Declined, Unavailable
from grader.web.lti.classes import Classes
from grader.web.lti.keys import SigningKeys
from grader.web.lti.outbox import Outbox, ScoreToSend
from grader.web.lti.platforms import GradebookColumn, Platform, PlatformCourse, Platforms
from grader.web.site import Site

ROUND_SECONDS = 3.0
RECHECK_SECONDS = 900  # of grades whose files have not changed, since an extension ends by the clock
SYNC_SECONDS = 3600
RETRY_SECONDS = 60  # after a sync or a grading that failed

_LEFT = Withheld("The student is no longer in the course on the platform.")
_NO_SHEET = Withheld("The student has no sheet in this assignment.", clears=True)

log = logging.getLogger("grader.web")


@dataclass(frozen=True)
class Sync:
    time: float = 0
    fault: str = ""
    is_done: bool = False


class Courier:
    def __init__(self, site: Site, platforms: Platforms, keys: SigningKeys, classes: Classes) -> None:
        self._site, self._platforms, self._keys, self._classes = site, platforms, keys, classes
        self.outbox = Outbox(site.database)
        self.syncs: dict[str, Sync] = {}  # the last of each course
        self._calls: dict[Platform, Calls] = {}
        self._queued: dict[
            GradebookColumn, tuple[float, float]
        ] = {}  # when it was, and for how long that holds
        self._woken, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closed = True
        self.wake()
        self._thread.join()

    def sync(self, course: PlatformCourse) -> None:
        """Takes the class list, and looks for new columns. Raises `GraderError`."""
        self.syncs[course.id] = Sync(time.time(), self.syncs.get(course.id, Sync()).fault)
        try:
            if faults := self._sync(course):
                raise GraderError(" ".join(faults))
        except GraderError as error:
            self.syncs[course.id] = Sync(time.time(), str(error))
            raise
        self.syncs[course.id] = Sync(time.time(), is_done=True)
        self.wake()

    def sync_soon(self, course: PlatformCourse) -> None:
        self.syncs.pop(course.id, None)
        self.wake()

    def _sync(self, course: PlatformCourse) -> list[str]:
        with self._calling(course) as calls:
            people = calls.class_list(course) if course.members_url else None
        faults = [] if people is None else self._classes.take_list(calls.platform, course, people)
        known = self._platforms.columns(course)
        with self._calling(course) as calls:
            for column in calls.own_columns(course):
                is_known = any(column.name == each.name or column.url == each.url for each in known)
                if column.name in self._site.course.folders and not is_known:
                    self._platforms.add_column(column)
        self.outbox.resume(course.platform)
        return faults

    def _run(self) -> None:
        while not self._closed:
            try:
                self._round()
            except Exception:
                log.exception("Grades could not be sent, and will be tried again.")
                self._woken.wait(RETRY_SECONDS)
            self._woken.wait(ROUND_SECONDS)
            self._woken.clear()

    def _round(self) -> None:
        """In random order, or a request that always fails would keep the platform paused for the rest."""
        jobs: list[Callable[[], None]] = []
        for course in self._platforms.courses().values():
            jobs.append(partial(self._sync_if_due, course))
            jobs += (partial(self._keep_up, course, column) for column in self._platforms.columns(course))
        for job in random.sample(jobs, len(jobs)):
            with suppress(GraderError):  # each is shown on the staff's pages
                job()

    def _sync_if_due(self, course: PlatformCourse) -> None:
        last = self.syncs.get(course.id, Sync())
        is_due = time.time() - last.time > (SYNC_SECONDS if last.is_done else RETRY_SECONDS)
        if is_due and not self._is_paused(course):
            self.sync(course)

    def _keep_up(self, course: PlatformCourse, column: GradebookColumn) -> None:
        if not self._is_queued(column):
            self._queue(course, column)
        if not self._is_paused(course) and (due := self.outbox.due(column.url)):
            self._send(course, column, due)

    def _is_paused(self, course: PlatformCourse) -> bool:
        return time.time() < self.outbox.pause_of(course.platform).until

    def _is_queued(self, column: GradebookColumn) -> bool:
        """Whether the outbox still holds what the folder says."""
        queued, lasts = self._queued.get(column, (0, 0))
        sources = [accounts_path(self._site.folder)]
        with suppress(GraderError, KeyError):
            sources += grade_sources(self._site.course.folders[column.name])
        now = time.time()
        # A time in the future, from another machine's clock, would outdate the queue for ever.
        return now < queued + lasts and not any(queued < changed_at(each) < now + 1 for each in sources)

    def _queue(self, course: PlatformCourse, column: GradebookColumn) -> None:
        began, lasts = time.time(), RECHECK_SECONDS
        try:
            grades, otherwise = self._grades(column.name)
        except (GraderError, OSError) as error:
            grades, otherwise, lasts = (
                {},
                Withheld(f"The assignment cannot be graded. {error}"),
                RETRY_SECONDS,
            )
        wanted = {row.user: (row.student, _LEFT) for row in self.outbox.scores(column.url)}
        own = {a.user: (a.student, grades.get(a.student, otherwise)) for a in self._students(course)}
        self.outbox.queue(column.url, {**wanted, **own})
        self._queued = {each: was for each, was in self._queued.items() if each.url != column.url}
        self._queued[column] = began, lasts

    def _grades(self, name: str) -> tuple[Mapping[str, FinalGrade | Withheld], Withheld]:
        """By student, and for those who are not among them."""
        site, now = self._site, datetime.now().astimezone()
        if name not in site.course.folders:
            return {}, Withheld(f"The course has no assignment `{name}`.")
        if not is_released(site.folder_of(name)):
            return {}, NOT_RELEASED
        results = site.results(name)
        return final_grades(site.assignment(name), results, site.standing(name), now), _NO_SHEET

    def _students(self, course: PlatformCourse) -> list[LinkedAccount]:
        return [
            each for each in self._classes.accounts.values() if course.id in each.courses and each.student
        ]

    def _send(self, course: PlatformCourse, column: GradebookColumn, due: list[ScoreToSend]) -> None:
        with self._calling(course) as calls:
            points = calls.column_points(course, column)
            for row in due:
                if self._closed or not self._is_queued(column) or course.id not in self._platforms.courses():
                    return
                self._deliver(calls, course, column, self.outbox.stamped(row), points)
                self.outbox.resume(course.platform)

    def _deliver(
        self,
        calls: Calls,
        course: PlatformCourse,
        column: GradebookColumn,
        row: ScoreToSend,
        points: float | None,
    ) -> None:
        final = row.final and row.final.out_of(points or row.final.max_score)
        try:
            calls.put_score(course, column, row.user, final, row.stamp)
        except Declined as error:
            self.outbox.save(replace(row, state="refused", fault=str(error)))
        except Unavailable as error:
            self.outbox.save(replace(row, state="waiting", fault=str(error)))
            raise
        else:
            delivered = f"{round(final.score, 2):g} of {final.max_score:g}" if final else ""
            self.outbox.save(replace(row, state="sent", fault="", delivered=delivered))

    @contextmanager
    def _calling(self, course: PlatformCourse) -> Iterator[Calls]:
        """A platform that is unavailable is left alone for a while."""
        platform = self._platforms.all().get(course.platform)
        if platform is None:
            raise Unavailable("The platform is no longer registered.")
        if (wait := self.outbox.pause_of(platform.id).asked_until - time.time()) > 0:
            raise Unavailable(f"The platform has asked us to wait. Try again in {wait:.0f} seconds.")
        if platform not in self._calls:
            self._calls[platform] = Calls(platform, self._keys.registration(platform))
        try:
            yield self._calls[platform]
        except Unavailable as error:
            self.outbox.pause(platform.id, str(error), error.wait)
            raise
