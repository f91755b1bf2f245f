"""An answer that is an interval."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.language import Message
from grader.submission.answers import Interval, Number
from grader.submission.kinds.amount import HEDGE, amount, trimmed
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.keyboard import outside_brackets, split, unwrapped
from grader.submission.kinds.number import last_step
from grader.submission.kinds.numerals import (
    STANDALONE_DIGIT,
    computed_number,
    same_when_rounded,
    typed_number,
)
from grader.submission.kinds.working import (
    COMPARISON,
    EQUALS,
    attempt,
    clauses_in,
    steps,
    without_condition,
)

_MOST_CUTS = 12  # an interval has few places where it could be cut; trying more would only take time

_LEVEL = r"\d\d(?:[.,]\d)? ?%"
_NAME = (
    r"(?:c\.?i\b\.?|p\.?i\b\.?|k\.?i\b\.?|(?:confidence|prediction)(?: interval| level)?"
    r"|(?:konfidens|prædiktions|prediktions)\w*|interval\w*)"
)
_HEADINGS = re.compile(
    rf"\({_LEVEL}(?:[ -]*{_NAME})?\)|(?:(?:with|at|med) )?(?<![\d.,]){_LEVEL}[ -]*{_NAME}(?::(?=[^(]*\)$))?"
    rf"|^{_NAME} *(?:{_LEVEL}(?= *[:=\[(]))?|^{_LEVEL} *(?::|(?=[\[(]))"
    r"|^(?:2\.5 % +97\.5|5 % +95|0\.5 % +99\.5|10 % +90) %|^(?:fit +)?lwr +upr\b"
    r"|(?<![^ ,;(\[])(?:lower|upper|low|high|lwr|upr|min|max|nedre|øvre|undre|övre|[lu]cl|l_?[12])"
    r"(?: ?(?:limit|bound|end|grænse|gräns))?(?![\w(]) *[=:]?"
    r"|\b(?:between|from|mellem|mellan|fra|från)\b|\bc(?=\()",
    re.IGNORECASE,
)
_OTHER_BRACKETS = [
    (r"^[\[(]([^()\[\]]*)$|^([^()\[\]]*)[\])]$", r"[\1\2]"),  # one bracket forgotten
    (r"^<([^<>]*)>$", r"[\1]"),
    (r"^P\((.*<.*<.*)\) *= *[\d.,]+ ?%?$", r"\1"),
    (r"\((±[^()]*)\)", r"\1"),
]
_ROW_NAME = re.compile(r"^(?:[^\W\d][\w.$]*|\[\d+,\]) +(?=[-\d.])")
_SURE_SEPARATOR = re.compile(
    r";|\.{2,3}|→|\||&|(?<![^\W\d])(?:to|til|till|and|og|och)(?![^\W\d])", re.IGNORECASE
)
_SPACED_COMMA = re.compile(r",(?= )| ,")
_COMMA = re.compile(",")
_DASH = re.compile(r"(?<![eE^*/(+-])(?<![-+*/] )(?<!^)-(?=.)|(?<=[^\W\d]{2})-|(?<=\d) --+ ")
_SPACE = re.compile(r" +(?=[-+]?[\d.,])")
_CALCULATION = r"[\d)] *[-+*/·] *(?!10\^)\(*[-\d.]|[,.]$"
_BARE = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")


def read_interval(text: str, asked: Asked) -> Interval:
    text = without_condition(text).replace("+-", "±")
    for pattern, replacement in _OTHER_BRACKETS:
        text = re.sub(pattern, replacement, text)
    text = trimmed(_HEADINGS.sub(" ", _with_ordinary_brackets(text)).strip(" :"))
    hedged = HEDGE.search(text) and len(alternatives := split(text, HEDGE)) > 1
    if hedged:
        found = [_interval(alternative, asked) for alternative in alternatives[:_MOST_CUTS]]
        if all(each and found[0] and _same(each, found[0]) for each in found) and found[0]:
            return found[0]
    elif interval := _interval(text, asked) or _before_a_remark(text, asked):
        return interval
    raise Doubt(Message("This cannot be read as one interval. Write its two ends as [lower; upper]."))


def interval_of(first: Number, second: Number) -> Interval:
    return Interval(first, second) if first.value <= second.value else Interval(second, first)


def _with_ordinary_brackets(text: str) -> str:
    """`]a; b[` is the Nordic and French spelling of an open interval."""
    if text.count("[") + text.count("]") != 2:
        return text
    return re.sub(r"[\[\]]([^\[\]]*)[\[\]]", r"[\1]", text)


def _same(first: Interval, second: Interval) -> bool:
    return same_when_rounded(first.low, second.low) and same_when_rounded(first.high, second.high)


def _interval(text: str, asked: Asked) -> Interval | None:
    chain = steps(text)
    if not chain:
        return None
    if len(chain) > 1 and (worked := _two_workings(text, asked)):
        return worked
    result = _one_step(chain[-1], asked)
    earlier = _one_step(chain[-2], asked) if result and len(chain) > 1 else None
    if result and earlier and 0 < earlier.low.place < result.low.place and _same(earlier, result):
        return earlier
    return result


def _two_workings(text: str, asked: Asked) -> Interval | None:
    """`0.27 - 0.03 = 0.24; 0.27 + 0.03 = 0.30`, where each end has its own working."""
    for separator in _SURE_SEPARATOR, _SPACED_COMMA:
        sides = split(text, separator)
        if len(sides) == 2 and all(len(steps(side)) > 1 and _is_working(side) for side in sides):
            low, high = (attempt(last_step, side, asked) for side in sides)
            return interval_of(low, high) if low and high else None
    return None


def _is_working(side: str) -> bool:
    return "±" not in side and bool(STANDALONE_DIGIT.search(steps(side)[0]))


def _before_a_remark(text: str, asked: Asked) -> Interval | None:
    """`[0.24; 0.30], so the slope is not 0`, and working in earlier clauses."""
    clauses = clauses_in(text, asked)[:_MOST_CUTS]
    marked = [clause for clause in clauses if re.search(r"[±<>]|[(\[][^()]*[;,]", clause)]
    found = [interval for clause in marked if (interval := _interval(clause, asked))]
    if found:
        return found[-1] if all(_same(each, found[-1]) for each in found) else None
    remark = re.search(r"(?:[,.;]| -) +[^\W\d]{2,} [^\W\d]", outside_brackets(text))
    return _interval(text[: remark.start()], asked) if remark else None


def _one_step(text: str, asked: Asked) -> Interval | None:
    text = re.sub(r"(?i)^(?:approximately|approx\.?|about|ca\.?|cirka|ungefär|omkring) *", "", trimmed(text))
    text = re.sub(r"^\(Intercept\)", "Intercept", text)
    shape = outside_brackets(text)
    if found := re.fullmatch(r"([^\d(\[{]*|[^\W\d]\w* |[-\d.,]+ +)([(\[{]\0*[)\]}])([^(\[{].*)?", shape):
        inside = unwrapped(text[found.start(2) : found.end(2)])
        return _bracketed(found[1], inside, text[found.end(2) :], asked)
    if "±" in shape:
        return _centre_and_margin(text, asked)
    if COMPARISON.search(shape):
        return _inequality(text, asked)
    return _row(text, asked) or _ends(text, asked, bracketed=False) or _named_row(text, asked)


def _bracketed(before: str, inside: str, after: str, asked: Asked) -> Interval | None:
    """Brackets with words around them, or with the estimate in front."""
    if (
        re.search(r"[-+*/^±√<>]|sqrt", before.lstrip("-"))
        or before.strip() == "-"
        or re.match(r" *[-+*^±<>]", after)
    ):
        whole = f"{before}({inside}){after}"
        return _centre_and_margin(whole, asked) or _ends(whole, asked, bracketed=False)
    one = attempt(amount, f"1{after}", asked)
    if one != typed_number("1"):
        return None  # more than a unit, such as a power of ten
    if "±" in outside_brackets(inside) and not _SURE_SEPARATOR.search(inside):
        interval = _centre_and_margin(inside, asked)
    else:
        interval = _inequality(inside, asked) or _ends(inside, asked, bracketed=True)
    if interval and one and one.unit:
        interval = replace(interval, high=replace(interval.high, unit=one.unit))
    if interval and STANDALONE_DIGIT.search(before):
        estimate = attempt(amount, before, asked)
        return interval if estimate and _is_midpoint(estimate, interval) else None
    return interval


def _centre_and_margin(text: str, asked: Asked) -> Interval | None:
    sides = split(text, re.compile("±"))
    if len(sides) != 2:
        return None
    centre, margin = (attempt(amount, side, asked) for side in sides)
    if not (centre and margin) or margin.value < 0:
        return None
    if re.search(r"[\d)] *[-+] *[\d.(]", outside_brackets(sides[1])):
        return None  # it is unclear where the margin ends
    ends = computed_number(centre.value - margin.value), computed_number(centre.value + margin.value)
    return Interval(*ends, centre, margin)


def _inequality(text: str, asked: Asked) -> Interval | None:
    sides = split(text, COMPARISON)
    if len(sides) != 3 or len(set(COMPARISON.findall(outside_brackets(text)))) != 1:
        return None
    low, high = attempt(amount, sides[0], asked), attempt(amount, sides[2], asked)
    return interval_of(low, high) if low and high else None


def _named_row(text: str, asked: Asked) -> Interval | None:
    """A row of R's `confint`, which starts with the coefficient's name."""
    found = _ROW_NAME.match(text)
    if not found or re.match(r"(?i)(?:minus|negativ|not|ikke|inte)", text):
        return None
    return _row(text[found.end() :], asked) or _ends(text[found.end() :], asked, bracketed=False)


def _row(text: str, asked: Asked) -> Interval | None:
    """A row of R's `predict`: perhaps a row number, then the fit and the two ends."""
    cells = text.split()
    if len(cells) == 4 and cells[0].isdigit():
        cells = cells[1:]
    if len(cells) != 3 or not all(_BARE.fullmatch(cell) for cell in cells):
        return None
    fit, low, high = (attempt(amount, cell, asked) for cell in cells)
    if not (fit and low and high):
        return None
    return interval if _is_midpoint(fit, interval := interval_of(low, high)) else None


