"""The product works when installed, with no checkout beside it."""

import json
import subprocess
import sys
import tarfile

import pytest

from benchmarks.serving.visitor import Visitor, serving
from tests.installing import commit_all, copy_product, libraries, offline


@pytest.fixture
def product(tmp_path):
    product = copy_product(tmp_path / "product")
    (product / "submissions/private").mkdir(parents=True)
    (product / "submissions/private/secret").write_text("a real class")
    return product


def run(*command, **options):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr


def built(product, kind):
    run("hatchling", "build", "--target", kind, cwd=product)
    (path,) = (product / "dist").iterdir()
    return path


def git_url(product):
    commit_all(product)
    return f"git+{product.as_uri()}"


@pytest.mark.parametrize("source", [lambda product: built(product, "wheel"), git_url], ids=["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(product, tmp_path, source):
    site, environment = tmp_path / "site", offline(libraries(tmp_path / "libraries"))
    run("pip", "install", "--no-deps", "--target", site, source(product), env=environment)
    environment["PYTHONPATH"] = f"{site}:{environment['PYTHONPATH']}"
    # Without site-packages, an editable install of the checkout cannot stand in for a missing file.
    done = subprocess.run([sys.executable, "-S", "-m", "grader", "demo"], cwd=tmp_path, env=environment)
    results = json.loads((tmp_path / "demo/results/results.json").read_bytes())
    assert (done.returncode, results["students"][0]["score"]) == (0, 23)
    assert not list(site.rglob("secret"))
    command = [sys.executable, "-S", "-m", "grader"]
    with serving("demo", command=command, cwd=tmp_path, env=environment) as (_, staff_link):
        staff = Visitor(staff_link)
        assert "nav.site" in staff.get("/static/web.css") and "<form" in staff.get("/practice/fit-line/1/")


def test_a_source_archive_holds_no_class(product):
    with tarfile.open(built(product, "sdist")) as archive:
        assert {name.split("/")[1] for name in archive.getnames()} == {
            "PKG-INFO", "README.md", "exercises", "grader", "pyproject.toml", "solutions",
        }  # fmt: skip
