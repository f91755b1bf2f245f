"""Refusing a problem that cannot be drawn, with the key that is at fault."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from grader.bank.exercise import Exhibit, PartSpec, Recipe
from grader.bank.texts import check_text, exercise_texts, scenario_words
from grader.common.errors import GraderError, suggestion, told_at
from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.solver.fitting import check_enough_rows, check_model
from grader.solver.keys import Keys

if TYPE_CHECKING:
    from grader.bank.problem import Problem

_PRINTABLE = ("number", "count", "p-value")
_FOR_A_LINE = ("sas", "sas-observations", "permutation", "transformations")

KeyedFormulas = Iterator[tuple[str, Formula]]


def check_problem(problem: "Problem") -> None:
    """A case may have a model of its own, so each is held to its own books."""
    books = {case: list(dict.fromkeys(_books(problem, case))) for case in problem.recipes}
    with told_at(problem.name):
        for case, recipe in problem.recipes.items():
            for book in books[case]:
                _check_recipe(problem, recipe, book)
        _check_words(problem, [book for each in books.values() for book in each])
    if not problem.plans:
        by_case = (condition for recipe in problem.recipes.values() for condition in recipe.where)
        needs = ", ".join(dict.fromkeys(condition.text for condition in problem.exercise.where or by_case))
        raise GraderError(f"{problem.name}: no scenario fits this exercise, which needs: {needs}.")


def _books(problem: "Problem", case: str) -> Iterator[Book]:
    for name, scenario in problem.scenarios.items():
        book, binding = problem.book_for(case, name), problem.binding_for(case, name)
        with told_at(problem.name):
            for column in set(book.data_columns) - scenario.variables.keys():
                raise GraderError(f"the scenario `{name}` has no variable `{column}`, which the book needs.")
            if problem.table is not None and problem.recipes[case].model:
                check_enough_rows(binding, problem.table)
                check_model(binding, Keys(book, problem.table, {}), problem.table)
            problem.point_for(case, name)
        yield book


def _check_recipe(problem: "Problem", recipe: Recipe, book: Book) -> None:
    others = {_part_name(problem, asked) for other in problem.recipes.values() for asked in other.ask}
    own = {_part_name(problem, asked) for asked in recipe.ask}
    parts = {name: spec for name, spec in problem.exercise.part.items() if name in own or name not in others}
    for key, formula in formulas_of(recipe, parts):
        book.check_formula(formula, key)
        if formula.random and not key.startswith("values"):
            raise GraderError(f"{key}: `uniform` and `pick` belong in `values`.")
    for key, formula in _single_valued(recipe, parts):
        if book.has_rows(formula) or book.gives_interval(formula.tree):
            what = "has a value for each observation" if book.has_rows(formula) else "is an interval"
            use = "`at`, `sum`, `min` or `max`" if book.has_rows(formula) else "`lower`, `upper` or `margin`"
            raise GraderError(f"{key}: `{formula.text}` {what}, but one value is needed here. Use {use}.")
    for name, spec in parts.items():
        book.check_names(spec.symbols, f"part.{name}.symbols")
        _check_asked(problem, book, name, f"part.{name}")
    _check_shown(recipe, book, drawn=problem.table is None)
    if not recipe.ask:
        raise GraderError("ask: nothing is asked. List quantities, such as `b1`.")
    for asked in recipe.ask:
        _check_asked(problem, book, asked, "ask")
        if recipe.ask.count(asked) > 1:
            raise GraderError(f"ask: `{asked}` is asked twice.")
        if asked in recipe.given and not problem.part_spec(asked).options:
            raise GraderError(f"ask: `{asked}` is printed on the sheet, as `given`.")


def _part_name(problem: "Problem", asked: str) -> str:
    return asked if asked in problem.exercise.part else asked.partition(".")[0]


def _check_words(problem: "Problem", books: Iterable[Book]) -> None:
    names = {name for book in books for name in (*book.names, *book.words)}
    names |= {word for scenario in problem.scenarios.values() for word in scenario_words(scenario)}
    for key, text in exercise_texts(problem.exercise):
        check_text(text, names, key)


def _check_shown(recipe: Recipe, book: Book, *, drawn: bool) -> None:
    if recipe.draw.sample and drawn:
        raise GraderError("draw.sample: a sample needs a scenario with a table of data.")
    book.check_names(recipe.given, "given")
    for name in recipe.given:
        if name not in book.columns and (name not in book or book[name].kind not in _PRINTABLE):
            raise GraderError(f"given: `{name}` is not a number that the data determine.")
    for exhibit in recipe.show:
        _check_exhibit(exhibit, recipe, book)


def _check_exhibit(exhibit: Exhibit, recipe: Recipe, book: Book) -> None:
    columns = {"observations": exhibit.columns, "box": (exhibit.of,)}.get(exhibit.kind, ())
    book.check_names(exhibit.hide + columns + exhibit.cells, "show")
    for name in book.per_observation.intersection(exhibit.cells):
        raise GraderError(f"show: `{name}` has a value for each observation. Use `observations`.")
    for name in set(columns) - book.per_observation:
        raise GraderError(f"show: `{name}` has no value for each observation.")
    if exhibit.kind in _FOR_A_LINE and "x" not in book.columns:
        raise GraderError(f"show: `{exhibit.kind}` is for a straight line with an intercept.")
    if exhibit.kind.startswith(("r-", "sas")) and not book.manifest.model:
        raise GraderError(f"show: `{exhibit.kind}` is for a book of linear models.")
    if exhibit.kind == "r-comparison" and not recipe.reduced:
        raise GraderError("show: `r-comparison` needs a `reduced` model.")


def _check_asked(problem: "Problem", book: Book, asked: str, key: str) -> None:
    spec = problem.part_spec(asked)
    if not spec.is_quantity:
        return
    name, dot, row = asked.partition(".")
    quantity = spec.quantity or name
    askable = {name for name, q in book.quantities.items() if q.kind != "condition"}
    if quantity not in askable:
        labelled = (name for name, each in book.spellings.items() if quantity in each.labels.split())
        meant = next((name for name in labelled if name in askable), quantity)
        hint = suggestion(meant, askable | problem.exercise.part.keys() - {asked})
        raise GraderError(f"{key}: `{quantity}` is not a quantity. {hint}")
    if dot and not (quantity in book.per_observation and row.isdecimal() and int(row) > 0):
        raise GraderError(f"{key}: `{asked}`: only a per-observation quantity takes a row: `residual.3`.")


def formulas_of(recipe: Recipe, parts: dict[str, PartSpec]) -> KeyedFormulas:
    """Each with the key that it is written under."""
    yield from _single_valued(recipe, parts)
    yield from (("show", formula) for exhibit in recipe.show for formula in exhibit.formulas())
    for name, spec in parts.items():
        wrong = (form for mistake in spec.mistakes.values() for form in mistake.formula)
        yield from ((f"part.{name}", formula) for formula in (spec.formula, *wrong) if formula)


def _single_valued(recipe: Recipe, parts: dict[str, PartSpec]) -> KeyedFormulas:
    yield from ((f"values.{name}", formula) for name, formula in recipe.values.items())
    yield from (("where", formula) for formula in recipe.where)
    yield from (("require", formula) for formula in recipe.require)
    yield from (("remarks", remark.when) for remark in recipe.remarks)
    for name, spec in parts.items():
        conditions = (formula for option in spec.options for formula in (option.when, option.only))
        yield from ((f"part.{name}", formula) for formula in (spec.row, spec.within, *conditions) if formula)
