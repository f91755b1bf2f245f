"""Marking a class's work and tracing copies, reusing the marks of any work that has been marked before."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from grader.assignment.assignment import Assignment
from grader.bank.variant import Variant
from grader.common.digests import file_digest
from grader.common.parallel import map_all, map_batches
from grader.common.progress import Progress
from grader.grading.copying import KeyIndex, Trace
from grader.grading.old_sheets import old_sheet_concerns, replaced_assignments
from grader.grading.results import CopyMatch, StudentResult
from grader.grading.student import Marked, Marking, mark_student, mark_students, traceable_keys
from grader.marking.outcome import key_numbers
from grader.submission.records import OpenItem, Submission


@dataclass(frozen=True)
class StudentsWork:
    student: str
    submission: Submission | None

    @cached_property
    def key(self) -> str:
        """Covers all that `mark_student` reads of a submission."""
        versions = self.submission.versions if self.submission else []
        read = [(each.file, each.entries, each.review, each.has_sheet_code, each.sheet) for each in versions]
        has_files = bool(self.submission and self.submission.attachments)
        return file_digest(ascii((self.student, read, has_files)).encode())


def mark_all(
    assignment: Assignment, works: Mapping[str, StudentsWork], known: Mapping[str, Marked], progress: Progress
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
        sheets = _Sheets(assignment, marks.values())
        traced = map_all(
            lambda k: _traced(assignment, works[k], fresh[k], sheets), doubted, "Tracing", progress
        )
        marks |= {key: marked for key, marked in zip(doubted, traced, strict=True) if marked}
    uncoded = {key: own for key in new if (own := works[key].submission) and not own.has_sheet_code}
    for old in replaced_assignments(assignment) if uncoded else ():
        for key, submission in uncoded.items():
            concerns = (*marks[key].concerns, *old_sheet_concerns(old, submission, marks[key]))
            marks[key] = replace(marks[key], concerns=concerns)
    return marks


class _Sheets:
    """The sheets that answers are traced to, each once however many students have it."""

    def __init__(self, assignment: Assignment, marks: Iterable[Marked]) -> None:
        self._assignment = assignment
        self._owners: dict[str, StudentResult] = {}
        keys = {}
        for marked in sorted((each for each in marks if each.keys), key=lambda each: each.result.id):
            self._owners.setdefault(self.name_of(marked.result), marked.result)
            keys[self.name_of(marked.result)] = marked.keys
        for sheet in (each for each in assignment.frozen.sheets if each.code not in keys):
            keys[sheet.code] = traceable_keys(assignment.shared_paper(sheet))
        self.indexes = [
            KeyIndex({name: own[position] for name, own in keys.items()}, partial(self.variant, position))
            for position in range(len(assignment.problems))
        ]

    @staticmethod
    def name_of(result: StudentResult) -> str:
        return result.sheet or result.id

    def variant(self, position: int, name: str) -> Variant:
        if sheet := self._assignment.shared_sheets.get(name):
            return self._assignment.shared_paper(sheet).variants[position]
        return self._assignment.variants(name)[position]

    def owner(self, name: str) -> str | None:
        """A version is nobody's, and so is a group's sheet that all have left."""
        owner = None if self._assignment.versions else self._owners.get(name)
        return owner.id if owner else None


def _traced(assignment: Assignment, work: StudentsWork, marking: Marking, sheets: _Sheets) -> Marked | None:
    """The student marked again, if their answers solve a classmate's data."""
    student, marked, own = work.student, marking.marked, sheets.name_of(marking.marked.result)
    traces = {
        number: trace
        for number, (index, problem) in enumerate(zip(sheets.indexes, marking.problems, strict=True), 1)
        if (trace := index.trace(own, problem.unexplained, problem.parts))
    }
    if not traces:
        return None
    sheet = max(traces.values(), key=lambda trace: len(trace.parts)).source
    evidence = tuple(_evidence(sheets, marked, {n: t for n, t in traces.items() if t.source == sheet}))
    if any(part.follows_from for part in marked.result.parts):
        copied = {number: trace.parts for number, trace in traces.items()}
        paper = assignment.paper(student, marked.result.sheet)
        marked = mark_student(assignment, paper, work.submission, copied).marked
    if source := sheets.owner(sheet):
        reason = f"{len(evidence)} answers solve the data of {source}, and not the student's own."
    elif assignment.spec.groups:
        reason = f"{len(evidence)} answers solve a sheet from before the groups were changed. Set the score."
    else:
        theirs, entered = (assignment.shared_sheets[code].name for code in (sheet, own))
        reason = (
            f"{len(evidence)} answers solve version {theirs}, not {entered}. Is the version typed in right?"
        )
    about = repr([source or sheet, *((match.part, match.typed) for match in evidence)])
    concern = OpenItem(marked.result.file or "", reason, student, "copied", about=about)
    result = replace(marked.result, copied_from=source, copy_evidence=evidence if source else ())
    return replace(marked, result=result, concerns=(*marked.concerns, concern))


def _evidence(sheets: _Sheets, marked: Marked, traces: Mapping[int, Trace]) -> Iterator[CopyMatch]:
    results = {part.id: part for part in marked.result.parts}
    for number, trace in traces.items():
        theirs = sheets.variant(number - 1, trace.source)
        for part in theirs.parts:
            if part.name in trace.parts:
                own = results[f"{number}.{part.name}"]
                yield CopyMatch(own.id, own.typed, own.key, key_numbers(theirs, part))
