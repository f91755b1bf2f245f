"""A plot as SVG, for a page, a PDF or a file of its own.

It has no ids or classes, so any number can share a page, and typst draws what a browser does.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from markupsafe import Markup

from grader.bank.exhibits import Bar, Curve, Plot
from grader.common.text import inert
from grader.language import Language
from grader.views.pages import environment
from grader.views.plots.axes import Axis, fitted_axis, roomy

WIDTH = 440
_HEIGHT, _HEIGHT_WITH_GRID = 230, 290  # of the frame
_FONT = 13
_LETTER = 0.56  # the width of a usual letter, as a share of the font's size
_LEGEND_LINE, _LEGEND_SAMPLE = 19, 34
_CROWD = 2000  # from so many points on, those on one pixel are drawn once
_COLOURS = ("#b8480a", "#0a7a5c", "#8a3f9e", "#1c2430")
_GUIDE = "#566070"
_DASHES = ("none", "7 4", "2 3", "9 3 2 3")

Style = tuple[str, str]  # a colour and a dash pattern


@dataclass(frozen=True)
class _Frame:
    x_axis: Axis
    y_axis: Axis
    left: float
    top: float
    width: float
    height: float

    def x(self, value: float) -> float:
        return round(self.x_axis.share(value) * self.width, 1)

    def y(self, value: float) -> float:
        return round((1 - self.y_axis.share(value)) * self.height, 1)


def plot_svg(plot: Plot, language: Language, *, lettering: float = 1) -> Markup:
    """`lettering` scales the text and nothing else."""
    plot = _finite(plot)
    styles = _styles(plot.curves)
    legend = list(_legend(plot.curves, styles))
    x_axis, y_axis = _x_axis(plot), _y_axis(plot)
    x_ticks, y_ticks = _ticks(x_axis, language), _ticks(y_axis, language)
    left = round(32 + _width(max((label for _, label in y_ticks), key=len, default="")))
    right = max(10, round(_width(x_ticks[-1][1]) / 2) + 2 if x_ticks else 0)
    top = 10 + (legend[-1][1] + 6 if legend else 0)
    frame = _Frame(
        x_axis, y_axis, left, top, WIDTH - left - right, _HEIGHT_WITH_GRID if plot.grid else _HEIGHT
    )
    template = environment(language).get_template("plot.svg")
    return Markup(
        template.render(
            plot=plot,
            frame=frame,
            width=WIDTH,
            inert=inert,
            size=lambda usual: round(usual * lettering, 1),
            fitting=_fitting,
            legend=legend,
            x_ticks=[(frame.x(tick), label) for tick, label in x_ticks],
            y_ticks=[(frame.y(tick), label) for tick, label in y_ticks],
            fine_lines=_lines(frame, x_axis.between, y_axis.between),
            lines=_lines(frame, () if plot.bars else x_axis.ticks, y_axis.ticks),
            zero_lines=_lines(frame, [0], [0]) if plot.grid else "",
            curves=[(_path(frame, curve), *style) for curve, style in zip(plot.curves, styles, strict=True)],
            dots=_dots(frame, plot),
            notes=list(_notes(frame, plot)),
        )
    )


def _finite(plot: Plot) -> Plot:
    """What is undefined, such as a residual at a leverage of 1, is left out."""
    if all(math.isfinite(x + y) for x, y in plot.points):
        points, labels = plot.points, plot.point_labels
    else:
        kept = [i for i, (x, y) in enumerate(plot.points) if math.isfinite(x + y)]
        points = tuple(plot.points[i] for i in kept)
        labels = tuple(plot.point_labels[i] for i in kept) if plot.point_labels else ()
    curves = (replace(c, points=tuple(p for p in c.points if math.isfinite(sum(p)))) for c in plot.curves)
    bars = (bar for bar in plot.bars if math.isfinite(bar.left + bar.right + bar.height))
    return replace(plot, points=points, point_labels=labels, curves=tuple(curves), bars=tuple(bars))


def _values(plot: Plot, coordinate: int) -> list[float]:
    lines = (plot.points, *(curve.points for curve in plot.curves))
    return [point[coordinate] for line in lines for point in line]


def _x_axis(plot: Plot) -> Axis:
    values = _values(plot, 0) + [edge for bar in plot.bars for edge in (bar.left, bar.right)]
    middles = [x for x, _ in plot.points] + [round((bar.left + bar.right) / 2, 9) for bar in plot.bars]
    whole = len(set(middles)) > 2 and all(x == round(x) for x in middles)
    numbered = whole and all(bar.right - bar.left <= 1 for bar in plot.bars)
    for most in (12 if plot.bars else 9, 6, 3):
        axis = fitted_axis(values, most, limits=plot.x_limits, grid=plot.grid and plot.grid[0], whole=whole)
        axis = axis if numbered else _at_edges(axis, plot.bars, most)
        if sum(_width(label) + 12 for label in axis.labels()) < WIDTH - 80:
            break
    return axis


def _at_edges(axis: Axis, bars: Sequence[Bar], most: int) -> Axis:
    """A histogram is read by its class limits, if they are round numbers."""
    if len(bars) < 2 or not all(math.isclose(a.right, b.left, abs_tol=1e-12) for a, b in pairwise(bars)):
        return axis
    edges = [edge for edge in (bars[0].left, *(bar.right for bar in bars)) if 0 <= axis.share(edge) <= 1]
    every = math.ceil(len(edges) / (most + 1)) or 1
    nearest_zero = min(range(len(edges)), key=lambda i: abs(edges[i]), default=0)
    by_edges = replace(axis, ticks=tuple(edges[nearest_zero % every :: every]))
    longest, usual = (max(map(len, each.labels()), default=0) for each in (by_edges, axis))
    return by_edges if longest <= usual + 2 else axis


def _y_axis(plot: Plot) -> Axis:
    heights = [bar.height for bar in plot.bars]
    values, limits = _values(plot, 1) + heights + [0] * bool(heights), plot.y_limits
    if heights and not limits and min(values) == 0:
        limits = 0, roomy(values)[1] * 1.06
    whole = bool(heights) and all(height == round(height) for height in heights)
    return fitted_axis(
        values, 10 if plot.grid else 7, limits=limits, grid=plot.grid and plot.grid[1], whole=whole
    )


def _ticks(axis: Axis, language: Language) -> list[tuple[float, str]]:
    labels = (language.digits(label).replace("-", "−") for label in axis.labels())
    return list(zip(axis.ticks, labels, strict=True))


def _width(text: str) -> float:
    return len(text) * _FONT * _LETTER


def _fitting(text: str, room: float) -> float:
    """The size of font in which the text fits."""
    return round(_FONT * min(1, room / (_width(text) or 1)), 1)


def _lines(frame: _Frame, xs: Sequence[float], ys: Sequence[float]) -> str:
    upright = (f"M{frame.x(x)} 0V{frame.height}" for x in xs)
    return "".join([*upright, *(f"M0 {frame.y(y)}H{frame.width}" for y in ys)])


def _path(frame: _Frame, curve: Curve) -> str:
    return " ".join(f"{frame.x(x)},{frame.y(y)}" for x, y in curve.points)


def _dots(frame: _Frame, plot: Plot) -> list[tuple[float, float]]:
    dots = [(frame.x(x), frame.y(y)) for x, y in plot.points]
    dots = [(x, y) for x, y in dots if 0 <= x <= frame.width and 0 <= y <= frame.height]
    return dots if len(dots) < _CROWD else sorted({(2 * round(x / 2), 2 * round(y / 2)) for x, y in dots})


def _notes(frame: _Frame, plot: Plot) -> Iterator[tuple[float, float, str, float, str]]:
    """The labels of points and bars: place, anchor, size and text."""
    for (x, y), label in zip(plot.points, plot.point_labels, strict=False):
        if label:
            leftwards = frame.x(x) + 8 + _width(label) > frame.width
            at = frame.x(x) + (-6 if leftwards else 6), frame.y(y) + (14 if frame.y(y) < 18 else -5)
            yield round(at[0], 1), round(at[1], 1), "end" if leftwards else "start", 12, label
    labelled = [bar for bar in plot.bars if bar.label]
    middles = sorted(frame.x((bar.left + bar.right) / 2) for bar in labelled)
    room = min((b - a for a, b in pairwise(middles)), default=frame.width)
    size = min(12, _fitting(max((bar.label for bar in labelled), key=len, default=""), room))
    for bar in labelled:
        above = round(frame.y(max(bar.height, 0)) - 4, 1)
        yield frame.x((bar.left + bar.right) / 2), above, "middle", size, bar.label


def _styles(curves: Sequence[Curve]) -> list[Style]:
    """Labels differ in dashes as well as in colour, for a black-and-white printer.

    A curve with no label continues the one before it, as the second edge of a band does.
    """
    by_label: dict[str, Style] = {}
    styles: list[Style] = []
    for place, curve in enumerate(curves):
        if curve.label and curve.label not in by_label:
            taken = {dashes for _, dashes in by_label.values()}
            dashes = next((d for d in _DASHES[curve.dashed :] if d not in taken), _DASHES[curve.dashed])
            by_label[curve.label] = _COLOURS[len(by_label) % len(_COLOURS)], dashes
        if curve.label:
            styles.append(by_label[curve.label])
        elif place and curves[place - 1].dashed == curve.dashed:
            styles.append(styles[-1])
        else:
            styles.append((_GUIDE if curve.dashed or by_label else _COLOURS[0], _DASHES[curve.dashed]))
    return styles


def _legend(curves: Sequence[Curve], styles: Sequence[Style]) -> Iterator[tuple[int, int, str, str, str]]:
    """In lines above the frame, where it hides nothing."""
    x, y = 8, 14
    for label, style in {c.label: style for c, style in zip(curves, styles, strict=True) if c.label}.items():
        width = round(_LEGEND_SAMPLE + _width(label))
        if x > 8 and x + width > WIDTH:
            x, y = 8, y + _LEGEND_LINE
        yield x, y, label, *style
        x += width + 12
