"""What a regrade changed, and why."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from grader.grading.basis import PROGRAM
from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import RULES, PartResult


@dataclass(frozen=True)
class Change:
    before: StudentResult | None  # None for a student who has just enrolled
    after: StudentResult
    causes: tuple[str, ...]


def changes(before: Results, after: Results) -> tuple[Change, ...]:
    earlier = {student.id: student for student in before.students}
    upgraded = before.graded_under.get(PROGRAM) != after.graded_under.get(PROGRAM)
    found = []
    for student in after.students:
        old = earlier.get(student.id)
        if old is None:
            found.append(Change(None, student, ("newly enrolled",)))
        elif _outcome(old) != _outcome(student):
            found.append(Change(old, student, tuple(_causes(old, student, upgraded))))
    return tuple(found)


def _outcome(student: StudentResult) -> tuple[float, float] | str:
    return student.status if student.score is None else (student.score, student.max_score)


def _causes(old: StudentResult, new: StudentResult, upgraded: bool) -> Iterator[str]:
    if new.status == "needs-review":
        yield f"{new.file}: {new.review}" if new.file not in (None, old.file) else new.review or ""
        return
    if new.adjustment != old.adjustment and new.score is not None:
        yield f"adjusted by {new.adjustment:+g}" if new.adjustment else "no longer adjusted"
    if new.override is not None:
        if new.status == "excused" or old.override is None or new.adjustment == old.adjustment:
            yield f"{'excused' if new.status == 'excused' else 'total set'}{_noted(new.override)}"
        return
    if old.override is not None:
        yield "no longer excused" if old.status == "excused" else "the total is no longer set"
    elif _set_throughout(old) and not _set_throughout(new):
        yield "not every part is set any more"
    if old.file and not new.file:
        yield f"{old.file} no longer counts"
    if new.score is not None:
        yield from _newly_graded(old, new) if old.score is None else _regraded(old, new, upgraded)


def _newly_graded(old: StudentResult, new: StudentResult) -> Iterator[str]:
    if _set_throughout(new):
        yield f"every part set{_noted(*(part.override for part in new.parts))}"
    else:
        if new.file != old.file or old.status == "needs-review":
            yield "no longer needs review" if new.file == old.file else f"now graded from {new.file}"
        yield from (
            f"{part.id} set{_noted(part.override)}" for part in new.parts if part.override is not None
        )
    if new.penalty:
        yield f"late penalty {new.penalty:g}"


def _regraded(old: StudentResult, new: StudentResult, upgraded: bool) -> Iterator[str]:
    if new.file and new.file != old.file:
        yield f"now graded from {new.file}"
    if new.penalty != old.penalty:
        yield f"late penalty {old.penalty:g} -> {new.penalty:g}"
    if new.max_score != old.max_score:
        yield "points changed"
    earlier = {part.id: part for part in old.parts}
    changed = [(earlier[p.id], p) for p in new.parts if p.id in earlier and _moved(earlier[p.id], p)]
    # One cause often moves many parts, and is told once.
    by_cause: dict[str, list[str]] = {}
    for was, now in changed:
        by_cause.setdefault(_part_cause(was, now, upgraded), []).append(now.id)
    yield from (f"{', '.join(parts)} {cause}" for cause, parts in by_cause.items())
    if not changed and new.max_score == old.max_score and _points(old) != _points(new):
        yield "points changed"


def _moved(old: PartResult, new: PartResult) -> bool:
    """By a new answer, or by more than a change of points explains."""
    if old.typed != new.typed:
        return True
    shares = [part.score / part.max_score if part.max_score else 0 for part in (old, new)]
    return (
        old.score != new.score and abs(shares[0] - shares[1]) > 1e-3 and bool(old.max_score and new.max_score)
    )


def _points(student: StudentResult) -> list[float]:
    return [part.max_score for part in student.parts]


def _set_throughout(student: StudentResult) -> bool:
    return bool(student.parts) and all(part.override is not None for part in student.parts)


def _noted(*notes: str | None) -> str:
    said = ", ".join(dict.fromkeys(filter(None, notes)))
    return f" ({said})" if said else ""


def _part_cause(old: PartResult, new: PartResult, upgraded: bool) -> str:
    if new.override is not None or old.override is not None:
        return "no longer set" if new.override is None else f"set{_noted(new.override)}"
    if old.typed != new.typed:
        return f"has a new answer, {old.verdict} -> {new.verdict}"
    moved = (
        f"{old.verdict} -> {new.verdict}" if old.verdict != new.verdict else f"{old.score:g} -> {new.score:g}"
    )
    if len(old.key) == len(new.key) and not all(map(partial(math.isclose, rel_tol=1e-6), old.key, new.key)):
        return f"{moved}, as the key has changed"
    why = _why(new) if upgraded else ""
    return f"{moved} ({why})" if why else moved


def _why(part: PartResult) -> str:
    """What this release of grader makes of an answer that an earlier one marked otherwise."""
    if part.cause:
        cause = part.cause.code.replace("_", " ")
        return cause if part.cause.part == part.id else f"follows from {part.cause.part}: {cause}"
    return RULES[part.rule].rstrip(".") if part.rule else ""
