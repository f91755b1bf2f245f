"""What a student is handed: the data, the settings and the parts."""

import csv
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Handout:
    student: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    x0: float
    level: float
    alpha: float
    kinds: dict[str, str]  # by part, without the problem number

    @cached_property
    def groups(self) -> dict[float, list[float]]:
        """The values of y at each x."""
        groups: dict[float, list[float]] = {}
        for x, y in zip(self.x, self.y, strict=True):
            groups.setdefault(x, []).append(y)
        return groups


def read_handout(folder: Path) -> Handout:
    sheet = json.loads((folder / "sheet.json").read_bytes())
    (problem,) = sheet["problems"]
    settings = problem["settings"]
    _, *rows = csv.reader((folder / problem["data"]).read_text("utf-8-sig").splitlines())
    return Handout(
        student=sheet["student"],
        x=tuple(float(row[0]) for row in rows),
        y=tuple(float(row[1]) for row in rows),
        x0=settings.get("x0", 0.0),
        level=settings["level"],
        alpha=settings.get("alpha", 1 - settings["level"]),
        kinds={part["id"].partition(".")[2]: part["kind"] for part in problem["parts"]},
    )
