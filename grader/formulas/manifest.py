"""`book.toml`: all that a book says besides its quantities."""

from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from grader.common.documents import Document
from grader.formulas.formula import Formula
from grader.formulas.quantity import Identifier, Text, listed


class Setting(Document):
    """A choice that a problem makes besides its data."""

    default: float | str | None = None
    follows: Formula | None = None  # a default that is worked out from other settings
    probability: bool = False  # it lies between 0 and 1
    choices: dict[str, float] = {}  # words, each with the number that formulas see
    constant: str = ""  # its name in formulas, if that is another
    assumed: bool = False  # a typed formula takes it at its default, unless the question names it
    prompt: Text = ""  # added to the question for each quantity that depends on it
    parameter: str = ""  # for a null value: what the hypothesis is about
    alternative: str = ""  # for a null value: the setting that gives the test's side

    @model_validator(mode="after")
    def _default_fits(self) -> "Setting":
        if isinstance(self.default, str) and self.default not in self.choices:
            raise ValueError("`default` is a number or one of `choices`; give a formula as `follows`")
        return self


class OtherProblem(Document):
    """A misreading after which all of the work answers another problem."""

    hint: str
    swap: tuple[str, str] | None = None  # two columns in each other's places
    setting: str = ""  # a setting that took one of `values`
    scaled: tuple[str, ...] = ()  # columns, any one of which was multiplied by one of `values`
    values: tuple[float, ...] = ()
    # For a scaled column: the settings that are converted with it, each with the power of the factor.
    in_units_of: dict[str, dict[str, int]] = {}


class Example(Document):
    """A small data set on which routes must agree and mistakes must differ."""

    data: dict[str, str]  # each column's values, with spaces between
    settings: dict[str, float | str] = {}


class Theorem(Document):
    claim: str
    left: Formula
    right: Formula
    when: Formula | None = None
    for_all: tuple[Identifier, ...] = ()  # further numbers that it holds for, whatever they are


class WhyUndefined(Document):
    """Why some quantities have no value on these data."""

    text: str
    when: Formula | None = None
    undefined: str = ""  # only where this quantity has no value
    values: dict[Identifier, Formula] = {}  # for the placeholders of `text`


class Roles(Document):
    """The names under which a book takes a linear model."""

    response: str
    predictor: str  # with `{k}` in it, if the book takes several
    at: str  # the setting that holds the predictor's value for a prediction
    sides: tuple[str, str] = ("0", "0")  # the side of the intercept's test, and of every other one
    needs: Formula | None = None  # a condition on the model
    otherwise: str = ""  # the book that takes a model which fails it


Symbol = Annotated[
    tuple[str, ...], BeforeValidator(listed)
]  # as printed, and in a/b notation if that differs


class Manifest(Document):
    extends: str | None = None
    include: tuple[str, ...] = ()  # files of quantities that it shares with other books
    columns: dict[Identifier, Formula] = {}  # each as a formula of the data's columns
    group_by: str = ""  # the column whose equal values make a group
    line_in: str = ""  # the column that a fitted line is an equation in
    model: Roles | None = None
    settings: dict[Identifier, Setting] = {}
    symbols: dict[str, Symbol] = {}  # of what is no quantity: settings, columns and parameters
    core: tuple[str, ...] = ()  # names that no one else can define; a table for one always adds to it
    other_problems: dict[Identifier, OtherProblem] = {}
    examples: tuple[Example, ...] = ()
    theorems: tuple[Theorem, ...] = ()
    notes: tuple[WhyUndefined, ...] = ()

    def added_to(self, old: "Manifest") -> "Manifest":
        """Tables and lists grow. New examples replace the old, which may lack a column."""
        changes: dict[str, Any] = {}
        for key in self.model_fields_set:
            before, new = getattr(old, key), getattr(self, key)
            if isinstance(new, dict):
                new = before | new
            elif key in ("core", "theorems", "notes"):
                new = before + new
            changes[key] = new
        return old.model_copy(update=changes)
