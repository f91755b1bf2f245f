"""Comments that markers keep for reuse. All who mark a question share them, and each has a fixed key."""

from dataclasses import dataclass

from grader.web.database import Database

KEYS = "abcdefghijklmoqrstuvwxyz"  # n and p go to the next and the previous answer

_SCHEMA = """
CREATE TABLE IF NOT EXISTS comments (
    question TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL, score TEXT NOT NULL,
    PRIMARY KEY (question, key), UNIQUE (question, text)
);
"""


@dataclass(frozen=True)
class Comment:
    key: str
    text: str
    score: str  # that it was first given with


class Comments:
    def __init__(self, database: Database, question: str) -> None:
        self._database, self._question = database, question
        database.create(_SCHEMA)

    def all(self) -> list[Comment]:
        query = "SELECT key, text, score FROM comments WHERE question = ? ORDER BY key"
        return [Comment(*row) for row in self._database.rows(query, self._question)]

    def keep(self, text: str, score: str) -> bool:
        """False if no key is free."""
        with self._database.writing() as change:
            taken = {comment.key for comment in self.all()}
            if key := next((key for key in KEYS if key not in taken), None):
                change.execute(
                    "INSERT OR IGNORE INTO comments VALUES (?, ?, ?, ?)", (self._question, key, text, score)
                )
        return bool(key)

    def forget(self, text: str) -> None:
        """Students who were given it keep it."""
        with self._database.writing() as change:
            change.execute("DELETE FROM comments WHERE question = ? AND text = ?", (self._question, text))
