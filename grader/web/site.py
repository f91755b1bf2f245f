"""The folder that is served. What is read from it is kept only until its files change."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from flask import abort, current_app
from werkzeug.local import LocalProxy

from grader.assignment import spec
from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.course import Course, open_course
from grader.assignment.store import variants_path
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.grading.results import Results
from grader.language import Language
from grader.web.database import Database
from grader.web.people import People
from grader.web.regrading import Regrader

T = TypeVar("T")


class Site:
    def __init__(self, folder: Path, new_worker: Callable[[], Executor]) -> None:
        self.folder = folder
        self._kept: dict[Hashable, tuple[object, Any]] = {}
        self._reading = threading.RLock()
        self.course  # noqa: B018  First, so that nothing is written in a folder that is no course.
        self.database = Database(folder)
        self.people = People(self.database)
        self.regrader = Regrader(new_worker)

    @property
    def course(self) -> Course:
        """A single assignment is a course of one."""
        files = self.folder / COURSE_FILE, self.folder / spec.FILE
        return self.kept("course", files, lambda: open_course(self.folder))

    @property
    def language(self) -> Language:
        """Of the pages that belong to no assignment: that of the first."""
        with suppress(GraderError):
            folder = next(iter(self.course.folders.values()))
            code = self.kept("language", [folder / spec.FILE], lambda: spec.load_spec(folder).language)
            return Language(code)
        return Language()

    def folder_of(self, name: str) -> Path:
        return self.course.folders.get(name) or abort(404)

    def assignment(self, name: str) -> Assignment:
        """Raises `GraderError` if it has not been generated, or if its files are at fault."""
        folder = self.folder_of(name)
        return self.kept(folder, [folder / spec.FILE, variants_path(folder)], lambda: open_assignment(folder))

    def generated(self) -> Iterator[str]:
        """The names of the assignments that have sheets, in the course's order."""
        return (name for name, folder in self.course.folders.items() if variants_path(folder).exists())

    def results(self, name: str) -> Results:
        """Up to date, so it may take a while. They hold keys."""
        return self.regrader.now(self.folder_of(name))

    def changed(self, name: str) -> None:
        """Call it after adding to the record. Grading follows in the background."""
        self.regrader.soon(self.folder_of(name))

    def kept(self, key: Hashable, files: Iterable[Path], read: Callable[[], T]) -> T:
        """What `read` gave last time, unless one of `files` has changed."""
        state = list(map(_state, files))
        if self._kept.get(key, (None,))[0] != state:
            with self._reading:
                if self._kept.get(key, (None,))[0] != state:
                    self._kept[key] = state, read()
        return cast(T, self._kept[key][1])


def _state(path: Path) -> object:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


site = cast(Site, LocalProxy(lambda: current_app.extensions["site"]))
