"""What waitress decides from a request's headers alone: how much of it to read, and which threads get it."""

import copy
from collections.abc import Callable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher

from grader.web.access import REQUEST_BYTES

THREADS = 16
PRACTICE_THREADS = 2
PRACTICE = "/practice"

MostBytes = Callable[[str, str, str], int]  # from the method, the path and the cookies


def channel_class(most_bytes: MostBytes) -> type[HTTPChannel]:
    """Waitress stores a whole body before the application sees any of it, so the limit must come first."""

    class Parser(HTTPRequestParser):  # type: ignore[misc]
        adj: Any

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.chunked or self.content_length > REQUEST_BYTES:
                most = most_bytes(self.command, _route(self), self.headers.get("COOKIE", ""))
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = most + 1

    class Channel(HTTPChannel):  # type: ignore[misc]
        parser_class = Parser

    return Channel


class Lanes:
    """Practice needs no link and much arithmetic, so it queues for threads of its own."""

    def __init__(self) -> None:
        self._usual, self._practice = ThreadedTaskDispatcher(), ThreadedTaskDispatcher()
        self._usual.set_thread_count(THREADS)
        self._practice.set_thread_count(PRACTICE_THREADS)

    def add_task(self, channel: Any) -> None:
        is_practice = _route(channel.requests[0]).startswith(PRACTICE)
        (self._practice if is_practice else self._usual).add_task(channel)

    def shutdown(self) -> None:
        self._practice.shutdown()
        self._usual.shutdown()


def _route(request: HTTPRequestParser) -> str:
    """Its path as the application gets it. A request that could not be parsed has none."""
    path = "/" + getattr(request, "path", "").lstrip("/")
    prefix = request.adj.url_prefix
    return path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
