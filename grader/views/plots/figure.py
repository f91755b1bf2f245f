"""A plot as SVG, for a page, a PDF or a file of its own.

It has no ids or classes, so any number can share a page, and typst draws what a browser does.
Points, bars and ticks are written here, since the template would escape each of their numbers.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from types import SimpleNamespace
from typing import NamedTuple

from markupsafe import Markup, escape

from grader.common.text import inert
from grader.language import Language
from grader.models.exhibits import Bar, BoxAndWhiskers, Plot, Point
from grader.views.pages import environment
from grader.views.plots.axes import Axis, fitted_axis, roomy
from grader.views.plots.legend import (
    legend_entries,
    line_styles,
)
from grader.views.plots.lettering import fitting_size, text_width
from grader.views.plots.point_shapes import point_shapes

WIDTH = 440
_CROWD = 2000  # from so many points on, those on one pixel are drawn once


class _Room(NamedTuple):
    width: int
    height: int  # of the frame
    y_ticks: int  # at most
    titled: bool = False
    dot: float = 1  # scales the points


_WHOLE, _GRAPH_PAPER = _Room(WIDTH, 230, 7), _Room(WIDTH, 290, 10)
_PANEL = _Room(WIDTH // 2, 140, 5, titled=True, dot=0.75)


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
    if plot.panels:
        drawings = [_drawing(panel, language, _PANEL) for panel in plot.panels]
    else:
        drawings = [_drawing(plot, language, _GRAPH_PAPER if plot.grid else _WHOLE)]
    row_height = max(drawing.height for drawing in drawings)
    places = [(i % 2 * _PANEL.width, i // 2 * row_height) for i in range(len(drawings))]
    template = environment(language).get_template("plot.svg")
    return Markup(
        template.render(
            plot=plot,
            drawings=zip(places, drawings, strict=True),
            width=WIDTH,
            height=places[-1][1] + row_height,
            inert=inert,
            size=lambda usual: round(usual * lettering, 1),
            fitting=fitting_size,
        )
    )


def _drawing(plot: Plot, language: Language, room: _Room) -> SimpleNamespace:
    """One frame and all that is in and around it, in pixels."""
    plot = _finite(plot)
    styles = line_styles(plot.curves, [group.label for group in plot.groups])
    legend = list(legend_entries(plot, styles, room.width))
    x_axis, y_axis = _x_axis(plot, room.width), _y_axis(plot, room.y_ticks)
    x_ticks, y_ticks = (_ticks(axis, language) if plot.numbered else [] for axis in (x_axis, y_axis))
    left = round(32 + text_width(max((label for _, label in y_ticks), key=len, default="")))
    right = max(10, round(text_width(x_ticks[-1][1]) / 2) + 2 if x_ticks else 0)
    top = 10 + (legend[-1].y + 6 if legend else 0) + 14 * room.titled
    frame = _Frame(x_axis, y_axis, left, top, room.width - left - right, room.height)
    x_size = 12.0
    if plot.boxes:
        x_ticks = [(place, box.label) for place, box in enumerate(plot.boxes, 1)]
        x_size = min(x_size, *(fitting_size(label, frame.width / len(x_ticks) - 4) for _, label in x_ticks))
    outliers = [(place, value) for place, box in enumerate(plot.boxes, 1) for value in box.outliers]
    dots = _dots(frame, (*plot.points, *outliers))
    radius = _radius(len(dots) + sum(len(group.points) for group in plot.groups)) * room.dot
    return SimpleNamespace(
        plot=plot,
        title=plot.caption if room.titled else "",
        frame=frame,
        width=room.width,
        height=top + frame.height + (46 if plot.numbered else 26),
        legend=legend,
        x_size=x_size,
        **_tick_marks(frame, x_ticks, y_ticks),
        fine_lines=_lines(frame, x_axis.between, y_axis.between),
        lines=_lines(frame, () if plot.bars else x_axis.ticks, y_axis.ticks) if plot.numbered else "",
        zero_lines=_lines(frame, [0], [0]) if plot.grid else "",
        curves=[(_path(frame, c.points), *style) for c, style in zip(plot.curves, styles, strict=True)],
        joins=_path(frame, plot.points) if plot.joined else "",
        bars=Markup("".join(_bar(frame, bar) for bar in plot.bars if bar.height)),
        boxes=[_box(frame, place, box) for place, box in enumerate(plot.boxes, 1)],
        circles=_circles(dots, round(radius, 1)),
        groups=[point_shapes(i, _dots(frame, group.points), radius) for i, group in enumerate(plot.groups)],
        notes=list(_notes(frame, plot)),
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
    lines = (plot.points, *(each.points for each in plot.curves), *(each.points for each in plot.groups))
    return [point[coordinate] for line in lines for point in line]


def _x_axis(plot: Plot, width: int) -> Axis:
    if plot.boxes:
        return Axis(0.4, len(plot.boxes) + 0.6, ())
    values = _values(plot, 0) + [edge for bar in plot.bars for edge in (bar.left, bar.right)]
    middles = [x for x, _ in plot.points] + [round((bar.left + bar.right) / 2, 9) for bar in plot.bars]
    whole = len(set(middles)) > 2 and all(x == round(x) for x in middles)
    numbered = whole and all(bar.right - bar.left <= 1 for bar in plot.bars)
    for most in (12 if plot.bars else 9, 6, 3):
        axis = fitted_axis(values, most, limits=plot.x_limits, grid=plot.grid and plot.grid[0], whole=whole)
        axis = axis if numbered else _at_edges(axis, plot.bars, most)
        if sum(text_width(label) + 12 for label in axis.labels()) < width - 80:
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


def _y_axis(plot: Plot, most_ticks: int) -> Axis:
    heights = [bar.height for bar in plot.bars]
    values, limits = _values(plot, 1) + heights + [0] * bool(heights), plot.y_limits
    values += [value for box in plot.boxes for value in (*box.whiskers, *box.outliers)]
    if heights and not limits and min(values) == 0:
        limits = 0, roomy(values)[1] * 1.06
    whole = bool(heights) and all(height == round(height) for height in heights)
    return fitted_axis(values, most_ticks, limits=limits, grid=plot.grid and plot.grid[1], whole=whole)


def _ticks(axis: Axis, language: Language) -> list[tuple[float, str]]:
    labels = (language.digits(label).replace("-", "−") for label in axis.labels())
    return list(zip(axis.ticks, labels, strict=True))


def _tick_marks(
    frame: _Frame, x_ticks: Sequence[tuple[float, str]], y_ticks: Sequence[tuple[float, str]]
) -> dict[str, str]:
    xs = [(frame.x(tick), escape(inert(label))) for tick, label in x_ticks]
    ys = [(frame.y(tick), escape(label)) for tick, label in y_ticks]
    return {
        "ticks": "".join([*(f"M{x} {frame.height}v4" for x, _ in xs), *(f"M0 {y}h-4" for y, _ in ys)]),
        "x_labels": Markup("".join(f'<text x="{x}" y="{frame.height + 18}">{text}</text>' for x, text in xs)),
        "y_labels": Markup("".join(f'<text x="-7" y="{y}" dy="4">{text}</text>' for y, text in ys)),
    }


def _bar(frame: _Frame, bar: Bar) -> str:
    outline = f"M{frame.x(bar.left)} {frame.y(0)}V{frame.y(bar.height)}H{frame.x(bar.right)}V{frame.y(0)}z"
    return f'<path d="{outline}" fill="#c3d6f0" stroke="#1d4f91" stroke-width=".8"/>\n'


def _lines(frame: _Frame, xs: Sequence[float], ys: Sequence[float]) -> str:
    upright = (f"M{frame.x(x)} 0V{frame.height}" for x in xs)
    return "".join([*upright, *(f"M0 {frame.y(y)}H{frame.width}" for y in ys)])


def _path(frame: _Frame, points: Sequence[Point]) -> str:
    return " ".join(f"{frame.x(x)},{frame.y(y)}" for x, y in points)


def _box(frame: _Frame, place: int, box: BoxAndWhiskers) -> tuple[str, str]:
    """The outline with its whiskers, and the median."""
    x, half = frame.x(place), round(min(frame.x(place + 0.3) - frame.x(place), 40))
    low, high, lower, median, upper = map(frame.y, (*box.whiskers, *box.quartiles))
    left = round(x - half, 1)
    whiskers = (f"M{x} {start}V{end}m{-half / 2} 0h{half}" for start, end in ((lower, low), (upper, high)))
    return f"M{left} {lower}V{upper}h{2 * half}V{lower}z{''.join(whiskers)}", f"M{left} {median}h{2 * half}"


def _radius(count: int) -> float:
    return 3.6 if count <= 40 else 2.8 if count <= 150 else 2


def _dots(frame: _Frame, points: Sequence[Point]) -> list[Point]:
    dots = [(frame.x(x), frame.y(y)) for x, y in points]
    dots = [(x, y) for x, y in dots if 0 <= x <= frame.width and 0 <= y <= frame.height]
    return dots if len(dots) < _CROWD else sorted({(2 * round(x / 2), 2 * round(y / 2)) for x, y in dots})


def _circles(dots: Sequence[Point], radius: float) -> Markup:
    size = f'r="{radius}"'
    return Markup("".join([f'<circle cx="{x}" cy="{y}" {size}/>' for x, y in dots]))


def _notes(frame: _Frame, plot: Plot) -> Iterator[tuple[float, float, str, float, str]]:
    """The labels of points and bars: place, anchor, size and text."""
    for (x, y), label in zip(plot.points, plot.point_labels, strict=False):
        if label:
            leftwards = frame.x(x) + 8 + text_width(label) > frame.width
            at = frame.x(x) + (-6 if leftwards else 6), frame.y(y) + (14 if frame.y(y) < 18 else -5)
            yield round(at[0], 1), round(at[1], 1), "end" if leftwards else "start", 12, label
    labelled = [bar for bar in plot.bars if bar.label]
    middles = sorted(frame.x((bar.left + bar.right) / 2) for bar in labelled)
    room = min((b - a for a, b in pairwise(middles)), default=frame.width)
    size = min(12, fitting_size(max((bar.label for bar in labelled), key=len, default=""), room))
    for bar in labelled:
        above = round(frame.y(max(bar.height, 0)) - 4, 1)
        yield frame.x((bar.left + bar.right) / 2), above, "middle", size, bar.label
