"""What Canvas and Moodle put into the names in a "download all" zip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.tables.platforms import CANVAS_ID, MOODLE_PARTICIPANT

# The attachment's number has three digits or more, which keeps `answers_2026_12_02.txt` out.
_CANVAS = re.compile(
    r"(?P<name>.*?)(?P<late>_late)?_(?P<number>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d{2,17})_(?P<rest>.+)|(?:text|link)\.html)",
    re.IGNORECASE | re.DOTALL,
)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>late_)?anon_(?P<number>\w{5})_(?P<attachment>\d{1,18})_(?P<rest>.+)", re.IGNORECASE
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<rest>.*))?", re.DOTALL)


@dataclass(frozen=True)
class PlatformAccount:
    """Who uploaded a file, by the platform's own record."""

    kind: str  # the alias that its number is, or `anonymous`
    number: str
    name: str
    late: bool = False
    attachment: int | None = None  # Canvas numbers uploads as they come

    def __str__(self) -> str:
        title = "Moodle participant" if self.kind == MOODLE_PARTICIPANT else "Canvas user"
        return f"{title} {self.number}" + (f" ({self.name})" if self.name else "")


@dataclass(frozen=True)
class Upload:
    account: PlatformAccount
    outer: tuple[str, ...]  # the folders and zips around the download
    inner: tuple[str, ...]  # the names that the student chose


def upload_in(names: Sequence[str]) -> Upload | None:
    """The outermost name in a platform's form, since the student chose those within it."""
    for index, name in enumerate(names):
        # Canvas names files, never folders.
        is_file = index == len(names) - 1 or name.lower().endswith(".zip")
        if len(name) < 400 and "_" in name and (found := _moodle(name) or (is_file and _canvas(name))):
            account, rest = found
            return Upload(account, tuple(names[:index]), tuple(filter(None, [rest, *names[index + 1 :]])))
    return None


def _moodle(name: str) -> tuple[PlatformAccount, str] | None:
    if match := _MOODLE.fullmatch(name):
        return PlatformAccount(MOODLE_PARTICIPANT, match["number"], match["name"]), match["rest"] or ""
    return None


def _canvas(name: str) -> tuple[PlatformAccount, str] | None:
    if match := _CANVAS_ANONYMOUS.fullmatch(name):
        kind, person = "anonymous", ""
    elif match := _CANVAS.fullmatch(name):
        kind, person = CANVAS_ID, match["name"]
    else:
        return None
    attachment = int(match["attachment"]) if match["attachment"] else None
    account = PlatformAccount(kind, match["number"], person, bool(match["late"]), attachment)
    return account, match["rest"] or ""
