"""A quantity as a book or an exercise declares it: its routes, its mistakes and its words."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, StringConstraints, WrapValidator

from grader.common.documents import Document
from grader.formulas.formula import Formula
from grader.formulas.spellings import Spelling
from grader.language import Phrase

Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Text = Annotated[str, WrapValidator(lambda text, check: text if isinstance(text, Phrase) else check(text))]

ROUTE_KEYS = ("routes", "shortcuts", "other_routes", "inverses")
_INPUT_KEYS = ("inherits", "repeats")
_CONDITION_KEYS = ("needs", "two_sided", "listed_if")


def listed(value: Any) -> Any:
    """Lets an author write one item without brackets."""
    return value if isinstance(value, list | tuple) else [value]


Formulas = Annotated[tuple[Formula, ...], BeforeValidator(listed)]


class Route(Document):
    formula: Formula
    when: Formula | None = None  # a condition on the settings alone
    step: Text = ""  # for the worked solution, where the quantity's own words are about another route


Routes = Annotated[
    tuple[Annotated[Route, BeforeValidator(lambda v: {"formula": v} if isinstance(v, str) else v)], ...],
    BeforeValidator(listed),
]


class Mistake(Document):
    formula: Formulas  # each form that it takes; a form may name the quantity's own right value
    hint: Text
    when: Formula | None = None


class Quantity(Document):
    name: Text = ""
    symbol: str = ""
    symbol_ab: str = ""
    kind: Literal["number", "count", "p-value", "interval", "line", "decision", "condition"] = "number"
    scale: Literal["plain", "share", "percent"] = "plain"
    step: Text = ""
    in_r: Text = ""  # an R command on the model `fit`, which stands for the working where software is used
    routes: Routes = ()  # the usual ways; the first gives the key and the worked step
    shortcuts: Routes = ()  # usual too, but they magnify rounding, so each keeps a range of its own
    other_routes: Routes = ()  # followed from a student's own answers, but not in the honest range
    inverses: Routes = ()  # a later formula solved for this quantity; only where summaries are printed
    mistakes: dict[Identifier, Mistake] = {}
    inherits: tuple[str, ...] = ()  # inputs whose mistakes show here when they are not answered
    repeats: tuple[str, ...] = ()  # inputs whose mistakes can be made afresh here
    needs: Formula | None = None  # undefined unless this holds
    two_sided: Formula | None = None  # for a p-value: when a table's columns are doubled
    working: bool = False  # a step on the way, left out of `solve`
    listed_if: Formula | None = None  # `solve` lists it only where this holds
    unrounded: bool = False  # a raw sum, which the sheet says not to round
    unsigned: bool = False  # its sign does not matter, as with a two-sided critical value
    least: float | None = None  # a result beyond these two is impossible
    most: float | None = None
    measures: str = ""  # the column that it is a value of, so that an impossible one is drawn again
    parameter: str = ""  # for a test: what its hypotheses are about, if the null value's setting does not say
    spellings: Spelling | None = None

    @property
    def all_routes(self) -> tuple[Route, ...]:
        return self.routes + self.shortcuts + self.other_routes + self.inverses

    def formulas(self) -> Iterator[Formula]:
        conditions = [getattr(self, key) for key in _CONDITION_KEYS]
        for route in self.all_routes:
            yield route.formula
            conditions.append(route.when)
        for mistake in self.mistakes.values():
            yield from mistake.formula
            conditions.append(mistake.when)
        yield from filter(None, conditions)

    def added_to(self, old: "Quantity") -> "Quantity":
        """`old` with these routes and mistakes besides its own, and these words in place of its own."""
        changes = {key: getattr(self, key) for key in self.model_fields_set}
        for key in changes.keys() & {*ROUTE_KEYS, *_INPUT_KEYS}:
            changes[key] = getattr(old, key) + changes[key]
        return old.model_copy(update=changes | {"mistakes": old.mistakes | self.mistakes})

    def rewritten(
        self, rewrite: Callable[[Formula], Formula], rename: Callable[[str], str] = str
    ) -> "Quantity":
        def maybe(condition: Formula | None) -> Formula | None:
            return condition and rewrite(condition)

        changes: dict[str, Any] = {key: maybe(getattr(self, key)) for key in _CONDITION_KEYS}
        for key in ROUTE_KEYS:
            changes[key] = tuple(
                r.model_copy(update={"formula": rewrite(r.formula), "when": maybe(r.when)})
                for r in getattr(self, key)
            )
        for key in _INPUT_KEYS:
            changes[key] = tuple(map(rename, getattr(self, key)))
        changes["mistakes"] = {
            code: m.model_copy(update={"formula": tuple(map(rewrite, m.formula)), "when": maybe(m.when)})
            for code, m in self.mistakes.items()
        }
        return self.model_copy(update={key: changes[key] for key in changes.keys() & self.model_fields_set})
