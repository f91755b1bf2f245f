"""Sheets that several students have: which sheet a hand-in answers, and for whom it counts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grader.assignment.sheet import Sheet
from grader.submission.gathering.handins import HandIn
from grader.tables.headers import folded


@dataclass(frozen=True)
class Sharing:
    """It has no sheets where every student has their own."""

    in_groups: bool = False  # else the sheets are versions, and each student works alone
    sheets: Mapping[str, Sheet] = field(default_factory=dict)  # by code
    names: Mapping[str, str] = field(default_factory=dict)  # likewise
    own: Mapping[str, str] = field(default_factory=dict)  # each student's code
    # By student and code: the groups that they have left, with digests of what those had handed in by then.
    former: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    has_common_data: bool = False  # so that two students can well give the very same answers

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """By code."""
        found: dict[str, list[str]] = {code: [] for code in self.sheets}
        for student, code in sorted(self.own.items()):
            found[code].append(student)
        return found

    def past_members(self, code: str) -> list[str]:
        return [student for student, left in sorted(self.former.items()) if code in left]

    def stated_in(self, hand_in: HandIn) -> str | None:
        return self._by_folded_code.get(folded(hand_in.content.code or ""))

    def sheet_of(self, student: str, hand_in: HandIn) -> str:
        """The code of the sheet that this student's hand-in answers; empty if no sheet is shared."""
        stated, left = self.stated_in(hand_in), self.former.get(student, {})
        if stated and (not self.in_groups or stated in left or stated == self.own[student]):
            return stated
        return next((code for code in left if hand_in.digest in left[code]), self.own.get(student, ""))

    def one_of_a_group(self, students: tuple[str, ...], hand_in: HandIn) -> tuple[str, ...]:
        """If all whom a file points to share its sheet, one stands for them: first any who has left."""
        codes = {self.sheet_of(student, hand_in) for student in students}
        if not self.in_groups or len(codes) != 1:
            return students
        return (min(students, key=lambda student: self.own[student] in codes),)

    def counting_for(self, code: str, senders: Iterable[str]) -> list[str]:
        """A group's members, and those who left it after it handed in.

        Those who left earlier count if one of them hands in on the old sheet, with any who moved along.
        """
        past = self.past_members(code)
        moved_to = {self.own[sender] for sender in senders if sender in past}
        return [*self.members[code], *(s for s in past if self.former[s][code] or self.own[s] in moved_to)]

    @cached_property
    def _by_folded_code(self) -> dict[str, str]:
        return {folded(code): code for code in self.sheets}
