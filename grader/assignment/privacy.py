"""Keeping keys, marks and students' names out of git, through the assignment's `.gitignore`."""

import re
from pathlib import Path

from grader.assignment.course import Course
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
    if grading_repository or "!/submissions/**" in lines:
        return _add(path, _KEYS, _GRADING_REPOSITORY)
    if new or "/submissions/" in lines:
        return _add(path, _KEYS, _WORK)
    return _add(path, _KEYS) if lines else _add(path, _KEYS, (_WORK[0], "/record/"))


def keep_roster_private(folder: Path, roster: Path) -> list[Path]:
    """For a roster of any name that lies in the assignment's folder, or beside it in a git repository."""
    folder, roster = folder.resolve(), roster.resolve()
    in_git = any((outer / ".git").exists() for outer in roster.parents)
    if not (roster.is_relative_to(folder) or (in_git and roster.parent == folder.parent)):
        return []
    path, line = roster.with_name(".gitignore"), "/" + re.sub(r"([\[\]*?\\])", r"\\\1", roster.name)
    if roster.stem == "roster" and "/roster.*" in _lines(path):
        return []
    return _add(path, ("# The roster names students.", line))


def keep_course_private(course: Course) -> list[Path]:
    """The term table and the roster. Each assignment has a `.gitignore` of its own."""
    changed = _add(course.folder / ".gitignore", _COURSE)
    return list(dict.fromkeys([*changed, *keep_roster_private(course.folder, course.roster)]))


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
