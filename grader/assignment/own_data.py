"""The table that a problem names as its `data`, and the scenario that its headings make."""

from pathlib import Path
from typing import Any

from grader.assignment.spec import ProblemSpec
from grader.bank.exercise import Exercise
from grader.bank.library import Library
from grader.bank.loading import with_table
from grader.common.errors import GraderError
from grader.formulas.model import parse_model
from grader.models.scenario import Scenario, Variable
from grader.solver.fitting import check_fittable
from grader.solver.roles import roles_of
from grader.tables.data import read_columns, read_table
from grader.tables.records import DataFile


def own_data(spec: ProblemSpec, exercise: Exercise, library: Library) -> tuple[Scenario, DataFile]:
    assert library.folder and spec.data
    path = library.folder / spec.data
    if spec.model:
        if spec.x or spec.y:
            raise GraderError("the `model` names its columns, so leave out `x` and `y`.")
        model = parse_model(spec.model)
        return _from_columns(spec, path, roles_of(model), model.factors)
    is_regression = library.shelf_for(spec.exercise).manifest(exercise.book).model is not None
    if spec.x and spec.y and spec.x != spec.y and not is_regression:
        return _from_columns(spec, path, {spec.y: "y", spec.x: "x"})
    return _from_pairs(spec, path)


def _from_pairs(spec: ProblemSpec, path: Path) -> tuple[Scenario, DataFile]:
    table = read_table(path, spec.x, spec.y)
    check_fittable(table.data)
    x = Variable(name=table.x_name, column=table.x_name, unit=spec.x_unit)
    y = Variable(name=table.y_name, column=table.y_name, unit=spec.y_unit)
    return Scenario(x=x, y=y, **_facts(spec)), table


def _from_columns(
    spec: ProblemSpec, path: Path, roles: dict[str, str], factors: frozenset[str] = frozenset()
) -> tuple[Scenario, DataFile]:
    """`roles` says what formulas call each column, with the response first. Any may hold words."""
    response, *predictors = roles
    table, units = read_columns(path, list(roles), factors=factors), {"x": spec.x_unit, "y": spec.y_unit}
    variables = {
        role: Variable(name=table.columns[name].header, column=name, unit=units.get(role, ""))
        for name, role in roles.items()
    }
    scenario, data = with_table(Scenario(y=variables.pop("y"), predictors=variables, **_facts(spec)), table)
    return scenario, DataFile(", ".join(predictors), response, data, (), table.foot_rows)


def _facts(spec: ProblemSpec) -> dict[str, Any]:
    facts = {"assigned": spec.assigned, "zero_meaningful": spec.zero_meaningful}
    return facts | {"table": spec.data, "translated": False}
