"""Student ids, which become folder and file names on every operating system."""

import re
import unicodedata

LONGEST_ID_BYTES = 100

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]|con(in|out)\$) *(\..*)?", re.IGNORECASE)


def clean_id(text: str) -> str:
    """Without what a paste adds unseen."""
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE).strip())


def id_key(text: str) -> str:
    """Equal for ids that some file system cannot tell apart."""
    return clean_id(text).casefold()


def id_fault(student_id: str) -> str | None:
    """Why this cannot be an id, as the end of a sentence about it."""
    if unsafe := [sign for sign in student_id if sign in '<>:"/\\|?*' or not sign.isprintable()]:
        return f"has {unsafe[0]!r}, which a file name cannot hold"
    if student_id.startswith(".") or student_id.endswith("."):
        return "starts or ends with a point, which a folder name cannot"
    if _WINDOWS_DEVICE.fullmatch(student_id):
        return "is a name that Windows reserves"
    if len(student_id.encode()) > LONGEST_ID_BYTES:
        return f"is longer than the limit of {LONGEST_ID_BYTES} bytes"
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", student_id):
        return "was rounded by a spreadsheet. Format the column as text and enter the ids again"
    return None
