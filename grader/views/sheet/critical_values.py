"""Excerpts of the t, F and chi-square tables, for the problems that are worked by hand.

An excerpt is a fixed block of rows and never centred on the student's own, which may be asked for.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from scipy import special

from grader.bank.variant import Variant
from grader.formulas.tree import Apply, Constant, Node, walk
from grader.language import Language
from grader.marking.typed import TABLE_COLUMNS
from grader.solver.keys import Undefined
from grader.solver.method import Method

ROWS = 20
TAIL_FIGURES = 3  # Bonferroni's tail may be 0.00416666...
_NUMERATORS = 5
# The table in which each function is looked up.
_QUANTILES = {"t_quantile": "t", "f_quantile": "F", "chi2_quantile": "chi2"}
TABLE_OF = {"t_p": "t", "f_p": "F", "chi2_p": "chi2", **_QUANTILES}


@dataclass(frozen=True)
class Excerpt:
    caption: str
    headers: tuple[tuple[str, ...], ...]  # each starts with its label, as each row does
    corner: str  # what the rows' labels are
    rows: tuple[tuple[str, ...], ...]

    def pieces(self, columns: int) -> Iterator["Excerpt"]:
        """Narrower tables of at most so many columns, each with the rows' labels."""
        for start in range(1, len(self.rows[0]), columns):
            headers, rows = (
                tuple((line[0], *line[start : start + columns]) for line in lines)
                for lines in (self.headers, self.rows)
            )
            yield Excerpt(self.caption, headers, self.corner, rows)


class Block(NamedTuple):
    distribution: str
    first_row: int
    numerator: int = 0


def excerpts(variants: Iterable[Variant], language: Language) -> tuple[Excerpt, ...]:
    tails: dict[Block, set[float]] = {}
    for variant in variants:
        for block, asked in _blocks(variant):
            tails.setdefault(block, set(TABLE_COLUMNS)).update(_own_tails(variant, block), asked)
    in_order = sorted(tails, key=lambda block: (("t", "chi2", "F").index(block.distribution), block))
    return tuple(_excerpt(block, tuple(sorted(tails[block], reverse=True)), language) for block in in_order)


def has_excerpts(variant: Variant) -> bool:
    return any(_blocks(variant))


def _blocks(variant: Variant) -> Iterator[tuple[Block, list[float]]]:
    """Each with the tail of a critical value that is looked up in it, such as Bonferroni's."""
    if variant.problem.exercise.method != "hand":
        return
    chosen_by = {name for part in variant.parts if part.options for name in part.truths.inputs}
    for distribution, formulas, below in _look_ups(variant.keys.method, variant.asked | chosen_by):
        try:
            *above, df = (int(variant.keys.evaluate(formula)) for formula in formulas)
            tails = [column_for(distribution, float(variant.keys.evaluate(below)))] if below else []
        except Undefined:
            continue
        first_row = _start(df, ROWS)
        if not above:
            yield Block(distribution, first_row), tails
        else:
            few = above == [1] or (above == [2] and isinstance(formulas[0], Constant))
            first, count = (1, 2) if few else (_start(above[0], _NUMERATORS), _NUMERATORS)
            yield from (
                (Block("F", first_row, numerator), tails) for numerator in range(first, first + count)
            )


@lru_cache(maxsize=256)
def _look_ups(method: Method, wanted: frozenset[str]) -> frozenset[tuple[str, tuple[Node, ...], Node | None]]:
    """Each distribution on the way to `wanted`: its degrees of freedom, and a quantile's probability."""
    names = wanted.union(*map(method.sources, wanted)) & method.steps.keys()
    return frozenset(
        (
            TABLE_OF[node.operator],
            node.operands[1 : 3 if TABLE_OF[node.operator] == "F" else 2],
            node.operands[0] if node.operator in _QUANTILES else None,
        )
        for name in names
        for node in walk(method.steps[name].routes[0].tree)
        if isinstance(node, Apply) and node.operator in TABLE_OF
    )


def column_for(distribution: str, below: float) -> float:
    """The upper tail under which a quantile stands. The t table leaves negative ones to symmetry."""
    return round(min(below, 1 - below) if distribution == "t" else 1 - below, 10)


def _start(number: int, size: int) -> int:
    return (max(number, 1) - 1) // size * size + 1


def _own_tails(variant: Variant, block: Block) -> list[float]:
    """An unusual significance level needs a column of its own."""
    alpha = float(variant.keys["alpha"])
    tails = [alpha / 2, alpha] if block.distribution == "t" else [alpha]
    return [round(tail, 10) for tail in tails]


@lru_cache(maxsize=256)
def _excerpt(block: Block, tails: tuple[float, ...], language: Language) -> Excerpt:
    def heading(label: str, factor: int = 1) -> tuple[str, ...]:
        return label, *(language.number(tail * factor, TAIL_FIGURES) for tail in tails)

    rows = tuple(
        (str(df), *(language.digits(critical_value(block, df, tail)) for tail in tails))
        for df in range(block.first_row, block.first_row + ROWS)
    )
    df = language.say("df")
    if block.distribution == "t":
        headers = heading(language.say("One-sided")), heading(language.say("Two-sided"), 2)
        return Excerpt(language.say("Critical values of t"), headers, df, rows)
    upper = (heading(language.say("Upper tail")),)
    if block.distribution == "chi2":
        return Excerpt(language.say("Critical values of χ²"), upper, df, rows)
    caption = language.say("Critical values of F with {df} df in the numerator", df=block.numerator)
    return Excerpt(caption, upper, language.say("Denom. df"), rows)


@lru_cache(maxsize=4096)
def critical_value(block: Block, df: int, tail: float) -> str:
    if block.distribution == "t":
        return f"{special.stdtrit(df, 1 - tail):.3f}"
    if block.distribution == "chi2":
        return f"{special.chdtri(df, tail):.3f}"
    value = special.fdtri(block.numerator, df, 1 - tail)
    return f"{value:.{sum(value < limit for limit in (9.9995, 99.995, 999.95))}f}"
