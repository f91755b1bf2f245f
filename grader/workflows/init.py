"""Starting an assignment."""

from importlib.resources import files
from pathlib import Path

from grader.assignment.spec import FILE
from grader.common.content import BUILT_IN
from grader.common.errors import GraderError, suggestion
from grader.common.storage import write_whole

READY_MADE = BUILT_IN / "exercises" / "assignments"


def ready_made() -> dict[str, str]:
    """Each ready-made assignment, with the comment that opens its file."""
    paths = sorted(READY_MADE.glob("*.toml"))
    return {path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in paths}


def init(folder: Path, template: str = "starter") -> list[Path]:
    """Write a commented assignment and its `.gitignore`. Nothing that exists is replaced."""
    if template not in ready_made():
        raise GraderError(
            f"There is no ready-made assignment `{template}`. {suggestion(template, ready_made())}"
        )
    if (folder / FILE).exists():
        raise GraderError(f"{folder / FILE} already exists. Edit it, or choose another folder.")
    problems = (READY_MADE / f"{template}.toml").read_text("utf-8").strip()
    write_whole(folder / FILE, _starter("assignment.toml.in").replace("@PROBLEMS@", problems))
    ignore = folder / ".gitignore"
    earlier = ignore.read_bytes() + b"\n" if ignore.exists() else b""
    write_whole(ignore, earlier + _starter("gitignore.in").encode())
    (folder / "submissions").mkdir(exist_ok=True)
    return [folder / FILE, ignore]


def _starter(name: str) -> str:
    return (files(__package__) / "starters" / name).read_text("utf-8")
