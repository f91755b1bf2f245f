"""What a regrade changed, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.marking.results import PartResult, Results, StudentResult


@dataclass(frozen=True)
class Change:
    before: StudentResult | None  # None for a student who has just enrolled
    after: StudentResult
    causes: tuple[str, ...]


def changes(before: Results, after: Results) -> tuple[Change, ...]:
    earlier = {student.id: student for student in before.students}
    found = []
    for student in after.students:
        old = earlier.get(student.id)
        if old is None:
            found.append(Change(None, student, ("newly enrolled",)))
        elif (old.status, old.score, old.max_score) != (student.status, student.score, student.max_score):
            found.append(Change(old, student, tuple(_causes(old, student))))
    return tuple(found)


def _causes(old: StudentResult, new: StudentResult) -> Iterator[str]:
    if new.override is not None:
        yield "total set in overrides.csv" + (f" ({new.override})" if new.override else "")
        return
    if old.override is not None:
        yield "override of the total removed"
    if new.file != old.file:
        yield f"now graded from {new.file}" if new.file else f"{old.file} is not among the files graded"
    if new.review:
        yield new.review
    if (new.penalty, new.late) != (old.penalty, old.late):
        yield f"late penalty {old.penalty:g} -> {new.penalty:g}"
    if new.max_score != old.max_score:
        yield "points changed"
    earlier = {part.id: part for part in old.parts}
    for part in new.parts:
        if part.id in earlier and (
            cause := _part_cause(earlier[part.id], part, old.max_score == new.max_score)
        ):
            yield f"{part.id} {cause}"


def _part_cause(old: PartResult, new: PartResult, same_total: bool) -> str | None:
    if old.score == new.score:
        return None
    if new.override is not None or old.override is not None:
        note = f" ({new.override})" if new.override else ""
        return "override removed" if new.override is None else f"set in overrides.csv{note}"
    if old.typed != new.typed:
        return f"has a new answer, {old.verdict} -> {new.verdict}"
    if old.verdict != new.verdict:
        return f"{old.verdict} -> {new.verdict}"
    return f"scores {old.score:g} -> {new.score:g}" if same_total else None
