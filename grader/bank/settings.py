"""The keys with which an assignment's problem fixes its model and settings for every student."""

from typing import Literal

from grader.common.documents import Document
from grader.solver.settings import Probability, Settings

Alternative = Literal["two-sided", "less", "greater"]

MODEL_KEYS = ("model", "at", "reduced")


class FixedSettings(Document):
    """The usual book's settings are keys of their own. Defaults are for the book to give."""

    x0: float | None = None
    level: Probability | None = None
    alpha: Probability | None = None
    h0_slope: float | None = None
    h0_intercept: float | None = None
    alternative: Alternative | None = None
    alternative_intercept: Alternative | None = None
    settings: dict[str, float | str] = {}  # any book's
    model: str | None = None
    at: str | None = None
    reduced: str | None = None

    @property
    def fixed(self) -> Settings:
        own_keys = self.model_dump(
            include={*FixedSettings.model_fields} - {"settings", *MODEL_KEYS}, exclude_none=True
        )
        return Settings.of(self.settings | own_keys)
