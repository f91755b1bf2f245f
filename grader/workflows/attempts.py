"""Using one of an assignment's `attempts`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grader.assignment.assignment import Assignment
from grader.grading.checks import Checked, checkable, checked
from grader.grading.record.typed import NoAttemptsLeft, Receipt, add_check, receipts_on
from grader.language import Message
from grader.submission.answers import Unreadable


@dataclass(frozen=True)
class Attempts:
    """A student's or a group's, and what the last of them showed."""

    left: int
    typed: Mapping[str, str] = field(default_factory=dict)  # the answers that were checked, by part id
    parts: Mapping[str, Checked] = field(default_factory=dict)
    remark: Message | None = None  # why a request for a check has used no attempt


def attempts_of(assignment: Assignment, student: str, remark: Message | None = None) -> Attempts:
    checks = _checks(assignment, student) if assignment.spec.attempts else []
    left = max(assignment.spec.attempts - len(checks), 0)
    if not checks:
        return Attempts(left, remark=remark)
    paper, typed = assignment.paper(student), checks[-1].hand_in.answers
    answers = checkable(paper.sheet, typed)
    own = {part: typed[part] for part in answers}
    return Attempts(left, own, checked(assignment, paper, answers), remark)


def use_attempt(assignment: Assignment, student: str, typed: Mapping[str, str]) -> Attempts:
    """Nothing is shown before the attempt is on the disk, and none is used unless something new is shown."""
    paper = assignment.paper(student)
    answers = checkable(paper.sheet, typed)
    own = {part: typed[part].strip() for part in answers}
    if unread := [part for part, answer in answers.items() if isinstance(answer.reading, Unreadable)]:
        labels = ", ".join(paper.sheet.labels[part] for part in unread)
        remark = Message("No attempt was used. Correct or clear what cannot be read: {parts}.", parts=labels)
    elif not answers:
        remark = Message("No attempt was used: there is no answer that can be checked.")
    elif (checks := _checks(assignment, student)) and checks[-1].hand_in.answers == own:
        remark = Message("No attempt was used: these answers have been checked already.")
    else:
        checked(assignment, paper, answers)  # first, so that a fault of ours costs no attempt
        try:
            limit, members = assignment.spec.attempts, assignment.authors(student)
            add_check(assignment.folder, student, own, limit, sheet=paper.sheet.code, members=members)
            remark = None
        except NoAttemptsLeft:
            remark = Message(
                "You have used all your attempts. You can still change and hand in your answers."
            )
    return attempts_of(assignment, student, remark)


def _checks(assignment: Assignment, student: str) -> Sequence[Receipt]:
    code = assignment.enrolments[student].code
    receipts = receipts_on(assignment.folder, assignment.authors(student), code)
    return [receipt for receipt in receipts if receipt.hand_in.is_check]
