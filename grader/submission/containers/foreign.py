"""Files that hold no answers in a form we read, and what to hand in instead."""

import re

from grader.language import Message
from grader.tables.grid import OLD_OFFICE

_STARTS = {
    "pdf": (b"%PDF",),
    "document": (b"{\\rtf",),
    "image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF"),
    "archive": (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"),
}
_ODS = b"opendocument.spreadsheet"
_SUFFIXES = {
    "pdf": "pdf",
    "document": "doc docx rtf odt pages ppt pptx one",
    "image": "png jpg jpeg gif heic heif webp tif tiff bmp svg",
    "spreadsheet": "xlsb fods numbers",
    "archive": "rar 7z gz tgz tar",
    "page": "html htm mht mhtml",
    "program": "r rmd qmd rproj rdata rds py ipynb m mw jl sas sps sav do tex nb sh toml yml yaml lock",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


def by_name(name: str) -> Message | None:
    """For a file that need not even be opened."""
    kind = _kind(name)
    return _refusal(kind) if kind and not is_typed_online(name) else None


def by_content(name: str, content: bytes) -> Message | None:
    for kind, starts in _STARTS.items():
        if content.startswith(starts):
            return _refusal(kind)
    if content[4:8] == b"ftyp":
        return _refusal("image")
    if content.startswith(OLD_OFFICE) and "WordDocument".encode("utf-16-le") in content:
        return _refusal("document")
    if content.startswith(OLD_OFFICE):
        return by_name(name)
    if content.startswith(b"PK") and not (b"xl/workbook.xml" in content or _ODS in content[:200]):
        if b"word/document.xml" in content or b"opendocument.text" in content[:200]:
            return _refusal("document")
        return None if name.lower().endswith((".xlsx", ".ods")) else _refusal(_kind(name) or "archive")
    return None


def by_text(name: str, text: str) -> Message | None:
    if text[:200].lstrip().lower().startswith(("<!doctype html", "<html")):
        return _refusal("page")
    return by_name(name)


def is_typed_online(name: str) -> bool:
    """Answers pasted into the text box of Canvas or Moodle come as a small page."""
    return name.endswith(("_text.html", "onlinetext.html"))


def is_binary(text: str) -> bool:
    sample = text[:2000].rstrip("\0")
    return len(_CONTROL.findall(sample)) > 2 + len(sample) // 50


def not_text() -> Message:
    return Message("This is not a text file. Hand in your answers as text, CSV, JSON or a workbook.")


def _kind(name: str) -> str | None:
    _, point, suffix = name.rpartition(".")
    return _KINDS.get(suffix.lower()) if point else None


def _refusal(kind: str) -> Message:
    return {
        "pdf": Message(
            "Answers cannot be read from a PDF. Type them into your answer file and hand that in."
        ),
        "document": Message(
            "Answers cannot be read from a Word, RTF or similar document."
            " Save them as plain text and hand that in."
        ),
        "image": Message(
            "Answers cannot be read from an image. Type them into your answer file and hand that in."
        ),
        "spreadsheet": Message(
            "This kind of spreadsheet cannot be read. Save it as XLSX or CSV, with no password."
        ),
        "archive": Message("This is an archive and not an answer file. Hand in the answer file itself."),
        "page": Message(
            "A web page does not hold your answers. Save them from the sheet and hand in that file."
        ),
        "program": Message(
            "This file belongs to a program, and programs are not run."
            " Write the results into your answer file and hand that in."
        ),
    }[kind]
