"""The scores that were exported, which tell a platform's own grades from those that it got from here."""

from pathlib import Path

from pydantic import TypeAdapter

from grader.assignment.versioned import FORMAT, load_stored, sealed
from grader.common.storage import write_whole
from grader.exports.scores import ScoreColumn, Sent

_ADAPTER = TypeAdapter(Sent)


def load_sent(folder: Path) -> Sent:
    """`folder` is an assignment's or a course's."""
    path = _path(folder)
    return load_stored(path, _ADAPTER, "Delete it, and export again.") if path.exists() else Sent(FORMAT, {})


def remember_sent(folder: Path, column: ScoreColumn) -> None:
    scores = load_sent(folder).scores
    for student, score in column.scores.items():
        scores[student] = tuple(dict.fromkeys([*scores.get(student, ()), score]))
    write_whole(_path(folder), sealed(_ADAPTER.dump_json(Sent(FORMAT, scores), indent=1)))


def _path(folder: Path) -> Path:
    return folder / "private" / "exported-scores.json"
