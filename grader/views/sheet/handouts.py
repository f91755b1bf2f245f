"""The files that each student is handed."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from markupsafe import Markup

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.sheet import sheet_json
from grader.assignment.template import answer_template
from grader.common.text import inert
from grader.formulas.typeset import plain
from grader.language import Language
from grader.views.exhibits import exhibit_html
from grader.views.pages import environment, render_page
from grader.views.sheet.critical_values import Excerpt
from grader.views.sheet.data_files import data_csv, reading_commands, table_text
from grader.views.sheet.page import ShownSheet, shown_sheet
from grader.views.sheet.safe_forms import safe_form

_LONGEST_TITLE = 40


def handout_files(assignment: Assignment, paper: Paper) -> dict[str, str]:
    language, sheet = assignment.language, shown_sheet(assignment, paper)
    prompts = {
        field.part.id: inert(" ".join(plain(field.question.prompt, language, problem.book).split()))
        for problem in sheet.problems
        for field in problem.fields
    }
    tables = {
        problem.data_file: problem.data for problem in sheet.problems if problem.data_file and problem.data
    }
    files = {name: data_csv(table, language) for name, table in tables.items()}
    files["answers.txt"] = answer_template(replace(paper.sheet, title=sheet.title), prompts)
    page = _page(sheet, language, files, {name: table_text(table, "\t") for name, table in tables.items()})
    return files | {"sheet.json": sheet_json(paper.sheet), "sheet.html": page}


def sheet_context(sheet: ShownSheet, language: Language) -> dict[str, Any]:
    """What `sheet/page.html` needs. `typed` may be replaced by the answers to start from, by part id."""
    return {
        "sheet": sheet,
        "typed": {},
        "exhibit": partial(exhibit_html, language=language, linked=True),
        "commands": partial(reading_commands, language=language),
        "excerpts": _excerpts_html(sheet.excerpts, language),
    }


def saved_name(sheet: ShownSheet) -> str:
    """The title is made one word, so that no part of it can be taken for a classmate's id or name."""
    title = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", sheet.title))
    student = re.sub(r"[^\w.@+-]", "_", sheet.student)
    return f"{title[:_LONGEST_TITLE] or 'answers'}-{student}.txt"


def _page(sheet: ShownSheet, language: Language, files: dict[str, str], pastes: dict[str, str]) -> str:
    fields = (field for problem in sheet.problems for field in problem.fields)
    carried = {
        "student": sheet.student,
        "code": sheet.code,
        "file": saved_name(sheet),
        "files": files,
        "pastes": pastes,
        "safe": {field.part.id: vars(safe_form(field.part, field.symbols, language)) for field in fields},
    }
    return render_page("sheet/offline.html", language, carried=carried, **sheet_context(sheet, language))


@lru_cache(maxsize=64)
def _excerpts_html(excerpts: tuple[Excerpt, ...], language: Language) -> Markup:
    """Most of a class has the same."""
    macros: Any = environment(language).get_template("exhibits.html").module
    return Markup("").join(map(macros.excerpt, excerpts))
