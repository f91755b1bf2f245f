"""An answer that is a p-value: a number, a bound or a bracket."""

import re
from fractions import Fraction

from grader.language import Message
from grader.submission.answers import Bound, Number
from grader.submission.kinds.amount import amount, several_numbers
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.interval import read_interval
from grader.submission.kinds.keyboard import outside_brackets, split
from grader.submission.kinds.number import last_step, more_precise
from grader.submission.kinds.numerals import STANDALONE_DIGIT
from grader.submission.kinds.working import COMPARISON, attempt, result_of, steps

_MUCH = r"(?:(?:much|far|well|way|meget|langt|mycket|långt) )?"
_LEVEL = "alpha|alfa|α|δ|delta"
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
            rf"\b(?:(?:is|er|är) )?{_MUCH}(?:(?:greater|larger|bigger|more|higher) than(?: or equal to)?"
            r"|above|over|at least|(?:større|större|mere|mer|højere|högre) (?:end|än)|över|mindst|minst)\b",
            ">",
        ),
        (r"\b(?:between|mellem|mellan) +(\S+(?: %)?) +(?:and|og|och) +", r"\1 to "),
        (r"(?<=\b(?:of|af|av) 1)[,. ](?=000\b)", ""),
        (r"(?<![\d.,])(\d+) (?:out of|of|ud af|af|utav|av) (?:the |de )?(?=\d+(?![\d.,]))", r"\1/"),
        (r"(?<![\d.,])0 ?\+(?=$|[,;.]| [^\W\d])", "<0.001"),  # as textbooks print one that rounds to zero
        (r"[=:] *(?=[<>])", " "),
        (r"^([p∈= ]*)\]([^\[\]]*)[\[\]]", r"\1[\2]"),
    ]
]
_TWO_LEVELS = re.compile(r"0?[.,](?:10?|20?|25|0[125]|025|005) ?- ?0?[.,](?:10?|0[125]|025|00[125])")
_USUAL_LEVELS = frozenset(Fraction(level) for level in ("0.1", "0.05", "0.025", "0.01", "0.005", "0.001"))


def read_p_value(text: str, asked: Asked) -> Number | Bound:
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return result_of(text, asked, lambda clause: _clause(clause, asked), _merge)


def _clause(clause: str, asked: Asked) -> Number | Bound:
    if COMPARISON.search(outside_brackets(clause)):
        return _comparison(clause, asked)
    return _bracket(clause, asked) or last_step(clause, asked)


def _bracket(clause: str, asked: Asked) -> Bound | None:
    """`0.05-0.10` is a bracket, since no p-value is negative. `1 - 0.94` is a subtraction."""
    number = attempt(last_step, clause, asked)
    if (number and number.value >= 0 and not _TWO_LEVELS.fullmatch(clause)) or "±" in clause:
        return None
    ends = re.sub(r"^([\d.,]+)(?= ?(?:-|to|til|till) ?[\d.,]+ ?%$)", r"\1%", (steps(clause) or [""])[-1])
    interval = attempt(read_interval, ends, asked)
    return Bound(interval.low.value, interval.high.value) if interval and interval.high.value <= 1 else None


def _comparison(clause: str, asked: Asked) -> Number | Bound:
    signs = set(COMPARISON.findall(outside_brackets(clause)))
    terms = split(clause, COMPARISON)
    if len(signs) > 1 or len(terms) > 4:
        raise _unclear()
    values = [_term(term, asked) for term in terms]
    if None not in values or _is_p_with_a_value(terms):
        return _compared_with_the_level(terms, values, asked)
    position = values.index(None)
    before, after = (values[position - 1] if position else None), next(iter(values[position + 1 :]), None)
    low, high = (before, after) if signs == {"<"} else (after, before)
    return _bound(low, high)


def _is_p_with_a_value(terms: list[str]) -> bool:
    """`0.003 < α`, as against `0.05 < p`."""
    return len(terms) == 2 and any(terms) and any(re.fullmatch(_LEVEL, term, re.IGNORECASE) for term in terms)


def _compared_with_the_level(terms: list[str], values: list[Number | None], asked: Asked) -> Number:
    """In `0.003 < 0.05` the p-value is the one called p, or else the one that is no usual level."""
    given = [(steps(term)[0], value) for term, value in zip(terms, values, strict=True) if value]
    named = [value for name, value in given if asked.is_called(name)]
    unusual = [value for _, value in given if value.value not in _USUAL_LEVELS]
    for candidates in named, unusual, [value for _, value in given]:
        if len(candidates) == 1:
            return candidates[0]
    raise _unclear()


def _term(term: str, asked: Asked) -> Number | None:
    """None for the p-value's own place in a comparison."""
    if not STANDALONE_DIGIT.search(outside_brackets(term)) and not term.startswith("("):
        if re.search(r"(?i)\b(?:not|ikke|inte|ej|[tfz])\b|/", outside_brackets(term)):
            raise _unclear()
        return None
    if re.search(r"(?i)\d ?p$", term):  # a bound on 2p
        raise _unclear()
    return last_step(term, asked) if len(steps(term)) > 1 else amount(term, asked)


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
        low, high = max(first.low, second.low), min(first.high, second.high)
        if low < high:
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
