"""Parting the lines that say whose a file is from its answers."""

import re
from collections.abc import Iterable
from functools import lru_cache

from grader.common import limits
from grader.language import Message
from grader.submission.answers import Entry
from grader.submission.records import AnswerFile
from grader.tables.grid import UnreadableFile
from grader.tables.headers import folded, role_of
from grader.tables.ids import clean_id, id_key

ID_ROLES = ("student", "student_id", "sis_id", "id_number", "id", "username")  # best first

_CODE_LABELS = {"sheet", "sheetcode", "code", "ark", "arkkode", "kode", "blad", "bladkod", "kod"}


@lru_cache(maxsize=4096)
def identity_role(label: str) -> str | None:
    return "code" if folded(label) in _CODE_LABELS else role_of(label)


def check_length(lines: int) -> None:
    if lines > limits.ANSWER_LINES:
        raise UnreadableFile(
            Message("The file has more lines than the limit of {limit}.", limit=limits.ANSWER_LINES)
        )


def answer_file(entries: Iterable[Entry], comments: Iterable[str] = ()) -> AnswerFile:
    answers = []
    said: dict[str, list[str]] = {}
    for entry in entries:
        label = entry.label
        role = None if label[:1].isdigit() or len(label) > 60 else identity_role(label)
        if role is None:
            answers.append(entry)
        elif value := _bare(entry.text):
            said.setdefault(role, []).append(value)
    check_length(len(answers))
    first = {role: values[0] for role, values in said.items()}
    student, *others = next((said[role] for role in ID_ROLES if role in said), [""])
    return AnswerFile(
        student or None,
        first.get("code"),
        tuple(answers),
        tuple(comments),
        name=first.get("name") or f"{first.get('first_name', '')} {first.get('last_name', '')}".strip(),
        email=first.get("email", ""),
        also_named=tuple(other for other in others if id_key(other) != id_key(student)),
    )


def _bare(text: str) -> str:
    """Without a comment after it, or the quotes and commas of a script's habits."""
    return clean_id(re.split(r"\s#", text[:300])[0]).strip("\"'“”‘’`<>,; \t")
