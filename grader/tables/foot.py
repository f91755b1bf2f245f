"""Telling totals, statistics and notes from a table's data. Only a row that says what it is is left out."""

import math
import re
import statistics
from collections.abc import Callable, Iterator, Sequence

from grader.common.errors import GraderError
from grader.tables.grid import Row
from grader.tables.headers import folded, without_brackets
from grader.tables.numbers import is_missing, is_number, rough_values

LONGEST_FOOT = 20
# In a shorter table the last row adds up to the others too easily by chance: 0, 1, 2, 3, 6.
ROWS_THAT_RULE_OUT_CHANCE = 10

_TOTAL = re.compile("(?:grand|overall|column|sub|del)?(?:total(?:s|t|sum)?|sum(?:s|ma|men)?)|ialt|σ[xy]?")
_MEAN = re.compile(
    "(?:grand|overall|column|sample|arithmetic)?(?:means?|averages?)(?:values?)?|avg|gennemsnit(?:tet)?|gns"
    "|middel(?:værdi|tal)?|medel(?:värde|tal)?|genomsnitt"
)
_STATISTIC = re.compile(
    r"count|antal|sd|st(?:d|andard)?(?:dev(?:iation)?|err(?:or)?|afv(?:igelse)?|avv(?:ikelse)?)[sp]?|std|sem"
    r"|standardfejl|medelfel|spredning|spridning|varian(?:ce|s)|median|m(?:in|ax|aks)imum|range|iqr|mode"
    r"|typetal|typvärde|variationsbredde?|(?:mindste|største|minsta|största)(?:værdi|värde)"
    r"|\w*(?:quartile|kvartil|percentile?)\d*|(?:1st|3rd)qu|skewness|kurtosis|correlation|korrelation"
)
# These are also names, sites and ratings, so the row's numbers must bear the label out.
_SHORT: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(["average", "middel", "medel"], statistics.fmean),
    **dict.fromkeys(["max", "maks"], max),
    **{"min": min, "n": len, "s": statistics.stdev, "var": statistics.variance},
}
_EXACT = (math.fsum, min, max, len)  # the others are shown rounded
_STARTS_WITH_WORD = re.compile(r"[#*(]* ?[^\W\d]")


def is_summary_word(cell: str) -> bool:
    word = _word(cell)
    return bool(_TOTAL.fullmatch(word) or _MEAN.fullmatch(word))


def _word(cell: str) -> str:
    return folded(without_brackets(cell[:60]))


def _names_a_statistic(cell: str) -> bool:
    return is_summary_word(cell) or _word(cell) in _SHORT or bool(_STATISTIC.fullmatch(_word(cell)))


def labelled_foot(rows: Sequence[Row], columns: Sequence[int]) -> int:
    """How many of the last rows say in words that they are not data."""
    end = len(rows)
    while end > max(0, len(rows) - LONGEST_FOOT) and (
        _is_note(rows[end - 1], columns) or _label(rows[end - 1], rows[: end - 1])
    ):
        end -= 1
    while end < len(rows) and _is_namesake(rows[end], rows[:end], columns):
        end += 1
    return len(rows) - end


def _is_note(row: Row, columns: Sequence[int]) -> bool:
    """Words and no number, in a row that does not fill the columns."""
    cells = [row.cell(column) for column in columns]
    worded = any(_STARTS_WITH_WORD.match(cell) and not is_missing(cell) for cell in row.cells)
    return worded and not all(cells) and not any(map(is_number, row.cells))


def _label(row: Row, above: Sequence[Row]) -> str:
    """The statistic that a row is called. A word that rows above also have is a category."""
    for column, cell in enumerate(row.cells):
        if _names_a_statistic(cell) and all(earlier.cell(column) != cell for earlier in above):
            return cell
    return ""


