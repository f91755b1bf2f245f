"""What a data table and a roster are read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.common.frozen import FrozenMap


class Data(FrozenMap[tuple[str, ...]]):
    """Named columns. A number is a plain decimal (`-12.50`), so that it is exact and prints as given.

    `Data(x, y)` makes paired observations, and `Data.of({...})` any columns, also of levels.
    """

    value_type = tuple[str, ...]

    def __init__(self, x: tuple[str, ...], y: tuple[str, ...]) -> None:
        super().__init__(x=x, y=y)

    @property
    def x(self) -> tuple[str, ...]:
        return self["x"]

    @property
    def y(self) -> tuple[str, ...]:
        return self["y"]

    @property
    def rows(self) -> int:
        return len(next(iter(self.values()), ()))


@dataclass(frozen=True)
class DataFile:
    """Two columns of an instructor's table."""

    x_name: str
    y_name: str
    data: Data
    skipped_rows: tuple[int, ...] = ()  # the file's rows that were left out for a missing value
    foot_rows: tuple[int, ...] = ()  # totals, means and notes below the data, also left out


@dataclass(frozen=True)
class DataColumn:
    header: str  # as the file has it
    values: tuple[str, ...]  # plain decimals, or else levels as they are written
    is_numeric: bool


@dataclass(frozen=True)
class DataColumns:
    """Named columns of an instructor's table, with no value missing."""

    columns: Mapping[str, DataColumn]  # by the names that were asked for
    rows: tuple[int, ...]  # each observation's row in the file
    foot_rows: tuple[int, ...] = ()  # totals, means and notes below the data, left out


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    # Other ids that the roster gave, by kind, such as `canvas_id` or `moodle_participant`.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # The kind of alias that `id` is, if the roster said so.
    id_kind: str = field(default="", compare=False)
    group: str = ""
