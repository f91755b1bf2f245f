"""The files that each student is handed."""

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
from grader.views.sheet.data_files import data_csv, delimited, reading_commands
from grader.views.sheet.page import ShownSheet, shown_sheet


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
    page = _page(sheet, language, files, {name: delimited(table, "\t") for name, table in tables.items()})
    return files | {"sheet.json": sheet_json(paper.sheet), "sheet.html": page}


def _page(sheet: ShownSheet, language: Language, files: dict[str, str], pastes: dict[str, str]) -> str:
    return render_page(
        "sheet/page.html",
        language,
        sheet=sheet,
        carried={"student": sheet.student, "code": sheet.code, "files": files, "pastes": pastes},
        exhibit=partial(exhibit_html, language=language, linked=True),
        commands=partial(reading_commands, language=language),
        excerpts=_excerpts_html(sheet.excerpts, language),
    )


@lru_cache(maxsize=64)
def _excerpts_html(excerpts: tuple[Excerpt, ...], language: Language) -> Markup:
    """Most of a class has the same."""
    macros: Any = environment(language).get_template("exhibits.html").module
    return Markup("").join(map(macros.excerpt, excerpts))
