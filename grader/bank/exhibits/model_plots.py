"""The picture of data with groups or several predictors."""

from typing import Any

import numpy as np

from grader.bank.exercise import Exhibit
from grader.bank.variant import Variant
from grader.bank.wording import heading
from grader.formulas.tree import evaluate
from grader.language import Language
from grader.models.diagnostics import box_plot
from grader.models.exhibits import Curve, Group, Plot, Point
from grader.solver.binding import coefficient
from grader.solver.floats import FOR_COLUMNS, derive

_POINTS_ON_A_CURVE = 40


def model_scatter(variant: Variant, exhibit: Exhibit, language: Language) -> Plot:
    """y against the first number, in groups by the first factor. With no number, a box for each group."""
    data, variables = variant.draw.data, variant.scenario.variables
    predictors = [role for role in variables if role in data and role != "y"]
    factor = next((role for role in predictors if variables[role].levels), None)
    number = next((role for role in predictors if not variables[role].levels), None)
    y, y_label = np.array(data["y"], dtype=float), heading(variables["y"], language)
    factor_label, members = groups_of(variant, language)
    if number is None:
        boxes = {level: y[rows] for level, rows in members.items()}
        return box_plot(language.say("Box plot"), boxes, factor_label, y_label, language)
    x, x_label = np.array(data[number], dtype=float), heading(variables[number], language)
    groups = tuple(Group(level, _points(x[rows], y[rows])) for level, rows in members.items())
    curves = []
    if exhibit.fitted and variant.recipe.model and len(predictors) == 1 + bool(factor):
        for place, (group, rows) in enumerate(zip(groups, members.values(), strict=True), 1):
            along = np.linspace(x[rows].min(), x[rows].max(), _POINTS_ON_A_CURVE)
            point = {number: along} | ({factor: np.full_like(along, place)} if factor else {})
            curves.append(
                Curve(_points(along, _predicted(variant, point)), group.label, dashed=place % 2 == 0)
            )
    return Plot(
        language.say("Scatter plot"),
        language.say("A scatter plot of {y} against {x}.", x=x_label, y=y_label),
        x_label,
        y_label,
        points=() if factor else groups[0].points,
        groups=groups if factor else (),
        curves=tuple(curves),
    )


def groups_of(variant: Variant, language: Language) -> tuple[str, dict[str, Any]]:
    """The first factor's heading, and which rows have each of its levels. With none, one nameless group."""
    data = variant.draw.data
    for role, variable in variant.scenario.variables.items():
        if role in data and variable.levels:
            rows = {language.translate(level): np.array(data[role]) == level for level in variable.levels}
            return heading(variable, language), rows
    return "", {"": np.full(data.rows, True)}


def _predicted(variant: Variant, point: dict[str, Any]) -> Any:
    """On the scale of the data."""
    keys, design = variant.data_keys, variant.binding.full
    columns = derive(keys.book, point | {"y": next(iter(point.values()))})
    fitted = sum(keys.number(coefficient(k)) * columns[f"x{k}"] for k in range(1, len(design.slopes) + 1))
    fitted += keys.number(coefficient(0)) if design.model.intercept else 0
    return evaluate(keys.book["y_hat_back"].routes[0].formula.tree, lambda _: fitted, FOR_COLUMNS)


def _points(x: Any, y: Any) -> tuple[Point, ...]:
    return tuple(zip(x.tolist(), y.tolist(), strict=True))
