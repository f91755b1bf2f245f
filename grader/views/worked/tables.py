"""The small tables of a worked solution: one line for each observation, or for each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from grader.formulas.book import Book
from grader.formulas.tree import OVER_ROWS, Apply, Name, Node, names_in, substitute, walk
from grader.language import Language
from grader.solver.keys import Keys
from grader.views.rounding import as_given, for_print, text_of

MOST_LINES = 30


@dataclass(frozen=True)
class WorkedTable:
    headers: tuple[Node, ...]  # the first numbers the lines
    lines: tuple[tuple[str, ...], ...]
    totals: tuple[str, ...] = ()  # one for each column after the first, empty where there is none
    left_out: int = 0  # lines past the last one shown


def column_table(keys: Keys, name: str, formula: Node, language: Language, figures: int) -> WorkedTable:
    """A per-observation quantity beside what it is worked out from."""
    columns = [*_inputs(keys.book, [formula]), Name(name)]
    return _table(keys, columns, by_group(keys.book, Name(name)), {}, language, figures)


def sum_table(keys: Keys, sums: Sequence[Apply], language: Language, figures: int) -> WorkedTable:
    """The terms of each sum, with their totals. All are over the same observations, or over groups."""
    among = [keys.book.among_a_level(total.operands[0]) for total in sums]
    totals = {one.term if one else total.operands[0]: total for one, total in zip(among, sums, strict=True)}
    columns = list(dict.fromkeys([*_inputs(keys.book, list(totals)), *totals]))
    only = among[0].condition if among[0] else None
    return _table(keys, columns, sums[0].operator == "groups", totals, language, figures, only)


@lru_cache(maxsize=1024)
def by_group(book: Book, node: Node) -> bool:
    """Whether this belongs to a group of replicates and not to one observation, as ȳⱼ does."""
    if isinstance(node, Name):
        derived = node.name in book and node.name in book.per_observation
        return derived and by_group(book, book[node.name].routes[0].formula.tree)
    if not isinstance(node, Apply) or node.operator in OVER_ROWS:
        return isinstance(node, Apply) and node.operator == "within"
    varying = [part for part in node.operands if part != Name(book.group_by) and _varies(book, part)]
    return bool(varying) and all(by_group(book, part) for part in varying)


def indexed(node: Node, index: str) -> Node:
    """x and y as xᵢ and yᵢ."""
    return substitute(node, {name: Apply("at", (Name(name), Name(index))) for name in ("x", "y")})


def _varies(book: Book, node: Node) -> bool:
    within = any(isinstance(part, Apply) and part.operator == "within" for part in walk(node))
    return within or not book.per_observation.isdisjoint(names_in(node))


def _inputs(book: Book, formulas: Sequence[Node]) -> list[Node]:
    names = (name for formula in formulas for name in names_in(formula) if name in book.per_observation)
    return [Name(name) for name in dict.fromkeys(names)]


def _table(
    keys: Keys,
    columns: list[Node],
    groups: bool,
    totals: dict[Node, Apply],
    language: Language,
    figures: int,
    only: Node | None = None,
) -> WorkedTable:
    def cell(value: object, column: Node) -> str:
        given = isinstance(column, Name) and column.name in keys.method.known
        return language.digits(text_of((as_given if given else for_print)(value, figures))).replace("-", "−")

    if groups:
        grouped = [column for column in columns if by_group(keys.book, column) or column in totals]
        columns = list(dict.fromkeys([Name(keys.book.group_by), *grouped]))
    rows = list(enumerate(keys.groups.first_rows.tolist() if groups else range(keys.rows), 1))
    if only:
        kept = keys.evaluate(only)
        rows = [(number, row) for number, row in rows if kept[row]]
    values = [keys.evaluate(column) for column in columns]
    lines = tuple(
        (str(number), *(cell(value[row], column) for value, column in zip(values, columns, strict=True)))
        for number, row in rows[:MOST_LINES]
    )
    foot = tuple(cell(keys.evaluate(totals[c]), totals[c]) if c in totals else "" for c in columns)
    headers = (
        c if groups and c != Name(keys.book.group_by) else indexed(c, "j" if groups else "i") for c in columns
    )
    return WorkedTable(
        (Name("j" if groups else "i"), *headers), lines, foot if totals else (), len(rows) - len(lines)
    )
