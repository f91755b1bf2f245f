"""The manual's commands run, its examples hold, and its links lead somewhere.

Each page is followed from the folder that the tutorial leaves. A block is saved where the text says "save
this as", or where its first line names a file. The `grader` commands in `sh` and `console` blocks are run.
A `console` block's output must match, with `...` for anything. A command must exit with 0, unless the page
shows or says otherwise.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import textwrap
from contextlib import chdir
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from grader.assignment.course import CourseSpec, ListedAssignment
from grader.assignment.spec import AssignmentSpec, Late, ProblemSpec
from grader.cli.app import app
from tests.submission.reading_support import answer, shown
from tests.tables.table_support import zipped

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
MANUAL = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
BLOCK = re.compile(
    r"(?:[Ss]ave this as\s`(?P<file>\S+)`:\s+)?^ *```(?P<kind>\w+)\n(?P<text>.*?)^ *```", re.S | re.M
)

CARS = "mpg,wt,hp,gearbox\n" + "".join(
    f"{35 - 2 * row + row * row % 5},{1.5 + row / 4},{70 + row * 37 % 110},{('auto', 'manual')[row % 2]}\n"
    for row in range(12)
)
WORKSHEET = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade,"
    "Last modified (submission),Last modified (grade)\n"
    'Participant 42,Ben Sample,s002,Submitted,,100.00,"Monday, 2 March 2026, 2:05 PM",-\n'
    "Participant 41,Ada Sample,s001,No submission,,100.00,-,-\n"
    "Participant 43,Cleo Sample,s003,No submission,,100.00,-,-\n"
)
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5501)\n    Points Possible,,,,,10.00\n"
    '"Sample, Ada",1001,s001,ada,A,\n"Sample, Ben",1002,s002,ben,A,\n"Sample, Cleo",1003,s003,cleo,A,\n'
)
# What a page takes its reader to have, besides the tutorial's folder.
AT_HAND = {
    "assignments.md": {"cars.csv": CARS},
    "solver.md": {"cars.csv": CARS},
    "moodle.md": {
        "worksheet.csv": WORKSHEET,
        "submissions.zip": zipped({"Ben Sample_42_assignsubmission_file/answers.txt": "1d = 0.9733"}),
    },
    "canvas.md": {
        "gradebook.csv": GRADEBOOK,
        "submissions.zip": zipped({"sampleben_1002_77001_answers.txt": "1d = 0.9733"}),
    },
}


def text_of(page):
    return page.read_text("utf-8")


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def run(line, output=""):
    arguments = shlex.split(line, comments=True)
    if {"serve", "--serve"} & set(arguments):  # These never end. tests/web runs them.
        COMMANDS[arguments[0]].make_context(arguments[0], arguments[1:])
        return
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    status = int("exits with 1" in line or "Needs your attention" in output)
    assert result.exit_code == status, (line, result.output)
    assert doctest.OutputChecker().check_output(output or "...", result.output, doctest.ELLIPSIS)


def follow(page):
    for block in BLOCK.finditer(text_of(page)):
        text = textwrap.dedent(block["text"])
        if file := block["file"] or "".join(re.findall(r"\A# (\S+/\S+\.toml)\n", text)):
            save(Path(file), text)
        elif block["kind"] == "toml" and text.startswith("[[problem]]"):
            generate_alone(text, AT_HAND.get(page.name, {}))
        elif block["kind"] == "sh":
            for line in re.findall(r"(?:^|\.venv/bin/)grader (.*)", text, re.M):
                run(line)
        elif block["kind"] == "console":
            for line, output in re.findall(r"^\$ grader (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                run(line, output)


def generate_alone(problems, tables):
    for name, content in {"assignment.toml": problems, **tables}.items():
        save(Path("example", name), content)
    run("generate example --count 1 --seed 1")
    shutil.rmtree("example")


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    with chdir(folder):
        follow(DOCS / "tutorial.md")
    return folder


def test_the_tutorial_ends_with_a_graded_class(tutorial):
    rows = [row.split(",")[2:4] for row in text_of(tutorial / "hw1/results/grades.csv").splitlines()[1:]]
    assert rows == [["graded", "4"], ["graded", "2"], ["graded", "4"]]
    quoted = re.search(r'it tells him: "(.*?)"', " ".join(text_of(DOCS / "tutorial.md").split()))[1]
    assert quoted in text_of(tutorial / "hw1/results/feedback/s002.html")


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in MANUAL
        if page.name != "tutorial.md" and re.search(r"```(sh|console|toml)", text_of(page))
    ],
    ids=lambda page: page.name,
)
def test_the_page_can_be_followed(page, tutorial, tmp_path, monkeypatch):
    shutil.copytree(tutorial, tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "exercises/scenarios/sparrows.csv", tmp_path)
    for name, content in AT_HAND.get(page.name, {}).items():
        save(tmp_path / name, content)
    if page.name == "ci.md":
        subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    monkeypatch.chdir(tmp_path)
    follow(page)


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_command_that_is_mentioned_exists_with_its_options(page):
    for name, rest in re.findall(r"(?:`|^|\$ )grader ([a-z]+)([^`#\n]*)", text_of(page), re.M):
        options = {"--help"}.union(*(each.opts + each.secondary_opts for each in COMMANDS[name].params))
        assert set(re.findall(r"--[\w-]+", rest)) <= options, (name, rest)


def test_every_command_is_in_the_manual():
    manual = "".join(map(text_of, MANUAL))
    assert [name for name in COMMANDS if f"grader {name}" not in manual] == []


@pytest.mark.parametrize(
    ("page", "documents"),
    [("assignments.md", (AssignmentSpec, ProblemSpec, Late)), ("course.md", (CourseSpec, ListedAssignment))],
)
def test_the_page_names_every_key(page, documents):
    keys = {key for document in documents for key in document.model_fields}
    assert [key for key in keys if not re.search(rf"`{key}`|^\[*{key}\b", text_of(DOCS / page), re.M)] == []


def examples(first_cell):
    """What stands between backticks in the row of the students' page that starts so."""
    row = re.search(rf"^\| {first_cell} \|.*", text_of(DOCS / "students.md"), re.M)[0]
    return re.findall(r"`(.*?)`", row)


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        ("Number", "b1"),
        ("Slope or change", "b1"),
        ("R²", "r2"),
        ("Interval", "ci_b1"),
        ("p-value", "p_b1"),
        ("Fitted line", "line"),
        ("Decision", "decision"),
        ("One option", "meaning"),
        ("Several options", "true"),
    ],
)
def test_what_students_are_told_to_type_can_be_read(kind, part):
    typed = examples(kind)
    assert typed and [text for text in typed if shown(answer(part, text).reading) is None] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    def leads_somewhere(path, anchor):
        target = page.parent / (path or page.name)
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page))
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in MANUAL[1:] if f"(docs/{page.name})" not in text_of(MANUAL[0])] == []


def test_the_program_names_only_pages_that_exist():
    patterns = (
        "grader/**/*.py",
        "grader/**/*.in",
        "grader/**/*.html",
        "exercises/**/*.toml",
        "solutions/**/*.toml",
    )
    sources = "".join(text_of(path) for pattern in patterns for path in ROOT.glob(pattern))
    named = set(re.findall(r"docs/[\w-]+\.md", sources))
    assert named and [name for name in named if not (ROOT / name).exists()] == []
