"""Pictures of a student's line or interval, beside the data or the right one."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.bank.variant import Variant
from grader.bank.wording import column_headings
from grader.language import Language
from grader.marking.verdicts import PartResult
from grader.models.exhibits import Curve, Plot

# Two lines nearer than this share of the plot's height would be drawn on top of each other.
VISIBLE_GAP = 0.015


@dataclass(frozen=True)
class IntervalBar:
    left: float  # in per cent of the track
    width: float


def interval_bars(result: PartResult) -> tuple[IntervalBar, ...]:
    """The student's interval, then the right one, on one scale."""
    ends = (*result.numbers, *result.key)
    if result.verdict == "correct" or len(ends) != 4 or min(ends) == max(ends):
        return ()
    places = [round(100 * (end - min(ends)) / (max(ends) - min(ends)), 1) for end in ends]
    return tuple(IntervalBar(low, round(high - low, 1)) for low, high in (places[:2], places[2:]))


def line_plots(
    variant: Variant, results: Mapping[str, PartResult], language: Language, *, with_key: bool
) -> dict[str, Plot]:
    """At most one plot, under the name of the part that it belongs with. `results` are by part name."""
    answered = {
        part.quantity: (part.name, results[part.name])
        for part in variant.parts
        if part.name in results and results[part.name].numbers
    }
    for quantities in (("b0", "b1"), ("line",)):
        if "x" in variant.book.columns and all(quantity in answered for quantity in quantities):
            pieces = [answered[quantity] for quantity in quantities]
            intercept, slope = (number for _, result in pieces for number in result.numbers)
            lost = [name for name, result in pieces if result.verdict in ("wrong", "partial")]
            if lost and (plot := _line_plot(variant, intercept, slope, language, with_key)):
                return {lost[-1]: plot}
    return {}


def _line_plot(
    variant: Variant, intercept: float, slope: float, language: Language, with_key: bool
) -> Plot | None:
    x, y = (variant.data_keys.number(column).tolist() for column in "xy")
    # Data that the sheet withheld stay withheld: the line may not even be fitted to them.
    points = tuple(zip(x, y, strict=True)) if variant.has_data_file else ()

    def line(b0: float, b1: float, label: str, dashed: bool = False) -> Curve:
        return Curve(tuple((end, b0 + b1 * end) for end in (min(x), max(x))), label, dashed)

    own = line(intercept, slope, language.say("Your line"), dashed=True)
    headings = column_headings(variant, language)
    labels = headings["x"], headings["y"]
    if not with_key:
        caption = language.say("Your line and the data")
        description = language.say("A scatter plot of the data, with the line that your answers give.")
        return Plot(caption, description, *labels, points, curves=(own,)) if points else None
    right = line(variant.keys.number("b0"), variant.keys.number("b1"), language.say("The right line"))
    gap = max(abs(mine[1] - theirs[1]) for mine, theirs in zip(own.points, right.points, strict=True))
    if gap < VISIBLE_GAP * (max(y) - min(y)):
        return None
    description = language.say("The line that your answers give, drawn together with the right line.")
    return Plot(
        language.say("Your line and the right one"), description, *labels, points, curves=(own, right)
    )
