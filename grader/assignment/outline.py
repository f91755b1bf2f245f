"""The public outline of a variant: what reading its answers needs, and no key."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from grader.assignment.scoring import Worth
from grader.assignment.sheet import SheetPart, SheetProblem
from grader.bank.variant import Part, Variant
from grader.bank.wording import worded_options
from grader.formulas.book import Book
from grader.formulas.model import parse_model
from grader.formulas.spellings import Spelling, Spellings, unusual
from grader.formulas.typeset import plain
from grader.formulas.typeset.symbols import symbol_text
from grader.language import Language
from grader.models.scenario import Variable
from grader.solver.roles import point_in


def sheet_problem(
    number: int, variant: Variant, worth: Mapping[str, Worth], language: Language
) -> SheetProblem:
    """The public outline of one variant."""
    return problem_outline(number, variant, sheet_parts(number, variant, worth, language), language)


def problem_outline(
    number: int, variant: Variant, parts: tuple[SheetPart, ...], language: Language
) -> SheetProblem:
    # A setting that a choice asks about, such as the alternative hypothesis, is an answer.
    quizzed = {name for part in variant.parts if part.options for name in part.truths.inputs}
    declared = variant.book.manifest.settings
    withheld = {key for key, s in declared.items() if (s.constant or key) in quizzed and not s.prompt}
    settings = {key: value for key, value in variant.settings.items() if key not in withheld}
    return SheetProblem(
        number=number,
        data=f"data-{number}.csv" if variant.has_data_file else None,
        settings=settings | _model_keys(variant, language),
        parts=parts,
        x_names=_names(variant.scenario.x, language) + _line_symbol(variant),
        y_names=_names(variant.scenario.y, language),
        own_spellings=_own_spellings(variant),
    )


def _line_symbol(variant: Variant) -> tuple[str, ...]:
    """A group's line is in a numbered column, which the worked solution prints as x₁."""
    symbol = symbol_text(variant.book.manifest.line_in, Language(), variant.book)
    return (symbol,) if "_" in symbol else ()


def _model_keys(variant: Variant, language: Language) -> dict[str, str]:
    """As `grader solve` takes them, in the names of the student's data file."""
    if not variant.recipe.model:
        return {}
    design, models = variant.binding.full, {"model": variant.recipe.model, "reduced": variant.recipe.reduced}
    names = {role: language.translate(column) for role, column in design.words.items()}
    point = point_in(variant.draw.settings, design, variant.book).items()
    at = ",".join(f"{names[role]}={variant.scenario.level_in(language, str(value))}" for role, value in point)
    return {key: parse_model(text).written(names) for key, text in models.items() if text} | {"at": at}


def _own_spellings(variant: Variant) -> Spellings:
    """Those of the parts, and all of the book's where a formula is typed."""
    return _spellings(variant.book, tuple([(p.name, p.quantity, p.spec.symbols) for p in variant.parts]))


@lru_cache(maxsize=256)
def _spellings(book: Book, parts: tuple[tuple[str, str | None, tuple[str, ...]], ...]) -> Spellings:
    spellings = dict(book.spellings)
    for _, quantity, _ in parts:
        if quantity and book[quantity].unsigned:
            spellings[quantity] = replace(spellings.get(quantity, Spelling()), plus_minus=True)
    names = [name.partition(".")[0] for name, _, _ in parts]
    symbols = [symbol for _, _, own in parts for symbol in own]
    return unusual(spellings, [*names, *symbols, *(spellings if symbols else ())])


def sheet_parts(
    number: int, variant: Variant, worth: Mapping[str, Worth], language: Language
) -> tuple[SheetPart, ...]:
    return tuple(_sheet_part(number, variant, part, worth[part.name], language) for part in variant.parts)


def _sheet_part(number: int, variant: Variant, part: Part, worth: Worth, language: Language) -> SheetPart:
    book = variant.book
    return SheetPart(
        id=f"{number}.{part.name}",
        kind="number" if part.kind == "count" else part.kind,  # type: ignore[arg-type]
        points=round(worth.points, 4),
        scale=book[part.quantity].scale if part.quantity else "plain",
        options=tuple(plain(option, language, book) for option in worded_options(variant, part, language)),
        symbols=part.spec.symbols,
    )


def _names(variable: Variable, language: Language) -> tuple[str, ...]:
    return tuple(dict.fromkeys([language.translate(variable.column), language.translate(variable.name)]))
