"""From a student's working to what they type."""

from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from benchmarks.fairness.habits import Digits
from benchmarks.fairness.working import Value, Working, is_count

NUMERIC = ("number", "p-value", "interval", "line")

# A printed t or F table has a column for each of these upper tails. Some lack the first.
TABLE_TAILS = (0.25, 0.10, 0.05, 0.025, 0.01, 0.005, 0.001)
R_FLOOR = 2.2e-16


@dataclass(frozen=True)
class Answer:
    typed: str
    numbers: Value
    allows: tuple[float, float] | None = None  # the p-values for which a bracket or three decimals are true


def written(work: Working, part: str, value: Value, *, in_full: bool = False) -> Answer:
    """`in_full` gives a p-value as a number, since the bracket of a wrong one could be right."""
    kind, habits = work.handout.kinds[part], work.habits
    if kind not in NUMERIC:
        return Answer(ascii_lowercase[int(value[0])], value)
    if is_count(part):
        steps = 2 if part.startswith("rank") else 1  # equal values share their ranks
        return Answer(f"{round(steps * value[0]) / steps:g}", value)
    if kind == "p-value" and not in_full and (short := _short_p(value[0], work, part)):
        return short
    digits = [habits.typed.of(number) for number in value]
    if habits.typed.count > 6:
        digits = [number.normalize() for number in digits]  # a display has no trailing zeros
    numbers = tuple(map(float, digits))
    texts = [
        f"{number:f}" if 1e-4 <= abs(number) < 1e15 or not number else f"{number:e}" for number in digits
    ]
    if kind == "line":
        return Answer(f"y = {texts[0]} + {texts[1]}x".replace("+ -", "- "), numbers)
    if kind == "interval":
        return Answer(" ".join(texts) if habits.tool == "R" else f"[{texts[0]}, {texts[1]}]", numbers)
    whim = Random(habits.seed).random() < 0.3
    if whim and part == "percent":
        return Answer(f"{texts[0]} %", numbers)
    if whim and habits.tool == "spreadsheet":
        return Answer(f"{digits[0].scaleb(2):f}%" if part == "r2" else texts[0].upper(), numbers)
    if whim and habits.tool == "R" and part == "t_crit":
        return Answer(f"-{texts[0]}", numbers)  # qt(0.025, df)
    return Answer(texts[0], numbers)


def _short_p(p: float, work: Working, part: str) -> Answer | None:
    style = work.habits.p_style
    if style == "three decimals":
        typed = f"{p:.3f}"
        return Answer(typed, (p,), (float(typed) - 0.0005, float(typed) + 0.0005))
    if style == "R":
        return Answer("< 2.2e-16", (p,), (0, R_FLOOR)) if p < R_FLOOR else _as_r_prints(p)
    if style == "number" or part not in work.tails:
        return None
    columns = [work.tails[part] * tail for tail in TABLE_TAILS[style == "short table" :]]
    above = min((column for column in columns if column > p), default=1)
    below = max((column for column in columns if column <= p), default=0)
    typed = f"p > {below:g}" if above == 1 else f"{below:g} < p < {above:g}".removeprefix("0 < ")
    return Answer(typed, (p,), (below, above))


def _as_r_prints(p: float) -> Answer:
    shown = float(Digits(3).of(p))
    return Answer(f"{shown:g}", (shown,))
