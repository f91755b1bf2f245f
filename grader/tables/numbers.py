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
_HUNDREDS = re.compile(r"-?[0-9]{3}")


class BadCell(ValueError):
    """Why a cell is no usable number, as the end of a sentence about it."""


@dataclass(frozen=True)
class Marks:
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


def plain_pattern(settled: dict[str, str]) -> re.Pattern[str]:
    """Cells that need nothing but a point for their mark, as nearly all of a long table do."""
    marks = "".join(mark for mark, meaning in settled.items() if meaning == ".")
    return re.compile(_PLAIN.pattern.replace(r"\.", f"[{marks}]" if marks else "(?!)"))


def marks_in(cells: Sequence[str]) -> Marks:
    decimal, grouping, hundreds = set(), set(), False
    for cell in {cell for cell in cells if not isinstance(cell, StoredNumber)}:
        cell = cell if cell.isascii() and "'" not in cell else cell.translate(_SIGNS)
        if _EITHER.fullmatch(cell):
            continue
        if match := _UNGROUPED.fullmatch(cell):
            decimal.add(match[1] or match[2])
            hundreds = hundreds or bool(_HUNDREDS.fullmatch(cell))
        elif match := _GROUPED.fullmatch(cell):
            grouping.add(match[1])
            decimal.add(match[2])
    return Marks(frozenset(decimal - {None}), frozenset(grouping), hundreds)


def meanings(own: Marks, other: Marks, separator: str) -> dict[str, str]:
    """What becomes of the mark in `1,234` and `1.234`: a point, or nothing. An unsettled one is left out."""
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


def plain_decimal(cell: str, settled: dict[str, str]) -> str:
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
