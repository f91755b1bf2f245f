"""A class's results, from the work that counts and the decisions. Nothing here writes a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FILE
from grader.assignment.versioned import FORMAT
from grader.common.errors import told_at
from grader.common.progress import Progress, no_progress
from grader.grading import overrides
from grader.grading.decisions import Standing, not_a_student
from grader.grading.lateness import Lateness, doubts, lateness
from grader.grading.marks import Work, mark_all
from grader.grading.open_items import identified
from grader.grading.record.entries import Decision
from grader.grading.record.store import load_record, new_entry, with_decisions
from grader.grading.results import Results
from grader.grading.student import Marked
from grader.grading.totals import Review, final, review
from grader.submission.records import Attention, Collection, Submission, by_student


@dataclass(frozen=True)
class Counted:
    """The work that a student's grade is made from."""

    marked: Marked
    lateness: Lateness
    items: tuple[Attention, ...]  # all that would be open if nothing had been decided


def mark_class(assignment: Assignment, collection: Collection, progress: Progress = no_progress) -> Results:
    """For work that is in no record, as on Gradescope. The folder's decisions apply."""
    history = load_record(assignment.folder).decisions
    counted, _ = counted_work(assignment, collection, Standing(history), {}, progress)
    marked = {student: own.marked for student, own in counted.items()}
    rows = overrides.new_decisions(overrides.load_overrides(assignment), history, marked, {})
    unrecorded = with_decisions(new_entry(), rows).decisions
    return class_results(assignment, counted, collection.attention, (*history, *unrecorded))


def counted_work(
    assignment: Assignment,
    collection: Collection,
    standing: Standing,
    known: Mapping[str, Marked],
    progress: Progress,
) -> tuple[dict[str, Counted], dict[str, Marked]]:
    """By student; and all the marks that it took, for `known` in the next run."""
    for student in assignment.spec.late.extensions if assignment.spec.late else ():
        if student not in assignment.enrolments:
            with told_at(f"{assignment.folder / FILE}: late.extensions"):
                raise not_a_student(student, assignment.enrolments)
    contenders = {
        student: {
            work.key: (work, late) for work, late in _contenders(assignment, collection, student, standing)
        }
        for student in assignment.enrolments
    }
    works = {key: work for own in contenders.values() for key, (work, _) in own.items()}
    marks, items = mark_all(assignment, works, known, progress), by_student(collection.attention)
    counted = {}
    for student, own in contenders.items():
        key = max(own, key=lambda key: _merit(marks[key], own[key][1]))
        (work, late), marked = own[key], marks[key]
        unread, attached = collection.unread.get(student, ()), collection.attachments.get(student, ())
        marked = replace(marked, result=replace(marked.result, unread=unread, attachments=attached))
        found = [*items.get(student, ()), *marked.concerns]
        if work.submission:
            found += _unlisted(work.submission, found)
            found += doubts(work.submission, assignment.spec.late, standing.of(student).extension)
        counted[student] = Counted(marked, late, tuple(found))
    return counted, {key: marked for key, marked in marks.items() if not marked.failed}


def _contenders(
    assignment: Assignment, collection: Collection, student: str, standing: Standing
) -> Iterator[tuple[Work, Lateness]]:
    """The latest work first. Earlier work competes if the best counts, or if it is less late."""
    submission, least = collection.submissions.get(student), float("inf")
    if submission is None:
        yield Work(student, None), Lateness()
        return
    for version in submission.versions:
        late = lateness(version, assignment.spec.late, standing.of(student).extension)
        if assignment.spec.count == "best" or late.share < least:
            least = late.share
            yield Work(student, version), late


def _merit(marked: Marked, late: Lateness) -> tuple[bool, float]:
    """Work that we failed to mark may be the best, so it is never passed over."""
    return marked.failed, round(marked.earned * (1 - late.share), 4)


def _unlisted(submission: Submission, items: Sequence[Attention]) -> Iterator[Attention]:
    if submission.review and not any(item.blocks for item in items):
        yield Attention(submission.file, submission.review, submission.student, "file", blocks=True)


def class_results(
    assignment: Assignment,
    counted: Mapping[str, Counted],
    items: Sequence[Attention],
    history: Sequence[Decision],
) -> Results:
    """Of `items`, those of a student are in `counted` already."""
    standing = Standing(history)
    reviews = {
        student: review(own.marked, standing.of(student), own.items, standing.accepted)
        for student, own in counted.items()
    }
    reviews = _without_settled_elsewhere(reviews)
    unowned = (identified(item) for item in items if item.student not in counted)
    open_items = {item.id: item for item in unowned if item.id not in standing.accepted}
    open_items |= {item.id: item for own in reviews.values() for item in own.open_items}
    students = tuple(final(own.marked, reviews[student], own.lateness) for student, own in counted.items())
    in_order = sorted(open_items.values(), key=lambda item: (item.student or "", item.file, item.reason))
    return Results(FORMAT, students, tuple(in_order), assignment.spec.title, assignment.spec.feedback)


def _without_settled_elsewhere(reviews: Mapping[str, Review]) -> dict[str, Review]:
    """A file that names a classmate is settled for both, once it is for the student who handed it in."""
    items = [item for own in reviews.values() for item in own.open_items]
    still_open = {hand_in for item in items if item.kind != "named" for hand_in in item.hand_ins}

    def stands(item: Attention) -> bool:
        return item.kind != "named" or not still_open.isdisjoint(item.hand_ins)

    return {s: replace(own, open_items=list(filter(stands, own.open_items))) for s, own in reviews.items()}
