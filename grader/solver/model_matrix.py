"""The columns of a linear model, coded and ordered as R does it."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from math import prod

from grader.common.errors import GraderError
from grader.formulas.model import MOST_COEFFICIENTS, Model, ModelVariable, Term, named
from grader.formulas.tree import Apply, Constant, Name, Node, names_in
from grader.language import Phrase


@dataclass(frozen=True)
class Slope:
    """A coefficient other than the intercept."""

    label: str  # as R prints it, with the names of columns and levels in ⟦ ⟧
    tree: Node  # its column, from those of the data
    term: int  # counted from 1
    numbers: tuple[ModelVariable, ...]  # what it multiplies besides dummies
    levels: tuple[str, ...]  # the level of each dummy in it


@dataclass(frozen=True, eq=False)
class ModelMatrix:
    model: Model
    text_levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of each column of words
    number_levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of numbers inside `factor()`
    words: Mapping[str, str] = field(default_factory=dict)  # what a student calls each column

    def named(self, label: str) -> Phrase:
        levels = {f"={level}": level for each in self.levels.values() for level in each}
        return named(label, {**self.words, **levels})

    def column_name(self, column: str) -> Phrase:
        return self.named(f"⟦{column}⟧")

    def term_name(self, term: Term) -> Phrase:
        return self.named(":".join(variable.label for variable in term))

    @cached_property
    def levels(self) -> Mapping[str, tuple[str, ...]]:
        """Of each of the model's factors, the baseline first."""
        known = {**self.number_levels, **self.text_levels}
        return {name: known[name] for name in self.model.predictors if name in known}

    def codes(self, column: str) -> dict[str, Fraction]:
        """The number that stands for each level in formulas."""
        places = enumerate(self.levels[column], 1)
        return {level: Fraction(place if column in self.text_levels else level) for place, level in places}

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return self.model.intercept + len(self.slopes)

    @cached_property
    def slopes(self) -> tuple[Slope, ...]:
        self._check_kinds()
        codings = list(self._codings())
        if self.model.intercept + sum(prod(map(len, coding)) for coding in codings) > MOST_COEFFICIENTS:
            sizes = ", ".join(
                f"`{self.column_name(n)}` has {len(each)} levels" for n, each in self.levels.items()
            )
            raise GraderError(f"A model may have at most {MOST_COEFFICIENTS} coefficients, and {sizes}.")
        return tuple(
            self._slope(term, number, chosen[::-1])
            for number, (term, coding) in enumerate(zip(self.model.terms, codings, strict=True), 1)
            for chosen in product(*coding[::-1])  # the first variable changes fastest
        )

    def factor_of(self, variable: ModelVariable) -> str | None:
        """The column, if the variable is a factor."""
        tree = variable.tree
        is_factor = isinstance(tree, Name) and (variable.as_factor or tree.name in self.text_levels)
        return names_in(tree)[0] if is_factor else None

    def _codings(self) -> Iterator[list[Sequence[str | None]]]:
        """For each variable of each term, the levels that get a dummy.

        The baseline has none where an earlier term, or the intercept, already holds the rest of this one.
        """
        has_constant = self.model.intercept
        for at, term in enumerate(self.model.terms):
            coding: list[Sequence[str | None]] = []
            for variable in term:
                if (column := self.factor_of(variable)) is None:
                    coding.append([None])
                    continue
                rest = set(term) - {variable}
                held = not rest or any(rest <= set(earlier) for earlier in self.model.terms[:at])
                coding.append(self.levels[column][held and has_constant :])
                has_constant = True
            yield coding

    def _slope(self, term: Term, number: int, levels: Sequence[str | None]) -> Slope:
        labels, trees = [], []
        for variable, level in zip(term, levels, strict=True):
            labels.append(variable.label + ("" if level is None else f"⟦={level}⟧"))
            code = None if level is None else self.codes(names_in(variable.tree)[0])[level]
            trees.append(
                variable.tree if code is None else Apply("==", (variable.tree, Constant(code, str(code))))
            )
        tree = reduce(lambda left, right: Apply("*", (left, right)), trees)
        numbers = tuple(variable for variable, level in zip(term, levels, strict=True) if level is None)
        return Slope(":".join(labels), tree, number, numbers, tuple(filter(None, levels)))

    def _check_kinds(self) -> None:
        for variable in (self.model.response, *(variable for term in self.model.terms for variable in term)):
            words = [name for name in names_in(variable.tree) if name in self.text_levels]
            if words and (variable is self.model.response or not isinstance(variable.tree, Name)):
                raise GraderError(
                    f"`{self.named(variable.label)}` needs numbers, but the column "
                    f"`{self.column_name(words[0])}` holds words, such as `{self.text_levels[words[0]][0]}`."
                )
        for name, levels in self.levels.items():
            if len(levels) < 2:
                raise GraderError(
                    f"The factor `{self.column_name(name)}` has only one level, `{levels[0]}`, "
                    "so there is nothing to compare."
                )


def sorted_levels(cells: Iterable[str]) -> tuple[str, ...]:
    """Alphabetically, as R sorts them in English: accents and capitals count only where all else is equal."""

    def order(level: str) -> tuple[object, ...]:
        letters = unicodedata.normalize("NFKD", level.casefold().replace("ø", "o").replace("æ", "ae"))
        plain = [(c.isalnum(), c) for c in letters if not unicodedata.combining(c)]
        return plain, letters, level.swapcase()

    return tuple(sorted(set(cells), key=order))


def number_levels(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{value.normalize() + 0:f}" for value in sorted(set(map(Decimal, set(cells)))))
