"""Starting an assignment, and setting it up for grading in CI."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.privacy import keep_private
from grader.assignment.spec import FILE
from grader.assignment.store import variants_path
from grader.common.errors import GraderError, suggestion
from grader.common.storage import write_whole
from grader.workflows.ci_files import STUDENT_FOLDER, ci_files, starter
from grader.workflows.course_order import READY_MADE, ready_assignments


@dataclass(frozen=True)
class Started:
    paths: tuple[Path, ...]
    notes: tuple[str, ...]  # what to do next


def init(
    folder: Path,
    template: str | None = None,
    *,
    ci: str | None = None,
    source: str | None = None,
    title: str = "Homework 1",
) -> Started:
    """Write a commented assignment and its `.gitignore`. Nothing that exists is replaced.

    With `ci`, also write that service's workflows, which install from the git URL `source`. The
    assignment may then exist already.
    """
    if (ci is None) != (source is None):
        raise GraderError("Give --ci github or --ci gitlab together with --source GIT_URL.")
    files, notes = {}, []
    if template or not (ci and (folder / FILE).exists()):
        files[folder / FILE] = _assignment(folder, template or "starter", title)
        notes.append(f"Edit {folder / FILE}, then run: grader generate {_quoted(folder)} --roster FILE")
    if ci is not None and source is not None:
        workflows = ci_files(folder, ci, source)
        files |= _still_missing(workflows.files)
        notes += [*workflows.notes, *_ci_guidance(folder)]
    else:
        notes.append("The .gitignore keeps keys, marks and students' names out of git.")
    # First, so that an assignment never stands without it.
    ignore = keep_private(folder, new=True, grading_repository=ci is not None)
    for path, content in files.items():
        write_whole(path, content)
    (folder / "submissions").mkdir(exist_ok=True)
    return Started((*files, *ignore), tuple(notes))


def _assignment(folder: Path, template: str, title: str) -> str:
    templates = list(ready_assignments())
    if template not in templates:
        raise GraderError(f"There is no ready assignment `{template}`. {suggestion(template, templates)}")
    if (folder / FILE).exists():
        raise GraderError(f"{folder / FILE} already exists. Edit it, or choose another folder.")
    problems = (READY_MADE / f"{template}.toml").read_text("utf-8").strip()
    return starter("assignment.toml.in", title=title, problems=problems)


def _still_missing(files: dict[Path, str]) -> dict[Path, str]:
    for path, content in files.items():
        if path.exists() and path.read_text("utf-8", errors="replace") != content:
            raise GraderError(f"{path} already exists, so nothing was written. Edit it, or delete it first.")
    return {path: content for path, content in files.items() if not path.exists()}


def _ci_guidance(folder: Path) -> list[str]:
    return [
        "Push only to a PRIVATE repository: git now sees submissions/, record/ and overrides.csv.",
        f"After generating, add the variants once: git add --force {_quoted(variants_path(folder))}",
        f"Copy the contents of {folder / STUDENT_FOLDER} to the top of each student's repository.",
    ]


def _quoted(path: Path) -> str:
    return shlex.quote(path.as_posix())
