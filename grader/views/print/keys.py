"""The instructor's answer key to one sheet, with worked solutions, as a page or a PDF."""

from collections.abc import Iterator
from functools import partial

from grader.assignment.assignment import Assignment, Paper
from grader.formulas.book import Book
from grader.language import Language
from grader.views.exhibits import exhibit_html
from grader.views.feedback.worked_table import WorkedTable
from grader.views.feedback.worked_variant import WorkedPart, worked_parts
from grader.views.pages import render_page
from grader.views.print.maths import equation, pieces
from grader.views.print.pdf import compile_pdf
from grader.views.print.sheet import Json, columns_of, front_matter, problem_heading
from grader.views.sheet.page import Field, ShownProblem, ShownSheet, shown_sheet

Solved = list[tuple[Field, WorkedPart]]


def key_page(assignment: Assignment, paper: Paper) -> str:
    language, sheet = assignment.language, shown_sheet(assignment, paper)
    return render_page(
        "key/page.html",
        language,
        title=_title(sheet, language),
        sheet=sheet,
        problems=list(_solved(sheet, paper, language)),
        exhibit=partial(exhibit_html, language=language),
    )


def key_pdf(assignment: Assignment, paper: Paper) -> bytes:
    language, sheet = assignment.language, shown_sheet(assignment, paper)
    problems = [_problem(problem, parts, language) for problem, parts in _solved(sheet, paper, language)]
    return compile_pdf(
        "key.typ", front_matter(sheet, _title(sheet, language), language) | {"problems": problems}
    )


def _title(sheet: ShownSheet, language: Language) -> str:
    return language.say("Answer key: {title}", title=sheet.title)


def _solved(sheet: ShownSheet, paper: Paper, language: Language) -> Iterator[tuple[ShownProblem, Solved]]:
    for problem, variant, worths in zip(sheet.problems, paper.variants, paper.worths, strict=True):
        yield problem, list(zip(problem.fields, worked_parts(variant, language, worths), strict=True))


def _problem(problem: ShownProblem, solved: Solved, language: Language) -> Json:
    parts = [
        {
            "id": field.part.id,
            "points": field.points,
            "answers": [pieces(answer, language, problem.book) for answer in worked.answers]
            or [[language.say("None of these")]],
        }
        for field, worked in solved
    ]
    steps = [step for field, worked in solved for step in _steps(field, worked, problem.book, language)]
    return problem_heading(problem) | {"parts": parts, "steps": steps}


def _steps(field: Field, worked: WorkedPart, book: Book, language: Language) -> Iterator[Json]:
    for step in worked.steps:
        yield {
            "id": field.part.id if step is worked.steps[-1] else "",
            "title": pieces((*step.title, "."), language, book),
            "explanation": pieces(step.explanation, language, book),
            "tables": [_table(table, book, language) for table in step.tables],
            "sides": equation(step.sides, language, book),
            "conclusion": step.conclusion,
        }
    if worked.explanation:
        yield {
            "id": "" if worked.steps else field.part.id,
            "title": [] if worked.steps else pieces(field.question.prompt, language, book),
            "explanation": pieces(worked.explanation, language, book),
            "tables": [],
            "sides": [],
            "conclusion": "",
        }


def _table(table: WorkedTable, book: Book, language: Language) -> Json:
    return {
        "headers": [pieces(header, language, book) for header in table.headers],
        "columns": columns_of(table.lines),
        "totals": [language.say("Sum"), *table.totals] if table.totals else [],
        "more": language.say("Further rows: {count}", count=table.left_out) if table.left_out else "",
    }
