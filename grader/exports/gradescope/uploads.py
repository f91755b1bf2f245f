"""A student's earlier answers. Gradescope keeps no files, but gives each run the last one's results."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import AwareDatetime, BaseModel

from grader.assignment.sheet import Sheet
from grader.submission.answers import Entry
from grader.submission.gathering.choice import answers_given
from grader.submission.records import Submission


class EarlierUpload(BaseModel):
    sheet: str  # its code
    file: str
    submitted: AwareDatetime | None
    # Each is a label, its text, and whether a workbook stored that as a number.
    entries: list[tuple[str, str, bool]]


def work_after(uploads: Sequence[EarlierUpload], submission: Submission, sheet: Sheet) -> Submission:
    """The latest answer to each part counts. An upload that is unusable or only repeats changes nothing."""
    earlier: Submission | None = None
    so_far: dict[str, str] = {}
    for upload in uploads:
        if upload.sheet == sheet.code:
            entries = tuple(Entry(label, text, 0, stored) for label, text, stored in upload.entries)
            earlier = Submission(
                sheet.student, upload.file, entries, submitted=upload.submitted, earlier=earlier
            )
            so_far |= answers_given(entries, sheet)
    if earlier and (submission.review or answers_given(submission.entries, sheet).items() <= so_far.items()):
        return earlier
    for version in reversed(submission.versions):
        earlier = replace(version, submitted=submission.submitted, earlier=earlier)
    return earlier or submission


def uploads_in(work: Submission, sheet: Sheet) -> list[EarlierUpload]:
    """The earliest first."""
    return [
        EarlierUpload(
            sheet=sheet.code,
            file=version.file,
            submitted=version.submitted,
            entries=[
                (each.label, each.text, each.stored_number)
                for each in version.entries
                if each.text and not each.fault
            ],
        )
        for version in reversed(work.versions)
        if not version.review
    ]
