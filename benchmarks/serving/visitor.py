"""The real `grader serve`, and a visitor who sends what a browser would. Standard library only."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

GRADER = (sys.executable, "-m", "grader")


@contextmanager
def serving(
    folder: Path | str, *options: str, command: Sequence[str] = GRADER, **keywords: Any
) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """On a free port. Gives the process and the staff link."""
    arguments = [*command, "serve", str(folder), "--port", "0", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **keywords) as process:
        try:
            assert process.stdout
            yield process, _found(r"(http\S+)", process.stdout.readline())
        finally:
            process.kill()


class Failed(Exception):
    """The server has answered with an error."""


class Connection:
    def __init__(self, address: str) -> None:
        self._connection = HTTPConnection(urlsplit(address).netloc, timeout=120)
        self._used = 0.0
        self.headers: dict[str, str] = {}

    def get(self, path: str) -> str:
        return self.send("GET", path, None, {})

    def post(self, path: str, **body: object) -> Any:
        kind = {"Content-Type": "application/json", "Accept": "application/json"}
        return json.loads(self.send("POST", path, json.dumps(body).encode(), kind))

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str]) -> str:
        if time.monotonic() - self._used > 20:  # The server may have closed it.
            self.close()
        self._connection.request(method, path, body, {**self.headers, **headers})
        reply = self._connection.getresponse()
        text = reply.read().decode()
        self._used = time.monotonic()
        if cookie := reply.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        if reply.status >= 400:
            raise Failed(f"{reply.status} at {path}: {text[-300:]}")
        if token := re.search(r'name="csrf_token" value="(.+?)"', text):
            self.headers["X-CSRFToken"] = token[1]
        return self.get(place) if (place := reply.getheader("Location")) else text

    def close(self) -> None:
        self._connection.close()


class Visitor(Connection):
    def __init__(self, link: str) -> None:
        super().__init__(link)
        parts = urlsplit(link)
        self.get(parts.path)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        self.send("POST", parts.path, f"secret={parts.fragment}".encode(), form)

    def open_sheet(self, name: str) -> None:
        self._base, self._turn = f"/work/{name}/", 0
        carried = json.loads(_found(r'id="carried">(.*?)</script>', self.get(self._base)))
        self._sheet, self.answers = carried["sheet"], carried["draft"]["answers"]
        self._page = self.headers["X-CSRFToken"][-20:]

    def save(self, answers: Mapping[str, str]) -> None:
        self._turn += 1
        edits = {part: {"text": text, "before": self.answers.get(part, "")} for part, text in answers.items()}
        reply = self.post(
            f"{self._base}draft", sheet=self._sheet, page=self._page, turn=self._turn, edits=edits
        )
        self.answers = reply["answers"]

    def hand_in(self) -> str:
        """Gives the receipt's number."""
        return str(self.post(f"{self._base}hand-in", sheet=self._sheet, answers=self.answers)["receipt"])


def _found(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    if not found:
        raise Failed(f"Unexpected: {text[:300]}")
    return found[1]
