"""A scenario: the story, variables and plausible values that an exercise draws on."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from grader.common.documents import Document
from grader.common.errors import GraderError
from grader.formulas.model import Term, parse_model
from grader.formulas.quantity import Identifier
from grader.formulas.tree import names_in
from grader.language import Language, Verbatim


def _ordered(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("give the smaller end first")
    return ends


ORDERED = AfterValidator(_ordered)
Between = Annotated[tuple[float, float], ORDERED]


def _one_for_all(written: Any) -> Any:
    """A factor has a range for each level after the first, or one for them all."""
    nested = isinstance(written, list | tuple) and all(isinstance(item, list | tuple) for item in written)
    return written if nested and written else [written]


def effect_term(text: str) -> Term:
    """Such as `x1`, `I(x1^2)` or `x1:x2`."""
    try:
        (term,) = parse_model(f"y ~ {text}").terms
    except (GraderError, ValueError):
        raise ValueError(f"effects: `{text}` is not one term, such as x1, I(x1^2) or x1:x2") from None
    return tuple(sorted(term, key=lambda variable: variable.label))


# What a scenario lets conditions ask. None holds for an instructor's table unless they say so.
FACTS = ("assigned", "zero_meaningful", "near_origin", "trend")


_WORDS_OF_A_VARIABLE = ("name", "column", "unit", "unit_singular")


class Variable(Document):
    name: str  # as it reads in a sentence: "wing length"
    column: str  # in the data file: "wing"
    unit: str = ""
    unit_singular: str = ""  # after the number 1, where that differs: "hour"
    range: Between | None = None  # every plausible value lies in it
    decimals: int = Field(0, ge=0, le=8)
    step: float | None = Field(None, gt=0)  # values are multiples of this; by default one in the last place
    log: bool = False  # it is drawn on a logarithmic scale
    levels: tuple[str, ...] = ()  # of a factor, the baseline first
    follows: dict[str, Between] = {}  # its correlation with earlier predictors

    @model_validator(mode="after")
    def _has_logarithms(self) -> "Variable":
        if self.log and self.range and self.range[0] <= 0:
            raise ValueError("with `log`, the `range` must start above 0")
        return self

    @property
    def spacing(self) -> float:
        return self.step or 10.0**-self.decimals


class Scenario(Document):
    story: str = ""
    field: str = ""
    general: bool | None = None  # whether an exercise that names no scenarios may draw it
    x: Variable  # with `predictors`, the first of them that is a number
    predictors: dict[Identifier, Variable] = {}
    y: Variable
    assigned: bool = False  # x was set by the experimenter, not merely observed
    zero_meaningful: bool = False  # x = 0 is a case that could really occur
    near_origin: bool = False  # the line may well pass through (0, 0)
    slope: Between | None = None
    effects: dict[str, Annotated[tuple[Between, ...], BeforeValidator(_one_for_all)]] = {}  # by term
    centre: Between | None = None  # the mean of y in the middle of x's range
    table: str | None = None  # a file of real data beside the scenario, in place of drawn data
    credit: str = ""
    translated: bool = True  # whether its words are looked up in the catalogues

    @property
    def variables(self) -> dict[str, Variable]:
        """By the names that models and formulas use, in the order of the table."""
        return {**(self.predictors or {"x": self.x}), "y": self.y}

    def verbatim(self) -> "Scenario":
        """With words that stay as they are written, in any language."""

        def kept(variable: Variable) -> Variable:
            words = {key: Verbatim(getattr(variable, key)) for key in _WORDS_OF_A_VARIABLE}
            return variable.model_copy(update=words | {"levels": tuple(map(Verbatim, variable.levels))})

        predictors = {role: kept(variable) for role, variable in self.predictors.items()}
        variables = {"x": kept(self.x), "y": kept(self.y), "predictors": predictors}
        return self.model_copy(
            update=variables | {"story": Verbatim(self.story), "credit": Verbatim(self.credit)}
        )

    def level_in(self, language: Language, level: str) -> str:
        """A level as the data or a setting have it, in the student's language."""
        own = (each for variable in self.variables.values() for each in variable.levels if each == level)
        return language.translate(next(own, level))

    @property
    def trend(self) -> int:
        """1 where every drawn line rises, -1 where every one falls, and otherwise 0."""
        low, high = self.slope or (0, 0)
        return (low > 0) - (high < 0)

    @model_validator(mode="before")
    @classmethod
    def _with_a_first_predictor(cls, written: Any) -> Any:
        if isinstance(written, dict) and "x" not in written and isinstance(written.get("predictors"), dict):
            found = sorted(written["predictors"].values(), key=lambda each: bool(dict(each).get("levels")))
            return written | {"x": found[0]} if found else written
        return written

    @model_validator(mode="after")
    def _can_be_drawn(self) -> "Scenario":
        if "y" in self.predictors:
            raise ValueError("`y` is the response, so no predictor can have that name")
        if self.table is None and (self.predictors or self.x.levels or self.effects):
            self._check_effects()
        elif self.table is None and None in (self.x.range, self.y.range, self.slope, self.centre):
            raise ValueError("a scenario needs x.range, y.range, slope and centre, or else a table")
        return self

    def _check_effects(self) -> None:
        if not (self.effects and self.centre):
            raise ValueError(
                "a scenario with predictors or levels needs `effects` and `centre`, or else a table"
            )
        roles = list(self.variables)
        for place, (role, variable) in enumerate(self.variables.items()):
            if not variable.range and len(set(variable.levels)) < max(2, len(variable.levels)):
                raise ValueError(f"`{role}` needs a `range`, or two or more different `levels`")
            for other in variable.follows.keys() - set(roles[:place]):
                raise ValueError(f"`{role}` can only follow a predictor above it, and `{other}` is none")
        for text in self.effects:
            for role in {name for each in effect_term(text) for name in names_in(each.tree)} - set(
                roles[:-1]
            ):
                raise ValueError(f"effects: `{role}` is not one of the predictors, {', '.join(roles[:-1])}")
