"""An answer that is a p-value: a number, a bound or a bracket."""

import re
from fractions import Fraction

from grader.language import Message
from grader.submission.answers import Bound, Number
from grader.submission.kinds.amount import amount, several_numbers
from grader.submission.kinds.interval import read_interval
from grader.submission.kinds.number import last_step, more_precise
from grader.submission.kinds.numerals import STANDALONE_DIGIT
from grader.submission.kinds.question import Doubt, Question
from grader.submission.kinds.spelling import outside_brackets, split
from grader.submission.kinds.working import attempt, result_of, steps

_MUCH = r"(?:(?:much|far|well|way|meget|langt|mycket|långt) )?"
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (
            r"\b(?:Pr|Prob) ?> ?(?:\|t\||F|ChiSq)|\b(?:Pr?|Prob) ?\([^()]*[<>][^()]*\)(?= *[=:<>~]| +[\d.])",
            "p ",
        ),
        (r"(?<=\d) +(?:\*{1,3}|n\.?s\.?)(?=$| *[,;(])", ""),
        (
            rf"\b(?:(?:is|er|är) )?{_MUCH}(?:(?:less|smaller|lower) than(?: or equal to)?|below|under|at most"
            r"|(?:mindre|lavere|lägre) (?:end|än)|højst|högst)\b",
            "<",
        ),
        (
            rf"\b(?:(?:is|er|är) )?{_MUCH}(?:(?:greater|larger|bigger|more|higher) than(?: or equal to)?|above|over"
            r"|at least|(?:større|större|mere|mer|højere|högre) (?:end|än)|över|mindst|minst)\b",
            ">",
        ),
        (r"\b(?:between|mellem|mellan) +(\S+(?: %)?) +(?:and|og|och) +", r"\1 to "),
        (r"[=:] *(?=[<>])", " "),
    ]
]
_COMPARISON = re.compile("[<>]")
_LEVEL_NAME = re.compile(
    r"(?i)\b(?:alpha|alfa|α|δ|delta) *= *(?=[\d.,])|(?<=\d) *= *(?:alpha|alfa|α|δ|delta)\b"
)


def read_p_value(text: str, question: Question) -> Number | Bound:
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    text = re.sub(rf"(?<=[<>]) *(?:{_LEVEL_NAME.pattern[4:]})", " ", text, flags=re.IGNORECASE)
    text = re.sub(r"\]([^\[\]]*)[\[\]]", r"[\1]", text) if text.lstrip("p∈= ").startswith("]") else text
    return result_of(text, question, lambda clause: _clause(clause, question), _merge)


def _clause(clause: str, question: Question) -> Number | Bound:
    if _COMPARISON.search(outside_brackets(clause)):
        return _comparison(clause, question)
    return _bracket(clause, question) or last_step(clause, question)


def _bracket(clause: str, question: Question) -> Bound | None:
    """`0.05-0.10` is a bracket, since no p-value is negative. `1 - 0.94` is a subtraction."""
    number = attempt(last_step, clause, question)
    if (number and number.value >= 0) or "±" in clause:
        return None
    ends = re.sub(r"^([\d.,]+)(?= ?(?:-|to|til|till) ?[\d.,]+ ?%$)", r"\1%", (steps(clause) or [""])[-1])
    interval = attempt(read_interval, ends, question)
    return Bound(interval.low.value, interval.high.value) if interval else None


def _comparison(clause: str, question: Question) -> Number | Bound:
    signs = set(_COMPARISON.findall(outside_brackets(clause)))
    terms = split(clause, _COMPARISON)
    if len(signs) > 1 or len(terms) > 4:
        raise _unclear()
    values = [_term(term, question) for term in terms]
    if values[0] and None not in values or (values[0] and _is_p_with_a_value(terms)):
        # `0.003 < 0.05` compares the p-value with the level, unless p stands in the middle.
        if len(terms) == 2:
            return values[0]
        if len(terms) == 3 and values[1]:
            return values[1]
        raise _unclear()
    position = values.index(None)
    before, after = (values[position - 1] if position else None), next(iter(values[position + 1 :]), None)
    low, high = (before, after) if signs == {"<"} else (after, before)
    return _bound(low, high)


def _is_p_with_a_value(terms: list[str]) -> bool:
    """`0.003 < α`, as against `0.05 < p`."""
    return len(terms) == 2 and not STANDALONE_DIGIT.search(terms[1]) and not terms[1].lower().startswith("p")


def _term(term: str, question: Question) -> Number | None:
    """None for the p-value's own place in a comparison."""
    if not STANDALONE_DIGIT.search(outside_brackets(term)) and not term.startswith("("):
        if re.search(r"(?i)\b(?:not|ikke|inte|ej|[tfz])\b|/", outside_brackets(term)):
            raise _unclear()
        return None
    return last_step(term, question) if len(steps(term)) > 1 else amount(term, question)


def _bound(low: Number | None, high: Number | None) -> Bound:
    if low and high and low.value < high.value:
        return Bound(low.value, high.value)
    if high and not low:
        return Bound(min(Fraction(0), high.value), high.value)
    if low and not high:
        return Bound(low.value, max(Fraction(1), low.value))
    raise _unclear()


def _merge(first: Number | Bound, second: Number | Bound) -> Number | Bound:
    """`p > 0.05 and p < 0.10`, or `0.003, so p < 0.05`."""
    if isinstance(first, Number) and isinstance(second, Number):
        return more_precise(first, second)
    if isinstance(first, Bound) and isinstance(second, Bound):
        if (low := max(first.low, second.low)) < (high := min(first.high, second.high)):
            return Bound(low, high)
    for number, bound in (first, second), (second, first):
        if (
            isinstance(number, Number)
            and isinstance(bound, Bound)
            and bound.low <= number.value <= bound.high
        ):
            return number
    raise several_numbers()


def _unclear() -> Doubt:
    return Doubt(
        Message("This cannot be read as a p-value. Write a number, or bounds such as 0.05 < p < 0.10.")
    )
