"""Who gets which sheet, where a group shares one or a room shares a few versions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from grader.assignment.assignment import Assignment
from grader.common.errors import GraderError
from grader.common.text import some_of
from grader.tables.records import Student

SHOWN = 10


class Holder(NamedTuple):
    """Whom a sheet is drawn for: a student, a group or a version."""

    key: str  # seeds the draw
    name: str = ""  # none for a student


@dataclass(frozen=True)
class Regrouping:
    """What decides whether a student follows the roster to another group."""

    hand_ins: Callable[[], Mapping[str, tuple[str, ...]]] = dict  # digests of the work, by sheet code
    is_past_deadline: bool = False
    forced: bool = False


@dataclass(frozen=True)
class Placing:
    holders: Mapping[str, Holder]  # of the students who are new or who move
    spare: Sequence[Holder] = ()  # to be drawn even if nobody has them
    notes: Sequence[str] = ()


def place(
    assignment: Assignment, known: Sequence[Student], new: Sequence[Student], regrouping: Regrouping
) -> Placing:
    if assignment.spec.groups:
        return _in_groups(assignment, known, new, regrouping)
    if count := assignment.spec.versions:
        versions = [Holder(f"version {letter}", letter) for letter in ascii_uppercase[:count]]
        in_turn = {student.id: versions[at % count] for at, student in enumerate(new, len(known))}
        return Placing(in_turn, versions)
    return Placing({student.id: Holder(student.id) for student in new})


def _in_groups(
    assignment: Assignment, known: Sequence[Student], new: Sequence[Student], regrouping: Regrouping
) -> Placing:
    if not known and not any(student.group for student in new):
        raise GraderError(
            f"{assignment.folder} has `groups = true`, but the roster puts nobody in a group. "
            "Give it a column headed `group`."
        )
    codes = {sheet.key: sheet.code for sheet in assignment.frozen.sheets}
    now = {student: entry.code for student, entry in assignment.enrolments.items()}
    movers = [student for student in known if codes.get(_holder(student).key) != now[student.id]]

    def is_held_back(student: Student) -> bool:
        """Nobody leaves or joins work that is done, unless the instructor says so."""
        sheets = {now.get(student.id), codes.get(_holder(student).key)} - {None}
        if regrouping.forced or not sheets:
            return False
        return regrouping.is_past_deadline or not sheets.isdisjoint(regrouping.hand_ins())

    staying, alone = (list(filter(is_held_back, students)) for students in (movers, new))
    moving = [student for student in movers if student not in staying]
    holders = {s.id: Holder(s.id) if s in alone else _holder(s) for s in (*new, *moving)}
    why = "the deadline has passed" if regrouping.is_past_deadline else "work has been handed in"
    regroup = f"To follow the roster all the same, run: grader generate {assignment.folder} --regroup"
    notes = {
        "Hand out the new sheet to those who changed groups: {}.": moving,
        f"These keep their group here, since {why}: {{}}. ": staying,
        f"These have a sheet of their own here, since {why}: {{}}. ": alone,
    }
    told = [
        text.format(some_of([each.id for each in own], SHOWN)) + regroup * (own is not moving)
        for text, own in notes.items()
        if own
    ]
    return Placing(holders, notes=told)


def _holder(student: Student) -> Holder:
    return Holder(f"group {student.group.casefold()}", student.group) if student.group else Holder(student.id)
