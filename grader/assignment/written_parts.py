"""Laying a problem's written parts over its exercise."""

from collections.abc import Iterable
from typing import Any

from grader.assignment.spec import OwnPart, ProblemSpec
from grader.bank.exercise import Exercise, PartSpec
from grader.common.errors import GraderError


def with_written_parts(exercise: Exercise, spec: ProblemSpec) -> Exercise:
    """They come last, unless `ask` places them. Optional parts that are not asked are left out."""
    optional = [name for name, part in exercise.part.items() if part.optional]
    if spec.written and not optional:
        raise GraderError(
            "written: this exercise has no written part to add. Write your own:"
            ' part.why = { written = true, text = "..." }'
        )
    own = {name: _part(name, part, exercise) for name, part in spec.written_parts.items()}
    if added := [*(optional if spec.written else ()), *own]:
        exercise = _asking(exercise, added)
    asked = {name for case in exercise.case or [""] for name in exercise.recipe(case).ask}
    parts = {name: part for name, part in exercise.part.items() if name in asked or not part.optional} | own
    return _with_parts(exercise, parts) if optional or own else exercise


def with_rubrics(exercise: Exercise, spec: ProblemSpec) -> Exercise:
    """A rubric and a model answer may change after the sheets are handed out."""
    own = {name: _part(name, part, exercise) for name, part in spec.written_parts.items()}
    return _with_parts(exercise, exercise.part | own) if own else exercise


def _part(name: str, own: OwnPart, exercise: Exercise) -> PartSpec:
    keys = own.model_dump(include={"written", "text", "rubric", "step"}, exclude_unset=True)
    known = exercise.part.get(name)
    if not (name.isidentifier() and name.isascii()):
        raise GraderError(f"part.{name}: name a written part with a to z, digits and _, such as `why`.")
    if known and not known.written:
        raise GraderError(f"part.{name}: the exercise has a part of this name. Give the written one another.")
    if own.text:
        return PartSpec(**keys)
    if known is None:
        raise GraderError(f"part.{name}: a written part needs `text`, its question.")
    return known.model_copy(update=keys)


def _asking(exercise: Exercise, names: Iterable[str]) -> Exercise:
    def ask(case: str) -> dict[str, Any]:
        return {"ask": tuple(dict.fromkeys([*exercise.recipe(case).ask, *names]))}

    cases = {name: case.model_copy(update=ask(name)) for name, case in exercise.case.items()}
    return exercise.model_copy(update={"case": cases} if cases else ask(""))


def _with_parts(exercise: Exercise, parts: dict[str, PartSpec]) -> Exercise:
    """With no `part` key where there is none, as in an exercise that was frozen before it had any."""
    changed = exercise.model_copy(update={"part": parts})
    return changed if parts else Exercise(**changed.model_dump(exclude_unset=True, exclude={"part"}))
