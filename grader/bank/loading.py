"""Finding an exercise's scenarios, and reading their tables."""

from pathlib import Path

from grader.bank.exercise import Exercise
from grader.bank.library import Library
from grader.common.errors import GraderError
from grader.models.scenario import Scenario
from grader.solver.fitting import check_fittable
from grader.solver.model_matrix import sorted_levels
from grader.tables.data import read_columns, read_table
from grader.tables.records import Data, DataColumns


def scenarios_for(
    exercise: Exercise, library: Library, scenario: str | None = None, name: str | None = None
) -> tuple[dict[str, Scenario], Data | None]:
    """The scenarios to draw on, and the real data if that is what they have. `name` is the exercise's."""
    chosen = {each: library.scenario(each) for each in ([scenario] if scenario else exercise.scenarios)}
    real = {each: found for each, found in chosen.items() if found.table}
    if not real:
        general = library.general_scenarios(name).items() if not chosen else ()
        return chosen or {each: found for each, found in general if not found.effects}, None
    if len(chosen) > 1:
        raise GraderError(
            f"The scenario `{next(iter(real))}` has a table of real data, so it must stand alone."
        )
    ((only, found),) = real.items()
    path = Path(found.table or "")
    if found.predictors or found.x.levels:
        columns = {role: variable.column for role, variable in found.variables.items()}
        factors = [variable.column for variable in found.variables.values() if variable.levels]
        found, data = with_table(found, read_columns(path, [*columns.values()], factors=factors))
    else:
        check_fittable(data := read_table(path, found.x.column, found.y.column).data)
    return {only: found.model_copy(update={"table": path.name})}, data


def with_table(scenario: Scenario, table: DataColumns) -> tuple[Scenario, Data]:
    """The scenario with the levels that its columns of words have, and the data under its own names."""
    variables, cells = {}, {}
    for role, variable in scenario.variables.items():
        column = table.columns[variable.column]
        cells[role] = column.values
        for level in set(column.values) - set(variable.levels) if variable.levels else ():
            raise GraderError(
                f"The column `{variable.column}` has `{level}`, which is not among its `levels`."
            )
        found = not (variable.levels or column.is_numeric)
        variables[role] = (
            variable.model_copy(update={"levels": sorted_levels(column.values)}) if found else variable
        )
    response = variables.pop("y")
    written = scenario.model_dump(exclude_unset=True, exclude={"x", "predictors"}) | {"y": response}
    return Scenario(
        **written | (variables if "x" in variables and len(variables) == 1 else {"predictors": variables})
    ), Data.of(cells)
