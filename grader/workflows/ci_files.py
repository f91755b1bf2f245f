"""The workflow files that have GitHub Actions or GitLab CI grade an assignment."""

import json
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from grader.common.errors import GraderError, suggestion

SERVICES = ("github", "gitlab")
STUDENT_FOLDER = "student-repository"

# GitLab reads one file, so that file takes in a folder with one job for each assignment.
_GITLAB_JOBS = ".gitlab/grader"
_GITLAB_INCLUDE = f'include:\n  - local: "/{_GITLAB_JOBS}/*.yml"\n'
_GITLAB_STAGES = re.compile(r"^stages:(.*(?:\n(?:[ \t\]-].*)?$)*)", re.MULTILINE)
_GIT_URL = re.compile(r"(?:(?:https|ssh)://[\w.:@%-]+|file://)/[\w.~/@+%-]+", re.ASCII)


@dataclass(frozen=True)
class CiFiles:
    files: dict[Path, str]
    notes: tuple[str, ...]


def starter(name: str, **values: str) -> str:
    """A file that `init` writes, with each `@NAME@` filled in."""
    text = (files(__package__) / "starters" / name).read_text("utf-8")
    return re.sub(r"@([A-Z]+)@", lambda found: values[found[1].lower()], text)


def ci_files(folder: Path, service: str, source: str) -> CiFiles:
    """The instructor's workflow at the top of the repository, and the students' in a folder to copy."""
    if service not in SERVICES:
        raise GraderError(f"There is no CI service `{service}`. {suggestion(service, SERVICES)}")
    folder, notes = folder.resolve(), []
    root = next((path for path in (folder, *folder.parents) if (path / ".git").exists()), None)
    if root is None:
        root = folder
        notes.append(f"This is not in a git repository yet. Make {folder} the top of one, with git init.")
    place = folder.relative_to(root)
    main = root / ".gitlab-ci.yml"
    values = _values(place, pip_source(source)) | {"stage": json.dumps(_gitlab_stage(main))}
    name = "-".join(["grade", *re.findall(r"\w+", place.as_posix())]) + ".yml"
    grade, check = (starter(f"{service}-{job}.yml.in", **values) for job in ("grade", "check"))
    students = folder / STUDENT_FOLDER
    if service == "github":
        workflows = Path(".github", "workflows")
        written = {root / workflows / name: grade, students / workflows / "check.yml": check}
    else:
        written = {root / _GITLAB_JOBS / name: grade, students / ".gitlab-ci.yml": check}
        if not main.exists():
            written[main] = f"stages:\n  - test # grading runs in this stage\n\n{_GITLAB_INCLUDE}"
        elif _GITLAB_JOBS.encode() not in main.read_bytes():
            notes += [f"Nothing is graded until you add this to {main}:", *_GITLAB_INCLUDE.splitlines()]
    return CiFiles(written, tuple(notes))


def _gitlab_stage(main: Path) -> str:
    """One that the pipeline has. `.post` is in every pipeline, but GitLab starts none for it alone."""
    text = (
        re.sub(r"(?m)(^|\s)#.*", "", main.read_text("utf-8-sig", errors="replace")) if main.exists() else ""
    )
    if listed := _GITLAB_STAGES.search(text):
        names = (name.strip(" \t'\"") for name in re.split(r"(?m)^\s*-\s|[][,\n]", listed[1]))
        if stages := [name for name in names if name and name[0] not in ".&*!"]:
            return "test" if "test" in stages else stages[0]
    # Another included file may list the stages.
    return ".post" if listed or re.search(r"(?m)^include:", text.replace(_GITLAB_INCLUDE, "")) else "test"


def pip_source(source: str) -> str:
    """A git URL as pip takes it. A bare name would install a stranger's package."""
    url = re.sub(r"^(\w+@[\w.-]+):/?", r"ssh://\1/", source.strip().removeprefix("git+"))
    if not _GIT_URL.fullmatch(url):
        raise GraderError(
            "--source must be the git URL of your copy of grader, "
            "such as https://git.example.edu/stats/grader.git@v1, where @v1 is a tag or a commit."
        )
    address = urlsplit(url)
    if address.password or (address.username and address.scheme == "https"):
        raise GraderError(
            "--source holds a login, which the students' workflow would publish. Give a URL that needs none."
        )
    return f"git+{url}"


def _values(place: Path, source: str) -> dict[str, str]:
    path = place.as_posix()
    # Both services expand variables and wildcards in these values.
    if re.search(r"[$*?\[\]{}]|^[-!#~]", path) or not path.isprintable():
        raise GraderError(f"A workflow cannot name the folder `{path}`. Use letters, digits and spaces.")
    texts = {
        "job": f"Grade {path}" if place.parts else "Grade",
        "assignment": path,
        "source": source,
        "results": (place / "results").as_posix(),
        "junit": (place / "results" / "exports" / "junit.xml").as_posix(),
    }
    # A JSON string is a YAML string too.
    return {name: json.dumps(text, ensure_ascii=False) for name, text in texts.items()}
