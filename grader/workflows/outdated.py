"""Files that were made from earlier results, and that someone could still upload or hand back."""

from pathlib import Path

from grader.assignment.course import is_course
from grader.common.staging import Stage
from grader.exports.request import exports_folder
from grader.grading.results import Results

_EXPORTS = "*-grades.csv", "*feedback.zip", "feedback/*", "junit.xml"
_OF_THE_TERM = "term.csv", "term.xlsx", "term.html", "exports/*-term.csv"


def differ(earlier: Results | None, results: Results) -> bool:
    def shown(each: Results) -> object:
        return each.students, each.attention, each.feedback

    return earlier is None or shown(earlier) != shown(results)


def remove_exports(stage: Stage, folder: Path) -> list[str]:
    """Returns what to tell the instructor."""
    paths = _found(exports_folder(folder), _EXPORTS)
    for path in paths:
        stage.remove(path)
    told = f"The grades and feedback in {exports_folder(folder)} were out of date, and are removed."
    return [told] if paths else []


def remove_term_tables(folder: Path) -> list[str]:
    """Of the course that the assignment is in. Returns what to tell the instructor."""
    course = folder.resolve().parent
    paths = _found(course / "results", _OF_THE_TERM) if is_course(course) else []
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError:
            return [f"{path} is out of date. Close it, and run: grader term {course}"]
    told = f"The term table was out of date, and is removed. To make it, run: grader term {course}"
    return [told] if paths else []


def _found(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
