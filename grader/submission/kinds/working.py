"""Finding the result among working and remarks: `Sxx = 262, so b1 = 70.8/262 = 0.2702. It rises.`"""

import re
from collections.abc import Callable
from functools import reduce
from typing import TypeVar

from grader.submission.kinds.amount import HEDGE, no_number, several_numbers, trimmed
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.keyboard import split
from grader.submission.kinds.numerals import STANDALONE_DIGIT

Result = TypeVar("Result")

_CLAUSE_BREAK = (
    r";|,(?= )|(?<!\d),(?!\d)|,(?=[^\W\d])|→|\.(?= +[^\W\d])| -+ (?!SYMBOL)(?=[^\W\d]{2,}\b(?!\())"
    r"|\b(?:so|thus|hence|therefore|because|since|which|where|using|but|i\.e\."
    r"|(?:and|with)(?! \d+ (?:df|deg|and))"
    r"|så|altså|alltså|dvs\.?|derfor|därför|fordi|eftersom|da|hvor|där|hvilket|vilket|og|och|men)(?= )"
)
EQUALS = re.compile(r"[=~∈]+|:(?!\d)|(?<!\d):|\b(?:is|equals|er|är|bliver|blir)\b", re.IGNORECASE)
COMPARISON = re.compile("[<>]")
_CONDITION = re.compile(
    r"\b(?:at|for|when|if|given|ved|når|hvis|vid|när|för|om) +(?:\w+ ){0,2}\S+ *(?:=|is|er|är) *-?\d[\d.,]*",
    re.IGNORECASE,
)
_RESULT_WORDS = frozenset(
    {"answer", "result", "svar", "svaret", "resultat", "it", "det", "root", "square root"}
)
_NAME = re.compile(r"[^\W\d][\w\u0300-\u036f ^.'-]*")
_DENIAL = re.compile(r"!=|/=|≠|\b(?:not|ikke|inte|ej)\b", re.IGNORECASE)


def clauses_in(text: str, asked: Asked) -> list[str]:
    """A dash starts a remark, unless a symbol follows it."""
    symbols = asked.symbols if "- " in text else "(?!)"
    return split(text, re.compile(_CLAUSE_BREAK.replace("SYMBOL", symbols), re.IGNORECASE))


def steps(clause: str) -> list[str]:
    """What stands between the equals signs."""
    return [step for step in split(clause, EQUALS) if step]


def without_condition(text: str) -> str:
    """`4.226 at x = 13` ends in a value that is not the result."""
    rest = _CONDITION.sub("", text)
    return rest if STANDALONE_DIGIT.search(rest) else text


def result_of(
    text: str,
    asked: Asked,
    read_clause: Callable[[str], Result],
    merge: Callable[[Result, Result], Result],
) -> Result:
    """Read the clauses that give this part's value. `merge` refuses two that disagree."""
    clauses = [
        clause
        for alternative in split(trimmed(text), HEDGE)
        for clause in clauses_in(alternative, asked)
        if STANDALONE_DIGIT.search(clause)
    ]
    if not clauses:
        raise no_number(text)
    if len(clauses) == 1:
        if (
            re.search(r"(?i)\b(?:or|eller) (?!so\b)|negativ", text.replace(clauses[0], ""))
            and "-" not in clauses[0]
        ):
            raise several_numbers()
        return _read(clauses[0], read_clause)
    hedged = len(split(text, HEDGE)) > 1
    results = []
    for clause in clauses:
        if hedged or _is_about_this_part(clause, asked):
            results.append(_read(clause, read_clause))
    if not results:
        raise several_numbers()
    return reduce(merge, results)


def _read(clause: str, read_clause: Callable[[str], Result]) -> Result:
    denial = _DENIAL.search(clause)
    if denial and not STANDALONE_DIGIT.search(clause[: denial.start()]):
        raise no_number(clause)
    return read_clause(clause)


def _is_about_this_part(clause: str, asked: Asked) -> bool:
    """False for a remark in words, and for another quantity's value."""
    head = COMPARISON.split(steps(clause)[0])[0].strip()
    if re.match(r"(?:is|er|är) ", clause):  # what follows "which"
        return False
    if not _NAME.fullmatch(head):
        return not re.match(r"[^\W\d]+ [^\W\d]", head)
    if STANDALONE_DIGIT.search(head):  # a sentence, unless it is as short as "about 0.28"
        return bool(re.fullmatch(r"\S+ +-?[\d.]+", head))
    head = re.sub(r"(?i)^(?:the|my) ", "", head)
    return asked.is_called(head) or head.lower() in _RESULT_WORDS


def attempt(read: Callable[..., Result], *arguments: object) -> Result | None:
    try:
        return read(*arguments)
    except Doubt:
        return None
