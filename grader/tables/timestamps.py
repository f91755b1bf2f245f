"""Times as forms and learning platforms write them, in English, Danish and Swedish."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

_MONTHS = ("jan", "feb", "mar", "apr", "ma[yj]", "jun", "jul", "aug", "sep", "o[ck]t", "nov", "dec")
SHORT_MONTH = "|".join(_MONTHS)
_MONTH = f"(?P<name>{SHORT_MONTH})[a-z]*"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)[-/.](?P<year>20\d\d|\d\d)\b",
        rf"(?P<day>\d\d?)\.? {_MONTH}\.?,? (?P<year>20\d\d)",
        rf"{_MONTH}\.? (?P<day>\d\d?),? (?P<year>20\d\d)",
    )
]
_TIME = re.compile(
    r"(?:t|,? (?:at |kl\.? )?)(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?|([fe])m)?"
    r" ?(?:(z|utc|gmt)? ?(?:([-+])(\d\d?):?(\d\d)?)?|[a-z]{3,4})"
)
# A spreadsheet's days from 2009 to 2064, as a cell shows them once it has lost its date format.
_SERIAL = re.compile(r"[45]\d{4}[.,]\d+")
_DAY_ZERO = datetime(1899, 12, 30)


def read_times(cells: Sequence[str]) -> list[tuple[datetime, ...]]:
    """Each cell's time; two where the column leaves `02/03/2026` open, and none where it is no time."""
    readings = [[_read(cell, month_first) for cell in cells] for month_first in (False, True)]
    read = [sum(time is not None for time in times) for times in readings]
    if read[0] != read[1] or readings[0] == readings[1]:
        readings = [readings[read.index(max(read))]]
    return [tuple(time for time in times if time) for times in zip(*readings, strict=True)]


def _read(cell: str, month_first: bool) -> datetime | None:
    text = " ".join(cell[:100].lower().split())
    if _SERIAL.fullmatch(text):
        return _DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    date = next(filter(None, (pattern.search(text) for pattern in _DATES)), None)
    if date is None or not (time := _TIME.fullmatch(text, date.end()) or _midnight(text, date.end())):
        return None
    fields = date.groupdict()
    day, year = int(fields["day"]), int(fields["year"])
    if name := fields.get("name"):
        month = next(number for number, pattern in enumerate(_MONTHS, 1) if re.match(pattern, name))
    else:
        month = int(fields["month"])
    if month_first and fields.get("mark") == "/":
        day, month = month, day
    hour, minute, second, half, swedish_half, utc, sign, hours, minutes = time.groups("")
    clock = int(hour) % 12 + 12 * (half + swedish_half in "pe") if half or swedish_half else int(hour)
    try:
        offset = timedelta(hours=int(sign + hours or 0), minutes=int(sign + (minutes or "0")))
        zone = timezone(offset) if utc or sign else None
        return datetime(year + 2000 * (year < 100), month, day, clock, int(minute), int(second or 0), 0, zone)
    except ValueError:
        return None


def _midnight(text: str, end: int) -> re.Match[str] | None:
    """A workbook gives a time at midnight as a date alone."""
    return _TIME.fullmatch(" 0:00") if end == len(text) else None