def _is_midpoint(number: Number, interval: Interval) -> bool:
    low, high = interval.low, interval.high
    slack = max(number.place, low.place, high.place, (high.value - low.value) / 100)
    return abs((low.value + high.value) / 2 - number.value) <= slack


def _ends(text: str, asked: Asked, *, bracketed: bool) -> Interval | None:
    """Cut at the surest kind of separator there is. Only one cut may give two numbers."""
    shape = outside_brackets(text)
    for separator in _SURE_SEPARATOR, _SPACED_COMMA:
        if separator.search(shape):
            return _only(_cuts(text, separator, asked))
    if EQUALS.search(shape):
        return None
    if spaced := _only(_cuts(text, _SPACE, asked, plain=True)):
        return _signed_pair(text, spaced, asked)
    # `0,24-0,30` is cut at the dash, but `0.24,-0.30` at the comma.
    if ",-" not in text and (dashed := _only(_cuts(text, _DASH, asked, plain=True))):
        return dashed
    if re.fullmatch(r"[-+]?\d+,\d+", text) and (not bracketed or re.search(r"^[-+]?0,|,0\d", text)):
        return None  # one number with a decimal comma
    return _only(_cuts(text, _COMMA, asked))


def _signed_pair(text: str, spaced: Interval, asked: Asked) -> Interval | None:
    """In `a -b` the dash is a sign if that puts the ends in order, as R prints them."""
    first, dash, second = text.partition(" -")
    start = attempt(amount, first, asked) if dash else None
    if not start or start == spaced.low:
        return spaced
    end = attempt(amount, second, asked)
    return Interval(start, end) if end and 0 <= start.value < end.value else None


def _cuts(text: str, separator: re.Pattern[str], asked: Asked, *, plain: bool = False) -> Iterator[Interval]:
    """`plain` ends hold no arithmetic, since a dash or a space cannot both separate and calculate."""
    places = list(separator.finditer(outside_brackets(text)))
    for place in places if len(places) <= _MOST_CUTS else []:
        sides = text[: place.start()].strip(), text[place.end() :].strip()
        if plain and any(re.search(_CALCULATION, side) for side in sides):
            continue
        if separator is _COMMA and any(re.match(r"[-+]?(?:0\d|,)", side) for side in sides):
            continue
        low, high = (attempt(last_step, side, asked) for side in sides)
        if low and high:
            yield interval_of(low, high)


def _only(intervals: Iterator[Interval]) -> Interval | None:
    found = set(intervals)
    return found.pop() if len(found) == 1 else None
