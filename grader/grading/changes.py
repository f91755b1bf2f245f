"""What a regrade changed, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import PartResult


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
        elif _outcome(old) != _outcome(student):
            found.append(Change(old, student, tuple(_causes(old, student))))
    return tuple(found)


def _outcome(student: StudentResult) -> tuple[float, float] | str:
    return student.status if student.score is None else (student.score, student.max_score)


def _causes(old: StudentResult, new: StudentResult) -> Iterator[str]:
    if new.override is not None:
        if old.override is not None and old.score == new.score:
            yield "points changed, and the total in overrides.csv is not rescaled"
        else:
            yield f"total set in overrides.csv{_noted(new.override)}"
        return
    if old.override is not None:
        yield "override of the total removed"
    elif _set_throughout(old) and not _set_throughout(new):
        yield "overrides.csv no longer sets every part"
    if old.file and not new.file:
        yield f"{old.file} is not among the files graded"
    if new.score is None:
        if new.review:
            yield new.review if new.file in (None, old.file) else f"{new.file}: {new.review}"
    elif old.score is None:
        yield from _newly_graded(old, new)
    else:
        yield from _regraded(old, new)


def _newly_graded(old: StudentResult, new: StudentResult) -> Iterator[str]:
    if _set_throughout(new):
        yield f"every part set in overrides.csv{_noted(*(part.override for part in new.parts))}"
    else:
        yield "no longer needs review" if new.file == old.file else f"now graded from {new.file}"
        for part in new.parts:
            if part.override is not None:
                yield f"{part.id} set in overrides.csv{_noted(part.override)}"
    if new.penalty:
        yield f"late penalty {new.penalty:g}"


def _regraded(old: StudentResult, new: StudentResult) -> Iterator[str]:
    if new.file and new.file != old.file:
        yield f"now graded from {new.file}"
    if new.penalty != old.penalty:
        yield f"late penalty {old.penalty:g} -> {new.penalty:g}"
    if new.max_score != old.max_score:
        yield "points changed"
    earlier = {part.id: part for part in old.parts}
    for part in new.parts:
        if part.id in earlier and (
            cause := _part_cause(earlier[part.id], part, old.max_score == new.max_score)
        ):
            yield f"{part.id} {cause}"


def _set_throughout(student: StudentResult) -> bool:
    return bool(student.parts) and all(part.override is not None for part in student.parts)


def _noted(*notes: str | None) -> str:
    said = ", ".join(dict.fromkeys(filter(None, notes)))
    return f" ({said})" if said else ""


def _part_cause(old: PartResult, new: PartResult, same_total: bool) -> str | None:
    if old.score == new.score:
        return None
    if new.override is not None or old.override is not None:
        return "override removed" if new.override is None else f"set in overrides.csv{_noted(new.override)}"
    if old.typed != new.typed:
        return f"has a new answer, {old.verdict} -> {new.verdict}"
    if old.verdict != new.verdict:
        return f"{old.verdict} -> {new.verdict}"
    return f"scores {old.score:g} -> {new.score:g}" if same_total else None
