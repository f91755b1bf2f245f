"""The listings of SAS's PROC REG, with their layout and their decimals."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.bank.exercise import Exhibit
from grader.bank.exhibits.listings import entry, right_aligned, variable_name
from grader.bank.tables import LONGEST_PRINTED_TABLE
from grader.bank.variant import Variant
from grader.language import Language
from grader.models.errors import Unusable
from grader.models.exhibits import Listing
from grader.models.printing import to_decimals
from grader.models.r_output import HIDDEN
from grader.solver.keys import Keys, Printed

WIDTH = 76

_DECIMALS = {
    0: ("n", "df_reg", "df_err", "df_total"),
    2: ("f", "t_b0", "t_b1"),
    4: ("r2", "r2_adj", "p_f", "p_b0", "p_b1"),
    5: ("ssr", "sse", "sst", "msr", "mse", "s", "y_mean", "cv", "b0", "b1", "se_b0", "se_b1"),
}


def entries(keys: Keys) -> dict[str, Printed]:
    return {name: _number(keys[name], decimals) for decimals, names in _DECIMALS.items() for name in names}


def observation_entries(keys: Keys) -> dict[str, Printed]:
    """Those that keys may rest on. The other columns are there to be told apart from them."""
    if keys.rows > LONGEST_PRINTED_TABLE:
        raise Unusable(f"a listing of each observation takes at most {LONGEST_PRINTED_TABLE} of them")
    distances = tuple(to_decimals(distance, 3) for distance in keys.number("cooks_d"))
    return {"cooks_d": distances} | {name: _number(keys[name], 4) for name in ("y_hat", "se_mean")}


def sas_summary(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    x, y = (variable_name(variable, language) for variable in (variant.scenario.x, variant.scenario.y))
    used = f"Number of Observations Used{entry(variant, 'n'):>12}"
    head = ["The REG Procedure", "Model: MODEL1", f"Dependent Variable: {y}", "", used, ""]
    lines = [*map(_centred, head), *_anova(variant), "", *_fit(variant), "", *_estimates(variant, x)]
    return Listing(language.say("Output from SAS"), "\n".join(lines))


def sas_observations(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    """As the option `r` prints it, where a last row with x₀ and no y has been added to the data."""
    keys, widths = variant.data_keys, (4, 11, 11, 14, 11, 10, 10, 8)
    s, leverage = keys.number("s"), keys.number("leverage")
    columns = [
        *([_number(value, 4) for value in values] for values in _fit_columns(keys, s, leverage)),
        [_number(value, 3) for value in s * np.sqrt(1 - leverage)],
        [_number(value, 3) for value in keys.number("std_residual")],
        variant.draw.given.get("cooks_d") or [HIDDEN] * keys.rows,
    ]
    rows = [
        ("", "Dependent", "Predicted", "Std Error", "", "Std Error", "Student", "Cook's"),
        ("Obs", "Variable", "Value", "Mean Predict", "Residual", "Residual", "Residual", "D"),
        (),
        *((str(row), *cells) for row, cells in enumerate(zip(*columns, strict=True), 1)),
        (str(keys.rows + 1), ".", entry(variant, "y_hat"), entry(variant, "se_mean"), *"...."),
    ]
    lines = [_centred("Output Statistics"), "", *(right_aligned(row, widths) for row in rows)]
    return Listing(language.say("Output from SAS for each observation"), "\n".join(lines))


def _fit_columns(keys: Keys, s: float, leverage: np.ndarray) -> list[np.ndarray]:
    return [keys.number("y"), keys.number("fitted"), s * np.sqrt(leverage), keys.number("residual")]


def _anova(variant: Variant) -> Iterator[str]:
    shown = partial(entry, variant)
    yield from (_centred("Analysis of Variance"), "")
    for label, *cells in (
        ("", "", "Sum of", "Mean"),
        ("Source", "DF", "Squares", "Square", "F Value", "Pr > F"),
        ("",),
        ("Model", *map(shown, ("df_reg", "ssr", "msr", "f")), _p_value(shown("p_f"))),
        ("Error", *map(shown, ("df_err", "sse", "mse"))),
        ("Corrected Total", *map(shown, ("df_total", "sst"))),
    ):
        yield f"{label:<19}{right_aligned(cells, (6, 15, 15, 11, 10))}".rstrip()


def _fit(variant: Variant) -> Iterator[str]:
    shown = partial(entry, variant)
    yield f"{'':12}Root MSE      {shown('s'):>15}    R-Square{shown('r2'):>11}"
    yield f"{'':12}Dependent Mean{shown('y_mean'):>15}    Adj R-Sq{shown('r2_adj'):>11}"
    yield f"{'':12}Coeff Var     {shown('cv'):>15}"


def _estimates(variant: Variant, x: str) -> Iterator[str]:
    shown = partial(entry, variant)
    yield from (_centred("Parameter Estimates"), "")
    rows = [("", "", "Parameter", "Standard"), ("Variable", "DF", "Estimate", "Error", "t Value", "Pr > |t|")]
    for label, b in (("Intercept", "b0"), (x, "b1")):
        rows.append((label, "1", *map(shown, (b, f"se_{b}", f"t_{b}")), _p_value(shown(f"p_{b}"))))
    for label, *cells in (*rows[:2], ("",), *rows[2:]):
        yield f"{label:<{max(len(x), 17)}}{right_aligned(cells, (6, 15, 15, 11, 12))}".rstrip()


def _number(value: object, decimals: int) -> str:
    """A value of 10000 or more is printed whole."""
    text = to_decimals(value, decimals)
    return text if abs(float(text)) < 10_000 else to_decimals(value, 0)


def _p_value(text: str) -> str:
    return "<.0001" if text == "0.0000" else text


def _centred(text: str) -> str:
    return text.center(WIDTH).rstrip()