def _is_namesake(row: Row, above: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether this is the site N or the person Max, and no statistic."""
    statistic = _SHORT.get(_word(_label(row, above)))
    return statistic is not None and not _shows(row, above, columns, statistic)


def _shows(
    row: Row, above: Sequence[Row], columns: Sequence[int], statistic: Callable[[list[float]], float]
) -> bool:
    """Whether each number in the row is that statistic of its column, to the digits that it has."""

    def agrees(column: int) -> bool:
        values = rough_values([other.cell(column) for other in above])
        if len(values) < 2 or max(map(abs, values)) > 1e150:
            return False
        decimals = len(row.cell(column).replace(",", ".").partition(".")[2])
        slack = 0 if statistic in _EXACT else 0.5 * 10.0**-decimals
        return math.isclose(rough_values([row.cell(column)])[0], statistic(values), abs_tol=slack)

    numeric = [column for column in columns if is_number(row.cell(column))]
    return bool(numeric) and all(map(agrees, numeric))


def refuse_doubtful_rows(rows: Sequence[Row], columns: Sequence[int]) -> None:
    """A row that may be a total or a statistic is neither fitted nor dropped."""
    for row, label in (*_statistics_within(rows, columns), *_odd_label_at_the_foot(rows, columns)):
        raise GraderError(
            f"row {row.number} is labelled `{label[:60]}`, so it may be a total or a statistic."
            " Delete it, or label it like the other rows if it is data."
        )
    if len(rows) > 2 and _ends_in_bare_summary(rows, columns):
        raise GraderError(
            f"row {rows[-1].number} has no label, but holds the sums or means of the rows above it."
            " Delete it, or move it up among the others if it is data."
        )


def _statistics_within(rows: Sequence[Row], columns: Sequence[int]) -> Iterator[tuple[Row, str]]:
    words = {cell for row in rows for cell in row.cells if cell[:1] > "9"}
    labels = set(filter(_names_a_statistic, words))
    start = 0
    for index, row in enumerate(rows if labels else ()):
        for label in sorted(labels.intersection(row.cells)):
            column = row.cells.index(label)
            if _is_statistic(row, column, rows[max(start, index - 1000) : index], rows, columns):
                yield row, label
            start = index + 1


def _is_statistic(
    row: Row, column: int, group: Sequence[Row], rows: Sequence[Row], columns: Sequence[int]
) -> bool:
    """`group` holds the rows since the last such label."""
    label, word = row.cells[column], _word(row.cells[column])
    if word in _SHORT or is_summary_word(label):
        statistic = _SHORT.get(word, statistics.fmean)
        if _TOTAL.fullmatch(word) or (len(group) > 2 and _shows(row, group, columns, statistic)):
            return True
    # One of a few categories, such as the state SD, comes up again; a table has one median.
    return word not in _SHORT and not any(other.cell(column) == label for other in rows if other is not row)


def _odd_label_at_the_foot(rows: Sequence[Row], columns: Sequence[int]) -> Iterator[tuple[Row, str]]:
    """Words in front of the last rows, in a column where the data have none."""
    for column in range(min(columns)):
        worded = [
            bool(_STARTS_WITH_WORD.match(cell := row.cell(column))) and not is_missing(cell) for row in rows
        ]
        if True in worded and (first := worded.index(True)) > 1 and all(worded[first:]):
            yield rows[first], rows[first].cell(column)


def _ends_in_bare_summary(rows: Sequence[Row], columns: Sequence[int]) -> bool:
    """A design's centre point sits at the means too, so those count only in a row that is set apart."""
    *above, last = rows
    after_a_gap = last.number > above[-1].number + 1 and above[-1].number - above[0].number < len(above)
    unnamed = not last.cells[0] and all(row.cells[0] for row in above)
    if after_a_gap or unnamed:
        return any(_shows(last, above, columns, statistic) for statistic in (math.fsum, statistics.fmean))
    if len(above) < ROWS_THAT_RULE_OUT_CHANCE or not re.search("[1-9]", "".join(map(last.cell, columns))):
        return False
    return _shows(last, above, columns, math.fsum)
