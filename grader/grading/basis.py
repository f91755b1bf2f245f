"""What a run was graded under, as digests of meaning: comments, layout and override notes do not count."""

import json
from hashlib import sha256

from grader.assignment import spec
from grader.assignment.assignment import Assignment
from grader.common.documents import read_toml
from grader.grading import overrides

SUBMISSIONS = "submissions"
PROBLEMS = "problems"

_CHANGES = {
    spec.FILE: f"{spec.FILE} has changed",
    overrides.FILE: f"{overrides.FILE} has changed",
    PROBLEMS: "an exercise, a solution or the variants have changed",
    SUBMISSIONS: "the files in submissions/ have changed",
}


def basis_of(assignment: Assignment) -> dict[str, str]:
    """All but `SUBMISSIONS`, which comes from reading the files."""
    folder = assignment.folder
    set_scores = overrides.load_overrides(folder, assignment.enrolments)
    exercises = [each.exercise.model_dump(mode="json", exclude_defaults=True) for each in assignment.problems]
    solutions = [read_toml(path) for path in sorted(folder.glob("solutions/*.toml"))]
    return {
        spec.FILE: _digest(assignment.spec.model_dump(mode="json", exclude_defaults=True)),
        overrides.FILE: _digest(
            {student: {part: o.score for part, o in own.items()} for student, own in set_scores.items()}
        ),
        PROBLEMS: _digest([assignment.frozen.code, exercises, solutions]),
    }


def changed_since(recorded: dict[str, str], now: dict[str, str]) -> list[str]:
    """In words. What either side does not record is not compared."""
    both = recorded.keys() & now.keys()
    return [told for key, told in _CHANGES.items() if key in both and recorded[key] != now[key]]


def _digest(content: object) -> str:
    return sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:16]
