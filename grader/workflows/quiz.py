"""Paper quizzes: typing in what students wrote. Each paper becomes a hand-in like any other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.assignment import Assignment, Paper, open_assignment
from grader.assignment.part_labels import part_id_of
from grader.common.errors import GraderError, told_at
from grader.common.progress import Progress, no_progress
from grader.common.user import user_name
from grader.grading.checks import read_typed
from grader.grading.decisions import Standing, not_a_student, tied_to_work
from grader.grading.record.entries import Decision, TypedHandIn
from grader.grading.record.store import (
    Record,
    append,
    load_record,
    new_entry,
    record_locked,
    with_decisions,
)
from grader.grading.record.typed import PAPER, Receipt, receipts, storable
from grader.grading.results import StudentResult
from grader.grading.scores import read_score
from grader.grading.student import max_scores_of
from grader.language import Message
from grader.marking.verdicts import PartResult
from grader.submission.answers import Unreadable
from grader.tables.grid import StoredNumber
from grader.tables.handed_back import ENTRY_REF, filled_in
from grader.tables.register import Register
from grader.views.workbooks.entry import STUDENT, VERSION, PaperEntry, entry_ref, entry_workbook
from grader.workflows.grade import Graded, grade_again
from grader.workflows.written import write_to_fill_in


@dataclass(frozen=True)
class Entered:
    new: tuple[str, ...]  # by student id
    replaced: tuple[str, ...]  # those whose paper had been typed in otherwise
    superseded: tuple[str, ...] = ()  # their rows were left as they were given, but a later one stands


@dataclass(frozen=True)
class PaperSeen:
    student: str
    ref: str  # from `standing_paper`


class TypedMeanwhile(GraderError):
    def __init__(self, entry: PaperEntry, ref: str) -> None:
        super().__init__(f"Someone else has typed in the paper of {entry.student} meanwhile.")
        self.entry, self.ref = entry, ref


def standing_paper(
    assignment: Assignment, student: str, record: Record | None = None
) -> tuple[PaperEntry, str]:
    """What stands typed in for the student, and a ref that changes with it."""
    entry = entered_papers(assignment, record).get(student) or PaperEntry(student, {})
    return entry, entry_ref(assignment, entry)


def unreadable_in(assignment: Assignment, entry: PaperEntry) -> dict[str, Message]:
    """Why, by label. It may be the typist's slip, so it is worth a look before the paper is put away."""
    sheet = paper_of(assignment, entry.student, entry.version).sheet
    answers = read_typed(sheet, entry.answers)
    readings = {sheet.labels[part]: answer.reading for part, answer in answers.items()}
    return {label: each.cause for label, each in readings.items() if isinstance(each, Unreadable)}


def paper_of(assignment: Assignment, student: str, version: str = "") -> Paper:
    """The sheet that the student had. Versions are dealt in the room, so only the paper tells which."""
    if student not in assignment.enrolments:
        raise not_a_student(student, assignment.enrolments)
    codes = {sheet.name: sheet.code for sheet in assignment.versions}
    if codes and version.strip().upper() not in codes:
        raise GraderError(f"give the version that is at the top of the paper: {' or '.join(codes)}.")
    return assignment.paper(student, codes.get(version.strip().upper(), ""))


def entered_papers(assignment: Assignment, record: Record | None = None) -> dict[str, PaperEntry]:
    """What stands typed in, by student."""
    record = record or load_record(assignment.folder)
    standing, found = Standing(record.decisions), {}
    for student, own in _standing_papers(record).items():
        typed = own[-1].hand_in
        sheet, scores = assignment.paper(student, typed.sheet).sheet, standing.of(student).scores
        points = {part: decision.value for part, decision in scores.items()}
        texts = {p.id: (points if p.kind == "written" else typed.answers).get(p.id) for p in sheet.parts}
        answers = {sheet.labels[part]: text for part, text in texts.items() if text}
        version = assignment.shared_sheets[typed.sheet].name if assignment.versions else ""
        found[student] = PaperEntry(student, answers, version)
    return found


def _standing_papers(record: Record) -> dict[str, list[Receipt]]:
    withdrawn, found = Standing(record.decisions).withdrawn, dict[str, list[Receipt]]()
    for receipt in receipts(record.entries):
        if receipt.hand_in.source == PAPER and receipt.id not in withdrawn:
            found.setdefault(receipt.hand_in.student, []).append(receipt)
    return found


