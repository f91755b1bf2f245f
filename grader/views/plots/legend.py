"""The style of each line in a plot, and the legend that tells lines and groups apart."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from grader.models.exhibits import Curve, Plot
from grader.views.plots.lettering import text_width
from grader.views.plots.point_shapes import GROUP_COLOURS, PointShapes, point_shapes

_LEGEND_LINE, _LEGEND_SAMPLE = 19, 34
_COLOURS = ("#b8480a", "#0a7a5c", "#8a3f9e", "#1c2430")
_GUIDE = "#566070"
_DASHES = ("none", "7 4", "2 3", "9 3 2 3")
Style = tuple[str, str]  # a colour and a dash pattern


class LegendEntry(NamedTuple):
    """Of the legend: a line's style, or a group's mark."""

    x: int
    y: int
    label: str
    style: Style | None
    mark: PointShapes | None


def line_styles(curves: Sequence[Curve], groups: Sequence[str]) -> list[Style]:
    """Labels differ in dashes as well as in colour, for a black-and-white printer.

    A curve with no label continues the one before it, as the second edge of a band does.
    One with a group's label has that group's colour.
    """
    by_label: dict[str, Style] = {}
    styles: list[Style] = []
    for place, curve in enumerate(curves):
        if curve.label and curve.label not in by_label:
            taken = {dashes for _, dashes in by_label.values()}
            dashes = next((d for d in _DASHES[curve.dashed :] if d not in taken), _DASHES[curve.dashed])
            colours = dict(zip(groups, cycle(GROUP_COLOURS)))
            by_label[curve.label] = colours.get(curve.label, _COLOURS[len(by_label) % len(_COLOURS)]), dashes
        if curve.label:
            styles.append(by_label[curve.label])
        elif place and curves[place - 1].dashed == curve.dashed:
            styles.append(styles[-1])
        else:
            styles.append((_GUIDE if curve.dashed or by_label else _COLOURS[0], _DASHES[curve.dashed]))
    return styles


def legend_entries(plot: Plot, styles: Sequence[Style], room: int) -> Iterator[LegendEntry]:
    """In lines above the frame, where it hides nothing."""
    lines = {curve.label: style for curve, style in zip(plot.curves, styles, strict=True) if curve.label}
    groups = {group.label: number for number, group in enumerate(plot.groups)}
    x, y = 8, 14
    for label in dict.fromkeys([*groups, *lines]):
        width = round(_LEGEND_SAMPLE + text_width(label))
        if x > 8 and x + width > room:
            x, y = 8, y + _LEGEND_LINE
        mark = (
            point_shapes(groups[label], [(x + (14 if label in lines else 24), y - 4)], 4)
            if label in groups
            else None
        )
        yield LegendEntry(x, y, label, lines.get(label), mark)
        x += width + 12
