"""An answer that is one number."""

import re

from grader.submission.answers import Number
from grader.submission.kinds.amount import amount, is_own_name, no_number, several_numbers
from grader.submission.kinds.numerals import STANDALONE_DIGIT, hundredth, same_when_rounded
from grader.submission.kinds.question import Question
from grader.submission.kinds.working import attempt, result_of, steps

# "4.226 at x = 13" ends in a value that is not the result.
_CONDITION = re.compile(
    r"(?i)\b(?:at|for|when|if|given|ved|når|hvis|vid|när|för|om) +(?:\w+ ){0,2}\S+ *(?:=|is|er|är) *-?\d[\d.,]*"
)


def read_number(text: str, question: Question) -> Number:
    text = _CONDITION.sub(
        lambda found: "" if re.search(r"\d", text.replace(found[0], "")) else found[0], text
    )
    return result_of(text, question, lambda clause: last_step(clause, question), more_precise)


def last_step(clause: str, question: Question) -> Number:
    """The value that working ends in. Of `0.2702 ≈ 0.3` the fuller figure counts."""
    chain = steps(clause)
    while chain and not STANDALONE_DIGIT.search(chain[-1]):  # `0.27 = b1`, `0.27 is my answer`
        chain.pop()
    if not chain:
        raise no_number(clause)
    for step in chain[:-1]:
        _refuse_second_label(step, question)
    result = _in_scale(chain[-1], question)
    for step in reversed(chain[-3:-1]):
        earlier = attempt(_in_scale, step, question)
        if not (earlier and earlier.place and result.place and same_when_rounded(earlier, result)):
            break
        result = more_precise(result, earlier)
    return result


def more_precise(first: Number, second: Number) -> Number:
    if not same_when_rounded(first, second):
        raise several_numbers()
    return second if second.place < first.place else first


def _refuse_second_label(step: str, question: Question) -> None:
    """In `0.27 se = 0.013` the last value belongs to another name."""
    found = re.fullmatch(r"[-+]?[\d.,]+(?:e[-+]?\d+)? *%? +([^\W\d][^=]*)", step)
    last_word = found[1].split()[-1] if found else ""
    if re.fullmatch(r"(?i)[a-z]_?[01]|s[xy]{2}|ss[ert]|ms[er]|se|df|[nprtf]|r\^?2|p-value", last_word):
        if not is_own_name(last_word, question):
            raise several_numbers()


def _in_scale(step: str, question: Question) -> Number:
    number = amount(step, question)
    is_bare_percentage = (
        question.part.scale == "share" and number.value > 1 and "%" not in step.partition(" (")[0]
    )
    return hundredth(number) if is_bare_percentage else number
