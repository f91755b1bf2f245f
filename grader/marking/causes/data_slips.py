"""A slip in entering the data: one value miscopied, two out of step, or a row skipped or entered twice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from grader.bank.variant import Variant
from grader.formulas.tree import LEAST_SQUARES
from grader.language import Message
from grader.marking.accounts import Premise
from grader.marking.candidates import Candidate
from grader.marking.causes.tables import Columns, Fit
from grader.marking.causes.typos import MOST_DIGITS, TYPOS, typos_of
from grader.marking.claims import Claim
from grader.tables.records import Data

# Rows times tables. Past this a kind of slip is not looked for: nobody types so long a table by hand.
MOST_CELLS = 400_000
# The same, where each table takes a least-squares fit of its own.
MOST_CELLS_FITTED = 70_000
MOST_ROWS_TO_PAIR = 20
MOST_CANDIDATES = 2
SOLVING_STEPS, MOST_CELLS_SOLVED = 5, 40
# In widths: an answer this near a table's result fits it, and one further than `FAR` has a cause of its own.
FITS, FAR = 6, 40
# In units of misfit: tables this close are not told apart, and a change that is no usual typo starts behind.
RIVALS, UNUSUAL = 1.5, 2.0


class Slip(NamedTuple):
    kind: Literal["value", "step", "skipped", "twice"]
    row: int  # from 0
    column: str = ""
    number: float = 0  # the value as it was read, or the other row
    solved: bool = False  # whether that value was fitted to the answers, being no usual typo
    renumbered: bool = False  # whether the rows after it moved up or down, as they do in a program
    is_one_of_many: bool = False  # in a long table, other slips that were not tried may fit as well


@dataclass(frozen=True)
class Tried:
    """Slips of one kind, as arrays with an entry for each."""

    kind: Literal["value", "step", "skipped", "twice"]
    rows: Any
    columns: Any  # places among the numeric columns
    numbers: Any
    residuals: Any  # a column for each
    handicap: Any = 0
    solved: bool = False
    renumbered: bool = False

    @property
    def has_a_fit(self) -> bool:
        """Whether one of them accounts for every answer."""
        return bool((np.abs(self.residuals).max(axis=0) <= FITS / 2).any())

    @property
    def misfits(self) -> Any:
        return np.log1p(np.minimum(self.residuals**2, FAR**2)).sum(axis=0) + self.handicap


def data_slips(
    variant: Variant, claims: Sequence[Claim], strays: Sequence[Claim], doubts: Sequence[Claim]
) -> Iterator[Candidate]:
    """`strays` follow from no other answer, and `doubts` are all that are not plainly right."""
    is_alone = len(strays) < 2
    if not _shown(variant) or (is_alone and not _may_keep_squares(variant, claims, doubts)):
        return
    fit = Fit(claims, variant.panel)
    telling = np.array([claim in (doubts if is_alone else strays) for claim in fit.owners])
    if telling.sum() < 2:
        return
    search = _Search(variant, fit, telling, telling.sum() if is_alone else max(2, telling.sum() / 3))
    best = sorted(
        pair
        for tried in (search.keeping_squares() if is_alone else search.all())
        for pair in search.best_of(tried)
    )
    for misfit, slip in best[:MOST_CANDIDATES]:
        rivals = [other for near, other in best if other[:4] != slip[:4] and near <= misfit + RIVALS]
        yield _candidate(variant, claims, slip, rivals, search.decimals)


def _may_keep_squares(variant: Variant, claims: Sequence[Claim], doubts: Sequence[Claim]) -> bool:
    """After a slip that keeps each column's squares, all may follow from the first answer that pairs two."""
    method, columns = variant.keys.method, variant.book.columns.keys()
    pairing = (claim for claim in claims if len(method.sources(claim.quantity) & columns) > 1)
    return len(doubts) > 2 and variant.keys.rows**2 <= MOST_CELLS and next(pairing, None) is doubts[0]


