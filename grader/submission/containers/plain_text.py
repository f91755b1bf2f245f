"""`answers.txt`: one `label = answer` a line."""

import html
import re

from grader.submission.answers import Entry
from grader.submission.containers.identity import answer_file, check_length
from grader.submission.records import AnswerFile

SEPARATOR = re.compile("[=:＝：]")

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_FIRST_CELL = re.compile(r'(?:"[^"]*"|[^\s=:;,]*|[^\W\d]+ [^\W\d]+) ?[\t;,](?!\s*[=:])')
_STUDENT_WITHOUT_SIGN = re.compile(r"(student)\s+(?=\S*[\d@])(\S+)", re.IGNORECASE)
_BREAK = re.compile(r"<(?:br|/?(?:p|div|li|tr|h\d|pre))\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[/!]?[a-z][^<>]*>", re.IGNORECASE)


def read_lines(text: str) -> AnswerFile:
    check_length(text.count("\n"))
    lines = text.splitlines()  # also at the line separator that macOS editors can leave
    check_length(len(lines) - 1)
    entries, comments = [], []
    for number, typed in enumerate(lines, 1):
        line = typed.strip()
        if line.startswith("#"):
            comments.append(line[1:].strip())
        elif line:
            entries.append(entry_of(line, number))
    return answer_file(entries, comments)


def entry_of(line: str, number: int) -> Entry:
    if match := SEPARATOR.search(line):
        return Entry(line[: match.start()].strip(), line[match.end() :].strip(), number)
    if match := _STUDENT_WITHOUT_SIGN.fullmatch(line):
        return Entry(match[1], match[2], number)
    return Entry(line, "", number)


def unfenced(text: str) -> str:
    """Without the code fence of a paste from a chat or a README. Line numbers stay."""
    return _FENCE.sub("", text) if "```" in text else text


def looks_tabular(text: str) -> bool:
    """Cells under another name, as when Excel saves "Unicode text"."""
    lines = [line for line in text[:4000].split("\n")[:12] if line.strip() and not line.startswith("#")]
    return 2 * sum("=" not in line and bool(_FIRST_CELL.match(line)) for line in lines) > len(lines)


def from_html(page: str) -> str:
    # Canvas puts the assignment's title and the student's name above what was typed.
    body = re.split(r"</h1>|</head>", page, flags=re.IGNORECASE, maxsplit=2)[-1]
    return html.unescape(_TAG.sub("", _BREAK.sub("\n", body)))
