"""The text of R's `summary()` and `anova()` for a linear model, with any entry hidden."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grader.formulas.model import Model, named
from grader.models.r_format import (
    NumberOrNA,
    deparsed,
    formatted,
    general,
    matrix_lines,
    p_values,
    vector_lines,
    zapped,
)
from grader.solver.binding import INTERCEPT, Binding
from grader.solver.keys import Keys

HIDDEN = "?"

_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"
_ANOVA = "Analysis of Variance Table"
_FEWEST_DF_FOR_QUARTILES = 6

Names = Sequence[str]  # the quantity in each row of a column; empty for none


@dataclass(frozen=True)
class ROutput:
    keys: Keys
    binding: Binding
    words: Mapping[str, str]  # each column's name in R, and each level's under `=level`
    show: Callable[[str, str], str]  # from a quantity and R's text for it, to that text or `HIDDEN`

    def summary(self) -> str:
        model = self.binding.full.model
        fit = {name: self._entry(name, general(self.keys.number(name), 4)) for name in ("r2", "r2_adj", "f")}
        (s,), (p,) = self._column(["s"], _significant, 4), self._column(["p_f"], p_values, 4)
        df_reg, df_err = (self._entry(name, str(self.keys[name])) for name in ("df_reg", "df_err"))
        lines = [
            *("Call:", deparsed(f"lm(formula = {self._written(model)})"), "", "Residuals:"),
            *self._residuals(),
            *("", "Coefficients:"),
            *self._coefficients(),
            "",
            f"Residual standard error: {s} on {df_err} degrees of freedom",
            f"Multiple R-squared:  {fit['r2']},\tAdjusted R-squared:  {fit['r2_adj']} ",
            f"F-statistic: {fit['f']} on {df_reg} and {df_err} DF,  p-value: {p}",
        ]
        return "\n".join(lines)

    def anova(self) -> str:
        """Each term added to those before it."""
        model = self.binding.full.model
        rows = [
            [f"{kind}_term{t}" for kind in ("df", "ss", "ms", "f", "p")]
            for t in range(1, len(model.terms) + 1)
        ]
        if len(rows) == 1:
            rows = [["df_reg", "ssr", "msr", "f", "p_f"]]
        df, ss, ms, f, p = zip(*rows, ["df_err", "sse", "mse", "", ""], strict=True)
        columns = [
            ["Df", *self._column(df, formatted, 5)],
            ["Sum Sq", *self._column(ss, _sums_of_squares, 5)],
            ["Mean Sq", *self._column(ms, _sums_of_squares, 5)],
            ["F value", *self._column(f, _statistics, 5)],
        ]
        labels = [self._named(":".join(variable.label for variable in term)) for term in model.terms]
        table = self._with_p_values([*labels, "Residuals"], columns, "Pr(>F)", p, 4)
        return "\n".join([_ANOVA, "", f"Response: {self._named(model.response.label)}", *table])

    def comparison(self) -> str:
        """`anova(reduced, full)`."""
        assert self.binding.reduced
        columns = [
            ["Res.Df", *self._column(["df_reduced", "df_err"], formatted, 5)],
            ["RSS", *self._column(["sse_reduced", "sse"], _sums_of_squares, 5)],
            ["Df", *self._column(["", "df_extra"], formatted, 5)],
            ["Sum of Sq", *self._column(["", "ss_extra"], _sums_of_squares, 5)],
            ["F", *self._column(["", "f_partial"], _statistics, 5)],
        ]
        designs = enumerate((self.binding.reduced, self.binding.full), 1)
        models = (f"Model {number}: {deparsed(self._written(design.model))}" for number, design in designs)
        return "\n".join(
            [_ANOVA, "", *models, *self._with_p_values("12", columns, "Pr(>F)", ["", "p_partial"], 4)]
        )

    def _residuals(self) -> Iterator[str]:
        values = self.keys.number("residual")
        if self.keys["df_err"] < _FEWEST_DF_FOR_QUARTILES:
            return vector_lines([str(row + 1) for row in range(len(values))], formatted(values.tolist(), 4))
        quartiles = zapped(np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist(), 5)
        return vector_lines(["Min", "1Q", "Median", "3Q", "Max"], formatted(quartiles, 4))

    def _coefficients(self) -> Iterator[str]:
        design = self.binding.full
        terms = {"b0": INTERCEPT} if design.model.intercept else {}
        terms |= {f"b{k}": self._named(slope.label) for k, slope in enumerate(design.slopes, 1)}
        cells = self._column([*terms, *(f"se_{name}" for name in terms)], _estimates, 4)
        columns = [
            ["Estimate", *cells[: len(terms)]],
            ["Std. Error", *cells[len(terms) :]],
            ["t value", *self._column([f"t_{name}" for name in terms], _statistics, 4)],
        ]
        return self._with_p_values([*terms.values()], columns, "Pr(>|t|)", [f"p_{name}" for name in terms], 3)

    def _with_p_values(
        self, labels: Sequence[str], columns: list[list[str]], heading: str, names: Names, digits: int
    ) -> Iterator[str]:
        """R leaves out the legend where nothing is starred, which would tell on a hidden p-value."""
        cells = self._column(names, p_values, digits)
        stars = [
            "   " if cell == HIDDEN else _stars(self.keys.number(name)) if name else ""
            for name, cell in zip(names, cells, strict=True)
        ]
        marks = [["", *(mark.ljust(max(map(len, stars))) for mark in stars)]] if any(stars) else []
        yield from matrix_lines(labels, [*columns, [heading, *cells], *marks])
        if marks:
            yield from ("---", _LEGEND)

    def _column(
        self, names: Names, rule: Callable[[Sequence[NumberOrNA], int], list[str]], digits: int
    ) -> list[str]:
        texts = rule([float(self.keys.number(name)) if name else None for name in names], digits)
        return [name and self._entry(name, text) for name, text in zip(names, texts, strict=True)]

    def _entry(self, name: str, text: str) -> str:
        shown = self.show(name, text.strip())
        return shown if shown == HIDDEN else shown.rjust(len(text))

    def _named(self, label: str) -> str:
        return str(named(label, self.words))

    def _written(self, model: Model) -> str:
        return self._named(model.label)


def _stars(p: float) -> str:
    return next((mark for limit, mark in _STARS if p <= limit), "")


def _estimates(values: Sequence[NumberOrNA], digits: int) -> list[str]:
    """With enough decimals for the smallest."""
    smallest = min((abs(value) for value in values if value), default=1)
    decimals = max(1, digits - 1 - math.floor(math.log10(smallest)))
    return formatted([value and round(value, decimals) for value in values], digits)


def _significant(values: Sequence[NumberOrNA], digits: int) -> list[str]:
    return formatted([value and float(f"{value:.{digits}g}") for value in values], 7)


def _statistics(values: Sequence[NumberOrNA], digits: int) -> list[str]:
    return formatted([value and round(value, digits - 1) for value in values], digits)


def _sums_of_squares(values: Sequence[NumberOrNA], digits: int) -> list[str]:
    return formatted(zapped(values, digits), digits)
