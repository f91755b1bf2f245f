"""Installing the product as an outside service would, with no network."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


def libraries(folder):
    """Links to the installed libraries, without grader itself or pip."""
    folder.mkdir()
    for path in Path(pytest.__file__).parent.parent.iterdir():
        if path.name.split("-")[0] not in ("grader", "pip") and path.suffix != ".pth":
            (folder / path.name).symlink_to(path)
    return folder


def offline(library_folder):
    """An environment in which pip finds every dependency installed, and can fetch nothing."""
    # pip reads PIP_NO_BUILD_ISOLATION backwards: 0 turns the isolation off.
    settings = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_COMPILE": "0"}
    return os.environ | settings | {"PYTHONPATH": str(library_folder), "GITHUB_ACTIONS": ""}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout


def commit_all(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", "Work")


def copy_product(folder):
    for name in ("grader", "exercises", "solutions"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, folder)
    return folder
