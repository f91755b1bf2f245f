"""Telling totals, means and notes at the foot of a table from its data."""

import math
import re
from collections.abc import Sequence

from grader.common.errors import GraderError
from grader.tables.grid import Row
from grader.tables.headers import folded
from grader.tables.numbers import is_missing, is_number

# Fewer rows too easily add up to the next by chance: (1, 2), (2, 4), (3, 6).
ROWS_BEFORE_A_BARE_TOTAL = 4
LONGEST_FOOT = 20

_SUMMARY = re.compile(
    "(?:grand|overall|column)?(?:totals?|sums?|means?|averages?)|avg|σ|totalt|ialt|summa|gennemsnit|gns"
    "|middel(?:værdi)?|medel(?:värde|tal)?|genomsnitt"
)
_TOTALS = frozenset(["total", "subtotal", "sum", "i alt", "totalt", "summa", "delsumma"])
# These are also names and categories, so they count only beside a total or a mean.
_STATISTIC = re.compile(
    "n|count|antal|s|sd|std(?:dev)?|stdev|standarddeviation|spredning|var|variance?|median|m(?:in|ax)(?:imum)?"
)


def is_summary_word(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(folded(cell)))


def labelled_foot(rows: Sequence[Row], columns: Sequence[int]) -> int:
    """How many of the last rows say in words that they are not data."""
    count = 0
    for depth, row in enumerate(reversed(rows[-LONGEST_FOOT:]), 1):
        if _is_note(row, columns) or _is_summary(row, rows[:-depth]):
            count = depth
        elif not any(_STATISTIC.fullmatch(folded(cell)) for cell in row.cells):
            break
        elif count and _agrees(row, rows[:-depth], columns):
            count = depth
    return count


def _agrees(row: Row, above: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether a row above a total is a statistic, and not the site N or the person Max."""
    if not any(folded(cell) in ("n", "s", "min", "max", "var") for cell in row.cells):
        return True
    return all(
        row.cell(column) == str(len(above)) or any(row.cell(column) == other.cell(column) for other in above)
        for column in columns
    )


def _is_note(row: Row, columns: Sequence[int]) -> bool:
    """Words and no number, in a row that does not fill both columns."""
    cells = [row.cell(column) for column in columns]
    worded = any(re.match(r"[#*(]* ?[^\W\d]", cell) and not is_missing(cell) for cell in cells)
    return worded and not all(cells) and not any(map(is_number, row.cells))


def _is_summary(row: Row, above: Sequence[Row]) -> bool:
    # A word that rows above also have is a category, such as the rating "average".
    return any(
        is_summary_word(cell) and all(earlier.cell(column) != cell for earlier in above)
        for column, cell in enumerate(row.cells)
    )


def refuse_subtotals(rows: Sequence[Row]) -> None:
    for row in rows:
        if not _TOTALS.isdisjoint(map(str.lower, row.cells)):
            raise GraderError(
                f"row {row.number} is labelled as a total. Delete it, or label it otherwise if it is data."
            )


def bare_foot(numbers: Sequence[int], x: Sequence[str], y: Sequence[str]) -> int:
    """How many of the last rows are, with no label, the sums or the means of both columns above them."""

    def holds(row: int, n: int, divisor: int) -> bool:
        return all(
            _shows(column[row], sum(map(float, column[:n])) / divisor, divisor > 1) for column in (x, y)
        )

    n = len(numbers) - 2
    if n >= ROWS_BEFORE_A_BARE_TOTAL and any(
        holds(a, n, 1) and holds(b, n, n) for a, b in [(-2, -1), (-1, -2)]
    ):
        return 2
    n += 1
    if n < ROWS_BEFORE_A_BARE_TOTAL:
        return 0
    # A design's centre point can sit at both means, so a mean must also stand apart.
    apart = numbers[-1] > numbers[-2] + 1 and numbers[-2] - numbers[0] == n - 1
    return int((holds(-1, n, 1) and float(x[-1]) != 0) or (apart and holds(-1, n, n)))


def _shows(cell: str, value: float, rounded: bool) -> bool:
    half_unit = 0.5 * 10.0 ** -len(cell.partition(".")[2])
    return math.isfinite(value) and math.isclose(
        float(cell), value, rel_tol=1e-11, abs_tol=half_unit * rounded
    )
