"""What the methods of all exercises are made of."""

import re
from collections.abc import Callable, Mapping

from benchmarks.fairness.handout import Handout, is_number
from benchmarks.fairness.mistakes import MISTAKES
from benchmarks.fairness.textbook import TEXTBOOK, UNITS
from benchmarks.fairness.working import Method, Mistakes, Route, Routes, Units, Working

Reader = Callable[[Handout], Method]

METHODS: dict[str, Reader] = {}

# How the rows of a table of summaries begin.
_SUMMARIES = {
    "Number of observations": "n",
    "Mean of x": "x_mean",
    "Mean of y": "y_mean",
    "Sample standard deviation of x": "sd_x",
    "Sample standard deviation of y": "sd_y",
    "Sum of squared deviations of x": "sxx",
    "Sum of products": "sxy",
    "Correlation coefficient": "r",
    "Intercept of the least-squares line": "b0",
    "Slope of the least-squares line": "b1",
    "Residual standard deviation": "s",
    "Total sum of squares": "sst",
    "Residual (unexplained) sum of squares": "sse",
    "Residual mean square": "mse",
    "Standard error of the intercept": "se_b0",
    "Standard error of the slope": "se_b1",
    "Standard error for one new observation": "se_pred",
}


def solves(*exercises: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        METHODS.update(dict.fromkeys(exercises, reader))
        return reader

    return register


def settings(sheet: Handout) -> dict[str, float]:
    numbers = {name: value for name, value in sheet.settings.items() if isinstance(value, int | float)}
    if "significance level" in sheet.text:
        (numbers["alpha"],) = sheet.find("significance level [^=]*=#")
    return numbers


def summaries(sheet: Handout) -> dict[str, float]:
    return {
        name: float(row[1])
        for row in sheet.table_rows
        for start, name in _SUMMARIES.items()
        if len(row) == 2 and row[0].startswith(start) and is_number(row[1])
    }


def by_symbol(sheet: Handout, **symbols: str) -> dict[str, float]:
    """The summaries whose rows end with these symbols."""
    return {name: sheet.find(f", {re.escape(symbol)} #")[0] for name, symbol in symbols.items()}


def observation(sheet: Handout) -> str:
    """The number of the row that the sheet asks about."""
    return next(part for part in sheet.kinds if "." in part).partition(".")[2]


def textbook(
    sheet: Handout,
    routes: Routes | None = None,
    given: Mapping[str, float] | None = None,
    mistakes: Mistakes | None = None,
    units: Units | None = None,
) -> Method:
    """The usual routes and mistakes on the sheet's data, settings and summaries, and these besides."""
    return Method(
        {**TEXTBOOK, **(routes or {})},
        {**settings(sheet), **summaries(sheet), **(given or {})},
        {**MISTAKES, **(mistakes or {})},
        {**UNITS, **(units or {})},
        slope="b1",
    )


def also(**extra: Mapping[str, Route]) -> Routes:
    """More routes to quantities that the textbook knows."""
    routes = {}
    for quantity, more in extra.items():
        usual = TEXTBOOK[quantity]
        routes[quantity] = {**(usual if isinstance(usual, Mapping) else {"definition": usual}), **more}
    return routes


def choice(part: str, words: Callable[[Working], str]) -> Routes:
    """The option in which the words, a regular expression, are found."""
    return {part: lambda w: (w.handout.option(part, words(w)),)}


def conclusion(decision: str, part: str = "conclusion") -> Routes:
    return choice(part, lambda w: "not enough" if w[decision] else "(give|is) evidence")


def claim(interval: str) -> Routes:
    """Whether the interval holds the number that is given as `claimed`."""

    def verdict(w: Working) -> str:
        low, high = w.value(interval)
        return "compatible" if low <= w["claimed"] <= high else "against"

    return choice("claim", verdict)


def printed(cells: Mapping[str, str]) -> dict[str, float]:
    """Those entries of a table or listing that are not hidden."""
    return {name: float(cell) for name, cell in cells.items() if is_number(cell)}
