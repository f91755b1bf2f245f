"""An exercise as its TOML file declares it: what is drawn, shown and asked. It holds no marking code."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, model_validator

from grader.common.content import USUAL_BOOK
from grader.common.documents import Document
from grader.formulas.formula import Formula
from grader.formulas.quantity import Formulas, Identifier, Mistake, Quantity, listed
from grader.models.design import DrawSpec

Rubric = Annotated[tuple[str, ...], BeforeValidator(listed)]


class Option(Document):
    text: str
    when: Formula | None = None  # right where this holds; never, if left out
    mistake: Identifier | None = None  # the misconception behind picking it where it is wrong
    hint: str = ""
    cue: str = ""  # added to the question where this option is right
    only: Formula | None = None  # offered only where this holds


class PartSpec(Document):
    """A part named after a quantity needs none of these."""

    text: str = ""
    points: float = Field(1, ge=0)
    step: str = ""  # for the worked solution of a choice or a formula
    quantity: str | None = None
    row: Formula | None = None
    within: Formula | None = None  # an absolute tolerance, for a value read from a graph
    options: tuple[Option, ...] = ()
    multiple: bool = False
    formula: Formula | None = None  # the key of a typed formula
    symbols: tuple[str, ...] = ()
    mistakes: dict[Identifier, Mistake] = {}  # of a typed formula
    reusable: bool = False  # it stands alone, so any problem may ask it as `exercise/part`

    written: bool = False  # answered in words, and marked by a person; `step` is then a model answer
    rubric: Rubric = ()  # for that person
    optional: bool = False  # a written part that is asked only where a problem says so

    @property
    def is_quantity(self) -> bool:
        return not (self.options or self.formula or self.written)

    def formulas(self) -> list[Formula]:
        conditions = [formula for option in self.options for formula in (option.when, option.only)]
        wrong = [form for mistake in self.mistakes.values() for form in mistake.formula]
        return list(filter(None, [self.row, self.within, self.formula, *conditions, *wrong]))

    @model_validator(mode="after")
    def _complete(self) -> "PartSpec":
        if not (self.is_quantity or self.text):
            raise ValueError("a choice, a formula or a written part needs `text`")
        if self.written and (self.quantity or self.options or self.formulas()):
            raise ValueError("a person marks a written part, so it takes a `rubric` and no key")
        if (self.rubric or self.optional) and not self.written:
            raise ValueError("`rubric` and `optional` are for a part with `written = true`")
        if len(self.options) == 1 or (self.options and not any(option.when for option in self.options)):
            raise ValueError("a choice needs two or more options, and a `when` on those that can be right")
        if self.formula and not self.symbols:
            raise ValueError("a formula needs the `symbols` that it may use")
        return self


class OptionalParagraph(Document):
    """A paragraph that only some variants have."""

    text: str
    when: Formula


class DrawnLine(Document):
    intercept: Formula
    slope: Formula
    label: str = ""


class Cloud(Document):
    """A made-up scatter plot with an exact correlation."""

    r: Formula
    spread: Formula | None = None  # of y, beside the other clouds; 1 if left out
    bend: Formula | None = None  # the share of the rest of y's variance that is a U, or if negative an arch
    place: Formula | None = None  # the clouds are shown in the order of this


PlotKind = Literal[
    "scatter", "residuals", "normal", "histogram", "box", "cooks", "permutation", "clouds", "transformations"
]


class Exhibit(Document):
    kind: Literal[
        "data",
        "download",
        "summaries",
        "observations",
        "anova",
        "table",
        "r-summary",
        "r-anova",
        "r-comparison",
        "sas",
        "sas-observations",
        PlotKind,
    ]
    hide: tuple[str, ...] = ()  # entries of a listing, besides those that are asked
    columns: tuple[str, ...] = ("x", "y")  # of `observations`
    row: Formula | None = None  # the one row of `observations`, or the point that `scatter` labels
    fitted: bool = False  # `scatter` draws the least-squares line
    lines: tuple[DrawnLine, ...] = ()
    grid: tuple[Formula, Formula] | None = None  # graph paper from x = 0, with this spacing in x and y
    against: Literal["x", "fitted", "order"] = "x"  # of `residuals`
    of: str = "residual"  # what `box` shows: any name with a value for each observation
    clouds: tuple[Cloud, ...] = ()
    caption: str = ""  # this and the next two are of `table`
    header: tuple[str, ...] = ()
    rows: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()  # a label, then a name a cell

    @model_validator(mode="after")
    def _has_rows(self) -> "Exhibit":
        if (self.kind == "table") != bool(self.rows):
            raise ValueError('`kind = "table"` and a list of `rows` go together')
        if len({len(row) for row in (self.header, *self.rows) if row}) > 1:
            raise ValueError("each of the `rows`, and the `header`, needs the same number of cells")
        return self

    @model_validator(mode="after")
    def _has_clouds(self) -> "Exhibit":
        if (self.kind == "clouds") != bool(self.clouds):
            raise ValueError('`kind = "clouds"` and a list of `clouds` go together')
        return self

    @property
    def cells(self) -> tuple[str, ...]:
        """The quantities in a `table`."""
        return tuple(name for _, *names in self.rows for name in names if name)

    @property
    def texts(self) -> tuple[str, ...]:
        labels = (*(line.label for line in self.lines), *(row[0] for row in self.rows))
        return (self.caption, *self.header, *labels)

    @property
    def is_plot(self) -> bool:
        return self.kind in get_args(PlotKind)

    def formulas(self) -> list[Formula]:
        ends = [formula for line in self.lines for formula in (line.intercept, line.slope)]
        shapes = [formula for cloud in self.clouds for _, formula in cloud if formula]
        return [*ends, *shapes, *(self.grid or ()), *([self.row] if self.row else [])]


class Printing(Document):
    """How a given summary is printed."""

    figures: int = Field(4, ge=1)
    decimals: int | None = Field(None, ge=0)


def _short_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: value if isinstance(value, dict | Document) else {key: value})


def _by_name(written: Any) -> Any:
    """A list of names gives each the usual digits."""
    names = isinstance(written, list) and all(isinstance(name, str) for name in written)
    return {name: {} for name in written} if names else written


Exhibits = tuple[Annotated[Exhibit, _short_for("kind")], ...]
Given = Annotated[dict[str, Annotated[Printing, _short_for("figures")]], BeforeValidator(_by_name)]


class Recipe(Document):
    """The keys that an exercise and each of its cases share. A case's replace or extend the exercise's."""

    text: str = ""
    model: str = ""  # in R's notation, with the scenario's names: y, and x or x1, x2, ...
    reduced: str = ""  # a smaller model to test it against
    at: str = ""  # the point of prediction, if it is the same for everyone
    remarks: tuple[OptionalParagraph, ...] = ()
    ask: tuple[str, ...] = ()
    show: Exhibits = (Exhibit(kind="data"),)
    draw: DrawSpec = DrawSpec()
    settings: dict[str, Annotated[tuple[float | str, ...], BeforeValidator(listed)]] = {}  # to pick among
    values: dict[Identifier, Formula] = {}  # drawn after the data, in order; x0 and null values too
    given: Given = {}
    where: Formulas = ()  # conditions on the scenario
    require: Formulas = ()  # conditions on the drawn data


class Exercise(Recipe):
    title: str
    summary: str = ""  # one line for `grader list`
    topics: tuple[str, ...] = ()  # what `grader list TOPIC` finds it by
    book: str = USUAL_BOOK
    method: Literal["hand", "software"] = "hand"
    scenarios: tuple[str, ...] = ()  # by default, every one that draws its data and fits `where`
    case: dict[Identifier, Recipe] = {}  # the intended conclusions; one is picked before any data
    part: dict[str, PartSpec] = {}
    quantity: dict[Identifier, Quantity] = {}

    def recipe(self, case: str) -> Recipe:
        """The exercise with one case laid over it."""
        changes: dict[str, Any] = {}
        for key in self.case[case].model_fields_set if case else ():
            base, new = getattr(self, key), getattr(self.case[case], key)
            if isinstance(new, Document):
                new = base.model_copy(update={name: getattr(new, name) for name in new.model_fields_set})
            elif key in ("where", "require"):
                new = base + new
            elif key in ("values", "given", "settings"):
                new = base | new
            changes[key] = new
        recipe = self.model_copy(update=changes)
        usual = tuple(name for name, part in self.part.items() if not part.optional)
        return recipe if recipe.ask else recipe.model_copy(update={"ask": usual})
