"""Drafts that hold work which was never handed in."""

from collections import defaultdict
from collections.abc import Sequence

from grader.grading.record.store import load_record
from grader.grading.record.typed import Receipt, add_hand_in, receipts, storable
from grader.web.drafts import Draft
from grader.web.site import site


def is_handed_in(draft: Draft, handed: Sequence[Receipt]) -> bool:
    """Whether the draft would add nothing to these hand-ins, or is older than the last of them."""
    if handed and draft.saved and handed[-1].received > draft.saved:
        return True
    answers = {part: text for each in handed for part, text in each.hand_in.answers.items()}
    attached = {file for each in handed for file in each.hand_in.attachments}
    return storable(draft.answers).items() <= answers.items() and attached.issuperset(draft.attachments)


def left_drafts(name: str, *, in_time: bool = True) -> dict[str, Draft]:
    """By student, and for each member of a group: the draft as it stood at their deadline, or stands now.

    Without `in_time`, always as it stands now.
    """
    assignment, handed = site.assignment(name), defaultdict(list)
    for receipt in receipts(load_record(assignment.folder).entries):
        if not receipt.hand_in.is_check and receipt.hand_in.student in assignment.enrolments:
            for member in assignment.members(receipt.hand_in.student):
                handed[member.id].append(receipt)
    drafts = site.drafts.all(assignment, in_time=in_time)
    return {student: draft for student, draft in drafts.items() if not is_handed_in(draft, handed[student])}


def hand_in_draft(name: str, student: str, draft: Draft, by: str) -> Receipt:
    """For staff. It counts as handed in when it was last saved."""
    assignment = site.assignment(name)
    receipt = add_hand_in(
        assignment.folder,
        student,
        draft.answers,
        by=by,
        attachments=draft.attachments,
        sheet=assignment.enrolments[student].code,
        submitted=draft.saved,
    )
    site.changed(name)
    return receipt
