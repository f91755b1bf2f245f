"""An answer that a person will read. Nothing in it is interpreted."""

from grader.common import limits
from grader.language import Message
from grader.submission.answers import Blank, Unreadable, WrittenText
from grader.tables.delimited import with_plain_line_ends


def read_prose(typed: str) -> WrittenText | Blank | Unreadable:
    text = with_plain_line_ends(typed).strip()
    if len(text) > limits.WRITTEN_LENGTH:
        return Unreadable(
            Message("An answer may be at most {limit} characters long.", limit=limits.WRITTEN_LENGTH)
        )
    return WrittenText(text) if text else Blank()
