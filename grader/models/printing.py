"""Numbers as a sheet prints them: plain decimals, with halves rounded away from zero."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from grader.solver.arithmetic import leading_place, round_decimals, round_figures


def plain_decimal(value: Any) -> str:
    exact = value if isinstance(value, Fraction) else Fraction(repr(float(value)))
    return f"{Context(prec=20).divide(Decimal(exact.numerator), exact.denominator):f}"


def to_decimals(value: Any, decimals: int) -> str:
    return f"{Decimal(plain_decimal(round_decimals(value, decimals))):.{max(decimals, 0)}f}"


def to_figures(value: Any, figures: int) -> str:
    return to_decimals(value, figures - 1 - leading_place(round_figures(value, figures)))
