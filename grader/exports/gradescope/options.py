"""`gradescope.toml`: an optional file beside `assignment.toml`."""

from pathlib import Path
from typing import Literal

from grader.common.documents import Document, read_toml, validated

FILE = "gradescope.toml"

Visibility = Literal["visible", "after_due_date", "after_published"]


class Options(Document):
    marks: Visibility = "after_due_date"


def load_options(folder: Path) -> Options:
    path = folder / FILE
    return validated(Options, read_toml(path), path) if path.exists() else Options()
