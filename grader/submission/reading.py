"""From a file's entries to one reading for each part of the sheet."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from grader.assignment.sheet import PartKind, Sheet
from grader.common import limits
from grader.language import Language, Message
from grader.submission.answers import Answer, Answers, Blank, Entry, Number, Reading, TypedFormula, Unreadable
from grader.submission.kinds.asked import Asked, CommaUse, Doubt
from grader.submission.kinds.choice import read_choice
from grader.submission.kinds.decision import read_decision
from grader.submission.kinds.interval import interval_of, read_interval
from grader.submission.kinds.keyboard import plain_spelling, without_comments
from grader.submission.kinds.line import read_line
from grader.submission.kinds.number import read_number
from grader.submission.kinds.numerals import EITHER_COMMA, comma_uses, refuse_misleading_digits, typed_number
from grader.submission.kinds.p_value import read_p_value
from grader.submission.kinds.written import read_prose
from grader.submission.labels import Labels
from grader.submission.sorting import sort_entries

_NUMERIC: dict[PartKind, Callable[[str, Asked], Reading]] = {
    "number": read_number,
    "p-value": read_p_value,
    "interval": read_interval,
    "line": read_line,
}
# What most answers look like, and what needs no respelling.
_PLAIN = r"-?[0-9]{1,20}(?:[.,][0-9]{1,30})?(?:e-[0-9]{1,2})?"
_PLAIN_NUMBER = re.compile(_PLAIN)
_PLAIN_INTERVAL = re.compile(rf"[\[(]({_PLAIN})(?:; ?|, )({_PLAIN})[\])]")
_PLACEHOLDER = re.compile(r"[\s?_.…–—-]*")
_NO_ANSWER = Answer("", 0, Blank())
_MOST_REPEATS = 20


def read_answers(entries: Sequence[Entry], sheet: Sheet, *, in_order: bool = True) -> Answers:
    """Read every part of the sheet. No text makes this raise: what is in doubt is `Unreadable`.

    Labels such as 1a are read only if the sheet's parts are `in_order`, as on its page.
    """
    by_id = {
        part.id: Asked(part, problem, sheet.notation) for problem in sheet.problems for part in problem.parts
    }

    def is_readable(part_id: str, text: str) -> bool:
        return not isinstance(_reading(text, by_id[part_id]), Blank | Unreadable)

    placed, notes = sort_entries(Labels(sheet, entries, in_order), is_readable)
    habit = _CommaHabit(placed, by_id, sheet.language)
    by_part = {}
    for part_id, asked in by_id.items():
        own = placed.get(part_id)
        if not own:
            by_part[part_id] = _NO_ANSWER
        elif len(own) == 1:
            by_part[part_id] = _answer(own[0], asked, habit)
        else:
            by_part[part_id], clash = _repeated(own, asked, habit)
            notes += [clash] if clash else []
    return Answers(by_part, tuple(notes))


class _CommaHabit:
    """How one file uses commas. Worked out only if an answer needs it, which few do."""

    def __init__(self, placed: Mapping[str, list[Entry]], by_id: Mapping[str, Asked], language: str) -> None:
        self._placed, self._by_id, self._language = placed, by_id, language

    @cached_property
    def _in_the_file(self) -> Counter[CommaUse]:
        """How many answers show each use, and that use alone."""
        shown = (
            comma_uses(_spelled(entry.text) for entry in entries[:_MOST_REPEATS] if _is_typed(entry))
            for part_id, entries in self._placed.items()
            if self._by_id[part_id].part.kind in _NUMERIC
        )
        return Counter(min(uses) for uses in shown if len(uses) == 1)

    def settle(self, entry: Entry) -> CommaUse | None:
        """By the other numbers in the same answer, then those in the file, then the language."""
        own, votes = comma_uses([_spelled(entry.text)]), self._in_the_file
        if entry.stored_number:
            return "decimal"
        if len(own) == 1 or len(votes) == 1:
            return min(own if len(own) == 1 else votes)
        if Language(self._language).decimal_mark == ",":
            return "decimal"
        # One answer against several is a typo or a paste, and no habit.
        ranked = votes.most_common()
        return ranked[0][0] if ranked and ranked[0][1] > 1 == ranked[1][1] else None


def _is_typed(entry: Entry) -> bool:
    return not entry.fault and not (entry.stored_number and "," not in entry.text)


def _answer(entry: Entry, asked: Asked, habit: _CommaHabit) -> Answer:
    if entry.fault:
        return Answer(entry.text, entry.line, Unreadable(entry.fault))
    reading = _reading(entry.text, asked)
    part, other = asked.part, None
    # No share and no p-value reaches a thousand.
    if "," in entry.text and part.kind in _NUMERIC and part.kind != "p-value" and part.scale != "share":
        reading, other = _by_the_comma_rule(entry, reading, asked, habit)
    if part.scale == "share" and isinstance(reading, Number) and "%" not in _spelled(entry.text):
        face_value = _reading(entry.text, replace(asked, part=replace(part, scale="plain")))
        other = face_value if face_value != reading and isinstance(face_value, Number) else None
    if isinstance(reading, TypedFormula):
        other = _other_formula(without_comments(entry.text), asked)
    return Answer(entry.text, entry.line, reading, other)


def _plain_reading(text: str, asked: Asked) -> Reading | None:
    """The quick way, for a bare number or interval."""
    part = asked.part
    if part.kind in ("number", "p-value") and _PLAIN_NUMBER.fullmatch(text):
        number = _plain_number(text, asked.comma)
        return None if part.scale == "share" and number.value > 1 else number
    if part.kind == "interval" and part.scale != "share" and (found := _PLAIN_INTERVAL.fullmatch(text)):
        return interval_of(_plain_number(found[1], asked.comma), _plain_number(found[2], asked.comma))
    return None


def _plain_number(text: str, comma: CommaUse) -> Number:
    groups_thousands = comma == "thousands" and EITHER_COMMA.search(text)
    return typed_number(text.replace(",", "" if groups_thousands else "."))


def _by_the_comma_rule(
    entry: Entry, as_decimal: Reading, asked: Asked, habit: _CommaHabit
) -> tuple[Reading, Reading | None]:
    found = EITHER_COMMA.search(_spelled(entry.text))
    as_thousands = _reading(entry.text, replace(asked, comma="thousands")) if found else as_decimal
    if not found or as_thousands == as_decimal or isinstance(as_thousands, Unreadable):
        return as_decimal, None
    if isinstance(as_decimal, Unreadable):
        return as_thousands, None
    match habit.settle(entry):
        case "decimal":
            return as_decimal, as_thousands
        case "thousands":
            return as_thousands, as_decimal
    cause = Message(
        "The comma in {text} could be a decimal mark or separate thousands. Write {decimal} or {whole}.",
        text=found[0],
        decimal=found[0].replace(",", "."),
        whole=found[0].replace(",", ""),
    )
    return Unreadable(cause), None


def _spelled(text: str) -> str:
    if _PLAIN_NUMBER.fullmatch(text) or _PLAIN_INTERVAL.fullmatch(text):
        return text
    try:
        return plain_spelling(_uncommented(text))
    except Doubt:
        return ""


def _uncommented(text: str) -> str:
    if len(text) > limits.ANSWER_LENGTH:
        raise Doubt(Message("An answer may be at most {limit} characters long.", limit=limits.ANSWER_LENGTH))
    return without_comments(text)


def _reading(typed: str, asked: Asked) -> Reading:
    kind = asked.part.kind
    if kind == "written":
        return read_prose(typed)
    if plain := _plain_reading(typed, asked):
        return plain
    try:
        text = _uncommented(typed)
        if _PLACEHOLDER.fullmatch(text):
            return Blank()
        if kind in _NUMERIC:
            text = _uncommented(plain_spelling(text))
            refuse_misleading_digits(text)
            return _NUMERIC[kind](text, asked)
        if kind == "formula":
            return _formula(text, asked)
        return read_decision(text, asked) if kind == "decision" else read_choice(text, asked)
    except Doubt as doubt:
        return Unreadable(doubt.cause)


def _formula(text: str, asked: Asked) -> TypedFormula:
    from grader.formulas.grammar import FormulaError
    from grader.formulas.typed import read_formula

    try:
        return TypedFormula(read_formula(text, asked.part.symbols, **_formula_terms(asked)))
    except FormulaError as error:
        raise Doubt(error.message) from None


def _other_formula(text: str, asked: Asked) -> TypedFormula | None:
    from grader.formulas.typed import other_reading

    tree = other_reading(text, asked.part.symbols, **_formula_terms(asked))
    return TypedFormula(tree) if tree else None


def _formula_terms(asked: Asked) -> dict[str, Any]:
    return {"answer_for": asked.name, "notation": asked.notation, "spellings": asked.problem.spellings}


def _repeated(entries: list[Entry], asked: Asked, habit: _CommaHabit) -> tuple[Answer, Message | None]:
    """One part on several lines. Empty lines and repeats are harmless, and anything else is a clash."""
    distinct = list({(entry.text, entry.fault): entry for entry in reversed(entries)}.values())[::-1]
    answers = [_answer(entry, asked, habit) for entry in distinct[:_MOST_REPEATS]]
    given = [answer for answer in answers if not isinstance(answer.reading, Blank)] or answers[:1]
    first = given[0]
    rival = next((answer.line for answer in given if _value(answer.reading) != _value(first.reading)), None)
    if rival is None and len(distinct) <= _MOST_REPEATS:
        return max(given, key=lambda answer: getattr(answer.reading, "figures", 0)), None
    lines = sorted([first.line, distinct[-1].line if rival is None else rival])
    part = asked.part.id
    clash = (
        Message(
            "{part} has different answers on lines {first} and {second}. Keep one.",
            part=part,
            first=lines[0],
            second=lines[1],
        )
        if first.line
        else Message("{part} has different answers. Keep one.", part=part)
    )
    typed = " | ".join(answer.typed for answer in given)
    return Answer(typed, first.line, Unreadable(clash)), clash


def _value(reading: Reading) -> object:
    return reading.value if isinstance(reading, Number) else reading
