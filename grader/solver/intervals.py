"""Intervals, and arithmetic on them: `10 * ci_b1` and `exp(b1 ± ...)` work on each end."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from grader.formulas.tree import OF_INTERVALS

Arithmetic = Mapping[str, Callable[..., Any]]


class Span(NamedTuple):
    """An interval, as `centre ± margin`."""

    centre: Any
    margin: Any

    @property
    def ends(self) -> tuple[Any, Any]:
        return self.centre - self.margin, self.centre + self.margin


def between(one: Any, other: Any) -> Span:
    return Span((one + other) / 2, abs(other - one) / 2)


def with_intervals(arithmetic: Arithmetic) -> dict[str, Callable[..., Any]]:
    """The same operators, now taking an interval too, and those that make one or take one apart."""
    return {
        **arithmetic,
        **{name: _on_ends(name, arithmetic[name]) for name in OF_INTERVALS if name in arithmetic},
        "±": Span,
        "between": between,
        "midpoint": lambda interval: interval.centre,
        "margin": lambda interval: abs(interval.margin),
        "lower": lambda interval: interval.centre - abs(interval.margin),
        "upper": lambda interval: interval.centre + abs(interval.margin),
    }


def _on_ends(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def of_one(value: Any) -> Any:
        return between(*map(function, value.ends)) if type(value) is Span else function(value)

    def of_two(left: Any, right: Any) -> Any:
        if type(left) is Span:
            if name == "^":
                _refuse_zero_inside(left, right != 1)
            return between(*(function(end, right) for end in left.ends))
        if type(right) is Span:
            _refuse_zero_inside(right, name == "/")
            return between(*(function(left, end) for end in right.ends))
        return function(left, right)

    return of_two if name in "+-*/^" else of_one


def _refuse_zero_inside(interval: Span, matters: Any) -> None:
    """A reciprocal or a power of an interval around 0 is not the interval between those of its ends."""
    inside = (abs(interval.centre) < abs(interval.margin)) & matters
    if inside.all() if hasattr(inside, "all") else inside:
        raise ArithmeticError
