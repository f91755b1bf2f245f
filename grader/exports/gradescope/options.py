"""`gradescope.toml`: an optional file beside `assignment.toml`."""

from itertools import islice
from typing import Literal

from grader.assignment.assignment import Assignment
from grader.common.documents import Document, read_toml, validated

FILE = "gradescope.toml"

Visibility = Literal["visible", "after_due_date", "after_published"]


class Options(Document):
    marks: Visibility | None = None


def marks_shown(assignment: Assignment) -> Visibility:
    """A run cannot see a classmate's extension, so marks that would help them wait to be published."""
    path = assignment.folder / FILE
    chosen = validated(Options, read_toml(path), path).marks if path.exists() else None
    return chosen or ("after_published" if _has_common_answers(assignment) else "after_due_date")


def _has_common_answers(assignment: Assignment) -> bool:
    """Whether all share their data, or a part asks for a formula or a choice."""
    parts = (
        part
        for student in islice(assignment.enrolments, 1)
        for v in assignment.variants(student)
        for part in v.parts
    )
    return any(assignment.shared) or any(part.spec.formula or part.options for part in parts)
