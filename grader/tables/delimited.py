"""Text whose cells are parted by commas, semicolons or tabs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from grader.language import Message
from grader.tables.grid import Grid, Row, UnreadableFile, check_extent

SAMPLE_CHARACTERS = 64_000

_HINT = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def read_delimited(text: str, *, spaces: bool = False) -> Grid:
    """`spaces` also allows columns that only spaces part, as R prints them."""
    text = with_plain_line_ends(text)
    separator = find_separator(text, spaces=spaces)
    rows = [Row(number, [cell.strip() for cell in cells]) for number, cells in split(text, separator)]
    return Grid([row for row in rows if any(row.cells)], separator)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def find_separator(text: str, *, spaces: bool = False) -> str:
    """The one that gives the most rows of equal width. A comma loses a tie, as it may be a decimal mark."""
    if hint := _HINT.match(text):
        return hint[1]
    lines = [line for line in _QUOTED.sub("q", text[:SAMPLE_CHARACTERS]).split("\n") if line.strip()]
    widths = {mark: Counter(line.count(mark) for line in lines) for mark in "\t;,"}
    if spaces:
        widths[" "] = Counter(len(line.split()) - 1 for line in lines if not re.search("[,;] |[\t;]", line))
    agreeing = {
        mark: max((rows for width, rows in counts.items() if width), default=0)
        for mark, counts in widths.items()
    }
    return max(agreeing, key=agreeing.__getitem__)


def split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells as typed."""
    lines = text.count("\n") + (not text.endswith("\n"))
    check_extent(lines - 1, text.count(separator) + lines if separator != " " else lines)
    text = _FENCE.sub("", _HINT.sub("\n", text, 1) if _HINT.match(text) else text).replace("\0", "")
    if separator == " ":
        text = re.sub(" +", " ", text).replace(" \n", "\n").replace("\n ", "\n").strip(" ")
        check_extent(0, text.count(" ") + lines)
    elif '"' in text:
        # Spaces around a quoted cell would make its quotes part of the text.
        mark = re.escape(separator)
        text = re.sub(rf'(?m)(?:^|(?<={mark})) *+("(?:[^"]++|"")*+") *+(?={mark}|$)', r"\1", text)
    # Strict, because an unclosed quote would otherwise swallow the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise UnreadableFile(
            Message("Line {line} has a stray quotation mark or a cell that is too long.", line=number)
        ) from None
