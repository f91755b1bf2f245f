"""What stands under each field of a sheet: how its answer is read, and what a check made of it."""

from collections.abc import Mapping
from typing import Any

from grader.assignment.sheet import Sheet
from grader.grading.checks import Checked, read_typed
from grader.language import Language
from grader.submission.answers import Answer, Blank, Choice, Unreadable, WrittenText
from grader.submission.describe import describe
from grader.views.feedback.marks import VERDICTS


def readings(sheet: Sheet, typed: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """By part id. They come from the sheet alone, which holds no key."""
    language = Language(sheet.language, sheet.notation)
    return {
        part: {
            "typed": typed[part],
            "text": _read_as(answer, language),
            "unreadable": isinstance(answer.reading, Unreadable),
            "blank": isinstance(answer.reading, Blank),
        }
        for part, answer in read_typed(sheet, typed).items()
        if part in typed
    }


def _read_as(answer: Answer, language: Language) -> str:
    read = describe(answer.reading, language)
    if isinstance(answer.reading, Unreadable):
        return read
    if isinstance(answer.reading, WrittenText | Choice):
        return ""
    if answer.other:
        read = language.say("{read} (not {other})", read=read, other=describe(answer.other, language))
    return language.say("Read as: {reading}", reading=read)


def verdicts(
    parts: Mapping[str, Checked], typed: Mapping[str, str], language: Language
) -> dict[str, dict[str, str]]:
    shown = {}
    for part, checked in parts.items():
        # An answer that was read, and still has this verdict, is a formula that a person must judge.
        name, sign, tone = VERDICTS["unmarked" if checked.verdict == "unreadable" else checked.verdict]
        text = f"{sign} {language.render(name)}\n{checked.message}".strip()
        shown[part] = {"typed": typed[part].strip(), "text": text, "tone": tone}
    return shown
