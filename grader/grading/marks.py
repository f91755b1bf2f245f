"""Marking a class's work and tracing copies, reusing the marks of any work that has been marked before."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.assignment.assignment import Assignment
from grader.common.digests import file_digest
from grader.common.parallel import map_all, map_batches
from grader.common.progress import Progress
from grader.grading.copying import KeyIndex, Trace
from grader.grading.old_sheets import old_sheet_concerns, replaced_assignments
from grader.grading.results import CopyMatch
from grader.grading.student import Marked, Marking, mark_student, mark_students
from grader.marking.outcome import key_numbers
from grader.submission.records import Attention, Submission


@dataclass(frozen=True)
class Work:
    student: str
    submission: Submission | None

    @cached_property
    def key(self) -> str:
        """Covers all that `mark_student` reads of a submission."""
        versions = self.submission.versions if self.submission else []
        read = [(each.file, each.entries, each.review, each.has_sheet_code) for each in versions]
        return file_digest(ascii((self.student, read)).encode())


def mark_all(
    assignment: Assignment, works: Mapping[str, Work], known: Mapping[str, Marked], progress: Progress
) -> dict[str, Marked]:
    """By key. `works` has some for every student, and `known` are marks given under the same terms."""

    def size(key: str) -> list[int]:
        return [draw.data.rows for draw in assignment.enrolments[works[key].student].draws if draw]

    def marked_together(keys: Sequence[str]) -> list[Marking]:
        return mark_students(assignment, [(works[key].student, works[key].submission) for key in keys])

    new = sorted((key for key in works if key not in known), key=size)
    fresh = dict(zip(new, map_batches(marked_together, new, "Marking", progress), strict=True))
    marks = {key: fresh[key].marked if key in fresh else known[key] for key in works}
    if doubted := [key for key in new if any(len(each.unexplained) > 1 for each in fresh[key].problems)]:
        indexes = [_index(assignment, marks, position) for position in range(len(assignment.problems))]
        traced = map_all(
            lambda k: _traced(assignment, works[k], fresh[k], indexes), doubted, "Tracing", progress
        )
        marks |= {key: marked for key, marked in zip(doubted, traced, strict=True) if marked}
    uncoded = {key: own for key in new if (own := works[key].submission) and not own.has_sheet_code}
    for old in replaced_assignments(assignment) if uncoded else ():
        for key, submission in uncoded.items():
            concerns = (*marks[key].concerns, *old_sheet_concerns(old, submission, marks[key]))
            marks[key] = replace(marks[key], concerns=concerns)
    return marks


def _index(assignment: Assignment, marks: Mapping[str, Marked], position: int) -> KeyIndex:
    keys = {marked.result.id: marked.keys[position] for marked in marks.values() if marked.keys}
    return KeyIndex(keys, lambda student: assignment.variants(student)[position])


def _traced(assignment: Assignment, work: Work, marking: Marking, indexes: list[KeyIndex]) -> Marked | None:
    """The student marked again, if their answers solve a classmate's data."""
    student, marked = work.student, marking.marked
    traces = {
        number: trace
        for number, (index, problem) in enumerate(zip(indexes, marking.problems, strict=True), 1)
        if (trace := index.trace(student, problem.unexplained, problem.parts))
    }
    if not traces:
        return None
    source = max(traces.values(), key=lambda trace: len(trace.parts)).source
    evidence = tuple(_evidence(assignment, marked, {n: t for n, t in traces.items() if t.source == source}))
    if any(part.follows_from for part in marked.result.parts):
        disowned = {number: trace.parts for number, trace in traces.items()}
        marked = mark_student(assignment, assignment.paper(student), work.submission, disowned).marked
    reason = f"{len(evidence)} answers solve the data of {source}, and not the student's own."
    about = repr([source, *((match.part, match.typed) for match in evidence)])
    concern = Attention(marked.result.file or "", reason, student, "copied", about=about)
    result = replace(marked.result, copied_from=source, copy_evidence=evidence)
    return replace(marked, result=result, concerns=(*marked.concerns, concern))


def _evidence(assignment: Assignment, marked: Marked, traces: Mapping[int, Trace]) -> Iterator[CopyMatch]:
    results = {part.id: part for part in marked.result.parts}
    for number, trace in traces.items():
        theirs = assignment.variants(trace.source)[number - 1]
        for part in theirs.parts:
            if part.name in trace.parts:
                own = results[f"{number}.{part.name}"]
                yield CopyMatch(own.id, own.typed, own.key, key_numbers(theirs, part))
