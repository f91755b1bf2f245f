"""The term table: each student's assignments and their weighted mean. Nothing here reads or writes a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from grader.assignment.assignment import Assignment
from grader.assignment.course import CourseSpec, ListedAssignment
from grader.grading.decisions import Standing
from grader.grading.lateness import days_late, deadline_for, later_of
from grader.grading.results import Results, StudentResult
from grader.submission.records import OpenItem, by_student
from grader.tables.records import Student
from grader.tables.register import Register

State = Literal[
    "graded",
    "missing",  # counts 0, since the assignment has closed
    "excused",
    "not-closed",  # nothing is handed in, and there is still time
    "open",  # something must be settled first, so the student has no total
]


@dataclass(frozen=True, eq=False)
class TermColumn:
    """One assignment, as far as it has come."""

    listing: ListedAssignment
    title: str
    assignment: Assignment | None = None  # None until it is generated
    results: Results | None = None  # None until it is graded
    standing: Standing = field(default_factory=lambda: Standing(()))
    takes_hand_ins: bool = False  # students have begun in the browser, and the feedback is not released

    @property
    def name(self) -> str:
        return self.listing.folder

    @cached_property
    def _results(self) -> dict[str, StudentResult]:
        return {result.id: result for result in self.results.students} if self.results else {}

    @cached_property
    def open_items(self) -> dict[str | None, list[OpenItem]]:
        """By student. Those that are nobody's yet are under None."""
        return by_student(self.results.attention if self.results else ())

    @cached_property
    def has_work(self) -> bool:
        return any(result.status in ("graded", "needs-review") for result in self._results.values())

    def result_of(self, student: Student) -> StudentResult | None:
        """An assignment may know them by the id of an earlier roster."""
        return self._results.get(self._register.same_as(student) or "")

    def has_closed(self, student: str, now: datetime) -> bool:
        if self.listing.closed is not None:
            return self.listing.closed
        late = self.assignment.spec.late if self.assignment else None
        if late is None:
            return self.has_work and not self.takes_hand_ins
        own = deadline_for(late, student, self.standing.of(student).extension)
        on_platform = self.results.platform_deadlines.get(student) if self.results else None
        return days_late(now, later_of(own, on_platform, late), late) > 0

    @cached_property
    def _register(self) -> Register:
        return Register(self.assignment.students if self.assignment else ())


@dataclass(frozen=True)
class TermCell:
    state: State
    percent: float | None = None  # set where it counts, or would if it were not dropped
    dropped: bool = False
    result: StudentResult | None = None
    reasons: tuple[str, ...] = ()  # why it is open


@dataclass(frozen=True)
class TermRow:
    student: Student
    cells: tuple[TermCell, ...]  # one for each column
    percent: float | None  # None while a cell is open, or while nothing counts

    @property
    def is_open(self) -> bool:
        return any(cell.state == "open" for cell in self.cells)


@dataclass(frozen=True)
class TermTable:
    title: str
    columns: tuple[TermColumn, ...]
    rows: tuple[TermRow, ...]  # by id
    drop_lowest: int

    @property
    def has_open_items(self) -> bool:
        return any(row.is_open for row in self.rows) or any(column.open_items for column in self.columns)

    @property
    def without_work(self) -> list[TermColumn]:
        """Those that count 0 for everyone, as when the class's work is still on a platform."""
        return [
            column
            for at, column in enumerate(self.columns)
            if not column.has_work and any(row.cells[at].state == "missing" for row in self.rows)
        ]


def term_table(
    spec: CourseSpec, columns: Sequence[TermColumn], students: Sequence[Student], now: datetime
) -> TermTable:
    listings = [column.listing for column in columns]
    rows = (
        term_row(student, [_cell(column, student, now) for column in columns], listings, spec.drop_lowest)
        for student in sorted(students, key=lambda student: student.id)
    )
    return TermTable(spec.title, tuple(columns), tuple(rows), spec.drop_lowest)


def term_row(
    student: Student, cells: Sequence[TermCell], listings: Sequence[ListedAssignment], drop: int
) -> TermRow:
    if any(cell.state == "open" for cell in cells):
        return TermRow(student, tuple(cells), None)
    counting = {at: c.percent for at, c in enumerate(cells) if c.percent is not None and listings[at].weight}
    dropped = set(_lowest(counting, listings, drop))
    weights = {at: listings[at].weight for at in counting if at not in dropped}
    mean = sum(counting[at] * weights[at] for at in weights) / sum(weights.values()) if weights else None
    shown = (replace(cell, dropped=at in dropped) for at, cell in enumerate(cells))
    return TermRow(student, tuple(shown), None if mean is None else round(mean, 6))


def _lowest(percents: Mapping[int, float], listings: Sequence[ListedAssignment], drop: int) -> Iterator[int]:
    """One grade is always kept. Of two equal ones, the heavier goes."""
    droppable = (at for at in percents if listings[at].droppable)
    in_order = sorted(droppable, key=lambda at: (percents[at], -listings[at].weight))
    yield from in_order[: min(drop, len(percents) - 1)]


def _cell(column: TermColumn, student: Student, now: datetime) -> TermCell:
    if column.results is None:
        return TermCell("not-closed")
    result = column.result_of(student)
    if result is None:
        if not column.has_closed(student.id, now):
            return TermCell("not-closed")
        return TermCell(
            "open", reasons=("The student has no grade here. Run generate and grade, or excuse them.",)
        )
    if items := column.open_items.get(result.id):
        return TermCell("open", result=result, reasons=tuple(item.reason for item in items))
    if result.status == "excused":
        return TermCell("excused", result=result)
    if result.status == "graded":
        return TermCell("graded", result.percent, result=result)
    if not column.has_closed(result.id, now):
        return TermCell("not-closed", result=result)
    if unowned := column.open_items.get(None):
        reason = (
            f"Nothing of theirs was found, but `{unowned[0].file}` is still open, and may hold their work."
        )
        return TermCell("open", result=result, reasons=(reason,))
    return TermCell("missing", 0 if result.max_score else None, result=result)
