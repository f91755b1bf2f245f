"""An answer file in plain text: one `label = answer` a line, and prose between `<<<` and `>>>`."""

import html
import re
from collections.abc import Iterator

from grader.common import limits
from grader.submission.answers import Entry
from grader.submission.containers.identity import answer_file, check_length
from grader.submission.numbering import PART_LABEL
from grader.submission.records import AnswerFile

SEPARATOR = re.compile("[=:＝：]")
OPENER = re.compile(r"^([^\n#=:]{1,100})[=:][^\S\n]*+(<{3,}+)(?! *[\d.,e-]+$)", re.MULTILINE)

_FENCE = re.compile(r"```\w*|>{3,}")  # of a paste from a chat, or left over from prose
_LINE_END = re.compile("[\n\v\f\x85\u2028\u2029]")  # macOS editors can leave the last two
_FIRST_CELL = re.compile(r'(?:"[^"]*"|[^\s=:;,]*|[^\W\d]+ [^\W\d]+|\d+ \(?\w\)) ?[\t;,](?!\s*[=:])')
_LABEL_AND_SIGN = re.compile(r'[^\t;,"]*[=:]')
_STUDENT_WITHOUT_SIGN = re.compile(r"(student)\s+(?=\S*[\d@])(\S+)", re.IGNORECASE)
_BLOCK_TAG = r"</?(?:p|div|li|ul|ol|tr|h\d|pre)\b[^<>]*+>"
_BREAK = re.compile(rf"(?:<br\b[^<>]*+>\s*+)?(?:{_BLOCK_TAG}\s*+)++|<br\b[^<>]*+>\n?", re.IGNORECASE)
_EMPTY_PARAGRAPH = re.compile(r"<(p|div)\b[^<>]*+>(?:<br\b[^<>]*+>)?</\1>", re.IGNORECASE)
_TAG = re.compile(r"<[/!]?[a-z][^<>]*>", re.IGNORECASE)


def read_lines(text: str) -> AnswerFile:
    entries, comments = [], []
    for count, (number, label, typed) in enumerate(_lines(text)):
        check_length(count)
        if label is not None:
            entries.append(Entry(label, typed, number))
        elif typed.startswith("#"):
            comments.append(typed[1:].strip())
        elif typed and not _FENCE.fullmatch(typed):
            entries.append(entry_of(typed, number))
    return answer_file(entries, comments)


def _lines(text: str) -> Iterator[tuple[int, str | None, str]]:
    """Each line's number and text. A fenced answer comes whole, with its label."""
    number = 1
    for label, piece in _pieces(text):
        if label is None:
            lines = _LINE_END.split(piece, limits.ANSWER_LINES + 1)
            yield from ((number + offset, None, line.strip()) for offset, line in enumerate(lines))
            number += len(lines) - 1
        else:
            yield number, label, piece.strip()
            number += piece.count("\n")


def _pieces(text: str) -> Iterator[tuple[str | None, str]]:
    """Each fenced answer with its label, and the ordinary lines between them with none."""
    start = position = 0
    while opener := OPENER.search(text, position):
        position, width = opener.end(), len(opener[2])
        # A fence that was deleted must not take the next written answer with it.
        end = re.compile(
            rf"(?<!>)(>{{{width}}})[^\S\n]*+$|^[^\n#=:]{{1,100}}[=:] *+<{{{width}}} *$", re.MULTILINE
        )
        closer = end.search(text, position)
        if closer is None:
            break
        if closer[1]:
            yield None, text[start : opener.start()]
            yield opener[1].strip(), text[position : closer.start()]
            start = position = closer.end()
        else:
            position = closer.start()
    yield None, text[start:]


def entry_of(line: str, number: int) -> Entry:
    if match := SEPARATOR.search(line):
        text = line[match.end() :].strip()
        # What follows a fence that is never closed is read like prose with no fence.
        text = "" if re.fullmatch("<{3,}", text) else text
        return Entry(line[: match.start()].strip(), text, number, whole_line=line)
    if match := _STUDENT_WITHOUT_SIGN.fullmatch(line):
        return Entry(match[1], match[2], number)
    return Entry(line, "", number, whole_line=line)


def without_code_fence(text: str) -> str:
    """Without the fence around a paste from a chat or a README. Line numbers stay."""
    found = re.fullmatch(r"(\s*+)```\w*+[ \t]*+(\n.*\n)```\s*+", text, re.DOTALL)
    return found[1] + found[2] if found else text


def looks_tabular(text: str) -> bool:
    """Cells under another name, as when Excel saves "Unicode text"."""
    lines = [line for line in text[:4000].split("\n")[:12] if line.strip() and not line.startswith("#")]
    # Prose has commas too, so what follows a part's line counts only where it starts with a label.
    first = next((i for i, line in enumerate(lines) if PART_LABEL.match(line)), len(lines))
    lines = [line for i, line in enumerate(lines) if i <= first or PART_LABEL.match(line)]
    return 2 * sum(not _LABEL_AND_SIGN.match(line) and bool(_FIRST_CELL.match(line)) for line in lines) > len(
        lines
    )


def from_html(page: str, *, titled: bool) -> str:
    """`titled` pages are Canvas's, which put the assignment and the student's name above what was typed."""
    body = re.split("</head>", page, flags=re.IGNORECASE, maxsplit=1)[-1]
    body = re.split("</h1>", body, flags=re.IGNORECASE, maxsplit=1)[-1] if titled else body
    body = _BREAK.sub("\n", _EMPTY_PARAGRAPH.sub("<p><i></p>", body))
    return html.unescape(_TAG.sub("", body)).removeprefix("\n")
