"""Marking a whole class."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FILE
from grader.common.parallel import map_all, map_batches
from grader.common.progress import Progress, no_progress
from grader.grading.copying import KeyIndex, Trace
from grader.grading.overrides import TOTAL, load_overrides, not_a_student
from grader.grading.results import FORMAT, CopyMatch, Results
from grader.grading.student import Marked, mark_student, mark_students
from grader.grading.totals import settle
from grader.marking.outcome import key_numbers
from grader.submission.records import Attention, Collection


def mark_class(assignment: Assignment, collection: Collection, progress: Progress = no_progress) -> Results:
    students, submissions = list(assignment.enrolments), collection.submissions
    overrides = load_overrides(assignment.folder, students)
    _check_extensions(assignment)
    by_size = sorted(students, key=lambda s: [d.data.rows for d in assignment.enrolments[s].draws if d])
    first = map_batches(
        lambda batch: mark_students(assignment, batch, submissions), by_size, "Marking", progress
    )
    marked = {found.result.id: found for found in first}
    indexes = [_index(assignment, marked, position) for position in range(len(assignment.problems))]
    doubted = [s for s in students if any(len(problem.unexplained) > 1 for problem in marked[s].problems)]
    traced = map_all(
        lambda s: _traced(assignment, collection, marked[s], indexes), doubted, "Tracing", progress
    )
    marked |= {found.result.id: found for found in traced if found}

    results, attention = [], set(collection.attention)
    for student in students:
        own = overrides.get(student, {})
        result, concerns = settle(marked[student], submissions.get(student), own, assignment.spec.late)
        results.append(result)
        settled = {concern.attention for concern in marked[student].concerns if concern not in concerns}
        attention = attention - settled if settled else attention
        attention |= {concern.attention for concern in concerns}
    decided = {student for student, own in overrides.items() if TOTAL in own}
    open_items = (item for item in attention if item.student not in decided)
    return Results(FORMAT, tuple(results), tuple(sorted(open_items, key=_in_order)), assignment.spec.title)


def _in_order(item: Attention) -> tuple[str, str, str]:
    return item.student or "", item.file, item.reason


def _check_extensions(assignment: Assignment) -> None:
    for student in assignment.spec.late.extensions if assignment.spec.late else ():
        if student not in assignment.enrolments:
            place = f"{assignment.folder / FILE}: late.extensions"
            raise not_a_student(place, student, assignment.enrolments)


def _index(assignment: Assignment, marked: Mapping[str, Marked], position: int) -> KeyIndex:
    keys = {student: found.keys[position] for student, found in marked.items() if found.keys}
    return KeyIndex(keys, lambda student: assignment.variants(student)[position])


def _traced(
    assignment: Assignment, collection: Collection, marked: Marked, indexes: list[KeyIndex]
) -> Marked | None:
    """The student marked again, if their answers solve a classmate's data."""
    student = marked.result.id
    traces = {
        number: trace
        for number, (index, problem) in enumerate(zip(indexes, marked.problems, strict=True), 1)
        if (trace := index.trace(student, problem.unexplained, problem.parts))
    }
    if not traces:
        return None
    source = max(traces.values(), key=lambda trace: len(trace.parts)).source
    evidence = tuple(_evidence(assignment, marked, {n: t for n, t in traces.items() if t.source == source}))
    if any(part.follows_from for part in marked.result.parts):
        disowned = {number: trace.parts for number, trace in traces.items()}
        marked = mark_student(
            assignment, assignment.paper(student), collection.submissions[student], disowned
        )
    return replace(marked, result=replace(marked.result, copied_from=source, copy_evidence=evidence))


def _evidence(assignment: Assignment, marked: Marked, traces: Mapping[int, Trace]) -> Iterator[CopyMatch]:
    results = {part.id: part for part in marked.result.parts}
    for number, trace in traces.items():
        theirs = assignment.variants(trace.source)[number - 1]
        for part in theirs.parts:
            if part.name in trace.parts:
                own = results[f"{number}.{part.name}"]
                yield CopyMatch(own.id, own.typed, own.key, key_numbers(theirs, part))
