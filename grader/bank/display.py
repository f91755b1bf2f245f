"""A variant as the student sees it, in one language. Nothing here is a key."""

from dataclasses import dataclass

from grader.bank.exercise import Exhibit
from grader.bank.exhibits import DataTable, Plot, Shown, Table
from grader.bank.variant import Variant
from grader.bank.wording import Question, capitalised, heading, question, worded
from grader.formulas.prose import Prose
from grader.formulas.tree import Name
from grader.language import Language

LONGEST_PRINTED_TABLE = 60


@dataclass(frozen=True)
class Display:
    title: str
    paragraphs: tuple[Prose, ...]
    exhibits: tuple[Shown, ...]
    questions: tuple[Question, ...]


def display(variant: Variant, language: Language) -> Display:
    texts = (variant.scenario.story, variant.scenario.credit, variant.recipe.text)
    return Display(
        title=language.translate(variant.problem.exercise.title),
        paragraphs=tuple(worded(variant, text, language) for text in texts if text),
        exhibits=tuple(_EXHIBITS[shown.kind](variant, shown, language) for shown in variant.recipe.show),
        questions=tuple(question(variant, part, language) for part in variant.parts),
    )


def _data_table(variant: Variant, exhibit: Exhibit, language: Language) -> DataTable:
    x, y, data = variant.scenario.x, variant.scenario.y, variant.draw.data
    return DataTable(
        headings=(heading(x, language), heading(y, language)),
        columns=(language.translate(x.column), language.translate(y.column)),
        x=tuple(map(language.digits, data.x)),
        y=tuple(map(language.digits, data.y)),
        printed=exhibit.kind == "data" and len(data.x) <= LONGEST_PRINTED_TABLE,
    )


def _summaries(variant: Variant, exhibit: Exhibit, language: Language) -> Table:
    book = variant.problem.book
    rows = tuple(
        ((capitalised(language.translate(book[name].name)), ", ", Name(name)), (language.digits(text),))
        for name, text in variant.draw.given.items()
        if isinstance(text, str)
    )
    return Table(language.say("Summaries of the data"), (), rows)


def _scatter(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    x, y = heading(variant.scenario.x, language), heading(variant.scenario.y, language)
    points = tuple(zip(map(float, variant.draw.data.x), map(float, variant.draw.data.y), strict=True))
    description = language.say("A scatter plot of {y} against {x}.", x=x, y=y)
    return Plot(language.say("Scatter plot"), description, x, y, points)


_EXHIBITS = {"data": _data_table, "download": _data_table, "summaries": _summaries, "scatter": _scatter}
