"""The reader knows kinds of answer, and leaves what is asked to the book."""

import ast
from pathlib import Path

import grader.submission
from grader.common.content import standard_quantities

# A kind of part, the answer "n" for no, and the format of a decimal.
ORDINARY_WORDS = {"line", "n", "f"}


def test_no_string_is_the_name_of_a_quantity():
    names = standard_quantities().keys() - ORDINARY_WORDS
    assert {"b1", "t_crit"} <= names
    found = [
        (path.name, node.value)
        for path in Path(grader.submission.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    ]
    assert found == []
