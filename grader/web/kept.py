"""Keeping what was read from files until they change, whoever changes them."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")

# A file's time is coarse, so a second change this soon after the first may leave it as it was.
TICK_SECONDS = 0.02

_State = tuple[float, int, int]


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    states: list[_State] | None = None
    value: Any = None


class Kept:
    def __init__(self, most: int | None = None) -> None:
        """With `most` keys in use, the one that was asked for longest ago makes room."""
        self._slot: Callable[[Hashable], _Slot] = lru_cache(most)(lambda key: _Slot())

    def __call__(self, key: Hashable, files: Iterable[Path], read: Callable[[], T]) -> T:
        """What `read` gave last time, unless one of these files or folders has changed."""
        slot, states = self._slot(key), list(map(_state, files))
        with slot.lock:
            if slot.states != states:
                is_settled = all(abs(time.time() - state[0]) > TICK_SECONDS for state in states)
                slot.value, slot.states = read(), states if is_settled else None
            return cast(T, slot.value)


def changed_at(*paths: Path) -> float:
    """A moment no earlier than the last change to any of them."""
    return max(_state(path)[0] for path in paths) + TICK_SECONDS


def _state(path: Path) -> _State:
    try:
        found = path.stat()
    except FileNotFoundError:
        return 0, 0, 0
    return found.st_mtime, found.st_size, found.st_ino
