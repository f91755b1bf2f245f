"""The one guard for whatever takes grades out of a folder."""

import shlex
from dataclasses import replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.versioned import FORMAT
from grader.common.errors import GraderError
from grader.common.staging import finish_staged
from grader.grading import basis, overrides
from grader.grading.assessment import assess
from grader.grading.intake import take_in
from grader.grading.record.deliveries import files_in, fingerprint
from grader.grading.record.entries import SUBMISSIONS
from grader.grading.record.sources import is_another_assignments
from grader.grading.record.store import entry_names, load_record
from grader.grading.results import FILE, Results, load_results, results_path


class OutOfDate(GraderError):
    pass


def current_results(assignment: Assignment, *, strictly: bool = False) -> Results:
    """The stored results, if grading again would give the same. The caller holds the lock.

    After an upgrade or an enrolment that takes marking the class again. `strictly` refuses them instead.
    """
    folder, rows = assignment.folder, overrides.load_overrides(assignment)
    finish_staged(results_path(folder).parent, FILE)
    results, record = load_results(folder), load_record(folder)
    recorded = results.graded_under
    now = basis.settings_basis(assignment, rows) | basis.record_basis(record.entries)
    sources = [key.removeprefix(basis.SOURCE) for key in recorded if key.startswith(basis.SOURCE)]
    for source in sources:
        if source == SUBMISSIONS or (
            (folder / source).exists() and not is_another_assignments(assignment, source)
        ):
            now[basis.SOURCE + source] = fingerprint(files_in(folder, source))
    changed = list(basis.changed_since(recorded, now)) if results.format == FORMAT else []
    if not changed and any(recorded.get(key) != now[key] for key in basis.MOSTLY_HARMLESS):
        if strictly:
            raise OutOfDate("The results are from before an upgrade or an enrolment.")
        intake = take_in(assignment, record, (), results)
        fresh = assess(assignment, intake.record, rows, earlier=results, other_items=intake.items).results
        if _grades(fresh) == _grades(results):
            return replace(results, attention=fresh.attention)
        changed = ["an upgrade or an enrolment has changed a score"]
    if changed:
        moved = [s for s in sources if s != SUBMISSIONS and f"{s} has changed" in changed]
        command = shlex.join(["grader", "grade", str(folder), *(str((folder / s).resolve()) for s in moved)])
        raise OutOfDate(
            f"The results are out of date: {' and '.join(changed)} since the last grading."
            f" Nothing was exported. Grade again first: {command}"
        )
    return results


def knows_the_class(results: Results, assignment: Assignment) -> bool:
    """Whether they are of today's format, with nobody enrolled or moved to another group since."""
    entries = assignment.enrolments
    idle = (result for result in results.students if result.sheet and not result.file)
    same_students = {result.id for result in results.students} == entries.keys()
    return results.format == FORMAT and same_students and all(r.sheet == entries[r.id].code for r in idle)


def has_news(folder: Path) -> bool:
    """For an assignment that was never graded: whether anything has been handed in or decided."""
    return any([*entry_names(folder), *overrides.override_files(folder)]) or any(
        files_in(folder, SUBMISSIONS)
    )


def settled_only(results: Results) -> Results:
    """With no grade for a student who has an open item."""
    reasons = {item.student: item.reason for item in reversed(results.attention) if item.kind != "page"}
    students = (
        replace(student, status="needs-review", score=None, review=student.review or reasons[student.id])
        if student.id in reasons
        else student
        for student in results.students
    )
    return replace(results, students=tuple(students))


def _grades(results: Results) -> list[object]:
    return [(s.id, s.status, s.score, s.max_score) for s in results.students if s.status != "missing"]
