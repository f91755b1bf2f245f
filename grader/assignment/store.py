"""`private/`: the frozen variants and the secret. Never handed out."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.assignment.versioned import FORMAT, Damaged, load_stored, sealed
from grader.bank.exercise import Exercise
from grader.bank.variant import Draw
from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.models.scenario import Scenario
from grader.tables.records import Data, Student

REMEDY = (
    "Nobody can be graded from it. Restore it from a backup or from version control."
    " If no sheet has been handed out, run `grader generate` with --roster FILE --start-over."
)


@dataclass(frozen=True)
class FrozenProblem:
    handed_out: dict[str, Any]  # its keys in assignment.toml, to notice an edit
    exercise: Exercise
    scenarios: dict[str, Scenario]
    table: Data | None = None
    shared: Draw | None = None  # where every student has the same


@dataclass(frozen=True)
class Enrolment:
    student: Student
    code: str
    draws: tuple[Draw | None, ...]  # one for each problem; None where it is shared
    # The codes of the groups that they have left, each with digests of what it had handed in by then.
    former: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class SharedSheet:
    """A group's, or one of a few versions for a room."""

    key: str
    name: str  # empty for a student who is in no group
    code: str
    draws: tuple[Draw | None, ...]


@dataclass(frozen=True)
class Frozen:
    format: int
    code: str
    handed_out: dict[str, Any]
    problems: tuple[FrozenProblem, ...]
    students: tuple[Enrolment, ...]
    sheets: tuple[SharedSheet, ...] = ()


@cache
def _adapter() -> TypeAdapter[Frozen]:
    return TypeAdapter(Frozen)


def variants_path(folder: Path) -> Path:
    return folder / "private" / "variants.json"


def load_frozen(folder: Path) -> Frozen | None:
    path = variants_path(folder)
    return read_frozen(path) if path.exists() else None


def read_frozen(path: Path) -> Frozen:
    return load_stored(path, _adapter(), REMEDY)


def replaced_variants(folder: Path) -> list[Path]:
    """Those that starting over has put aside."""
    return sorted(variants_path(folder).parent.glob("variants-replaced-*.json"))


def save_frozen(folder: Path, frozen: Frozen) -> None:
    # An exercise's case changes only the keys that it sets, so unset keys must stay unset.
    content = _adapter().dump_json(replace(frozen, format=FORMAT), exclude_unset=True)
    write_whole(variants_path(folder), sealed(content), durable=True)


def refuse_if_lost(folder: Path) -> None:
    """For a folder with no variants: new ones must not take the place of those that students have."""
    handouts, results = folder / "handouts", folder / "results"
    if any(handouts.glob("*/sheet.*")) or (results / "results.json").exists() or (folder / "record").exists():
        raise GraderError(
            f"{variants_path(folder)} is missing, though this assignment has been generated. "
            "Restore it from a backup or from version control: grading needs it.\n"
            f"If nothing has been handed out, run: grader generate {folder} --roster FILE --start-over"
        )


def keep_copies(folder: Path) -> list[Path]:
    """Of the variants and the secret, in case the sheets were handed out after all."""
    tag, copies = secrets.token_hex(3), []
    for path in variants_path(folder), _secret_path(folder):
        if path.exists():
            copies.append(path.with_stem(f"{path.stem}-replaced-{tag}"))
            write_whole(copies[-1], path.read_bytes(), durable=True)
    return copies


def choose_secret(folder: Path, seed: int | str | None, *, anew: bool) -> str:
    """The stored secret, or a new one. A seed stands in for it, but replaces it only `anew`."""
    path = _secret_path(folder)
    stored = path.read_text("utf-8", errors="replace").strip() if not anew and path.exists() else ""
    if not (stored.isascii() and stored.isprintable()):
        raise Damaged(
            f"{path} is damaged. Delete it and run the command again: students keep their variants,"
            " and those who are new get theirs from a new secret."
        )
    wanted = f"seed {seed}" if seed is not None else stored or secrets.token_hex(32)
    if stored and stored != wanted:
        raise GraderError(
            f"{folder} has a secret that is not --seed {seed}. Leave the seed out to keep it, "
            "or add --start-over if nothing has been handed out."
        )
    return wanted


def save_secret(folder: Path, secret: str) -> None:
    (folder / "private").mkdir(mode=0o700, exist_ok=True)
    write_whole(_secret_path(folder), secret + "\n", durable=True)


def _secret_path(folder: Path) -> Path:
    return folder / "private" / "secret"
