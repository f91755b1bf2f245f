"""What a student is handed: sheet.html, sheet.json and the data file of a sheet with one problem."""

import csv
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from pathlib import Path
from typing import Any

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"

Rows = tuple[tuple[str, ...], ...]


class Unclear(Exception):
    """The sheet does not say what a student needs."""


@dataclass(frozen=True)
class Handout:
    student: str
    kinds: dict[str, str]  # by part, without the problem's number
    settings: dict[str, Any]
    header: tuple[str, ...] = ()
    rows: Rows = ()  # as printed
    options: dict[str, list[str]] = field(default_factory=dict)
    html: str = ""
    with_software: bool = False

    def column(self, which: int | str) -> tuple[float, ...]:
        at = self.header.index(which) if isinstance(which, str) else which
        return tuple(float(row[at]) for row in self.rows)

    @cached_property
    def x(self) -> tuple[float, ...]:
        return self.column(0)

    @cached_property
    def y(self) -> tuple[float, ...]:
        return self.column(1)

    @cached_property
    def groups(self) -> dict[str, list[float]]:
        """The second column's values for each value of the first."""
        groups: dict[str, list[float]] = {}
        for row, y in zip(self.rows, self.y, strict=True):
            groups.setdefault(repr(float(row[0])) if is_number(row[0]) else row[0], []).append(y)
        return groups

    @cached_property
    def text(self) -> str:
        return plain(self.html)

    @cached_property
    def table_rows(self) -> list[list[str]]:
        """The rows of all the problem's tables."""
        rows = re.findall(r"<tr\b.*?</tr>", self.html, re.S)
        return [[plain(cell) for cell in re.findall(r"<t[dh]\b.*?</t[dh]>", row, re.S)] for row in rows]

    def row(self, start: str) -> list[str]:
        """The cells after the one that begins so, in the first table row that has it first."""
        for first, *rest in self.table_rows:
            if first.startswith(start):
                return rest
        raise Unclear(f"no table has a row {start!r}")

    def question(self, part: str) -> str:
        for block in re.split(r'<\w+ class="part[ "]', self.html)[1:]:
            if f'name="1.{part}"' in block:
                return plain(re.split("</label>|</legend>", block)[0].partition("</span>")[2])
        raise Unclear(f"there is no question {part}")

    def find(self, pattern: str, part: str | None = None) -> list[float]:
        """The numbers at each # of a regular expression, in one question or anywhere in the problem."""
        found = re.search(pattern.replace("#", f"({NUMBER})"), self.question(part) if part else self.text)
        if not found:
            raise Unclear(f"{part or 'the problem'} does not say {pattern!r}")
        return [float(number) for number in found.groups()]

    def option(self, part: str, pattern: str) -> int:
        """The position of the one option in which a regular expression is found."""
        found = [at for at, option in enumerate(self.options[part]) if re.search(pattern, option)]
        if len(found) != 1:
            raise Unclear(f"{len(found)} options of {part} say {pattern!r}: {self.options[part]}")
        return found[0]


def is_number(text: str) -> bool:
    return bool(re.fullmatch(NUMBER, text))


def plain(html: str) -> str:
    """The words, with an ordinary minus and without the invisible signs of MathML."""
    text = unescape(re.sub(r"<[^>]+>", "", re.sub(r"</(p|t[dh])>", " ", html)))
    return re.sub("[\u2061-\u2064]", "", text).replace("−", "-").replace("\xa0", " ").strip()


def read_handout(folder: Path) -> Handout:
    sheet = json.loads((folder / "sheet.json").read_bytes())
    (problem,) = sheet["problems"]
    page = (folder / "sheet.html").read_text("utf-8")
    start = page.index('aria-labelledby="problem-1"')
    lines = (folder / problem["data"]).read_text("utf-8-sig").splitlines() if problem["data"] else [""]
    header, *rows = map(tuple, csv.reader(lines))
    parts = {part["id"].partition(".")[2]: part for part in problem["parts"]}
    return Handout(
        student=sheet["student"],
        kinds={name: part["kind"] for name, part in parts.items()},
        settings=problem["settings"],
        header=header,
        rows=tuple(rows),
        options={name: part["options"] for name, part in parts.items()},
        html=page[page.index(">", start) + 1 : page.index("</section>", start)],
        with_software="round nothing" in page,
    )
