"""What has been edited since the sheets were generated, and which edits may apply to them."""

from collections.abc import Iterator, Mapping
from typing import Any

from grader.assignment import store
from grader.assignment.own_data import own_data
from grader.assignment.problems import exercise_for
from grader.assignment.spec import FILE, AssignmentSpec, ProblemSpec
from grader.assignment.written_parts import with_rubrics
from grader.bank.exercise import Exercise
from grader.bank.library import Library
from grader.common.content import BUILT_IN


def as_shown(exercise: Exercise) -> dict[str, Any]:
    """What a student sees of an exercise, or what shapes the draw; not what only marking or feedback uses."""
    marking = dict.fromkeys(["points", "step", "within", "formula", "mistakes", "reusable", "rubric"], True)
    options = {"options": {"__all__": {"when", "mistake", "hint"}}}
    hidden: Any = {"summary": True, "topics": True, "quantity": True, "part": {"__all__": marking | options}}
    return exercise.model_dump(mode="json", exclude=hidden, exclude_unset=True)


def edits_to_the_sheets(spec: AssignmentSpec, frozen: store.Frozen, library: Library) -> Iterator[str]:
    assert library.folder
    path = library.folder / FILE
    yield from (f"{path}: `{key}` has changed" for key in _differing(spec.handed_out(), frozen.handed_out))
    if len(spec.problem) != len(frozen.problems):
        yield f"{path}: the number of problems has changed from {len(frozen.problems)} to {len(spec.problem)}"
    for number, (written, kept) in enumerate(zip(spec.problem, frozen.problems, strict=False), 1):
        for key in _differing(written.handed_out(), kept.handed_out):
            yield f"{path}: problem {number}: `{key}` has changed"
        if written.data and (library.folder / written.data).exists():
            _, table = own_data(written, kept.exercise, library)
            if table.data != kept.table:
                yield f"{library.folder / written.data}: the data have changed"
        current = _current(kept.exercise, written, library)
        own = (
            written.exercise
            and current
            and library.exercise_path(written.exercise).parent != BUILT_IN / "exercises"
        )
        if own and current:
            for key in _differing(as_shown(current), as_shown(kept.exercise)):
                yield f"{library.exercise_path(written.exercise or '')}: `{key}` has changed"


def _differing(now: Mapping[str, Any], before: Mapping[str, Any]) -> list[str]:
    return sorted(key for key in {*now, *before} if now.get(key) != before.get(key))


def _current(kept: Exercise, written: ProblemSpec, library: Library) -> Exercise | None:
    """The exercise as its file has it today, if the file is still there."""
    name = written.exercise
    if not name or not (
        name in library.exercise_paths or (name.endswith(".toml") and library.exercise_path(name).exists())
    ):
        return None
    exercise = exercise_for(written, library)
    # A long table turned the exercise into one for software when it was generated.
    return exercise.model_copy(update={"method": kept.method}) if kept.method != exercise.method else exercise


def with_marking_fixes(kept: Exercise, written: ProblemSpec, library: Library) -> Exercise:
    """A corrected key, hint or mistake applies as long as the exercise shows just what it did."""
    current = _current(kept, written, library)
    return current if current and as_shown(current) == as_shown(kept) else with_rubrics(kept, written)
