"""What a data table and a roster are read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Data:
    """Paired observations as plain decimals (`-12.50`), so that they are exact and print as given."""

    x: tuple[str, ...]
    y: tuple[str, ...]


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
