"""The platforms that are registered, their courses, and the gradebook columns in those."""

import time
from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter

from grader.common.digests import short_id
from grader.web.database import Database

_SCHEMA = """
CREATE TABLE IF NOT EXISTS platforms (id TEXT PRIMARY KEY, content TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS platform_courses (
    id TEXT PRIMARY KEY, content TEXT NOT NULL, is_linked INTEGER NOT NULL DEFAULT 0, seen REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS platform_columns (url TEXT PRIMARY KEY, course TEXT NOT NULL, name TEXT NOT NULL);
"""
CODE_SECONDS = 7 * 24 * 3600  # for which a course that was opened by a teacher can be linked

T = TypeVar("T")


@dataclass(frozen=True)
class Platform:
    name: str
    issuer: str
    client_id: str
    deployments: tuple[str, ...]
    login_url: str
    token_url: str
    keys_url: str

    @property
    def id(self) -> str:
        return short_id(self.issuer, self.client_id)


@dataclass(frozen=True)
class PlatformCourse:
    platform: str
    deployment: str
    context: str  # the platform's id for the course
    title: str = ""
    members_url: str = ""
    columns_url: str = ""
    scopes: tuple[str, ...] = ()  # what we may do in its gradebook

    @property
    def id(self) -> str:
        """Also the code by which the instructor links it."""
        return short_id(self.platform, self.deployment, self.context)


@dataclass(frozen=True)
class GradebookColumn:
    url: str
    course: str
    name: str  # of the assignment

    @property
    def id(self) -> str:
        return short_id(self.url)


_PLATFORM, _COURSE = TypeAdapter(Platform), TypeAdapter(PlatformCourse)


class Platforms:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.create(_SCHEMA)

    def all(self) -> dict[str, Platform]:
        return self._read(_PLATFORM, "platforms")

    def register(self, platform: Platform) -> None:
        """It replaces the one with the same issuer and client id."""
        self._write("REPLACE INTO platforms VALUES (?, ?)", platform.id, _PLATFORM.dump_json(platform))

    def remove(self, platform: Platform) -> None:
        self._write("DELETE FROM platforms WHERE id = ?", platform.id)

    def courses(self, *, linked: bool = True) -> dict[str, PlatformCourse]:
        recent = f"NOT is_linked AND seen > {time.time() - CODE_SECONDS}"
        return self._read(_COURSE, f"platform_courses WHERE {'is_linked' if linked else recent}")

    def note(self, course: PlatformCourse) -> None:
        """Keeps what a launch has told of a course. It links nothing."""
        self._write(
            "INSERT INTO platform_courses (id, content, seen) VALUES (?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET content = excluded.content, seen = excluded.seen",
            course.id,
            _COURSE.dump_json(course),
            time.time(),
        )

    def link(self, course: PlatformCourse) -> None:
        self._write("UPDATE platform_courses SET is_linked = 1 WHERE id = ?", course.id)

    def unlink(self, course: PlatformCourse) -> None:
        self._write("DELETE FROM platform_courses WHERE id = ?", course.id)

    def columns(self, course: PlatformCourse) -> list[GradebookColumn]:
        rows = self._database.rows("SELECT * FROM platform_columns WHERE course = ? ORDER BY name", course.id)
        return [GradebookColumn(*row) for row in rows]

    def add_column(self, column: GradebookColumn) -> None:
        self._write("REPLACE INTO platform_columns VALUES (?, ?, ?)", column.url, column.course, column.name)

    def remove_column(self, column: GradebookColumn) -> None:
        self._write("DELETE FROM platform_columns WHERE url = ?", column.url)

    def _read(self, adapter: TypeAdapter[T], table: str) -> dict[str, T]:
        rows = self._database.rows(f"SELECT id, content FROM {table} ORDER BY rowid")
        return {row["id"]: adapter.validate_json(row["content"]) for row in rows}

    def _write(self, statement: str, *values: object) -> None:
        with self._database.writing() as change:
            change.execute(statement, values)
