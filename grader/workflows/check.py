"""Reading a student's file as `grade` will. No key is anywhere near."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.sheet import Sheet, load_sheet
from grader.assignment.template import outlined_sheet
from grader.common import limits
from grader.common.errors import GraderError
from grader.language import Language, Message
from grader.submission.answers import Answers, Blank, Unreadable
from grader.submission.containers import AnswerFile, UnreadableFile, read_file
from grader.submission.inferred_sheet import beyond_inference, inferred_sheet
from grader.submission.reading import read_answers
from grader.tables.headers import folded


@dataclass(frozen=True)
class Check:
    """How one student's answers are read."""

    student: str | None
    sheet: Sheet
    answers: Answers  # its notes also hold what is wrong with the file as a whole
    inferred: bool = False  # no sheet was found, so each part's kind comes from its label
    unchecked: tuple[str, ...] = ()  # labels whose kind only the sheet could tell

    @property
    def passed(self) -> bool:
        return not self.answers.notes and not self.parts(Unreadable)

    @property
    def language(self) -> Language:
        return Language(self.sheet.language, self.sheet.notation)

    @property
    def causes(self) -> dict[str, Message]:
        """Why each unreadable part is so."""
        answers = self.answers.by_part.items()
        return {part: a.reading.cause for part, a in answers if isinstance(a.reading, Unreadable)}

    @property
    def other_notes(self) -> list[Message]:
        """Without the note of a twice-answered part, which is also that part's cause."""
        causes = set(self.causes.values())
        return [note for note in self.answers.notes if note not in causes]

    def name_of(self, part: str) -> str:
        """As on the sheet, and as in the file."""
        return part if self.inferred else f"{self.sheet.labels[part]} ({part})"

    def parts(self, reading: type) -> list[str]:
        return [part for part, answer in self.answers.by_part.items() if isinstance(answer.reading, reading)]


def check_file(path: Path, sheet_path: Path | None = None) -> list[Check]:
    """One check for each student in the file, which is one unless it is an export from a form."""
    if not path.is_file():
        raise GraderError(
            f"There is no file {path}. Name your answer file, as in `grader check Homework1-s001.txt`."
        )
    named = load_sheet(sheet_path) if sheet_path else None
    with path.open("rb") as file:
        content = file.read(limits.ANSWER_FILE_BYTES + 1)
    try:
        files = read_file(path.name, content) or [AnswerFile(None, None, (), ())]
    except UnreadableFile as error:
        return [Check(None, named or _sheet_beside(path) or Sheet("", ()), Answers({}, (error.message,)))]
    beside = None if named else _sheet_beside(path)
    return [_check(file, named or _own_sheet(file, beside), alone=len(files) == 1) for file in files]


def _sheet_beside(path: Path) -> Sheet | None:
    beside = path.with_name("sheet.json")
    return load_sheet(beside) if beside.is_file() else None


def _own_sheet(file: AnswerFile, beside: Sheet | None) -> Sheet | None:
    """A downloads folder may hold last week's `sheet.json`, so the file's own outline can overrule it."""
    if beside and _same(file.code, beside.code):
        return beside
    return outlined_sheet(file.comments) or beside


def _same(claimed: str | None, actual: str) -> bool:
    return folded(claimed or "") == folded(actual)


def _check(file: AnswerFile, sheet: Sheet | None, *, alone: bool) -> Check:
    used = sheet or inferred_sheet(file.entries)
    skipped = [] if sheet else beyond_inference(file.entries, used)
    unchecked = tuple(dict.fromkeys(entry.label for entry in skipped))
    answers = read_answers(
        [entry for entry in file.entries if entry.label not in unchecked], used, in_order=bool(sheet)
    )
    if not sheet:
        mentioned = {part: answer for part, answer in answers.by_part.items() if answer.line or answer.typed}
        answers = replace(answers, by_part=dict(sorted(mentioned.items(), key=lambda item: item[1].line)))
    notes = [*answers.notes, *(_wrong_sheet(file, used) if alone else ())]
    all_blank = all(isinstance(answer.reading, Blank) for answer in answers.by_part.values())
    if all_blank and not any(entry.text for entry in skipped):
        notes.append(Message("The file holds no answer. Write each one after its = sign, and save the file."))
    return Check(file.student, used, replace(answers, notes=tuple(notes)), not sheet, unchecked)


def _wrong_sheet(file: AnswerFile, sheet: Sheet) -> Iterator[Message]:
    if file.code and sheet.code and not _same(file.code, sheet.code):
        yield Message(
            "The file is for sheet {claimed}, but this is sheet {actual}.",
            claimed=file.code,
            actual=sheet.code,
        )
    elif file.student and sheet.student and not _same(file.student, sheet.student):
        yield Message(
            "The file names student {claimed}, but the sheet is for {actual}.",
            claimed=file.student,
            actual=sheet.student,
        )
