"""Turning a table's cells into plain decimals, without ever guessing what a comma or a point means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from grader.common import limits
from grader.tables.grid import StoredDate, StoredNumber

MISSING = frozenset(
    ["", ".", "..", "-", "--", "–", "—", "?", "*", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none"]
) | {"missing", "mangler", "saknas", "#i/t", "#saknas!"}

_SIGNS = str.maketrans("０１２３４５６７８９．，－−–\xa0\u202f\u2009'’", "0123456789.,---     ")
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")
_UNGROUPED = re.compile(r"[-+]?(?:[0-9]+(?:([.,])[0-9]*)?|([.,])[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([ .,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)([.,])[0-9]+)?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
# These three search a column, with a cell on each line.
_NOT_EITHER = r"(?m)^(?![-+]?[1-9][0-9]?[0-9]?[.,][0-9][0-9][0-9]$)"
_SHOWS_DECIMAL = _NOT_EITHER + r"(?=.*[0-9])[-+]?[0-9]*[{}][0-9]*(?:[eE][-+]?[0-9]+)?$"
_SHOWS_GROUPING = re.compile(rf"{_NOT_EITHER}{_GROUPED.pattern}$")
_HUNDREDS = re.compile(r"(?m)^-?[0-9]{3}$")


class BadCell(ValueError):
    """Why a cell is no usable number, as the end of a sentence about it."""


@dataclass(frozen=True)
class Punctuation:
    """What some cells show beyond doubt about commas and points."""

    decimal: frozenset[str] = frozenset()
    grouping: frozenset[str] = frozenset()
    hundreds: bool = False  # whole numbers such as 987, beside which 1,234 looks like thousands


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    if _PLAIN.fullmatch(cell):
        return True
    cell = cell.translate(_SIGNS)
    return bool(_UNGROUPED.fullmatch(cell) or _GROUPED.fullmatch(cell))


def rough_values(cells: Sequence[str]) -> list[float]:
    """The numbers among the cells, for comparing rows. A lone comma or point is taken as a decimal mark."""
    if all_plain(cells, "."):
        return list(map(float, cells))
    return [_rough_value(cell) for cell in cells if is_number(cell)]


def _rough_value(cell: str) -> float:
    text = cell.translate(_SIGNS)
    if not _UNGROUPED.fullmatch(text) and (match := _GROUPED.fullmatch(text)):
        text = text.replace(match[1], "")
    return float(text.replace(",", "."))


def all_plain(cells: Sequence[str], marks: str) -> bool:
    """Whether every cell needs at most a point for its mark, as in nearly every long table."""
    number = _PLAIN.pattern.replace(r"\.", f"[{marks}]" if marks else "(?!)")
    lines = "\n".join(cells)
    return lines.count("\n") < len(cells) and bool(re.fullmatch(rf"(?:{number}\n)*+", lines + "\n"))


def punctuation_of(cells: Sequence[str]) -> Punctuation:
    typed = [cell for cell in cells if type(cell) is str]
    lines = "\n".join(typed).translate(_SIGNS)
    decimal = {mark for mark in ".," if mark in lines and re.search(_SHOWS_DECIMAL.format(mark), lines)}
    grouped = [] if all_plain(typed, ".,") else _SHOWS_GROUPING.findall(lines)
    return Punctuation(
        frozenset(decimal | {mark for _, mark in grouped if mark}),
        frozenset(mark for mark, _ in grouped),
        bool(_HUNDREDS.search(lines)),
    )


def meanings(own: Punctuation, table: Sequence[Punctuation], separator: str) -> dict[str, str]:
    """What becomes of the mark in `1,234` and `1.234`: a point, or nothing. An unsettled one is left out."""
    other = Punctuation(
        frozenset(mark for marks in table for mark in marks.decimal),
        frozenset(mark for marks in table for mark in marks.grouping),
    )
    settled: dict[str, str] = {}
    for marks in other, own:
        settled |= dict.fromkeys(marks.decimal - marks.grouping, ".")
        settled |= dict.fromkeys(marks.grouping - marks.decimal, "")
    shown = own.decimal | other.decimal
    # Spreadsheets part cells by semicolons where the comma is the decimal mark.
    if separator == ";" and "." not in shown and not own.hundreds:
        settled.setdefault(",", ".")
    if "," not in shown and not (separator == ";" and own.hundreds):
        settled.setdefault(".", ".")
    return settled


def read_decimal(cell: str, settled: dict[str, str]) -> str:
    if isinstance(cell, StoredDate):
        raise BadCell("is a date or a time. Format the column as numbers and type the value again")
    if len(cell) > limits.EXPRESSION_LENGTH:
        raise BadCell(f"is longer than the limit of {limits.EXPRESSION_LENGTH} characters")
    text = cell if cell.isascii() and "'" not in cell else cell.translate(_SIGNS)
    if not isinstance(cell, StoredNumber) and (match := _EITHER.fullmatch(text)):
        if match[1] not in settled:
            readings = f"{text.replace(match[1], '.')} or {text.replace(match[1], '')}"
            raise BadCell(f"could be {readings}. Use one decimal mark and no thousands separators")
        return text.replace(match[1], settled[match[1]]).lstrip("+")
    if not _UNGROUPED.fullmatch(text):
        if not (match := _GROUPED.fullmatch(text)):
            raise BadCell("is not a number. Correct it, or leave the cell empty if the value is missing")
        text = text.replace(match[1], "")
    text = text.replace(",", ".")
    if _PLAIN.fullmatch(text):
        return text
    if abs(int(text.lower().partition("e")[2] or 0)) > limits.EXPONENT:
        raise BadCell(f"has an exponent past the limit of {limits.EXPONENT}")
    return f"{Decimal(text):f}"
