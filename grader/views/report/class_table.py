"""A grading run, as the terminal shows it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean

from grader.assignment.part_labels import part_labels, with_labels
from grader.grading.changes import Change
from grader.grading.results import Results, StudentResult

ERRORS_NAMED = 6


def class_lines(results: Results) -> Iterator[str]:
    width = max(len("Student"), *(len(student.id) for student in results.students))
    yield f"{'Student':<{width}}  {'Score':>14}  Notes"
    for student in results.students:
        yield f"{student.id:<{width}}  {score_text(student):>14}  {_remarks(student)}".rstrip()
    yield from ("", class_summary(results))


def class_summary(results: Results) -> str:
    counts = Counter(student.status for student in results.students)
    percents = [student.percent for student in results.students if student.percent is not None]
    average = f", mean {mean(percents):.0f} %" if percents else ""
    excused = f"; {counts['excused']} excused" if counts["excused"] else ""
    graded, missing, to_review = (counts[status] for status in ("graded", "missing", "needs-review"))
    return f"{graded} graded{average}; {missing} missing; {to_review} to review{excused}"


def untimed_lines(results: Results) -> Iterator[str]:
    """For an assignment with a deadline."""
    if count := sum(student.file is not None and student.submitted is None for student in results.students):
        yield f"The deadline was not applied to {count} submission(s) whose source records no time."


def change_lines(changes: Sequence[Change]) -> Iterator[str]:
    yield from ("", "Changed since the last run:" if changes else "No score changed since the last run.")
    for change in changes:
        before = f"{score_text(change.before)} -> " if change.before else ""
        causes = f": {'; '.join(change.causes)}" if change.causes else ""
        labels = part_labels(part.id for part in change.after.parts)
        yield f"- {change.after.id}: {before}{score_text(change.after)}{with_labels(causes, labels)}"


def score_text(student: StudentResult) -> str:
    return student.status if student.score is None else f"{round(student.score, 2):g} / {student.max_score:g}"


def _remarks(student: StudentResult) -> str:
    counted = student.parts if student.status == "graded" else ()
    verdicts = Counter(part.verdict if part.override is None else "overridden" for part in counted)
    remarks = [f"answers solve the data of {student.copied_from}"] if student.copied_from else []
    remarks += [f"{count} {verdict}" for verdict, count in verdicts.items() if verdict != "correct"]
    remarks += ["late"] * student.late + ["total overridden"] * (
        student.override is not None and student.score is not None
    )
    remarks += [f"adjusted by {student.adjustment:+g}"] * bool(student.adjustment)
    labels = part_labels(part.id for part in counted)
    errors = [
        labels[part.id] for part in counted if part.verdict in ("wrong", "partial") and part.override is None
    ]
    return ", ".join(remarks) + (
        f" (errors at {', '.join(errors)})" if 0 < len(errors) <= ERRORS_NAMED else ""
    )
