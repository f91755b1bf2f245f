"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    return [
        shlex.split(line, comments=True)[1:]
        for block in blocks
        for line in block.splitlines()
        if line.startswith("grader ")
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path, monkeypatch):
    """In order, in a folder that holds what a fresh clone does."""
    for folder in "submissions", "exercises/scenarios":
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("results", "handouts")
        )
    monkeypatch.chdir(tmp_path)
    for arguments in commands(page):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, (arguments, result.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


def test_the_example_assignment_generates(tmp_path):
    blocks = re.findall(
        r"^```toml\n(.*?)^```", (ROOT / "docs/instructors.md").read_text("utf-8"), re.S | re.M
    )
    (tmp_path / "assignment.toml").write_text("\n".join(blocks), "utf-8")
    assert CliRunner().invoke(app, ["generate", str(tmp_path), "--count", "1"]).exit_code == 0
    assert "1 missing" in CliRunner().invoke(app, ["grade", str(tmp_path)]).output
