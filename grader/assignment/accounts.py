"""`private/accounts.json`: the students' accounts on a linked platform, and whose each is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from grader.assignment.versioned import FORMAT, load_stored, sealed
from grader.common.digests import short_id
from grader.common.storage import write_whole
from grader.tables.records import Student

_REMEDY = "Restore it from a backup, or delete it and sync the class again on the Platforms page."


@dataclass(frozen=True)
class LinkedAccount:
    issuer: str  # the platform's name for itself
    user: str  # the platform's own id for the person, which never changes
    name: str = ""
    email: str = ""
    number: str = ""  # at the institution
    login: str = ""
    courses: tuple[str, ...] = ()  # the linked courses in which they are a student now
    student: str = ""  # the roster's id; empty while it is in doubt
    is_new: bool = False  # whether they were on no roster, and got their id from this account
    doubt: str = ""  # why nobody can tell whose it is
    candidates: tuple[str, ...] = ()  # the students whose it may be

    @property
    def id(self) -> str:
        return short_id(self.issuer, self.user)

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.courses) and not self.student

    @property
    def described(self) -> str:
        details = ", ".join(dict.fromkeys(filter(None, [self.number, self.login, self.email])))
        return f"{self.name or 'An account with no name'} ({details or self.user})"

    def as_student(self) -> Student:
        aliases = {"sis_id": self.number, "username": self.login}
        return Student(self.student, self.name, self.email, {k: v for k, v in aliases.items() if v})


@dataclass(frozen=True)
class _Stored:
    format: int
    accounts: tuple[LinkedAccount, ...]


@cache
def _adapter() -> TypeAdapter[_Stored]:
    return TypeAdapter(_Stored)


def accounts_path(served: Path) -> Path:
    """`served` is the folder of a course, or of an assignment that is served by itself."""
    return served / "private" / "accounts.json"


def load_accounts(served: Path) -> dict[str, LinkedAccount]:
    """By id."""
    path = accounts_path(served)
    stored = load_stored(path, _adapter(), _REMEDY).accounts if path.exists() else ()
    return {account.id: account for account in stored}


def save_accounts(served: Path, accounts: Iterable[LinkedAccount]) -> None:
    content = _adapter().dump_json(_Stored(FORMAT, tuple(accounts)), indent=1)
    write_whole(accounts_path(served), sealed(content), durable=True)


def platform_students(served: Path) -> list[Student]:
    """Those who came from a platform, and are still in its course."""
    accounts = load_accounts(served).values()
    return [account.as_student() for account in accounts if account.is_new and account.courses]
