"""Students' attachments. They are stored, and handed out again as downloads and never as pages."""

from io import BytesIO
from pathlib import Path, PurePosixPath

from flask import Response, send_file

from grader.common.limits import MEGABYTE
from grader.common.text import inert
from grader.grading.record.store import read_copy
from grader.submission.records import Attachment

FILE_MEGABYTES = 10
FILE_BYTES = FILE_MEGABYTES * MEGABYTE
FILES_A_PART = 5
BYTES_A_SHEET = 100 * MEGABYTE  # with those that were removed again, since the record keeps them

# No SVG, which can hold a script that would run when a marker opens the download.
PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}
ENDINGS = (*PICTURES, ".heic", ".pdf")


def ending_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_picture(attachment: Attachment) -> bool:
    """Whether an `img` can show it."""
    return ending_of(attachment.copy) in PICTURES


def attachment_response(folder: Path, attachment: Attachment) -> Response:
    ending = ending_of(attachment.copy)
    name = " ".join(inert(PurePosixPath(attachment.name).stem).split()) or "attachment"
    return send_file(
        BytesIO(read_copy(folder, attachment.copy)),
        PICTURES.get(ending, "application/octet-stream"),
        as_attachment=True,
        download_name=f"{name}{ending}",
    )


def copy_name(attachment: Attachment) -> str:
    """What stands for it in an address."""
    return PurePosixPath(attachment.copy).name
