"""One student's scrap paper: each quantity is worked out once, by one route, and then reused."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from zlib import crc32

from scipy.special import chdtrc, fdtrc, fdtri, stdtr, stdtrit

from benchmarks.fairness.habits import Habits
from benchmarks.fairness.handout import Handout, Rows

# A number; an interval's ends; a line's intercept and slope; or the position of an option.
Value = tuple[float, ...]
Route = Callable[["Working"], float | Value]
# For each quantity, its one route or several by name. The first is its definition.
Routes = Mapping[str, Route | Mapping[str, Route]]
Mistakes = Mapping[str, Mapping[str, Route]]
# The powers of x's unit and y's unit in each printed number. x is the data's first column and y the last.
Units = Mapping[str, tuple[int, int]]

KEYS = "statistics keys"  # the route of a calculator or program that is given the data
BASE = "base"  # of the logarithms: it can be mistaken, but nobody slips in it


@dataclass(frozen=True)
class Method:
    """How one sheet is solved."""

    routes: Routes
    given: Mapping[str, float] = field(default_factory=dict)  # printed numbers, besides the data
    mistakes: Mistakes = field(default_factory=dict)
    units: Units = field(default_factory=dict)  # none where nobody would convert them
    slope: str = ""  # of y on x, where the two could change places
    rows: Rows = ()  # data that are printed, but come in no file


class Impossible(Exception):
    """A step that cannot be done, such as the root of a negative number. The student starts again."""


class NoWay(Exception):
    """A route needs something that the sheet does not give, or the very quantity that is sought."""


def is_count(quantity: str) -> bool:
    return bool(re.fullmatch(r"n|k|df(_.*)?|n_.*|pairs|rank_[xy].*", quantity))


def is_critical(quantity: str) -> bool:
    """Whether it follows from the level and the numbers of rows alone, which classmates may share."""
    return bool(
        re.fullmatch(
            r".*_crit|t_(origin|joint|family|bonferroni)|w_band|se_fisher|bartlett_correction", quantity
        )
    )


def is_positive(quantity: str) -> bool:
    """Whether anyone would see that a negative value is wrong."""
    starts = "ss|ms|sd_|se_|[fp]_|bartlett|breusch|square|spread|variance|vif|press|cv"
    whole = "[sfp]|sxx|r2|pooled|d_statistic|factor(_10)?|box_length|.*_back"
    return (
        is_count(quantity) or is_critical(quantity) or bool(re.fullmatch(f"({starts}).*|{whole}", quantity))
    )


def is_at_most_1(quantity: str) -> bool:
    return bool(re.fullmatch(r"r|r2(_.*)?|new_r|r_normal|spearman.*", quantity))


def root(value: float) -> float:
    if value <= 0:
        raise Impossible
    return float(value**0.5)


class Working:
    def __init__(
        self, handout: Handout, method: Method, habits: Habits, wrong: Mapping[str, Value] | None = None
    ) -> None:
        """Each value in `wrong` takes the place of what its route gives."""
        self.handout, self.method, self.habits, self.wrong = handout, method, habits, wrong or {}
        self.taken: dict[str, str] = {}  # each quantity's route, in the order of the work
        self.tails: dict[str, int] = {}  # of the p-values that a printed table can bracket
        self._known: dict[str, Value] = {name: (value,) for name, value in method.given.items()}
        self._inputs: dict[str, set[str]] = {}
        self._open: list[str] = []
        self._stuck: set[str] = set()  # has no way until something new is known
        self._rng = Random(habits.seed)

    def __getitem__(self, quantity: str) -> float:
        return self.value(quantity)[0]

    def value(self, quantity: str) -> Value:
        if quantity not in self._known:
            if quantity in self._open or quantity in self._stuck or quantity not in self.method.routes:
                raise NoWay(quantity)
            self._open.append(quantity)
            # A quantity has its own chance, so a student works alike with and without a slip elsewhere.
            outer, self._rng = self._rng, Random(self.habits.seed ^ crc32(quantity.encode()))
            try:
                right = self._work_out(quantity)
                self._known[quantity] = self.wrong.get(quantity, right)
            finally:
                self._open.pop()
                self._rng = outer
        if self._open:
            self._inputs[self._open[-1]].add(quantity)
        return self._known[quantity]

    def _work_out(self, quantity: str) -> Value:
        for name, route in self._preferred(quantity):
            self._inputs[quantity] = set()
            try:
                value = route(self)
            except NoWay:
                continue
            self.taken[quantity] = name
            self._stuck.clear()
            if isinstance(value, tuple):
                return value
            # A p-value that is bracketed from a table is never a number that could be rounded.
            is_bracketed = quantity in self.tails and "table" in self.habits.p_style
            is_exact = is_count(quantity) or is_bracketed
            return (value if is_exact else self._perhaps_rounded(value, self.habits.named),)
        self._stuck.add(quantity)
        raise NoWay(quantity)

    def _preferred(self, quantity: str) -> list[tuple[str, Route]]:
        known = self.method.routes[quantity]
        routes = list(known.items()) if isinstance(known, Mapping) else [("", known)]
        if self.habits.tool != "exact":
            self._rng.shuffle(routes)
        if self.habits.tool in ("calculator", "R"):
            routes.sort(key=lambda route: route[0] != KEYS)
        return routes

    def behind(self, *quantities: str) -> set[str]:
        """These quantities, and all that they were worked out from."""
        found, new = set[str](), set(quantities)
        while new:
            found |= new
            new = {each for quantity in new for each in self._inputs.get(quantity, ())} - found
        return found

    def in_full(self) -> "Working":
        """The same work so far, routes and errors included, with every digit kept."""
        routes = dict(self.method.routes)
        for quantity, name in self.taken.items():
            if isinstance(known := routes[quantity], Mapping):
                routes[quantity] = known[name]
        habits = replace(self.habits, named=0, unnamed=0)
        return Working(self.handout, replace(self.method, routes=routes), habits, self.wrong)

    @property
    def data(self) -> Handout:
        if not self.handout.rows:
            raise NoWay("data")
        return self.handout

    def jot(self, value: float) -> float:
        """An intermediate result that has no name, as the student writes it down."""
        return self._perhaps_rounded(value, self.habits.unnamed)

    def _perhaps_rounded(self, value: float, share: float) -> float:
        if not share or self._rng.random() >= share:
            return value
        return float(self._rng.choice(self.habits.kept).of(value))

    def by_eye(self, value: float, within: float) -> float:
        """A reading from a graph, which uses most of the room that the sheet allows."""
        return value if self.habits.tool == "exact" else value + within * self._rng.uniform(-0.9, 0.9)

    def around(self, centre: float, margin: float) -> Value:
        margin = self.jot(margin)
        return centre - margin, centre + margin

    def t_quantile(self, tail: float, df: float) -> float:
        if df <= 0:
            raise Impossible
        if not self.habits.table_t:
            return float(stdtrit(df, 1 - tail))
        row = df if df <= 40 else max(row for row in (40, 60, 120) if row <= df)
        return round(float(stdtrit(row, 1 - tail)), 3)

    def f_quantile(self, tail: float, above: float, below: float) -> float:
        if min(above, below) <= 0:
            raise Impossible
        exact = float(fdtri(above, below, 1 - tail))
        return round(exact, 2) if self.habits.table_t else exact

    def p_of_t(self, t: float, df: float, alternative: str = "two-sided") -> float:
        if alternative == "two-sided":
            return self._looked_up(2 * stdtr(df, -abs(t)), 2, df)
        return self._looked_up(stdtr(df, t if alternative == "less" else -t), 1, df)

    def p_of_f(self, f: float, above: float, below: float) -> float:
        return self._looked_up(fdtrc(above, below, f), 1, f, above, below)

    def p_of_chi2(self, statistic: float, df: float) -> float:
        return self._looked_up(chdtrc(df, statistic), 1, statistic, df)

    def _looked_up(self, p: float, tails: int, *positive: float) -> float:
        if min(positive) <= 0:
            raise Impossible
        if self._open:
            self.tails[self._open[-1]] = tails
        return float(p)
