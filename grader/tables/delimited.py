"""Text whose cells are parted by commas, semicolons or tabs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from grader.common import limits
from grader.language import Message
from grader.tables.grid import Grid, Row, UnreadableFile, check_extent

SAMPLE_CHARACTERS = 64_000
QUOTED_CELL = r'(?:^|(?<=[\t;,])) *+"(?:[^"]++|"")*+" *+(?=[\t;,]|$)'

_HINT = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_FENCE = re.compile(rf"({QUOTED_CELL})|^```\w*$", re.MULTILINE)


def read_delimited(text: str, *, spaces: bool = False) -> Grid:
    """`spaces` also allows columns that only spaces part, as R prints them."""
    text = with_plain_line_ends(text)
    separator = find_separator(text, spaces=spaces)
    rows = [Row(number, [cell.strip() for cell in cells]) for number, cells in split(text, separator)]
    return Grid([row for row in rows if any(row.cells)], separator)


def refuse_zeros(text: str) -> None:
    """A crash while saving or copying leaves zeros in place of some of the file."""
    if "\0\0" in text:
        raise UnreadableFile(
            Message("The file is damaged: part of it was lost when it was saved or copied. Save it again.")
        )


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def find_separator(text: str, *, spaces: bool = False) -> str:
    """The one that gives the most rows of equal width. A comma loses a tie, as it may be a decimal mark."""
    if hint := _HINT.match(text):
        return hint[1]
    lines = [line for line in _QUOTED.sub("q", text)[:SAMPLE_CHARACTERS].split("\n") if line.strip()]
    widths = {mark: Counter(line.count(mark) for line in lines) for mark in "\t;,"}
    if spaces:
        widths[" "] = Counter(len(line.split()) - 1 for line in lines if not re.search("[,;] |[\t;]", line))
    agreeing = {
        mark: max((rows for width, rows in counts.items() if width), default=0)
        for mark, counts in widths.items()
    }
    return max(agreeing, key=agreeing.__getitem__)


def extent(text: str, separator: str) -> tuple[int, int]:
    """The rows below the first, and about how many cells. A line break in a quoted cell starts no row."""
    bare = re.sub(QUOTED_CELL, "q", text, flags=re.MULTILINE) if '"' in text else text
    rows = bare.count("\n") - bare.endswith("\n")
    return rows, bare.count(separator) + rows + 1


def split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells as typed."""
    rows, cells = extent(text, separator)
    check_extent(rows, rows if separator == " " else cells)
    text = _HINT.sub("\n", text, 1) if _HINT.match(text) else text
    text = text.replace("\0", "")
    if "```" in text:
        text = _FENCE.sub(r"\1", text)
    if separator == " ":
        text = re.sub(" +", " ", text).replace(" \n", "\n").replace("\n ", "\n").strip(" ")
        check_extent(0, text.count(" ") + rows)
    elif '"' in text:
        # Spaces around a quoted cell would make its quotes part of the text.
        mark = re.escape(separator)
        text = re.sub(rf'(?m)(?:^|(?<={mark})) *+("(?:[^"]++|"")*+") *+(?={mark}|$)', r"\1", text)
    csv.field_size_limit(limits.TABLE_FILE_BYTES)  # so that one long answer costs no other
    # Strict, because an unclosed quote would otherwise swallow the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
    number = 1
    try:
        for typed in reader:
            yield number, typed
            number = reader.line_num + 1
    except csv.Error:
        raise UnreadableFile(Message("Line {line} has a stray quotation mark.", line=number)) from None
