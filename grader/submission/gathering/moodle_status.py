"""The Status cell of a Moodle worksheet: phrases joined by ` - `, with any extension last."""

import re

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


def extension_in(status: str) -> Extension | None:
    stated = next((phrase for phrase in status[:1000].split(" - ") if _EXTENSION.search(phrase)), None)
    if stated is None:
        return None
    (times,) = read_times([stated])
    return Extension(stated[:100], times[0] if len(set(times)) == 1 else None)
