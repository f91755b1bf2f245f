"""The order in which a course would take the built-in exercises."""

from grader.bank.library import Library
from grader.common.content import BUILT_IN

COURSE_ORDER = BUILT_IN / "exercises" / "course-order.txt"


def course_order(library: Library) -> list[str]:
    return [name for name in COURSE_ORDER.read_text("utf-8").split() if name in library.exercise_paths]
