"""Text from outside: decoding it, listing it, and keeping it harmless in a terminal or a log."""

import re
from collections.abc import Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(content: bytes) -> str | None:
    """The text of a UTF-8, UTF-16 or cp1252 file; None if it is none of them."""
    from charset_normalizer import from_bytes

    # With one character as its sample, the library goes by validity alone. By looks it takes `±` for `Â±`.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def inert(text: str) -> str:
    """One line that neither a terminal nor a CI runner will take for a command."""
    if text.isprintable() and "::" not in text and "##[" not in text:
        return text
    visible = _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return re.sub(r"^(\s*):(?=:)", r"\1: ", visible.replace("##[", "## ["))


NAMES_SHOWN = 20


def some_of(names: Sequence[str], most: int = NAMES_SHOWN) -> str:
    """The first few, and how many more there are."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
