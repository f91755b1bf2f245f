"""The few ways of typing an answer that the offline form vouches for.

The form is no second reader. It calls a field answered only if its text matches one of these patterns, all of
which `grade` reads, and warns about anything else. The patterns are for JavaScript, and match a whole answer.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from grader.assignment.sheet import SheetPart
from grader.common import limits
from grader.language import Language

_MINUS = "[-−]"
_EXPONENT = r"(?:[eE](?:-\d\d?|\+?[01]?\d))?"


@dataclass(frozen=True)
class SafeForm:
    pattern: str
    advice: str  # for text that does not match


@lru_cache(maxsize=1024)
def safe_form(part: SheetPart, symbols: tuple[str, ...], language: Language) -> SafeForm:
    # Where the point is the decimal mark, the comma of 1,303 could be either.
    mark = "[.,]" if language.decimal_mark == "," else r"\."
    size = rf"(?:\d{{1,15}}(?:{mark}\d{{1,20}})?|\.\d{{1,20}}){_EXPONENT}"
    match part.kind:
        case "number":
            per_cent = "" if part.scale == "plain" else "(?: ?%)?"
            advice = language.say(
                "Write one number in digits and nothing else, such as {number}.", number=12.5
            )
            return SafeForm(f"{_MINUS}?{size}{per_cent}", advice)
        case "p-value":
            return _p_value(mark, language)
        case "interval":
            return _interval(size, language)
        case "line":
            return _line(size, language)
        case "written":
            advice = language.say("Shorten it to at most {limit} characters.", limit=limits.WRITTEN_LENGTH)
            return SafeForm(rf"[^]{{1,{limits.WRITTEN_LENGTH}}}", advice)
        case "formula":
            return _formula(symbols, language)
    letter = f"[a-{chr(ord('a') + len(part.options) - 1)}]"
    several = f"{letter}(?:, {letter})*|none"
    return SafeForm(
        several if part.kind == "multiple-choice" else letter, language.say("Choose from the list.")
    )


def _p_value(mark: str, language: Language) -> SafeForm:
    """The form's script checks that the two numbers of a bracket are in order."""
    p = rf"(?:0{mark}\d{{1,20}}|\.\d{{1,20}}|\d(?:{mark}\d{{1,20}})?[eE]-\d{{1,3}}(?<!-[3-9]\d\d))"
    advice = language.say("Write one number, or bounds such as {low} < p < {high}.", low=0.05, high=0.1)
    return SafeForm(f"[01]|(?:p ?= ?|(?:p ?)?[<>] ?)?{p}|({p}) ?< ?p ?< ?({p})", advice)


def _interval(size: str, language: Language) -> SafeForm:
    number = f"{_MINUS}?{size}"
    between = " ?; ?" if language.decimal_mark == "," else "(?: ?; ?|, )"
    ends = f"{number}{between}{number}"
    example = f"[{language.number(1.5)}{language.separator} {language.number(2.5)}]"
    advice = language.say("Write both ends and nothing else, such as {interval}.", interval=example)
    return SafeForm(rf"\[{ends}\]|\({ends}\)|{ends}|{number} ?(?:±|\+/-) ?{size}", advice)


def _line(size: str, language: Language) -> SafeForm:
    sign, x = " ?[-+−] ?", "(?: ?[*·])? ?x"
    pattern = f"(?:[yŷ] ?= ?)?{_MINUS}?{size}(?:{sign}{size}{x}|{x}{sign}{size})"
    return SafeForm(pattern, language.say("Write your two numbers as in y = 2 + 3x."))


def _formula(symbols: tuple[str, ...], language: Language) -> SafeForm:
    """The form's script checks that the brackets pair up."""
    names = "".join("|" + re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", symbol) for symbol in symbols)
    power = r"(?:\^[23])?"
    term = rf"(?:(?:sqrt|sum|abs)?\(-?){{0,6}}(?:\d{{1,6}}(?:\.\d{{1,6}})?{names}){power}(?:\){power})*"
    advice = language.say("Use only the symbols listed, numbers, + - * / ^2, sqrt( ), sum( ) and brackets.")
    return SafeForm(rf"(?=.{{1,100}}$)-?{term}(?: ?[-+*/] ?{term})*", advice)
