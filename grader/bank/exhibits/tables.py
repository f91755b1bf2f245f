"""The tables that a variant shows. A cell holds a given number, a blank to fill in, or nothing."""

from functools import partial

from grader.bank.exercise import Exhibit
from grader.bank.variant import Variant
from grader.bank.wording import capitalised, column_headings, heading, quantity_name, worded
from grader.formulas.prose import Prose
from grader.formulas.tree import Name
from grader.language import Language, Message
from grader.models.exhibits import CellToFill, DataTable, Table

LONGEST_PRINTED_TABLE = 60

_TOTAL = (Message("Total"), "df_total", "sst", "", "", "")
_TWO_SOURCES = (
    (Message("Regression"), "df_reg", "ssr", "msr", "f", "p_f"),
    (Message("Residual"), "df_err", "sse", "mse", "", ""),
    _TOTAL,
)
_GROUPS = (
    (Message("Between groups"), *_TWO_SOURCES[0][1:]),
    (Message("Within groups"), *_TWO_SOURCES[1][1:]),
    _TOTAL,
)
_THREE_SOURCES = (
    (Message("Regression"), "df_reg", "ssr", "msr", "f_reg_pure", ""),
    (Message("Lack of fit"), "df_lof", "ss_lof", "ms_lof", "f_lof", "p_lof"),
    (Message("Pure error"), "df_pure", "ss_pure", "ms_pure", "", ""),
    _TOTAL,
)


def data_table(variant: Variant, exhibit: Exhibit, language: Language) -> DataTable:
    data = variant.draw.data
    variables = {role: variable for role, variable in variant.scenario.variables.items() if role in data}
    columns = tuple(language.translate(variable.column) for variable in variables.values())
    cells = (
        map(partial(variant.scenario.level_in, language) if v.levels else language.digits, data[role])
        for role, v in variables.items()
    )
    has_x = "x" in variant.book.columns or (variant.binding.is_one_way and "x" in variables)
    as_x_and_y = has_x and not (variant.recipe.model and not variant.scenario.story)
    return DataTable(
        headings=tuple(
            language.translate(v.column)
            if v.name == v.column and not (v.unit or as_x_and_y or variant.scenario.story)
            else heading(v, language)
            for v in variables.values()
        ),
        symbols=tuple(variables) if as_x_and_y else columns,
        columns=columns,
        rows=tuple(zip(*cells, strict=True)),
        printed=exhibit.kind == "data" and data.rows <= LONGEST_PRINTED_TABLE,
    )


def summaries(variant: Variant, exhibit: Exhibit, language: Language) -> Table:
    elsewhere = variant.book.per_observation.union(*(shown.cells for shown in variant.recipe.show))
    rows = tuple(
        (
            (capitalised(quantity_name(variant, name, language)), ", ", Name(name)),
            _cell(variant, name, language),
        )
        for name in variant.recipe.given
        if name not in elsewhere
    )
    return Table(language.say("Summaries of the data"), (), rows)


def anova_table(variant: Variant, exhibit: Exhibit, language: Language) -> Table:
    """It has four rows where lack of fit is asked or given."""
    split = {"ss_lof", "ms_lof", "f_lof"} & {*variant.asked, *variant.draw.given}
    two_rows = _GROUPS if variant.binding.is_one_way else _TWO_SOURCES
    header = (
        language.say("Source"),
        language.say("Degrees of freedom"),
        language.say("Sum of squares"),
        language.say("Mean square"),
        "F",
        "p",
    )
    rows = tuple(
        ((language.render(source),), *(_cell(variant, name, language) for name in names))
        for source, *names in (_THREE_SOURCES if split else two_rows)
    )
    return Table(language.say("Analysis of variance"), tuple((text,) for text in header), rows)


def authors_table(variant: Variant, exhibit: Exhibit, language: Language) -> Table:
    header = tuple(worded(variant, text, language) for text in exhibit.header)
    rows = tuple(
        (worded(variant, label, language), *(_cell(variant, name, language) for name in names))
        for label, *names in exhibit.rows
    )
    return Table(language.translate(exhibit.caption), header, rows)


def observations(variant: Variant, exhibit: Exhibit, language: Language) -> Table:
    keys, titles = variant.data_keys, column_headings(variant, language)
    header = [
        (titles.get(name) or capitalised(quantity_name(variant, name, language)), ", ", Name(name))
        for name in exhibit.columns
    ]
    numbers = [int(keys.evaluate(exhibit.row.tree))] if exhibit.row else range(1, keys.rows + 1)
    rows = tuple(
        ((str(row),), *(_cell(variant, name, language, row) for name in exhibit.columns)) for row in numbers
    )
    return Table(language.say("Observations"), ((language.say("Observation"),), *header), rows)


def _cell(variant: Variant, name: str, language: Language, row: int | None = None) -> Prose | CellToFill:
    for part in variant.parts:
        if (part.quantity, part.row) == (name, row):
            return CellToFill(part.name)
    printed = variant.draw.given.get(name)
    if printed is None:
        return ()
    return (language.digits(printed if isinstance(printed, str) else printed[(row or 1) - 1]),)
