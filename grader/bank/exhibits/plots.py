"""The plots that a variant shows of its own data."""

import math
from dataclasses import replace

from grader.bank.exercise import Exhibit
from grader.bank.exhibits.model_plots import groups_of, model_scatter
from grader.bank.variant import Variant
from grader.bank.wording import capitalised, column_headings, quantity_name
from grader.formulas.formula import Formula
from grader.language import Language
from grader.models import diagnostics
from grader.models.exhibits import Curve, Plot, Point


def scatter(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    keys = variant.data_keys
    if "x" not in keys:
        return model_scatter(variant, exhibit, language)

    def number(formula: Formula) -> float:
        return float(keys.evaluate(formula.tree))

    headings = column_headings(variant, language)
    labels = headings["x"], headings["y"]
    plot = diagnostics.scatter_plot(keys, *labels, language, line=False)
    ends = (keys.number("x").min(), keys.number("x").max())
    if exhibit.grid:
        plot = replace(plot, grid=(number(exhibit.grid[0]), number(exhibit.grid[1])))
        ends = _to_grid([0, *ends], number(exhibit.grid[0]))
    lines = [(number(line.intercept), number(line.slope), line.label) for line in exhibit.lines]
    curves = [
        Curve(diagnostics.straight(intercept, slope, ends), language.translate(label), dashed=i % 2 == 1)
        for i, (intercept, slope, label) in enumerate(lines)
    ]
    if exhibit.fitted:
        fitted = diagnostics.straight(keys.number("b0"), keys.number("b1"), ends)
        curves.append(Curve(fitted, language.say("Least-squares line")))
    if plot.grid:
        heights = [y for points in (plot.points, *(curve.points for curve in curves)) for _, y in points]
        plot = replace(plot, x_limits=ends, y_limits=_to_grid(heights, plot.grid[1]))
    if exhibit.row and len(plot.points) == keys.rows:
        marked = int(number(exhibit.row))
        plot = replace(plot, point_labels=tuple(str(i) * (i == marked) for i in range(1, keys.rows + 1)))
    return replace(plot, curves=tuple(curves))


def residuals(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    if exhibit.against == "fitted" or (exhibit.against == "x" and "x" not in variant.data_keys):
        return diagnostics.fitted_plot(variant.data_keys, language)
    if exhibit.against == "order":
        return diagnostics.time_plot(variant.data_keys, language)
    return diagnostics.residual_plot(variant.data_keys, column_headings(variant, language)["x"], language)


def normal(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    return diagnostics.normal_plot(variant.data_keys, language)


def histogram(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    return diagnostics.residual_histogram(variant.data_keys, language)


def box(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    """One box, or one for each level of the data's first factor."""
    values, (label, members) = variant.data_keys.number(exhibit.of), groups_of(variant, language)
    caption = (
        language.say("Box plot of the residuals") if exhibit.of == "residual" else language.say("Box plot")
    )
    name = column_headings(variant, language).get(exhibit.of) or capitalised(
        quantity_name(variant, exhibit.of, language)
    )
    boxes = {level: values[rows] for level, rows in members.items()}
    return diagnostics.box_plot(caption, boxes, label, name, language)


def cooks(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    return diagnostics.cooks_plot(variant.data_keys, language)


def _to_grid(values: list[float], spacing: float) -> Point:
    return math.floor(min(values) / spacing + 1e-9) * spacing, math.ceil(
        max(values) / spacing - 1e-9
    ) * spacing