class _Search:
    def __init__(self, variant: Variant, fit: Fit, telling: Any, needed: float) -> None:
        book, data = variant.book, _columns(variant)
        self.fit, self.telling, self.needed, self.rows = fit, telling, needed, data.rows
        steps = variant.keys.method.steps.values()
        is_fitted = any(step.routes[0].operators & LEAST_SQUARES for step in steps)
        self.most_cells = MOST_CELLS_FITTED if is_fitted else MOST_CELLS
        self.names = _shown(variant)
        self.table = np.array([data[name] for name in self.names], float)
        self.others = {
            name: np.array(
                [book.levels[name].index(c) + 1 for c in cells] if name in book.levels else cells, float
            )
            for name, cells in data.items()
            if name in book.data_columns and name not in self.names
        }
        self.asks_rows = any(claim.row for claim in fit.claims) or any(
            "at" in step.routes[0].operators for step in steps
        )
        self.decimals = {name: max(len(cell.partition(".")[2]) for cell in data[name]) for name in self.names}
        self.scales = np.array([10.0**places for places in self.decimals.values()])

    def all(self) -> Iterator[Tried]:
        """Solving for a value is slow, and is left out where a usual slip fits every answer."""
        tried = list(self._miscounted(renumbered=True))
        tried += self._miscounted(renumbered=False) if self.asks_rows else ()
        tried += self.out_of_step() if self.rows**2 <= self.most_cells else ()
        cells = self.table.size * self.rows
        if cells > self.most_cells:
            yield from tried
            return
        is_long = TYPOS * cells > self.most_cells
        typos = self._miscopied(*(self._few_typos() if is_long else self._typos()))
        yield from (*tried, typos)
        usual = tried if is_long else (*tried, typos)
        if any(found.has_a_fit for found in usual):
            return
        yield (solved := self._solved(typos))
        # Newton's steps can miss where the answers curve with the value, as they do with a predictor's.
        if is_long and cells <= MOST_CELLS_FITTED and not solved.has_a_fit:
            yield self._miscopied(*self._typos())

    def keeping_squares(self) -> Iterator[Tried]:
        """Two values out of step, or a lost sign."""
        yield from self.out_of_step()
        columns, rows = np.nonzero(self.table < 0)
        if len(rows):
            yield self._miscopied(columns, rows, -self.table[columns, rows])

    def best_of(self, tried: Tried) -> Iterator[tuple[float, Slip]]:
        """The few that fit best, of those that account for enough of the stray answers."""
        # With another number of rows the means no longer come out even, and rounding reaches further.
        is_recounted = tried.kind in ("skipped", "twice") and self.fit.has_wrong_count
        fitting = (np.abs(tried.residuals[self.telling]) <= (FAR if is_recounted else FITS)).sum(axis=0)
        misfits = np.where(fitting >= self.needed, tried.misfits, np.inf)
        order = np.argsort(misfits, kind="stable")
        # Many values in one row can fit alike, as they do for ranks, and must not hide a rival row.
        elsewhere = order[3:][tried.rows[order[3:]] != tried.rows[order[0]]]
        for at in (*order[:3].tolist(), *elsewhere[:1].tolist()):
            if misfits[at] < np.inf:
                is_long = tried.kind == "value" and self.rows > MOST_CELLS_SOLVED
                is_vague = is_long and not self.fit.gives_every_digit(tried.residuals[:, at])
                column = self.names[tried.columns[at]] if tried.kind in ("value", "step") else ""
                yield (
                    float(misfits[at]),
                    Slip(
                        tried.kind,
                        int(tried.rows[at]),
                        column,
                        float(tried.numbers[at]),
                        tried.solved,
                        tried.renumbered,
                        is_vague,
                    ),
                )

    def _miscounted(self, *, renumbered: bool) -> Iterator[Tried]:
        every = self.rows if self.rows**2 <= self.most_cells else 1
        for kind in ("skipped", "twice") if every > 1 else ("skipped",):
            rows = np.arange(every)
            orders = [_order(Slip(kind, row, renumbered=renumbered), self.rows) for row in range(every)]
            residuals = self.fit.residuals(self._in_order(np.array(orders).T))
            yield Tried(kind, rows, rows, 0 * rows, residuals, renumbered=renumbered)

    def out_of_step(self) -> Iterator[Tried]:
        """In a table of two columns it makes no difference which is out of step, unless rows are asked."""
        every = range(self.rows)
        pairs = list(combinations(every, 2) if self.rows <= MOST_ROWS_TO_PAIR else pairwise(every))
        first = int(len(self.names) == 2 and not (self.others or self.asks_rows))
        found = [
            (column, one, other)
            for column in range(first, len(self.names))
            for one, other in pairs
            if self.table[column, one] != self.table[column, other]
        ]
        if found:
            columns, rows, others = np.array(found).T
            tables, each = self._copies(len(found)), np.arange(len(found))
            tables[columns, rows, each], tables[columns, others, each] = (
                self.table[columns, others],
                self.table[columns, rows],
            )
            yield Tried("step", rows, columns, others, self._residuals(tables), UNUSUAL * (others > rows + 1))

    def _typos(self) -> tuple[Any, Any, Any]:
        first_places = np.floor(np.log10(np.abs(self.table).max(axis=1).clip(1 / self.scales)))
        scales = np.minimum(self.scales, 10 ** (MOST_DIGITS - 1 - first_places))
        whole = np.rint(self.table * scales[:, None])
        typos = typos_of(whole, scales.max())
        columns, rows, _ = found = np.nonzero(typos != whole[..., None])
        return (
            columns,
            rows,
            self.table[columns, rows] + (typos[found] - whole[columns, rows]) / scales[columns],
        )

    def _few_typos(self) -> tuple[Any, Any, Any]:
        """For a long table: enough values for each cell that Newton's steps can start near the right one."""
        table, (low, high) = self.table, np.quantile(self.table, [0, 1], axis=1, keepdims=True)
        typos = np.stack(
            np.broadcast_arrays(table + 1 / self.scales[:, None], 10 * table, low, high, 2 * high - low),
            axis=-1,
        )
        columns, rows, _ = found = np.nonzero(typos != table[..., None])
        return columns, rows, typos[found]

    def _miscopied(self, columns: Any, rows: Any, values: Any) -> Tried:
        tables = self._copies(len(values))
        tables[columns, rows, np.arange(len(values))] = values
        return Tried("value", rows, columns, values, self._residuals(tables))

    def _solved(self, typos: Tried) -> Tried:
        """For the likeliest cells, the value that fits best: by Newton's steps from each cell's best typo."""
        columns, rows = np.divmod(np.arange(self.table.size), self.rows)
        cells = typos.columns * self.rows + typos.rows
        order = np.lexsort((np.log1p(typos.residuals**2).sum(axis=0), cells))
        best = order[np.unique(cells[order], return_index=True)[1]]
        values, here = typos.numbers[best], typos.residuals[:, best]
        for steps_left in reversed(range(SOLVING_STEPS)):
            values = values - self._step(columns, rows, values, here, is_last=not steps_left)
            if not steps_left:
                break
            here = self._miscopied(columns, rows, values).residuals
            kept = np.argsort(np.log1p(here**2).sum(axis=0), kind="stable")[
                : max(MOST_CELLS_SOLVED, len(values) // 2)
            ]
            columns, rows, values, here = columns[kept], rows[kept], values[kept], here[:, kept]
        scales, columns, rows = self.scales[columns], np.tile(columns, 2), np.tile(rows, 2)
        rounded = np.concatenate([np.rint(values * finer) / finer for finer in (scales, 10 * scales)])
        is_true = rounded == self.table[columns, rows]
        handicap = np.where(is_true, np.inf, UNUSUAL * np.repeat([1, 2], len(values)))
        return replace(self._miscopied(columns, rows, rounded), handicap=handicap, solved=True)

    def _step(self, columns: Any, rows: Any, values: Any, here: Any, *, is_last: bool) -> Any:
        """Each stray answer asks for a step, and the middle one is taken. The last weighs all answers."""
        nudges = 0.01 / self.scales[columns]
        slopes = (self._miscopied(columns, rows, values + nudges).residuals - here) / nudges
        if not is_last:
            return np.nan_to_num(_middle((here / slopes)[self.telling]))
        weights = 1 / (FITS**2 + here**2)
        return np.nan_to_num((weights * slopes * here).sum(axis=0) / (weights * slopes**2).sum(axis=0))

    def _copies(self, count: int) -> Any:
        return np.repeat(self.table[..., None], count, axis=-1)

    def _residuals(self, tables: Any) -> Any:
        others = {
            name: np.broadcast_to(cells[:, None], tables.shape[1:]) for name, cells in self.others.items()
        }
        return self.fit.residuals(dict(zip(self.names, tables, strict=True)) | others)

    def _in_order(self, order: Any) -> Columns:
        columns = dict(zip(self.names, self.table, strict=True)) | self.others
        return {name: cells[order] for name, cells in columns.items()}


def _middle(values: Any) -> Any:
    """Of each column's finite values."""
    finite = np.isfinite(values)
    ordered = np.sort(np.where(finite, values, np.nan), axis=0)
    return ordered[finite.sum(axis=0) // 2 % len(values), np.arange(values.shape[1])]


def _candidate(
    variant: Variant, claims: Sequence[Claim], slip: Slip, rivals: Sequence[Slip], decimals: dict[str, int]
) -> Candidate:
    data = _columns(variant)
    entered = _entered(data, slip, decimals)
    given = {name: entered.get(name, printed) for name, printed in variant.draw.given.items()}
    panel = variant.mistyped(Data.of({name: entered[name] for name in variant.draw.data}), given)
    if slip.kind == "skipped" and not slip.renumbered:
        kept = (claim for claim in claims if claim.row != slip.row + 1)
        claims = [replace(claim, row=slip.row + 1) if claim.row == data.rows else claim for claim in kept]
    claims = [claim for claim in claims if (claim.row or 0) <= entered.rows]
    for_each_row = {
        "value": len(decimals) * (1 if slip.solved else TYPOS),
        "step": 1 if slip.number == slip.row + 1 else data.rows // 2,
    }
    is_header = slip.kind == "skipped" and not slip.row  # a slip of its own kind, not one row of many
    tried = 1 if is_header else data.rows * for_each_row.get(slip.kind, 1)
    return Candidate(
        _premise(slip, rivals, data, decimals), panel, claims, picked_from=tried, free=slip.solved
    )


def _order(slip: Slip, rows: int) -> list[int]:
    """The rows as they were entered. Unless they are renumbered, all but the last keep their numbers."""
    order = list(range(rows))
    if slip.kind == "twice":
        order.insert(slip.row if slip.renumbered else rows, slip.row)
    elif slip.kind == "skipped":
        order[slip.row] = order[-1]
        del order[slip.row if slip.renumbered else -1]
    return order


def _entered(data: Data, slip: Slip, decimals: dict[str, int]) -> Data:
    order = _order(slip, data.rows)
    columns = {name: [cells[row] for row in order] for name, cells in data.items()}
    if slip.kind == "value":
        columns[slip.column][slip.row] = f"{slip.number:.{decimals[slip.column] + 2}f}"
    elif slip.kind == "step":
        cells, other = columns[slip.column], int(slip.number)
        cells[slip.row], cells[other] = cells[other], cells[slip.row]
    return Data.of({name: tuple(cells) for name, cells in columns.items()})


def _columns(variant: Variant) -> Data:
    """The data's own, and those that the sheet prints beside or in place of them, such as residuals."""
    printed = {name: cells for name, cells in variant.draw.given.items() if not isinstance(cells, str)}
    return Data.of({**variant.draw.data, **printed})


def _shown(variant: Variant) -> list[str]:
    """The columns of numbers that a student can miscopy."""
    book, given = variant.book, variant.draw.given
    in_file = book.data_columns if variant.has_data_file else ()
    return [
        name for name in _columns(variant) if name not in book.levels and (name in in_file or name in given)
    ]


def _premise(slip: Slip, rivals: Sequence[Slip], data: Data, decimals: dict[str, int]) -> Premise:
    row = slip.row + 1
    if slip.is_one_of_many or any(rival[:3] != slip[:3] or slip.kind == "step" for rival in rivals):
        code, message = (
            "data_entry",
            Message("Your answers fit a table with one slip in it. Check your data entry."),
        )
    elif rivals:
        code, message = (
            "value_miscopied",
            Message("Your answers fit the table with a value in row {row} miscopied.", row=row),
        )
    elif slip.kind == "value":
        code = "value_miscopied"
        places = max(decimals[slip.column], len(f"{slip.number:.9f}".rstrip("0").partition(".")[2]))
        message = Message(
            "Your answers fit the table with {printed} in row {row} read as {value}.",
            printed=Decimal(data[slip.column][slip.row]),
            row=row,
            value=Decimal(f"{slip.number:.{places}f}"),
        )
    elif slip.kind == "step":
        code = "values_out_of_step"
        message = Message(
            "Your answers fit the table with a value each in rows {row} and {other} exchanged.",
            row=row,
            other=int(slip.number) + 1,
        )
    elif slip.kind == "twice":
        code, message = (
            "row_twice",
            Message("Your answers fit the table with row {row} entered twice.", row=row),
        )
    elif slip.row:
        code, message = "row_skipped", Message("Your answers fit the table with row {row} left out.", row=row)
    else:
        code = "first_row_as_header"
        message = Message(
            "Your answers fit the table with row 1 left out. A program may have taken it for a header."
        )
    return Premise("data", code, message)
