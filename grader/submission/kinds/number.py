"""An answer that is one number."""

import re

from grader.language import Message
from grader.submission.answers import Number
from grader.submission.kinds.amount import amount, no_number, several_numbers
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.keyboard import split
from grader.submission.kinds.numerals import STANDALONE_DIGIT, hundredth, same_when_rounded
from grader.submission.kinds.working import COMPARISON, attempt, result_of, steps, without_condition
from grader.tables.timestamps import SHORT_MONTH

_DATE = re.compile(
    r"\d{4}-\d\d-\d\d\b.*|\d\d?([-/.])\d\d?\1(?:19|20)\d\d"
    rf"|\d\d?[-. ]+(?:{SHORT_MONTH})\.?(?:[- ]\d+)?",
    re.IGNORECASE,
)
_BOOKKEEPERS_MINUS = re.compile(r"\([$€£]?[\d.,]+\)|[$€£]?[\d.,]*\d-")


def read_number(text: str, asked: Asked) -> Number:
    if _DATE.fullmatch(text):
        raise Doubt(
            Message("This looks like a date. Type the number again, as text if it is in a spreadsheet.")
        )
    if asked.part.scale != "share" and _BOOKKEEPERS_MINUS.fullmatch(text):
        raise Doubt(Message("Write the number alone, with a minus in front if it is negative."))
    return result_of(without_condition(text), asked, lambda clause: _clause(clause, asked), more_precise)


def _clause(clause: str, asked: Asked) -> Number:
    """`F = 401 > 4.84` gives F. With no name in front, either side could be the answer."""
    left, *compared = split(clause, COMPARISON)
    if not compared:
        return last_step(clause, asked)
    if len(compared) == 1 and len(steps(left)) > 1 and asked.is_called(steps(left)[0]):
        return last_step(left, asked)
    raise Doubt(Message("This is a comparison. Write the value itself."))


def last_step(clause: str, asked: Asked) -> Number:
    """The value that working ends in. Of `0.2702 ≈ 0.3` the fuller figure counts."""
    chain = steps(clause)
    while chain and not STANDALONE_DIGIT.search(chain[-1]):  # `0.27 = b1`, `0.27 is my answer`
        chain.pop()
    if not chain:
        raise no_number(clause)
    for step in chain[:-1]:
        _refuse_second_label(step, asked)
    result = _in_scale(chain[-1], asked)
    for step in reversed(chain[-3:-1]):
        earlier = attempt(_in_scale, step, asked)
        if not (earlier and earlier.place and result.place):
            break
        if same_when_rounded(earlier, result):
            result = more_precise(result, earlier)
        elif abs(earlier.value - result.value) >= max(earlier.place, result.place):
            if asked.part.scale != "percent":  # where `0.0639 = 6.39 %` is sound
                raise several_numbers()
            break
    return result


def more_precise(first: Number, second: Number) -> Number:
    if not same_when_rounded(first, second):
        raise several_numbers()
    return second if second.place < first.place else first


def _refuse_second_label(step: str, asked: Asked) -> None:
    """In `0.27 se = 0.013` the last value belongs to another name."""
    found = re.fullmatch(r"[-+]?[\d.,]+(?:e[-+]?\d+)? *%? +([^\W\d][^=]*)", step)
    last_word = found[1].split()[-1] if found else ""
    if last_word and asked.is_any_name(last_word) and not asked.is_called(last_word):
        raise several_numbers()


def _in_scale(step: str, asked: Asked) -> Number:
    number = amount(step, asked)
    is_bare_percentage = (
        asked.part.scale == "share" and number.value > 1 and "%" not in step.partition(" (")[0]
    )
    return hundredth(number) if is_bare_percentage else number
