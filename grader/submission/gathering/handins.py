"""A file that was found, opened as far as it goes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from grader.submission.containers import UnreadableFile, read_file
from grader.submission.gathering.accounts import Upload, upload_in
from grader.submission.gathering.search import Found
from grader.submission.records import AnswerFile

# With the `-1` or ` (2)` that a platform or a browser adds.
_HANDOUT = re.compile(r"(?:sheet(?:[- (]+\d+\)?)?\.(?:html|json|pdf)|data-\d+(?:[- (]+\d+\)?)?\.csv)")
_NO_PARTS = "No column of this table is named after a part of the sheet."
_STUDENT_LINE = re.compile(rb'student"? ?[=:,;\t][ \["]*([^\s",;\\<}\]]{1,100})', re.IGNORECASE)


@dataclass(frozen=True)
class HandIn:
    file: str
    names: tuple[str, ...]
    upload: Upload | None
    content: AnswerFile
    fault: str | None = None  # why it could not be read

    @property
    def is_handout(self) -> bool:
        """Named as a file that was handed out beside the template."""
        names = self.upload.inner if self.upload else self.names
        return bool(names and _HANDOUT.fullmatch(names[-1].lower()))


def hand_ins(found: Found, is_part: Callable[[str], bool]) -> list[HandIn]:
    """One for each student in the file."""
    place, fault = found.place, found.fault
    upload = upload_in(place.names)
    if fault is None:
        try:
            files = read_file(place.names[-1], found.content)
            labels = {entry.label for file in files for entry in file.entries}
            if len(files) > 1 and not any(map(is_part, labels)):
                # A roster or a table of data, whose rows are nobody's hand-in.
                return [HandIn(place.file, place.names, upload, AnswerFile(), _NO_PARTS)]
            return [
                HandIn(place.file + (f", row {file.row}" if file.row else ""), place.names, upload, file)
                for file in files
            ]
        except UnreadableFile as error:
            fault = str(error)
        except Exception as error:  # No file may stop the rest of the class from being graded.
            fault = f"A fault in grader kept this file from being read: {error!r}"
    # A broken file may still say whose it is.
    line = _STUDENT_LINE.search(found.content[:4000])
    return [
        HandIn(place.file, place.names, upload, AnswerFile(line and line[1].decode(errors="replace")), fault)
    ]
