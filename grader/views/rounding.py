"""How many digits of a value are printed. Texts have a decimal point; a language's mark comes later."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from grader.formulas.tree import Constant
from grader.solver.intervals import Span

FIGURES = 5
# Enough for a raw sum of squares of 15-digit data, which must be printed whole.
EVERY_FIGURE = 40
_CALCULATOR_FIGURES = 10
_MOST_DECIMALS, _ENOUGH_DECIMALS = 8, 4


def rounded(value: Any, figures: int) -> Decimal:
    """Halves go away from zero, as by hand. An exact value gets no trailing zeros."""
    if type(value) is Fraction:  # isinstance is slow for a Fraction
        return _context(figures).divide(*value.as_integer_ratio())
    return _context(figures).create_decimal(repr(float(value) or 0.0).removesuffix(".0"))


def for_print(value: Any, figures: int) -> Decimal:
    """Like `rounded`, but it keeps every whole digit, and a last digit or two that make a value exact."""
    longer = rounded(value, figures + 2)
    if _is_exactly(longer, value):
        return longer
    return rounded(value, max(figures, longer.adjusted() + 1) if longer.adjusted() < 15 else figures)


def every_digit(value: Any, figures: int) -> Decimal:
    """Every digit of a decimal that ends, such as a value printed on the sheet."""
    exact = rounded(value, EVERY_FIGURE)
    return exact if _is_exactly(exact, value) else for_print(value, figures)


def as_given(value: Any, figures: int) -> Decimal:
    """Every digit, but not the long tail of decimals that a conversion of units leaves in data."""
    exact = every_digit(value, figures)
    _, digits, exponent = exact.as_tuple()
    if len(digits) <= _MOST_DECIMALS or int(exponent) >= -_MOST_DECIMALS:
        return exact
    return for_print(value, max(figures, exact.adjusted() + 1 + _ENOUGH_DECIMALS))


def raw_sum(value: Any, figures: int) -> Decimal:
    """Every digit, unless the data have so many decimals that no calculator would hold them all."""
    exact = as_given(value, figures)
    _, digits, exponent = exact.as_tuple()
    if len(digits) <= _CALCULATOR_FIGURES or int(exponent) >= -_ENOUGH_DECIMALS:
        return exact
    return for_print(value, max(figures, _CALCULATOR_FIGURES))


def shown_ends(interval: Span, figures: int) -> tuple[Decimal, Decimal]:
    """A narrow interval far from zero needs more figures, or its width would be lost."""
    margin = rounded(interval.margin, figures)

    def end(value: float) -> Decimal:
        more = rounded(value, figures).adjusted() - margin.adjusted() - 1 if margin else 0
        return for_print(value, figures + max(more, 0))

    low, high = interval.ends
    return end(low), end(high)


def text_of(number: Decimal) -> str:
    return f"{number:f}" if -6 < number.adjusted() < EVERY_FIGURE else f"{number:e}"


def constant(number: Decimal) -> Constant:
    return Constant(Fraction(*number.as_integer_ratio()), text_of(number))


def rounds_to(value: Any, printed: Decimal, figures: int) -> bool:
    """Whether a reader who gets `value` would round it to `printed`. Either neighbour of a tie does."""
    last_place = min(int(printed.as_tuple().exponent), printed.adjusted() - figures + 1)
    gap = _context(EVERY_FIGURE).subtract(rounded(value, EVERY_FIGURE), printed)
    return abs(gap) <= Decimal(5).scaleb(last_place - 1)


def _is_exactly(number: Decimal, value: Any) -> bool:
    return type(value) is Fraction and number.as_integer_ratio() == value.as_integer_ratio()


@cache
def _context(figures: int) -> Context:
    return Context(prec=figures, rounding=ROUND_HALF_UP)
