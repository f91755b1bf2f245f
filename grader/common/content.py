"""The built-in `exercises/` and `solutions/` folders."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries them inside the package; an editable install finds them in the checkout.
BUILT_IN = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

USUAL_BOOK = "simple"  # of an exercise that names none
BASIC_BOOK = "basics"  # what a book extends unless it names another
COURSE_FILE = "course.toml"
MANIFEST = "book.toml"
SPELLINGS = "spellings.toml"


def quantity_files(book: Path) -> list[Path]:
    return [path for path in sorted(book.glob("*.toml")) if path.name not in (MANIFEST, SPELLINGS)]


@cache
def standard_quantities() -> dict[str, dict[str, Any]]:
    """As written, without the book's validation, which takes longer to import than `check` may run."""
    book = BUILT_IN / "solutions" / USUAL_BOOK
    paths = [*quantity_files(book), *(book / path for path in standard_file(MANIFEST)[-1]["include"])]
    return {name: fields for path in paths for name, fields in tomllib.loads(path.read_text("utf-8")).items()}


@cache
def standard_file(name: str) -> tuple[dict[str, Any], ...]:
    """The manifest or the spellings of the basic book and of the usual one, as written."""
    paths = (BUILT_IN / "solutions" / book / name for book in (BASIC_BOOK, USUAL_BOOK))
    return tuple(tomllib.loads(path.read_text("utf-8")) for path in paths if path.exists())


def own_folders(folder: Path | None) -> list[Path]:
    """Those with an instructor's `exercises/` and `solutions/`: a course's, then its assignment's."""
    if folder is None or folder.resolve() == BUILT_IN:
        return []
    course = folder.resolve().parent
    return [course, folder] if (course / COURSE_FILE).is_file() else [folder]
