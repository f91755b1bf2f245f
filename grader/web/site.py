"""The folder that is served. What is read from it is kept only until its files change."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

from flask import abort, current_app, has_request_context, request
from werkzeug.local import LocalProxy

from grader.assignment import spec
from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.course import Course, open_course
from grader.assignment.store import variants_path
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.grading.availability import Timetable
from grader.grading.decisions import Standing
from grader.grading.freshness import settled_only
from grader.grading.lateness import is_past
from grader.grading.record.entries import Decision
from grader.grading.record.store import DECISIONS, HAND_INS, RECORD, decision_files, load_entries
from grader.grading.release import is_opened, is_released
from grader.grading.results import Results, StudentResult, load_results, results_path
from grader.grading.summary import ClassSummary, summary_of
from grader.language import Language
from grader.web.database import Database
from grader.web.drafts import Drafts
from grader.web.kept import Kept
from grader.web.people import People
from grader.web.regrading import Regrader

RESULTS_KEPT = 2  # assignments

_COURSE = "grader.course"


class Site:
    def __init__(self, folder: Path, new_worker: Callable[[], Executor]) -> None:
        self.folder = folder
        self.kept, self._course_files = Kept(), (folder / COURSE_FILE, folder / spec.FILE)
        self._results = Kept(most=RESULTS_KEPT)
        course = open_course(folder)  # first, so that nothing is written in a folder that is no course
        self.database = Database(folder)
        self.people = People(self.database)
        self.drafts = Drafts(self.database)
        if course.is_single:
            self.drafts.move_all_to(folder)
        self.regrader = Regrader(new_worker)

    @property
    def course(self) -> Course:
        """A single assignment is a course of one. A request looks at its files once."""
        seen: dict[str, Course] = request.environ if has_request_context() else {}
        if _COURSE not in seen:
            seen[_COURSE] = self.kept("course", self._course_files, lambda: open_course(self.folder))
        return seen[_COURSE]

    @property
    def language(self) -> Language:
        """Of the pages that belong to no assignment: that of the first."""
        with suppress(GraderError):
            folder = next(iter(self.course.folders.values()))
            first = self.kept("first", [folder / spec.FILE], lambda: spec.load_spec(folder))
            return Language(first.language, first.notation)
        return Language()

    def folder_of(self, name: str) -> Path:
        return self.course.folders.get(name) or abort(404)

    def assignment(self, name: str) -> Assignment:
        """Raises `GraderError` if it has not been generated, or if its files are at fault."""
        folder = self.folder_of(name)
        return self.kept(folder, _sources(folder), lambda: open_assignment(folder))

    def generated(self) -> Iterator[str]:
        """The names of the assignments that have sheets, in the course's order."""
        return filter(self.is_generated, self.course.folders)

    def is_generated(self, name: str) -> bool:
        return variants_path(self.folder_of(name)).exists()

    def results(self, name: str) -> Results:
        """Up to date, so it may take a while. They hold keys."""
        return self.regrader.now(self.folder_of(name))

    def changed(self, name: str) -> None:
        """Call it after adding to the record. Grading follows in the background."""
        self.regrader.soon(self.folder_of(name))

    def catch_up(self) -> None:
        """Grade in the background what came in while no server ran, or just before the last one stopped."""
        for name in self.generated():
            if (self.folder_of(name) / RECORD / HAND_INS).exists():
                self.changed(name)

    def standing(self, name: str) -> Standing:
        """What the decisions in the record come to."""
        folder = self.folder_of(name)

        def read() -> Standing:
            return Standing([each for path in decision_files(folder) for each in _decisions_in(folder, path)])

        return self.kept(("standing", folder), [folder.joinpath(RECORD, DECISIONS)], read)

    def timetable(self, name: str, assignment: Assignment | None = None) -> Timetable:
        """As it stands now. A platform's extensions are looked up only once they can matter."""
        assignment, now = assignment or self.assignment(name), datetime.now().astimezone()
        folder, late, alone = assignment.folder, assignment.spec.late, self.course.is_single
        released = is_released(folder)
        on_platform = self.summary(name).platform_deadlines if released or is_past(late, now) else {}
        standing = self.standing(name) if late else Standing(())
        opened = not (alone and assignment.spec.opens is None) and is_opened(folder)
        return Timetable(assignment, standing, on_platform, now, released, opened, alone)

    def summary(self, name: str) -> ClassSummary:
        """As last graded and at once. It is small, so it is kept for every assignment."""
        path = results_path(self.folder_of(name))
        return self.kept(("summary", name), [path], lambda: summary_of(self.last_results(name)))

    def last_results(self, name: str) -> Results | None:
        """As last graded and at once. They are large, so they are kept for the last few assignments only."""
        folder = self.folder_of(name)
        path = results_path(folder)
        return self._results(name, [path], lambda: load_results(folder) if path.exists() else None)

    def stored_result(self, name: str, student: str) -> StudentResult | None:
        """With no grade while they have an open item."""
        results = self.last_results(name)
        return next((s for s in settled_only(results).students if s.id == student), None) if results else None


@cache
def _sources(folder: Path) -> tuple[Path, ...]:
    return folder / spec.FILE, variants_path(folder)


@lru_cache(maxsize=50_000)
def _decisions_in(folder: Path, path: Path) -> tuple[Decision, ...]:
    """A file of the record never changes."""
    return load_entries(folder, [f"{DECISIONS}/{path.name}"])[0].decisions


site = cast(Site, LocalProxy(lambda: current_app.extensions["site"]))
