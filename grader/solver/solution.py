"""The reference solver: every quantity of a linear model, exactly."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any

import numpy as np

from grader.common import limits
from grader.common.content import USUAL_BOOK
from grader.common.errors import GraderError, suggestion
from grader.formulas.book import DISPLACED, Book
from grader.formulas.model import parse_model
from grader.formulas.quantity import Quantity
from grader.formulas.shelf import Shelf, load_book
from grader.language import Message
from grader.solver.binding import INTERCEPT, Binding, bind_model, coefficient
from grader.solver.exact import exact_text, to_sympy
from grader.solver.fitting import check_enough_rows, check_fittable, check_model, settings_at
from grader.solver.intervals import Span
from grader.solver.keys import Keys, Undefined
from grader.solver.model_matrix import sorted_levels
from grader.solver.roles import in_roles, point_of, roles_of
from grader.solver.settings import Settings, checked, constants, with_defaults
from grader.tables.records import Data, DataColumn

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|-?inf")


@dataclass(frozen=True)
class Solution:
    data: Data
    settings: Settings
    keys: Keys
    binding: Binding | None = None  # if a model was given

    @property
    def terms(self) -> dict[str, str]:
        """Each coefficient's name in the book, with that of its term."""
        if not self.binding:
            return {}
        design = self.binding.full
        slopes = {coefficient(k): str(design.named(slope.label)) for k, slope in enumerate(design.slopes, 1)}
        return {coefficient(0): INTERCEPT, **slopes} if design.model.intercept else slopes

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The quantities that these data define, in the order of the calculation."""
        book = self.keys.book
        return tuple(name for name, quantity in book.quantities.items() if self._is_listed(name, quantity))

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def value(self, name: str) -> Any:
        """A number; or a list, for an interval, each observation, or the line's intercept and slope."""
        kind = self.keys.book[self._checked(name)].kind
        if kind == "line":
            return [float(self.keys.number(part)) for part in self.keys.book.line_parts(name)]
        value = self.keys.number(name)
        if isinstance(value, Span | np.ndarray):
            return [float(end) for end in value.ends] if isinstance(value, Span) else value.tolist()
        return int(value) if kind == "count" else float(value)

    def exact(self, name: str) -> Any:
        """A sympy expression, or a list of them. None where a distribution is involved."""
        text = exact_text(self.keys, self._checked(name))
        return None if text is None else to_sympy(text)

    def as_json(self) -> dict[str, dict[str, Any]]:
        found = {n: {"value": self.value(n), "exact": exact_text(self.keys, n)} for n in self.names}
        for name, term in self.terms.items():
            found.get(name, {})["term"] = term
        return found

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Why quantities are left out."""
        return tuple(map(str, causes_of_undefined(self.keys)))

    def _is_listed(self, name: str, quantity: Quantity) -> bool:
        if quantity.working or quantity.kind in ("decision", "condition") or name.endswith(DISPLACED):
            return False
        if quantity.listed_if and not self.keys.holds(quantity.listed_if):
            return False
        try:
            self.keys.number(name)
        except Undefined:
            return False
        return True

    def _checked(self, name: str) -> str:
        if name not in self.keys.book:
            raise GraderError(f"`{name}` is not a quantity. {suggestion(name, self.names)}")
        if name not in self:
            raise GraderError(" ".join([f"`{name}` is undefined for these data and settings.", *self.notes]))
        return name


def solve(
    x: Iterable[object], y: Iterable[object], *, book: Book | None = None, **settings: object
) -> Solution:
    """Regress y on x. Each value is taken as the decimal that it prints as, so 0.1 is exactly 1/10.

    `settings` are those of the book, such as the confidence level.
    """
    data, book = Data(_decimals(x, "x"), _decimals(y, "y")), book or load_book()
    chosen = with_defaults(book, checked(book, settings, "settings"))
    check_fittable(data)
    return Solution(data, chosen, Keys(book, data, constants(book, chosen)))


def solve_model(
    data: Mapping[str, Iterable[object]],
    model: str,
    *,
    at: str | Mapping[str, object] | None = None,
    reduced: str | None = None,
    **settings: object,
) -> Solution:
    """Fit a model in R's notation to named columns, such as a dict of lists or a data frame.

    A column that is not all numbers is a factor. `at` gives each predictor's value for a prediction, and
    `reduced` is a smaller model to test against.
    """
    parsed, columns = parse_model(model), {}
    for name in parsed.columns:
        if name not in data:
            raise GraderError(f"The data have no column `{name}`. {suggestion(name, map(str, data))}")
        columns[name] = _column(list(data[name]), name, is_factor=name in parsed.factors)
    if len({len(column.values) for column in columns.values()}) > 1:
        lengths = ", ".join(f"`{name}` has {len(column.values)}" for name, column in columns.items())
        raise GraderError(f"The columns must be equally long, but {lengths} values.")
    return solve_columns(columns, model, at, reduced, settings)


def solve_columns(
    columns: Mapping[str, DataColumn],
    model: str,
    at: str | Mapping[str, object] | None,
    reduced: str | None,
    settings: Mapping[str, object],
    rows: Sequence[int] = (),
) -> Solution:
    """`rows` are the observations' rows in their file, for messages."""
    roles = roles_of(parsed := parse_model(model))
    data = Data.of({role: columns[name].values for name, role in roles.items()})
    levels = {role: sorted_levels(data[role]) for name, role in roles.items() if not columns[name].is_numeric}
    words = {role: name for name, role in roles.items()}
    binding = bind_model(in_roles(model, roles), reduced and in_roles(reduced, roles), data, levels, words)
    check_enough_rows(binding, data)
    book = binding.book(Shelf(), USUAL_BOOK)
    chosen = {key: value for key, value in settings.items() if value is not None}
    only = book.manifest.model.at if book.manifest.model else ""
    if only in chosen:
        if at or len(parsed.predictors) > 1:
            raise GraderError(f"With this model, give the point of prediction as `at` and not as `{only}`.")
        at = {parsed.predictors[0]: chosen.pop(only)}
    if at:
        chosen |= settings_at(binding.full, point_of(at, parsed, roles), book)
    complete = with_defaults(book, checked(book, chosen, "settings"))
    keys = Keys(book, data, constants(book, complete))
    check_model(binding, keys, data, rows)
    return Solution(data, complete, keys, binding)


