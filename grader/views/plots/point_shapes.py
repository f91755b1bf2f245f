"""The marks of a group of points. Shapes differ as well as colours, for a black-and-white printer."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.models.exhibits import Point

GROUP_COLOURS = ("#1d4f91", "#b8480a", "#0a7a5c", "#8a3f9e", "#1c2430", "#8a6d00")

# A path around the current point, with the radius {r}, its double {d} and its negative {n}; and if filled.
_CIRCLE = "m{n} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0z"
_SHAPES = (
    (_CIRCLE, True),
    ("m{n} {r}h{d}l{n} -{d}z", False),  # a triangle
    ("m{n} {n}h{d}v{d}h-{d}z", False),  # a square
    ("m{n} {n}l{d} {d}m0 -{d}l-{d} {d}", False),  # a cross
    ("m0 {n}l{r} {r}l{n} {r}l{n} {n}z", True),  # a diamond
    (_CIRCLE, False),
)


class PointShapes(NamedTuple):
    path: str
    colour: str
    fill: str


def point_shapes(group: int, dots: Sequence[Point], radius: float) -> PointShapes:
    """`group` counts from 0."""
    shape, filled = _SHAPES[group % len(_SHAPES)]
    colour = GROUP_COLOURS[group % len(GROUP_COLOURS)]
    r = round(radius * (0.85 if filled else 1.05), 1)
    around = shape.format(r=r, d=2 * r, n=-r)
    return PointShapes("".join(f"M{x} {y}{around}" for x, y in dots), colour, colour if filled else "none")
