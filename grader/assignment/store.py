"""`private/`: the frozen variants and the secret. Never handed out."""

import secrets
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.assignment.versioned import load_stored
from grader.bank.exercise import Exercise
from grader.bank.scenario import Scenario
from grader.bank.variant import Draw
from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.tables.records import Data, Student

FORMAT = 1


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


@dataclass(frozen=True)
class Frozen:
    format: int
    code: str
    handed_out: dict[str, Any]
    problems: tuple[FrozenProblem, ...]
    students: tuple[Enrolment, ...]


@cache
def _adapter() -> TypeAdapter[Frozen]:
    return TypeAdapter(Frozen)


def variants_path(folder: Path) -> Path:
    return folder / "private" / "variants.json"


def load_frozen(folder: Path) -> Frozen | None:
    path = variants_path(folder)
    return load_stored(path, _adapter(), FORMAT) if path.exists() else None


def save_frozen(folder: Path, frozen: Frozen) -> None:
    # An exercise's case changes only the keys that it sets, so unset keys must stay unset.
    write_whole(variants_path(folder), _adapter().dump_json(frozen, exclude_unset=True) + b"\n", durable=True)


def refuse_if_lost(folder: Path) -> None:
    """For a folder with no variants: new ones must not take the place of those that students have."""
    handouts, results = folder / "handouts", folder / "results"
    if any(handouts.glob("*/sheet.*")) or (results / "results.json").exists():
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


def choose_secret(folder: Path, seed: int | None, *, anew: bool) -> str:
    """The stored secret, or a new one. A seed stands in for it, but replaces it only `anew`."""
    path = _secret_path(folder)
    stored = path.read_text("utf-8").strip() if not anew and path.exists() else ""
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