def enter_papers(
    assignment: Assignment, entries: Sequence[PaperEntry], by: str = "", seen: PaperSeen | None = None
) -> Entered:
    """All of them or none; they count at the next grading. Each replaces all that was typed of that paper.

    With `seen`, raises `TypedMeanwhile` unless that is what still stands.
    """
    with record_locked(assignment.folder):
        record = load_record(assignment.folder)
        if seen and (now := standing_paper(assignment, seen.student, record))[1] != seen.ref:
            raise TypedMeanwhile(*now)
        earlier, standing = _standing_papers(record), Standing(record.decisions)
        hand_ins, decisions, changed = [], list[Decision](), []
        for entry in entries:
            with told_at(entry.place or entry.student):
                hand_in, scores = _as_hand_in(assignment, entry)
            new = [each for each in scores if not _stands(each, standing)]
            before = earlier.get(entry.student, [])
            if is_new := [each.hand_in for each in before] != [hand_in]:
                hand_ins.append(hand_in)
                decisions += (Decision("withdraw", entry.student, each.id, PAPER) for each in before)
            decisions += new
            changed += [entry.student] * bool(is_new or new)
        if changed:
            added = replace(new_entry(by or user_name(), after=record), hand_ins=tuple(hand_ins))
            append(assignment.folder, with_decisions(added, decisions))
    return Entered(tuple(s for s in changed if s not in earlier), tuple(s for s in changed if s in earlier))


def _stands(score: Decision, standing: Standing) -> bool:
    old = standing.of(score.student).scores.get(score.subject)
    return old is not None and (old.value, old.work, old.points) == (score.value, score.work, score.points)


def _as_hand_in(assignment: Assignment, entry: PaperEntry) -> tuple[TypedHandIn, list[Decision]]:
    """A written answer stays on the paper, and what is typed for it is its score."""
    paper = paper_of(assignment, entry.student, entry.version)
    labels, on_paper = paper.sheet.labels, assignment.language.say("(Answered on paper)")
    typed = {part_id_of(label, labels): text for label, text in entry.answers.items() if text.strip()}
    if unknown := [label for label in typed if label not in labels]:
        raise GraderError(f"this sheet has no part {unknown[0]}.")
    written = [part.id for part in paper.sheet.parts if part.kind == "written"]
    answers = storable(typed | dict.fromkeys(written, on_paper))
    code = paper.sheet.code if assignment.frozen.sheets else ""
    parts = tuple(PartResult(part, on_paper, "unmarked", 0, 0) for part in written)
    seen, scores = StudentResult(entry.student, "needs-review", None, 0, parts=parts), []
    for part in (part for part in written if part in typed):
        with told_at(labels[part]):
            score = Decision("score", entry.student, part, read_score(typed[part]))
            score = tied_to_work(score, seen, max_scores_of(paper))
        scores += [replace(score, student=member.id) for member in assignment.members(entry.student)]
    return TypedHandIn(entry.student, answers, PAPER, sheet=code), scores


def write_entry_workbook(folder: Path) -> Path:
    """With the papers that have been typed in so far."""
    assignment = open_assignment(folder)
    return write_to_fill_in(folder, "entry", entry_workbook(assignment, entered_papers(assignment)))


def hand_back(
    folder: Path, paths: Sequence[Path], progress: Progress = no_progress
) -> tuple[Entered, Graded]:
    """Take the rows of filled workbooks, and grade again."""
    assignment, entries = open_assignment(folder), dict[str, PaperEntry]()
    standing, superseded = entered_papers(assignment), set()
    for entry, is_changed in (row for path in paths for row in _entries_in(path, assignment)):
        if not is_changed:
            superseded |= {entry.student} if standing.get(entry.student) != entry else set()
        elif (first := entries.setdefault(entry.student, entry)) != entry:
            raise GraderError(
                f"{entry.student} has different answers in {first.place} and in {entry.place}."
                " Empty one of the two rows. Nothing was taken."
            )
    entered = enter_papers(assignment, list(entries.values()))
    entered = replace(entered, superseded=tuple(sorted(superseded - entries.keys())))
    return entered, grade_again(folder, progress)


def _entries_in(path: Path, assignment: Assignment) -> Iterator[tuple[PaperEntry, bool]]:
    """Each row that is not empty, and whether it has been changed since the workbook was written."""
    headings, rows = filled_in(path, [STUDENT], "a table of answers")
    register = Register(assignment.students)
    for row in rows:
        place = f"{path.name}, row {row.number}"
        cells = {heading: row.cell(column) for column, heading in enumerate(headings)}
        written, version, ref = (cells.pop(name, "") for name in (STUDENT, VERSION, ENTRY_REF))
        if ref and not ref.startswith(assignment.frozen.code):
            raise GraderError(f"{path} is another assignment's workbook, or is of sheets that were replaced.")
        entry = PaperEntry(register.find(written) or written, _answers(cells, assignment), version, place)
        if entry.answers:
            yield entry, ref != entry_ref(assignment, entry)


def _answers(cells: Mapping[str, str], assignment: Assignment) -> dict[str, str]:
    """A column that is headed with no number is the typist's own."""
    digits = assignment.language.digits
    filled = {label: text for label, text in cells.items() if text and label[:1].isdigit()}
    return {label: digits(text) if isinstance(text, StoredNumber) else text for label, text in filled.items()}
