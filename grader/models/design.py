"""How an exercise's data are drawn: their size, their strength and any pattern in them."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, model_validator

from grader.common.documents import Document
from grader.models.scenario import ORDERED
from grader.solver.settings import Probability

MOST_DRAWN_ROWS = 10_000

_Rows = Annotated[int, Field(ge=3, le=MOST_DRAWN_ROWS)]
_Groups = Annotated[int, Field(ge=2, le=100)]
_Size = Annotated[int, Field(ge=1, le=100)]
_Shares = Annotated[tuple[Probability, Probability], ORDERED]
_Sizes = Annotated[tuple[PositiveFloat, PositiveFloat], ORDERED]

Pattern = Literal["sound", "curved", "fanning", "skewed", "outlier", "leverage", "influential"]
Order = Literal["by-x", "random", "drift", "waves", "alternating"]


class DrawSpec(Document):
    """How data are drawn. A pair is the least and the greatest value."""

    n: Annotated[tuple[_Rows, _Rows], ORDERED] = (8, 16)
    groups: Annotated[tuple[_Groups, _Groups], ORDERED] | None = None  # replicates: distinct values of x
    group_size: Annotated[tuple[_Size, _Size], ORDERED] = (1, 5)
    r2: _Shares = (0.55, 0.92)
    t: _Sizes | None = None  # the size of the slope's t against 0, in place of r2
    f_lof: _Sizes | None = None  # with replicates: the F for lack of fit
    effects: dict[str, float] = {}  # factors on a scenario's effects, by term; 0 leaves one out
    correlation: _Shares | None = None  # the size of each `follows`
    pattern: Pattern = "sound"
    order: Order = "by-x"  # of the rows; the last three are about the residuals, taken in that order
    confirm: bool = False  # the residuals must plainly show `pattern` and no other, also in real data
    sample: int | None = Field(None, ge=3)  # from a table of real data: rows for each student

    @model_validator(mode="after")
    def _can_be_confirmed(self) -> "DrawSpec":
        if self.confirm and self.pattern in ("leverage", "influential"):
            raise ValueError(f"`confirm` is for the residuals' shape; use `require` for `{self.pattern}`")
        return self
