"""Drafts that hold work which was never handed in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.grading.record.store import load_record
from grader.grading.record.typed import BROWSER, Receipt, add_hand_in, on_sheet, receipts, storable
from grader.web.drafts import Draft
from grader.web.site import site


def is_handed_in(draft: Draft, handed: Sequence[Receipt]) -> bool:
    """Whether the draft would add nothing to these hand-ins, or is older than the last of them."""
    handed = sorted(handed, key=lambda each: each.counts_from)
    if handed and draft.saved and handed[-1].counts_from >= draft.saved:
        return True
    answers = {part: text for each in handed for part, text in each.hand_in.answers.items()}
    attached = set(handed[-1].hand_in.attachments if handed else ())
    return storable(draft.answers).items() <= answers.items() and attached == set(draft.attachments)


def begun(draft: Draft, handed: Sequence[Receipt]) -> Draft:
    """A draft that was lost starts as what was last handed in, or the next hand-in would drop its files."""
    own = [each.hand_in for each in handed if each.hand_in.source == BROWSER]
    if draft.opened or not own:
        return draft
    return replace(draft, answers=own[-1].answers, attachments=own[-1].attachments)


def left_drafts(name: str, *, in_time: bool = True) -> dict[str, Draft]:
    """By student, and for each member of a group: the draft as it stood at their deadline, or stands now.

    Without `in_time`, always as it stands now.
    """
    assignment, timetable = site.assignment(name), site.timetable(name)
    drafts, handed = site.drafts.all(assignment), _hand_ins(assignment)
    if in_time:
        # An extension that came afterwards puts what was typed meanwhile in time too.
        timely = {s: draft for s, draft in drafts.items() if not timetable.was_late(s, draft.saved)}
        drafts = site.drafts.all(assignment, in_time=True) | {s: d for s, d in timely.items() if d.saved}
        # Or one who noticed and handed in late would fare worse than one who left the draft lying.
        handed = {
            s: [each for each in own if not timetable.penalty(s, each.counts_from)]
            for s, own in handed.items()
        }
    return {student: draft for student, draft in drafts.items() if not is_handed_in(draft, handed[student])}


def _hand_ins(assignment: Assignment) -> dict[str, list[Receipt]]:
    """By student: those on the sheet that they have now."""
    by_author = defaultdict(list)
    for receipt in receipts(load_record(assignment.folder).entries):
        if not receipt.hand_in.is_check:
            by_author[receipt.hand_in.student].append(receipt)
    return {
        student: on_sheet(
            (each for author in assignment.authors(student) for each in by_author[author]), own.code
        )
        for student, own in assignment.enrolments.items()
    }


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
