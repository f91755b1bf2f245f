"""How an answer was read, in a form that cannot be taken in two ways."""

from decimal import Context, Decimal
from fractions import Fraction
from string import ascii_lowercase

from grader.language import Language
from grader.submission.answers import (
    Blank,
    Bound,
    Choice,
    FittedLine,
    Interval,
    Number,
    Reading,
    TypedFormula,
    Unreadable,
    WrittenText,
)

_WORKED_OUT_FIGURES = 8


def describe(reading: Reading, language: Language) -> str:
    """Numbers show the digits typed, the language's decimal mark and no grouping."""
    match reading:
        case Number():
            return _number(reading, language)
        case Interval(low, high):
            return f"[{_number(low, language)}{language.separator} {_number(high, language)}]"
        case Bound(low, high):
            return _bound(low, high, language)
        case FittedLine(intercept, slope):
            sign, size = "-" if slope.value < 0 else "+", _number(slope, language).removeprefix("-")
            return f"y = {_number(intercept, language)} {sign} {size}·x"
        case Choice(picked):
            letters = ", ".join(f"({ascii_lowercase[position]})" for position in sorted(picked))
            return letters or language.say("none of the options")
        case TypedFormula(tree):
            from grader.formulas.typeset import plain

            return plain(tree, language)
        case WrittenText(text):
            return language.say("text for your instructor to read ({count} characters)", count=len(text))
        case Blank():
            return language.say("no answer")
        case Unreadable(cause):
            return language.render(cause)


def _bound(low: Fraction, high: Fraction, language: Language) -> str:
    start, end = (_decimal(_rounded(value, 15).normalize(), language) for value in (low, high))
    if low <= 0 and high != low:
        return f"p < {end}"
    return f"p > {start}" if high == max(1, low) else f"{start} < p < {end}"


def _number(number: Number, language: Language) -> str:
    if not number.place:
        return _decimal(_rounded(number.value, _WORKED_OUT_FIGURES).normalize(), language)
    # In whole numbers, since fractions are slow and this runs for every answer of a class.
    (above, below), (step, steps) = number.value.as_integer_ratio(), number.place.as_integer_ratio()
    power = len(str(step)) - len(str(steps))
    return _decimal(Decimal(f"{above * steps // (below * step)}e{power}"), language)


def _rounded(value: Fraction, figures: int) -> Decimal:
    return Context(prec=figures).divide(Decimal(value.numerator), Decimal(value.denominator))


def _decimal(value: Decimal, language: Language) -> str:
    return language.digits(f"{value:f}" if -7 < value.adjusted() < 15 else f"{value:e}")
