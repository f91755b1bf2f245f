"""A problem: an exercise with the scenarios and settings that one assignment gives it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from grader.bank.checking import check_problem, formulas_of
from grader.bank.exercise import Exercise, PartSpec, Recipe
from grader.bank.library import Library
from grader.bank.loading import scenarios_for
from grader.bank.texts import exercise_texts, scenario_words
from grader.common.errors import GraderError, told_at
from grader.formulas.book import Book
from grader.formulas.model import parse_model
from grader.formulas.shelf import Shelf
from grader.language import PLACEHOLDER
from grader.models.scenario import FACTS, Scenario
from grader.solver.binding import Binding, bind_model
from grader.solver.calculations import Precision
from grader.solver.fitting import settings_at
from grader.solver.keys import Keys
from grader.solver.roles import point_of
from grader.solver.settings import Settings, checked, constants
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

    def scenario(self, name: str) -> Scenario:
        found = self.scenarios[name]
        return found if found.translated else found.verbatim()

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        return {case: self.exercise.recipe(case) for case in self.exercise.case or [""]}

    @cached_property
    def book(self) -> Book:
        """That of the first case and scenario. With a model, a variant's own has its scenario's words."""
        return self.book_for(next(iter(self.recipes)), next(iter(self.scenarios)))

    def book_for(self, case: str, scenario: str) -> Book:
        """With the exercise's own quantities, and its drawn values, cases and facts as constants."""
        return self._bound(case, scenario)[1]

    def binding_for(self, case: str, scenario: str) -> Binding:
        """The model in the scenario's words. An exercise that names none has the straight line."""
        return self._bound(case, scenario)[0]

    def point_for(self, case: str, scenario: str) -> Settings:
        """The settings that `at` fixes."""
        if not (at := self.recipes[case].at):
            return Settings()
        binding, book = self._bound(case, scenario)
        point = settings_at(binding.full, point_of(at, binding.full.model, {}), book)
        return checked(book, point, "at")

    def _bound(self, case: str, name: str) -> tuple[Binding, Book]:
        recipe, scenario = self.recipes[case], self.scenario(name)
        levels = {role: each.levels for role, each in scenario.variables.items() if each.levels}
        key = (recipe.model, recipe.reduced, name if recipe.model or levels else "")
        if key not in self._books:
            words = {role: variable.column for role, variable in scenario.variables.items()}
            with told_at(self.name):
                _check_columns(recipe, name, scenario, drawn=self.table is None)
                binding = bind_model(recipe.model or "y ~ x", recipe.reduced, self.table or {}, levels, words)
                if recipe.model:
                    base = binding.book(self.shelf, self.exercise.book)
                else:
                    base = self.shelf.book(self.exercise.book)
            self._books.setdefault(key, (binding, replace(self._extended(base), levels=levels)))
        return self._books[key]

    @cached_property
    def _books(self) -> dict[tuple[str, str, str], tuple[Binding, Book]]:
        return {}

    def _extended(self, base: Book) -> Book:
        values = (name for recipe in self.recipes.values() for name in recipe.values)
        own = {*values, *self.exercise.case}
        if clash := sorted(own.intersection(base.manifest.core) - base.settings.keys()):
            raise GraderError(
                f"{self.name}: `{clash[0]}` is already a name in the formula book. Choose another."
            )
        return base.extended(self.exercise.quantity, self.name, own | {*FACTS, *MEASURED} - base.names)

    def facts_for(self, case: str, scenario: str) -> Mapping[str, Fraction]:
        """What formulas may ask about the scenario, and which case was drawn."""
        return self._facts[case, scenario]

    @cached_property
    def _facts(self) -> dict[tuple[str, str], dict[str, Fraction]]:
        return {
            (case, name): _facts_of(scenario) | {each: Fraction(each == case) for each in self.exercise.case}
            for case, (name, scenario) in product(self.recipes, self.scenarios.items())
        }

    @cached_property
    def precision(self) -> Precision:
        return Precision(self.figures, self.exercise.method == "hand")

    @cached_property
    def shared(self) -> bool:
        """Whether every student gets the same data."""
        return self.table is not None and not any(recipe.draw.sample for recipe in self.recipes.values())

    @cached_property
    def plans(self) -> dict[str, list[Plan]]:
        """The cases that some scenario fits, each with its choices of settings."""
        plans = {case: list(self._plans(case)) for case in self.recipes}
        return {case: found for case, found in plans.items() if found}

    @cached_property
    def names_used(self) -> frozenset[str]:
        keyed = (formulas_of(recipe, self.exercise.part) for recipe in self.recipes.values())
        return frozenset(name for _, formula in chain(*keyed) for name in formula.inputs)

    @cached_property
    def rests_on_its_scenario(self) -> bool:
        """Whether its texts or formulas speak of one. If not, and nothing is shown, no story is told."""
        words = {word for scenario in self.scenarios.values() for word in scenario_words(scenario)}
        named = {name for _, text in exercise_texts(self.exercise) for name in PLACEHOLDER.findall(text)}
        return len(self.scenarios) == 1 or bool(
            self.exercise.scenarios or named & words or self.names_used & {*FACTS}
        )

    def part_spec(self, asked: str) -> PartSpec:
        specs = self.exercise.part
        return specs.get(asked) or specs.get(asked.partition(".")[0]) or _PLAIN

    def check(self) -> None:
        check_problem(self)

    def _plans(self, case: str) -> Iterator[Plan]:
        recipe, book = self.recipes[case], self.book_for(case, next(iter(self.scenarios)))
        choices, fixed = recipe.settings, checked(book, self.settings, self.name)
        picks = (dict(zip(choices, picked, strict=True)) for picked in product(*choices.values()))
        chosen = (checked(book, picked, f"{self.name}: settings") for picked in picks)
        for settings in dict.fromkeys(picked | fixed for picked in chosen):
            if scenarios := tuple(name for name in self.scenarios if self._fits(case, name, settings)):
                yield Plan(settings, scenarios)

    def _fits(self, case: str, scenario: str, settings: Settings) -> bool:
        if not (where := self.recipes[case].where):
            return True
        book = self.book_for(case, scenario)
        known = constants(book, settings) | _facts_of(self.scenarios[scenario])
        return all(map(Keys(book, Data.of({}), known, hide_data=True).holds, where))


_PLAIN = PartSpec()


def _facts_of(scenario: Scenario) -> dict[str, Fraction]:
    return {fact: Fraction(getattr(scenario, fact)) for fact in FACTS}


def _check_columns(recipe: Recipe, name: str, scenario: Scenario, *, drawn: bool) -> None:
    if (recipe.reduced or recipe.at) and not recipe.model:
        raise GraderError(f"`{'reduced' if recipe.reduced else 'at'}` needs a `model`.")
    for model in map(parse_model, filter(None, (recipe.model, recipe.reduced))):
        for column in set(model.columns) - scenario.variables.keys():
            have = ", ".join(scenario.variables)
            raise GraderError(f"model: the scenario `{name}` has no variable `{column}`. It has {have}.")
        for column in model.factors:
            if drawn and not scenario.variables[column].levels:
                raise GraderError(f"model: to draw `{column}` as a factor, give it `levels` in `{name}`.")


def load_problem(name: str, library: Library, scenario: str | None = None) -> Problem:
    """An exercise as the bank has it, outside any assignment."""
    exercise = library.exercise(name)
    scenarios, table = scenarios_for(exercise, library, scenario, name)
    problem = Problem(name, exercise, scenarios, library.shelf_for(name), table)
    problem.check()
    return problem
