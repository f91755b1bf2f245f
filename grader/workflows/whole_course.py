"""Starting, generating and grading all the assignments of a course."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from grader.assignment.course import Course, open_course
from grader.assignment.enrolment import Enrolled
from grader.assignment.privacy import keep_course_private
from grader.assignment.spec import FILE, load_spec
from grader.assignment.store import refuse_if_lost, variants_path
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.storage import write_whole
from grader.grading.freshness import has_news
from grader.grading.lateness import is_past
from grader.grading.results import results_path
from grader.tables.records import Student
from grader.workflows.ci_files import starter
from grader.workflows.course_order import ready_assignments, term_order
from grader.workflows.generate import generate
from grader.workflows.grade import Graded, grade
from grader.workflows.init import Started, init

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """Of one assignment. A fault in it stops no other."""

    name: str
    folder: Path
    done: T | None = None  # None if there was nothing to do, or a fault
    fault: str = ""


def init_course(folder: Path) -> Started:
    """From the ready assignments, in their order. Nothing that exists is replaced."""
    names = {f"hw{number}": template for number, template in enumerate(term_order(), 1)}
    for path in folder / COURSE_FILE, folder / FILE, *(folder / name / FILE for name in names):
        if path.exists():
            raise GraderError(f"{path} already exists. Edit it, or choose another folder.")
    about = ready_assignments()
    for number, (name, template) in enumerate(names.items(), 1):
        init(folder / name, template, title=f"Homework {number}")
    listed = (
        f'\n[[assignment]]\n# {about[template]}\nfolder = "{name}"\n' for name, template in names.items()
    )
    write_whole(folder / COURSE_FILE, starter("course.toml.in", assignments="".join(listed).strip()))
    course = open_course(folder)
    paths = (
        folder / COURSE_FILE,
        *(own / FILE for own in course.folders.values()),
        *keep_course_private(course),
    )
    note = (
        f"Save the class list as {course.roster}, then run: grader generate {shlex.quote(folder.as_posix())}"
    )
    return Started(paths, (note,))


def generate_course(
    course: Course,
    students: Sequence[Student] = (),
    *,
    seed: int | None = None,
    pdf: bool = False,
    progress: Progress = no_progress,
) -> Iterator[Outcome[Enrolled]]:
    """Each assignment has a secret of its own, or two that ask the same would have the same data."""
    students = students or course.students()
    keep_course_private(course)
    seeds = {folder: None if seed is None else f"{seed} {name}" for name, folder in course.folders.items()}
    return _each(course, lambda own: generate(own, students, seed=seeds[own], pdf=pdf, progress=progress))


def grade_course(
    course: Course, *, feedback: bool = True, progress: Progress = no_progress
) -> Iterator[Outcome[Graded]]:
    """Those that nobody has begun on are left until their deadline."""

    def graded(folder: Path) -> Graded | None:
        if not variants_path(folder).exists():
            refuse_if_lost(folder)
            return None
        is_due = is_past(load_spec(folder).late, datetime.now().astimezone())
        begun = is_due or results_path(folder).exists() or has_news(folder)
        return grade(folder, feedback=feedback, progress=progress) if begun else None

    return _each(course, graded)


def _each(course: Course, work: Callable[[Path], T | None]) -> Iterator[Outcome[T]]:
    for name, folder in course.folders.items():
        try:
            outcome = Outcome(name, folder, work(folder))
        except GraderError as error:
            outcome = Outcome(name, folder, fault=str(error))
        yield outcome
