"""How long work reports on itself."""

from collections.abc import Callable

# Told what is being done, how many are finished, and how many there are.
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    """For callers that show nothing."""
