"""One student's version of a problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from grader.bank.exercise import Option, PartSpec, Recipe
from grader.bank.problem import Problem
from grader.bank.texts import scenario_words
from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.tree import Apply, Constant
from grader.models.scenario import Scenario
from grader.solver.binding import Binding
from grader.solver.calculations import Calculations
from grader.solver.keys import Keys, Printed
from grader.solver.settings import Settings, constants, exact_decimal, with_defaults
from grader.tables.records import Data


@dataclass(frozen=True)
class Draw:
    """Everything that chance decided. This is what `generate` freezes."""

    scenario: str
    case: str
    data: Data
    settings: Settings
    values: Mapping[str, str] = field(default_factory=dict)  # as plain decimals
    given: Mapping[str, Printed] = field(default_factory=dict)
    option_order: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    series: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # more numbers for an exhibit


@dataclass(frozen=True)
class Part:
    name: str  # without the problem's number: `b1`, `residual.3`
    kind: str  # a quantity's kind, or `choice`, `multiple-choice`, `formula` or `written`
    spec: PartSpec
    quantity: str | None = None
    row: int | None = None  # counted from 1
    options: tuple[Option, ...] = ()  # in the order shown
    line_parts: tuple[str, ...] = ()  # of a line: the quantities that are its intercept and its slope

    @property
    def depends_on_draw(self) -> bool:
        """Whether its row, its options or its tolerance may differ between students."""
        return bool(self.row or self.options or self.spec.within) or self.kind == "decision"

    @property
    def truths(self) -> Formula:
        """Which options are right, as one formula with a result for each."""
        return _truths(tuple(option.when for option in self.options))


@lru_cache(maxsize=4096)
def _truths(conditions: tuple[Formula | None, ...]) -> Formula:
    never = Constant(Fraction(0), "0")
    return Formula("options", Apply("options", tuple(when.tree if when else never for when in conditions)))


@lru_cache(maxsize=4096)
def _before_the_draw(problem: Problem, book: Book, asked: str) -> Part:
    """Still without its row or its options."""
    spec = problem.part_spec(asked)
    if spec.options:
        return Part(asked, "multiple-choice" if spec.multiple else "choice", spec)
    if not spec.is_quantity:
        return Part(asked, "written" if spec.written else "formula", spec)
    name = asked.partition(".")[0]
    quantity = spec.quantity or name
    kind = book[quantity].kind
    return Part(name, kind, spec, quantity, line_parts=book.line_parts(quantity) if kind == "line" else ())


@dataclass(frozen=True, eq=False)
class Variant:
    problem: Problem
    draw: Draw

    def changed(self, **changes: Any) -> "Variant":
        """With other values for some fields of the draw. Keys that do not rest on those are kept."""
        draw = replace(self.draw, **changes)
        if draw == self.draw:
            return self
        variant = Variant(self.problem, draw)
        if changes.keys() <= {"given", "option_order", "series"}:
            vars(variant)["data_keys"] = self.data_keys
        return variant

    def with_values(self, values: Mapping[str, str]) -> "Variant":
        """With more drawn values."""
        variant = Variant(self.problem, replace(self.draw, values={**self.draw.values, **values}))
        if self.book.values_aside.issuperset(values):
            exact = {name: exact_decimal(text) for name, text in values.items()}
            vars(variant)["data_keys"] = self.data_keys.with_values_aside(exact)
        return variant

    @property
    def recipe(self) -> Recipe:
        return self.problem.recipes[self.draw.case]

    @cached_property
    def book(self) -> Book:
        return self.problem.book_for(self.draw.case, self.draw.scenario)

    @property
    def binding(self) -> Binding:
        return self.problem.binding_for(self.draw.case, self.draw.scenario)

    @cached_property
    def settings(self) -> Settings:
        """With the book's defaults for those that were not chosen."""
        return with_defaults(self.book, self.draw.settings)

    @cached_property
    def scenario(self) -> Scenario:
        return self.problem.scenario(self.draw.scenario)

    @cached_property
    def words(self) -> Mapping[str, str]:
        """For the placeholders in its texts."""
        return {**self.book.words, **scenario_words(self.scenario)}

    @property
    def has_data_file(self) -> bool:
        return any(exhibit.kind in ("data", "download") for exhibit in self.recipe.show)

    @cached_property
    def data_keys(self) -> Keys:
        """From the data themselves, whatever the sheet prints. For drawing and for exhibits."""
        return Keys(self.book, self.draw.data, self._constants())

    @cached_property
    def keys(self) -> Keys:
        """From what is printed. For marking."""
        if not self.draw.given:
            return self.data_keys
        return Keys(self.book, self.draw.data, self._constants(), self.draw.given, hide_data=self._hides_data)

    def mistyped(self, data: Data, given: Mapping[str, Printed]) -> Calculations:
        """The panel of those who entered these numbers in place of the printed ones."""
        keys = Keys(self.book, data, self._constants(), given, hide_data=self._hides_data, mistyped=True)
        return Calculations(keys, self.problem.precision)

    @property
    def _hides_data(self) -> bool:
        return bool(self.draw.given) and not self.has_data_file

    @cached_property
    def panel(self) -> Calculations:
        return Calculations(self.keys, self.problem.precision)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for asked in self.recipe.ask for part in self._parts(asked))

    @cached_property
    def asked(self) -> frozenset[str]:
        """The quantities that are parts of their own, or a half of a line that is."""
        return frozenset(name for part in self.parts for name in (part.quantity, *part.line_parts) if name)

    def right_options(self, part: Part) -> frozenset[int]:
        """Positions among the options as shown. For a decision, 0 is to reject and 1 is not to."""
        if part.quantity:
            return frozenset({0 if self.keys[part.quantity] else 1})
        return frozenset(
            i for i, option in enumerate(part.options) if option.when and self.keys.holds(option.when)
        )

    def _parts(self, asked: str) -> list[Part]:
        part = _before_the_draw(self.problem, self.book, asked)
        if options := part.spec.options:
            return [replace(part, options=tuple(options[i] for i in self.draw.option_order[asked]))]
        if part.quantity in self.book.per_observation:
            rows = self._rows(asked.partition(".")[2], part.spec)
            return [replace(part, name=f"{part.name}.{row}", row=row) for row in rows]
        return [part]

    def _rows(self, written: str, spec: PartSpec) -> range | list[int]:
        if written or spec.row:
            return [int(written or self.data_keys.evaluate(spec.row.tree))]  # type: ignore[union-attr]
        return range(1, self.draw.data.rows + 1)

    def _constants(self) -> dict[str, Fraction]:
        draw = self.draw
        values = {name: exact_decimal(text) for name, text in draw.values.items()}
        return {
            **constants(self.book, draw.settings),
            **self.problem.facts_for(draw.case, draw.scenario),
            **values,
        }
