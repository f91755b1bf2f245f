"""Starting the record of a folder that release 0.1.0 wrote."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from grader.assignment import store
from grader.assignment.assignment import Assignment
from grader.assignment.handout_paths import handout_folder
from grader.assignment.versioned import UNCHECKED_FORMAT, Damaged
from grader.common.digests import file_digest
from grader.grading import overrides
from grader.grading.record.entries import SUBMISSIONS, Decision, Delivery, RecordEntry, TypedHandIn
from grader.grading.record.store import Record, new_entry, with_decisions
from grader.grading.results import Results, StudentResult

SOURCE = "results of 0.1.0"

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def check_variants(assignment: Assignment, record: Record) -> str:
    """Variants with no check of their own are held against the handouts once, and then against the record.

    Returns a digest for the record, if it has none yet.
    """
    if assignment.frozen.format != UNCHECKED_FORMAT:
        return ""
    path = store.variants_path(assignment.folder)
    now, known = file_digest(path.read_bytes()), {entry.variants for entry in record.entries} - {""}
    if known and now not in known:
        raise Damaged(f"{path} is damaged, or has been edited. {store.REMEDY}")
    if not known and (table := next(_other_tables(assignment), None)):
        raise Damaged(
            f"{path} does not hold the data of {table}, so one of them is damaged or has been edited."
            " Restore both from a backup, or delete the second if you changed it."
        )
    return "" if known else now


def _other_tables(assignment: Assignment) -> Iterator[str]:
    for student in assignment.enrolments:
        for number, variant in enumerate(assignment.variants(student), 1):
            path = handout_folder(assignment.folder, student) / f"data-{number}.csv"
            if path.exists():
                rows = path.read_text("utf-8", errors="replace").partition("\n")[2]
                shown = _NUMBER.findall(rows.replace(",", ".") if ";" in rows else rows)
                drawn = (value for column in variant.draw.data.values() for value in column)
                if sorted(map(float, shown)) != sorted(map(float, drawn)):
                    yield str(path)


def is_done(record: Record) -> bool:
    """A run may have stored its entries, and then failed to replace the results."""
    return any(
        entry.deliveries or any(h.source == SOURCE for h in entry.hand_ins) for entry in record.entries
    )


def carried_over(earlier: Results, at_hand: Sequence[Delivery], assignment: Assignment) -> RecordEntry:
    """The hand-ins that only the results know, since they were graded from a path that is not given now."""
    files = {kept.file: kept for delivery in at_hand for kept in delivery.files}
    named = [student.file for student in earlier.students if student.file]
    # Where several paths were graded, each file's name starts with its path.
    only_submissions = SUBMISSIONS in earlier.graded_under and not any(map(_in_submissions, named))

    def is_lost(file: str, answers: Sequence[str] = ()) -> bool:
        """A file of the same name may be a later one, such as a correction."""
        names = file.partition(", row ")[0].split("/")
        namesakes = (files.get("/".join(names[start:])) for start in range(len(names)))
        found = any(kept and all(text in "".join(kept.lines) for text in answers) for kept in namesakes)
        return not (found or only_submissions or _in_submissions(file))

    students = [s for s in earlier.students if s.file and is_lost(s.file, [part.typed for part in s.parts])]
    unowned = (
        TypedHandIn("", {}, SOURCE, file=item.file, fault=item.reason)
        for item in earlier.attention
        if not item.student and item.file != overrides.FILE and is_lost(item.file)
    )
    entry = replace(new_entry(), hand_ins=(*map(_hand_in, students), *unowned))
    return with_decisions(entry, _extensions(students, assignment))


def _in_submissions(file: str) -> bool:
    return SUBMISSIONS in file.split("/")[:-1]


def _hand_in(student: StudentResult) -> TypedHandIn:
    answers = {part.id: part.typed for part in student.parts if part.typed}
    fault = None if answers else student.review or "No answers were read from this file."
    submitted = datetime.fromisoformat(student.submitted) if student.submitted else None
    return TypedHandIn(
        student.id, answers, SOURCE, submitted, file=student.file or "", late=student.late, fault=fault
    )


def _extensions(students: Sequence[StudentResult], assignment: Assignment) -> Iterator[Decision]:
    """Work that came after the deadline and was not late had an extension on the platform."""
    late = assignment.spec.late
    for student in students:
        if late and student.submitted and not student.late:
            deadline = late.extensions.get(student.id, late.deadline).replace(tzinfo=None)
            if datetime.fromisoformat(student.submitted).replace(tzinfo=None) > deadline:
                yield Decision("extend", student.id, value=student.submitted, by=SOURCE)
