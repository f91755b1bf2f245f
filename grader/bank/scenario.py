"""A scenario: the story, variables and plausible values that an exercise draws on."""

from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from grader.common.documents import Document


def _ordered(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("give the smaller end first")
    return ends


ORDERED = AfterValidator(_ordered)
Between = Annotated[tuple[float, float], ORDERED]

# What a scenario lets conditions ask. None holds for an instructor's table unless they say so.
FACTS = ("assigned", "zero_meaningful", "near_origin", "trend")


class Variable(Document):
    name: str  # as it reads in a sentence: "wing length"
    column: str  # in the data file: "wing"
    unit: str = ""
    range: Between | None = None  # every plausible value lies in it
    decimals: int = Field(0, ge=0, le=8)
    step: float | None = Field(None, gt=0)  # values are multiples of this; by default one in the last place

    @property
    def spacing(self) -> float:
        return self.step or 10.0**-self.decimals


class Scenario(Document):
    story: str = ""
    field: str = ""
    x: Variable
    y: Variable
    assigned: bool = False  # x was set by the experimenter, not merely observed
    zero_meaningful: bool = False  # x = 0 is a case that could really occur
    near_origin: bool = False  # the line may well pass through (0, 0)
    slope: Between | None = None
    centre: Between | None = None  # the mean of y in the middle of x's range
    table: str | None = None  # a file of real data beside the scenario, in place of drawn data
    credit: str = ""

    @property
    def trend(self) -> int:
        """1 where every drawn line rises, -1 where every one falls, and otherwise 0."""
        low, high = self.slope or (0, 0)
        return (low > 0) - (high < 0)

    @model_validator(mode="after")
    def _can_be_drawn(self) -> "Scenario":
        if self.table is None and None in (self.x.range, self.y.range, self.slope, self.centre):
            raise ValueError("a scenario needs x.range, y.range, slope and centre, or else a table")
        return self
