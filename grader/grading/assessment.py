"""Grading a record. Results are a function of the record, the assignment and `overrides.csv`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment
from grader.common.progress import Progress, no_progress
from grader.grading import overrides
from grader.grading.classroom import class_results, counted_work
from grader.grading.decisions import Standing
from grader.grading.groups import sharing_of
from grader.grading.record import typed
from grader.grading.record.deliveries import KeptFiles, files_in
from grader.grading.record.entries import SUBMISSIONS, RecordEntry
from grader.grading.record.store import Record, load_record, new_entry, with_decisions
from grader.grading.results import Results
from grader.grading.student import Marked
from grader.submission.collect import SortedHandIns, collect, sort_out
from grader.submission.gathering.search import Found
from grader.submission.records import OpenItem


@dataclass(frozen=True)
class Assessment:
    results: Results
    overridden: RecordEntry  # what the record lacks of overrides.csv; the results take it as added
    marks: dict[str, Marked]


def assess(
    assignment: Assignment,
    record: Record,
    rows: overrides.Overrides,
    *,
    earlier: Results | None = None,
    known: Mapping[str, Marked] = {},
    other_items: Sequence[OpenItem] = (),
    progress: Progress = no_progress,
) -> Assessment:
    """`earlier` shows what a new row of overrides was set on, and `known` are marks that may be reused."""
    standing = Standing(record.decisions)
    handed = hand_ins_of(assignment, record, KeptFiles(record).standing(), standing)
    collection = collect(handed, standing.rulings)
    work, marks = counted_work(assignment, collection, standing, known, progress)
    marked = {student: own.marked for student, own in work.items()}
    seen = {student.id: student for student in earlier.students} if earlier else {}
    entry = with_decisions(
        new_entry(after=record), overrides.new_decisions(rows, record.decisions, marked, seen)
    )
    if entry.decisions:
        standing = Standing(record.plus(entry).decisions)
        work, marks = counted_work(assignment, collection, standing, marks, progress)
    items = (*collection.attention, *overrides.unread_files(assignment.folder), *other_items)
    results = class_results(assignment, work, items, standing.accepted)
    return Assessment(replace(results, platform_deadlines=handed.lists(None).deadlines), entry, marks)


def hand_ins_of(
    assignment: Assignment, record: Record, files: Iterable[Found], standing: Standing
) -> SortedHandIns:
    """Those in `files`, and those that were typed in."""
    sheets = {student: assignment.paper(student).sheet for student in assignment.enrolments}
    handed = [typed.candidate(each) for each in typed.receipts(record.entries) if not each.hand_in.is_check]
    known = [each if sheets.keys() >= set(each.students) else typed.unenrolled(each) for each in handed]
    return sort_out(files, assignment.students, sheets, known, standing.withdrawn, sharing_of(assignment))


def hand_ins_by_sheet(assignment: Assignment) -> dict[str, tuple[str, ...]]:
    """Digests of all that was handed in on each shared sheet, graded or not."""
    record = load_record(assignment.folder)
    files = (*KeptFiles(record).standing(), *files_in(assignment.folder, SUBMISSIONS))
    standing = Standing(record.decisions)
    handed, rulings = hand_ins_of(assignment, record, files, standing), standing.rulings
    found: dict[str, set[str]] = {}
    for candidate in handed.candidates:
        hand_in = candidate.hand_in
        for student in filter(None, [rulings[hand_in.id]] if hand_in.id in rulings else candidate.students):
            found.setdefault(handed.sharing.sheet_of(student, hand_in), set()).add(hand_in.digest)
    return {code: tuple(sorted(digests)) for code, digests in found.items()}
