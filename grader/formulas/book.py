"""The formula book: every quantity, declared once with its routes and mistakes."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints

from grader.common.content import BUILT_IN
from grader.common.documents import Document, read_toml, validated
from grader.common.errors import GraderError, suggestion
from grader.formulas.formula import Formula
from grader.formulas.tree import OVER_ROWS, Apply, Name, Node

COLUMNS = ("x", "y")
# `side` and `side_b0` are the alternatives of the two t tests: 0 two-sided, 1 greater, -1 less.
SETTINGS = ("x0", "level", "alpha", "h0_slope", "h0_intercept", "side", "side_b0")

Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


def listed(value: Any) -> Any:
    """Lets an author write one item without brackets."""
    return value if isinstance(value, list | tuple) else [value]


Formulas = Annotated[tuple[Formula, ...], BeforeValidator(listed)]


class Route(Document):
    formula: Formula
    when: Formula | None = None  # a condition on the settings alone


Routes = Annotated[
    tuple[Annotated[Route, BeforeValidator(lambda v: {"formula": v} if isinstance(v, str) else v)], ...],
    BeforeValidator(listed),
]


class Mistake(Document):
    formula: Formulas  # each form that it takes; a form may name the quantity's own right value
    hint: str
    when: Formula | None = None


class Quantity(Document):
    name: str = ""
    symbol: str = ""
    symbol_ab: str = ""
    kind: Literal["number", "count", "p-value", "interval", "line", "decision", "condition"] = "number"
    scale: Literal["plain", "share", "percent"] = "plain"
    step: str = ""
    routes: Routes = ()  # the usual ways; the first gives the key and the worked step
    shortcuts: Routes = ()  # usual too, but they magnify rounding, so each keeps a range of its own
    other_routes: Routes = ()  # followed from a student's own answers, but not in the honest range
    inverses: Routes = ()  # a later formula solved for this quantity; only where summaries are printed
    mistakes: dict[Identifier, Mistake] = {}
    inherits: tuple[str, ...] = ()  # inputs whose mistakes show here when they are not answered
    repeats: tuple[str, ...] = ()  # inputs whose mistakes can be made afresh here
    needs: Formula | None = None  # undefined unless this holds
    two_sided: Formula | None = None  # for a p-value: when a table's columns are doubled
    measures: str = ""  # the column that it is a value of, so that an impossible one is drawn again
    working: bool = False  # a step on the way, left out of `solve`
    unrounded: bool = False  # a raw sum, which the sheet says not to round

    @property
    def all_routes(self) -> tuple[Route, ...]:
        return self.routes + self.shortcuts + self.other_routes + self.inverses

    def formulas(self) -> Iterator[Formula]:
        conditions = [self.needs, self.two_sided]
        for route in self.all_routes:
            yield route.formula
            conditions.append(route.when)
        for mistake in self.mistakes.values():
            yield from mistake.formula
            conditions.append(mistake.when)
        yield from filter(None, conditions)


@dataclass(frozen=True, eq=False)
class Book:
    quantities: Mapping[str, Quantity]  # in the order of the calculation
    constants: frozenset[str] = frozenset(SETTINGS)  # names that a problem supplies

    def __getitem__(self, name: str) -> Quantity:
        return self.quantities[name]

    def __contains__(self, name: str) -> bool:
        return name in self.quantities

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({*COLUMNS, *self.constants, *self.quantities})

    @cached_property
    def per_observation(self) -> frozenset[str]:
        """The names with one value a row."""
        columns = set(COLUMNS)
        for name, quantity in self.quantities.items():
            if quantity.kind != "line" and _has_rows(quantity.routes[0].formula.tree, columns):
                columns.add(name)
        return frozenset(columns)

    def has_rows(self, formula: Formula) -> bool:
        return _has_rows(formula.tree, self.per_observation)

    @cached_property
    def from_data(self) -> frozenset[str]:
        """The names whose values differ between data sets of one size and design."""
        names = set(COLUMNS)
        for name, quantity in self.quantities.items():
            if quantity.kind != "count" and names.intersection(quantity.routes[0].formula.inputs):
                names.add(name)
        return frozenset(names)

    def extended(self, more: Mapping[str, Quantity], source: object, constants: Iterable[str] = ()) -> "Book":
        """This book with new quantities, and with new routes and mistakes for those it has."""
        book = Book(_merged(self.quantities, more), self.constants.union(constants))
        book.check(more, source)
        return book

    def check(self, written: Mapping[str, Quantity], source: object) -> None:
        for name, quantity in written.items():
            place = f"{source}: {name}"
            if name in COLUMNS or name in self.constants:
                raise GraderError(f"{place}: this name is already a column, a setting or a drawn value.")
            if not (self[name].routes and self[name].name):
                hint = suggestion(name, self.quantities.keys() - {name})
                raise GraderError(f"{place}: a new quantity needs `name` and `routes`. {hint}")
            for formula in quantity.formulas():
                self.check_names(formula.inputs, place)
            self.check_names(quantity.inherits + quantity.repeats, place)

    def check_names(self, names: Iterable[str], place: str) -> None:
        for name in names:
            if name not in self.names:
                raise GraderError(f"{place}: `{name}` is not a known name. {suggestion(name, self.names)}")


def _has_rows(node: Node, columns: Container[str]) -> bool:
    if isinstance(node, Apply):
        if node.operator in OVER_ROWS:
            return node.operator == "within"
        return any(_has_rows(operand, columns) for operand in node.operands)
    return isinstance(node, Name) and node.name in columns


def _merged(known: Mapping[str, Quantity], more: Mapping[str, Quantity]) -> dict[str, Quantity]:
    merged = dict(known)
    for name, new in more.items():
        if old := known.get(name):
            changes = {key: getattr(new, key) for key in new.model_fields_set}
            for key in changes.keys() & {
                "routes",
                "shortcuts",
                "other_routes",
                "inverses",
                "inherits",
                "repeats",
            }:
                changes[key] = getattr(old, key) + changes[key]
            new = old.model_copy(update=changes | {"mistakes": old.mistakes | new.mistakes})
        merged[name] = new
    return merged


def _with_folder(book: Book, folder: Path) -> Book:
    paths = sorted((folder / "solutions").glob("*.toml"))
    files = {path: validated(dict[Identifier, Quantity], read_toml(path), path) for path in paths}
    # A mistake may name a quantity of a later file, so names are checked once all are in.
    for written in files.values():
        book = Book(_merged(book.quantities, written))
    for path, written in files.items():
        book.check(written, path)
    return book


@cache
def _built_in() -> Book:
    return _with_folder(Book({}), BUILT_IN)


def load_book(folder: Path | None = None) -> Book:
    """The built-in book, with whatever an instructor's `folder/solutions/` adds."""
    if folder is None or folder.resolve() == BUILT_IN:
        return _built_in()
    return _with_folder(_built_in(), folder)
