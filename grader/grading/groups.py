"""Groups: what is decided for one member and holds for all, and the work of a group that one has left."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.grading.counting import Contender, merit
from grader.grading.decisions import Standing
from grader.grading.record.entries import Decision
from grader.grading.results import Results
from grader.grading.scores import EXCUSED
from grader.submission.gathering.sharing import Sharing
from grader.submission.records import OpenItem, Submission

_OLD_GROUP = "The group that they have left handed this in. If they took part, set their total."


def sharing_of(assignment: Assignment) -> Sharing:
    shared, entries = assignment.frozen.sheets, assignment.enrolments
    if not shared:
        return Sharing(has_common_data=any(assignment.shared))
    return Sharing(
        assignment.spec.groups,
        {sheet.code: assignment.shared_paper(sheet).sheet for sheet in shared},
        {sheet.code: sheet.name for sheet in shared},
        {student: entry.code for student, entry in entries.items()},
        {student: entry.former for student, entry in entries.items() if entry.former},
        has_common_data=any(assignment.shared) or not assignment.spec.groups,
    )


def old_groups_work(
    assignment: Assignment, work: Mapping[str, Sequence[Contender]], standing: Standing
) -> Iterator[OpenItem]:
    """The old group's work may have lain on a platform, unknown to us, when a student was moved."""
    on_sheet: dict[str, list[tuple[Submission, tuple[bool, float]]]] = {}
    moved = {student: entry.former for student, entry in assignment.enrolments.items() if entry.former}
    for student, contenders in work.items() if moved else ():
        for each in contenders:
            if handed := each.submission:
                on_sheet.setdefault(handed.sheet, []).append((handed, merit(each, standing.of(student))))
    for student, former in moved.items():
        own = {each.submission.sheet for each in work[student] if each.submission}
        best = max(merit(each, standing.of(student)) for each in work[student])
        for code in sorted(former.keys() - own):
            rivals = [
                handed
                for handed, worth in on_sheet.get(code, ())
                if not own or (_came_in_a_file(handed) and (handed.review or worth > best))
            ]
            if rivals:
                yield OpenItem(rivals[0].file, _OLD_GROUP, student)


def _came_in_a_file(work: Submission) -> bool:
    """What is typed in reaches the record at once, so it was seen if it came before the move."""
    return not all(version.is_typed for version in work.versions)


def is_about_the_work(decision: Decision) -> bool:
    """A total, an adjustment and an excuse are about a person."""
    if decision.action in ("score", "comment"):
        return bool(decision.subject) and decision.value != EXCUSED
    return decision.action in ("accept", "extend", "withdraw")


def for_the_others(decision: Decision, seen: Results, history: Sequence[Decision]) -> Iterator[Decision]:
    """The same decision for each who was graded on the same group's sheet."""
    sheet = next((result.sheet for result in seen.students if result.id == decision.student), None)
    others = [each.id for each in seen.students if each.sheet == sheet and each.id != decision.student]
    if decision.action == "accept":
        item = next(item for item in seen.attention if item.id == decision.subject)
        twins = (each for each in seen.attention if each.student in others and _matter(each) == _matter(item))
        yield from (replace(decision, subject=twin.id) for twin in twins)
    elif decision.action == "withdraw":
        for made in (each for each in history if each.id == decision.subject):
            alike = (each for each in history if each.student in others and _act(each) == _act(made))
            yield from (replace(decision, subject=each.id) for each in alike)
    elif decision.action != "assign":  # A hand-in is the group's as soon as it is any member's.
        yield from (replace(decision, student=student) for student in others)


def _matter(item: OpenItem) -> tuple[object, ...]:
    return item.kind, item.file, item.part, item.hand_ins or item.reason


def _act(decision: Decision) -> tuple[object, ...]:
    subject = "" if decision.action in ("accept", "withdraw") else decision.subject
    return decision.time, decision.action, subject, decision.value
