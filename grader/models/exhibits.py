"""What a problem shows, in a form that any view can draw. Every string is plain text, already translated."""

from dataclasses import dataclass

from grader.formulas.prose import Prose

Point = tuple[float, float]


@dataclass(frozen=True)
class DataTable:
    """The student's data, which the handout also holds as a file."""

    headings: tuple[str, ...]  # with units
    symbols: tuple[str, ...]  # what the questions call each column: x and y, or its name in the model
    columns: tuple[str, ...]  # the file's header
    rows: tuple[tuple[str, ...], ...]  # with the language's decimal mark
    printed: bool  # False for a table that is too long to print, and is only downloaded

    @property
    def labelled(self) -> list[tuple[str, str]]:
        """Each heading with its symbol, unless that would only repeat it."""
        return [
            (heading, symbol * (symbol != heading))
            for heading, symbol in zip(self.headings, self.symbols, strict=True)
        ]


@dataclass(frozen=True)
class CellToFill:
    """A cell that the student fills in."""

    part: str  # without the problem's number


@dataclass(frozen=True)
class Table:
    caption: str
    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose | CellToFill, ...], ...]  # each starts with its label


@dataclass(frozen=True)
class Listing:
    """A program's output, in a fixed-width font."""

    caption: str
    text: str


@dataclass(frozen=True)
class Curve:
    points: tuple[Point, ...]
    label: str = ""  # for the legend
    dashed: bool = False


@dataclass(frozen=True)
class Bar:
    left: float
    right: float
    height: float
    label: str = ""  # printed above it


@dataclass(frozen=True)
class Group:
    """Points with a colour and a shape of their own."""

    label: str  # for the legend
    points: tuple[Point, ...]


@dataclass(frozen=True)
class BoxAndWhiskers:
    """One box of a box plot."""

    label: str  # under it
    whiskers: Point
    quartiles: tuple[float, float, float]
    outliers: tuple[float, ...] = ()


@dataclass(frozen=True)
class Plot:
    caption: str
    description: str  # for a screen reader; it must not give an answer away
    x_label: str
    y_label: str
    points: tuple[Point, ...] = ()
    point_labels: tuple[str, ...] = ()  # one for each point, empty for none
    curves: tuple[Curve, ...] = ()
    bars: tuple[Bar, ...] = ()
    x_limits: Point | None = None  # by default, wide enough for everything
    y_limits: Point | None = None
    grid: Point | None = None  # the spacing of grid lines in x and y, for reading values off
    groups: tuple[Group, ...] = ()
    boxes: tuple[BoxAndWhiskers, ...] = ()  # upright, side by side
    joined: bool = False  # a thin line leads from each point to the next
    numbered: bool = True  # whether the axes have ticks
    panels: tuple["Plot", ...] = ()  # small plots, two abreast, in place of anything else


Shown = DataTable | Table | Listing | Plot
