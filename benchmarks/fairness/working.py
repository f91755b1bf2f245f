"""One student's scrap paper: each quantity is worked out once, by one route, and then reused."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from random import Random
from zlib import crc32

from scipy.special import stdtrit

from benchmarks.fairness.handout import Handout

Route = Callable[["Working"], float]
Routes = Mapping[str, Mapping[str, Route]]

# A printed t or F table has a column for each of these upper tails.
TABLE_TAILS = (0.25, 0.10, 0.05, 0.025, 0.01, 0.005, 0.001)


class Impossible(Exception):
    """A result such as a negative sum of squares, at which a student would stop and look for the slip."""


class _Circular(Exception):
    """A route needs the very quantity that is being worked out."""


@dataclass(frozen=True)
class Habits:
    seed: int = 0  # decides the routes, and which results are rounded
    figures: tuple[int, ...] = (12,)  # each rounding keeps one of these
    named: float = 0  # the share of named results (a mean, Sxx, MSE) that is rounded before it is reused
    unnamed: float = 0  # likewise for deviations, products, terms under a root and so on
    table_t: bool = False
    table_p: bool = False
    first_routes: bool = True


def random_habits(rng: Random) -> Habits:
    named, unnamed = rng.choice([(1, 1), (1, 1), (1, 0), (1, 0), (1, 0.5), (0.5, 0.5), (0.5, 0), (0, 0)])
    return Habits(
        seed=rng.getrandbits(48),
        figures=rng.choice([(4,), (4,), (4,), (5,), (6,), (4, 5, 6)]),
        named=named,
        unnamed=unnamed,
        table_t=rng.random() < 0.8,
        table_p=rng.random() < 0.5,
        first_routes=False,
    )


@cache
def _keeping(figures: int) -> Context:
    return Context(prec=figures, rounding=ROUND_HALF_UP)


def rounded(value: float, figures: int) -> Decimal:
    """As a person rounds a calculator's display: a final 5 goes up."""
    return _keeping(figures).create_decimal(f"{value:.13g}")


class Working:
    def __init__(
        self, handout: Handout, routes: Routes, habits: Habits, wrong: Mapping[str, float] | None = None
    ) -> None:
        """The values in `wrong` are used in place of the right ones."""
        self.handout, self.habits = handout, habits
        self.x, self.y, self.n = handout.x, handout.y, len(handout.x)
        self.pairs = list(zip(self.x, self.y, strict=True))
        self.taken: dict[str, str] = {}
        self._routes, self._wrong, self._known = routes, wrong, dict(wrong or {})
        self._open: set[str] = set()
        self._rng = Random(habits.seed)

    def __getitem__(self, quantity: str) -> float:
        if quantity not in self._known:
            if quantity in self._open:
                raise _Circular
            self._open.add(quantity)
            # A quantity has its own chance, so a student works alike with and without a slip elsewhere.
            outer, self._rng = self._rng, Random(self.habits.seed ^ crc32(quantity.encode()))
            try:
                self._known[quantity] = self._work_out(quantity)
            finally:
                self._open.remove(quantity)
                self._rng = outer
        return self._known[quantity]

    def _work_out(self, quantity: str) -> float:
        routes = list(self._routes[quantity].items())
        if not self.habits.first_routes:
            self._rng.shuffle(routes)
        for name, route in routes:
            try:
                value = route(self)
            except _Circular:
                continue
            self.taken[quantity] = name
            return self._perhaps_rounded(value, self.habits.named)
        raise _Circular

    def in_full(self) -> "Working":
        """The same work so far, routes and errors included, with every digit kept."""
        taken = {quantity: {name: self._routes[quantity][name]} for quantity, name in self.taken.items()}
        return Working(
            self.handout, {**self._routes, **taken}, replace(self.habits, named=0, unnamed=0), self._wrong
        )

    def jot(self, value: float) -> float:
        """An intermediate result that has no name, as the student writes it down."""
        return self._perhaps_rounded(value, self.habits.unnamed)

    def _perhaps_rounded(self, value: float, share: float) -> float:
        if not share or self._rng.random() >= share:
            return value
        return float(rounded(value, self._rng.choice(self.habits.figures)))

    def t_quantile(self, tail: float, df: float) -> float:
        value = float(stdtrit(df, 1 - tail))
        return round(value, 3) if self.habits.table_t else value
