"""How a student rounds, looks things up and types."""

from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from random import Random


@dataclass(frozen=True)
class Digits:
    count: int
    decimals: bool = False  # else significant figures
    truncated: bool = False

    def of(self, value: float) -> Decimal:
        """As a person shortens a calculator's display: a final 5 goes up, and no number becomes 0.00."""
        display = Decimal(f"{value:.13g}")
        first = display.adjusted()
        last = min(-self.count, first) if self.decimals else first + 1 - self.count
        return display.quantize(Decimal(1).scaleb(last), ROUND_DOWN if self.truncated else ROUND_HALF_UP)

    def __repr__(self) -> str:
        return f"{self.count} {'decimals' if self.decimals else 'figures'}{', cut' * self.truncated}"


@dataclass(frozen=True)
class Habits:
    tool: str = "exact"  # which takes each quantity's first route
    seed: int = 0  # decides the routes, and which results are rounded
    kept: tuple[Digits, ...] = ()  # each rounding on the way keeps one of these
    named: float = 0  # the share of named results (a mean, Sxx, MSE) that is rounded before it is reused
    unnamed: float = 0  # likewise for deviations, products, terms under a root and so on
    typed: Digits = Digits(12)
    table_t: bool = False
    p_style: str = "number"  # or "table", "short table", "three decimals", "R"


TOO_FEW_DIGITS = (
    *(Digits(2, decimals=True), Digits(2, decimals=True), Digits(1, decimals=True), Digits(3, decimals=True)),
    *(Digits(2), Digits(2), Digits(3, truncated=True), Digits(2, decimals=True, truncated=True)),
)


def _by_hand(rng: Random) -> Habits:
    named, unnamed = rng.choice([(1, 1), (1, 1), (1, 0), (1, 0), (1, 0.5), (0.5, 0.5), (0.5, 0)])
    kept = tuple(map(Digits, rng.choice([(4,), (4,), (4,), (5,), (6,), (4, 5, 6)])))
    p_style = rng.choice(["number", "number", "three decimals", "table", "table", "short table"])
    return Habits("hand", 0, kept, named, unnamed, kept[0], rng.random() < 0.8, p_style)


def _with_calculator(rng: Random) -> Habits:
    """Statistics keys where there are any; results are kept in memory, or noted and keyed in again."""
    kept = Digits(rng.choice([4, 4, 5, 6]))
    typed, p_style = rng.choice([kept, Digits(10)]), rng.choice(["number", "three decimals", "table"])
    return Habits("calculator", 0, (kept,), rng.choice([0, 0.5, 1]), 0, typed, rng.random() < 0.5, p_style)


def _with_spreadsheet(rng: Random) -> Habits:
    p_style = rng.choice(["number", "three decimals"])
    return Habits("spreadsheet", typed=Digits(rng.choice([4, 6, 9])), p_style=p_style)


def _with_r(rng: Random) -> Habits:
    return Habits("R", typed=Digits(rng.choice([4, 7, 7])), p_style="R")


def random_habits(rng: Random, *, software: bool) -> Habits:
    tools = [_with_spreadsheet, _with_r, *([] if software else [_with_calculator] * 2 + [_by_hand] * 4)]
    return replace(rng.choice(tools)(rng), seed=rng.getrandbits(48))
