"""Changing many files of a folder all together or not at all. The caller holds the lock.

New files are written aside. Renaming their folder is the moment of change: a run that is killed before it
has changed nothing, and one that is killed after it is finished by the next.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.common.errors import GraderError
from grader.common.storage import as_bytes

_WRITING, _READY, _REPLACED = ".writing", ".ready", ".replaced"
_REMOVE = ".remove"


@dataclass(frozen=True)
class Stage:
    """Takes the paths where files will lie in the end. Forked workers may use it."""

    folder: Path

    def write(self, path: Path, content: str | bytes) -> None:
        aside = self.folder / _WRITING / path.relative_to(self.folder)
        aside.parent.mkdir(parents=True, exist_ok=True)
        aside.write_bytes(as_bytes(content))

    def remove(self, path: Path) -> None:
        if path.exists():
            self.write(path.with_name(path.name + _REMOVE), b"")


@contextmanager
def staged(folder: Path, last: str) -> Iterator[Stage]:
    """`last` names the file that is put in place after all others, and that readers never find missing."""
    finish_staged(folder, last)
    (folder / _WRITING).mkdir(parents=True)
    try:
        yield Stage(folder)
        (folder / _WRITING).rename(folder / _READY)
    finally:
        shutil.rmtree(folder / _WRITING, ignore_errors=True)
    moves: list[tuple[Path, Path]] = []
    try:
        _put_in_place(folder, last, moves)
    except GraderError as error:
        for source, target in reversed(moves):
            target.replace(source)
        (folder / _READY).rename(folder / _WRITING)
        finish_staged(folder, last)
        raise GraderError(f"{error} The results were not changed.") from None
    finish_staged(folder, last)


def finish_staged(folder: Path, last: str) -> None:
    """Complete or clear away what an earlier run left."""
    if (folder / _READY).exists():
        _put_in_place(folder, last, [])
    for name in _READY, _WRITING, _REPLACED:
        shutil.rmtree(folder / name, ignore_errors=True)


def _put_in_place(folder: Path, last: str, moves: list[tuple[Path, Path]]) -> None:
    ready = folder / _READY
    names = [Path(root, name).relative_to(ready) for root, _, files in os.walk(ready) for name in files]
    # The files at the top come first, since those are what a spreadsheet program holds open.
    for name in sorted(names, key=lambda name: (name == Path(last), len(name.parts))):
        removal = name.suffix == _REMOVE
        path = folder / (name.with_suffix("") if removal else name)
        try:
            if name != Path(last) and path.is_file():
                _move(path, folder / _REPLACED / name, moves)
            if not removal:
                _move(ready / name, path, moves)
        except OSError as error:
            raise GraderError(
                f"{path} cannot be replaced ({error.strerror}). If it is open in another program, such as"
                " Excel, close the file and run the command again."
            ) from None


def _move(source: Path, target: Path, moves: list[tuple[Path, Path]]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
    moves.append((source, target))
