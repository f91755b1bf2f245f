"""The error that a user can fix, and help with spelling."""

from collections.abc import Iterable
from difflib import get_close_matches


class GraderError(Exception):
    """Bad input or a bad call. The text says what happened, where, and what to try."""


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
