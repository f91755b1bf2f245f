"""What a practice session shows: its problem and questions as text, and its plots as a page."""

from collections.abc import Iterator
from string import ascii_lowercase

from grader.bank.display import Display
from grader.bank.wording import Question
from grader.formulas.book import Book
from grader.formulas.spellings import listed_spelling
from grader.formulas.tree import names_in
from grader.formulas.typeset import plain
from grader.language import Language, Message
from grader.models.exhibits import DataTable, Listing, Table
from grader.views.exhibits import exhibit_html
from grader.views.pages import render_page
from grader.views.terminal import aligned, step_lines, table_lines, wrapped
from grader.views.worked.parts import WorkedPart

_HOW_TO_ANSWER = {
    "interval": Message("Give both ends, the lower one first."),
    "line": Message("Write the equation with numbers and x, as in y = 2 + 3x."),
    "multiple-choice": Message("Write the letters of all the options that apply."),
}


def practice_page(shown: Display, language: Language, book: Book) -> str:
    exhibits = [exhibit_html(exhibit, language, book) for exhibit in shown.exhibits]
    return render_page("feedback/practice.html", language, shown=shown, exhibits=exhibits, book=book)


def problem_lines(shown: Display, language: Language, book: Book) -> Iterator[str]:
    """Everything but the plots."""
    yield from (shown.title, "=" * len(shown.title))
    for paragraph in shown.paragraphs:
        yield from ("", *wrapped(plain(paragraph, language, book)))
    for exhibit in shown.exhibits:
        if isinstance(exhibit, DataTable) and exhibit.printed:
            header = language.say("No."), *(", ".join(filter(None, pair)) for pair in exhibit.labelled)
            rows = [(str(i), *row) for i, row in enumerate(exhibit.rows, 1)]
            yield from ("", *aligned(header, rows))
        elif isinstance(exhibit, Table):
            yield from ("", *table_lines(exhibit, language, book))
        elif isinstance(exhibit, Listing):
            yield from ("", exhibit.caption, *exhibit.text.splitlines())


def question_lines(label: str, asked: Question, language: Language, book: Book) -> Iterator[str]:
    yield from wrapped(f"{label} {plain(asked.prompt, language, book)}")
    for letter, option in zip(ascii_lowercase, asked.options, strict=False):
        yield from wrapped(f"({letter}) {plain(option, language, book)}", "  ", hanging="    ")
    if how := _HOW_TO_ANSWER.get(asked.part.kind):
        yield from wrapped(language.render(how), "  ")
    if asked.part.spec.symbols:
        symbols = ", ".join(
            listed_spelling(name, language.notation, book.spellings) for name in asked.part.spec.symbols
        )
        yield from wrapped(language.say("You may use: {symbols}", symbols=symbols), "  ")


def hint_lines(worked: WorkedPart, language: Language, book: Book) -> Iterator[str]:
    """The idea and the formula of a part's own step, with no number put in."""
    for step in worked.steps[-1:]:
        if step.explanation:
            yield from wrapped(
                language.say("Hint: {hint}", hint=plain(step.explanation, language, book)), "  "
            )
        in_symbols = [side for side in step.sides[:-1] if names_in(side)]
        if len(in_symbols) > 1:
            yield "    " + " = ".join(plain(side, language, book) for side in in_symbols)


def solution_lines(worked: WorkedPart, language: Language, book: Book) -> Iterator[str]:
    for step in worked.steps:
        yield from (f"  {line}" for line in step_lines(step, language, book))
    if worked.explanation:
        yield from wrapped(plain(worked.explanation, language, book), "  ")
    for answer in worked.answers:
        yield from wrapped(language.say("Right answer: {answer}", answer=plain(answer, language, book)), "  ")
