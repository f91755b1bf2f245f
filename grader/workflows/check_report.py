"""What `grader check` found, as lines of text in the sheet's language."""

from collections.abc import Iterator

from grader.language import Language
from grader.submission.answers import Answer, Blank, Choice, Unreadable
from grader.submission.describe import describe
from grader.workflows.check import Check

_TYPED_WIDTH = 32


def check_lines(check: Check) -> Iterator[str]:
    language = check.language
    if check.student:
        yield language.say("Student: {student}", student=check.student)
    yield from _table(check, language)
    yield from (f"! {language.render(note)}" for note in check.other_notes)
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
    yield conclusion(check)


def conclusion(check: Check) -> str:
    if check.passed:
        return check.language.say("No problem was found. This does not say whether the answers are right.")
    return check.language.say("Fix what is marked with ! and check again.")


def _table(check: Check, language: Language) -> Iterator[str]:
    options = {part.id: part.options for part in check.sheet.parts if not check.inferred}
    rows = [("", language.say("Part"), language.say("You wrote"), language.say("Read as"))]
    for part, answer in check.answers.by_part.items():
        typed = " ".join(answer.typed[: 10 * _TYPED_WIDTH].split())
        typed = typed if len(typed) <= _TYPED_WIDTH else typed[: _TYPED_WIDTH - 1] + "…"
        mark = "!" if isinstance(answer.reading, Unreadable) else ""
        rows.append((mark, check.name_of(part), typed, _read_as(answer, options.get(part, ()), language)))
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
