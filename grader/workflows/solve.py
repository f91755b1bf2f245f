"""Solving any table, and writing its worked solution."""

import json
from pathlib import Path
from typing import Any

from grader.common.errors import GraderError, told_at
from grader.formulas.model import parse_model
from grader.language import Language
from grader.solver import Solution, solve
from grader.solver.fitting import check_fittable
from grader.solver.keys import Undefined
from grader.solver.solution import solve_columns
from grader.tables.data import read_columns, read_table
from grader.tables.records import DataFile
from grader.workflows.page_file import write_page


def solve_table(
    path: Path,
    x: str | None,
    y: str | None,
    *,
    model: str | None = None,
    at: str | None = None,
    reduced: str | None = None,
    **settings: object,
) -> tuple[DataFile, Solution]:
    if model is None:
        if at or reduced:
            raise GraderError(f'--{"at" if at else "reduced"} needs a model, such as --model "y ~ x1 + x2".')
        return _solve_line(path, x, y, settings)
    if x or y:
        raise GraderError("The model names its columns, so leave out --x and --y.")
    return _solve_model(path, model, at, reduced, settings)


def _solve_line(
    path: Path, x: str | None, y: str | None, settings: dict[str, Any]
) -> tuple[DataFile, Solution]:
    table = read_table(path, x, y)
    try:
        check_fittable(table.data)
    except GraderError as error:
        skipped = len(table.skipped_rows)
        also = f" Rows left out for a missing value: {skipped}." if skipped else ""
        raise GraderError(f"{path}: {error}{also}") from None
    solution = solve(table.data.x, table.data.y, **settings)
    try:
        for name in ("x", "y", "b0", "b1", "fitted", "residual"):
            solution.keys.number(name)
    except Undefined:
        raise GraderError(f"{path}: the data or the line pass 1e308. Give x and y in other units.") from None
    return table, solution


def _solve_model(
    path: Path, model: str, at: str | None, reduced: str | None, settings: dict[str, Any]
) -> tuple[DataFile, Solution]:
    parsed = parse_model(model)
    read = read_columns(path, parsed.columns, factors=parsed.factors)
    with told_at(str(path)):
        solution = solve_columns(read.columns, model, at, reduced, settings, read.rows)
    if not {"fitted", "residual", "sse"} <= {*solution.names}:
        raise GraderError(f"{path}: the data or the fit pass 1e308. Give the columns in other units.")
    return DataFile(
        ", ".join(parsed.predictors), parsed.columns[0], solution.data, (), read.foot_rows
    ), solution


def solution_json(solution: Solution) -> str:
    """One quantity a line, where `indent` would give each observation a line too."""
    entries = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in solution.as_json().items())
    return "{\n" + ",\n".join(entries) + "\n}"


def write_solution_page(path: Path, table: DataFile, solution: Solution, language: Language) -> None:
    from grader.views.solution.page import solution_page

    write_page(path, solution_page(table, solution, language))
