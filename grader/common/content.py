"""The built-in `exercises/` and `solutions/` folders."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries them inside the package; an editable install finds them in the checkout.
BUILT_IN = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent


@cache
def standard_quantities() -> dict[str, dict[str, Any]]:
    """As written, without the book's validation, which takes longer to import than `check` may run."""
    return {
        name: fields
        for path in sorted((BUILT_IN / "solutions").glob("*.toml"))
        for name, fields in tomllib.loads(path.read_text("utf-8")).items()
    }
