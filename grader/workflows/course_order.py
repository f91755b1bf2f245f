"""The order in which a course would take the built-in exercises and assignments."""

from grader.bank.library import Library
from grader.common.content import BUILT_IN

COURSE_ORDER = BUILT_IN / "exercises" / "course-order.txt"
READY_MADE = BUILT_IN / "exercises" / "assignments"


def course_order(library: Library) -> list[str]:
    return [name for name in COURSE_ORDER.read_text("utf-8").split() if name in library.exercise_paths]


def every_exercise(library: Library) -> list[str]:
    """Those of the course first, in its order."""
    return list(dict.fromkeys([*course_order(library), *library.exercise_paths]))


def term_order() -> list[str]:
    """The ready assignments that make a term."""
    return (READY_MADE / "term.txt").read_text("utf-8").split()


def ready_assignments() -> dict[str, str]:
    """What each is about, from its first line. Those of the term come first."""
    names = dict.fromkeys([*term_order(), *sorted(path.stem for path in READY_MADE.glob("*.toml"))])
    texts = {name: (READY_MADE / f"{name}.toml").read_text("utf-8") for name in names}
    return {name: text.partition("\n")[0].lstrip("# ") for name, text in texts.items()}
