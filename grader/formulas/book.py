"""A formula book: every quantity, declared once with its routes and mistakes."""

import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from grader.common.errors import GraderError, suggestion
from grader.formulas.formula import Formula
from grader.formulas.lines import NotStraight, line_parts
from grader.formulas.manifest import Manifest, Setting
from grader.formulas.quantity import Quantity
from grader.formulas.spellings import Spelling
from grader.formulas.tree import (
    FOR_EACH_ROW,
    OF_INTERVALS,
    OVER_ROWS,
    ROW,
    Apply,
    Constant,
    Name,
    Node,
    names_in,
)

# Ends the name of what a book had before an author took that name for their own. No author can write it.
DISPLACED = "_BOOK"


class AmongALevel(NamedTuple):
    """`term * condition`, where the condition picks the rows with one level of a factor."""

    term: Node
    condition: Node
    level: str


@dataclass(frozen=True, eq=False)
class Book:
    name: str = ""
    manifest: Manifest = field(default_factory=Manifest)
    declared: Mapping[str, Quantity] = field(default_factory=dict)
    values: frozenset[str] = frozenset()  # what a problem supplies besides settings: drawn values and facts
    spelled: Mapping[str, Spelling] = field(default_factory=dict)
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of the data's factors, from 1
    words: Mapping[str, str] = field(default_factory=dict)  # a model's terms, for placeholders in texts

    def __getitem__(self, name: str) -> Quantity:
        return self.quantities[name]

    def __contains__(self, name: str) -> bool:
        return name in self.quantities

    @cached_property
    def quantities(self) -> Mapping[str, Quantity]:
        """In the order of the calculation."""
        found: dict[str, Quantity] = {}
        for name, quantity in self.declared.items():
            found |= self._lines[name][1] if name in self._lines else {name: quantity}
        return found

    @cached_property
    def columns(self) -> Mapping[str, Node]:
        """Each as a formula of the data's own columns."""
        return {name: formula.tree for name, formula in self.manifest.columns.items()}

    @cached_property
    def data_columns(self) -> tuple[str, ...]:
        """The columns that the data must have."""
        return tuple(dict.fromkeys(name for tree in self.columns.values() for name in names_in(tree)))

    @property
    def group_by(self) -> str:
        return self.manifest.group_by

    @cached_property
    def settings(self) -> Mapping[str, Setting]:
        """By their names in formulas."""
        return {setting.constant or key: setting for key, setting in self.manifest.settings.items()}

    @cached_property
    def constants(self) -> frozenset[str]:
        """The names that a problem supplies."""
        return self.values.union(self.settings).difference(self.declared)

    @cached_property
    def values_aside(self) -> frozenset[str]:
        """Those of `values` on which no key rests, such as the spacing of a plot's grid."""
        routes = [route for quantity in self.quantities.values() for route in quantity.all_routes]
        formulas = (
            *(formula for route in routes for formula in (route.formula, route.when)),
            *(quantity.needs for quantity in self.quantities.values()),
            *(setting.follows for setting in self.settings.values()),
        )
        return self.constants.difference(self.settings, *(formula.inputs for formula in formulas if formula))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({ROW, *self.columns, *self.constants, *self.quantities})

    @cached_property
    def spellings(self) -> Mapping[str, Spelling]:
        return {**self.spelled, **{name: q.spellings for name, q in self.declared.items() if q.spellings}}

    @cached_property
    def per_observation(self) -> frozenset[str]:
        """The names with one value a row."""
        columns = {ROW, *self.columns}
        for name, quantity in self.quantities.items():
            if quantity.kind != "line" and _has_rows(quantity.routes[0].formula.tree, columns):
                columns.add(name)
        return frozenset(columns)

    def has_rows(self, formula: Formula) -> bool:
        return _has_rows(formula.tree, self.per_observation)

    @cached_property
    def from_data(self) -> frozenset[str]:
        """The names whose values differ between data sets of one size and design."""
        names = {ROW, *self.columns}
        for name, quantity in self.quantities.items():
            if quantity.kind != "count" and names.intersection(quantity.routes[0].formula.inputs):
                names.add(name)
        return frozenset(names)

    def among_a_level(self, summand: Node) -> AmongALevel | None:
        """So that a sum can be shown as one over that level's rows."""
        match summand:
            case Apply("*", (term, Apply("==", _) as condition)):
                among = self.among_a_level(condition)
                return among._replace(term=term) if among else None
            case Apply("==", (Name(name), Constant(place, _))):
                column = self.columns.get(name)
                levels = self.levels.get(column.name, ()) if isinstance(column, Name) else ()
                if place in range(1, len(levels) + 1):
                    return AmongALevel(Constant(Fraction(1), "1"), summand, levels[int(place) - 1])
        return None

    def bounds(self, name: str) -> tuple[float, float]:
        """The least and the greatest value that the quantity can have."""
        quantity = self[name]
        least, most = {"p-value": (0, 1), "count": (0, math.inf)}.get(quantity.kind, (-math.inf, math.inf))
        return (
            least if quantity.least is None else quantity.least,
            most if quantity.most is None else quantity.most,
        )

    def line_parts(self, name: str) -> tuple[str, str]:
        """The quantities that are a line's intercept and slope."""
        return self._lines[name][0]

    @cached_property
    def _lines(self) -> dict[str, tuple[tuple[str, str], dict[str, Quantity]]]:
        lines = {name: q for name, q in self.declared.items() if q.kind == "line" and q.routes}
        return {name: line_parts(name, line, self.manifest.line_in) for name, line in lines.items()}

    def gives_interval(self, node: Node) -> bool:
        """Raises `ValueError` where an interval is used as none can be."""
        if not isinstance(node, Apply):
            return isinstance(node, Name) and node.name in self and self[node.name].kind == "interval"
        intervals = sum(map(self.gives_interval, node.operands))
        if node.operator in ("midpoint", "margin", "lower", "upper"):
            if not intervals:
                raise ValueError(f"`{node.operator}` needs an interval")
            return False
        if intervals > 1 or (intervals and node.operator not in OF_INTERVALS):
            raise ValueError(
                f"`{node.operator}` cannot take {'two intervals' if intervals > 1 else 'an interval'}"
            )
        return bool(intervals) or node.operator in ("±", "between")

    def extended(self, more: Mapping[str, Quantity], source: object, values: Iterable[str] = ()) -> "Book":
        """This book with new quantities and values, and with new routes and mistakes for those it has."""
        book = self.with_quantities(more, values)
        book.check(more, source)
        return book

    def with_quantities(self, more: Mapping[str, Quantity], values: Iterable[str] = ()) -> "Book":
        """What has both a name and routes is defined afresh, even if the book has gained that name since."""
        values = frozenset(values)
        own = values.difference(self.settings) | {name for name, q in more.items() if q.name and q.routes}
        book = self._without(own - {*self.manifest.core})
        declared = dict(book.declared)
        for name, quantity in more.items():
            declared[name] = quantity.added_to(declared[name]) if name in declared else quantity
        return replace(book, declared=declared, values=book.values.union(values))

    def _without(self, names: frozenset[str]) -> "Book":
        """The book's own formulas keep their meaning, under names that nobody else uses."""
        moved = {name: name + DISPLACED for name in names & {*self.declared, *self.columns, *self.settings}}
        if not moved:
            return self
        while not self.declared.keys().isdisjoint(moved.values()):
            moved = {name: new + DISPLACED for name, new in moved.items()}
        trees = {name: Name(new) for name, new in moved.items()}

        def renamed(name: str) -> str:
            return moved.get(name, name)

        declared = {
            renamed(name): quantity.rewritten(lambda formula: formula.with_names(trees), renamed)
            for name, quantity in self.declared.items()
        }
        columns = {renamed(name): formula for name, formula in self.manifest.columns.items()}
        settings = {
            key: setting.model_copy(update={"constant": renamed(setting.constant or key)})
            for key, setting in self.manifest.settings.items()
        }
        manifest = self.manifest.model_copy(update={"columns": columns, "settings": settings})
        spelled = {name: spelling for name, spelling in self.spelled.items() if name not in moved}
        return replace(self, manifest=manifest, declared=declared, spelled=spelled)

    def check(self, written: Iterable[str], source: object) -> None:
        written = list(written)
        for name in written:
            quantity, place = self.declared[name], f"{source}: {name}"
            if name in self.columns or name in self.settings:
                raise GraderError(f"{place}: this name is already a column or a setting. Choose another.")
            if not (quantity.routes and quantity.name):
                hint = suggestion(name, self.declared.keys() - {name})
                raise GraderError(f"{place}: a new quantity needs `name` and `routes`. {hint}")
            if quantity.kind == "line":
                self._check_straight(name, place)
        for name in written:
            quantity, place = self.declared[name], f"{source}: {name}"
            for formula in quantity.formulas():
                self.check_formula(formula, place)
            self.check_names(quantity.inherits + quantity.repeats, place)
            self._check_kind(quantity, place)

    def check_formula(self, formula: Formula, place: str) -> None:
        self.check_names(formula.inputs, place)
        try:
            self.gives_interval(formula.tree)
        except ValueError as error:
            raise GraderError(
                f"{place}: in `{formula.text}`, {error}. Use `lower`, `upper`, `midpoint` or `margin` "
                "to take a number from an interval."
            ) from None
        if formula.operators & {"groups", "within"} and not self.group_by:
            raise GraderError(f"{place}: `groups` and `within` need `group_by` in the book's manifest.")

    def check_names(self, names: Iterable[str], place: str) -> None:
        for name in names:
            if name not in self.names:
                raise GraderError(f"{place}: `{name}` is not a known name. {suggestion(name, self.names)}")

    def _check_straight(self, name: str, place: str) -> None:
        variable = self.manifest.line_in
        if not variable:
            raise GraderError(f"{place}: a line needs `line_in` in the book's manifest.")
        try:
            line_parts(name, self.declared[name], variable)
        except NotStraight:
            raise GraderError(f"{place}: a line's formula must be straight in {variable}.") from None

    def _check_kind(self, quantity: Quantity, place: str) -> None:
        wrong = (form for mistake in quantity.mistakes.values() for form in mistake.formula)
        for formula in (*(route.formula for route in quantity.all_routes), *wrong):
            if self.gives_interval(formula.tree) == (quantity.kind == "interval"):
                continue
            if quantity.kind == "interval":
                raise GraderError(f"{place}: `{formula.text}` is no interval. Write `centre ± margin`.")
            raise GraderError(f'{place}: `{formula.text}` is an interval, so write kind = "interval".')


def _has_rows(node: Node, columns: Container[str]) -> bool:
    if isinstance(node, Apply):
        if node.operator in OVER_ROWS:
            return node.operator in FOR_EACH_ROW
        return any(_has_rows(operand, columns) for operand in node.operands)
    return isinstance(node, Name) and node.name in columns
