"""The choices that a problem makes besides its data."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator

from grader.common.documents import Document

Alternative = Literal["two-sided", "less", "greater"]

SETTING_BEHIND = {"side": "alternative", "side_b0": "alternative_intercept"}

RELATION_UNDER = {"two-sided": "!=", "less": "<", "greater": ">"}
_SIDES = {"two-sided": 0, "less": -1, "greater": 1}


def _probability(value: float) -> float:
    if not 0 < value < 1:
        raise ValueError("give a number between 0 and 1, such as 0.95 for 95 % or 0.05 for 5 %")
    return value


Probability = Annotated[float, AfterValidator(_probability)]


class Settings(Document):
    x0: float | None = None
    level: Probability = 0.95
    alpha: Probability | None = None  # the significance level; 1 - level unless set
    h0_slope: float = 0
    h0_intercept: float = 0
    alternative: Alternative = "two-sided"
    alternative_intercept: Alternative = "two-sided"

    def constants(self) -> dict[str, Fraction]:
        """The settings under the names that formulas use, as the decimals that were written."""
        numbers = {name: getattr(self, name) for name in ("x0", "level", "alpha", "h0_slope", "h0_intercept")}
        exact = {name: Fraction(repr(value)) for name, value in numbers.items() if value is not None}
        sides = {name: Fraction(_SIDES[getattr(self, key)]) for name, key in SETTING_BEHIND.items()}
        return {"alpha": 1 - exact["level"]} | exact | sides
