"""A file that was found, opened as far as it goes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from grader.common.digests import short_id
from grader.submission.containers import UnreadableFile, read_file
from grader.submission.gathering.accounts import Upload, upload_in
from grader.submission.gathering.search import Arrival, Found, for_instructor
from grader.submission.records import AnswerFile, Attachment
from grader.tables.handed_back import command_for

# With the `-1` or ` (2)` that a platform or a browser adds.
_HANDOUT = re.compile(r"(?:sheet(?:[- (]+\d+\)?)?\.(?:html|json|pdf)|data-\d+(?:[- (]+\d+\)?)?\.csv)")
_NO_PARTS = "No column of this table is named after a part of the sheet."
_GRADES = "This is a table of grades, not of answers. It was passed over."
_GRADE_COLUMNS = {"status", "max_score"}  # by which grader's own tables are known
_STUDENT_LINE = re.compile(rb'student"? ?[=:,;\t][ \["]*([^\s",;\\<}\]]{1,100})', re.IGNORECASE)


@dataclass(frozen=True)
class HandIn:
    file: str
    names: tuple[str, ...]
    upload: Upload | None
    content: AnswerFile
    fault: str | None = None  # why it could not be read
    id: str = ""
    digest: str = ""  # of the whole file
    arrival: Arrival = field(default_factory=Arrival)
    is_typed: bool = False  # into a browser or from paper, so that it is no file
    attachments: tuple[Attachment, ...] | None = None  # in place of all earlier ones; None leaves those
    marked_late: bool = False

    @property
    def is_late(self) -> bool:
        """As the learning platform marked it."""
        return self.marked_late or (self.upload is not None and self.upload.account.late)

    @property
    def is_handout(self) -> bool:
        """Named as a file that was handed out beside the template."""
        names = self.upload.inner if self.upload else self.names
        return bool(names and _HANDOUT.fullmatch(names[-1].lower()))


def hand_ins(found: Found, is_part: Callable[[str], bool]) -> list[HandIn]:
    """One for each student in the file."""
    place, arrival, upload = found.place, found.arrival, upload_in(found.place.names)
    handed = []
    for content, fault in _contents(found, is_part):
        file = place.file + (f", row {content.row}" if content.row else "")
        own_id = id_of(found, content.row)
        handed.append(HandIn(file, place.names, upload, content, fault, own_id, found.digest, arrival))
    return handed


def id_of(found: Found, row: int | None = None) -> str:
    return short_id(found.arrival.run, found.arrival.source, found.place.file, row, found.digest)


def _contents(found: Found, is_part: Callable[[str], bool]) -> list[tuple[AnswerFile, str | None]]:
    fault = found.fault
    if fault is None:
        try:
            if command := command_for(found.place.names[-1], found.content):
                return [(AnswerFile(), f"This workbook was passed over. Give it to `grader {command}`.")]
            files = read_file(found.place.names[-1], found.content)
            labels = {entry.label for file in files for entry in file.entries}
            if labels >= _GRADE_COLUMNS or found.place.names[-1].lower().startswith("overrides"):
                return [(AnswerFile(), _GRADES)]
            if len(files) > 1 and not any(map(is_part, labels)):
                # A roster or a table of data, whose rows are nobody's hand-in.
                return [(AnswerFile(), _NO_PARTS)]
            return [(file, None) for file in files]
        except UnreadableFile as error:
            fault = for_instructor(error)
        except Exception as error:  # No file may stop the rest of the class from being graded.
            fault = f"A fault in grader kept this file from being read: {error!r}"
    # A broken file may still say whose it is.
    line = _STUDENT_LINE.search(found.content[:4000])
    return [(AnswerFile(line and line[1].decode(errors="replace")), fault)]
