"""`course.toml`: the assignments of a term, their weights and their one roster."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from grader.assignment import spec
from grader.assignment.accounts import platform_students
from grader.common.content import COURSE_FILE
from grader.common.documents import Document, read_toml, validated
from grader.common.errors import GraderError
from grader.tables.records import Student
from grader.tables.roster import read_roster

# The course's own folders, and the other columns of the term table.
_TAKEN = ("exercises", "solutions", "results", "private", "student", "name", "percent")


def _beside_the_file(written: str) -> str:
    name = written.removeprefix("./").rstrip("/\\")
    if name in ("", ".", "..") or any(sign in name for sign in "/\\:"):
        raise ValueError(f"give the name of a folder that lies beside {COURSE_FILE}, such as hw1")
    if name.casefold() in _TAKEN:
        raise ValueError(f"`{name}` means something else in a course. Give the folder another name")
    return name


class ListedAssignment(Document):
    """One `[[assignment]]`."""

    folder: Annotated[str, AfterValidator(_beside_the_file)]
    weight: float = Field(1, ge=0)
    droppable: bool = True
    closed: bool | None = None  # by default the deadline decides


class CourseSpec(Document):
    title: str = "Term"
    roster: str = "roster.csv"
    drop_lowest: int = Field(0, ge=0)
    assignment: tuple[ListedAssignment, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _each_folder_once(self) -> "CourseSpec":
        names = [listing.folder.casefold() for listing in self.assignment]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"the folder `{twice}` is listed twice")
        return self


@dataclass(frozen=True)
class Course:
    folder: Path
    spec: CourseSpec
    is_single: bool = False  # `folder` is one assignment's, and stands for a course of one

    @cached_property
    def folders(self) -> dict[str, Path]:
        """Of the assignments, by name and in the course's order."""
        names = (listing.folder for listing in self.spec.assignment)
        return {name: self.folder if self.is_single else self.folder / name for name in names}

    @property
    def roster(self) -> Path:
        return self.folder / self.spec.roster

    def students(self) -> list[Student]:
        """With no roster, those who came from a linked platform."""
        if not self.roster.is_file():
            if students := platform_students(self.folder):
                return students
            raise GraderError(
                f"The course's roster {self.roster} is missing. Save the class list there,"
                f" or name its file with `roster` in {COURSE_FILE}."
            )
        return read_roster(self.roster)

    @property
    def unlisted(self) -> list[str]:
        """Assignments that lie in the course's folder and do not count in it."""
        listed = {name.casefold() for name in self.folders}
        found = sorted(path.parent.name for path in self.folder.glob(f"*/{spec.FILE}"))
        return [name for name in found if name.casefold() not in listed and not self.is_single]


def is_course(folder: Path) -> bool:
    return (folder / COURSE_FILE).is_file() and not (folder / spec.FILE).is_file()


def open_course(folder: Path) -> Course:
    """A single assignment opens as a course of one."""
    path = folder / COURSE_FILE
    if (folder / spec.FILE).is_file():
        listing = ListedAssignment.model_construct(folder=folder.resolve().name)
        return Course(folder, CourseSpec(title=spec.load_spec(folder).title, assignment=(listing,)), True)
    if not path.is_file():
        raise GraderError(
            f"{folder} has no {COURSE_FILE} or {spec.FILE}. Start one with: grader init {folder} --course"
        )
    course = Course(folder, validated(CourseSpec, read_toml(path), path))
    for number, own in enumerate(course.folders.values(), 1):
        if not (own / spec.FILE).is_file():
            raise GraderError(
                f"{path}: assignment {number}: {own} has no {spec.FILE}. "
                f"Correct the name, or start it with: grader init {own}"
            )
    return course


def course_students(folder: Path) -> list[Student]:
    """The roster of the course that this assignment lies in, or else a linked platform's students."""
    outer = folder.resolve().parent
    course = open_course(outer) if is_course(outer) else None
    if course and course.roster.is_file():
        return course.students()
    return [student for served in served_folders(folder) for student in platform_students(served)]


def served_folders(folder: Path) -> list[Path]:
    """An assignment may be served by itself, or with the course that it lies in."""
    outer = folder.resolve().parent
    return [folder, outer] if is_course(outer) else [folder]
