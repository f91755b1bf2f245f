"""Answers that are saved as they are typed, one draft for each student or group."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from grader.assignment.assignment import Assignment
from grader.submission.records import Attachment
from grader.web.database import Database

_SCHEMA = """
CREATE TABLE IF NOT EXISTS drafts (
    assignment TEXT, owner TEXT, draft TEXT NOT NULL, in_time TEXT, PRIMARY KEY (assignment, owner)
);
"""
_SAVE = """
INSERT INTO drafts VALUES (:assignment, :owner, :draft, :in_time)
ON CONFLICT (assignment, owner) DO UPDATE SET draft = :draft, in_time = coalesce(:in_time, in_time)
"""


@dataclass(frozen=True)
class Writer:
    student: str
    page: str  # one loading of the sheet in one tab
    turn: int  # counts that page's requests


@dataclass(frozen=True)
class Edit:
    text: str
    before: str  # what the page took the draft to say


@dataclass(frozen=True)
class Draft:
    opened: datetime | None = None
    saved: datetime | None = None
    answers: Mapping[str, str] = field(default_factory=dict)  # by part id
    writers: Mapping[str, Writer] = field(default_factory=dict)  # likewise: who wrote each last
    attachments: tuple[Attachment, ...] = ()
    uploaded: int = 0  # bytes, also of files that were removed again

    def edited(self, edits: Mapping[str, Edit], writer: Writer) -> "Draft":
        """An edit is left out if it would replace a text that its page has not seen."""
        taken = {part: edit.text for part, edit in edits.items() if self._may_edit(part, edit, writer)}
        answers = {part: text for part, text in {**self.answers, **taken}.items() if text}
        return replace(self, answers=answers, writers={**self.writers, **dict.fromkeys(taken, writer)})

    def _may_edit(self, part: str, edit: Edit, writer: Writer) -> bool:
        last = self.writers.get(part)
        if last and last.page == writer.page:  # Its reply may have been lost, or this request delayed.
            return last.turn < writer.turn
        return edit.before == self.answers.get(part, "")


@cache
def _adapter() -> TypeAdapter[Draft]:
    return TypeAdapter(Draft)


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.create(_SCHEMA)

    def move_all_to(self, folder: Path) -> None:
        """For an assignment that is served alone. Its folder may have been renamed, as a backup often is."""
        with self._database.writing() as change:
            change.execute("UPDATE drafts SET assignment = ? WHERE assignment != ?", [folder.name] * 2)

    def of(self, assignment: Assignment, student: str) -> Draft:
        query = "SELECT draft FROM drafts WHERE assignment = ? AND owner = ?"
        rows = self._database.rows(query, assignment.folder.name, _owner(assignment, student))
        return _adapter().validate_json(rows[0][0]) if rows else Draft()

    def all(self, assignment: Assignment, *, in_time: bool = False) -> dict[str, Draft]:
        """By student, for those who have opened their sheet. `in_time`: as last saved before the deadline."""
        query = f"SELECT owner, {'in_time' if in_time else 'draft'} FROM drafts WHERE assignment = ?"
        stored = {row[0]: row[1] for row in self._database.rows(query, assignment.folder.name)}
        found = {student: stored.get(_owner(assignment, student)) for student in assignment.enrolments}
        return {student: _adapter().validate_json(text) for student, text in found.items() if text}

    def change(
        self, assignment: Assignment, student: str, change: Callable[[Draft], Draft], *, is_late: bool
    ) -> Draft:
        """All of it or none, whoever else is saving. It also notes that the sheet has been opened."""
        if (draft := self.of(assignment, student)).opened and change(draft) == draft:
            return draft
        with self._database.writing(durable=False) as database:
            before, now = self.of(assignment, student), datetime.now().astimezone()
            draft = change(before)
            draft = replace(draft, opened=draft.opened or now, saved=draft.saved if draft == before else now)
            text = _adapter().dump_json(draft).decode()
            place = {"assignment": assignment.folder.name, "owner": _owner(assignment, student)}
            database.execute(_SAVE, place | {"draft": text, "in_time": None if is_late else text})
        return draft


def _owner(assignment: Assignment, student: str) -> str:
    """With the sheet's code, so that a draft never meets other data than it was written for."""
    code = assignment.enrolments[student].code
    return code if assignment.spec.groups else f"{code} {student}"
