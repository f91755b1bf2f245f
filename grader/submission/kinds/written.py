"""An answer that a person will read. Nothing in it is interpreted."""

from grader.common import limits
from grader.language import Message
from grader.submission.answers import Blank, Unreadable, WrittenText


def read_prose(typed: str) -> WrittenText | Blank | Unreadable:
    text = typed.replace("\r\n", "\n").replace("\r", "\n").strip()
    if len(text) > limits.WRITTEN_LENGTH:
        return Unreadable(
            Message("An answer may be at most {limit} characters long.", limit=limits.WRITTEN_LENGTH)
        )
    return WrittenText(text) if text else Blank()
