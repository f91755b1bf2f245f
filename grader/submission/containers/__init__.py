"""From the bytes of a handed-in file to labels and their text. No value is interpreted here."""

import re

from grader.common import limits
from grader.common.text import decode
from grader.language import Message
from grader.submission.containers import foreign, plain_text
from grader.submission.records import AnswerFile
from grader.tables.delimited import refuse_zeros, with_plain_line_ends
from grader.tables.grid import OLD_OFFICE, UnreadableFile, too_large

__all__ = ["AnswerFile", "UnreadableFile", "read_file"]

_JSON = re.compile(r'(?:\s*+(?://|#).*+)*+[\s\[]*+\{\s*"')


def read_file(name: str, content: bytes) -> list[AnswerFile]:
    """One record for each student in the file, and at least one. The content outranks the name."""
    if len(content) > limits.ANSWER_FILE_BYTES:
        raise UnreadableFile(too_large(limits.ANSWER_FILE_BYTES))
    if refusal := foreign.by_content(name, content):
        raise UnreadableFile(refusal)
    if content.startswith((b"PK", OLD_OFFICE)):
        from grader.submission.containers.tabular import read_workbook_answers

        return read_workbook_answers(content)
    text = decode(content)
    if text is None or foreign.is_binary(text):
        raise UnreadableFile(foreign.by_name(name) or foreign.not_text())
    refuse_zeros(text)
    text = plain_text.without_code_fence(with_plain_line_ends(text).replace("\0", "").replace("\ufeff", ""))
    if not text.strip():
        raise UnreadableFile(Message("The file is empty. Write your answers in it and save it again."))
    return _read_text(name, text)


def _read_text(name: str, text: str) -> list[AnswerFile]:
    if foreign.is_typed_online(name):
        return [plain_text.read_lines(plain_text.from_html(text, titled=name.endswith("_text.html")))]
    if refusal := foreign.by_text(name, text):
        raise UnreadableFile(refusal)
    if _JSON.match(text) or (name.lower().endswith(".json") and text.lstrip().startswith(("{", "["))):
        from grader.submission.containers.flat_json import read_json

        return read_json(text)
    if name.lower().endswith((".csv", ".tsv")) or plain_text.looks_tabular(text):
        from grader.submission.containers.tabular import read_delimited_answers

        return read_delimited_answers(text)
    return [plain_text.read_lines(text)]
