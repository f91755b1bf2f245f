"""A problem: an exercise with the scenarios and settings that one assignment gives it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from grader.bank.exercise import Exercise, PartSpec, Recipe
from grader.bank.library import Library
from grader.bank.scenario import FACTS, Scenario
from grader.bank.texts import check_text, exercise_texts
from grader.common.errors import GraderError, suggestion
from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.shelf import Shelf
from grader.solver.calculations import Precision
from grader.solver.fitting import check_fittable
from grader.solver.keys import Keys
from grader.solver.settings import Settings, checked, constants
from grader.tables.data import read_table
from grader.tables.records import Data

# Read off each draw for the formulas that name them: the most unusual row, and a permutation plot's tails.
MEASURED = (
    "unusual_row",
    *(f"{count}_{tail}" for count in ("shuffles", "inside", "outside") for tail in ("high", "low")),
)


class Plan(NamedTuple):
    """Settings, and the scenarios that fit them."""

    settings: Settings
    scenarios: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Problem:
    name: str  # for messages
    exercise: Exercise
    scenarios: Mapping[str, Scenario]
    shelf: Shelf
    table: Data | None = None  # real data, in place of drawn data
    settings: Settings = field(default_factory=Settings)  # those that were set hold for every student
    figures: int = 4

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        return {case: self.exercise.recipe(case) for case in self.exercise.case or [""]}

    @cached_property
    def book(self) -> Book:
        """With the exercise's own quantities, and its drawn values, cases and facts as constants."""
        values = (name for recipe in self.recipes.values() for name in recipe.values)
        supplied = {*values, *self.exercise.case, *FACTS, *MEASURED}
        base = self.shelf.book(self.exercise.book)
        if clash := sorted(supplied.intersection(base.manifest.core) - base.settings.keys()):
            raise GraderError(
                f"{self.name}: `{clash[0]}` is already a name in the formula book. Choose another."
            )
        return base.extended(self.exercise.quantity, self.name, supplied)

    @property
    def precision(self) -> Precision:
        return Precision(self.figures, self.exercise.method == "hand")

    @property
    def shared(self) -> bool:
        """Whether every student gets the same data."""
        return self.table is not None and not any(recipe.draw.sample for recipe in self.recipes.values())

    @cached_property
    def plans(self) -> dict[str, list[Plan]]:
        """The cases that some scenario fits, each with its choices of settings."""
        plans = {case: list(self._plans(recipe)) for case, recipe in self.recipes.items()}
        return {case: found for case, found in plans.items() if found}

    @cached_property
    def names_used(self) -> frozenset[str]:
        return frozenset(name for _, formula in self._formulas() for name in formula.inputs)

    def part_spec(self, asked: str) -> PartSpec:
        specs = self.exercise.part
        return specs.get(asked) or specs.get(asked.partition(".")[0]) or _PLAIN

    def check(self) -> None:
        """Refuse what cannot be drawn, naming the key."""
        for key, formula in self._formulas():
            self.book.check_formula(formula, f"{self.name}: {key}")
            if formula.random and not key.startswith("values"):
                raise GraderError(f"{self.name}: {key}: `uniform` and `pick` belong in `values`.")
        for key, formula in self._single_valued():
            if self.book.has_rows(formula):
                raise GraderError(
                    f"{self.name}: {key}: `{formula.text}` has a value for each observation, but one value "
                    "is needed here. Use `at`, `sum`, `min` or `max`."
                )
        for name, spec in self.exercise.part.items():
            self.book.check_names(spec.symbols, f"{self.name}: part.{name}.symbols")
            self._check_asked(name, f"part.{name}")
        for key, text in exercise_texts(self.exercise):
            check_text(text, self.book, f"{self.name}: {key}")
        for recipe in self.recipes.values():
            self._check_shown(recipe)
            if not recipe.ask:
                raise GraderError(f"{self.name}: ask: nothing is asked. List quantities, such as `b1`.")
            for asked in recipe.ask:
                self._check_asked(asked, "ask")
                if recipe.ask.count(asked) > 1:
                    raise GraderError(f"{self.name}: ask: `{asked}` is asked twice.")
                if asked in recipe.given and not self.part_spec(asked).options:
                    raise GraderError(f"{self.name}: ask: `{asked}` is printed on the sheet, as `given`.")
        if not self.plans:
            by_case = (condition for recipe in self.recipes.values() for condition in recipe.where)
            needs = ", ".join(dict.fromkeys(condition.text for condition in self.exercise.where or by_case))
            raise GraderError(f"{self.name}: no scenario fits this exercise, which needs: {needs}.")

    def _check_shown(self, recipe: Recipe) -> None:
        if recipe.draw.sample and self.table is None:
            raise GraderError(f"{self.name}: draw.sample: a sample needs a scenario with a table of data.")
        self.book.check_names(recipe.given, f"{self.name}: given")
        for name in recipe.given:
            if name not in self.book.columns and (
                name not in self.book or self.book[name].kind not in _PRINTABLE
            ):
                raise GraderError(f"{self.name}: given: `{name}` is not a number that the data determine.")
        for exhibit in recipe.show:
            self.book.check_names(exhibit.hide + exhibit.columns, f"{self.name}: show")
            for name in set(exhibit.columns) - self.book.per_observation:
                raise GraderError(f"{self.name}: show: `{name}` has no value for each observation.")

    def _check_asked(self, asked: str, key: str) -> None:
        spec = self.part_spec(asked)
        if spec.options or spec.formula:
            return
        name, dot, row = asked.partition(".")
        quantity = spec.quantity or name
        askable = {name for name, q in self.book.quantities.items() if q.kind != "condition"}
        if quantity not in askable:
            hint = suggestion(quantity, askable | self.exercise.part.keys() - {asked})
            raise GraderError(f"{self.name}: {key}: `{quantity}` is not a quantity. {hint}")
        if dot and not (quantity in self.book.per_observation and row.isdecimal() and int(row) > 0):
            raise GraderError(
                f"{self.name}: {key}: `{asked}`: only a per-observation quantity takes a row: `residual.3`."
            )

    def _formulas(self) -> Iterator[tuple[str, Formula]]:
        yield from self._single_valued()
        for recipe in self.recipes.values():
            yield from (("show", formula) for exhibit in recipe.show for formula in exhibit.formulas())
        for name, spec in self.exercise.part.items():
            wrong = (form for mistake in spec.mistakes.values() for form in mistake.formula)
            yield from ((f"part.{name}", formula) for formula in (spec.formula, *wrong) if formula)

    def _single_valued(self) -> Iterator[tuple[str, Formula]]:
        for recipe in self.recipes.values():
            yield from ((f"values.{name}", formula) for name, formula in recipe.values.items())
            yield from (("where", formula) for formula in recipe.where)
            yield from (("require", formula) for formula in recipe.require)
            yield from (("remarks", remark.when) for remark in recipe.remarks)
        for name, spec in self.exercise.part.items():
            formulas = [spec.row, spec.within, *(option.when for option in spec.options)]
            formulas += [option.only for option in spec.options]
            yield from ((f"part.{name}", formula) for formula in formulas if formula)

    def _plans(self, recipe: Recipe) -> Iterator[Plan]:
        choices, fixed = recipe.settings, checked(self.book, self.settings, self.name)
        picks = (dict(zip(choices, picked, strict=True)) for picked in product(*choices.values()))
        chosen = (checked(self.book, picked, f"{self.name}: settings") for picked in picks)
        for settings in dict.fromkeys(picked | fixed for picked in chosen):
            fitting = (name for name in self.scenarios if self._fits(self.scenarios[name], settings, recipe))
            if scenarios := tuple(fitting):
                yield Plan(settings, scenarios)

    def _fits(self, scenario: Scenario, settings: Settings, recipe: Recipe) -> bool:
        keys = Keys(self.book, Data.of({}), constants(self.book, settings) | facts(scenario), hide_data=True)
        return all(map(keys.holds, recipe.where))


