"""Opening a stored JSON file, which states its format."""

import json
from pathlib import Path
from typing import Protocol, TypeVar

from pydantic import TypeAdapter, ValidationError

from grader.common.errors import GraderError


class Versioned(Protocol):
    @property
    def format(self) -> int: ...


V = TypeVar("V", bound=Versioned)


def load_stored(path: Path, adapter: TypeAdapter[V], known_format: int) -> V:
    content = path.read_bytes()
    try:
        stored = adapter.validate_json(content)
    except ValidationError:
        stored = None
    if (found := stored.format if stored else _stated_format(content)) > known_format:
        raise GraderError(f"{path} has format {found}, from a newer grader. Upgrade to open it.")
    if stored is None:
        raise GraderError(f"{path} is damaged. Restore it from a backup or from version control.")
    return stored


def _stated_format(content: bytes) -> int:
    try:
        return int(json.loads(content)["format"])
    except (ValueError, KeyError, TypeError):
        return 0
