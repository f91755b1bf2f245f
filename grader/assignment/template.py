"""`answers.txt` as it is handed out.

Its last comment is an outline of the sheet, so that `check` reads a lone answer file as `grade` will.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from string import ascii_lowercase
from typing import Any, get_args

from grader.assignment.sheet import (
    PartKind,
    Scale,
    Sheet,
    SheetPart,
    SheetProblem,
    spelling_tables,
    spellings_in,
)
from grader.common import limits
from grader.formulas.spellings import listed_spelling
from grader.language import Language, language_codes

_OUTLINE = "grader-outline "


def answer_template(sheet: Sheet, prompts: Mapping[str, str]) -> str:
    """The empty answer file. `prompts` holds a line of plain text for each part id."""
    language = Language(sheet.language, sheet.notation)
    labels = sheet.labels
    lines = [
        *([_comment(sheet.title)] if sheet.title else []),
        _comment(language.say("Write each answer after its = sign. Anything after a # is a comment.")),
        "",
        f"student = {sheet.student}",
        *([f"sheet = {sheet.code}"] if sheet.code else []),
    ]
    for problem in sheet.problems:
        lines += ["", _comment(f"--- {language.say('Problem {number}', number=problem.number)} ---")]
        for part in problem.parts:
            prompt = f"{labels[part.id]}) {prompts.get(part.id, '')}"
            lines += ["", *map(_comment, _guidance(part, problem, prompt, language)), answer_line(part, "")]
    lines += [
        "",
        "",
        _comment(
            language.say("Leave the next line as it is. It tells “grader check” what the sheet asks for.")
        ),
        f"# {_OUTLINE}{_outline(sheet)}",
    ]
    return "\n".join(lines) + "\n"


def answer_line(part: SheetPart, text: str) -> str:
    """Prose stands between two fences, each longer than any run of their signs in it."""
    if part.kind != "written":
        return f"{part.id} = {text}"
    width = 1 + max(map(len, re.findall("<{3,}|>{3,}", text)), default=2)
    return f"{part.id} = {'<' * width}\n{text}\n{'>' * width}"


def outlined_sheet(comments: Iterable[str]) -> Sheet | None:
    """As much of the sheet as reading needs, from a template's comments. None if gone or damaged."""
    for comment in comments:
        text = comment.lstrip("# \t")
        if text.startswith(_OUTLINE):
            try:
                return _sheet(json.loads(text.removeprefix(_OUTLINE)))
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                return None
    return None


def _comment(text: str) -> str:
    return "# " + " ".join(text.split())


def _guidance(part: SheetPart, problem: SheetProblem, prompt: str, language: Language) -> Iterator[str]:
    yield prompt
    for letter, option in zip(ascii_lowercase, part.options, strict=False):
        yield f"({letter}) {option}"
    if part.kind == "interval":
        yield language.say("Write both ends: [lower{separator} upper]", separator=language.separator)
    elif part.kind == "line":
        yield language.say("Write the equation with your numbers: y = ... + ... x")
    elif part.kind in ("choice", "decision"):
        yield language.say("Write one letter.")
    elif part.kind == "multiple-choice":
        yield language.say("Write every letter that applies.")
    elif part.kind == "written":
        yield language.say(
            "Write between the two lines below, in at most {limit} characters.", limit=limits.WRITTEN_LENGTH
        )
    elif part.kind == "formula" and part.symbols:
        symbols = ", ".join(
            listed_spelling(name, language.notation, problem.spellings) for name in part.symbols
        )
        yield language.say("Write a formula in these symbols: {symbols}", symbols=symbols)


def _outline(sheet: Sheet) -> str:
    """In ASCII, which survives being saved in any encoding."""
    problems = {
        problem.number: {
            "x": problem.x_names,
            "y": problem.y_names,
            "parts": {part.id: _unusual_fields(part) for part in problem.parts},
            **spelling_tables(problem),
        }
        for problem in sheet.problems
    }
    outline = {"language": sheet.language, "notation": sheet.notation, "problems": problems}
    return json.dumps(outline, separators=(",", ":"))


def _unusual_fields(part: SheetPart) -> dict[str, object]:
    fields = {"kind": part.kind, "scale": part.scale, "options": part.options, "symbols": part.symbols}
    return {name: value for name, value in fields.items() if value not in ("number", "plain", ())}


def _sheet(outline: dict[str, Any]) -> Sheet:
    problems = tuple(
        SheetProblem(
            number=int(number),
            data=None,
            settings={},
            parts=tuple(_part(*item) for item in problem["parts"].items()),
            x_names=tuple(map(str, problem["x"])),
            y_names=tuple(map(str, problem["y"])),
            own_spellings=spellings_in(problem),
        )
        for number, problem in outline["problems"].items()
    )
    language = _one_of(outline["language"], language_codes())
    return Sheet("", problems, language=language, notation=_one_of(outline["notation"], ("b0-b1", "a-b")))


def _part(part_id: str, fields: dict[str, Any]) -> SheetPart:
    return SheetPart(
        id=part_id,
        kind=_one_of(fields.get("kind", "number"), get_args(PartKind)),
        points=0,
        scale=_one_of(fields.get("scale", "plain"), get_args(Scale)),
        options=tuple(map(str, fields.get("options", ()))),
        symbols=tuple(map(str, fields.get("symbols", ()))),
    )


def _one_of(value: Any, allowed: Iterable[str]) -> Any:
    if value not in allowed:
        raise ValueError(value)
    return value
