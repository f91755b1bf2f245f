"""`sheet.json`: the public outline of one student's sheet. It holds no key.

It is all that reading an answer file needs, so this module stays quick to import.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from grader.assignment.part_labels import part_labels
from grader.common.errors import GraderError
from grader.formulas.spellings import Spellings, as_table, built_in, from_table
from grader.language import Notation

FORMAT = 1

PartKind = Literal[
    "number", "p-value", "interval", "line", "decision", "choice", "multiple-choice", "formula", "written"
]
Scale = Literal["plain", "share", "percent"]


@dataclass(frozen=True)
class SheetPart:
    id: str  # `1.b1`, or `1.residual.3` for one row
    kind: PartKind
    points: float
    scale: Scale = "plain"  # a share (R²) lies in 0..1; a percent (C.V.) is asked for in per cent
    options: tuple[str, ...] = ()  # as shown, lettered a, b, ...; for a decision: reject, do not reject
    symbols: tuple[str, ...] = ()  # the names that a typed formula may use


@dataclass(frozen=True)
class SheetProblem:
    number: int
    data: str | None  # the data file, unless the problem withholds its data
    settings: Mapping[str, float | str]
    parts: tuple[SheetPart, ...]
    x_names: tuple[str, ...] = ()  # what the sheet calls x, for reading a fitted line
    y_names: tuple[str, ...] = ()
    # Only those that differ from the usual book's, which is all that `check` has.
    own_spellings: Spellings = field(default_factory=dict)

    @cached_property
    def spellings(self) -> Spellings:
        return {**built_in(), **self.own_spellings} if self.own_spellings else built_in()


@dataclass(frozen=True)
class Sheet:
    student: str
    problems: tuple[SheetProblem, ...]
    code: str = ""  # four characters for the assignment, a dash, and four for the student
    title: str = ""
    language: str = "en"
    notation: Notation = "b0-b1"

    @property
    def parts(self) -> tuple[SheetPart, ...]:
        return tuple(part for problem in self.problems for part in problem.parts)

    @property
    def labels(self) -> dict[str, str]:
        """What the pages call each part, by its id."""
        return part_labels(part.id for part in self.parts)


def sheet_json(sheet: Sheet) -> str:
    return json.dumps({"format": FORMAT, **_as_json(sheet)}, ensure_ascii=False, default=_as_json) + "\n"


def _as_json(item: Sheet | SheetProblem | SheetPart) -> dict[str, Any]:
    written = {name: getattr(item, name) for name in item.__dataclass_fields__ if name != "own_spellings"}
    return written | spelling_tables(item) if isinstance(item, SheetProblem) else written


def spelling_tables(problem: SheetProblem) -> dict[str, Any]:
    tables = {name: as_table(spelling) for name, spelling in problem.own_spellings.items()}
    return {"spellings": tables} if tables else {}


def spellings_in(fields: Mapping[str, Any]) -> Spellings:
    """From a file that a student may have edited."""
    spellings = {name: from_table(table) for name, table in fields.get("spellings", {}).items()}
    for spelling in spellings.values():
        texts = (spelling.labels, spelling.labels_ab, spelling.statistic, spelling.typed, spelling.typed_ab)
        if not all(isinstance(text, str) for text in (*texts, spelling.of, *spelling.coefficients)):
            raise TypeError(spelling)
    return spellings


def load_sheet(path: Path) -> Sheet:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") > FORMAT:
            raise GraderError(f"{path} was written by a newer grader. Upgrade to read it.")
        return Sheet(**fields | {"problems": tuple(map(_problem, fields["problems"]))})
    except (ValueError, KeyError, TypeError, AttributeError):
        raise GraderError(f"{path} is damaged. Fetch it again from your handout.") from None


def _problem(fields: dict[str, Any]) -> SheetProblem:
    parts = tuple(SheetPart(**_tupled(part)) for part in fields["parts"])
    known = {name: value for name, value in fields.items() if name != "spellings"}
    return SheetProblem(**_tupled(known | {"parts": parts, "own_spellings": spellings_in(fields)}))


def _tupled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}
