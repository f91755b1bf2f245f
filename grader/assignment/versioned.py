"""Stored JSON files, which state their format and end with a check on all that comes before it."""

import re
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from grader.common.digests import file_digest
from grader.common.errors import GraderError

FORMAT = 2
UNCHECKED_FORMAT = 1

T = TypeVar("T")

_FORMAT = re.compile(rb'"format"\s*:\s*(\d+)')
_CHECK = re.compile(rb',\s*"check": "(\w*)"\s*}\s*')


class Damaged(GraderError):
    pass


def sealed(content: bytes) -> bytes:
    """A JSON object, with its check as the last key."""
    body = content.rstrip().removesuffix(b"}").rstrip()
    return b'%s,\n "check": "%s"\n}\n' % (body, file_digest(body).encode())


def load_stored(path: Path, adapter: TypeAdapter[T], remedy: str) -> T:
    """`remedy` tells what to do if the file is damaged."""
    content = path.read_bytes()
    stated = int(found[1]) if (found := _FORMAT.search(content)) else 0
    if stated > FORMAT:
        raise GraderError(f"{path} has format {stated}, from a newer grader. Upgrade to open it.")
    check = _CHECK.fullmatch(content, max(content.rfind(b","), 0))
    whole = (
        check[1].decode() == file_digest(content[: check.start()]) if check else stated == UNCHECKED_FORMAT
    )
    if whole:
        try:
            return adapter.validate_json(content)
        except ValidationError:
            pass
    raise Damaged(f"{path} is damaged, or has been edited. {remedy}")
