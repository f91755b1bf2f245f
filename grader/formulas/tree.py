"""A parsed formula."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

# Each function, with the number of arguments it takes (None: one or more).
FUNCTIONS: dict[str, int | None] = {
    "sqrt": 1,
    "abs": 1,
    "sign": 1,
    "log": 1,
    "log10": 1,
    "exp": 1,
    "round": 2,  # to so many decimals
    "signif": 2,  # to so many significant figures
    "sum": 1,  # over the observations
    "groups": 1,  # over the distinct values of x, each once
    "within": 1,  # over the observations that share this one's x
    "min": 1,
    "max": 1,
    "at": 2,  # the value in one row, counted from 1
    "midpoint": 1,  # of an interval
    "margin": 1,
    "t_p": 3,  # statistic, df, side (0 both tails, 1 upper, -1 lower)
    "z_p": 2,  # statistic, side
    "f_p": 3,  # statistic and both df; upper tail
    "chi2_p": 2,  # statistic and df; upper tail
    "t_quantile": 2,  # probability below, df
    "z_quantile": 1,
    "uniform": 2,  # these three only draw an exercise's `values`
    "pick": None,
    "nice": 1,  # the nearest 1, 2 or 5 times a power of ten
}
OVER_ROWS = frozenset({"sum", "groups", "within", "min", "max", "at"})


@dataclass(frozen=True, slots=True)
class Constant:
    value: Fraction
    text: str


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Apply:
    """A function, a comparison, or one of `+ - * / ^ neg ± and or not`."""

    operator: str
    operands: tuple["Node", ...]


Node = Constant | Name | Apply


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Apply):
        for operand in node.operands:
            yield from walk(operand)


def names_in(node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name)))


def operators_in(node: Node) -> frozenset[str]:
    return frozenset(part.operator for part in walk(node) if isinstance(part, Apply))


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    if isinstance(node, Apply):
        return Apply(node.operator, tuple(substitute(operand, replacements) for operand in node.operands))
    return replacements.get(node.name, node) if isinstance(node, Name) else node


def evaluate(node: Node, value_of: Callable[[str], Any], arithmetic: Mapping[str, Callable[..., Any]]) -> Any:
    """Work a formula out. `arithmetic` has a function for each operator, and `constant` for numbers."""
    if isinstance(node, Name):
        return value_of(node.name)
    if isinstance(node, Constant):
        return arithmetic["constant"](node.value)
    return arithmetic[node.operator](*[evaluate(operand, value_of, arithmetic) for operand in node.operands])
