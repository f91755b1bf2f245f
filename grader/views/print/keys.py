"""The instructor's answer key to one sheet, with worked solutions, as a page or a PDF."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.scoring import Worth
from grader.bank.variant import Part, Variant
from grader.bank.wording import rubric
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.formulas.typeset import plain
from grader.language import Language
from grader.marking.accepted import accepted_range
from grader.views.exhibits import exhibit_html
from grader.views.pages import render_page
from grader.views.part_names import part_name
from grader.views.print.maths import equation, pieces
from grader.views.print.pdf import compile_pdf
from grader.views.print.sheet import Json, columns_of, front_matter, problem_heading
from grader.views.report.accepted import accepted_lines
from grader.views.sheet.page import Field, ShownProblem, ShownSheet, shown_sheet
from grader.views.worked.look_ups import table_bounds
from grader.views.worked.parts import WorkedPart, worked_parts
from grader.views.worked.tables import WorkedTable


class Solved(NamedTuple):
    field: Field
    worked: WorkedPart
    name: Prose
    accepted: list[str]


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
    columns = [language.say("Part"), language.say("Right answer"), language.say("Accepted")]
    document = {"problems": problems, "columns": columns}
    return compile_pdf("key.typ", front_matter(sheet, _title(sheet, language), language) | document)


def _title(sheet: ShownSheet, language: Language) -> str:
    return language.say("Answer key: {title}", title=sheet.title)


def _solved(
    sheet: ShownSheet, paper: Paper, language: Language
) -> Iterator[tuple[ShownProblem, list[Solved]]]:
    for problem, variant, worths in zip(sheet.problems, paper.variants, paper.worths, strict=True):
        solved = [
            Solved(
                field,
                worked,
                part_name(variant, worked.part, language),
                _accepted(variant, worked.part, worths[worked.part.name], language),
            )
            for field, worked in zip(problem.fields, worked_parts(variant, language, worths), strict=True)
        ]
        yield problem, solved


def _accepted(variant: Variant, part: Part, worth: Worth, language: Language) -> list[str]:
    if part.kind == "written":
        return [plain(line, language, variant.book) for line in rubric(variant, part, language)]
    lines = accepted_lines(part.kind, accepted_range(variant, part, worth.tolerance), language)
    bounds = table_bounds(variant, part.quantity, language) if part.quantity else ""
    return lines + [language.say("From the table: {bounds}", bounds=bounds)] * bool(bounds)


def _problem(problem: ShownProblem, solved: list[Solved], language: Language) -> Json:
    book = problem.book
    parts = [
        {
            "label": field.label,
            "name": pieces(name, language, book),
            "points": field.points,
            "answers": [
                pieces(answer, language, book) for answer in worked.answers or _unlisted(field, language)
            ],
            "accepted": accepted,
            "written": field.part.kind == "written",
        }
        for field, worked, name, accepted in solved
    ]
    steps = [step for each in solved for step in _steps(each.field, each.worked, book, language)]
    return problem_heading(problem, language) | {"parts": parts, "steps": steps}


def _unlisted(field: Field, language: Language) -> tuple[Prose, ...]:
    """What stands for the answer of a part that lists none."""
    return (("–" if field.part.kind == "written" else language.say("None of these"),),)


def _steps(field: Field, worked: WorkedPart, book: Book, language: Language) -> Iterator[Json]:
    for step in worked.steps:
        yield {
            "label": field.label if step is worked.steps[-1] else "",
            "title": pieces((*step.title, "."), language, book),
            "explanation": pieces(step.explanation, language, book),
            "tables": [_table(table, book, language) for table in step.tables],
            "sides": equation(step.sides, language, book),
            "conclusion": step.conclusion,
        }
    if worked.explanation:
        yield {
            "label": "" if worked.steps else field.label,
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
