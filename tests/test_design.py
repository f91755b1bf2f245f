"""Rules of the code's design that its imports alone do not show. Those are in `pyproject.toml`."""

import ast
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

import grader

PACKAGE = Path(grader.__file__).parent
CHANGING_A_FILE = {
    *("open", "write_text", "write_bytes", "touch", "mkdir", "makedirs", "rename"),
    *("unlink", "rmdir", "rmtree", "copyfile", "copytree"),
}
RUNNING_TEXT = {"eval", "exec", "sympify", "parse_expr", "lambdify"}


@cache
def modules():
    paths = sorted(PACKAGE.rglob("*.py"))
    return {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8")) for path in paths}


def calls_of(functions, package=""):
    """Each module of the package that calls one of these, with the function."""
    return {
        (path, name)
        for path, tree in modules().items()
        if path.startswith(package)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and (name := getattr(node.func, "attr", None) or getattr(node.func, "id", None)) in functions
    }


@pytest.mark.parametrize("package", ["views", "marking", "bank", "models", "solver", "algebra", "formulas"])
def test_no_file_is_written_by(package):
    assert ("common/storage.py", "mkdir") in calls_of(CHANGING_A_FILE, "common/")
    assert calls_of(CHANGING_A_FILE, f"{package}/") == set()


def test_only_the_solvers_own_text_is_ever_run():
    assert calls_of(RUNNING_TEXT) == {("solver/exact.py", "sympify")}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path, tree in modules().items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(path)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
