"""Books as folders, and the promise that the engine knows no quantity by name."""

import ast
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import grader
from grader.common.content import BUILT_IN, MANIFEST
from grader.common.documents import read_toml
from grader.common.errors import GraderError
from grader.formulas.grammar import parse
from grader.formulas.shelf import Shelf, load_book
from grader.solver import solve, solve_model

ENGINE = ("formulas", "solver", "algebra", "submission", "marking")
# Also ordinary words or letters: a kind of part, an index of a book, a column of any table.
ORDINARY = {"line", "level", "k", "x", "y"}
# The Greek letter spelled out, and "n" for no.
ONLY_LOOK_ALIKE = {("keyboard.py", "alpha"), ("names.py", "alpha"), ("decision.py", "n")}
X, Y = [1, 2, 3, 4, 5, 7], [2, 4, 5, 4, 7, 12]


def names_of_the_books():
    """As patterns, since `se_b{j}` stands for many."""
    for path in (BUILT_IN / "solutions").glob("*/*.toml"):
        tables = read_toml(path)
        if path.name == MANIFEST:
            settings = tables.get("settings", {})
            tables = [*settings, *(each["constant"] for each in settings.values() if "constant" in each)]
        yield from (re.sub(r"\{\w\}", r"\\d+", name) for name in tables if name not in ORDINARY)


def strings_in(node):
    """Without format specifications, such as the f of `{value:f}`."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in [node.value] if isinstance(node, ast.FormattedValue) else ast.iter_child_nodes(node):
        yield from strings_in(child)


def test_the_engine_names_no_quantity_or_setting():
    is_a_name = re.compile("|".join(set(names_of_the_books()))).fullmatch
    assert is_a_name("se_b12") and is_a_name("h0_slope")
    found = {
        (path.name, text)
        for package in ENGINE
        for path in (Path(grader.__file__).parent / package).rglob("*.py")
        for text in filter(is_a_name, strings_in(ast.parse(path.read_text("utf-8"))))
    }
    assert found <= ONLY_LOOK_ALIKE


def shelf(folder, **files):
    for name, text in files.items():
        path = folder / "solutions" / f"{name.replace('__', '/')}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return Shelf(folder)


def test_a_book_has_what_it_extends_and_what_an_instructor_adds_to_that(tmp_path):
    books = shelf(
        tmp_path,
        loose='[spread]\nname = "range"\nroutes = "max(x) - min(x)"',
        wider__book='extends = "simple"\n[settings.steps]\ndefault = 2',
        wider__more='[rise]\nname = "rise"\nroutes = "b1 * spread * steps"',
    )
    solution = solve(X, Y, book=books.book("wider"), steps=3)
    assert solution.value("rise") == pytest.approx(18 * solution.value("b1"))
    assert "rise" not in books.book() and "spread" not in load_book()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a__book": 'extends = "simpel"'}, "no formula book `simpel`.*simple"),
        ({"a__book": 'extends = "b"', "b__book": 'extends = "a"'}, "extends itself"),
        ({"a__book": "colums = {}"}, r"book\.toml: colums: unknown key.*columns"),
        (
            {"a__book": "", "a__q": '[m]\nname = "m"\nroutes = "sum(y)"'},
            r"q\.toml: m: `y` is not a known name",
        ),
        (
            {"a__book": 'extends = "simple"', "a__q": '[m]\nname = "m"\nroutes = "2 * ci_b1"'},
            'kind = "interval"',
        ),
        (
            {"a__book": 'extends = "simple"', "a__q": '[m]\nname = "m"\nroutes = "ci_b0 * ci_b1"'},
            "two intervals",
        ),
        (
            {"a__book": 'extends = "simple"', "a__q": '[m]\nname = "m"\nkind = "line"\nroutes = "x^2"'},
            "straight",
        ),
        ({"a__book": 'extends = "multiple"'}, "needs a model"),
    ],
)
def test_a_fault_in_a_book_is_named(tmp_path, files, message):
    with pytest.raises(GraderError, match=message):
        shelf(tmp_path, **files).book("a")


def test_the_names_that_can_be_added_to_never_grow():
    """An author's own quantity would become an addition to any name that joined them."""
    assert len(load_book().manifest.core) == 85


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("median(y)", 4.5),
        ("median(y, x > 2)", 6),
        ("quantile(y, 0.25)", 4),
        ("quantile(x, 0.9)", 6),
        ("sum(rank(y) * x)", 95),
        ("sum((y - lag(y))^2)", 40),
        ("max(normal_score(x))", 1.2815516),
        ("sum(ROW * (y == 4))", 6),
        ("sum((x > 1) + (x > 2))", 9),
        ("tanh(atanh(0.3)) + floor(2.7)", 2.3),
        ("ls_sse(y, 1, x) - sse", 0),
        ("f_quantile(0.95, 2, 10)", 4.102821),
        ("chi2_quantile(0.95, 3)", 7.814728),
        ("q_quantile(0.95, 3, 12)", 3.772929),
        ("q_p(3.772929, 3, 12)", 0.05),
        ("lower(-10 * (2 ± 1))", -30),
        ("upper(100 * (exp(0 ± 1) - 1))", 171.828183),
        ("margin(1 / between(2, 4))", 0.125),
    ],
)
def test_functions(formula, value):
    assert float(solve(X, Y).keys.evaluate(parse(formula))) == pytest.approx(value)


def test_threads_may_share_books_and_keys():
    data = {"y": Y, "a": X, "b": [3, 1, 4, 1, 5, 9]}
    alone = solve_model(data, "y ~ a + b").as_json(), solve(X, Y).as_json()
    shared = solve_model(data, "y ~ a + b"), solve(X, Y)
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda turn: shared[turn % 2].as_json(), range(12)))
    assert found == [*alone] * 6
