"""A parsed formula."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

# Each function, with the least and the most arguments that it takes.
_ANY = 1000
FUNCTIONS: dict[str, tuple[int, int]] = {
    **dict.fromkeys(("sqrt", "abs", "sign", "log", "log10", "exp", "tanh", "atanh", "floor"), (1, 1)),
    "round": (2, 2),  # to so many decimals
    "signif": (2, 2),  # to so many significant figures
    "sum": (1, 1),  # over the observations
    "groups": (1, 1),  # over the book's groups, each once
    "within": (1, 1),  # over the observations of this one's group
    "min": (1, 1),
    "max": (1, 1),
    "at": (2, 2),  # the value in one row, counted from 1
    "median": (1, 2),  # of a column, or of the rows where a condition holds
    "quantile": (2, 2),  # column and probability, as R's default has it
    "rank": (1, 1),  # from 1; equal values share the mean of their ranks
    "lag": (1, 1),  # the row before; the first row keeps its own value
    "normal_score": (1, 1),  # the expected normal value of each rank, by Blom's formula
    # Least squares on the columns that end each list of arguments. A place among them counts from 1.
    "ls_coefficient": (3, _ANY),  # response, place
    "ls_sse": (1, _ANY),  # response
    "ls_press": (2, _ANY),  # response
    "ls_inverse": (3, _ANY),  # two places in the inverse of X′X
    "ls_leverage": (1, _ANY),
    "ls_leverage_at": (2, _ANY),  # a new value for each column, then the columns
    **dict.fromkeys(("midpoint", "margin", "lower", "upper"), (1, 1)),  # of an interval
    "between": (2, 2),  # an interval by its ends
    "t_p": (3, 3),  # statistic, df, side (0 both tails, 1 upper, -1 lower)
    "z_p": (2, 2),  # statistic, side
    "f_p": (3, 3),  # statistic and both df; upper tail
    "chi2_p": (2, 2),  # statistic and df; upper tail
    "q_p": (3, 3),  # studentized range: statistic, number of means, df; upper tail
    "t_quantile": (2, 2),  # probability below, df
    "z_quantile": (1, 1),
    "f_quantile": (3, 3),
    "chi2_quantile": (2, 2),
    "q_quantile": (3, 3),
    "uniform": (2, 2),  # these three only draw an exercise's `values`
    "pick": (1, _ANY),
    "nice": (1, 1),  # the nearest 1, 2 or 5 times a power of ten
}
LEAST_SQUARES = frozenset(name for name in FUNCTIONS if name.startswith("ls_"))
# Those that read whole columns, and the ones among them that give a column again.
FOR_EACH_ROW = frozenset({"within", "rank", "lag", "normal_score", "ls_leverage"})
OVER_ROWS = FOR_EACH_ROW | LEAST_SQUARES | {"sum", "groups", "min", "max", "at", "median", "quantile"}
# Those that take an interval to another, end by end.
OF_INTERVALS = frozenset({"+", "-", "*", "/", "^", "neg", "sqrt", "log", "log10", "exp", "tanh", "atanh"})

ROW = "ROW"  # the column of row numbers, which every book has


@dataclass(frozen=True, slots=True)
class Constant:
    value: Fraction = field(hash=False)  # which is slow to hash, and the text says the same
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
    if len(node.operands) == 2:  # nearly all are, and a list for them takes longer than their arithmetic
        function, (left, right) = arithmetic[node.operator], node.operands
        return function(evaluate(left, value_of, arithmetic), evaluate(right, value_of, arithmetic))
    return arithmetic[node.operator](*[evaluate(operand, value_of, arithmetic) for operand in node.operands])
