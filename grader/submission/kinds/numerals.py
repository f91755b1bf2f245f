"""Digits as they are typed: decimal marks, grouping and exponents."""

import re
from collections.abc import Iterable
from fractions import Fraction

from grader.common import limits
from grader.formulas import oversize
from grader.language import Message
from grader.submission.answers import Number
from grader.submission.kinds.asked import CommaUse, Doubt

NUMERAL = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"  # after `with_points`
STANDALONE_DIGIT = re.compile(r"(?<![\w^])\d")  # not the 1 of `b1` or the 2 of `R^2`

# A per cent sign or a power of ten after it shows that the comma is a decimal mark.
EITHER_COMMA = re.compile(
    r"(?<![\d.])(?<!\d[ '])[1-9]\d{0,2},\d{3}(?!\d|\.\d| ?%| ?[eE] ?[-+]?\d| ?[*x·] ?10 ?\^)"
    r"|(?<=\d )[1-9]\d{0,2},\d{3}(?= *(?:$|[\])]))(?<![ ']\d{3},\d{3})"
)
_RUN = re.compile(r"(?<![^\W\d_])(?<![\d_])(?:[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))+|[.,]?\d+)(?:[.,]\d+)*")
_GROUPED_DECIMALS = re.compile(r"(?<=\d[.,]\d{3})(?: \d{3})+(?![\d.,])")
_EXPONENT = re.compile(r"(?<=[\d.]) ?(?:[eE]|EE|\*\^) ?([-+]?) ?(\d+)")
_POINT_FORM = re.compile(r"\d*\.\d+|\d+|[1-9]\d{0,2}(?:,\d{3})+\.\d+|[1-9]\d{0,2}(?:,\d{3}){2,}")
_COMMA_FORM = re.compile(r"\d*,\d+|[1-9]\d{0,2}(?:\.\d{3})+,\d+|[1-9]\d{0,2}(?:\.\d{3}){2,}")
_TYPED = re.compile(r"([-+]?)(\d*)\.?(\d*)(?:e([-+]?\d+))?")
_LOOK_ALIKE = re.compile(r"(?<![\w.,])[\d.,oOlI]++(?![^\W\dx])")
_LARGEST = 10**limits.NUMBER_DIGITS


def refuse_misleading_digits(text: str) -> None:
    for word in _LOOK_ALIKE.findall(text):
        # A last l is litres, and l1 is a lower limit.
        if (
            re.search(r"\d", word)
            and not re.fullmatch(r"l\d,?", word)
            and (letter := re.search(r"[oO]|[lI](?=[.,]?\d)", word))
        ):
            raise Doubt(
                Message(
                    "“{text}” has the letter {letter} among its digits.", text=word[:40], letter=letter[0]
                )
            )
    if re.fullmatch(r"-?\d+·\d+", text):
        raise Doubt(Message("The raised dot could be a decimal point or a product. Write the result alone."))


def with_points(text: str, comma: CommaUse) -> str:
    """Every numeral with a decimal point, no grouping and a plain exponent."""

    def respelled(found: re.Match[str]) -> str:
        digits = found[0].replace(" ", "").replace("'", "")
        if _POINT_FORM.fullmatch(digits):
            return digits.replace(",", "")
        if not _COMMA_FORM.fullmatch(digits):
            raise Doubt(
                Message(
                    "“{text}” is not one number. Use one decimal mark and no thousands separator.",
                    text=found[0],
                )
            )
        if comma == "thousands" and digits == found[0] and _could_group(text, found):
            return digits.replace(",", "")
        return digits.replace(".", "").replace(",", ".")

    text = _GROUPED_DECIMALS.sub(lambda found: found[0].replace(" ", ""), text)
    return _EXPONENT.sub(r"e\1\2", _RUN.sub(respelled, text))


def _could_group(text: str, run: re.Match[str]) -> bool:
    return bool(EITHER_COMMA.match(text[run.start() :]))


def comma_uses(texts: Iterable[str]) -> set[CommaUse]:
    """What these texts show about the writer's commas. A decimal point leaves the comma for thousands."""
    uses: set[CommaUse] = set()
    for text in texts:
        for run in _RUN.finditer(text):
            if _is_pair(text, run):
                continue
            if _POINT_FORM.fullmatch(digits := run[0].replace(" ", "").replace("'", "")):
                uses.update(() if digits.isdigit() else ["thousands"])
            elif _COMMA_FORM.fullmatch(digits):
                uses.update(() if _could_group(text, run) else ["decimal"])
            elif re.fullmatch(r"\d*\.\d+,\d*\.\d+", digits):
                uses.add("thousands")
    return uses


def _is_pair(text: str, run: re.Match[str]) -> bool:
    """`F(1,11)` and `[2,5]` hold no decimal comma."""
    enclosed = text[: run.start()].endswith(("(", "[", "(-", "[-")) and text.startswith((")", "]"), run.end())
    return enclosed and bool(re.fullmatch(r"[1-9]\d*,\d+", run[0]))


def typed_number(numeral: str) -> Number:
    """A signed numeral in plain spelling, with the place and figures that were typed."""
    found = _TYPED.fullmatch(numeral)
    assert found, numeral
    sign, whole, decimals, exponent = found.groups()
    if len(numeral) > limits.EXPRESSION_LENGTH:
        raise Doubt(oversize.TOO_LONG)
    if abs(int(exponent or 0)) > limits.EXPONENT:
        raise Doubt(oversize.EXPONENT_TOO_LARGE)
    digits, power = int(whole + decimals), int(exponent or 0) - len(decimals)
    above, below = (10**power, 1) if power > 0 else (1, 10**-power)
    if max(digits, 1) * above >= _LARGEST * below:
        raise too_many_digits()
    value = Fraction((-digits if sign == "-" else digits) * above, below)
    return Number(value, Fraction(above, below), len(str(digits)) if digits else 0)


def computed_number(value: Fraction) -> Number:
    if abs(value) >= _LARGEST:
        raise too_many_digits()
    return Number(value, Fraction(0), 15)


def too_many_digits() -> Doubt:
    limit = limits.NUMBER_DIGITS
    return Doubt(Message("A number may have at most {limit} digits before the decimal mark.", limit=limit))


def hundredth(number: Number) -> Number:
    return Number(number.value / 100, number.place / 100, number.figures)


def negated(number: Number) -> Number:
    return Number(-number.value, number.place, number.figures)


def same_when_rounded(first: Number, second: Number) -> bool:
    slack = max(first.place, second.place) / 2 or abs(first.value) / 10**12
    return abs(first.value - second.value) <= slack