_PLAIN = PartSpec()
_PRINTABLE = ("number", "count", "p-value")


def facts(scenario: Scenario) -> dict[str, Fraction]:
    return {fact: Fraction(getattr(scenario, fact)) for fact in FACTS}


def scenarios_for(
    exercise: Exercise, library: Library, scenario: str | None = None
) -> tuple[dict[str, Scenario], Data | None]:
    """The scenarios to draw on, and the real data if that is what they have."""
    names = [scenario] if scenario else exercise.scenarios
    chosen = {name: library.scenario(name) for name in names}
    real = {name: found for name, found in chosen.items() if found.table}
    if not real:
        return chosen or {name: found for name, found in library.scenarios.items() if not found.table}, None
    if len(chosen) > 1:
        raise GraderError(
            f"The scenario `{next(iter(real))}` has a table of real data, so it must stand alone."
        )
    ((name, found),) = real.items()
    path = Path(found.table or "")
    data = read_table(path, found.x.column, found.y.column).data
    check_fittable(data)
    return {name: found.model_copy(update={"table": path.name})}, data


def load_problem(name: str, library: Library, scenario: str | None = None) -> Problem:
    """An exercise as the bank has it, outside any assignment."""
    exercise = library.exercise(name)
    scenarios, table = scenarios_for(exercise, library, scenario)
    problem = Problem(name, exercise, scenarios, library.shelf, table)
    problem.check()
    return problem
