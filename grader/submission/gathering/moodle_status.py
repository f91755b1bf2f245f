"""What a Moodle worksheet says of a student's hand-in and deadline. Its Status is phrases joined by ` - `."""

import re
from collections.abc import Sequence

from grader.submission.records import Extension
from grader.tables.timestamps import read_times

_LATE = re.compile(r"\blate\b|\bsent?\b|försenad", re.IGNORECASE)
_DRAFT = re.compile(r"draft|kladde|udkast|utkast", re.IGNORECASE)
# No other phrase has a date, so a year shows an extension in any language.
_EXTENSION = re.compile(r"extension|forlæng|förläng|\b20\d\d\b", re.IGNORECASE)


def is_late(status: str) -> bool:
    return bool(_LATE.search(status))


def is_draft(status: str) -> bool:
    return bool(_DRAFT.match(status))


def extensions(statuses: Sequence[str], due_dates: Sequence[str]) -> list[Extension | None]:
    """For each row, the latest date that Moodle showed the student: by an extension, or by an override."""
    # Where most have a due date, a row with none has an override that lifts it.
    lifted = 2 * sum(map(bool, due_dates)) > len(due_dates)
    found = []
    for status, due in zip(statuses, due_dates, strict=True):
        granted = [phrase for phrase in status[:1000].split(" - ") if _EXTENSION.search(phrase)][:1]
        stated = [*granted, *filter(None, [due or "no due date" * lifted])]
        found.append(max(map(_extension, stated), key=_lateness, default=None))
    return found


def _lateness(extension: Extension) -> float:
    """A date that cannot be read counts as the latest, so that it is pointed out."""
    return extension.until.timestamp() if extension.until else float("inf")


def _extension(stated: str) -> Extension:
    (times,) = read_times([stated])
    return Extension(stated[:100], times[0] if len(set(times)) == 1 else None)
