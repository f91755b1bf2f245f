"""What has no meaning without the server: links, drafts and platform registrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.common.errors import GraderError
from grader.common.storage import write_whole

FORMAT = 1
_WAIT_SECONDS = 30


def server_folder(folder: Path) -> Path:
    """For the server's secrets. Only its owner can read it, and git sees nothing in it."""
    path = folder / "private" / "server"
    if not (path / ".gitignore").exists():
        for each in path.parent, path:
            each.mkdir(mode=0o700, exist_ok=True)
        write_whole(path / ".gitignore", "*\n", durable=True)
    return path


class Database:
    """Any thread may use it, and so may a command that runs beside the server."""

    def __init__(self, folder: Path) -> None:
        self.path = server_folder(folder) / "server.sqlite3"
        self._own, self._writer = threading.local(), threading.Lock()
        try:
            (stated,) = self._connection.execute("PRAGMA user_version").fetchone()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            raise GraderError(
                f"{self.path} is damaged. Restore it from a backup, or delete it and send out new links:"
                " it holds links and drafts, and no hand-in or grade."
            ) from None
        if stated > FORMAT:
            raise GraderError(f"{self.path} has format {stated}, from a newer grader. Upgrade to open it.")
        if not stated:
            self.create(f"PRAGMA journal_mode = WAL; PRAGMA user_version = {FORMAT}")

    def create(self, schema: str) -> None:
        """Each module brings its own tables, as `CREATE TABLE IF NOT EXISTS`."""
        with self._writer:
            self._connection.executescript(schema)

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self._connection.execute(query, values).fetchall()

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction. It outlasts a killed server, and if it is `durable` also a power cut."""
        connection = self._connection
        with self._writer, connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._own, "connection"):
            self._own.connection = sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None)
            self._own.connection.row_factory = sqlite3.Row
        connection: sqlite3.Connection = self._own.connection
        return connection
