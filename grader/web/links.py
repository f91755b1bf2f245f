"""`grader export DIR links`: the table from which each student is sent their link."""

from pathlib import Path

from grader.assignment.assignment import open_assignment
from grader.assignment.course import open_course
from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.common.text import inert
from grader.exports.protected import check_destination
from grader.exports.request import Exported
from grader.tables.records import Student
from grader.views.spreadsheets import csv_file
from grader.web.database import Database, server_folder
from grader.web.people import People
from grader.web.server import base_address

FILE = "links.csv"


def links_csv(people: People, students: list[Student], base: str) -> bytes:
    holders = people.students(student.id for student in students)
    rows = [
        [
            student.id,
            inert(student.name),
            inert(student.email or student.id * ("@" in student.id)),
            holder.link(base),
        ]
        for student, holder in zip(students, holders, strict=True)
    ]
    return csv_file([["student", "name", "email", "link"], *rows])


def export_links(folder: Path, url: str, out: Path | None = None) -> Exported:
    """A student's link stays the same from one export to the next."""
    base, course = base_address(url), open_course(folder)
    assignments = [open_assignment(own) for own in course.folders.values() if variants_path(own).exists()]
    if not assignments:
        raise GraderError(f"{folder} has no students yet. Enrol them with: grader generate {folder}")
    path = (out / FILE if out.is_dir() else out) if out else server_folder(folder) / FILE
    for assignment in assignments if out else ():
        check_destination(assignment, path)
    students = {student.id: student for assignment in assignments for student in assignment.students}
    write_whole(path, links_csv(People(Database(folder)), list(students.values()), base))
    return Exported((path,), ("Each link opens one student's work. Send each student only their own.",))
