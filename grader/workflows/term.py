"""From a course's folder to its term table, and from that to files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from grader.assignment.accounts import platform_students
from grader.assignment.assignment import Assignment, open_assignment
from grader.assignment.course import Course, ListedAssignment, open_course
from grader.assignment.privacy import keep_course_private
from grader.assignment.spec import load_spec
from grader.assignment.store import refuse_if_lost, variants_path
from grader.common.progress import Progress, no_progress
from grader.common.staging import staged
from grader.common.storage import locked
from grader.common.text import some_of
from grader.grading.decisions import Standing
from grader.grading.freshness import current_results, has_news
from grader.grading.record.store import load_record
from grader.grading.record.typed import BROWSER, receipts
from grader.grading.release import is_released
from grader.grading.results import Results, results_path
from grader.grading.term import TermColumn, TermTable, term_table
from grader.marking.verdicts import PartResult
from grader.tables.records import Student
from grader.tables.register import Register
from grader.tables.roster import read_roster
from grader.views.term.mistakes import persistent_mistakes
from grader.views.term.page import PAGE_FILE, term_page
from grader.views.term.tables import CSV_FILE, WORKBOOK_FILE, term_csv, term_workbook
from grader.workflows.grade import up_to_date


@dataclass(frozen=True)
class TermReport:
    table: TermTable
    notes: tuple[str, ...]


def term_of(
    course: Course,
    *,
    regrade: bool = True,
    now: datetime | None = None,
    progress: Progress = no_progress,
    in_memory: Mapping[str, Assignment] = {},
) -> TermReport:
    """Results that are out of date are graded again first, or without `regrade` refused.

    `in_memory` has, by name, the assignments that the caller has opened already.
    """
    folders = course.folders
    columns = [
        _column(each, folders[each.folder], in_memory.get(each.folder), regrade, progress)
        for each in course.spec.assignment
    ]
    enrolled = {s.id: s for column in columns if column.assignment for s in column.assignment.students}
    students, gone = _on_the_roster(course, list(enrolled.values()))
    table = term_table(course.spec, columns, students, now or datetime.now().astimezone())
    return TermReport(table, tuple(_notes(course, table, gone)))


def write_term(folder: Path, progress: Progress = no_progress) -> TermReport:
    course = open_course(folder)
    term = term_of(course, progress=progress)
    mistakes, results = persistent_mistakes(term.table), folder / "results"
    keep_course_private(course)
    with locked(folder), staged(results, CSV_FILE) as stage:
        stage.write(results / WORKBOOK_FILE, term_workbook(term.table, mistakes))
        stage.write(results / PAGE_FILE, term_page(term.table, mistakes))
        stage.write(results / CSV_FILE, term_csv(term.table))
    return term


def _column(
    listing: ListedAssignment, folder: Path, assignment: Assignment | None, regrade: bool, progress: Progress
) -> TermColumn:
    if not variants_path(folder).exists():
        refuse_if_lost(folder)
        return TermColumn(listing, load_spec(folder).title)
    assignment = assignment or open_assignment(folder)
    results = None
    if results_path(folder).exists() or has_news(folder) or listing.closed:
        results = _lean(up_to_date(folder, progress) if regrade else _stored(assignment))
    record = load_record(folder)
    in_browser = any(receipt.hand_in.source == BROWSER for receipt in receipts(record.entries))
    standing, takes_hand_ins = Standing(record.decisions), in_browser and not is_released(folder)
    return TermColumn(listing, assignment.spec.title, assignment, results, standing, takes_hand_ins)


def _lean(results: Results) -> Results:
    """The table looks only into answers that lost marks, and a term's other ones would fill the memory."""

    def lean(part: PartResult) -> PartResult:
        return part if part.score < part.max_score else _with_full_marks(part.id, part.max_score)

    students = (replace(each, parts=tuple(map(lean, each.parts))) for each in results.students)
    return replace(results, students=tuple(students))


@cache
def _with_full_marks(part: str, points: float) -> PartResult:
    return PartResult(part, "", "correct", points, points)


def _stored(assignment: Assignment) -> Results:
    with locked(assignment.folder):
        return current_results(assignment)


def _on_the_roster(course: Course, enrolled: Sequence[Student]) -> tuple[list[Student], list[str]]:
    """The students who count, under their enrolled ids, and the ids of those who have left."""
    if course.is_single or not course.roster.exists():
        return list(enrolled), []
    register = Register(enrolled)
    found = (register.students.get(register.same_as(row) or "", row) for row in read_roster(course.roster))
    students = {student.id: student for student in (*platform_students(course.folder), *found)}
    staying = Register(list(students.values()))
    return list(students.values()), sorted(s.id for s in enrolled if not staying.same_as(s))


def _notes(course: Course, table: TermTable, gone: Sequence[str]) -> Iterator[str]:
    if gone:
        yield f"Left out, since {course.roster.name} no longer lists them: {some_of(gone)}."
    if course.unlisted:
        yield f"Left out, since the course does not list them: {some_of(course.unlisted)}."
    for column in table.without_work:
        yield f"{column.name} counts 0, though nobody's work is in it. Is there a zip to grade?"
