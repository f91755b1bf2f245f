"""Showing a student how each answer will be read. No key is anywhere near."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.sheet import Sheet, load_sheet
from grader.assignment.template import outlined_sheet
from grader.common import limits
from grader.common.errors import GraderError
from grader.language import Language, Message
from grader.submission.answers import Answer, Answers, Blank, Choice, Unreadable
from grader.submission.containers import AnswerFile, UnreadableFile, read_file
from grader.submission.describe import describe
from grader.submission.inferred_sheet import beyond_inference, inferred_sheet
from grader.submission.reading import read_answers

_TYPED_WIDTH = 32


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

    def parts(self, reading: type) -> list[str]:
        return [part for part, answer in self.answers.by_part.items() if isinstance(answer.reading, reading)]


def check_file(path: Path, sheet_path: Path | None = None) -> list[Check]:
    """One check for each student in the file, which is one unless it is an export from a form."""
    if not path.is_file():
        raise GraderError(
            f"There is no file {path}. Name your answer file, as in `grader check answers.txt`."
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
    return (
        "".join(filter(str.isalnum, claimed or "")).casefold()
        == "".join(filter(str.isalnum, actual)).casefold()
    )


def _check(file: AnswerFile, sheet: Sheet | None, *, alone: bool) -> Check:
    used = sheet or inferred_sheet(file.entries)
    skipped = [] if sheet else beyond_inference(file.entries, used)
    unchecked = tuple(dict.fromkeys(entry.label for entry in skipped))
    answers = read_answers([entry for entry in file.entries if entry.label not in unchecked], used)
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


def check_lines(check: Check) -> Iterator[str]:
    """The check in words, in the sheet's language."""
    language = Language(check.sheet.language, check.sheet.notation)
    if check.student:
        yield language.say("Student: {student}", student=check.student)
    yield from _table(check, language)
    # A twice-answered part has its note in the table already.
    causes = {
        answer.reading.cause
        for answer in check.answers.by_part.values()
        if isinstance(answer.reading, Unreadable)
    }
    yield from (f"! {language.render(note)}" for note in check.answers.notes if note not in causes)
    if check.inferred:
        yield language.say(
            "No sheet was found, so each kind of answer was inferred from its label. "
            "To be sure, put sheet.json beside this file or name it with --sheet."
        )
    if check.unchecked:
        yield language.say(
            "These cannot be checked without the sheet: {labels}", labels=", ".join(check.unchecked)
        )
    if check.answers.by_part:
        blank, unreadable = len(check.parts(Blank)), len(check.parts(Unreadable))
        read = len(check.answers.by_part) - blank - unreadable
        yield language.say(
            "Read: {read}. Blank: {blank}. Unreadable: {unreadable}.",
            read=read,
            blank=blank,
            unreadable=unreadable,
        )
    if check.passed:
        yield language.say("No problem was found. This does not say whether the answers are right.")
    else:
        yield language.say("Fix what is marked with ! and check again.")


def _table(check: Check, language: Language) -> Iterator[str]:
    options = {part.id: part.options for part in check.sheet.parts if not check.inferred}
    rows = [("", language.say("Part"), language.say("You wrote"), language.say("Read as"))]
    for part, answer in check.answers.by_part.items():
        typed = " ".join(answer.typed[: 10 * _TYPED_WIDTH].split())
        typed = typed if len(typed) <= _TYPED_WIDTH else typed[: _TYPED_WIDTH - 1] + "…"
        mark = "!" if isinstance(answer.reading, Unreadable) else ""
        rows.append((mark, part, typed, _read_as(answer, options.get(part, ()), language)))
    if len(rows) > 1:
        part_width, typed_width = (max(len(row[column]) for row in rows) for column in (1, 2))
        yield ""
        yield from (
            f"{mark:1} {part:{part_width}}  {typed:{typed_width}}  {read}" for mark, part, typed, read in rows
        )
        yield ""


def _read_as(answer: Answer, options: tuple[str, ...], language: Language) -> str:
    reading, read = answer.reading, describe(answer.reading, language)
    if isinstance(reading, Unreadable) and answer.line:
        return language.say("Unreadable, line {line}: {cause}", line=answer.line, cause=read)
    if isinstance(reading, Unreadable):
        return language.say("Unreadable: {cause}", cause=read)
    if isinstance(reading, Choice) and len(reading.picked) == 1 and options:
        return f"{read} {options[min(reading.picked)]}"
    if answer.other:
        return language.say("{read} (not {other})", read=read, other=describe(answer.other, language))
    return read
