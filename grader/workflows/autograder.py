"""Marking one submission inside Gradescope's container. Standard output is for the instructor alone."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.sheet import Sheet
from grader.common.storage import write_whole
from grader.common.text import inert
from grader.exports.gradescope import report
from grader.exports.gradescope.marking import OVERRIDES_SAVED, mark_upload
from grader.exports.gradescope.metadata import Metadata, identify, load_metadata
from grader.exports.gradescope.options import marks_shown
from grader.exports.gradescope.uploads import uploads_in, work_after
from grader.grading.classroom import mark_class
from grader.grading.decisions import TOTAL, Standing
from grader.grading.lateness import deadline_for
from grader.grading.record.store import load_record
from grader.grading.results import StudentResult
from grader.language import Message
from grader.submission.containers import UnreadableFile, foreign, read_file
from grader.submission.gathering.choice import choose
from grader.submission.gathering.handins import HandIn, hand_ins
from grader.submission.gathering.ownership import CandidateHandIn, is_off_topic
from grader.submission.gathering.search import Found, search
from grader.submission.labels import Labels
from grader.submission.reading import read_answers
from grader.submission.records import Collection, Submission
from grader.tables.headers import folded
from grader.tables.register import Register
from grader.workflows.check import Check
from grader.workflows.check_report import check_lines

FILES_NAMED = 10

_UNKNOWN = Message(
    "Your e-mail address and student id on Gradescope do not lead to one student of this assignment. "
    "Tell your instructor."
)
_EXCUSED = Message("Your instructor has excused you from this assignment.")
_EARLIER_COUNT = Message("Your earlier answers still count for every part that this upload does not answer.")
_GROUP = Message("Each student has their own sheet, so hand in alone and not as a group.")
_OTHER_GROUP = Message("Hand in with the members of your own group, and with nobody else.")
_ONE_FILE = Message("Hand in one text file with your answers to this assignment.")
_LOST = Message(
    "The autograder failed on your last upload, and no longer has your earlier answers. "
    "Upload all your answers again. If the deadline has passed, tell your instructor instead."
)


def autograde(root: Path) -> str:
    """The text of `results.json`, for Gradescope's folder layout under `root`."""
    assignment = open_assignment(root / "source" / "assignment")
    metadata = load_metadata(root / "submission_metadata.json")
    standing = Standing(load_record(assignment.folder).decisions)
    student = _sender(assignment, metadata, standing)
    if student is None:
        _tell(f"NOT GRADED: not one enrolled student: {[(user.email, user.sid) for user in metadata.users]}")
        together = _OTHER_GROUP if assignment.spec.groups else _GROUP
        return report.not_graded(assignment.language, [together if len(metadata.users) > 1 else _UNKNOWN])

    sheet = assignment.paper(student).sheet
    files = [file for file in search(root / "submission") if not file.place.is_readme]
    labels = Labels(sheet)
    opened = (each for file in files for each in hand_ins(file, lambda label: bool(labels.fitting(label))))
    handed = sorted(opened, key=lambda each: each.file)
    submission = _submission(student, handed, sheet, metadata)
    work = _with_extension(work_after(metadata.uploads or (), submission, sheet), metadata)
    result = _marked(assignment, work, root / "source" / OVERRIDES_SAVED)
    answers = read_answers(submission.entries, sheet)
    notes = (*answers.notes, *_other_owner_notes(handed, submission, sheet, assignment))
    check = Check(student, sheet, replace(answers, notes=notes))
    reading = list(check_lines(check)) if submission.entries else []
    faults = [_ONE_FILE, *_faults(files, handed, sheet)] if submission.review else []
    lost = [_LOST] * (metadata.uploads is None and _may_rest_on_earlier(result))
    if result.score is None or lost:
        reasons = [_EXCUSED] if result.status == "excused" else [*faults, *lost] or [_unmarked(check, result)]
        _tell(*(f"NOT GRADED: {reason}" for reason in reasons))
        return report.not_graded(assignment.language, reasons, reading, uploads_in(work, sheet))
    if work.earlier or (submission.review and not work.review):
        reading += map(assignment.language.render, [*faults, _EARLIER_COUNT])
    marks = metadata.visibility(marks_shown(assignment), _extended(assignment, student, standing))
    return report.graded(
        assignment, result, reading, check.passed and not faults, marks, uploads_in(work, sheet)
    )


def _sender(assignment: Assignment, metadata: Metadata, standing: Standing) -> str | None:
    """A group gets one score, so it is that of a member who has not been adjusted or excused alone."""
    found = [identify(user, assignment.students) for user in metadata.users]
    members = {member.id for member in assignment.members(found[0])} if found and found[0] else set()
    if not found or not members.issuperset(found):
        return None
    decided = {student: standing.of(student) for student in found if student}
    return min(decided, key=lambda each: bool(decided[each].adjustments or TOTAL in decided[each].scores))