def causes_of_undefined(keys: Keys) -> Iterator[Message]:
    for note in keys.book.manifest.notes:
        if (note.when is None or keys.holds(note.when)) and not (note.undefined and note.undefined in keys):
            with suppress(Undefined):
                yield Message(note.text, **{name: keys.evaluate(f.tree) for name, f in note.values.items()})


def _decimals(values: Iterable[object], name: str) -> tuple[str, ...]:
    decimals = []
    for row, value in enumerate(values, 1):
        try:
            number = Decimal(str(value))
        except InvalidOperation:
            number = Decimal("NaN")
        if not number.is_finite() or abs(number.adjusted()) > limits.EXPONENT:
            raise GraderError(f"{name}, observation {row}: `{value}` is not a decimal number.")
        decimals.append(f"{number:f}")
    return tuple(decimals)


def _column(values: list[object], name: str, *, is_factor: bool) -> DataColumn:
    texts = tuple(str(value).strip() for value in values)
    for row, text in enumerate(texts, 1):
        if text in ("", "None", "nan", "NaN", "NA", "<NA>"):
            raise GraderError(
                f"{name}, observation {row}: the value is missing. Fill it in, or leave the row out."
            )
    numbers = [bool(_NUMBER.fullmatch(text)) for text in texts]
    if all(numbers) or (any(numbers) and not is_factor):
        return DataColumn(name, _decimals(texts, name), is_numeric=True)
    return DataColumn(name, texts, is_numeric=False)
