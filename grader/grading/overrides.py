"""`overrides.csv`: scores that the instructor keeps in a table. Grading takes each row into the record."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_id_of
from grader.common.errors import GraderError, told_at
from grader.grading.decisions import TOTAL, Standing, answers_in, id_on_roster, tied_to_work
from grader.grading.record.entries import Decision
from grader.grading.record.store import load_record
from grader.grading.record.typed import sheets_typed_in
from grader.grading.results import StudentResult
from grader.grading.scores import read_score
from grader.grading.student import Marked
from grader.marking.verdicts import PartResult
from grader.submission.records import OpenItem
from grader.tables.files import read_grids
from grader.tables.grid import Row

FILE = "overrides.csv"
COLUMNS = ("student", "part", "score", "note")

# As Notepad, Excel and LibreOffice save it.
_READ = re.compile(r"overrides(?:\.(?:csv|tsv|txt|xlsx?|ods)){1,2}", re.IGNORECASE)
_ALIKE = re.compile(r"(?![.~]).*over[-_ ]?r?ide.*(?<!~)(?<!\.toml)", re.IGNORECASE)


@dataclass(frozen=True)
class Override:
    score: str
    note: str
    place: str  # for messages


Overrides = dict[tuple[str, str], Override]  # by student, and part id or `TOTAL`


def override_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _READ.fullmatch(path.name) and path.is_file())


def has_overrides(path: Path) -> bool:
    return len(_rows(path)[0]) > 1


def unread_files(folder: Path) -> Iterator[OpenItem]:
    for path in sorted(folder.iterdir()):
        if _ALIKE.fullmatch(path.name) and not _READ.fullmatch(path.name):
            yield OpenItem(path.name, f"This file is not read. If it holds your scores, name it {FILE}.")


def load_overrides(assignment: Assignment) -> Overrides:
    found: Overrides = {}
    students = {student.casefold(): student for student in assignment.enrolments}
    sheets = sheets_typed_in(load_record(assignment.folder).entries) if assignment.versions else {}
    for path in override_files(assignment.folder):
        for place, (written, label, score, note) in _cells(path):
            with told_at(place):
                student = students.get(written.casefold()) or id_on_roster(written, assignment.enrolments)
                sheet = sheets.get(student, "")
                part = part_id_of(label, assignment.paper(student, sheet).sheet.labels) if label else TOTAL
                override = Override(read_score(score), note, place)
                if (other := found.get((student, part))) and other.score != override.score:
                    raise GraderError(f"this score was already set, differently ({other.place}). Keep one.")
            found[student, part] = override
    return found


def new_decisions(
    rows: Overrides,
    history: Sequence[Decision],
    marked: Mapping[str, Marked],
    earlier: Mapping[str, StudentResult],
) -> Iterator[Decision]:
    """What the record lacks of the rows. `earlier` are the results that the instructor last saw."""
    removed = {each.subject for each in history if each.action == "withdraw" and each.by == FILE}
    known: dict[tuple[str, str], Decision] = {}
    standing = Standing(history)
    for decision in history:
        if decision.action == "score" and decision.by == FILE and decision.id not in removed:
            row = rows.get(key := (decision.student, decision.subject))
            # A new note would make the row the latest decision, and so undo one that has outdone it.
            if row and standing.of(decision.student).scores.get(decision.subject) != decision:
                decision = replace(decision, note=row.note)
            known[key] = decision
            if row is None or (row.score, row.note) != (decision.value, decision.note):
                yield Decision("withdraw", decision.student, decision.id, by=FILE)
    for (student, part), row in rows.items():
        before = known.get((student, part))
        if before is None or before.value != row.score:
            with told_at(row.place):
                decision = Decision("score", student, part, row.score, row.note, FILE)
                yield _tied(decision, marked[student], earlier.get(student), is_new=before is None)
        elif before.note != row.note:
            yield replace(before, note=row.note)


def _tied(decision: Decision, now: Marked, earlier: StudentResult | None, *, is_new: bool) -> Decision:
    """A row does not say when it was written. It was not about answers that are new in this run."""
    part, seen = decision.subject, now.result
    if earlier and answers_in(seen, part) not in ({}, answers_in(earlier, part)):
        seen = earlier if earlier.file or part == TOTAL else seen
    decision = tied_to_work(decision, seen, now.max_scores)
    # Results from before the record show what a row was set on.
    shown: Sequence[StudentResult | PartResult] = (
        () if earlier is None else earlier.parts if part else [earlier]
    )
    for was in shown if is_new and decision.value[-1].isdigit() else ():
        if part in (TOTAL, was.id) and was.override is not None and was.score == float(decision.value):
            return replace(decision, points=was.max_score)
    return decision


def _rows(path: Path) -> tuple[list[Row], str]:
    """Without the comments and any title, and the separator of their cells."""
    if not path.read_bytes().strip():
        return [], ""
    grid = read_grids(path, percentages=True)[0]
    rows = [row for row in grid.rows if not row.cell(0).startswith("#")]
    header = next((i for i, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), 0)
    return rows[header:], grid.separator


def _cells(path: Path) -> Iterator[tuple[str, tuple[str, str, str, str]]]:
    """Each row's place, and its cells in the order of `COLUMNS`."""
    rows, separator = _rows(path)
    columns = [cell.lower() for cell in rows[0].cells] if rows else list(COLUMNS)
    if not set(COLUMNS[:3]) <= set(columns):
        raise GraderError(f"{path}: the first row must be the header `{','.join(COLUMNS)}`.")
    for row in rows[1:]:
        place = f"{path}, line {row.number}"
        student, part, score, note = (row.cell(columns.index(c)) if c in columns else "" for c in COLUMNS)
        if not student:
            raise GraderError(f"{place}: the student is empty. Give their id, or delete the row.")
        if not score:
            raise GraderError(f"{place}: the score is empty. Give the points, or delete the row.")
        decimals = re.match(r"\d+", row.cell(columns.index("score") + 1))
        if separator == "," and score.isdecimal() and decimals:
            raise GraderError(
                f"{place}: `{score},{decimals[0]}` could be one score, or a score and a note. "
                f"Write {score}.{decimals[0]}, or start the note with a word."
            )
        yield place, (student, part, score, ", ".join(filter(None, [note, *row.cells[len(columns) :]])))
