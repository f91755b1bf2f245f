"""Who may come in, and the secret link of each."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from sqlite3 import Row

from grader.common.digests import digest
from grader.web.database import Database

ENTRANCE = "/enter"
OWNER = "staff:owner"  # the instructor whose link `grader serve` prints

_SCHEMA = """
CREATE TABLE IF NOT EXISTS people (
    id TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL, secret TEXT NOT NULL UNIQUE
);
CREATE TABLE IF NOT EXISTS secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
_ADD = "INSERT OR IGNORE INTO people VALUES (?, ?, ?, ?)"


class Role(StrEnum):
    NOBODY = "nobody"
    STUDENT = "student"
    MARKER = "marker"
    INSTRUCTOR = "instructor"


@dataclass(frozen=True)
class Person:
    id: str  # `student:` and the roster's id, `staff:` and a random one, or a platform's own
    role: Role
    name: str = ""  # of staff, to sign their decisions with; a student's is on the roster
    secret: str = field(default="", repr=False)

    @property
    def student(self) -> str:
        """The roster's id. Empty for staff."""
        return self.id.removeprefix("student:") if self.role == Role.STUDENT else ""

    @property
    def stamp(self) -> str:
        """What a session holds of the link, so that it ends when the link is replaced."""
        return digest(self.secret)

    def link(self, base: str) -> str:
        """A browser sends nothing after `#` to a server, so no log and no referrer gets the secret."""
        return f"{base.rstrip('/')}{ENTRANCE}#{self.secret}"


NOBODY = Person("", Role.NOBODY)


class People:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.create(_SCHEMA)

    def find(self, person: str) -> Person | None:
        return next(map(_person, self._database.rows("SELECT * FROM people WHERE id = ?", person)), None)

    def holder_of(self, secret: str) -> Person | None:
        return next(map(_person, self._database.rows("SELECT * FROM people WHERE secret = ?", secret)), None)

    def students(self, ids: Iterable[str]) -> list[Person]:
        """Those who have no link yet get one."""
        wanted = [f"student:{student}" for student in ids]
        with self._database.writing() as change:
            change.executemany(_ADD, [(person, Role.STUDENT, "", _new_secret()) for person in wanted])
        return [found for person in wanted if (found := self.find(person))]

    def student(self, student: str) -> Person:
        return self.find(f"student:{student}") or self.students([student])[0]

    def owner(self) -> Person:
        return self.find(OWNER) or self.add_staff("instructor", Role.INSTRUCTOR, OWNER)

    def staff(self) -> list[Person]:
        rows = self._database.rows("SELECT * FROM people WHERE role != ? ORDER BY rowid", Role.STUDENT)
        return list(map(_person, rows))

    def add_staff(self, name: str, role: Role, person: str = "") -> Person:
        """Someone whose id `person` is known already keeps their link, and gets this name and role."""
        person = person or f"staff:{secrets.token_hex(4)}"
        with self._database.writing() as change:
            change.execute(_ADD, (person, role, name, _new_secret()))
            change.execute("UPDATE people SET role = ?, name = ? WHERE id = ?", (role, name, person))
            return _person(change.execute("SELECT * FROM people WHERE id = ?", (person,)).fetchone())

    def replace_link(self, person: str) -> Person | None:
        """The old link stops working, and so does every session of that person."""
        with self._database.writing() as change:
            change.execute("UPDATE people SET secret = ? WHERE id = ?", (_new_secret(), person))
        return self.find(person)

    def remove(self, person: str) -> None:
        with self._database.writing() as change:
            change.execute("DELETE FROM people WHERE id = ?", (person,))

    def cookie_key(self) -> str:
        with self._database.writing() as change:
            change.execute("INSERT OR IGNORE INTO secrets VALUES ('cookies', ?)", (secrets.token_hex(32),))
            return str(change.execute("SELECT value FROM secrets WHERE name = 'cookies'").fetchone()[0])


def _new_secret() -> str:
    """160 bits, with no sign that a mail program would leave out of a link."""
    return secrets.token_hex(20)


def _person(row: Row) -> Person:
    return Person(row["id"], Role(row["role"]), row["name"], row["secret"])
