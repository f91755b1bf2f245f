"""Where the rate limiter counts requests.

Its own store goes through every count in a new thread each hundredth of a second, which a large class feels.
"""

import threading
import time

from limits.storage import Storage

SCHEME = "counts"
SWEEP_SECONDS = 60


class Counts(Storage):
    STORAGE_SCHEME = [SCHEME]

    def __init__(self, uri: str | None = None) -> None:
        super().__init__(uri)
        self._lock, self._swept = threading.Lock(), time.time()
        self._windows: dict[str, tuple[int, float]] = {}  # each count, and when it ends

    @property
    def base_exceptions(self) -> type[Exception]:
        return ValueError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self._lock:
            if (now := time.time()) > self._swept + SWEEP_SECONDS:
                self._windows = {each: window for each, window in self._windows.items() if window[1] > now}
                self._swept = now
            count, ends = self._window(key)
            self._windows[key] = count + amount, ends if count else now + expiry
            return count + amount

    def get(self, key: str) -> int:
        return self._window(key)[0]

    def get_expiry(self, key: str) -> float:
        return self._window(key)[1]

    def check(self) -> bool:
        return True

    def reset(self) -> None:
        self._windows = {}

    def clear(self, key: str) -> None:
        with self._lock:
            self._windows.pop(key, None)

    def _window(self, key: str) -> tuple[int, float]:
        now, window = time.time(), self._windows.get(key)
        return window if window and window[1] > now else (0, now)
