"""The term's totals as one column of a Canvas or Moodle gradebook."""

from collections.abc import Callable
from pathlib import Path

from grader.assignment.course import Course
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.exports import canvas
from grader.exports.gradebook import Gradebook, GradeFile, read_gradebook
from grader.exports.moodle import grades as moodle
from grader.exports.protected import check_course_destination, check_not_filled_in
from grader.exports.request import Exported, exports_folder
from grader.exports.scores import Score, ScoreColumn, note
from grader.exports.sent import load_sent, remember_sent
from grader.grading.term import TermTable
from grader.views.term.page import open_lines

TARGETS: dict[str, Callable[[ScoreColumn, Gradebook | None, str | None], GradeFile]] = {
    "canvas": canvas.grade_file,
    "moodle": moodle.grade_file,
}


def export_term(
    course: Course,
    table: TermTable,
    target: str,
    out: Path | None,
    into: Path | None,
    heading: str | None,
    replace: bool,
) -> Exported:
    for empty in table.without_work:
        if empty.listing.weight and not empty.listing.closed:
            raise GraderError(
                f"{empty.name} has closed, but nobody's work is in it, so nothing was exported. Grade its"
                f" files first. If it should count 0 for everyone, give it `closed = true` in {COURSE_FILE}."
            )
    path = _destination(course, table, f"{target}-term.csv", out, into)
    scores = {row.student.id: Score(row.percent, 100) for row in table.rows if row.percent is not None}
    sent = None if replace else load_sent(course.folder)
    column = ScoreColumn(table.title, [row.student for row in table.rows], scores, sent=sent)
    grades = TARGETS[target](column, read_gradebook(into) if into else None, heading)
    remember_sent(course.folder, column)
    write_whole(path, grades.text())
    waiting = [
        each.name
        for position, each in enumerate(table.columns)
        if each.listing.weight and any(row.cells[position].state == "not-closed" for row in table.rows)
    ]
    nothing = [row.student.id for row in table.rows if row.percent is None and not row.is_open]
    notes = (
        *grades.notes,
        *note("These are totals so far. Not closed for everyone", waiting),
        *note("No grade is written, since no assignment counts for", nothing),
        *open_lines(table),
    )
    return Exported((path,), notes)


def _destination(course: Course, table: TermTable, name: str, out: Path | None, into: Path | None) -> Path:
    path = out / name if out and out.is_dir() else out or exports_folder(course.folder) / name
    check_not_filled_in(path, into)
    check_course_destination(course, [each.assignment for each in table.columns if each.assignment], path)
    return path
