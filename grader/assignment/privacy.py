"""Keeping keys, marks and students' names out of git, through the assignment's `.gitignore`."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from grader.assignment.course import Course, is_course
from grader.common.storage import write_whole

_KEYS = (
    "# Variants, keys, marks and names. None of this may reach a repository that students can read.",
    *("/private/", "/results/", "/handouts/", "/.lock", "/roster.*", "/keys*.pdf", "/*.zip"),
)
_WORK = (
    "# Hand-ins and decisions. `grader init --ci` lets a PRIVATE repository see these.",
    *("/submissions/", "/record/", "/[Oo]verrides*"),
)
_COURSE = ("# The term's grades, and students' names.", "/results/", "/private/", "/.lock", "/roster.*")
_OF_ANY_NAME = "# This names students, or holds their work, marks or keys."
_GRADING_REPOSITORY = (
    "# This is a PRIVATE grading repository, so git must see every hand-in and decision.",
    *("!/submissions/", "!/submissions/**", "!/record/", "!/record/**", "!/[Oo]verrides*", "/record/.lock"),
)


def keep_private(folder: Path, *, new: bool = False, grading_repository: bool = False) -> list[Path]:
    """Add the lines that are missing, and return the file if it changed.

    Unless the assignment is `new`, a `submissions/` that git sees is taken to be seen on purpose.
    """
    path = folder / ".gitignore"
    lines = _lines(path)
    if grading_repository or is_grading_repository(folder):
        return _add(path, _KEYS, _GRADING_REPOSITORY)
    if new or "/submissions/" in lines:
        return _add(path, _KEYS, _WORK)
    return _add(path, _KEYS, (_WORK[0], "/record/"))


def is_grading_repository(folder: Path) -> bool:
    return "!/submissions/**" in _lines(folder / ".gitignore")


def keep_out_of_git(folder: Path, *paths: Path | None) -> list[Path]:
    """For rosters, downloads and exports of any name, wherever git would add them along with `folder`.

    Returns the `.gitignore` files that changed, in `folder` or above it and never among students' files.
    """
    folder, changed = folder.resolve(), []
    outwards = folder, *folder.parents
    repositories = (outer for outer in outwards if (outer / ".git").exists())
    top = next(repositories, folder.parent if is_course(folder.parent) else folder)
    for path in (path.parent.resolve() / path.name for path in paths if path):
        if top in path.parents and path.resolve() not in outwards:
            ignore = next(outer for outer in outwards if outer in path.parents) / ".gitignore"
            names = path.relative_to(ignore.parent).parts
            if not _is_settled(names[0], ignore):
                changed += _add(
                    ignore, (_OF_ANY_NAME, re.sub(r"([\[\]*?\\])", r"\\\1", "/".join(("", *names))))
                )
    return list(dict.fromkeys(changed))


def _is_settled(name: str, ignore: Path) -> bool:
    """Whether our usual lines decide on it. Git may see an assignment's `submissions/` on purpose."""
    usual = {*_KEYS, *_WORK, *_COURSE}.intersection(_lines(ignore))
    patterns = usual | ({*_WORK} if "/handouts/" in usual else set())
    return any(fnmatchcase(name, pattern.strip("/")) for pattern in patterns)


def kept_out_notes(changed: Sequence[Path]) -> list[str]:
    return [f"{path} now keeps the files that you named out of git." for path in changed]


def keep_course_private(course: Course) -> list[Path]:
    """The term table and the roster. Each assignment has a `.gitignore` of its own."""
    changed = _add(course.folder / ".gitignore", _COURSE)
    return list(dict.fromkeys([*changed, *keep_out_of_git(course.folder, course.roster)]))


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8", errors="replace").splitlines() if path.exists() else []


def _add(path: Path, *blocks: tuple[str, ...]) -> list[Path]:
    """Each block is a comment and its patterns."""
    present, added = _lines(path), []
    for comment, *patterns in blocks:
        if missing := [pattern for pattern in patterns if pattern not in present]:
            added.append("\n".join([comment, *missing, ""]).encode())
    if added:
        earlier = [path.read_bytes()] if present else []
        write_whole(path, b"\n".join([*earlier, *added]))
    return [path] if added else []
