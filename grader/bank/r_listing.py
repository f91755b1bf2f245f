"""R's `summary(lm())`, with its layout and its rules for digits."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from grader.bank.exercise import Exhibit
from grader.bank.exhibits import Listing
from grader.bank.listings import HIDDEN, entry, variable_name
from grader.bank.printing import to_decimals, to_figures
from grader.bank.variant import Variant
from grader.language import Language
from grader.solver.arithmetic import leading_place
from grader.solver.keys import Keys, Printed

_EPSILON = 2.220446e-16
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def entries(keys: Keys) -> dict[str, Printed]:
    names = ("b0", "se_b0", "b1", "se_b1", "t_b0", "t_b1", "p_b0", "p_b1")
    estimates = [keys.number(name) for name in names[:4]]
    decimals = max(1, 3 - min(leading_place(value) for value in estimates if value))
    texts = [
        *_together([round(value, decimals) for value in estimates], 4),
        *_together([round(keys.number(name), 3) for name in names[4:6]], 4),
        *_p_values([keys.number(name) for name in names[6:]], 3),
    ]
    alone = {name: _together([keys.number(name)], 4)[0] for name in ("s", "r2", "r2_adj", "f")}
    rest = {"df_reg": "1", "df_err": str(keys["df_err"]), "p_f": _p_values([keys.number("p_f")], 4)[0]}
    return {**dict(zip(names, texts, strict=True)), **alone, **rest}


def r_summary(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    shown = partial(entry, variant)
    x, y = (variable_name(variable, language) for variable in (variant.scenario.x, variant.scenario.y))
    lines = [
        *("Call:", f"lm(formula = {y} ~ {x})", "", "Residuals:"),
        *_residuals(variant.data_keys),
        *("", "Coefficients:"),
        *_coefficients(variant, x),
        "",
        f"Residual standard error: {shown('s')} on {shown('df_err')} degrees of freedom",
        f"Multiple R-squared:  {shown('r2')},    Adjusted R-squared:  {shown('r2_adj')}",
        f"F-statistic: {shown('f')} on {shown('df_reg')} and {shown('df_err')} DF,"
        f"  p-value: {_bounded(shown('p_f'), '< 2.2e-16')}",
    ]
    return Listing(language.say("Output from R"), "\n".join(lines))


def _residuals(keys: Keys) -> Iterator[str]:
    values, labels = keys.number("residual"), [str(row + 1) for row in range(min(keys.rows, 7))]
    if keys.rows > len(labels):
        values, labels = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), ["Min", "1Q", "Median", "3Q", "Max"]
    values = np.round(values, max(0, math.floor(5.5 - math.log10(np.abs(values).max()))))
    cells = _together(values.tolist(), 4)
    width = max(map(len, [*cells, *labels]))
    return (" ".join(cell.rjust(width) for cell in row) for row in (labels, cells))


def _coefficients(variant: Variant, x: str) -> Iterator[str]:
    rows, stars = [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)"]], [""]
    for label, b in (("(Intercept)", "b0"), (x, "b1")):
        *numbers, p = (entry(variant, name) for name in (b, f"se_{b}", f"t_{b}", f"p_{b}"))
        rows.append([label, *numbers, _bounded(p, "<2e-16")])
        unrounded = variant.data_keys.number(f"p_{b}")
        stars.append(next((mark for limit, mark in _STARS if p != HIDDEN and unrounded <= limit), ""))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for (label, *cells), mark in zip(rows, stars, strict=True):
        yield " ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), mark]).rstrip()
    # R leaves the legend out where nothing is starred, which would tell on a hidden p-value.
    if any(stars) or HIDDEN in (rows[1][-1], rows[2][-1]):
        yield from ("---", _LEGEND)


def _together(values: Sequence[float], figures: int) -> list[str]:
    """R's `format`: the fewest shared decimals that show each value to so many figures."""
    decimals = max(len(to_figures(value, figures).partition(".")[2].rstrip("0")) for value in values)
    return [to_decimals(value, decimals) for value in values]


def _p_values(values: Sequence[float], figures: int) -> list[str]:
    large = [value for value in values if value >= 1e-4]
    plain = iter(_together(large, figures) if large else ())
    return [next(plain) if value >= 1e-4 else f"{value:.{figures - 1}e}" for value in values]


def _bounded(p: str, bound: str) -> str:
    return bound if p != HIDDEN and float(p) < _EPSILON else p
