"""From a `[[problem]]` of the assignment to a problem that can be drawn."""

from typing import Any

from grader.assignment.own_data import own_data
from grader.assignment.spec import ProblemSpec
from grader.assignment.written_parts import with_written_parts
from grader.bank.borrowing import with_borrowed_parts
from grader.bank.display import THE_MODEL
from grader.bank.exercise import Exercise
from grader.bank.library import Library
from grader.bank.loading import scenarios_for
from grader.bank.problem import Problem
from grader.common.errors import GraderError, suggestion, told_at
from grader.formulas.model import parse_model
from grader.formulas.tree import Name
from grader.language import Message
from grader.solver.roles import in_roles, point_of, roles_of
from grader.tables.records import Data, DataFile

# Nobody works a longer table by hand, so unless the instructor says otherwise it is for software.
LONGEST_BY_HAND = 100

_TITLE = Message("Linear regression")
_TEXT = Message("Analyse the linear regression of {y} (y) on {x} (x).")
_MODEL_TEXT = Message("Analyse the linear model {model}.")
_USUAL_SUMMARIES = ["n", "x_mean", "y_mean", "sd_x", "sd_y", "r"]


def build_problem(
    spec: ProblemSpec, library: Library, figures: int, place: str
) -> tuple[Problem, DataFile | None]:
    """Also returns the instructor's own table, as it was read."""
    with told_at(place):
        exercise = exercise_for(spec, library)
        table, data = None, None
        if spec.data:
            scenario, table = own_data(spec, exercise, library)
            scenarios, data = {"own": scenario}, table.data
        else:
            scenarios, data = scenarios_for(exercise, library, spec.scenario, spec.exercise)
    if spec.sample and data is None:
        raise GraderError(f"{place}: `sample` needs a table: give `data`, or a scenario with real data.")
    if spec.method is None and data and _is_for_software(spec, data):
        exercise = exercise.model_copy(update={"method": "software"})
    name = f"{place} ({spec.exercise})" if spec.exercise else place
    problem = Problem(name, exercise, scenarios, library.shelf_for(spec.exercise), data, spec.fixed, figures)
    problem.check()
    if spec.show is not None:
        _check_enough_is_shown(problem)
    return problem, table


def _is_for_software(spec: ProblemSpec, data: Data) -> bool:
    """Nor does anybody take a column of logarithms, or fit several terms, by hand."""
    if spec.model and not spec.exercise:
        model = parse_model(spec.model)
        variables = [model.response, *(variable for term in model.terms for variable in term)]
        if len(variables) > 2 or not all(isinstance(variable.tree, Name) for variable in variables):
            return True
    return (spec.sample or data.rows) > LONGEST_BY_HAND


def _model_keys(spec: ProblemSpec, library: Library) -> dict[str, str]:
    """In an exercise's own names for the columns: y, and x or x1, x2, ..."""
    if not spec.model:
        return {key: text for key, text in (("at", spec.at), ("reduced", spec.reduced)) if text}
    model = parse_model(spec.model)
    if spec.data:
        roles = roles_of(model)
    else:
        variables = library.scenario(spec.scenario).variables if spec.scenario else {}
        by_column = {variable.column: role for role, variable in variables.items()}
        roles = {name: by_column.get(name, name) for name in model.columns}
    keys = {
        "model": in_roles(spec.model, roles),
        "reduced": in_roles(spec.reduced, roles) if spec.reduced else "",
    }
    point = point_of(spec.at, model, roles) if spec.at else {}
    keys["at"] = ";".join(f"{role}={value}" for role, value in point.items())
    return {key: text for key, text in keys.items() if text}


def exercise_for(spec: ProblemSpec, library: Library) -> Exercise:
    """The exercise, with the problem's own keys laid over it and over each of its cases."""
    plain = Exercise(title=_TITLE.template, text=(_MODEL_TEXT if spec.model else _TEXT).template)
    exercise = library.exercise(spec.exercise) if spec.exercise else plain
    changes = spec.model_dump(include={"ask", "title", "text", "method", "show", "given"}, exclude_unset=True)
    changes |= _model_keys(spec, library)
    written = exercise.model_dump(exclude_unset=True) | changes | _summaries(spec, exercise)
    for case in written.get("case", {}).values():
        for key in changes:
            case.pop(key, None)
    if spec.model and changes["model"] != exercise.model and "{model}" not in written.get("text", ""):
        _state_the_model(written)
    draw = spec.draw.model_dump(exclude_unset=True) if spec.draw else {}
    if draw := draw | ({"sample": spec.sample} if spec.sample else {}):
        written["draw"] = written.get("draw", {}) | draw
    return with_written_parts(with_borrowed_parts(Exercise(**written), library.as_written), spec)


def _state_the_model(written: dict[str, Any]) -> None:
    """An exercise's own text cannot know of a model that a problem gives it."""
    with_remarks = (case for case in written.get("case", {}).values() if "remarks" in case)
    for recipe in (written, *with_remarks):
        recipe["remarks"] = [{"text": THE_MODEL.template, "when": 1}, *recipe.get("remarks", ())]


def _summaries(spec: ProblemSpec, exercise: Exercise) -> dict[str, Any]:
    """`given` numbers and their table go together, so a problem need write only one of the two."""
    if spec.given and spec.show is None and not exercise.given:
        return {"show": ["summaries"]}
    if spec.show is None:
        return {}
    kinds = {exhibit.kind for exhibit in spec.show}
    if "summaries" in kinds and spec.given is None and not exercise.given:
        return {"given": _USUAL_SUMMARIES}
    if kinds.isdisjoint({"summaries", "anova", "table", "observations"}):
        if spec.given:
            raise GraderError('given: nothing prints these numbers. Add "summaries" to `show`.')
        return {"given": {}} if exercise.given else {}
    return {}


def _check_enough_is_shown(problem: Problem) -> None:
    """Nobody can calculate from a plot alone."""
    for recipe in problem.recipes.values():
        if not recipe.given and all(exhibit.is_plot for exhibit in recipe.show):
            for asked in recipe.ask:
                if _takes_calculating(problem, asked):
                    raise GraderError(
                        f"{problem.name}: show: nothing shows the numbers that `{asked}` takes. "
                        'Add "data", "summaries" or a listing such as "r-summary".'
                    )


def _takes_calculating(problem: Problem, asked: str) -> bool:
    """A number from the data does, and so does a choice that rests on a test or an interval."""
    spec, book = problem.part_spec(asked), problem.book
    if spec.is_quantity:
        return not spec.within and (spec.quantity or asked.partition(".")[0]) in book.from_data
    names = {name for formula in spec.formulas() for name in formula.inputs if name in book}
    return bool(spec.options) and any(
        book[name].kind in ("p-value", "decision", "interval") for name in names
    )


def check_part_names(spec: ProblemSpec, problem: Problem) -> None:
    asked = {name for recipe in problem.recipes.values() for name in recipe.ask}
    every_row = {name for name in asked if name in problem.book.per_observation}
    for name in spec.part:
        if (
            name not in asked | {name.partition(".")[0] for name in asked}
            and name.partition(".")[0] not in every_row
        ):
            raise GraderError(
                f"{problem.name}: part.{name}: this part is not asked. {suggestion(name, asked)}"
            )
