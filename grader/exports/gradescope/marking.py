"""Marking work that only Gradescope has, under decisions that were made without it in the record."""

from dataclasses import replace
from datetime import datetime

from grader.assignment.assignment import Assignment
from grader.grading.classroom import class_results, unrecorded_work
from grader.grading.decisions import Standing, work_in
from grader.grading.record.entries import Decision
from grader.grading.results import Results, StudentResult
from grader.grading.student import mark_student
from grader.submission.records import Collection, Submission

# In the zip. It says when overrides.csv was saved, which is the only time that its rows have.
OVERRIDES_SAVED = "overrides-saved.txt"


def mark_upload(assignment: Assignment, work: Submission, overrides_saved: datetime | None) -> Results:
    """As one of the whole class, whose keys show whether the answers solve a classmate's data."""
    counted, history, new = unrecorded_work(assignment, Collection({work.student: work}, ()))
    rows = [replace(row, time=overrides_saved, work="") for row in new]
    decisions = [_tied(assignment, each, work) for each in (*history, *rows) if each.student == work.student]
    standing = Standing(decisions)
    counted[work.student] = replace(counted[work.student], decisions=standing.of(work.student))
    return class_results(assignment, {work.student: counted[work.student]}, (), standing.accepted)


def _tied(assignment: Assignment, decision: Decision, work: Submission) -> Decision:
    """One that was made on no work is about what the student had uploaded by then, and nothing later."""
    nothing = StudentResult(work.student, "missing", None, 0)
    on_no_work = decision.work in ("", work_in(nothing, decision.subject))
    if decision.action not in ("score", "adjust", "comment") or not on_no_work:
        return decision
    time = decision.time
    then = next((v for v in work.versions if not (time and v.submitted and v.submitted > time)), None)
    seen = mark_student(assignment, assignment.paper(work.student), then).marked.result if then else nothing
    return replace(decision, work=work_in(seen, decision.subject))
