"""The listings of SAS's PROC REG, with their layout and their decimals."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from grader.models.printing import to_decimals
from grader.models.r_output import HIDDEN
from grader.solver.keys import Keys, Printed

Entries = Mapping[str, Printed]

WIDTH = 76

_DECIMALS = {
    0: ("n", "df_reg", "df_err", "df_total"),
    2: ("f", "t_b0", "t_b1"),
    4: ("r2", "r2_adj", "p_f", "p_b0", "p_b1"),
    5: ("ssr", "sse", "sst", "msr", "mse", "s", "y_mean", "cv", "b0", "b1", "se_b0", "se_b1"),
}


def summary_entries(keys: Keys) -> dict[str, Printed]:
    return {name: _number(keys[name], decimals) for decimals, names in _DECIMALS.items() for name in names}


def observation_entries(keys: Keys) -> dict[str, Printed]:
    """Those that keys may rest on. The other columns are there to be told apart from them."""
    distances = tuple(to_decimals(distance, 3) for distance in keys.number("cooks_d"))
    return {"cooks_d": distances} | {name: _number(keys[name], 4) for name in ("y_hat", "se_mean")}


def summary(given: Entries, x: str, y: str) -> str:
    """`x` and `y` are the variables' names. An entry that is not `given` is hidden."""
    used = f"Number of Observations Used{_entry(given, 'n'):>12}"
    head = ["The REG Procedure", "Model: MODEL1", f"Dependent Variable: {y}", "", used, ""]
    lines = [*map(_centred, head), *_anova(given), "", *_fit(given), "", *_estimates(given, x)]
    return "\n".join(lines)


def observations(keys: Keys, given: Entries) -> str:
    """As the option `r` prints it, where a last row with x₀ and no y has been added to the data."""
    widths = (4, 11, 11, 14, 11, 10, 10, 8)
    s, leverage = keys.number("s"), keys.number("leverage")
    columns = [
        *([_number(value, 4) for value in values] for values in _fit_columns(keys, s, leverage)),
        [_number(value, 3) for value in s * np.sqrt(1 - leverage)],
        [_number(value, 3) for value in keys.number("std_residual")],
        given.get("cooks_d") or [HIDDEN] * keys.rows,
    ]
    rows = [
        ("", "Dependent", "Predicted", "Std Error", "", "Std Error", "Student", "Cook's"),
        ("Obs", "Variable", "Value", "Mean Predict", "Residual", "Residual", "Residual", "D"),
        (),
        *((str(row), *cells) for row, cells in enumerate(zip(*columns, strict=True), 1)),
        (str(keys.rows + 1), ".", _entry(given, "y_hat"), _entry(given, "se_mean"), *"...."),
    ]
    lines = [_centred("Output Statistics"), "", *(_right_aligned(row, widths) for row in rows)]
    return "\n".join(lines)


def _fit_columns(keys: Keys, s: float, leverage: np.ndarray) -> list[np.ndarray]:
    return [keys.number("y"), keys.number("fitted"), s * np.sqrt(leverage), keys.number("residual")]


def _anova(given: Entries) -> Iterator[str]:
    shown = partial(_entry, given)
    yield from (_centred("Analysis of Variance"), "")
    for label, *cells in (
        ("", "", "Sum of", "Mean"),
        ("Source", "DF", "Squares", "Square", "F Value", "Pr > F"),
        ("",),
        ("Model", *map(shown, ("df_reg", "ssr", "msr", "f")), _p_value(shown("p_f"))),
        ("Error", *map(shown, ("df_err", "sse", "mse"))),
        ("Corrected Total", *map(shown, ("df_total", "sst"))),
    ):
        yield f"{label:<19}{_right_aligned(cells, (6, 15, 15, 11, 10))}".rstrip()


def _fit(given: Entries) -> Iterator[str]:
    shown = partial(_entry, given)
    yield f"{'':12}Root MSE      {shown('s'):>15}    R-Square{shown('r2'):>11}"
    yield f"{'':12}Dependent Mean{shown('y_mean'):>15}    Adj R-Sq{shown('r2_adj'):>11}"
    yield f"{'':12}Coeff Var     {shown('cv'):>15}"


def _estimates(given: Entries, x: str) -> Iterator[str]:
    shown = partial(_entry, given)
    yield from (_centred("Parameter Estimates"), "")
    rows = [("", "", "Parameter", "Standard"), ("Variable", "DF", "Estimate", "Error", "t Value", "Pr > |t|")]
    for label, b in (("Intercept", "b0"), (x, "b1")):
        rows.append((label, "1", *map(shown, (b, f"se_{b}", f"t_{b}")), _p_value(shown(f"p_{b}"))))
    for label, *cells in (*rows[:2], ("",), *rows[2:]):
        yield f"{label:<{max(len(x), 17)}}{_right_aligned(cells, (6, 15, 15, 11, 12))}".rstrip()


def _number(value: object, decimals: int) -> str:
    """A value of 10000 or more is printed whole."""
    text = to_decimals(value, decimals)
    return text if abs(float(text)) < 10_000 else to_decimals(value, 0)


def _p_value(text: str) -> str:
    return "<.0001" if text == "0.0000" else text


def _centred(text: str) -> str:
    return text.center(WIDTH).rstrip()


def _entry(given: Entries, name: str) -> str:
    text = given.get(name)
    return text if isinstance(text, str) else HIDDEN


def _right_aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    """A cell too long for its column still keeps a space before it."""
    return "".join(f" {cell}".rjust(width) for cell, width in zip(cells, widths, strict=False)).rstrip()
