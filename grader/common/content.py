"""Where the built-in `exercises/` and `solutions/` folders are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries them inside the package; an editable install finds them in the checkout.
BUILT_IN = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
