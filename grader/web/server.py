"""The application behind waitress."""

import logging
import sys
from functools import partial
from ipaddress import ip_address
from typing import Any, cast
from urllib.parse import urlsplit

from flask import Flask
from waitress import create_server

from grader.common.errors import GraderError
from grader.common.limits import MEGABYTE
from grader.web.access import most_bytes
from grader.web.gate import Lanes, channel_class

LOOPBACK = "127.0.0.1"
CONNECTIONS = 2000
IDLE_SECONDS = 30  # before a connection is closed, to make room for others
LARGEST_REQUEST_BYTES = 200 * MEGABYTE  # each route has a limit of its own, at most this


def base_address(written: str) -> str:
    """What `--url` gives, without a last slash."""
    try:
        parts = urlsplit(written.strip())
        is_plain = (
            parts.hostname and parts.port != 0 and not (parts.query or parts.fragment or parts.username)
        )
    except ValueError:
        is_plain = False
    if not is_plain or parts.scheme not in ("http", "https") or " " in parts.geturl():
        raise GraderError(
            f"--url: `{written}` is not the address of a site. Write it like https://stats.example.edu"
        )
    return parts.geturl().rstrip("/")


def _room_for_connections() -> int:
    """They must never use up the open files that a hand-in needs. Further ones wait their turn."""
    if sys.platform == "win32":
        return 500  # its `select` takes 512
    import resource

    (allowed, most), wanted = resource.getrlimit(resource.RLIMIT_NOFILE), 3 * CONNECTIONS
    if 0 <= allowed < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (allowed := wanted if most < 0 else min(wanted, most), most)
        )
    return CONNECTIONS if allowed < 0 else min(CONNECTIONS, allowed // 3)


class Server:
    """It listens from the moment that it is made, and answers once `run` is called."""

    def __init__(self, app: Flask, host: str, port: int, url: str | None = None) -> None:
        """`url` is the address at which a proxy in front of the server is reached."""
        public = urlsplit(base_address(url) if url else "")
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is no fault
        listeners: dict[int, Any] = {}
        try:
            self._server: Any = create_server(
                app,
                host=host,
                port=port,
                map=listeners,
                _dispatcher=cast(Any, Lanes()),
                connection_limit=_room_for_connections(),
                channel_timeout=IDLE_SECONDS,
                cleanup_interval=IDLE_SECONDS // 6,
                asyncore_use_poll=True,
                max_request_body_size=LARGEST_REQUEST_BYTES,
                url_scheme=public.scheme or "http",
                url_prefix=public.path,
                trusted_proxy=LOOPBACK,
                trusted_proxy_headers="x-forwarded-for x-forwarded-proto",
                ident="",
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else "There is no such host or port"
            raise GraderError(f"Cannot listen at {host}:{port}. {reason}. Change --port or --host.") from None
        for listener in listeners.values():
            listener.channel_class = channel_class(partial(most_bytes, app))
        listening = getattr(self._server, "effective_listen", None)  # a name may have several addresses
        listening = listening or [(self._server.effective_host, self._server.effective_port)]
        self.port = int(listening[0][1])
        is_local = all(ip_address(address).is_loopback for address, _ in listening)
        self.is_unencrypted = not is_local and public.scheme != "https"
        shown = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
        self.address = public.geturl() or f"http://{f'[{shown}]' if ':' in shown else shown}:{self.port}"
        app.config["PUBLIC_URL"] = public.geturl()

    def run(self) -> None:
        """Until Ctrl+C."""
        self._server.run()
