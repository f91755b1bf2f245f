"""Many changed tables at once, and how well each fits a sheet's answers."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from grader.marking.claims import Claim
from grader.marking.matching import facets_for
from grader.marking.typed import Digits
from grader.solver.calculations import Calculations, Precision
from grader.solver.floats import derive
from grader.solver.keys import Keys, Undefined
from grader.solver.tolerances import TOLERANCES

Columns = Mapping[
    str, Any
]  # the data's own, each with a row for each observation and a column for each table


class Tables(Calculations):
    """Each calculator has a table of its own, and rounds nothing. Printed summaries stay as printed."""

    def __init__(self, keys: Keys, columns: Columns) -> None:
        super().__init__(keys, Precision(by_hand=False))
        self.rows, self.count = next(iter(columns.values())).shape
        self._values = derive(keys.book, columns) | {n: c for n, c in columns.items() if n in keys.book}

    def exact(self, name: str) -> Any:
        if name not in self._values:
            step = self.keys.method.steps.get(name)
            self._values[name] = self.evaluate(step.routes[0]) if step else super().exact(name)
        return self._values[name]

    def results(self, name: str) -> list[Any]:
        """Routes part on a changed table where one takes a printed summary, or needs what is no longer so."""
        method = self.keys.method
        can_part = method.from_summaries or self.keys.book[name].needs
        others = method.step(name).routes[1:] if can_part else ()
        found = self.evaluate_each((route, self.exact) for route in others)
        return [self.exact(name), *(each for each in found if each is not None)]

    def within(self, values: Any) -> Any:
        spread = np.broadcast_to(values, self._groups.shape)
        return np.bincount(self._groups.ravel(), spread.ravel())[self._groups]

    def once_a_group(self, values: Any) -> Any:
        return np.where(self._groups // self.count == np.arange(self.rows)[:, None], values, 0).sum(axis=0)

    @cached_property
    def _groups(self) -> Any:
        """A number for each group of each table, made of its first row and the table's place."""
        column = self._values[self.keys.book.group_by]
        first = np.zeros(column.shape, int)
        for row in reversed(range(self.rows)):
            first[column == column[row]] = row
        return first * self.count + np.arange(self.count)


class Fit:
    """The typed numbers, each with the distance that honest rounding would usually move it."""

    def __init__(self, claims: Sequence[Claim], panel: Calculations) -> None:
        self.keys = panel.keys
        # A p-value is slow to work out, and says no more than its statistic.
        numbers = {c: c.typed for c in claims if isinstance(c.typed, Digits) and c.part.kind != "p-value"}
        self.claims = list(numbers)
        self.has_wrong_count = any(t.whole and t.values != c.key(self.keys) for c, t in numbers.items())
        self.owners = [claim for claim, typed in numbers.items() for _ in typed.values[-2:]]
        self.values = np.array([value for typed in numbers.values() for value in typed.values[-2:]])[:, None]
        widths = [
            self._width(c, typed, panel, at)
            for c, typed in numbers.items()
            for at in range(len(typed.values))[-2:]
        ]
        self.widths = np.array(widths)[:, None]
        self.slacks = np.array([slack for typed in numbers.values() for slack in typed.slacks[-2:]])

    def gives_every_digit(self, residuals: Any) -> bool:
        """`residuals` are one table's."""
        return bool(
            (np.abs(residuals * self.widths[:, 0]) <= 2 * self.slacks + TOLERANCES.noise_around_zero).all()
        )

    def residuals(self, columns: Columns) -> Any:
        """In widths, with a row for each typed number and a column for each table. Undefined is far off."""
        tables = Tables(self.keys, columns)
        found = np.full((len(self.owners), tables.count), np.nan)
        for claim in self.claims:
            try:
                for result in tables.results(claim.quantity):
                    for at, facet in enumerate(facets_for(claim, result)[-2:], self.owners.index(claim)):
                        is_further = abs(facet - self.values[at]) >= abs(found[at] - self.values[at])
                        found[at] = np.where(is_further, found[at], facet)
            except (Undefined, IndexError):  # such as the residual of a row that these tables lack
                continue
        return np.nan_to_num((found - self.values) / self.widths, nan=1e9, posinf=1e9, neginf=-1e9)

    @staticmethod
    def _width(claim: Claim, typed: Digits, panel: Calculations, facet: int) -> float:
        if typed.whole:
            return 0.01
        honest = claim.honest(panel)
        share = (honest.highs[facet] - honest.lows[facet]) / 4 / (honest.scale or 1)
        allowed = float(claim.tolerance.around(typed.ends[0])) / 3 if claim.tolerance else 0
        width = typed.slacks[facet] + allowed + max(share, TOLERANCES.at_a_result / 2) * typed.scale
        return width or TOLERANCES.noise_around_zero
