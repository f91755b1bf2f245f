"""Which written answer each marker has open. It only spares them double work, so it is kept in memory."""

import secrets
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass

from flask import current_app, session

from grader.web.access import person

HELD_SECONDS = 300


@dataclass(frozen=True)
class Marker:
    browser: str  # two people may share a link
    name: str


class Desks:
    def __init__(self) -> None:
        self._open: dict[Marker, tuple[str, float]] = {}  # an answer's id, and since when
        self._lock = threading.RLock()

    def take(self, answer: str, who: Marker) -> list[str]:
        """Returns the names of the others who have it open."""
        with self._lock:
            self._open[who] = answer, time.monotonic()
            return [other.name for other, held in self._of_others(who) if held == answer]

    def take_first(self, answers: Iterable[str], who: Marker) -> str | None:
        """The first that nobody else has open."""
        with self._lock:
            self._open.pop(who, None)
            held = {answer for _, answer in self._of_others(who)}
            if free := next((answer for answer in answers if answer not in held), None):
                self.take(free, who)
            return free

    def _of_others(self, who: Marker) -> list[tuple[Marker, str]]:
        since = time.monotonic() - HELD_SECONDS
        return [(other, held) for other, (held, at) in self._open.items() if other != who and at > since]


def desks() -> Desks:
    found: Desks = current_app.extensions.setdefault("desks", Desks())
    return found


def marker() -> Marker:
    return Marker(session.setdefault("browser", secrets.token_hex(4)), person.name)
