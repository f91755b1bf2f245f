"""The error that a user can fix, and help with spelling."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class GraderError(Exception):
    """Bad input or a bad call. The text says what happened, where, and what to try."""


@contextmanager
def told_at(place: str) -> Iterator[None]:
    """Start the text of any `GraderError` with where its cause lies."""
    try:
        yield
    except GraderError as error:
        raise GraderError(f"{place}: {error}") from None


def explained(error: OSError) -> str:
    """What the operating system refused, and what to do about it."""
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{place}the disk is full. Nothing that was stored is lost. Free some space and try again."
    if isinstance(error, PermissionError):
        return f"{place}{error.strerror}. If it is open in another program, close the file and try again."
    return f"{place}{error.strerror or error}."


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The valid spelling closest to `word`, if any is close."""
    by_lower = {name.lower(): name for name in known}
    matches = get_close_matches(word.lower(), by_lower, n=1, cutoff=0.5)
    return by_lower[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to end an instructor's error with: the nearest spelling, else the valid ones."""
    names = sorted(known)
    match = nearest(word, names)
    return f"Did you mean `{match}`?" if match else f"Choose from: {', '.join(names)}."
