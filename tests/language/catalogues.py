"""The English that each catalogue must cover.

`python -m tests.language.catalogues CODE` prints the entries that a language lacks, ready to fill in.
"""

import ast
import json
import sys
import tomllib
from functools import cache

import jinja2

from grader.bank.library import Library
from grader.bank.texts import exercise_texts, scenario_words
from grader.common.content import BUILT_IN
from grader.language import HERE, catalogue, catalogue_folders


def _in_python(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        called = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
        if called in ("Message", "say") and node.args and isinstance(node.args[0], ast.Constant):
            yield node.args[0].value


def _in_template(path):
    for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
        if getattr(call.node, "name", "") == "say" and isinstance(call.args[0], jinja2.nodes.Const):
            yield call.args[0].value


def _program():
    for path in sorted(HERE.parent.rglob("*.py")):
        yield from _in_python(path)
    for path in sorted(HERE.parent.rglob("*.html")):
        yield from _in_template(path)


def _book(library):
    """As written, since some texts stand for one text a coefficient."""
    yield "level"  # has no symbol, so a formula shows the word
    for path in sorted((BUILT_IN / "solutions").glob("*/*.toml")):
        yield from _texts(tomllib.loads(path.read_text("utf-8")))


def _texts(item):
    if isinstance(item, list):
        for part in item:
            yield from _texts(part)
    elif isinstance(item, dict) and item.get("kind") != "condition":
        for key, part in item.items():
            if key in ("name", "step", "hint", "prompt", "text") and isinstance(part, str):
                yield part
            yield from _texts(part)


def _bank(library):
    for scenario in library.scenarios.values():
        yield from filter(None, (scenario.story, scenario.credit, *scenario_words(scenario).values()))
    for name in library.exercise_paths:
        yield from (text for _, text in exercise_texts(library.exercise(name)))


@cache
def english():
    """By catalogue folder. A text that several use belongs to the first."""
    library, seen, found = Library(), set(), {}
    for folder, texts in zip(catalogue_folders(), [_program(), _book(library), _bank(library)], strict=True):
        found[folder] = [text for text in dict.fromkeys(texts) if text not in seen]
        seen.update(found[folder])
    return found


if __name__ == "__main__":
    for folder, texts in english().items():
        print(f"\n# {folder / sys.argv[1]}/")
        have = catalogue(folder, sys.argv[1])
        print(
            *(f'{json.dumps(text, ensure_ascii=False)} = ""' for text in texts if not have.get(text)),
            sep="\n",
        )
