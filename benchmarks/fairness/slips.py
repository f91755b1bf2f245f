"""What can go wrong with one number, and with a table of data."""

from collections.abc import Callable
from random import Random

from benchmarks.fairness.habits import Digits
from benchmarks.fairness.handout import Rows, is_number
from benchmarks.fairness.working import Impossible


def miscopied(text: str, rng: Random) -> str:
    """One wrong digit, two digits exchanged, a lost sign or a moved point."""
    places = [at for at, sign in enumerate(text.partition("e")[0]) if sign.isdigit()]
    signs, at = list(text), rng.randrange(len(places))
    how = rng.choice(["digit", "digit", "digit", "exchanged", "point", *["sign"] * text.startswith("-")])
    if how == "digit":
        signs[places[at]] = rng.choice("0123456789")
    elif how == "exchanged" and at:
        signs[places[at - 1]], signs[places[at]] = signs[places[at]], signs[places[at - 1]]
    elif how == "point":
        signs = [f"{float(text) * rng.choice([0.1, 10]):.10g}"]
    elif how == "sign":
        signs[0] = ""
    if float("".join(signs)) == float(text):
        raise Impossible
    return "".join(signs)


SLIPS: dict[str, Callable[[float, Random], float]] = {
    "1 to 8 % off": lambda number, rng: number * (1 + rng.choice([-1, 1]) * rng.uniform(0.01, 0.08)),
    "8 to 60 % off": lambda number, rng: number * (1 + rng.choice([-1, 1]) * rng.uniform(0.08, 0.6)),
    "a factor of 2 to 5": lambda number, rng: number * rng.uniform(2, 5) ** rng.choice([-1, 1]),
    "sign": lambda number, _: -number,
    "miscopied": lambda number, rng: float(miscopied(f"{Digits(4).of(number):e}", rng)),
}

# A data slip gives the table as it was entered, and the rows where it happened, counted from 1.
Entered = tuple[Rows, tuple[int, ...]]


def _changed(rows: Rows, column: int, cells: dict[int, str]) -> Entered:
    entered = [(*row[:column], cells.get(at, row[column]), *row[column + 1 :]) for at, row in enumerate(rows)]
    return tuple(entered), tuple(at + 1 for at in cells)


def _numeric_column(rows: Rows, rng: Random) -> int:
    return rng.choice([at for at, cell in enumerate(rows[0]) if is_number(cell)])


def value_miscopied(rows: Rows, rng: Random) -> Entered:
    at, column = rng.randrange(len(rows)), _numeric_column(rows, rng)
    return _changed(rows, column, {at: miscopied(rows[at][column], rng)})


def values_out_of_step(rows: Rows, rng: Random) -> Entered:
    at, column = rng.randrange(len(rows) - 1), _numeric_column(rows, rng)
    return _changed(rows, column, {at: rows[at + 1][column], at + 1: rows[at][column]})


def row_skipped(rows: Rows, rng: Random) -> Entered:
    at = rng.randrange(1, len(rows))
    return rows[:at] + rows[at + 1 :], (at + 1,)


def row_twice(rows: Rows, rng: Random) -> Entered:
    at = rng.randrange(len(rows))
    return rows[: at + 1] + rows[at:], (at + 1,)


def first_row_as_header(rows: Rows, _: Random) -> Entered:
    return rows[1:], (1,)
