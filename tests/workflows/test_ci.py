import os
import shutil
import subprocess
import sys

import pytest
import yaml

from grader.common.errors import GraderError
from grader.workflows.ci_files import pip_source
from grader.workflows.init import init
from tests.classroom import Classroom, problem
from tests.installing import commit_all, copy_product, git, libraries, offline

SOURCE = "https://git.example.edu/stats/grader.git@v1"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course").mkdir()
    git(tmp_path / "course", "init", "--quiet")
    return tmp_path / "course"


def load(path):
    return yaml.safe_load(path.read_text("utf-8"))


def scripts(path):
    """The variables and shell steps of a workflow with one job, by either service's layout."""
    workflow = load(path)
    if "jobs" in workflow:
        (job,) = workflow["jobs"].values()
        return workflow["env"], [step["run"] for step in job["steps"] if "run" in step]
    (job,) = workflow.values()
    return job["variables"], job["script"]


def run_job(path, clone, environment, *, install):
    variables, steps = scripts(path)
    steps = [step for step in steps if install or "pip" not in step]
    command = ["bash", "-eo", "pipefail", "-c", "\n".join(steps)]
    return subprocess.run(command, cwd=clone, env=environment | variables, capture_output=True, text=True)


def cloned(repository, folder):
    commit_all(repository)
    git(repository, "clone", "--quiet", ".", folder)
    return folder


def tracked(course):
    git(course, "add", "--all")
    return set(git(course, "ls-files").splitlines())


@pytest.mark.skipif(sys.platform == "win32", reason="the workflows are for Linux runners")
def test_the_shell_steps_grade_and_check_a_clone(tmp_path, course):
    product, folder = copy_product(tmp_path / "product"), course / "week 1" / "hw"
    commit_all(product)
    for service in ("github", "gitlab"):
        init(folder, ci=service, source=product.as_uri())
    room = Classroom(folder, problem(exercise="fit-line"))
    room.submit("s001", room.key("s001"))
    room.submit("s002", {})
    github, gitlab = (
        course / place / "grade-week-1-hw.yml" for place in (".github/workflows", ".gitlab/grader")
    )
    summary = tmp_path / "summary.md"
    environment = offline(libraries(tmp_path / "libraries")) | {"RUNNER_TEMP": str(tmp_path)}
    environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), environment["PATH"]])
    environment |= {"VISIBILITY": "private", "CI_PROJECT_VISIBILITY": "private"}
    on_github = environment | {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}

    forgotten = run_job(github, cloned(course, tmp_path / "forgotten"), on_github, install=False)
    assert forgotten.returncode == 2 and "git add --force" in forgotten.stdout

    git(folder, "add", "--force", "private/variants.json")
    clone = cloned(course, tmp_path / "clone")
    done = run_job(github, clone, on_github, install=True)
    assert done.returncode == 1 and "::warning title=s002" in done.stdout, done.stderr
    assert "1 graded, mean 100 %" in summary.read_text("utf-8")
    kept = load(github)["jobs"]["grade"]["steps"][-1]
    assert "!cancelled()" in kept["if"] and (clone / kept["with"]["path"] / "results.json").exists()

    # The other three jobs reuse that installation.
    (clone / ".grader").symlink_to(tmp_path / "grader")
    (clone / "week 1/hw/submissions/s002.txt").unlink()
    shutil.rmtree(clone / "week 1/hw/results")
    assert run_job(gitlab, clone, environment, install=False).returncode == 0
    (job,) = load(gitlab).values()
    assert job["artifacts"]["when"] == "always" and (clone / job["artifacts"]["reports"]["junit"]).exists()

    students = cloned(shutil.copytree(folder / "student-repository", tmp_path / "template"), tmp_path / "own")
    (students / ".grader").symlink_to(tmp_path / "grader")
    for name, answer, code in [(".github/workflows/check.yml", "what", 1), (".gitlab-ci.yml", "0.27", 0)]:
        (students / "answers.txt").write_text(f"1.b1 = {answer}\n")
        assert run_job(students / name, students, environment, install=False).returncode == code


@pytest.mark.parametrize("service", ["github", "gitlab"])
@pytest.mark.parametrize("visibility", ["public", "internal", ""])
def test_grading_is_refused_unless_the_repository_is_private(course, service, visibility):
    workflow = init(course, ci=service, source=SOURCE).paths[1]
    environment = os.environ | {"VISIBILITY": visibility, "CI_PROJECT_VISIBILITY": visibility}
    done = run_job(workflow, course, environment, install=False)
    assert done.returncode == 2 and "not private" in done.stdout


