"""R's rules for printing numbers, vectors and matrices at its default options."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

WIDTH = 80
EPSILON = 2.0**-52
_LONGEST_CALL_LINE = 60

NumberOrNA = float | None  # None is R's NA


def formatted(values: Sequence[NumberOrNA], digits: int) -> list[str]:
    """`format`: the fewest shared decimals that show each value, or exponents if those are narrower."""
    present = [value + 0.0 for value in values if value is not None]
    rounded = [Decimal(f"{value:.{digits - 1}e}").normalize() for value in present]
    figures = max(len(each.as_tuple().digits) for each in rounded)
    decimals = max(0, *(-int(each.as_tuple().exponent) for each in rounded))
    fixed = [f"{value:.{decimals}f}" for value in present]
    scientific = [f"{value:.{figures - 1}e}" for value in present]
    widths = max(map(len, fixed)), any(v < 0 for v in present) + max(len(t.lstrip("-")) for t in scientific)
    texts = iter(fixed if widths[0] <= widths[1] else scientific)
    width = max(min(widths), len("NA") * (None in values))
    return ["" if value is None else next(texts).rjust(width) for value in values]


def general(value: float, digits: int) -> str:
    """`formatC`, which pads to one more than its digits."""
    return f"{value:{digits + 1}.{digits}g}"


def p_values(values: Sequence[NumberOrNA], digits: int) -> list[str]:
    """`format.pval`: small ones and large ones each share a format, and the smallest become a bound."""
    present = [value for value in values if value is not None]
    texts: dict[float, str] = {}
    for alike in [p for p in present if p >= 1e-4], [p for p in present if EPSILON <= p < 1e-4]:
        texts |= zip(alike, formatted(alike, digits), strict=True) if alike else ()
    digits, widest = max(1, digits - 2), max(map(len, texts.values()), default=0)
    if texts and digits > 1 and digits + 6 > widest:
        digits = max(1, widest - 7)
    bound = ("<" if digits == 1 and widest <= 6 else "< ") + formatted([EPSILON], digits)[0]
    return ["" if value is None else texts.get(value, bound) for value in values]


def zapped(values: Sequence[NumberOrNA], digits: int) -> list[NumberOrNA]:
    """`zapsmall`: rounded to so many figures of the largest."""
    largest = max(abs(value) for value in values if value is not None)
    decimals = math.floor(max(0, digits - math.log10(largest)) + 0.5) if largest else digits
    return [value and round(value, decimals) for value in values]


def vector_lines(labels: Sequence[str], cells: Sequence[str]) -> Iterator[str]:
    width = max(map(len, [*labels, *cells]))
    for start in range(0, len(cells), count := WIDTH // (width + 1)):
        for row in labels, cells:
            yield "".join(f"{cell:>{width}} " for cell in row[start : start + count])


def matrix_lines(labels: Sequence[str], columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each column starts with its heading. Those that do not fit the width follow in a new block."""
    margin = max(map(len, labels))
    start = [label.ljust(margin) for label in ("", *labels)]
    lines = start
    for column in columns:
        width = max(map(len, column)) + 1
        if len(lines[0]) + width >= WIDTH and lines is not start:
            yield from lines
            lines = start
        lines = [line + cell.rjust(width) for line, cell in zip(lines, column, strict=True)]
    yield from lines


def deparsed(call: str) -> str:
    """`deparse` starts a new line after the first spaced sign that lies past its limit."""
    lines, used = [""], 0
    for piece in re.split(r"(?<= [-+*~] )", call):
        if used > _LONGEST_CALL_LINE:
            lines, used = [*lines, "    "], 0
        lines[-1] += piece
        used += len(piece.encode())
    return "\n".join(lines)
