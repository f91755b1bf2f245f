"""`overrides.csv`: scores that the instructor sets, which survive every regrade."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.common.errors import GraderError, nearest
from grader.tables.files import read_grids
from grader.tables.grid import Row

FILE = "overrides.csv"
COLUMNS = ("student", "part", "score", "note")
TOTAL = ""


@dataclass(frozen=True)
class Override:
    score: float
    note: str
    place: str  # for messages


def load_overrides(folder: Path, students: Iterable[str]) -> dict[str, dict[str, Override]]:
    """By student, then by part id or `TOTAL`."""
    path = folder / FILE
    rows, separator = _rows(path)
    if not rows:
        return {}
    header = rows.pop(0)
    columns = [cell.lower() for cell in header.cells]
    if not set(COLUMNS[:3]) <= set(columns):
        raise GraderError(f"{path}: the first row must be the header `{','.join(COLUMNS)}`.")
    known = {student.casefold(): student for student in students}
    found: dict[str, dict[str, Override]] = {}
    for row in rows:
        place = f"{path}, line {row.number}"
        if separator == ",":
            _refuse_decimal_comma(row, columns.index("score"), place)
        written, part, score, note = _cells(row, columns, place)
        if written.casefold() not in known:
            raise not_a_student(place, written, known.values())
        own = found.setdefault(known[written.casefold()], {})
        if part in own and own[part].score != score:
            raise GraderError(
                f"{place}: this score was already set, differently ({own[part].place}). Keep one."
            )
        own[part] = Override(score, note, place)
    return found


def has_overrides(folder: Path) -> bool:
    return len(_rows(folder / FILE)[0]) > 1


def not_a_student(place: str, written: str, students: Iterable[str]) -> GraderError:
    return GraderError(f"{place}: `{written}` is not a student here.{_perhaps(written, students)}")


def check_overrides(overrides: Mapping[str, Override], max_scores: Mapping[str, float], total: float) -> None:
    for part, override in overrides.items():
        if part != TOTAL and part not in max_scores:
            raise GraderError(
                f"{override.place}: the sheet has no part `{part}`.{_perhaps(part, max_scores)}"
            )
        most = max_scores.get(part, total)
        if override.score > most + 1e-4:
            raise GraderError(
                f"{override.place}: {override.score:g} is more than the {most:g} that can be earned."
            )


def _rows(path: Path) -> tuple[list[Row], str]:
    """Without the comments, and the separator of their cells."""
    if not path.exists() or not path.read_bytes().strip():
        return [], ""
    grid = read_grids(path)[0]
    return [row for row in grid.rows if not row.cell(0).startswith("#")], grid.separator


def _refuse_decimal_comma(row: Row, column: int, place: str) -> None:
    whole, decimals = row.cell(column), row.cell(column + 1)
    if whole.isdecimal() and decimals.isdecimal():
        raise GraderError(
            f"{place}: `{whole},{decimals}` could be one score or a score and a note. "
            f"Write {whole}.{decimals}, or put a word in the note."
        )


def _cells(row: Row, columns: list[str], place: str) -> tuple[str, str, float, str]:
    student, part, score, note = (
        row.cell(columns.index(name)) if name in columns else "" for name in COLUMNS
    )
    surplus = row.cells[len(columns) :]
    if not score:
        raise GraderError(f"{place}: the score is empty. Give the points, or delete the row.")
    if not re.fullmatch(r"\d+([.,]\d+)?|[.,]\d+", score):
        raise GraderError(f"{place}: the score `{score}` is not a number of points.")
    return student, part.lower(), float(score.replace(",", ".")), ", ".join(filter(None, [note, *surplus]))


def _perhaps(word: str, known: Iterable[str]) -> str:
    match = nearest(word, known)
    return f" Did you mean `{match}`?" if match else ""