def _submission(student: str, handed: Sequence[HandIn], sheet: Sheet, metadata: Metadata) -> Submission:
    """Whatever a file says of whose it is, it is this student's."""
    candidates = [
        CandidateHandIn(each, (student,), student) for each in handed if not is_off_topic(each, sheet)
    ]
    if not candidates:
        return Submission(student, "", review="No file for this assignment was handed in.")
    submission, attention = choose(student, candidates, sheet)
    _tell(*(f"{item.file}: {item.reason}" for item in attention))
    return replace(submission, submitted=metadata.created_at, late=False)


def _with_extension(work: Submission, metadata: Metadata) -> Submission:
    return replace(
        work, extension=metadata.extension, earlier=work.earlier and _with_extension(work.earlier, metadata)
    )


def _extended(assignment: Assignment, student: str, standing: Standing) -> datetime | None:
    """The student's own deadline in assignment.toml or by a decision, if they have one."""
    late, granted = assignment.spec.late, standing.of(student).extension
    if late is None or not (granted or student in late.extensions):
        return None
    deadline = deadline_for(late, student, granted)
    return deadline.replace(tzinfo=deadline.tzinfo or late.zone)


def _marked(assignment: Assignment, work: Submission, stamp: Path) -> StudentResult:
    saved = datetime.fromisoformat(stamp.read_text()) if stamp.exists() else None
    results = mark_upload(assignment, work, saved)
    result = next(found for found in results.students if found.id == work.student)
    _tell(f"{result.id}: {result.status}", *(item.reason for item in results.attention))
    if result.copied_from:
        parts = ", ".join(match.part for match in result.copy_evidence)
        _tell(f"These answers solve the data of {result.copied_from}: {parts}")
    return result


def _may_rest_on_earlier(result: StudentResult) -> bool:
    """Whether an earlier upload could have answered more, or have been on time."""
    blank = any(part.verdict == "blank" and part.override is None for part in result.parts)
    return result.override is None and (blank or not result.parts or result.penalty > 0)


def _unmarked(check: Check, result: StudentResult) -> Message:
    if not result.parts:
        return report.OUR_FAULT
    if check.passed or any(part.verdict not in ("blank", "unreadable") for part in result.parts):
        return Message("Your instructor will look at your answers")
    return Message("None of your answers could be read. Fix the file and hand it in again.")


def _other_owner_notes(
    handed: Sequence[HandIn], submission: Submission, sheet: Sheet, assignment: Assignment
) -> Iterator[Message]:
    register, members = Register(assignment.students), {each.id for each in assignment.members(sheet.student)}
    for content in (each.content for each in handed if each.file == submission.file):
        claims = [(content.code, sheet.code)]
        claims += [(name, sheet.student) for name in (content.student, *content.also_named)]
        others = [
            claimed[:100]
            for claimed, own in claims
            if claimed and folded(claimed) != folded(own) and register.find(claimed) not in members
            # Beside the student's own sheet code, an id that is nobody's is a typing slip.
            if own == sheet.code or not content.code or register.find(claimed)
        ]
        if others:
            _tell(f"{submission.file}: handed in by {sheet.student}, but it names {', '.join(others)}.")
            yield Message(
                "The file names another student or sheet. It is marked against your own sheet, {code}.",
                code=sheet.code,
            )


def _faults(files: Sequence[Found], handed: Sequence[HandIn], sheet: Sheet) -> Iterator[Message]:
    causes = [(file.place.file, _fault(file)) for file in files[:FILES_NAMED]]
    other = Message("This file is for another assignment.")
    causes += [(each.file, other) for each in handed[:FILES_NAMED] if is_off_topic(each, sheet)]
    return (Message("{file}: {cause}", file=file, cause=cause) for file, cause in causes if cause)


def _fault(file: Found) -> Message | str | None:
    """In the student's language, where the cause has one."""
    name = file.place.names[-1]
    if file.fault:
        return foreign.by_name(name) or file.fault
    try:
        read_file(name, file.content)
    except UnreadableFile as error:
        return error.message
    return None


def _tell(*lines: str) -> None:
    for line in lines:
        print(inert(line))


def _rehearse(root: Path) -> None:
    """Mark an empty class, which needs the assignment and every library that a real run does."""
    results = mark_class(open_assignment(root / "source" / "assignment"), Collection({}, ()))
    _tell(f"Ready to grade {len(results.students)} students.")


if __name__ == "__main__":
    # A failure leaves the results.json that run_autograder wrote beforehand.
    if "--rehearse" in sys.argv:
        _rehearse(Path(sys.argv[1]))
    else:
        write_whole(Path(sys.argv[1], "results", "results.json"), autograde(Path(sys.argv[1])))
