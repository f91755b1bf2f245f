"""Answers that an R or Python script wrote as JSON."""

import json
import re
from collections.abc import Iterator

from grader.common import limits
from grader.language import Message
from grader.submission.answers import Entry
from grader.submission.containers.identity import answer_file
from grader.submission.records import AnswerFile
from grader.tables.grid import StoredNumber, UnreadableFile

# A comment or a last comma, as in JSON that was edited by hand. Strings are matched to be kept.
_BY_HAND = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|(?://|#).*|,(?=\s*+[\]}])')


class Members(tuple[tuple[str, object], ...]):
    """An object as written, so that a label given twice is not lost."""


def read_json(text: str) -> list[AnswerFile]:
    if text.count(",") + text.count("[") + text.count("{") > limits.JSON_VALUES:
        raise UnreadableFile(
            Message("The file has more values than the limit of {limit}.", limit=limits.JSON_VALUES)
        )
    try:
        # Numbers stay text: 0.2700 has four figures, and 1e999999 costs nothing.
        content = json.loads(
            _BY_HAND.sub(lambda found: found[1] or "", text),
            object_pairs_hook=Members,
            parse_float=StoredNumber,
            parse_int=StoredNumber,
            parse_constant=str,
            strict=False,
        )
        objects = content if isinstance(content, list) else [content]
        if objects and all(isinstance(members, Members) for members in objects):
            return [answer_file(_entries(members)) for members in objects]
    except json.JSONDecodeError as error:
        raise UnreadableFile(
            Message(
                "This is not valid JSON: see line {line}, column {column}.",
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except RecursionError:
        pass
    raise UnreadableFile(Message("The JSON must be one flat object, with a label for each answer."))


def _entries(members: Members, prefix: str = "") -> Iterator[Entry]:
    for label, value in members:
        value = _unboxed(value)
        if isinstance(value, Members) and len(prefix) < 30:
            yield from _entries(value, "" if label.lower() == "answers" else f"{prefix}{label[:30]}.")
        else:
            yield _entry(prefix + label.strip(), value)


def _unboxed(value: object) -> object:
    """R writes every single value as a list of one, and a missing one as `{}`."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return None if value in ([], ()) else value


def _entry(label: str, value: object) -> Entry:
    items = [_unboxed(item) for item in value] if isinstance(value, list) else [value]
    if any(isinstance(item, list | Members) for item in items):
        return Entry(label, "", 0, fault=Message("Give a number, a text or a pair of numbers here."))
    texts = ["" if item is None else str(item).strip() for item in items]
    numbers = all(isinstance(item, StoredNumber) for item in items)
    if any(len(text.split()) > 2 for text in texts):  # lines of prose, as R's `readLines` gives them
        return Entry(label, "\n".join(texts), 0)
    if len(texts) == 2 and all(any(map(str.isdigit, text)) for text in texts):
        return Entry(label, f"[{texts[0]}; {texts[1]}]", 0, numbers)
    return Entry(label, "; ".join(texts), 0, numbers)
