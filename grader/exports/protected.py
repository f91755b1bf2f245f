"""Where no export may write: over an assignment's own files, or where students would get it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.assignment import spec
from grader.assignment.assignment import Assignment
from grader.assignment.course import Course
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.exports.gradescope import options
from grader.grading import overrides
from grader.grading.record.deliveries import KeptFiles
from grader.grading.record.store import load_record
from grader.grading.results import feedback_folder, report_path, results_path, students_folder
from grader.views.report.grade_tables import TABLE_FILES

_SHARED = ("handouts", "submissions")
_OWN = (
    "private",
    "record",
    ".gitignore",
    "exercises",
    "solutions",
    ".lock",
    spec.FILE,
    overrides.FILE,
    options.FILE,
)


def check_destination(assignment: Assignment, path: Path) -> None:
    # A link is replaced where it lies, but is followed if it leads to a folder.
    for real in path.resolve(), path.parent.resolve() / path.name:
        others = [folder for folder in real.parents if (folder / spec.FILE).is_file()]
        for folder in assignment.folder, *others:
            if shared := next((folder / name for name in _SHARED if _within(real, folder / name)), None):
                raise GraderError(
                    f"This export covers the whole class, so it does not belong in {shared}. "
                    "Give another --out."
                )
            if own := next((own for own in _own_paths(folder) if _within(real, own)), None):
                raise _in_use(own)
    named = [name for problem in assignment.spec.problem for name in (problem.exercise, problem.data) if name]
    if path.is_file() and (
        any((own := assignment.folder / name).is_file() and own.samefile(path) for name in named)
        or _was_graded(assignment.folder, path)
    ):
        raise _in_use(path)


def check_not_filled_in(path: Path, into: Path | None) -> None:
    if into and path.exists() and path.samefile(into):
        raise GraderError(f"{path} is the file that you gave to fill in. Choose another --out.")


def check_course_destination(course: Course, assignments: Sequence[Assignment], path: Path) -> None:
    own = (course.folder / name for name in (*_OWN, COURSE_FILE, course.spec.roster))
    if taken := next((each for each in own if _within(path.resolve(), each)), None):
        raise GraderError(f"{taken} is the course's own, so no export may write there. Give another --out.")
    for assignment in assignments:
        check_destination(assignment, path)


def _own_paths(folder: Path) -> Iterator[Path]:
    yield from (folder / name for name in _OWN)
    yield from (*folder.glob("roster.*"), *overrides.override_files(folder))
    yield from (results_path(folder), report_path(folder), feedback_folder(folder), students_folder(folder))
    yield from (folder / "results" / name for name in TABLE_FILES)


def _within(real: Path, place: Path) -> bool:
    """Whatever the case of the letters, which macOS and Windows ignore."""
    return Path(str(real).casefold()).is_relative_to(str(place.resolve()).casefold())


def _was_graded(folder: Path, path: Path) -> bool:
    return any(_within(path.resolve(), folder / source) for source in KeptFiles(load_record(folder)).sources)


def _in_use(path: Path) -> GraderError:
    return GraderError(f"{path} is the assignment's own, so no export may write there. Give another --out.")
