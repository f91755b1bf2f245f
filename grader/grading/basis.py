"""What results were graded from, as digests. Comments, layout and the notes of overrides do not count."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from grader.assignment import spec, store
from grader.assignment.assignment import Assignment
from grader.common.content import BUILT_IN, own_folders
from grader.common.digests import digest, file_digest
from grader.common.documents import read_toml
from grader.grading import overrides
from grader.grading.account_items import account_items
from grader.grading.record.entries import SUBMISSIONS, RecordEntry
from grader.grading.record.store import RECORD

PROBLEMS = "problems"
VARIANTS = "variants"
PROGRAM = "program"
ACCOUNTS = "doubts"
SOURCE = "source "  # and its path from the assignment's folder
# An upgrade or an enrolment seldom changes a grade, so it outdates the results only if it does.
MOSTLY_HARMLESS = PROGRAM, VARIANTS

_MOST_UNGRADED = 200
_LIBRARIES = "numpy", "scipy", "sympy", "mpmath", "lark", "jinja2", "pydantic"
_CHANGES = {
    spec.FILE: f"{spec.FILE} has changed",
    overrides.FILE: f"{overrides.FILE} has changed",
    PROBLEMS: "an exercise or a solution has changed",
    SOURCE + SUBMISSIONS: f"the files in {SUBMISSIONS}/ have changed",
    ACCOUNTS: "the accounts from a platform have changed",
    RECORD: "a hand-in or a decision has come",
}


def settings_basis(assignment: Assignment, rows: overrides.Overrides) -> dict[str, str]:
    folder = assignment.folder
    exercises = [each.exercise.model_dump(mode="json", exclude_defaults=True) for each in assignment.problems]
    books = [
        read_toml(path) for own in own_folders(folder) for path in sorted(own.glob("solutions/**/*.toml"))
    ]
    variants = [store.variants_path(folder), *store.replaced_variants(folder)]
    scores = sorted((*key, row.score) for key, row in rows.items())
    return {
        spec.FILE: digest(assignment.spec.model_dump(mode="json", exclude_defaults=True)),
        overrides.FILE: digest(scores, [item.file for item in overrides.unread_files(folder)]),
        PROBLEMS: digest(exercises, books),
        VARIANTS: digest([file_digest(path.read_bytes()) for path in variants]),
        PROGRAM: _program(),
        ACCOUNTS: digest([item.reason for item in items]) if (items := account_items(folder)) else "",
    }


def record_basis(entries: Sequence[RecordEntry]) -> dict[str, str]:
    """A student's check of their work changes no grade."""
    graded = (entry for entry in entries if not any(hand_in.is_check for hand_in in entry.hand_ins))
    return {RECORD: digest(sorted(entry.id for entry in graded))}


def ungraded(entries: Sequence[RecordEntry], recorded: Mapping[str, str]) -> Sequence[RecordEntry]:
    """The last few entries, if results were graded from all before them."""
    counts = range(len(entries), -1, -1)[:_MOST_UNGRADED]
    graded = (count for count in counts if record_basis(entries[:count])[RECORD] == recorded.get(RECORD))
    return entries[next(graded, len(entries)) :]


def marking_basis(basis: Mapping[str, str]) -> str:
    """All that marks and pages depend on, but for a student's own work and decisions."""
    return digest([basis.get(key) for key in (spec.FILE, PROBLEMS, VARIANTS, PROGRAM)])


def changed_since(recorded: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """In words. A source that is gone is not in `now`, and `MOSTLY_HARMLESS` is left to the caller."""
    for key, value in now.items():
        if key not in MOSTLY_HARMLESS and recorded.get(key, "") != value:
            yield _CHANGES.get(key) or f"{key.removeprefix(SOURCE)} has changed"


@cache
def _program() -> str:
    """By content, since a checkout or a git install changes with no new version number."""
    package = Path(__file__).resolve().parent.parent
    roots = package, BUILT_IN / "exercises", BUILT_IN / "solutions"
    files = sorted({path for root in roots for path in root.rglob("*.*") if path.suffix != ".pyc"})
    content = b"".join(path.name.encode() + path.read_bytes() for path in files if path.is_file())
    return digest(file_digest(content), sys.version, list(map(version, _LIBRARIES)))
