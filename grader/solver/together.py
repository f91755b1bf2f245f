"""Working out many students' panels in one pass.

A panel's arrays are so short that numpy spends its time being called. Stacked, each call serves them all,
and the results are the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from grader.solver.calculations import Calculations
from grader.solver.keys import Undefined
from grader.solver.method import Method

# Groups and distributions differ between students. What needs them is left to each panel.
_STACKABLE = frozenset({"+", "-", "*", "/", "^", "neg", "sqrt", "abs", "sign", "sum"})


class _Stack(Calculations):
    """Each value has one more axis, for the students, just before that of the calculators."""

    column_dimensions = 3

    def __init__(self, panels: Sequence[Calculations]) -> None:
        super().__init__(panels[0].keys, panels[0].precision)
        self._panels = panels
        self._exact: dict[str, Any] = {}

    def exact(self, name: str) -> Any:
        if name not in self._exact:
            self._exact[name] = np.array([panel.keys.number(name) for panel in self._panels]).T[..., None]
        return self._exact[name]

    def hand_back(self, name: str) -> None:
        shape = (*self.exact(name).shape[:-1], self.size)
        result, written = (
            np.broadcast_to(values, shape) for values in (self.result(name), self.written(name))
        )
        for student, panel in enumerate(self._panels):
            panel.adopt(name, result[..., student, :], written[..., student, :])


def work_out_together(wanted: Iterable[tuple[Calculations, frozenset[str]]]) -> None:
    """Fill in each panel with the quantities named beside it, as far as that can be done in stacks."""
    alike: dict[tuple[Method, int, frozenset[str]], list[Calculations]] = defaultdict(list)
    for panel, names in wanted:
        if panel.rounding:
            alike[panel.keys.method, panel.keys.rows, names].append(panel)
    for (method, _, names), panels in alike.items():
        stack = _Stack(panels)
        with suppress(Undefined):
            for name in _stackable(method, names):
                stack.hand_back(name)


@lru_cache(maxsize=256)
def _stackable(method: Method, wanted: frozenset[str]) -> tuple[str, ...]:
    inputs = {
        name: {source for route in step.routes for source in route.inputs if method.rank(source) < step.rank}
        for name, step in method.steps.items()
    }
    needed = set(wanted)
    for name in reversed(inputs):
        needed |= inputs[name] if name in needed else set()
    book, found = method.book, list[str]()
    rounded = {name for name in inputs if book[name].kind != "count" and not book[name].unrounded}
    for name in inputs:
        plain = all(route.operators <= _STACKABLE for route in method.steps[name].routes)
        if (
            name in needed & rounded
            and book[name].kind == "number"
            and plain
            and inputs[name] & rounded <= {*found}
        ):
            found.append(name)
    return tuple(found)