def test_actionlint_passes_the_github_workflows(course):
    if not (shutil.which("actionlint") or os.environ.get("CI")):
        pytest.skip("actionlint is not installed")
    written = init(course / "uge 1: æ's", ci="github", source=SOURCE).paths
    workflows = [path for path in written if path.suffix == ".yml"]
    done = subprocess.run(["actionlint", *workflows], cwd=course, capture_output=True, text=True)
    assert (len(workflows), done.returncode, done.stdout) == (2, 0, "")


def test_git_sees_submissions_only_in_a_grading_repository_and_keys_never(course):
    (course / ".gitignore").write_text("*.txt\n")
    init(course / "hw")
    room = Classroom(course / "hw", problem(exercise="fit-line"))
    room.submit("s001", room.key("s001"))
    (room.folder / "overrides.csv").write_text("student,part,score,note\n")
    room.grade()
    before = tracked(course)
    assert before == {".gitignore", "hw/.gitignore", "hw/assignment.toml"}

    init(room.folder, ci="github", source=SOURCE)
    assert room.path.read_text("utf-8") == problem(exercise="fit-line")
    record = {path for path in tracked(course) if path.startswith("hw/record/")}
    assert any(path.startswith("hw/record/hand-ins/") for path in record)
    assert tracked(course) - before - record == {
        ".github/workflows/grade-hw.yml",
        "hw/student-repository/.github/workflows/check.yml",
        "hw/submissions/s001.txt",
        "hw/overrides.csv",
    }


def test_nothing_is_replaced(course):
    workflow = init(course / "hw", ci="github", source=SOURCE).paths[1]
    assert init(course / "hw", ci="github", source=SOURCE).paths == ()
    workflow.write_text("edited")
    with pytest.raises(GraderError, match="already exists"):
        init(course / "hw", ci="github", source=SOURCE)
    assert workflow.read_text() == "edited"

    (course / ".gitlab-ci.yml").write_text("mine")
    assert "include:" in init(course / "hw", ci="gitlab", source=SOURCE).notes
    assert (course / ".gitlab-ci.yml").read_text() == "mine"


@pytest.mark.parametrize(
    ("pipeline", "stage"),
    [
        (None, "test"),
        ("pages:\n  script: make\n", "test"),
        ("stages:\n  - build\n  - test\n", "test"),
        (
            "stages:\n- .pre\n\n# - test\n- 'build site' # first\n- deploy\ntest:\n  stage: deploy\n",
            "build site",
        ),
        ("stages: [build-test, deploy]\r\njob:\r\n  script:\r\n    - test\r\n", "build-test"),
        ('stages: [\n  "lint",\n  "deploy"\n]\n', "lint"),
        ("include:\n  - project: faculty/pipelines\n    file: all.yml\n", ".post"),
    ],
)
def test_the_gitlab_job_has_a_stage_of_the_pipeline(course, pipeline, stage):
    if pipeline:
        (course / ".gitlab-ci.yml").write_bytes(pipeline.encode())
    init(course / "hw", ci="gitlab", source=SOURCE)
    (job,) = load(course / ".gitlab/grader/grade-hw.yml").values()
    assert (job["stage"], job["needs"], job["artifacts"]["access"]) == (stage, [], "developer")


def test_gitlab_takes_in_every_assignment(course):
    for name in ("hw1", "hw2"):
        init(course / name, ci="gitlab", source=SOURCE)
    (included,) = load(course / ".gitlab-ci.yml")["include"]
    jobs = [job for path in course.glob(included["local"].lstrip("/")) for job in load(path)]
    assert sorted(jobs) == ["Grade hw1", "Grade hw2"]


@pytest.mark.parametrize(
    ("source", "installed"),
    [
        (SOURCE, f"git+{SOURCE}"),
        (f"git+{SOURCE}", f"git+{SOURCE}"),
        ("git@git.example.edu:stats/grader.git", "git+ssh://git@git.example.edu/stats/grader.git"),
    ],
)
def test_sources(source, installed):
    assert pip_source(source) == installed


@pytest.mark.parametrize(
    ("folder", "ci", "source"),
    [
        ("hw", "github", "grader"),
        ("hw", "github", ""),
        ("hw", "github", "https://token@git.example.edu/grader.git"),
        ("hw", "github", "https://git.example.edu/${{ github.token }}"),
        ("hw", "github", None),
        ("hw", None, SOURCE),
        ("hw", "jenkins", SOURCE),
        ("$HOME", "gitlab", SOURCE),
    ],
)
def test_a_bad_call_writes_nothing(course, folder, ci, source):
    with pytest.raises(GraderError):
        init(course / folder, ci=ci, source=source)
    assert [path.name for path in course.iterdir()] == [".git"]
