"""From a student's working to the answers on their sheet."""

from collections.abc import Mapping
from dataclasses import dataclass

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.textbook import INTERVALS, ROUTES, ROUTES_WITH_REPLICATES
from benchmarks.fairness.working import TABLE_TAILS, Habits, Impossible, Working, rounded

# A number; an interval's ends; a line's intercept and slope; or 1 to reject and 0 not to.
Value = tuple[float, ...]

_SIGNED = {"x_mean", "y_mean", "sxy", "b0", "b1", "t_b1"}


@dataclass(frozen=True)
class Answer:
    typed: str
    numbers: Value  # for a bracket, the p-value that was looked up


def start(handout: Handout, habits: Habits, wrong: Mapping[str, Value] | None = None) -> Working:
    routes = ROUTES_WITH_REPLICATES if "ss_pure" in handout.kinds else ROUTES
    numbers = {part: value[0] for part, value in (wrong or {}).items() if part in routes}
    return Working(handout, routes, habits, numbers)


def values(work: Working) -> dict[str, Value]:
    """Every part, worked in the order of the sheet."""
    try:
        return {part: _value(work, part) for part in work.handout.kinds}
    except ZeroDivisionError:
        raise Impossible from None


def around(work: Working, centre: float, margin: float) -> Value:
    margin = work.jot(margin)
    return centre - margin, centre + margin


def _value(work: Working, part: str) -> Value:
    if part in INTERVALS:
        centre, error = INTERVALS[part]
        return around(work, work[centre], work["t_crit"] * work[error])
    if part == "line":
        return work["b0"], work["b1"]
    if part == "reject_lof":
        return (float(work["p_lof"] < work.handout.alpha),)
    return (work[part],)


def check_possible(part: str, value: Value, kind: str) -> None:
    """Refuse what nobody would carry on with: a negative variance, or a share above 1."""
    scalar = kind in ("number", "p-value")
    if scalar and part not in _SIGNED and value[0] <= 0:
        raise Impossible
    if (kind == "p-value" or part == "r2") and value[0] > 1:
        raise Impossible


def written(part: str, value: Value, kind: str, habits: Habits) -> Answer:
    if kind == "decision":
        return Answer("a" if value[0] else "b", value)
    if kind == "p-value" and habits.table_p:
        return Answer(_bracket(value[0], sides=2 if part == "p_b1" else 1), value)
    digits = [_digits(part, number, habits) for number in value]
    numbers = tuple(map(float, digits))
    if kind == "line":
        return Answer(f"y = {digits[0]} + {digits[1]}x".replace("+ -", "- "), numbers)
    return Answer(f"[{digits[0]}, {digits[1]}]" if kind == "interval" else digits[0], numbers)


def _digits(part: str, number: float, habits: Habits) -> str:
    if part.startswith("df_"):
        return str(round(number))
    return f"{rounded(number, min(habits.figures)):f}"


def _bracket(p: float, sides: int) -> str:
    columns = [sides * tail for tail in TABLE_TAILS]
    above = min((column for column in columns if column > p), default=None)
    below = max((column for column in columns if column <= p), default=None)
    if above is None:
        return f"p > {below:g}"
    return f"p < {above:g}" if below is None else f"{below:g} < p < {above:g}"
