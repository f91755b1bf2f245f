"""A class's results, from the work that counts and the decisions. Nothing here writes a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FILE
from grader.assignment.versioned import FORMAT
from grader.common.errors import told_at
from grader.common.progress import Progress, no_progress
from grader.grading import overrides
from grader.grading.counting import Contender, Counted, contenders, counted
from grader.grading.decisions import Standing, not_a_student
from grader.grading.groups import old_groups_work
from grader.grading.marks import StudentsWork, mark_all
from grader.grading.open_items import identified, worded
from grader.grading.record.entries import Decision
from grader.grading.record.store import load_record, new_entry, with_decisions
from grader.grading.results import Results
from grader.grading.student import Marked, with_unmarked
from grader.grading.totals import Review, final, review
from grader.submission.records import Collection, OpenItem, Submission, by_student


def mark_class(assignment: Assignment, collection: Collection, progress: Progress = no_progress) -> Results:
    """For work that is in no record. The folder's decisions apply."""
    work, history, rows = unrecorded_work(assignment, collection, progress)
    standing = Standing([*history, *rows])
    work = {student: replace(own, decisions=standing.of(student)) for student, own in work.items()}
    return class_results(assignment, work, collection.attention, standing.accepted)


def unrecorded_work(
    assignment: Assignment, collection: Collection, progress: Progress = no_progress
) -> tuple[dict[str, Counted], Sequence[Decision], Sequence[Decision]]:
    """With the record's decisions, and those of `overrides.csv` that it lacks."""
    history = load_record(assignment.folder).decisions
    work, _ = counted_work(assignment, collection, Standing(history), {}, progress)
    marked = {student: own.marked for student, own in work.items()}
    rows = overrides.new_decisions(overrides.load_overrides(assignment), history, marked, {})
    return work, history, with_decisions(new_entry(), rows).decisions


def counted_work(
    assignment: Assignment,
    collection: Collection,
    standing: Standing,
    known: Mapping[str, Marked],
    progress: Progress,
) -> tuple[dict[str, Counted], dict[str, Marked]]:
    """By student; and all the marks that it took, for `known` in the next run."""
    spec = assignment.spec
    for student in spec.late.extensions if spec.late else ():
        if student not in assignment.enrolments:
            with told_at(f"{assignment.folder / FILE}: late.extensions"):
                raise not_a_student(student, assignment.enrolments)
    competing = {
        student: [
            (StudentsWork(student, version), late)
            for submission in (collection.submissions.get(student), *collection.others.get(student, ()))
            for version, late in contenders(
                submission, spec, standing.of(student), _picked(assignment, submission)
            )
        ]
        for student in assignment.enrolments
    }
    works = {work.key: work for own in competing.values() for work, _ in own}
    marks = mark_all(assignment, works, known, progress)
    marked_work = {
        student: [
            Contender(
                work.submission, late, _with_files(assignment, marks[work.key], work.submission, collection)
            )
            for work, late in own
        ]
        for student, own in competing.items()
    }
    items = by_student([*collection.attention, *old_groups_work(assignment, marked_work, standing)])
    found = {
        student: counted(own, items.get(student, ()), spec, standing.of(student))
        for student, own in marked_work.items()
    }
    return found, {key: marked for key, marked in marks.items() if not marked.failed}


def _picked(assignment: Assignment, submission: Submission | None) -> set[str]:
    """The parts with options, where they matter."""
    if not (assignment.spec.count == "best" and submission and submission.earlier):
        return set()
    return {
        part.id for part in assignment.paper(submission.student, submission.sheet).sheet.parts if part.options
    }


def _with_files(
    assignment: Assignment, marked: Marked, work: Submission | None, collection: Collection
) -> Marked:
    """A written part that is blank may be answered in one of them, so a person has to look."""
    result, unread = marked.result, collection.unread.get(marked.result.id, ())
    attached = work.attachments if work else ()
    if not (unread or attached):
        return marked
    blank = {part.id for part in result.parts if part.verdict == "blank"}
    elsewhere = blank if unread else blank & {each.part for each in attached}
    parts = assignment.paper(result.id, result.sheet).sheet.parts
    written = [part.id for part in parts if part.kind == "written" and part.id in elsewhere]
    return with_unmarked(
        replace(marked, result=replace(result, unread=unread, attachments=attached)), written
    )


def class_results(
    assignment: Assignment, work: Mapping[str, Counted], items: Sequence[OpenItem], accepted: set[str]
) -> Results:
    """Of `items`, those of a student are in `work` already."""
    reviews = {
        student: review(own.marked, own.decisions, own.items, accepted) for student, own in work.items()
    }
    reviews = {
        student: replace(
            own, open_items=[worded(item, assignment, work[student].marked) for item in own.open_items]
        )
        for student, own in _without_settled_elsewhere(reviews).items()
    }
    unowned = (identified(item) for item in items if item.student not in work)
    open_items = {item.id: item for item in unowned if item.id not in accepted}
    open_items |= {item.id: item for own in reviews.values() for item in own.open_items}
    students = tuple(final(own.marked, reviews[student], own.lateness) for student, own in work.items())
    in_order = sorted(open_items.values(), key=lambda item: (item.student or "", item.file, item.reason))
    return Results(FORMAT, students, tuple(in_order), assignment.spec.title, assignment.spec.feedback)


def _without_settled_elsewhere(reviews: Mapping[str, Review]) -> dict[str, Review]:
    """A file that names a classmate is settled for both, once it is for the student who handed it in."""
    items = [item for own in reviews.values() for item in own.open_items]
    still_open = {hand_in for item in items if item.kind != "named" for hand_in in item.hand_ins}

    def stands(item: OpenItem) -> bool:
        return item.kind != "named" or not still_open.isdisjoint(item.hand_ins)

    return {s: replace(own, open_items=list(filter(stands, own.open_items))) for s, own in reviews.items()}
